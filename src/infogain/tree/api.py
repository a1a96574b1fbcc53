"""The `grow` call."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from infogain.data.columns import CategoricalColumn, Column, NumericColumn
from infogain.data.dataset import Dataset, prepare
from infogain.data.roles import Names, Request
from infogain.data.tables import Header
from infogain.progress import announce
from infogain.stream.memory import TO_GROW, Memory, Size
from infogain.threads import Workers
from infogain.tree import quinlan
from infogain.tree.features import Feature
from infogain.tree.grower import grow_draft
from infogain.tree.model import Tree
from infogain.tree.pruning import History, prune_by_cost, prune_by_validation
from infogain.tree.settings import C45, COST_COMPLEXITY, PESSIMISTIC, POST, PRE, Settings
from infogain.tree.validation import validation_ends


def grow(
    data: Any,
    target: Any = None,
    *,
    algorithm: str = "auto",
    criterion: str | None = None,
    max_depth: int | None = None,
    min_leaf: float | None = None,
    min_gain: float = 0.0,
    prune: str | None = "auto",
    validation: Any = None,
    ccp_alpha: float = 0.0,
    confidence: float = 0.25,
    features: Names = None,
    ignore: Names = None,
    categorical: Names = None,
    numeric: Names = None,
    weights: Any = None,
    threads: int | None = None,
    memory: Size = None,
) -> Tree:
    """Grow a decision tree. The data and the choice of columns are as for `rank`.

    Args:
        algorithm: "id3", "c4.5" or "cart". "auto" is id3 up to 50 rows, so that an exercise
            gives the book's tree, and c4.5 beyond.
        criterion: "gain" (or "entropy"), "gain_ratio" or "gini". By default the algorithm's own.
        max_depth: The most tests on a path.
        min_leaf: At least two branches of a test must have so many rows. By default 2 for c4.5,
            otherwise 1.
        min_gain: A test must gain at least this, in bits or in Gini.
        prune: "auto" is the algorithm's own, or "post" if `validation` is given. None (or
            "none") leaves the tree whole. "pre" and "post" judge by `validation`.
        validation: A table with the target column, or a pair (data, labels). Its rows count by
            the column that `weights` names, if it has that too.
        ccp_alpha: Above 0, prune by cost-complexity with this price for a leaf.
        confidence: Of C4.5's pruning; less prunes more.
        memory: As for `rank`. Only id3 and cart can grow past the budget.
    """
    request = Request(target, features, ignore, categorical, numeric, weights)
    settle = partial(
        Settings.resolve, algorithm=algorithm, criterion=criterion, prune=prune,
        validated=validation is not None, max_depth=max_depth, min_leaf=min_leaf,
        min_gain=min_gain, ccp_alpha=ccp_alpha, confidence=confidence,
    )  # fmt: skip
    budget = Memory.of(memory)
    if budget.streams(data, TO_GROW):
        if settle(math.inf).algorithm != C45:
            from infogain.tree.levels.growth import grow_stream

            return pruned(grow_stream(data, request, settle, budget, threads), validation, weights)
        way_out = 'choose algorithm="cart" (--algorithm cart) or id3, which grow at any size'
        data = budget.whole(data, TO_GROW, "c4.5", way_out)
    dataset = prepare(data, request)
    settings = settle(float(dataset.labels.totals.sum()))
    with Workers(threads, len(dataset.labels) * len(dataset.features)) as workers:
        columns, identifiers = usable_columns(dataset, settings, workers)
        tree = grow_columns(dataset, columns, settings, workers)
    return pruned(replace(tree, identifiers=identifiers), validation, weights)


def usable_columns(
    dataset: Dataset, settings: Settings, workers: Workers
) -> tuple[list[Column], list[str]]:
    """The features with their categories in tie order, and the identifiers that are skipped."""

    def usable(name: str) -> Column | None:
        column = dataset.column(name)
        if dataset.is_identifier(column):
            return None
        if isinstance(column, CategoricalColumn):
            return column.tidied(keep_declared=settings.algorithm == C45)
        return column

    found = workers.map(usable, dataset.features)
    skipped = [name for name, column in zip(dataset.features, found, strict=True) if column is None]
    return [column for column in found if column is not None], skipped


def grow_columns(
    dataset: Dataset, columns: Sequence[Column], settings: Settings, workers: Workers
) -> Tree:
    """The tree with all the pruning that needs the training rows, which is C4.5's."""
    labels, history = dataset.labels, None
    draft, training = grow_draft(columns, labels, settings.policy(dataset.summary), workers)
    if settings.algorithm == C45:
        quinlan.lower_thresholds(draft, training)
        quinlan.collapse(draft)
    scales = [column.scale if isinstance(column, NumericColumn) else None for column in columns]
    thresholds, cuts = draft.thresholds(scales)
    nodes, places = draft.finish(thresholds)
    if settings.pruning == PESSIMISTIC:
        announce("Pruning")
        draft, decisions = quinlan.prune(draft, places, training, settings.confidence)
        history = History(nodes, decisions)
        nodes, _ = draft.finish(nodes.threshold[draft.nodes["origin"]])
    features = [
        Feature(column.name, getattr(column, "categories", None), own_cuts)
        for column, own_cuts in zip(columns, cuts, strict=True)
    ]
    inputs = Header(dataset.inputs, dataset.table.header.named)
    return Tree(nodes, features, dataset.summary, settings, inputs, history=history)


def pruned(tree: Tree, validation: Any, weights: Any) -> Tree:
    """The tree after the kinds of pruning that need only its counts, or other rows."""
    settings = tree.settings
    if settings.pruning == COST_COMPLEXITY:
        nodes, history = prune_by_cost(tree.nodes, settings.impurity, settings.ccp_alpha)
    elif settings.pruning in (PRE, POST):
        ends, before = validation_ends(tree, validation, weights), settings.pruning == PRE
        nodes, history = prune_by_validation(
            tree.nodes, tree.predictor.node_classes, ends, before=before
        )
    else:
        return tree
    return replace(tree, nodes=nodes, history=history)
