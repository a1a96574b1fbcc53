"""Numbers and dates along an axis."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from matplotlib import dates
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from infogain.arrays import Array
from infogain.data.scales import all_whole
from infogain.render.catalogue import Catalogue
from infogain.tree.settings import EXERCISE_ROWS

_FARTHEST = 1e300  # beyond it Matplotlib's own sums overflow
_TAIL, _PADDING = 0.005, 0.04


def positions(values: Any) -> Array:
    """Values as the floats that an axis takes. Dates and durations count in days."""
    values = np.asarray(values)
    if values.dtype.kind == "M":
        return dates.date2num(values)  # type: ignore[no-untyped-call]
    if values.dtype.kind == "m":
        return values / np.timedelta64(1, "D")
    return np.clip(values.astype(float), -_FARTHEST, _FARTHEST)


# Matplotlib's own ticks fail near the years 1 and 9999, which often stand for "never".
_CALENDAR = positions(np.array(["1000-01-01", "8000-01-01"], "M8[D]"))
_EPOCH = np.datetime64("1970", "Y")


@dataclass(frozen=True)
class Span:
    """The part of a column's range that is shown."""

    low: float
    high: float
    kind: str  # of the values' dtype, with "i" for any whole numbers
    hidden: int  # how many rows lie outside

    @classmethod
    def of(cls, values: Array, marks: Any = ()) -> Self:
        """All the rows' values, less the tails that would squeeze the rest; and all the `marks`."""
        places, marked = positions(values), positions(marks)
        near = places[np.abs(places) < _FARTHEST]
        low, high = (near.min(), near.max()) if near.size else (0.0, 1.0)
        if near.size > EXERCISE_ROWS:
            start, stop = np.quantile(near, [_TAIL, 1 - _TAIL], method="closest_observation")
            if (bulk := stop - start) > 0:
                low = start if start - low > bulk / 2 else low
                high = stop if high - stop > bulk / 2 else high
        ends = [low, high, *marked[np.abs(marked) < _FARTHEST]]
        low, high = min(ends), max(ends)
        room = max(_PADDING * (high - low), 1e-12 * abs(high)) if high > low else abs(high) / 8 or 1
        hidden = np.count_nonzero((places < low - room) | (places > high + room))
        kind = "i" if all_whole(values) else values.dtype.kind
        return cls(float(low - room), float(high + room), kind, int(hidden))

    def fit(self, axis: Axis, name: str, say: Catalogue, length: float) -> None:
        """Give an axis of about this `length` its limits, ticks and label."""
        axis.axes.set(**{f"{axis.axis_name}lim": (self.low, self.high)})  # type: ignore[attr-defined]
        if self.kind == "M" and not _CALENDAR[0] < self.low < self.high < _CALENDAR[1]:
            self._tick_years(axis, int(np.clip(length // 45, 2, 8)))
        elif self.kind == "M":
            # With fewer than 7, no step suits a span of just under three years, days or hours.
            locator = dates.AutoDateLocator(minticks=3, maxticks=max(int(length // 45), 7))  # type: ignore[no-untyped-call]
            axis.set_major_locator(locator)
            axis.set_major_formatter(dates.ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
        else:
            # Room for the digits before the point, and for those that the ticks differ in.
            whole = np.clip(np.log10(max(abs(self.low), abs(self.high), 1)), 0, 7)
            decimals = np.clip(1 - np.log10(self.high - self.low), 0, 5)
            ticks = int(np.clip(length // (22 + 6 * (whole + decimals)), 2, 8))
            steps = [1, 2, 5, 10]
            axis.set_major_locator(MaxNLocator(ticks, steps=steps, integer=self.kind == "i"))
        label = say("in_days", name=name) if self.kind == "m" else name
        axis.set_label_text(label + say("hidden", count=self.hidden) * bool(self.hidden))

    def _tick_years(self, axis: Axis, most: int) -> None:
        ends = 1970 + (np.array([self.low, self.high]) - positions(_EPOCH)) / 365.2425
        ticks = MaxNLocator(most, steps=[1, 2, 5, 10], integer=True).tick_values(*ends)
        years = np.unique(np.asarray(ticks, np.int64))
        places = positions((_EPOCH + (years - 1970)).astype("M8[D]"))
        shown = (self.low <= places) & (places <= self.high)
        axis.set_ticks(places[shown], [str(year) for year in years[shown]])

    def shares(self, places: Array) -> Array:
        """How far along the axis some positions lie, from 0 to 1."""
        return (np.clip(places, self.low, self.high) - self.low) / (self.high - self.low)
