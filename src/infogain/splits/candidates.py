"""Every candidate cut of one numeric column, for those who want to see them all."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from infogain.arrays import Array
from infogain.data.columns import NumericColumn
from infogain.data.labels import Labels
from infogain.data.scales import Scale
from infogain.kernels.counting import MISSING_KEY
from infogain.kernels.measures import MEASURES
from infogain.splits.measuring import DISCOUNT, measure, sides_of_cuts
from infogain.splits.sorting import sort_order

# Counts are held for this many (value, class) pairs at a time.
_CELLS_AT_ONCE = 1 << 18


@dataclass(frozen=True)
class Candidates:
    """A column's known rows in ascending order. Candidate i follows its i-th distinct value."""

    scale: Scale
    labels: Labels  # of all rows
    rows: Array  # the rows that have a value, ascending
    keys: Array  # the distinct keys
    starts: Array  # the rows with the i-th key are rows[starts[i]:starts[i + 1]]
    unknown: Array  # the class counts of the other rows

    @classmethod
    def of(cls, column: NumericColumn, labels: Labels) -> Self:
        keys = column.keys()
        order = sort_order(keys)
        keys = keys[order]
        n_missing = int(keys.searchsorted(MISSING_KEY, side="right"))
        keys = keys[n_missing:]
        is_edge = np.ones(len(keys) + 1, np.bool_)
        is_edge[1:-1] = keys[1:] != keys[:-1]
        starts, unknown = np.flatnonzero(is_edge), labels.take(order[:n_missing]).totals
        return cls(column.scale, labels, order[n_missing:], keys[starts[:-1]], starts, unknown)

    def __len__(self) -> int:
        return max(len(self.keys) - 1, 0)

    @property
    def values(self) -> Array:
        return self.scale.values(self.keys)

    @cached_property
    def thresholds(self) -> Array:
        return self.scale.midpoints(self.keys[:-1], self.keys[1:])

    def sides(self, chosen: Array) -> Array:
        """Class counts `[candidate, side, class]` of some candidates, given in ascending order."""
        lengths = np.diff(self.starts[chosen + 1], prepend=0, append=len(self.rows))
        stretch = np.repeat(np.arange(len(lengths)), lengths)
        return sides_of_cuts(self._sorted_labels.count(stretch, len(lengths))[1:])

    def measure(self, chosen: Array | None = None, missing: str = DISCOUNT) -> Array:
        """The measures of some candidates, given in ascending order, or of all."""
        chosen = np.arange(len(self)) if chosen is None else chosen
        step = max(_CELLS_AT_ONCE, 4 * len(self.rows)) // self.labels.n_classes + 1
        parts = [np.empty(0, MEASURES)]
        for first in range(0, len(chosen), step):
            sides = self.sides(chosen[first : first + step])
            unknown = np.broadcast_to(self.unknown, sides[:, 0].shape)
            parts.append(measure(sides, unknown, self.labels.totals, missing))
        # NumPy joins records a field at a time, and floats at once.
        return np.concatenate([part.view(np.float64) for part in parts]).view(MEASURES)

    @cached_property
    def _sorted_labels(self) -> Labels:
        return self.labels.take(self.rows)
