"""Scoring numeric columns by their entropy bins, for `rank(cuts="mdl")`."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from infogain.arrays import Array
from infogain.binning.mdl import MdlRule
from infogain.chance import Margins
from infogain.data.columns import NUMERIC, NumericColumn
from infogain.data.dataset import Dataset, Summary
from infogain.data.scales import Threshold
from infogain.splits.entries import Entries, positions_of
from infogain.splits.runs import Partition, Runs
from infogain.splits.scores import NumericScores, Scores
from infogain.splits.scoring import score_categories
from infogain.splits.sparse import RunScores
from infogain.threads import Workers


@dataclass(frozen=True)
class BinnedScores(Scores):
    """Columns with a branch for each bin. `best` scores the same columns by their best cut."""

    kind: ClassVar[str] = NUMERIC
    partition: Partition
    best: Scores

    @classmethod
    def of(cls, best: Scores, runs: Runs, rule: MdlRule, totals: Array, missing: str) -> Self:
        partition = rule.partition(runs, totals.sum())
        return cls(
            best.names, partition.measure(totals, missing), best.identifiers, partition, best
        )

    def margins(self, i: int) -> Margins:
        return self.best.margins(i)

    def thresholds(self, i: int, criterion: int) -> list[Threshold]:
        return self.partition.cuts(i)

    def threshold(self, i: int, criterion: int) -> Threshold | None:
        cuts = self.partition.cuts(i)
        return cuts[0] if len(cuts) == 1 else None

    def neighbours(self, i: int, criterion: int) -> Array | None:
        pairs = self.partition.neighbours(i)
        return pairs[0] if len(pairs) == 1 else None

    def looks_coded(self, i: int) -> bool:
        return self.best.looks_coded(i)

    def chance(self, places: Array, summary: Summary, missing: str) -> tuple[Array, Array]:
        # The bins were fitted to these labels, so testing them as categories would flatter them.
        means, p_values = self.best.chance(places, summary, missing)
        return means, np.where(self.measures["gain"][places] > 0, p_values, 1.0)


def score_binned(
    dataset: Dataset, rule: MdlRule, missing: str, threads: int | None
) -> list[Scores]:
    labels = dataset.labels

    def score(name: str) -> Scores:
        column = dataset.column(name)
        if not isinstance(column, NumericColumn):
            suspect = dataset.roles.may_be_identifier(name)
            return score_categories(column, labels, missing, may_be_identifier=suspect)
        best = NumericScores.of_columns([column], labels, missing, [dataset.is_identifier(column)])
        return BinnedScores.of(best, Runs.of(column, labels), rule, labels.totals, missing)

    with Workers(threads, len(labels) * len(dataset.features)) as workers:
        return workers.map(score, dataset.features, "Ranking")


def score_sparse_binned(
    dataset: Dataset, names: list[str], rule: MdlRule, missing: str, threads: int | None
) -> list[Scores]:
    columns, totals = positions_of(dataset, names), dataset.labels.totals

    def score(batch: slice) -> Scores:
        runs = entries.runs(columns[batch])
        best = RunScores.of(names[batch], runs, totals, missing)
        return BinnedScores.of(best, runs, rule, totals, missing)

    with Workers(threads, len(dataset.labels) * len(names)) as workers:
        entries = Entries.counted(dataset, workers)
        return workers.map(score, entries.batches(columns), "Ranking")
