"""Numbers and dates as int64 keys that sort as they do, and thresholds between two keys."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from infogain.arrays import Array

Threshold = float | int | np.datetime64 | np.timedelta64

# Up to here float64 holds every whole number and every half.
EXACT_IN_FLOAT = 2**52
_SHORT_DIGITS = 14
_EXACT_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])


@dataclass(frozen=True)
class Scale:
    """What a column's keys stand for."""

    dtype: np.dtype[Any]  # float64, int64, or a datetime64 or timedelta64
    offset: int = 0  # value − key, for whole numbers beyond int64

    def values(self, keys: Array) -> Array:
        """The values of known keys."""
        if self.dtype.kind == "f":
            return np.copysign(np.abs(keys).view(np.float64), keys)
        return keys.astype(object) + self.offset if self.offset else keys.view(self.dtype)

    def midpoints(self, lower: Array, upper: Array) -> Array:
        """A threshold t with a ≤ t < b between each two keys: the midpoint, as far as it exists."""
        if self.dtype.kind == "f":
            return _float_midpoints(self.values(lower), self.values(upper))
        if self.dtype.kind == "i" and not self.offset and _fit_float(lower) and _fit_float(upper):
            return (lower + upper) / 2
        middle = middle_keys(lower, upper)
        if self.dtype.kind == "M":
            # Between two dates lies a date, whichever unit the container stores them in.
            day = np.array("1970-01-02", self.dtype).view(np.int64)
            middle -= np.where((lower % day == 0) & (upper % day == 0), middle % day, 0)
        return self.values(middle)

    def midpoint(self, lower: int, upper: int) -> Threshold:
        return scalar(self.midpoints(np.array([lower]), np.array([upper]))[0])


FLOATS, WHOLE_NUMBERS = Scale(np.dtype(np.float64)), Scale(np.dtype(np.int64))


def middle_keys(lower: Array, upper: Array) -> Array:
    """⌊(lower + upper) / 2⌋, without the sum that could overflow."""
    return (lower >> 1) + (upper >> 1) + (lower & upper & 1)


def count_below(ascending: Array, values: Any, *, inclusive: bool = False) -> Array:
    """For each value, how many of `ascending` are less than it, or with `inclusive` no greater.

    NumPy would compare times in the finer unit, and nanoseconds overflow after the year 2262.
    """
    values = np.asarray(values)
    if ascending.dtype.kind in "Mm" and ascending.dtype != values.dtype:
        if np.promote_types(ascending.dtype, values.dtype) == values.dtype:
            values = _rounded(values, ascending.dtype, up=not inclusive)
        else:
            ascending = _rounded(ascending, values.dtype, up=inclusive)
    elif {ascending.dtype.kind, values.dtype.kind} == {"i", "u"}:
        ascending = ascending.astype(object)  # NumPy would compare the two as floats.
    return ascending.searchsorted(values, "right" if inclusive else "left")


def _rounded(times: Array, coarser: np.dtype[Any], *, up: bool) -> Array:
    floor = times.astype(coarser)
    return (floor.view(np.int64) + (up & (floor < times))).view(coarser)


def scalar(value: Any) -> Any:
    """A NumPy scalar as the Python one. Dates stay NumPy's, which keep their unit."""
    is_plain = isinstance(value, np.generic) and value.dtype.kind not in "Mm"
    return value.item() if is_plain else value


def all_whole(values: Array) -> bool:
    if values.dtype.kind == "f":
        return bool(np.isfinite(values).all() and (values == np.floor(values)).all())
    if values.dtype.kind == "O":
        return all(type(value) is int for value in values)
    return values.dtype.kind in "iu"


def _fit_float(keys: Array) -> bool:
    return bool((np.abs(keys) < EXACT_IN_FLOAT).all())


def _float_midpoints(lower: Array, upper: Array) -> Array:
    with np.errstate(all="ignore"):
        middle = lower / 2 + upper / 2  # the sum could overflow
        # Between short decimals take the decimal midpoint: 0.3815, not 0.38150000000000006.
        places = _SHORT_DIGITS - 1 - np.floor(np.log10(np.maximum(np.abs(lower), np.abs(upper))))
        power = _EXACT_POWERS_OF_TEN.take(places.astype(np.intp), mode="clip")
        low_digits, high_digits = np.rint(lower * power), np.rint(upper * power)
        short = (low_digits / power == lower) & (high_digits / power == upper) & (places >= 0)
        middle = np.where(short, (low_digits + high_digits) / 2 / power, middle)
    for i in np.flatnonzero(~short & ((places < 0) | (places >= len(_EXACT_POWERS_OF_TEN)))):
        middle[i] = _extreme_midpoint(float(lower[i]), float(upper[i]))
    # A finite threshold can be written in JSON and SQL.
    finite_lower = np.maximum(lower, np.finfo(np.float64).min)
    fallback = np.where(finite_lower < upper, finite_lower, lower)
    return np.where((finite_lower <= middle) & (middle < upper), middle, fallback) + 0.0


def _extreme_midpoint(lower: float, upper: float) -> float:
    """The decimal midpoint where no power of ten that a float holds exactly can scale to it."""
    if math.isinf(lower) or math.isinf(upper):
        return lower
    return float((Decimal(repr(lower)) + Decimal(repr(upper))) / 2)
