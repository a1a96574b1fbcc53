"""Pruning by cost-complexity, and against validation rows."""

from dataclasses import dataclass

import numpy as np

from infogain.arrays import Array
from infogain.kernels.impurity import TIE
from infogain.kernels.trees.raising import DECISION, KEPT, MADE_LEAF
from infogain.kernels.trees.walking import cheapest_subtrees
from infogain.tree.nodes import Nodes

_ROUNDING = 1e-9


@dataclass(frozen=True)
class History:
    """How a tree was pruned: the tree as grown, and a `DECISION` for each node, in order.

    `as_leaf` and `as_split` are what was compared: the validation rows that the whole tree gets
    right, C4.5's estimated errors (with `raised` as the third choice), or the impurity plus
    alpha for each leaf. `node` counts in `grown`; a raised subtree's nodes are judged again.
    """

    grown: Nodes
    decisions: Array
    validation_weight: float = 0.0


def prune_by_cost(nodes: Nodes, criterion: int, alpha: float) -> tuple[Nodes, History]:
    """The smallest subtree with the least impurity plus `alpha` for each leaf (Breiman et al.)."""
    as_leaf = nodes.costs(criterion) / nodes.weights[0] + alpha
    as_split = _cheapest(nodes, as_leaf, np.zeros(len(nodes)), slack=TIE)
    is_cut = as_leaf <= as_split + TIE
    order = _deepest_first(nodes)
    decisions = _decisions(order, as_leaf[order], as_split[order], is_cut)
    return nodes.cut_at(is_cut)[0], History(nodes, decisions)


def prune_by_validation(
    nodes: Nodes, classes: Array, ends: Array, *, before: bool
) -> tuple[Nodes, History]:
    """Zhou's section 4.3: the tree changes only where strictly more validation rows come right.

    `classes` is each node's class, and `ends` the class counts of the rows that end at it.
    Pre-pruning looks at one node at a time, so it gives the same tree after growing as during it.
    """
    everywhere = np.arange(len(nodes))
    as_leaf = nodes.sum_subtrees(ends)[everywhere, classes]
    ending_here = ends[everywhere, classes]
    if before:
        benefit = ending_here + nodes.sum_children(as_leaf) - as_leaf
        is_cut = benefit <= _ROUNDING
        pruned, kept = nodes.cut_at(is_cut)
        order = kept[nodes.n_children[kept] > 0]
        right_before = as_leaf[0] + _sums_before(np.where(is_cut, 0, benefit)[order])
        decisions = _decisions(order, right_before, right_before + benefit[order], is_cut)
    else:
        benefit = as_leaf + _cheapest(nodes, -as_leaf, -ending_here, slack=-_ROUNDING)
        is_cut = benefit > _ROUNDING
        pruned, order = nodes.cut_at(is_cut)[0], _deepest_first(nodes)
        right_before = ending_here.sum() + _sums_before(np.where(is_cut, benefit, 0)[order])
        decisions = _decisions(order, right_before + benefit[order], right_before, is_cut)
    return pruned, History(nodes, decisions, float(ends.sum()))


def _cheapest(nodes: Nodes, as_leaf: Array, own_cost: Array, slack: float) -> Array:
    """What each node costs with its test, once everything below it is pruned."""
    as_split = np.where(nodes.n_children > 0, own_cost, as_leaf)
    cheapest_subtrees.sized(len(nodes))(nodes.parents, as_leaf, slack, as_split)
    return as_split


def _deepest_first(nodes: Nodes) -> Array:
    tested = np.flatnonzero(nodes.n_children)
    return tested[(-nodes.depths[tested]).argsort(kind="stable")]


def _sums_before(steps: Array) -> Array:
    return steps.cumsum() - steps


def _decisions(order: Array, as_leaf: Array, as_split: Array, is_cut: Array) -> Array:
    decisions = np.empty(len(order), DECISION)
    decisions["node"], decisions["as_leaf"], decisions["as_split"] = order, as_leaf, as_split
    decisions["raised"], decisions["result"] = np.nan, np.where(is_cut[order], MADE_LEAF, KEPT)
    return decisions
