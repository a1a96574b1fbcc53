"""All the features of a table as codes, and what each tells about any other variable.

That one measure is enough, by the chain rule: I(X; Y | Z) = I(X; Y, Z) − I(X; Z).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from infogain.arrays import Array
from infogain.binning.mdl import MdlRule
from infogain.data.columns import CATEGORICAL
from infogain.data.dataset import Dataset
from infogain.data.labels import Labels
from infogain.kernels.counting import MISSING_KEY
from infogain.kernels.sparse import binned_gains
from infogain.selection.coding import CodedFeature, Codes, bin_marks
from infogain.splits.categories import CategoryCounts
from infogain.splits.entries import NO_ROW, Entries, SparseRuns, positions_of
from infogain.splits.measuring import SEPARATE
from infogain.threads import Workers


class DenseTable:
    def __init__(self, dataset: Dataset, workers: Workers) -> None:
        self._workers = workers
        self._features = workers.map(
            lambda name: CodedFeature.of(dataset, name, None), dataset.features, "Binning"
        )
        self.identifiers = np.array([feature.identifier for feature in self._features])
        self.constant = np.array([np.ptp(feature.codes) == 0 for feature in self._features])

    def codes(self, feature: int) -> Codes:
        return self._features[feature]

    def gains(self, labels: Labels) -> Array:
        totals = labels.totals

        def gain(feature: CodedFeature) -> float:
            counts = CategoryCounts.of(feature.codes, feature.size, labels)
            return counts.measure(totals, SEPARATE)["gain"][0]

        return np.array(self._workers.map(gain, self._features))


@dataclass(frozen=True)
class _ListedBins:
    """The rows in each bin of some sparse columns, but for the bins that hold the zeros."""

    rows: Array
    bin_starts: Array  # bin b has rows[bin_starts[b]:bin_starts[b + 1]]
    first_bins: Array  # column c has the bins first_bins[c]:first_bins[c + 1]

    @classmethod
    def of(cls, runs: SparseRuns, marks: Array) -> Self:
        # Number the bins through the batch. Each column's last is for its missing values.
        n_columns = len(runs.unknown)
        cuts_before = np.append(0, marks.cumsum())
        missing_bins = cuts_before[runs.starts[1:]] + 2 * np.arange(n_columns) + 1
        missing = (runs.keys == MISSING_KEY).nonzero()[0]
        bins = cuts_before[1:] + 2 * runs.columns[runs.order]
        bins = np.concatenate([bins, missing_bins[runs.columns[missing]]])
        rows = runs.rows[np.concatenate([runs.order, missing])]

        is_listed = np.ones(missing_bins[-1] + 1, np.bool_)
        is_listed[bins[rows == NO_ROW]] = False
        kept = is_listed[bins].nonzero()[0]
        kept = kept[bins[kept].argsort(kind="stable")]
        firsts = np.diff(bins[kept], prepend=-1).nonzero()[0]
        first_bins = np.append(0, bins[kept[firsts]].searchsorted(missing_bins, side="right"))
        return cls(rows[kept].astype(np.uint32), np.append(firsts, kept.size), first_bins)

    def gains(self, labels: Labels) -> Array:
        gains, scratch = np.empty(self.first_bins.size - 1), np.zeros((2, labels.n_classes))
        binned_gains.sized(5 * self.rows.size + gains.size)(
            self.rows, self.bin_starts, self.first_bins, labels.codes, labels.weights,
            labels.totals, scratch[0], scratch[1], gains,
        )  # fmt: skip
        return gains

    def constant(self, n_rows: int) -> Array:
        listed = np.diff(self.bin_starts[self.first_bins])
        return np.diff(self.first_bins) + (listed < n_rows) < 2


class SparseTable:
    def __init__(
        self, dataset: Dataset, names: list[str], rule: MdlRule | None, workers: Workers
    ) -> None:
        entries, columns = Entries.listed(dataset), positions_of(dataset, names)
        by_value = np.array([dataset.roles.kind_of(name) == CATEGORICAL for name in names])

        def list_bins(batch: slice) -> tuple[_ListedBins, Array]:
            runs = entries.runs(columns[batch])
            marks = bin_marks(runs, dataset.labels.totals, rule, by_value[batch])
            return _ListedBins.of(runs, marks), runs.unknown.sum(axis=1) > 0

        batches = entries.batches(columns)
        self._batches, holes = zip(*workers.map(list_bins, batches, "Binning"), strict=True)
        self._firsts = np.array([batch.start for batch in batches])
        self._workers, self._n_rows = workers, len(dataset.labels)
        self.has_missing = np.concatenate(holes)
        self.constant = np.concatenate([bins.constant(self._n_rows) for bins in self._batches])
        self.identifiers = np.zeros(len(names), np.bool_)
        # Only a column that is at least half full can name its rows.
        full = np.diff(entries.starts)[columns] >= self._n_rows // 2 - 1
        for i in (by_value & full).nonzero()[0]:
            self.identifiers[i] = dataset.is_identifier(dataset.column(names[i]))

    def codes(self, feature: int) -> Codes:
        batch = self._firsts.searchsorted(feature, side="right") - 1
        bins, column = self._batches[batch], feature - self._firsts[batch]
        edges = bins.bin_starts[bins.first_bins[column] : bins.first_bins[column + 1] + 1]
        codes = np.zeros(self._n_rows, np.int32)
        codes[bins.rows[edges[0] : edges[-1]]] = np.repeat(np.arange(1, edges.size), np.diff(edges))
        return Codes(codes, edges.size)

    def gains(self, labels: Labels) -> Array:
        return np.concatenate(self._workers.map(lambda bins: bins.gains(labels), self._batches))


def added_gains(table: DenseTable | SparseTable, given: Codes, labels: Labels) -> Array:
    """I(X; Y | given) for each feature X, with missing as a value."""
    both = given.crossed(Codes.of_labels(labels))
    return table.gains(both.as_classes(labels)) - table.gains(given.as_classes(labels))
