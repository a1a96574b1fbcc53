"""What C4.5 does after growing: lower the thresholds, collapse, and prune."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from infogain.arrays import Array
from infogain.data.columns import NumericColumn
from infogain.data.scales import FLOATS, middle_keys
from infogain.kernels.trees import raising
from infogain.kernels.trees.routing import FULL, new_division
from infogain.tree.drafts import Draft, enlarged
from infogain.tree.grower import CELLS_PER_CALL
from infogain.tree.training import Training


def lower_thresholds(draft: Draft, training: Training) -> None:
    """Move each cut down from its midpoint to the nearest value in the whole training table."""
    nodes, columns = draft.nodes, training.columns
    middles = _middle_keys(nodes, [getattr(column, "scale", None) == FLOATS for column in columns])
    tests = draft.by_feature(len(columns))
    for column, ranks, tested in zip(columns, training.features.codes, tests, strict=True):
        if isinstance(column, NumericColumn) and tested.size:
            keys = np.empty(ranks.max() + 2, np.int64)
            keys[ranks] = column.keys()  # the last place takes the missing values
            nodes["cut"][tested] = cuts = keys[:-1].searchsorted(middles[tested], side="right") - 1
            nodes["lower"][tested] = keys[cuts]
    nodes["upper"] = nodes["lower"]


def _middle_keys(nodes: Array, is_float: list[bool]) -> Array:
    """The key of each cut's midpoint, which C4.5 takes as binary arithmetic gives it."""
    lower, upper = nodes["lower"], nodes["upper"]
    with np.errstate(invalid="ignore"):
        halves = NumericColumn("", FLOATS.values(lower) / 2 + FLOATS.values(upper) / 2)
    of_floats = np.array([*is_float, False])[nodes["feature"]]
    middle = np.where(of_floats, halves.keys(), middle_keys(lower, upper))
    return np.where((lower <= middle) & (middle < upper), middle, lower)


def collapse(draft: Draft) -> None:
    """Make a leaf of each node whose subtree gets no more training rows right than it does."""
    raising.collapse.sized(draft.counts.size)(draft.nodes, draft.counts, np.empty(len(draft.nodes)))


def prune(
    draft: Draft, places: Array, training: Training, confidence: float
) -> tuple[Draft, Array]:
    """The pruned draft and the decisions, which name nodes by their index in `places`."""
    n_rows, n_nodes = len(training.labels), len(draft.nodes)
    draft.nodes["origin"][places] = np.arange(len(places))
    progress, visits = np.zeros(1, raising.PROGRESS), np.zeros(64, raising.VISIT)
    progress[0], visits[0] = (len(places) > 1, n_nodes, 0, 0, 0), (0, 0, n_rows, n_rows, 0)
    # Each visit writes a node's children anew, so there is room for a second set.
    nodes, counts = (enlarged(array, n_nodes + 1) for array in (draft.nodes, draft.counts))
    errors, decisions = np.empty(len(nodes)), np.empty(n_nodes, raising.DECISION)
    tree = raising.Pruning(nodes, counts, errors, visits, decisions, progress)
    division = new_division(training.most_values, training.labels.n_classes)
    lists = enlarged(np.arange(n_rows, dtype=np.uint32), 2 * n_rows)
    rows = raising.Rows(
        training.features.codes, training.labels.codes, training.node_weights(),
        lists, enlarged(training.first_notes(), 2 * n_rows), np.empty_like(division.values),
    )  # fmt: skip
    limit = raising.Confidence(float(confidence), NormalDist().inv_cdf(1 - confidence))
    kernel = raising.prune_pessimistically.sized(n_rows * n_nodes.bit_length() ** 2)
    while progress[0]["n_visits"]:
        if kernel(tree, rows, division, limit, CELLS_PER_CALL // 16) == FULL:
            tree, rows = _with_room(tree, rows, len(division.values))
    _, n_nodes, n_decisions, *_ = progress[0].tolist()
    pruned = replace(draft, nodes=tree.nodes[:n_nodes], counts=tree.counts[:n_nodes])
    return pruned, tree.decisions[:n_decisions]


def _with_room(
    tree: raising.Pruning, rows: raising.Rows, most_branches: int
) -> tuple[raising.Pruning, raising.Rows]:
    progress = tree.progress[0]
    n_nodes = progress["n_nodes"] + most_branches
    tree = tree._replace(
        nodes=enlarged(tree.nodes, n_nodes),
        counts=enlarged(tree.counts, n_nodes),
        errors=enlarged(tree.errors, n_nodes),
        visits=enlarged(tree.visits, progress["visits_needed"]),
        decisions=enlarged(tree.decisions, progress["n_decisions"] + 1),
    )
    needed = progress["rows_needed"]
    return tree, rows._replace(
        lists=enlarged(rows.lists, needed), noted=enlarged(rows.noted, needed)
    )
