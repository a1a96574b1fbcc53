"""The measures as the textbook defines them, by brute force. Nothing here uses infogain.

A row is (value, label, weight), with None for a missing value. Equations are Zhou's.
"""

import math
from collections import defaultdict
from itertools import pairwise

import numpy as np

TIE = 1e-12


def rows_of(values, labels, weights=None):
    values = [None if v is None or v != v else v for v in np.asarray(values, object).tolist()]
    weights = [1] * len(values) if weights is None else list(weights)
    return [row for row in zip(values, list(labels), weights, strict=True) if row[2] > 0]


def weight(rows):
    return math.fsum(row[2] for row in rows)


def group(rows, key):
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return list(groups.values())


def shares(groups):
    total = sum(map(weight, groups))
    return [weight(rows) / total for rows in groups if rows]


def entropy(rows):
    """Equation 4.1."""
    return -sum(p * math.log2(p) for p in shares(group(rows, lambda row: row[1])))


def gini(rows):
    """Equation 4.5."""
    return 1 - sum(p * p for p in shares(group(rows, lambda row: row[1]))) if rows else 0


def remaining(branches, impurity):
    filled = [rows for rows in branches if rows]
    return sum(p * impurity(rows) for p, rows in zip(shares(filled), filled, strict=True))


def measures(branches, unknown, missing):
    """Equations 4.2 to 4.4, 4.6 and 4.12."""
    everything = [row for rows in (*branches, unknown) for row in rows]
    split_information = -sum(p * math.log2(p) for p in shares([*branches, unknown]))
    if missing == "separate":
        branches = [*branches, unknown]
    covered = [row for rows in branches for row in rows]
    rho = weight(covered) / weight(everything)
    gain = rho * (entropy(covered) - remaining(branches, entropy))
    both = entropy(everything) + split_information
    return {
        "gain": gain,
        "conditional_entropy": remaining(branches, entropy),
        "split_information": split_information,
        "gain_ratio": gain / split_information if split_information else 0,
        "symmetrical_uncertainty": 2 * gain / both if both else 0,
        "gini_index": remaining(branches, gini),
        "gini_gain": rho * (gini(covered) - remaining(branches, gini)),
    }


def split_known(rows):
    return [r for r in rows if r[0] is not None], [r for r in rows if r[0] is None]


def by_value(rows, missing="discount"):
    known, unknown = split_known(rows)
    return measures(group(known, lambda row: row[0]), unknown, missing)


def every_cut(rows, missing="discount"):
    """Equation 4.7: the measures between each two neighbouring values."""
    known, unknown = split_known(rows)
    return [
        measures(
            [[r for r in known if r[0] <= a], [r for r in known if r[0] > a]], unknown, missing
        )
        | {"neighbours": (a, b)}
        for a, b in pairwise(sorted({row[0] for row in known}))
    ]


def first_best(options, name):
    top = max(option[name] for option in options)
    return next(option for option in options if option[name] >= top - TIE)


def by_cut(rows, missing="discount", by="gain"):
    """Equation 4.8. `by` is "gain" or "gini_gain"."""
    cuts = every_cut(rows, missing)
    return first_best(cuts, by) if cuts else by_value(rows, missing) | {"neighbours": None}


def by_full_sort(values, labels, weights, by="gain"):
    """(neighbours, fall in impurity) of the best cut of a long column, by sorting all of it."""
    known = ~np.isnan(values)
    order = np.argsort(values[known])
    ascending = values[known][order]
    one_hot = np.eye(labels.max() + 1)[labels[known][order]] * weights[known][order, None]
    edges = np.flatnonzero(ascending[1:] > ascending[:-1])

    def cost(counts):
        size = counts.sum(axis=-1, keepdims=True)
        if by == "gain":
            return -(counts * np.log2(np.where(counts > 0, counts / size, 1))).sum(axis=-1)
        return (counts * (1 - counts / size)).sum(axis=-1)

    left, right = one_hot.cumsum(axis=0)[edges], one_hot[::-1].cumsum(axis=0)[::-1][edges + 1]
    falls = (cost(one_hot.sum(axis=0)) - cost(left) - cost(right)) / weights.sum()
    best = np.flatnonzero(falls >= falls.max() - TIE)[0]
    return (ascending[edges[best]], ascending[edges[best] + 1]), falls[best]
