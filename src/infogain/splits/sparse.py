"""The best cut of each column of a sparse matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Self

import numpy as np

from infogain.arrays import Array
from infogain.chance import Margins
from infogain.data.columns import CATEGORICAL, NUMERIC
from infogain.data.dataset import Dataset
from infogain.data.scales import Threshold
from infogain.kernels.impurity import ENTROPY, phi_table
from infogain.kernels.sparse import SMALL, small_gains
from infogain.splits.entries import Entries, positions_of
from infogain.splits.runs import Partition, Runs
from infogain.splits.scores import CRITERIA, Scores, combined
from infogain.splits.screened import ScreenedScores
from infogain.threads import Workers

_COLUMNS_PER_TASK = 4096
_COLUMNS_TOGETHER = 128


@dataclass(frozen=True)
class RunScores(Scores):
    """Columns that are each cut at their best threshold, found in sorted runs."""

    kind: ClassVar[str] = NUMERIC
    partitions: Sequence[Partition]  # by criterion
    sizes: Array  # the weight of each distinct value
    first_values: Array  # column c has sizes[first_values[c]:first_values[c + 1]]

    @classmethod
    def of(cls, names: Sequence[str], runs: Runs, totals: Array, missing: str) -> Self:
        partitions = [Partition.of(runs, runs.best_marks(criterion)) for criterion in CRITERIA]
        measures = combined(*(partition.measure(totals, missing) for partition in partitions))
        keys = runs.keys[runs.order]
        begins = np.ones(keys.size + 1, np.bool_)
        begins[1:-1] = keys[1:] != keys[:-1]
        begins[runs.starts] = True
        edges = begins.nonzero()[0]
        sizes = np.add.reduceat(runs.labels.row_weights()[runs.order], edges[:-1])
        identifiers = np.zeros(len(names), np.bool_)
        return cls(names, measures, identifiers, partitions, sizes, edges.searchsorted(runs.starts))

    def margins(self, i: int) -> Margins:
        sizes = self.sizes[self.first_values[i] : self.first_values[i + 1]]
        return Margins(sizes, ordered=True, missing=float(self.partitions[0].unknown[i].sum()))

    def threshold(self, i: int, criterion: int) -> Threshold | None:
        return next(iter(self.partitions[criterion].cuts(i)), None)

    def neighbours(self, i: int, criterion: int) -> Array | None:
        return next(iter(self.partitions[criterion].neighbours(i)), None)


def part_by_kind(dataset: Dataset) -> tuple[list[str], Dataset]:
    """A sparse table's numeric features, and a dataset of those named in `categorical=`."""
    roles = dataset.roles
    numeric, named = roles.features, []
    if roles.kinds or roles.all_categorical:
        named = [name for name in roles.features if roles.kind_of(name) == CATEGORICAL]
        numeric = [name for name in roles.features if roles.kind_of(name) != CATEGORICAL]
    return numeric, dataset.with_features(named)


def score_sparse(dataset: Dataset, names: list[str], missing: str, threads: int | None) -> Scores:
    """The gains at once; thresholds and the other measures for the columns that are looked at."""
    columns = positions_of(dataset, names)
    with Workers(threads, len(dataset.labels) * len(names)) as workers:
        entries = Entries.counted(dataset, workers)
        gains, due = np.empty(len(names)), np.arange(len(names))
        if entries.small is not None:
            gains = _small_gains(entries.small, dataset.labels.totals, workers)[columns]
            due = np.diff(entries.starts)[columns].nonzero()[0]
        places = [due[batch] for batch in entries.batches(columns[due])]
        found = workers.map(lambda at: _gains(entries, columns[at], missing), places, "Ranking")
    gains[due] = np.concatenate([np.empty(0), *found])
    score = partial(_score, entries, names, columns, missing, threads)
    return ScreenedScores.of(names, gains, score, _COLUMNS_TOGETHER)


def _small_gains(table: Array, totals: Array, workers: Workers) -> Array:
    gains, phis = np.empty(table.shape[1]), phi_table(int(totals.sum()) + 1)
    find = small_gains.sized(3 * table.size)

    def screen(first: int) -> None:
        out = gains[first : first + _COLUMNS_PER_TASK]
        find(table, first, totals, phis, np.empty((2, SMALL)), out)

    workers.map(screen, range(0, gains.size, _COLUMNS_PER_TASK))
    return gains


def _gains(entries: Entries, columns: Array, missing: str) -> Array:
    runs = entries.runs(columns)
    partition = Partition.of(runs, runs.best_marks(ENTROPY))
    return partition.measure(entries.labels.totals, missing)["gain"]


def _score(
    entries: Entries, names: list[str], columns: Array, missing: str, threads: int | None,
    places: Array,
) -> list[RunScores]:  # fmt: skip
    def score(batch: slice) -> RunScores:
        runs = entries.runs(columns[places[batch]])
        return RunScores.of([names[i] for i in places[batch]], runs, entries.labels.totals, missing)

    with Workers(threads, len(entries.labels) * len(places)) as workers:
        return workers.map(score, entries.batches(columns[places]))
