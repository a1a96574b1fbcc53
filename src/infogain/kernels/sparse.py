"""Loops over the stored entries of a sparse matrix. The zeros are what the totals leave."""

import numpy as np

from infogain.arrays import Array
from infogain.kernels.impurity import ENTROPY, branch_cost, phi, remainder, weight_of
from infogain.kernels.jit import Kernel
from infogain.kernels.sweep import clear_counts, row_weight

SMALL = 8  # The values 1 to SMALL, nearly all of a term matrix, are counted and never sorted.


@Kernel
def has_duplicates(indptr: Array, indices: Array, last_line: Array) -> bool:
    """Whether a cell is stored twice. `last_line` is zeroed, with a place for each index."""
    for line in range(indptr.size - 1):
        for index in indices[indptr[line] : indptr[line + 1]]:
            if last_line[index] == line + 1:
                return True
            last_line[index] = line + 1
    return False


@Kernel
def count_small(
    indptr: Array, indices: Array, values: Array, by_row: bool, labels: Array, table: Array,
    is_other: Array, lines: Array,
) -> None:  # fmt: skip
    """Count some rows' (or columns') entries in `table[class, column, value − 1]`, or flag them."""
    for line in lines:
        for entry in range(np.uintp(indptr[line]), np.uintp(indptr[line + 1])):
            value, index = values[entry], np.uintp(indices[entry])
            if 1 <= value <= SMALL and int(value) == value:
                row, column = (np.uintp(line), index) if by_row else (index, np.uintp(line))
                table[labels[row], column, np.uintp(int(value) - 1)] += 1
            elif value != 0:
                is_other[entry] = True


@Kernel
def leave_zeros(totals: Array, listed: Array, counts: Array) -> None:
    """Fill `counts[column, class, 0]` with what the other values and `listed` leave."""
    for column in range(len(counts)):
        for k in range(totals.size):
            stored = listed[column, k] + weight_of(counts[column, k, 1:])
            counts[column, k, 0] = remainder(totals[k], stored)


@Kernel
def small_gains(
    table: Array, first: int, totals: Array, phis: Array, scratch: Array, gains: Array
) -> None:
    """The best cut's gain for the columns of `table` from `first` on. `phis[n]` is φ(n)."""
    weight, uncut = weight_of(totals), branch_cost(totals, ENTROPY)
    sizes, terms = scratch[0], scratch[1]
    for i in range(gains.size):
        clear_counts(sizes)
        clear_counts(terms)
        for k in range(totals.size):
            counts, total, above = table[k, first + i], int(totals[k]), 0
            for value in range(SMALL - 1, -1, -1):
                above += int(counts[value])
                sizes[value] += above
                terms[value] += phis[np.uintp(above)] + phis[np.uintp(total - above)]
        best = uncut
        for value in range(SMALL):
            size = int(sizes[value])
            best = min(best, phis[size] + phis[int(weight) - size] - terms[value])
        gains[i] = (uncut - best) / weight if uncut - best > 2e-14 * phi(weight) else 0.0


@Kernel
def binned_gains(
    rows: Array, bin_starts: Array, first_bins: Array, labels: Array, weights: Array,
    totals: Array, in_bin: Array, in_column: Array, gains: Array,
) -> None:  # fmt: skip
    """Each column's gain, in time that does not grow with the number of classes.

    Column c has the bins from `first_bins[c]` on, and one more for the rows that those leave.
    `in_bin` and `in_column` are zeroed, with a place for each class.
    """
    weight = weight_of(totals)
    for column in range(gains.size):
        saved = listed = 0.0
        for b in range(first_bins[column], first_bins[column + 1]):
            members, size = rows[bin_starts[b] : bin_starts[b + 1]], 0.0
            for row in members:
                in_bin[labels[row]] += row_weight(weights, row)
            for row in members:
                label = labels[row]
                count = in_bin[label]
                if count > 0.0:
                    before, in_bin[label] = totals[label] - in_column[label], 0.0
                    saved += phi(count) + (phi(before - count) - phi(before))
                    in_column[label] += count
                    size += count
            saved -= phi(size)
            listed += size
        for row in rows[bin_starts[first_bins[column]] : bin_starts[first_bins[column + 1]]]:
            in_column[labels[row]] = 0.0
        gains[column] = max(saved + (phi(weight) - phi(weight - listed)), 0.0) / weight
