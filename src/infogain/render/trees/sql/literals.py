"""Names and values, spelled so that SQLite and DuckDB both read exactly what is meant."""

import datetime as dt
import math
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from infogain.errors import InputError
from infogain.render.values import value_text

_EXACT_IN_FLOAT32 = 2**24
# SQLite rounds a number twice as it reads it, which goes wrong close to halfway between two floats.
_SAFE_ULPS = Fraction(49, 100)


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def text(value: Any) -> str:
    return "'" + value_text(value).replace("'", "''") + "'"


def double(value: float) -> str:
    """With an exponent, as DuckDB would otherwise compute in DECIMAL or in a column's FLOAT."""
    if math.isinf(value):
        return "9e999" if value > 0 else "-9e999"
    if value.is_integer() and abs(value) < _EXACT_IN_FLOAT32:
        return str(int(value))
    return repr(value) if "e" in repr(value) else f"{value!r}e0"


def literal(value: Any) -> str:
    if isinstance(value, bytes):
        raise InputError(
            f"SQLite and DuckDB spell bytes such as {value!r:.40} differently: decode them to text"
        )
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        if math.isfinite(value):
            error = abs(Fraction(repr(value)) - Fraction(value)) / Fraction(math.ulp(value))
            if error > _SAFE_ULPS:
                return f"{value:.18e}"
        return double(value)
    if isinstance(value, np.timedelta64 | dt.timedelta):
        return _duration(np.timedelta64(value))
    if isinstance(value, np.datetime64):
        return _moments(value)[0]
    return str(value) if isinstance(value, int | Decimal) else text(value)


def spellings(value: Any) -> list[str]:
    """The literals that a category may equal. SQLite compares dates as text."""
    return _moments(value) if isinstance(value, np.datetime64) else [literal(value)]


def upper_bound(threshold: Any) -> str:
    """A moment is written in full, so that as text it follows all its shorter spellings."""
    if isinstance(threshold, np.datetime64):
        return _moments(threshold)[-1].removesuffix("'") + "+00:00'"
    return literal(threshold)


def _moments(moment: np.datetime64) -> list[str]:
    """From the shortest exact spelling to the longest."""
    exact = [moment.astype(f"M8[{unit}]") for unit in ("D", "s", "ms", "us")]
    exact = [other for other in exact if other == moment] or [moment]
    return [text(str(other).replace("T", " ")) for other in exact]


def _duration(span: np.timedelta64) -> str:
    """Within a day, as a clock shows it: a tree holds times of day as durations too."""
    microseconds = int(span.astype("m8[us]").astype(np.int64))
    if not 0 <= microseconds < 86_400 * 10**6:
        return f"INTERVAL '{microseconds} microseconds'"
    return f"'{dt.datetime.min + dt.timedelta(microseconds=microseconds):%H:%M:%S.%f}'"
