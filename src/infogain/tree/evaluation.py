"""How often a tree is right: on labelled rows, and by cross-validation."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from infogain.arrays import Array
from infogain.data.categories import UNSEEN, Categories, UnseenValuesWarning
from infogain.data.cells import to_column
from infogain.data.columns import Column, NumericColumn
from infogain.data.dataset import Dataset, Summary, label_rows, prepare
from infogain.data.roles import Names, Request, Roles
from infogain.data.tables import Table, as_source, to_table
from infogain.errors import InputError, check_whole
from infogain.progress import announce
from infogain.stream.memory import all_rows
from infogain.tree.api import grow
from infogain.tree.model import Tree


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """Predicted against actual classes. Evaluations with the same `classes` add."""

    classes: Array  # sorted
    # The weight of each (actual, predicted) pair of places in `classes`. Actual may be UNSEEN.
    pairs: Mapping[tuple[int, int], float] = field(default_factory=dict)
    folds: Sequence["Evaluation"] = ()

    @classmethod
    def of(
        cls, classes: Array, actual: Column, predicted: Array, weights: Array | None = None
    ) -> "Evaluation":
        """`predicted` holds places in `classes`. Rows without a label do not count."""
        codes = Categories(classes).codes(actual.as_categorical())
        known = ~np.isnan(codes)
        keys = codes[known].astype(np.int64) * len(classes) + predicted[known]
        found, places = np.unique(keys, return_inverse=True)
        sums = np.bincount(places, None if weights is None else weights[known])
        pairs = (divmod(key, len(classes)) for key in found.tolist())
        return cls(classes, dict(zip(pairs, sums.tolist(), strict=True)))

    def __add__(self, other: "Evaluation") -> "Evaluation":
        pairs = Counter(self.pairs)
        pairs.update(other.pairs)
        return Evaluation(self.classes, pairs)

    @property
    def total(self) -> float:
        return sum(self.pairs.values())

    @property
    def correct(self) -> float:
        return sum(n for (actual, predicted), n in self.pairs.items() if actual == predicted)

    @property
    def accuracy(self) -> float:
        return self.correct / self.total if self.pairs else float("nan")

    @property
    def confusion(self) -> Array:
        """`[actual, predicted]`, with a last row more if some labels are none of `classes`."""
        strangers = any(actual == UNSEEN for actual, _ in self.pairs)
        matrix = np.zeros((len(self.classes) + strangers, len(self.classes)))
        for pair, weight in self.pairs.items():
            matrix[pair] = weight
        return matrix

    def render(self, lang: str | None = None) -> str:
        from infogain.render.trees.evaluation import evaluation_text

        return evaluation_text(self, lang)

    def __repr__(self) -> str:
        return self.render().rstrip()


def predicted_places(tree: Tree, table: Table, classes: Array, threads: int | None) -> Array:
    """Each row's prediction as a place in `classes`, which include the tree's own."""
    place_of = {name: place for place, name in enumerate(classes)}
    places = np.array([place_of[name] for name in tree.summary.classes])
    return tree.predictor.classes(table, places, threads)


def cross_validate(
    data: Any,
    target: Any = None,
    *,
    cv: int = 10,
    features: Names = None,
    ignore: Names = None,
    categorical: Names = None,
    numeric: Names = None,
    weights: Any = None,
    threads: int | None = None,
    **settings: Any,
) -> Evaluation:
    """Predict every row with a tree that was grown without it. Row i is in fold i mod `cv`.

    The other arguments are those of `grow`. The choice of `algorithm="auto"`, the columns' kinds
    and the identifiers are settled once, on the whole table. Rows count by their weights.
    """
    check_whole("cv (--cv)", cv, least=2)
    data = all_rows(data, "cross-validation")
    dataset = prepare(data, Request(target, features, ignore, categorical, numeric, weights))
    rows = np.arange(len(dataset.labels)) if dataset.kept is None else dataset.kept
    if cv > len(rows):
        raise InputError(f"cv (--cv) is {cv}, but there are only {len(rows)} labelled rows")
    settings["weights"] = weights  # a dataset has its own; these name the validation table's
    stump = grow(dataset, threads=threads, **{**settings, "max_depth": 0})
    settings["algorithm"] = stump.settings.algorithm
    validation = settings.get("validation")
    if isinstance(validation, tuple) and len(validation) == 2 and not as_source(validation[0]):
        # An array's columns stand as in the whole table, of which the folds have only the features.
        settings["validation"] = stump.match(validation[0]), validation[1]
    whole = _Rows(
        {feature.name: dataset.column(feature.name) for feature in stump.features},
        _label_column(dataset, target),
        dataset.labels.row_weights() if dataset.summary.weighted else None,
    )
    results = []
    for fold in range(cv):
        announce("Cross-validating", fold / cv)
        held_out = rows % cv == fold
        tree = grow(whole.take(~held_out).dataset(dataset.summary), threads=threads, **settings)
        test = whole.take(held_out)
        # One fold may well hold only categories that the others lack.
        with warnings.catch_warnings(action="ignore", category=UnseenValuesWarning):
            predicted = predicted_places(tree, test.table(), stump.classes, threads)
        results.append(Evaluation.of(stump.classes, test.labels, predicted, test.weights))
    return replace(sum(results, Evaluation(stump.classes)), folds=results)


@dataclass(frozen=True)
class _Rows:
    columns: dict[str, Column]
    labels: Column
    weights: Array | None

    def take(self, rows: Array) -> "_Rows":
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        weights = None if self.weights is None else self.weights[rows]
        return _Rows(columns, self.labels.take(rows), weights)

    def table(self) -> Table:
        return replace(to_table(self.columns), n_rows=len(self.labels))

    def dataset(self, whole: Summary) -> Dataset:
        # A column whose kind is stated is never taken for an identifier.
        kinds = {name: column.kind for name, column in self.columns.items()}
        roles = Roles(None, None, list(self.columns), kinds, all_categorical=False)
        weights = None if self.weights is None else NumericColumn("weights", self.weights)
        labels, summary, kept = label_rows(self.labels, weights, as_classes=True)
        summary = replace(summary, conventions=whole.conventions)  # for a validation file
        return Dataset(self.table(), roles, labels, summary, kept)


def _label_column(dataset: Dataset, target: Any) -> Column:
    if dataset.roles.target is not None:
        return dataset.column(dataset.roles.target)
    column = replace(to_column("target", target), name=dataset.summary.target)
    return column if dataset.kept is None else column.take(dataset.kept)
