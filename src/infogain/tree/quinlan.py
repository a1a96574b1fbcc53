"""What C4.5 does after growing: lower the thresholds, collapse, and prune."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from infogain.arrays import Array
from infogain.data.columns import NumericColumn
from infogain.data.scales import FLOATS, middle_keys
from infogain.kernels.trees import raising
from infogain.kernels.trees.routing import FULL, LEAF, new_division
from infogain.tree.drafts import Draft, enlarged
from infogain.tree.grower import CELLS_PER_CALL
from infogain.tree.training import Training

_COLLAPSE_SLACK = 1e-3


def lower_thresholds(draft: Draft, training: Training) -> None:
    """Move each cut down from its midpoint to the nearest value in the whole training table."""
    nodes, tests = draft.nodes, draft.by_feature(len(training.columns))
    for column, ranks, tested in zip(training.columns, training.features.codes, tests, strict=True):
        if not isinstance(column, NumericColumn) or not tested.size:
            continue
        keys = np.empty(ranks.max() + 2, np.int64)
        keys[ranks] = column.keys()  # the last place takes the missing values
        lower, upper, ascending = nodes["lower"][tested], nodes["upper"][tested], keys[:-1]
        if column.scale == FLOATS:
            # C4.5 takes the midpoint as binary arithmetic gives it.
            with np.errstate(invalid="ignore"):
                middle = FLOATS.values(lower) / 2 + FLOATS.values(upper) / 2
            middle = NumericColumn("", middle).keys()
        else:
            middle = middle_keys(lower, upper)
        middle = np.where((lower <= middle) & (middle < upper), middle, lower)
        nodes["cut"][tested] = cuts = ascending.searchsorted(middle, side="right") - 1
        nodes["lower"][tested] = nodes["upper"][tested] = ascending[cuts]


def collapse(draft: Draft) -> None:
    """Make a leaf of each node whose subtree gets no more training rows right than it does."""
    nodes, places = draft.finish(np.zeros(len(draft.nodes)))
    errors = nodes.weights - nodes.counts.max(axis=1)
    useless = nodes.sum_subtrees(errors * (nodes.n_children == 0)) >= errors - _COLLAPSE_SLACK
    draft.nodes["feature"][places[useless]] = LEAF
    draft.nodes["n_children"][places[useless]] = 0


def prune(
    draft: Draft, places: Array, training: Training, confidence: float
) -> tuple[Draft, Array]:
    """The pruned draft and the decisions, which name nodes by their index in `places`."""
    n_rows, n_nodes = len(training.labels), len(draft.nodes)
    draft.nodes["origin"][places] = np.arange(len(places))
    progress, visits = np.zeros(1, raising.PROGRESS), np.zeros(64, raising.VISIT)
    progress[0], visits[0] = (len(places) > 1, n_nodes, 0, 0, 0), (0, 0, n_rows, n_rows, 0)
    tree = raising.Pruning(
        draft.nodes,
        draft.counts,
        np.empty(n_nodes),
        visits,
        np.empty(64, raising.DECISION),
        progress,
    )
    division = new_division(training.most_values, training.labels.n_classes)
    rows = raising.Rows(
        training.features.codes, training.labels.codes, training.node_weights(),
        np.arange(n_rows, dtype=np.uint32), training.first_notes(), np.empty_like(division.values),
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
