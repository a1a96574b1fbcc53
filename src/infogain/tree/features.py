"""What a tree remembers of a column, and how new values are matched to it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from infogain.arrays import Array
from infogain.data.categories import Categories, as_numbers
from infogain.data.columns import CATEGORICAL, NUMERIC, Column
from infogain.data.scales import FLOATS, Threshold, count_below, scalar
from infogain.errors import InputError

_HOLDS = {"M": "dates", "m": "durations"}


@dataclass(frozen=True, eq=False)
class Feature:
    """A categorical feature has `categories`, in tie order.

    Dates and very large whole numbers do not fit a float. Their thresholds are in `cuts`,
    ascending, and a node's threshold is a place in it.
    """

    name: str
    categories: Array | None = None
    cuts: Array | None = None

    @property
    def kind(self) -> str:
        return NUMERIC if self.categories is None else CATEGORICAL

    def threshold(self, stored: float) -> Threshold:
        return float(stored) if self.cuts is None else scalar(self.cuts[int(stored)])

    def encode(self, column: Column) -> Array:
        """A column as the float64 cells that the tree is walked with."""
        if self.categories is not None:
            return self.lookup.checked_codes(column)
        numbers = as_numbers(column)
        if self.cuts is None and numbers.scale == FLOATS:
            return numbers.cells
        known, cells = ~numbers.is_missing(), np.full(len(numbers), np.nan)
        values = numbers.scale.values(numbers.keys()[known])
        if values.size:
            if (found := _holds(values)) != (trained := _holds(self.cuts)):
                raise InputError(
                    f"{self.name!r} holds {found}, but the tree was grown on {trained}"
                )
            cells[known] = values if self.cuts is None else count_below(self.cuts, values)
        return cells

    @cached_property
    def lookup(self) -> Categories:
        assert self.categories is not None
        return Categories(self.categories)


def _holds(values: Array | None) -> str:
    return "numbers" if values is None else _HOLDS.get(values.dtype.kind, "numbers")
