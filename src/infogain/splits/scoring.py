"""Scoring the features of a table that is in memory, a few columns at a time."""

from collections.abc import Sequence

from infogain.data.columns import CategoricalColumn, NumericColumn
from infogain.data.dataset import Dataset
from infogain.data.labels import Labels
from infogain.splits.categories import CategoryCounts
from infogain.splits.scores import CategoricalScores, NumericScores, Scores
from infogain.threads import Workers

# Short columns go together, so that Python's time for a batch is spread over many.
_CELLS_PER_BATCH = 1 << 18


def batches_of(dataset: Dataset) -> list[Sequence[str]]:
    names, labels = dataset.features, dataset.labels
    cells = max(len(labels), min(len(labels), 1000) * labels.n_classes // 4)
    size = max(_CELLS_PER_BATCH // cells, 1)
    return [names[first : first + size] for first in range(0, len(names), size)]


def score_dataset(dataset: Dataset, missing: str, threads: int | None) -> list[Scores]:
    with Workers(threads, len(dataset.labels) * len(dataset.features)) as workers:
        scored = workers.map(
            lambda names: _score_batch(dataset, names, missing), batches_of(dataset), "Ranking"
        )
    return [scores for batch in scored for scores in batch]


def score_categories(
    column: CategoricalColumn, labels: Labels, missing: str, *, may_be_identifier: bool = False
) -> CategoricalScores:
    counts = CategoryCounts.of(column.codes, len(column.categories), labels)
    return CategoricalScores.of(
        column.name, column.categories, counts, labels.totals, missing,
        may_be_identifier=may_be_identifier,
    )  # fmt: skip


def _score_batch(dataset: Dataset, names: Sequence[str], missing: str) -> list[Scores]:
    labels = dataset.labels
    scored: list[Scores] = []
    numeric: list[NumericColumn] = []
    for column in map(dataset.column, names):
        if isinstance(column, NumericColumn):
            numeric.append(column)
        else:
            suspect = dataset.roles.may_be_identifier(column.name)
            scored.append(score_categories(column, labels, missing, may_be_identifier=suspect))
    if numeric:
        identifiers = [dataset.is_identifier(column) for column in numeric]
        scored.append(NumericScores.of_columns(numeric, labels, missing, identifiers))
    return scored
