"""From the blocks' summed counts to each column's exact best cut."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np

from infogain.arrays import Array
from infogain.data.scales import Scale, Threshold
from infogain.kernels.buckets import mark_open, refine
from infogain.kernels.counting import MISSING_KEY
from infogain.kernels.sweep import sweep_scratch
from infogain.splits.blocks import Block, BucketCounts, Gathered

ANY_SIDE = -1.0


@dataclass(frozen=True)
class Cuts:
    """The best cut of each column of a batch. Without one, all known rows are on the left."""

    sides: Array  # class counts [column, side, class]
    neighbours: Array  # the keys just below and above the cut [column, 2]

    def threshold(self, column: int, scale: Scale) -> Threshold | None:
        lower, upper = self.neighbours[column]
        return None if upper == MISSING_KEY else scale.midpoint(lower, upper)


class CutSearch:
    """The step between the two passes, and the one after them.

    Given the counts of all blocks, `wanted` says which buckets' rows the second pass must gather.
    """

    def __init__(
        self, counts: BucketCounts, criteria: Sequence[int], min_side: float = ANY_SIDE
    ) -> None:
        self.counts, self._min_side = counts, float(min_side)
        self._tables = (counts.counts, counts.least, counts.greatest)
        _, n_buckets, n_classes = counts.counts.shape
        self._scratch = (np.empty((n_buckets, n_classes)), np.empty(n_buckets, np.intp))
        self._open = {criterion: np.zeros(counts.least.shape, np.bool_) for criterion in criteria}
        mark = mark_open.sized(10 * counts.counts.size)
        for criterion, is_open in self._open.items():
            mark(*self._tables, criterion, self._min_side, *self._scratch, is_open)

    @property
    def is_open(self) -> Array:
        """Whether a best cut might lie in or just after a bucket."""
        return np.logical_or.reduce(list(self._open.values()))

    @property
    def wanted(self) -> Array:
        return self.is_open & self.counts.mixed

    def within(self, buckets: Array) -> Self:
        """The search for the best cut in or just after one of the marked buckets."""
        search = copy(self)
        search._open = {criterion: marks & buckets for criterion, marks in self._open.items()}
        return search

    def finish(self, gathered: Gathered) -> list[Cuts]:
        """The cuts under each criterion."""
        n_columns, _, n_classes = self.counts.counts.shape
        order = gathered.keys.argsort()
        if n_columns > 1:
            # NumPy sorts narrow integers by radix.
            narrow = gathered.columns.astype(np.min_scalar_type(n_columns))
            order = order[narrow[order].argsort(kind="stable")]
        starts = gathered.columns[order].searchsorted(np.arange(n_columns + 1))
        labels = gathered.labels.take(order)
        rows = (np.arange(order.size), starts, gathered.keys[order], labels.codes, labels.weights)
        scratch = sweep_scratch(order.size, n_classes)
        found = []
        for criterion, is_open in self._open.items():
            cuts = Cuts(np.empty((n_columns, 2, n_classes)), np.full((n_columns, 2), MISSING_KEY))
            refine.sized(10 * order.size + self.counts.counts.size)(
                *self._tables, is_open, criterion, self._min_side, *rows,
                *self._scratch, scratch, cuts.sides, cuts.neighbours,
            )  # fmt: skip
            found.append(cuts)
        return found


def search_block(block: Block, criteria: Sequence[int]) -> tuple[BucketCounts, list[Cuts]]:
    """Both passes over rows that are all in memory."""
    search = CutSearch(block.count(), criteria)
    return search.counts, search.finish(block.gather(search.wanted))
