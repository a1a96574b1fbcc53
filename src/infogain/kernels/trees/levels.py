"""For trees that grow a level at a time: where rows have got to, and which buckets can win."""

import math

from infogain.arrays import Array
from infogain.kernels.counting import MISSING_KEY
from infogain.kernels.impurity import branch_cost, cost_floor, cut_cost, weight_of
from infogain.kernels.jit import Kernel, inline
from infogain.kernels.sorting import find_code
from infogain.kernels.sweep import clear_counts, copy_counts
from infogain.kernels.trees.routing import BY_VALUE, LEAF

# A node's group is its number among those that rows are sent to, or else one of these.
ON_THE_WAY, ASIDE = -1, -2


@inline
def _branch(nodes: Array, at: int, cell: int, values: Array, subset_codes: Array) -> int:
    """The child that a row goes to, or −1 if it has no value."""
    node = nodes[at]
    first = int(node["first_child"])
    if node["cut"] != BY_VALUE:
        return -1 if cell == MISSING_KEY else first + int(cell > node["lower"])
    if cell < 0:
        return -1
    if node["subset_stop"] > node["subset_start"]:
        return first + int(
            find_code(subset_codes, node["subset_start"], node["subset_stop"], cell) < 0
        )
    return find_code(values, first, first + node["n_children"], cell)


@Kernel
def descend(
    cells: Array, nodes: Array, values: Array, subset_codes: Array, shares: Array, groups: Array,
    row: int, stop: int, depth: int, places: Array, parts: Array,
) -> int:  # fmt: skip
    """Send the rows from `row` to `stop` down `depth` levels. A missing value takes every branch.

    Returns the number of (row, node) pairs, which are left in `places[0]` with the part of the row
    in `parts[0]`; or −1 if they do not fit. All rows take each step together, as the processor can
    then wait for many cells at once.
    """
    n_pairs, side = stop - row, depth % 2
    for i in range(n_pairs):
        places[side, i, 0], places[side, i, 1], parts[side, i] = row + i, 0, 1.0
    for _ in range(depth):
        old, old_parts, new, new_parts = (
            places[side],
            parts[side],
            places[1 - side],
            parts[1 - side],
        )
        n_old, n_pairs, side = n_pairs, 0, 1 - side
        for i in range(n_old):
            own, at, part = old[i, 0], int(old[i, 1]), old_parts[i]
            feature = nodes[at]["feature"]
            child = at
            if feature != LEAF:
                child = _branch(nodes, at, int(cells[feature, own]), values, subset_codes)
            if n_pairs + max(nodes[at]["n_children"], 1) > len(new):
                return -1
            if child >= 0:
                new[n_pairs, 0], new[n_pairs, 1], new_parts[n_pairs] = own, child, part
                n_pairs += int(groups[child] != ASIDE)
                continue
            first = nodes[at]["first_child"]
            for child in range(first, first + nodes[at]["n_children"]):
                new[n_pairs, 0], new[n_pairs, 1] = own, child
                new_parts[n_pairs] = part * shares[child]
                n_pairs += int(groups[child] != ASIDE)
    return n_pairs


@Kernel
def bound_savings(
    counts: Array, least: Array, greatest: Array, is_open: Array, criterion: int, min_side: float,
    scratch: Array, at_most: Array, at_least: Array,
) -> None:  # fmt: skip
    """What a cut saves: `at_most` in or after each open bucket, `at_least` in each column."""
    total, before, after, rest = scratch[0], scratch[1], scratch[2], scratch[3]
    n_buckets, n_classes = counts.shape[1] - 1, counts.shape[2]
    for column in range(len(counts)):
        clear_counts(total)
        clear_counts(after)
        last = -1
        for bucket in range(n_buckets):
            last = bucket if least[column, bucket] <= greatest[column, bucket] else last
            for k in range(n_classes):
                total[k] += counts[column, bucket, k]
        uncut, weight, at_least[column] = branch_cost(total, criterion), weight_of(total), -math.inf
        for bucket in range(n_buckets):
            copy_counts(after, before)
            for k in range(n_classes):
                after[k] += counts[column, bucket, k]
                rest[k] = max(total[k] - after[k], 0.0)
            if not is_open[column, bucket]:
                continue
            # Leaving out the bucket's rows bounds the ends, where the other floor is of no use.
            floor = branch_cost(before, criterion) + branch_cost(rest, criterion)
            at_most[column, bucket] = uncut - max(
                floor, cost_floor(before, after, total, criterion)
            )
            if bucket < last and min(weight_of(after), weight - weight_of(after)) >= min_side:
                at_least[column] = max(at_least[column], uncut - cut_cost(after, total, criterion))
