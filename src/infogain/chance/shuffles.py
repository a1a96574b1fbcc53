"""Seeded shuffles of the labels, for tables too small or sparse for a smooth approximation.

Only the rows outside a column's largest group are dealt: that group gets whatever is left.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from infogain.chance.margins import Floats, Margins

DRAWS = 4000
_SEED = 1948


def dealt_rows(column: Margins) -> int:
    """How many rows must be dealt to fill the column's table of counts."""
    tied = column.sizes if column.mixed is None else column.sizes[~column.mixed]
    return int(column.sizes.sum() + column.missing - max(tied.max(initial=1), column.missing))


class Shuffles:
    """The first `length` rows of many shuffles. A longer deal starts with the same rows."""

    def __init__(self, classes: Floats, length: int) -> None:
        self.totals = classes[:, None]
        self.rows = classes.sum()
        self.counts = _deal(classes, length)

    def scores(self, column: Margins, separate: bool) -> Floats:
        """The column's score in each shuffle."""
        edges = column.cuts() if column.ordered else np.cumsum(column.sizes[:-1])
        if column.ordered and not column.missing and edges[-1] < len(self.counts):
            return np.asarray(self._cut_scores[edges.astype(np.intp)].max(axis=0))
        left = self._counts_before(np.concatenate([[0], edges, [column.sizes.sum()]]))
        known = left[-1]
        if column.ordered:
            after = (_disorder(left[1:-1]) + _disorder(known - left[1:-1])).min(axis=0)
        else:
            after = _disorder(np.diff(left, axis=0)).sum(axis=0)
        if separate:
            return np.asarray(_disorder(self.totals) - _disorder(self.totals - known) - after)
        return np.asarray(_disorder(known) - after)

    @cached_property
    def _cut_scores(self) -> Floats:
        """The score of a cut after each dealt row, which complete columns have in common."""
        after = [_disorder(left) + _disorder(self.totals - left) for left in self.counts]
        return np.asarray(_disorder(self.totals) - np.array(after))

    def _counts_before(self, edges: Floats) -> Floats:
        """Class counts up to each edge between groups. Axes: edge, class, shuffle."""
        sizes = np.diff(edges, append=self.rows)
        largest = sizes.argmax()
        later = np.arange(len(edges)) > largest
        counts = self.counts[(edges - later * sizes[largest]).astype(np.intp)].astype(np.float64)
        counts[later] += self.totals - self.counts[int(self.rows - sizes[largest])]
        return counts


def _deal(classes: Floats, length: int) -> NDArray[np.int16]:
    """Class counts among the first 0, 1, ... `length` rows. Axes: rows, class, shuffle."""
    random = np.random.default_rng(_SEED)
    bounds = np.cumsum(classes)[:, None]
    # Row c of `taken` counts the rows dealt so far from classes 0 to c.
    taken = np.zeros((length + 1, len(classes), DRAWS), dtype=np.int16)
    for row in range(length):
        pick = random.random(DRAWS) * (bounds[-1] - row)
        taken[row + 1] = taken[row] + (pick < bounds - taken[row])
    taken[:, 1:] -= taken[:, :-1].copy()
    return taken


def _disorder(counts: NDArray[np.int16] | Floats) -> Floats:
    """Rows times entropy, in nats, of the class counts along the last axis but one."""
    counts = np.asarray(counts, dtype=np.float64)
    rows = counts.sum(axis=-2)
    own = (counts * np.log(np.maximum(counts, 1))).sum(axis=-2)
    return np.asarray(rows * np.log(np.maximum(rows, 1)) - own)
