"""Loops over a finished tree, whose nodes are numbered breadth first.

Cells are float64: a number, or a category's code (−1 if training never saw it); NaN if missing.
"""

import math
from typing import NamedTuple

import numpy as np

from infogain.arrays import Array
from infogain.kernels.impurity import branch_cost
from infogain.kernels.jit import Kernel, helper, inline
from infogain.kernels.sorting import find_code

EVERY_BRANCH = -1
# A node's test, packed so that a step reads one cache line. NaN marks a test on categories.
STEP = np.dtype([("threshold", float), ("column", np.int32), ("first_child", np.int32)])
ROWS_IN_STEP = 256


class Branches(NamedTuple):
    n_children: Array
    value: Array
    subset_starts: Array
    subset_codes: Array


@Kernel
def breadth_first(first_child: Array, n_children: Array, order: Array) -> int:
    """List the nodes that the root leads to, and return how many there are."""
    order[0], n_listed, done = 0, 1, 0
    while done < n_listed:
        for offset in range(n_children[order[done]]):
            order[n_listed] = first_child[order[done]] + offset
            n_listed += 1
        done += 1
    return n_listed


@Kernel
def node_costs(counts: Array, criterion: int, costs: Array) -> None:
    for node in range(len(counts)):
        costs[node] = branch_cost(counts[node], criterion)


@Kernel
def first_largest(shares: Array, order: Array, tolerance: float, classes: Array) -> None:
    """Each row's largest class; on a tie, the one that comes first in `order`."""
    for row in range(len(shares)):
        best = order[0]
        for label in order:
            if shares[row, label] > shares[row, best] + tolerance:
                best = label
        classes[row] = best


@Kernel
def cheapest_subtrees(parents: Array, as_leaf: Array, slack: float, as_split: Array) -> None:
    """Add to `as_split` the cost of each node's children, from the leaves up.

    A child costs `as_leaf` where that is at most its own `as_split` plus `slack`.
    """
    for node in range(parents.size - 1, 0, -1):
        is_cut = as_leaf[node] <= as_split[node] + slack
        as_split[parents[node]] += as_leaf[node] if is_cut else as_split[node]


@Kernel
def add_upwards(parents: Array, amounts: Array) -> None:
    """Turn each node's row of `amounts` into the sum over its subtree."""
    for node in range(parents.size - 1, 0, -1):
        for k in range(amounts.shape[1]):
            amounts[parents[node], k] += amounts[node, k]


@helper
def _follow_category(node: int, first_child: int, code: int, branches: Branches) -> int:
    if code < 0:
        return node
    start, stop = int(branches.subset_starts[node]), int(branches.subset_starts[node + 1])
    if start < stop:
        return first_child + int(find_code(branches.subset_codes, start, stop, code) < 0)
    child = find_code(
        branches.value, first_child, first_child + int(branches.n_children[node]), code
    )
    return node if child < 0 else child


@inline
def follow(cells: Array, row: int, node: int, steps: Array, branches: Branches) -> int:
    """The child that a row goes to, the node itself if it ends there, or EVERY_BRANCH."""
    step = steps[np.uintp(node)]
    if step["column"] < 0:
        return node
    cell = cells[np.uintp(row), np.uintp(step["column"])]
    if math.isnan(cell):
        return EVERY_BRANCH
    if math.isnan(step["threshold"]):
        return _follow_category(node, int(step["first_child"]), int(cell), branches)
    return int(step["first_child"]) + int(cell > step["threshold"])


@Kernel
def find_ends(
    cells: Array, start: int, steps: Array, branches: Branches, moving: Array, ends: Array
) -> None:
    """The node at which each row from `start` on ends, or EVERY_BRANCH if it meets a hole.

    Rows go down together, a level at a time, so that their waits for memory overlap.
    """
    for first in range(0, ends.size, ROWS_IN_STEP):
        n_moving = min(ROWS_IN_STEP, ends.size - first)
        for i in range(n_moving):
            moving[i], ends[first + i] = first + i, 0
        while n_moving:
            n_left = 0
            for i in range(n_moving):
                row = moving[i]
                node = int(ends[row])
                reached = ends[row] = follow(cells, start + int(row), node, steps, branches)
                moving[np.uintp(n_left)] = row
                n_left += int((reached > node) & (steps[np.uintp(max(reached, 0))]["column"] >= 0))
            n_moving = n_left


@Kernel
def spread(
    cells: Array, rows: Array, steps: Array, branches: Branches, shares: Array,
    waiting: Array, weights: Array, by_row: bool, source: Array, out: Array,
) -> None:  # fmt: skip
    """Send rows down every branch that they may take, and add up where they end.

    `by_row` adds `source[node]` to `out[i]` for the i-th row; otherwise `source[i]` to `out[node]`.
    """
    for i in range(rows.size):
        waiting[0], weights[0], n_waiting = 0, 1.0, 1
        while n_waiting:
            n_waiting -= 1
            node, weight = int(waiting[n_waiting]), weights[n_waiting]
            reached = follow(cells, rows[i], node, steps, branches)
            while reached > node:
                node, reached = reached, follow(cells, rows[i], reached, steps, branches)
            if reached == EVERY_BRANCH:
                first = int(steps[node]["first_child"])
                for child in range(first, first + int(branches.n_children[node])):
                    waiting[n_waiting], weights[n_waiting] = child, weight * shares[child]
                    n_waiting += 1
            else:
                taken, given = (node, i) if by_row else (i, node)
                for k in range(out.shape[1]):
                    out[given, k] += weight * source[taken, k]
