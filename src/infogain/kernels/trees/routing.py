"""Sending a node's rows down its branches. A row without a value takes each, by its share."""

from typing import NamedTuple

import numpy as np

from infogain.arrays import Array
from infogain.kernels.impurity import weight_of
from infogain.kernels.jit import helper, inline
from infogain.kernels.sorting import sort_by
from infogain.kernels.sweep import clear_counts, row_weight

DONE, FULL = 0, 1
LEAF = BY_VALUE = NOWHERE = -1

NODE = np.dtype(
    [
        ("feature", np.int32),  # LEAF if there is no test
        ("first_child", np.int32),
        ("n_children", np.int32),
        ("value", np.int32),  # which branch of its parent the node is
        ("cut", np.int32),  # the highest rank that goes left, or BY_VALUE
        ("origin", np.int32),  # the node's number before pruning
        ("subset_start", np.int64),
        ("subset_stop", np.int64),
        ("lower", np.int64),  # the rows, and later the keys, on either side of a cut
        ("upper", np.int64),
    ]
)


class Division(NamedTuple):
    """One node's rows by value, then by branch.

    A value is a code plus 1, so that 0 is missing; at a cut the values are 1 and 2.
    """

    table: Array  # class counts of each value; like `sizes`, all zero between uses
    sizes: Array  # its number of rows
    values: Array  # those that occur, ascending
    branches: Array  # the branch of each value
    counts: Array  # class counts of each branch
    lengths: Array  # its number of rows
    shares: Array  # its share of the rows without a value
    starts: Array  # where its rows are to be put, or NOWHERE


def new_division(n_values: int, n_classes: int) -> Division:
    size = max(n_values, 2) + 1
    table, counts = np.zeros((2, size, n_classes))
    sizes, values, branches, lengths, starts = np.zeros((5, size), np.intp)
    return Division(table, sizes, values, branches, counts, lengths, np.zeros(size), starts)


@inline
def value_of(code: int, cut: int) -> int:
    return int(code) + 1 if cut == BY_VALUE else int(code >= 0) + int(code > cut)


@helper
def tabulate(
    rows: Array, codes: Array, cut: int, labels: Array, weights: Array, division: Division
) -> int:
    """Fill the table, give each value a branch of its own, and return how many values occur."""
    table, sizes, values, n_values = division.table, division.sizes, division.values, 0
    for row in rows:
        value = value_of(codes[row], cut)
        if sizes[value] == 0 and value:
            values[n_values] = value
            n_values += 1
        sizes[value] += 1
        table[value, labels[row]] += row_weight(weights, row)
    for value in values[:n_values]:
        division.branches[value] = 0
    sort_by(values[:n_values], division.branches)
    for i in range(n_values):
        division.branches[values[i]] = i
    return n_values


@helper
def forget(division: Division, n_values: int) -> None:
    """Leave the table all zero, in time that does not grow with the feature's values."""
    for i in range(n_values + 1):
        value = division.values[i] if i < n_values else 0
        division.sizes[value] = 0
        clear_counts(division.table[value])


@helper
def fill_branches(division: Division, n_values: int, n_branches: int, least_share: float) -> None:
    """Turn the table into each branch's counts, length and share."""
    counts, lengths, known = division.counts, division.lengths, 0.0
    for branch in range(n_branches):
        clear_counts(counts[branch])
        lengths[branch] = 0
    for value in division.values[:n_values]:
        branch = division.branches[value]
        lengths[branch] += division.sizes[value]
        known += weight_of(division.table[value])
        for k in range(counts.shape[1]):
            counts[branch, k] += division.table[value, k]
    for branch in range(n_branches):
        share = weight_of(counts[branch]) / known
        division.shares[branch] = share if share > least_share else 0.0
        if division.shares[branch]:
            lengths[branch] += division.sizes[0]
            for k in range(counts.shape[1]):
                counts[branch, k] += share * division.table[0, k]
    forget(division, n_values)


@helper
def distribute(
    rows: Array, codes: Array, cut: int, division: Division, cursors: Array, out: Array
) -> None:
    """Copy the rows, in order, to where their branches start in `out`. One cursor a branch."""
    for branch in range(cursors.size):
        cursors[branch] = division.starts[branch]
    for row in rows:
        value = value_of(codes[row], cut)
        first = division.branches[value] if value else 0
        for branch in range(first, first + 1 if value else cursors.size):
            if cursors[branch] != NOWHERE and (value or division.shares[branch]):
                out[cursors[branch]] = row
                cursors[branch] += 1


@helper
def weigh_branches(
    rows: Array, codes: Array, weights: Array, division: Division, n_branches: int, out: Array
) -> None:
    """Note in `out`, beside the distributed `rows`, what each weighs in its branch."""
    for branch in range(n_branches if out.size else 0):
        start, share = division.starts[branch], division.shares[branch]
        for i in range(start, start + division.lengths[branch] if start != NOWHERE else start):
            out[i] = weights[rows[i]] * (share if codes[rows[i]] < 0 else 1.0)


@helper
def restore_weights(rows: Array, noted: Array, start: int, stop: int, weights: Array) -> None:
    """Set `weights[row]` to what one node's rows weigh there. Without notes it never changes."""
    for i in range(start, stop if noted.size else start):
        weights[rows[i]] = noted[i]
