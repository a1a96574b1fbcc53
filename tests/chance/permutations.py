"""Gains under shuffled labels, straight from the definition."""

import numba
import numpy as np


def shuffled_gains(classes, columns, *, separate=False, draws=4000, seed=0):
    """The gain of each column (first axis) in each of many real shuffles of the labels."""
    labels = np.repeat(np.arange(len(classes)), np.asarray(classes, dtype=int))
    counts = np.arange(len(labels) + 1)
    xlogx = counts * np.log2(np.maximum(counts, 1))
    edges = [np.append(0, np.cumsum(value_groups(column))) for column in columns]
    random = np.random.default_rng(seed)
    gains = np.empty((len(columns), draws))
    starts, flat = np.cumsum([0, *map(len, edges)]), np.concatenate(edges)
    ordered = np.array([column.ordered for column in columns])
    before = np.zeros((len(labels) + 1, len(classes)), dtype=np.int32)
    for draw in range(draws):
        random.shuffle(labels)
        count_classes(labels, before)
        gains[:, draw] = gains_of(before, flat, starts, ordered, separate, xlogx)
    return gains


def value_groups(column):
    mixed = np.zeros(len(column.sizes), bool) if column.mixed is None else column.mixed
    values = np.where(mixed, column.sizes, 1).astype(int)
    return np.repeat(column.sizes.astype(int) // values, values)


@numba.njit
def count_classes(labels, before):
    for row, label in enumerate(labels):
        for other in range(before.shape[1]):
            before[row + 1, other] = before[row, other] + (other == label)


@numba.njit(inline="always")
def disorder(before, start, stop, xlogx):
    """Rows times entropy of the labels from `start` to `stop`."""
    total = xlogx[stop - start]
    for label in range(before.shape[1]):
        total -= xlogx[before[stop, label] - before[start, label]]
    return total


@numba.njit
def gains_of(before, flat, starts, ordered, separate, xlogx):
    rows = len(before) - 1
    gains = np.empty(len(ordered))
    for column in range(len(ordered)):
        edges = flat[starts[column] : starts[column + 1]]
        known = edges[-1]
        after = np.inf if ordered[column] else 0.0
        for i in range(1, len(edges)):
            if ordered[column]:
                left = disorder(before, 0, edges[i], xlogx)
                after = min(after, left + disorder(before, edges[i], known, xlogx))
            else:
                after += disorder(before, edges[i - 1], edges[i], xlogx)
        whole = disorder(before, 0, known, xlogx)
        if separate:
            whole = disorder(before, 0, rows, xlogx) - disorder(before, known, rows, xlogx)
        gains[column] = (whole - after) / rows
    return gains
