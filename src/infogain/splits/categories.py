"""The class counts of a categorical column's values."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from infogain.arrays import Array
from infogain.data.labels import Labels
from infogain.splits.measuring import measure_ragged

# A table with more cells than this for each row is nearly all zeros.
_DENSE_CELLS_PER_ROW = 8


@dataclass(frozen=True)
class CategoryCounts:
    """The cells of a value-by-class table that are not empty. Blocks that share codes add."""

    cells: Array  # code · n_classes + class, ascending
    counts: Array
    unknown: Array  # the class counts of the rows without a value

    @classmethod
    def of(cls, codes: Array, n_codes: int, labels: Labels) -> Self:
        n_classes = labels.n_classes
        if n_codes * n_classes <= _DENSE_CELLS_PER_ROW * len(labels):
            table = labels.count(codes, n_codes)
            known = table[1:].ravel()
            cells = known.nonzero()[0]
            return cls(cells, known[cells], table[0].copy())
        is_known = codes >= 0
        present = labels.take(is_known)
        cells = codes[is_known].astype(np.int64) * n_classes + present.codes
        return cls.summed(cells, present.row_weights(), labels.take(~is_known).totals)

    @classmethod
    def summed(cls, cells: Array, counts: Array, unknown: Array) -> Self:
        """From cells in any order, which may repeat."""
        distinct, places = np.unique(cells, return_inverse=True)
        return cls(distinct, np.bincount(places, counts, len(distinct)).astype(float), unknown)

    def __add__(self, other: Self) -> Self:
        cells = np.concatenate([self.cells, other.cells])
        counts = np.concatenate([self.counts, other.counts])
        return self.summed(cells, counts, self.unknown + other.unknown)

    def sizes(self) -> Array:
        """The weight of each value that occurs."""
        return np.add.reduceat(self.counts, self._starts()[:-1])

    def measure(self, totals: Array, missing: str) -> Array:
        """The measures of the split with a branch for each value, as an array of one record."""
        return measure_ragged(
            self.counts[None], self._starts(), self.unknown[None], totals, missing
        )

    def _starts(self) -> Array:
        codes = np.concatenate([[-1], self.cells // len(self.unknown), [-2]])
        return (codes[1:] != codes[:-1]).nonzero()[0]
