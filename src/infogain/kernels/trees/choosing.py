"""When a node stops, what each feature offers, and which offer wins. All from class counts."""

import math
from typing import NamedTuple

import numpy as np

from infogain.arrays import Array
from infogain.kernels.impurity import TIE, branch_cost, cut_cost, entropy_term, weight_of
from infogain.kernels.jit import helper, inline, spliced
from infogain.kernels.sorting import sort_by
from infogain.kernels.sweep import Rule, clear_counts, sides_suffice

# C4.5 counts weights, gains and estimates this close as equal.
EPSILON = 1e-6
AVERAGE_SLACK = 1e-3
_LARGEST_MIN_SIDE = 25
# All subsets are tried of up to so many values.
FEW_VALUES = 10

NO_OFFER = -1.0
# `position` is where a numeric feature is cut.
OFFER = np.dtype([("gain", float), ("split_information", float), ("position", np.intp)])


class Policy(NamedTuple):
    """What sets ID3, C4.5 and CART apart."""

    criterion: int
    by_ratio: bool
    subsets: bool  # two sets of categories, in place of a branch for each
    quinlan: bool  # C4.5's tolerance, its rules for numeric features, and its average gain
    min_leaf: float  # by weight; 0 lets a fraction of a row have a branch
    min_node: float  # a lighter node is not split
    min_gain: float
    max_depth: int


@inline
def tolerance(policy: Policy) -> float:
    return EPSILON if policy.quinlan else TIE


@inline
def error_of(counts: Array) -> float:
    """The weight that is not in the largest class."""
    largest = 0.0
    for count in counts:
        largest = max(largest, count)
    return weight_of(counts) - largest


@helper
def is_final(counts: Array, depth: int, policy: Policy) -> bool:
    """Whether a node is a leaf whatever the features offer."""
    if depth >= policy.max_depth or weight_of(counts) < policy.min_node - EPSILON:
        return True
    return error_of(counts) <= (EPSILON if policy.quinlan else 0.0)


@inline
def side_rule(weight: float, policy: Policy) -> Rule:
    margin = tolerance(policy) * weight
    return Rule(policy.criterion, policy.min_leaf - EPSILON, margin, not policy.quinlan)


@inline
def cut_rule(weight: float, known: Array, policy: Policy) -> Rule:
    """The rule for cutting a numeric feature. C4.5 asks more of each side of a large node."""
    rule = side_rule(weight, policy)
    wanted = 0.1 * weight_of(known) / known.size
    if policy.quinlan and wanted > policy.min_leaf + EPSILON:
        min_side = min(wanted, _LARGEST_MIN_SIDE) - EPSILON
        return Rule(rule.criterion, min_side, rule.margin, rule.look_ahead)
    return rule


@inline
def binary_information(left: float, known: float, weight: float) -> float:
    """The split information of two branches and the rows without a value."""
    sides = entropy_term(left / weight) + entropy_term((known - left) / weight)
    return sides + entropy_term((weight - known) / weight)


@helper
def offer_branches(
    table: Array, values: Array, known: Array, weight: float, policy: Policy
) -> tuple[float, float]:
    """The gain and split information of a branch for each of `values`, the rows of `table`."""
    cost, n_large = 0.0, 0
    information = entropy_term((weight - weight_of(known)) / weight)
    for value in values:
        size = weight_of(table[value])
        cost += branch_cost(table[value], policy.criterion)
        n_large += int(size >= policy.min_leaf - EPSILON)
        if policy.by_ratio:
            information += entropy_term(size / weight)
    if n_large < 2:
        return NO_OFFER, 0.0
    return max(branch_cost(known, policy.criterion) - cost, 0.0) / weight, information


class SubsetScratch(NamedTuple):
    left: Array  # one for each class
    order: Array  # this and the rest: one for each row of the table
    shares: Array
    sides: Array  # the answer: 0 or 1 for each value


@helper
def offer_subset(
    table: Array, values: Array, known: Array, weight: float, policy: Policy, scratch: SubsetScratch
) -> tuple[float, float]:
    """The gain and split information of the best two sets of `values`, left in `scratch.sides`.

    Side 0 has fewer values or, with as many, less weight.
    """
    rule, n_present, best = side_rule(weight, policy), 0, math.inf
    for count in known:
        n_present += int(count > 0)
    # With two classes the best set is a run in order of class share (Breiman et al., 1984),
    # unless a least leaf size forbids that run.
    if values.size <= FEW_VALUES and (n_present > 2 or policy.min_leaf > 0):
        best = _try_every_subset(table, values, known, rule, scratch)
    else:
        for label in range(known.size):
            if known[label] > 0:
                best = _try_runs(table, values, known, label, rule, best, scratch)
                if n_present <= 2:
                    break
    if best == math.inf:
        return NO_OFFER, 0.0
    n_first, first_weight, known_weight = 0, 0.0, weight_of(known)
    for value in values:
        if scratch.sides[value] == 0:
            n_first, first_weight = n_first + 1, first_weight + weight_of(table[value])
    heavier = 2 * first_weight > known_weight + rule.margin
    if 2 * n_first > values.size or (2 * n_first == values.size and heavier):
        for value in values:
            scratch.sides[value] = 1 - scratch.sides[value]
    gain = max(branch_cost(known, policy.criterion) - best, 0.0) / weight
    return gain, binary_information(first_weight, known_weight, weight)


@inline
def _add_counts(counts: Array, total: Array) -> None:
    for k in range(total.size):
        total[k] += counts[k]


@helper
def _allowed_cost(left: Array, known: Array, rule: Rule) -> float:
    allowed = sides_suffice(weight_of(left), weight_of(known), rule)
    return cut_cost(left, known, rule.criterion) if allowed else math.inf


@spliced
def _try_every_subset(
    table: Array, values: Array, known: Array, rule: Rule, scratch: SubsetScratch
) -> float:
    best, best_members = math.inf, 0
    for members in range(1, 1 << max(values.size - 1, 0)):
        clear_counts(scratch.left)
        for i in range(values.size - 1):
            if members >> i & 1:
                _add_counts(table[values[i]], scratch.left)
        cost = _allowed_cost(scratch.left, known, rule)
        if cost < best - rule.margin:
            best, best_members = cost, members
    for i in range(values.size):
        scratch.sides[values[i]] = 1 - (best_members >> i & 1)
    return best


@spliced
def _try_runs(
    table: Array, values: Array, known: Array, label: int, rule: Rule, best: float,
    scratch: SubsetScratch,
) -> float:  # fmt: skip
    order, length = scratch.order[: values.size], 0
    for i in range(values.size):
        value = order[i] = values[i]
        # Rounded, so that equal shares stay equal however their weights were added.
        scratch.shares[value] = math.floor(
            table[value, label] / weight_of(table[value]) / TIE + 0.5
        )
    sort_by(order, scratch.shares)
    clear_counts(scratch.left)
    for i in range(values.size - 1):
        _add_counts(table[order[i]], scratch.left)
        cost = _allowed_cost(scratch.left, known, rule)
        if cost < best - rule.margin:
            best, length = cost, i + 1
    for i in range(values.size if length else 0):
        scratch.sides[order[i]] = int(i >= length)
    return best


@helper
def choose(offers: Array, many_valued: Array, policy: Policy) -> int:
    """The feature whose offer wins, the first on a tie, or −1."""
    least_gain, best = max(policy.min_gain - TIE, 0.0), -math.inf
    if policy.quinlan:
        total, n_averaged, best = 0.0, 0, 0.0
        for feature in range(offers.size):
            if offers[feature]["gain"] != NO_OFFER and not many_valued[feature]:
                total, n_averaged = total + offers[feature]["gain"], n_averaged + 1
        if not n_averaged:
            return -1
        least_gain = max(least_gain, total / n_averaged - AVERAGE_SLACK)
    chosen = -1
    for feature in range(offers.size):
        score = gain = offers[feature]["gain"]
        if policy.by_ratio:
            information = offers[feature]["split_information"]
            score = gain / information if information > tolerance(policy) else 0.0
        if gain >= least_gain and score > best + tolerance(policy):
            best, chosen = score, feature
    return chosen
