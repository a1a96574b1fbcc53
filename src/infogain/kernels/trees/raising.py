"""C4.5's pruning: pessimistic errors, and raising a node's heaviest subtree in its place."""

import math
from typing import NamedTuple

import numpy as np

from infogain.arrays import Array
from infogain.kernels.impurity import weight_of
from infogain.kernels.jit import Kernel, helper, inline, spliced
from infogain.kernels.sorting import find_code
from infogain.kernels.sweep import copy_counts
from infogain.kernels.trees.choosing import EPSILON, error_of
from infogain.kernels.trees.routing import (
    DONE,
    FULL,
    LEAF,
    NOWHERE,
    Division,
    distribute,
    fill_branches,
    restore_weights,
    tabulate,
    weigh_branches,
)

KEPT, MADE_LEAF, RAISED = 0, 1, 2
DECISION = np.dtype(
    [
        ("node", np.intp),
        ("as_leaf", float),
        ("as_split", float),
        ("raised", float),
        ("result", np.intp),
    ]
)
# A node's rows lie from start to stop, and those of its branches may go from `free` on.
VISIT = np.dtype([(name, np.intp) for name in ("node", "start", "stop", "free", "opened")])
PROGRESS = np.dtype(
    [
        (name, np.intp)
        for name in ("n_visits", "n_nodes", "n_decisions", "visits_needed", "rows_needed")
    ]
)

_COLLAPSE_SLACK = 1e-3
_PREFER_SIMPLER = 0.1 + EPSILON


class Confidence(NamedTuple):
    factor: float
    quantile: float  # of the standard normal, at 1 − factor


class Pruning(NamedTuple):
    nodes: Array
    counts: Array
    errors: Array  # the estimate for each pruned subtree
    visits: Array
    decisions: Array
    progress: Array  # one PROGRESS


class Rows(NamedTuple):
    codes: Array
    labels: Array
    weights: Array
    lists: Array
    noted: Array
    cursors: Array


@Kernel
def collapse(nodes: Array, counts: Array, errors: Array) -> None:
    """Make a leaf of each node whose leaves get no more training rows right than it does."""
    for index in range(len(nodes) - 1, -1, -1):  # children come after their parents
        node, own = nodes[index], error_of(counts[index])
        children = errors[node["first_child"] : node["first_child"] + node["n_children"]]
        errors[index] = weight_of(children) if children.size else own
        if errors[index] >= own - _COLLAPSE_SLACK:
            node["feature"], node["n_children"] = LEAF, 0


@inline
def _upper_bound(weight: float, error: float, z: float) -> float:
    if error + 0.5 >= weight:
        return max(weight, error)
    rate = (error + 0.5) / weight
    spread = z * math.sqrt(rate * (1 - rate) / weight + z * z / (4 * weight * weight))
    return weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight)


@helper
def pessimistic_error(counts: Array, confidence: Confidence) -> float:
    """U(n, e), the upper confidence limit on a leaf's errors."""
    weight, error = weight_of(counts), error_of(counts)
    if weight <= EPSILON:
        return 0.0
    if error >= 1:
        return _upper_bound(weight, error, confidence.quantile)
    flawless = weight * (1 - confidence.factor ** (1 / weight))
    return (1 - error) * flawless + error * _upper_bound(weight, 1.0, confidence.quantile)


@inline
def _child(nodes: Array, node: int, value: int) -> int:
    """The child on the branch for this value, or NOWHERE if that branch was empty."""
    first = int(nodes[node]["first_child"])
    return find_code(nodes["value"], first, first + int(nodes[node]["n_children"]), value)


@helper
def _open(tree: Pruning, at: int, top: int, rows: Rows, division: Division) -> tuple[int, int]:
    """Route the rows of visit `at`, and add a visit from `top` on for each child with a test.

    Returns the number of branches and the new top, or NOWHERE as the top if room ran out.
    """
    nodes, visits, progress = tree.nodes, tree.visits, tree.progress[0]
    visit = visits[at]
    node, start, stop, free = visit["node"], visit["start"], visit["stop"], visit["free"]
    codes, cut, own = (
        rows.codes[nodes[node]["feature"]],
        int(nodes[node]["cut"]),
        rows.lists[start:stop],
    )
    restore_weights(rows.lists, rows.noted, start, stop, rows.weights)
    n_branches = tabulate(own, codes, cut, rows.labels, rows.weights, division)
    fill_branches(division, n_branches, n_branches, EPSILON)
    progress["visits_needed"] = top + n_branches + 1  # one spare, to try a raised subtree from
    if progress["visits_needed"] > visits.size:
        return n_branches, NOWHERE
    first = top
    for branch in range(n_branches):
        child = _child(nodes, node, division.values[branch] - 1)
        division.starts[branch] = NOWHERE
        if child != NOWHERE and nodes[child]["feature"] != LEAF:
            queued = visits[top]
            division.starts[branch] = queued["start"] = free
            free += division.lengths[branch]
            queued["node"], queued["stop"], queued["opened"] = child, free, 0
            top += 1
    progress["rows_needed"] = free
    if free > rows.lists.size:
        return n_branches, NOWHERE
    for i in range(first, top):
        visits[i]["free"] = free
    if top > first:
        distribute(own, codes, cut, division, rows.cursors[:n_branches], rows.lists)
        weigh_branches(rows.lists, codes, rows.weights, division, n_branches, rows.noted)
    return n_branches, top


@spliced
def _error_if_raised(
    tree: Pruning, at: int, child: int, rows: Rows, division: Division, confidence: Confidence
) -> float:
    """The estimate if the rows of visit `at` went through a child's subtree; NaN without room."""
    visits, error, top = tree.visits, 0.0, at + 2
    visits[at + 1] = visits[at]
    visits[at + 1]["node"] = child
    while top > at + 1:
        n_branches, top = _open(tree, top - 1, top - 1, rows, division)
        if top == NOWHERE:
            return math.nan
        for branch in range(n_branches):
            if division.starts[branch] == NOWHERE:
                error += pessimistic_error(division.counts[branch], confidence)
    return error


@spliced
def _descend(tree: Pruning, at: int, rows: Rows, division: Division, confidence: Confidence) -> int:
    """Renew a node's children from its rows, which a raised subtree has more of."""
    nodes, progress, node = tree.nodes, tree.progress[0], tree.visits[at]["node"]
    n_branches, top = _open(tree, at, at + 1, rows, division)
    if top == NOWHERE or progress["n_nodes"] + n_branches > nodes.size:
        return FULL
    queued = at + 1
    for branch in range(n_branches):
        child, value = progress["n_nodes"] + branch, division.values[branch] - 1
        old = _child(nodes, node, value)
        if old != NOWHERE:
            nodes[child] = nodes[old]
        nodes[child]["value"] = value
        copy_counts(division.counts[branch], tree.counts[child])
        tree.errors[child] = pessimistic_error(division.counts[branch], confidence)
        if division.starts[branch] != NOWHERE:
            tree.visits[queued]["node"] = child
            queued += 1
    nodes[node]["first_child"], nodes[node]["n_children"] = progress["n_nodes"], n_branches
    progress["n_nodes"] += n_branches
    tree.visits[at]["opened"], progress["n_visits"] = 1, top
    return DONE


@spliced
def _decide(tree: Pruning, at: int, rows: Rows, division: Division, confidence: Confidence) -> int:
    """With its children pruned: keep the node, make it a leaf, or raise its heaviest child."""
    progress, index = tree.progress[0], tree.visits[at]["node"]
    node = tree.nodes[index]
    as_split, heaviest, most = 0.0, 0, 0.0
    for child in range(node["first_child"], node["first_child"] + node["n_children"]):
        as_split += tree.errors[child]
        if weight_of(tree.counts[child]) >= most - EPSILON:
            heaviest, most = child, weight_of(tree.counts[child])
    raised = as_leaf = pessimistic_error(tree.counts[index], confidence)
    if tree.nodes[heaviest]["feature"] != LEAF:
        raised = _error_if_raised(tree, at, heaviest, rows, division, confidence)
    if math.isnan(raised) or progress["n_decisions"] == tree.decisions.size:
        return FULL

    decision = tree.decisions[progress["n_decisions"]]
    progress["n_decisions"] += 1
    decision["node"], decision["as_leaf"] = node["origin"], as_leaf
    decision["as_split"], decision["raised"] = as_split, raised
    if as_leaf <= min(as_split, raised) + _PREFER_SIMPLER:
        decision["result"], tree.errors[index] = MADE_LEAF, as_leaf
        node["feature"], node["n_children"] = LEAF, 0
    elif raised <= as_split + _PREFER_SIMPLER:
        decision["result"], value = RAISED, int(node["value"])
        tree.nodes[index] = tree.nodes[heaviest]
        node["value"], tree.visits[at]["opened"] = value, 0
        return DONE
    else:
        decision["result"], tree.errors[index] = KEPT, as_split
    progress["n_visits"] -= 1
    return DONE


@Kernel
def prune_pessimistically(
    tree: Pruning, rows: Rows, division: Division, confidence: Confidence, budget: int
) -> int:
    """Work through the waiting visits, children first, until `budget` rows are done."""
    while tree.progress[0]["n_visits"] and budget > 0:
        at = tree.progress[0]["n_visits"] - 1
        budget -= tree.visits[at]["stop"] - tree.visits[at]["start"]
        if tree.visits[at]["opened"]:
            status = _decide(tree, at, rows, division, confidence)
        else:
            status = _descend(tree, at, rows, division, confidence)
        if status == FULL:
            return FULL
    return DONE
