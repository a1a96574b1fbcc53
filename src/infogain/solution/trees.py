"""A tree, worked node by node on the rows that it was grown from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from infogain.arrays import Array
from infogain.data.categories import UNSEEN
from infogain.data.columns import CATEGORICAL, NUMERIC, CategoricalColumn, Column
from infogain.data.dataset import Dataset, prepare
from infogain.data.labels import Labels
from infogain.data.roles import Request, is_name
from infogain.data.tables import input_paths
from infogain.errors import InputError
from infogain.kernels.trees.raising import KEPT, MADE_LEAF, RAISED
from infogain.solution.nodes import NodeWalk, not_the_training_rows
from infogain.solution.result import Solution
from infogain.solution.samples import RowNames, Sample
from infogain.solution.steps import ClassStep, Step
from infogain.solution.tree_steps import PruningStep, RulesStep, TreeStep, Verdict
from infogain.stream.memory import all_rows
from infogain.threads import Workers
from infogain.tree.branches import Condition, walk
from infogain.tree.features import Feature
from infogain.tree.model import Tree
from infogain.tree.pruning import History
from infogain.tree.settings import PRE

# Up to the first number every node is worked; beyond it, those nearest the root.
_ALL_NODES, _TOP_NODES = 20, 7
# Every feature is worked at every node only while that makes no more sections than this.
_MOST_WORKINGS = 60
_MOST_RULES = 40
_RESULTS: dict[int, Any] = {KEPT: "kept", MADE_LEAF: "made_leaf", RAISED: "raised"}


def explain_tree(
    tree: Tree,
    data: Any,
    target: Any = None,
    *,
    weights: Any = None,
    notation: str = "zhou",
    lang: str | None = None,
    digits: int = 3,
    show_rows: bool = True,
    threads: int | None = None,
) -> Solution:
    """How a tree came about. `data`, `target` and `weights` must be those it was grown from."""
    settings, history = tree.settings, tree.history
    blank = Solution(
        tree.summary, (), settings.criterion, notation, lang, digits, input_paths(data)
    )
    dataset = _training_set(tree, data, target, weights)
    names = RowNames.of(dataset) if show_rows else None
    sample = Sample(_labels(tree, dataset), dataset.kept, names)

    grown = replace(tree, nodes=history.grown) if history else tree
    tested = np.flatnonzero(grown.nodes.n_children)
    turned_down: Sequence[int] = ()
    if history and settings.pruning == PRE:
        tested = np.sort(history.decisions["node"])
        turned_down = history.decisions["node"][history.decisions["result"] == MADE_LEAF].tolist()
    worked = tested[: None if len(tested) <= _ALL_NODES else _TOP_NODES].tolist()
    numbers = {node: number for number, node in enumerate(worked, 1)}
    every_feature = len(tested) * len(tree.features) <= _MOST_WORKINGS
    record_lost = settings.pruning is not None and history is None

    with Workers(threads, len(dataset.labels) * len(tree.features)) as workers:
        columns = workers.map(lambda feature: _column(feature, dataset), tree.features)
    nodes = NodeWalk(grown, sample, columns, numbers, turned_down, every_feature, record_lost)
    skipped = tuple(tree.identifiers)
    steps: list[Step] = [
        TreeStep(settings, skipped, len(tested), len(worked), every_feature, record_lost),
        ClassStep(sample.whole, names.identifier if names else None),
        *nodes.steps(),
    ]
    if history and len(history.decisions):
        verdicts = tuple(_verdicts(tree, history, numbers))
        steps.append(
            PruningStep(settings, verdicts, len(history.decisions), history.validation_weight)
        )
    rules = tuple(_rules(tree)) if 1 < tree.n_leaves <= _MOST_RULES else ()
    return replace(blank, steps=(*steps, RulesStep(tree.n_leaves, tree.depth, rules)))


def _training_set(tree: Tree, data: Any, target: Any, weights: Any) -> Dataset:
    if tree.summary.weighted and weights is None and not isinstance(data, Dataset):
        raise InputError("the tree was grown with weights: pass the same as weights=")
    target = tree.target if target is None else target
    names = {
        kind: [feature.name for feature in tree.features if feature.kind == kind]
        for kind in (CATEGORICAL, NUMERIC)
    }
    # Whatever the labels look like, the tree has taken them as classes.
    as_classes = [target] if is_name(target) else []
    categorical = [*names[CATEGORICAL], *as_classes]
    request = Request(target, categorical=categorical, numeric=names[NUMERIC], weights=weights)
    return prepare(all_rows(data, "a worked solution"), request)


def _labels(tree: Tree, dataset: Dataset) -> Labels:
    """The labels, coded as the tree codes them."""
    given = CategoricalColumn("", dataset.labels.codes.astype(np.int32), dataset.summary.classes)
    codes = _codes(tree.target_feature, given)
    return Labels(codes, len(tree.summary.classes), dataset.labels.weights)


def _column(feature: Feature, dataset: Dataset) -> Column:
    column = dataset.column(feature.name)
    if feature.categories is None:
        return column
    return CategoricalColumn(feature.name, _codes(feature, column), feature.categories, True)


def _codes(feature: Feature, column: Column) -> Array:
    cells = feature.encode(column)
    if (cells == UNSEEN).any():
        raise not_the_training_rows(f"{feature.name!r} has values that the tree never saw")
    return np.nan_to_num(cells, nan=-1).astype(np.int32)


def _verdicts(tree: Tree, history: History, numbers: dict[int, int]) -> Iterator[Verdict]:
    grown, decisions, judged = history.grown, history.decisions, set()
    shown = decisions[np.isin(decisions["node"], list(numbers))]
    for node, as_leaf, as_split, raised, result in shown.tolist():
        size, is_first = float(grown.weights[node]), node not in judged
        judged.add(node)
        yield Verdict(
            numbers[node],
            tree.features[grown.feature[node]].name,
            size if is_first else None,
            size - float(grown.counts[node].max()) if is_first else None,
            as_leaf,
            as_split,
            None if np.isnan(raised) else raised,
            _RESULTS[result],
        )


def _rules(tree: Tree) -> Iterator[tuple[tuple[Condition, ...], Any]]:
    path: list[Condition] = []
    for branch in islice(walk(tree, fold=False), 1, None):
        assert branch.condition is not None
        path[branch.depth - 1 :] = [branch.condition]
        if branch.tests is None:
            yield tuple(path), branch.label
