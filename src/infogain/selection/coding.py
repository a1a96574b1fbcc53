"""Features as codes, so that they can be crossed with each other.

Numbers are binned mostly without looking at the class: a column that matters only together with
another shows no cut by itself.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from infogain.arrays import Array
from infogain.binning.mdl import MdlRule
from infogain.data.columns import NumericColumn, distinct
from infogain.data.dataset import Dataset
from infogain.data.labels import Labels
from infogain.data.scales import FLOATS, WHOLE_NUMBERS
from infogain.kernels.runs import mark_even
from infogain.splits.runs import Partition, Runs
from infogain.splits.scores import LEAST_ROWS_PER_CODE, MOST_CODES

_BIN_COUNTS = (2, 4, 8, 16)  # even, so that the median is always a cut
_ROWS_PER_CELL = 25  # of the table that crosses two columns


def bin_marks(runs: Runs, totals: Array, rule: MdlRule | None, by_value: Array) -> Array:
    """The cuts of `rule`; without one, equally full bins, zero, and the best cut if it pays.

    A column gets a bin for each value if it has few, or if `by_value` says so.
    """
    weight = totals.sum()
    known = weight - runs.unknown.sum(axis=1)
    marks = (rule or MdlRule()).marks(runs, weight, once=rule is None)
    if rule is not None and not by_value.any():
        return marks
    fitting = (n for n in _BIN_COUNTS if n * n * _ROWS_PER_CELL <= weight)
    few, n_bins = np.minimum(known / LEAST_ROWS_PER_CODE, MOST_CODES), max(fitting, default=2)
    if rule is not None:
        few, n_bins = np.zeros_like(few), 1
    by_sign = rule is None and runs.scale in (FLOATS, WHOLE_NUMBERS)
    mark_even.sized(2 * marks.size)(
        runs.order, runs.starts, runs.keys, runs.labels.weights, known,
        np.where(by_value, np.inf, few), n_bins, by_sign, marks,
    )  # fmt: skip
    return marks


@dataclass(frozen=True)
class Codes:
    """A code from 0 to `size` − 1 for each row. In a feature's codes, 0 means missing."""

    codes: Array
    size: int

    @classmethod
    def of_labels(cls, labels: Labels) -> Self:
        return cls(labels.codes, labels.n_classes)

    def paired(self, other: "Codes") -> Array:
        pairs = np.multiply(self.codes, other.size, dtype=np.int64)
        pairs += other.codes
        return pairs

    def crossed(self, other: "Codes") -> "Codes":
        """A code for each pair of codes, with no more codes than rows."""
        pairs, size = self.paired(other), self.size * other.size
        if size <= min(len(pairs), 1 << 16):
            return Codes(pairs, size)
        codes, found = distinct(pairs)
        return Codes(codes, len(found))

    def as_classes(self, labels: Labels) -> Labels:
        """These codes in place of the classes."""
        return Labels(self.codes, self.size, labels.weights)


@dataclass(frozen=True)
class CodedFeature(Codes):
    name: str
    identifier: bool
    partition: Partition | None  # of a numeric feature

    @classmethod
    def of(cls, dataset: Dataset, name: str, rule: MdlRule | None) -> Self:
        column, labels = dataset.column(name), dataset.labels
        identifier = dataset.is_identifier(column)
        if not isinstance(column, NumericColumn):
            size = len(column.categories) + 1
            return cls(np.add(column.codes, 1, dtype=np.int32), size, name, identifier, None)
        runs = Runs.of(column, labels)
        marks = bin_marks(runs, labels.totals, rule, np.zeros(1, np.bool_))
        lengths = np.diff(marks.nonzero()[0], prepend=0, append=marks.size)
        size = len(lengths) + 1
        codes = np.zeros(len(labels), np.uint8 if size <= 256 else np.int32)
        codes[runs.order] = np.repeat(np.arange(1, size, dtype=codes.dtype), lengths)
        return cls(codes, size, name, identifier, Partition.of(runs, marks))
