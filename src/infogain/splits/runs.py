"""Numeric columns in sorted order, for those who cut them more than once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from infogain.arrays import Array
from infogain.data.columns import NumericColumn
from infogain.data.labels import Labels
from infogain.data.scales import Scale, Threshold, scalar
from infogain.kernels.counting import MISSING_KEY
from infogain.kernels.runs import count_stretches, mark_best
from infogain.kernels.sweep import SweepScratch, sweep_scratch
from infogain.splits.cuts import ANY_SIDE
from infogain.splits.measuring import measure
from infogain.splits.sorting import sort_order
from infogain.threads import Workers


@dataclass(frozen=True)
class Runs:
    """The known cells of a batch of columns. `order[starts[c]:starts[c + 1]]` ascends column c."""

    order: Array
    starts: Array
    keys: Array
    labels: Labels
    unknown: Array  # class counts [column, class] of the rows without a value
    scale: Scale

    @classmethod
    def of(cls, column: NumericColumn, labels: Labels, workers: Workers | None = None) -> Self:
        """One column, whose cells are its rows."""
        keys, unknown = column.keys(), np.zeros(labels.n_classes)
        if keys.min() == MISSING_KEY:
            is_missing = keys == MISSING_KEY
            unknown, known = labels.take(is_missing.nonzero()[0]).totals, (~is_missing).nonzero()[0]
            order = known[sort_order(keys[known], workers)]
        else:
            order = sort_order(keys, workers)
        starts = np.array([0, order.size])
        return cls(order, starts, keys, labels, unknown[None].astype(float), column.scale)

    @property
    def cells(self) -> tuple[Array, Array, Array]:
        """Keys, classes and weights, as kernels take them."""
        return self.keys, self.labels.codes, self.labels.weights

    def no_marks(self) -> Array:
        """For each place in `order`, whether a cut lies just before it."""
        return np.zeros(self.order.size, np.bool_)

    def workspace(self) -> tuple[Array, SweepScratch]:
        """The `counts` and `scratch` in which kernels cut an interval."""
        n_classes = self.labels.n_classes
        return np.empty((3, n_classes)), sweep_scratch(self.order.size, n_classes)

    def best_marks(self, criterion: int) -> Array:
        marks = self.no_marks()
        mark_best.sized(10 * marks.size)(
            self.order, self.starts, *self.cells, criterion, ANY_SIDE, *self.workspace(), marks
        )
        return marks

    def count(self, edges: Array) -> Array:
        """The class counts of the stretches of `order` between ascending `edges`."""
        counts = np.zeros((len(edges) - 1, self.labels.n_classes))
        count_stretches.sized(self.order.size)(self.order, edges, *self.cells[1:], counts)
        return counts

    def neighbours(self, places: Array) -> Array:
        """The keys `[cut, 2]` just below and above the cuts before some places in `order`."""
        return self.keys[self.order[places[:, None] + [-1, 0]]]


@dataclass(frozen=True)
class Partition:
    """A batch of numeric columns, each cut into bins. It holds no rows."""

    counts: Array  # class counts [column, bin, class], padded with empty bins
    unknown: Array
    keys: Array  # just below and above each cut [cut, 2]
    first_cuts: Array  # column c has the cuts first_cuts[c]:first_cuts[c + 1]
    scale: Scale

    @classmethod
    def of(cls, runs: Runs, marks: Array) -> Self:
        places = marks.nonzero()[0]
        first_cuts = places.searchsorted(runs.starts)
        n_bins = np.diff(first_cuts) + 1
        is_bin = np.arange(n_bins.max()) < n_bins[:, None]
        counts = np.zeros((*is_bin.shape, runs.labels.n_classes))
        counts[is_bin] = runs.count(np.sort(np.concatenate([runs.starts, places])))
        return cls(counts, runs.unknown, runs.neighbours(places), first_cuts, runs.scale)

    def neighbours(self, column: int) -> Array:
        """The two values `[cut, 2]` between which each of a column's cuts lies."""
        return self.scale.values(self._keys(column))

    def cuts(self, column: int) -> list[Threshold]:
        return [scalar(cut) for cut in self.scale.midpoints(*self._keys(column).T)]

    def measure(self, totals: Array, missing: str) -> Array:
        return measure(self.counts, self.unknown, totals, missing)

    def _keys(self, column: int) -> Array:
        return self.keys[self.first_cuts[column] : self.first_cuts[column + 1]]
