"""The winning test at each of a level's nodes, from one counting pass and the refining after it."""

import math

import numpy as np

from infogain.arrays import Array
from infogain.kernels.counting import MISSING_KEY
from infogain.kernels.impurity import branch_cost, cut_cost
from infogain.kernels.jit import Kernel
from infogain.kernels.trees import choosing
from infogain.kernels.trees.choosing import NO_OFFER, OFFER, Policy, SubsetScratch
from infogain.kernels.trees.levels import bound_savings
from infogain.splits.blocks import BucketCounts
from infogain.splits.categories import CategoryCounts
from infogain.splits.cuts import Cuts, CutSearch
from infogain.stream.counting import Counts
from infogain.stream.refining import Sought, find_cuts
from infogain.stream.rows import Passes
from infogain.tree.levels.frontier import Test

# Far more than rounding, so that every cut that could tie with the winner is found.
_SLACK = 1e-9
_TWO_BRANCHES = np.arange(2)
_offer_branches, _offer_subset = Kernel(choosing.offer_branches), Kernel(choosing.offer_subset)

Offer = tuple[float, float]  # the gain and the split information


def best_tests(passes: Passes, counts: Counts, policy: Policy) -> list[Test | None]:
    weights = counts.totals.sum(axis=1)
    offers = np.zeros((len(weights), len(passes.features)), OFFER)
    offers["gain"] = NO_OFFER
    for feature, tables in counts.categories.items():
        for group, table in enumerate(tables):
            offer, _ = _by_value(feature, table, weights[group], policy)
            offers[group, feature] = (*offer, 0)

    sought = _contenders(counts, offers["gain"].max(axis=1) * weights, weights, policy)
    cuts = {}
    for one, found in zip(sought, find_cuts(passes, counts, sought), strict=True):
        cuts[one.group, one.feature] = cut = found[policy.criterion]
        offers[one.group, one.feature] = (*_at_cut(cut, weights[one.group], policy), 0)

    def winner(group: int) -> Test | None:
        feature = choosing.choose(offers[group], np.zeros(offers.shape[1], np.bool_), policy)
        if feature < 0:
            return None
        if feature in counts.categories:
            return _by_value(feature, counts.categories[feature][group], weights[group], policy)[1]
        cut, unknown = cuts[group, feature], counts.buckets[feature].table.unknown[group]
        return Test(feature, cut.sides[0], unknown, _TWO_BRANCHES, cut.neighbours[0])

    return list(map(winner, range(len(weights))))


def _contenders(counts: Counts, to_beat: Array, weights: Array, policy: Policy) -> list[Sought]:
    """Where only the greatest gain counts, a cut that cannot be the greatest need not be found."""
    min_side = choosing.side_rule(0.0, policy).min_side
    reaches = {}
    for feature, buckets in counts.buckets.items():
        reaches[feature], at_least = _savings(buckets.table, policy.criterion, min_side)
        to_beat = np.maximum(to_beat, at_least)
    needed = np.zeros_like(weights) if policy.by_ratio else to_beat
    needed = (np.maximum(needed, policy.min_gain * weights) - _SLACK * weights)[:, None]
    return [
        Sought.of(counts, feature, group, [policy.criterion], min_side, allowed)
        for feature, reach in reaches.items()
        for group, allowed in enumerate(reach >= needed)
        if allowed.any()
    ]


def _savings(table: BucketCounts, criterion: int, min_side: float) -> tuple[Array, Array]:
    is_open = CutSearch(table, [criterion], min_side).is_open
    at_most, at_least = np.full(is_open.shape, -math.inf), np.empty(len(is_open))
    bound_savings.sized(5 * table.counts.size)(
        table.counts, table.least, table.greatest, is_open, criterion, min_side,
        np.empty((4, table.counts.shape[2])), at_most, at_least,
    )  # fmt: skip
    return at_most, at_least


def _at_cut(cut: Cuts, weight: float, policy: Policy) -> Offer:
    if cut.neighbours[0, 1] == MISSING_KEY:
        return NO_OFFER, 0.0
    left, known = cut.sides[0, 0], cut.sides[0].sum(axis=0)
    saving = branch_cost(known, policy.criterion) - cut_cost(left, known, policy.criterion)
    return max(saving, 0.0) / weight, choosing.binary_information(left.sum(), known.sum(), weight)


def _by_value(
    feature: int, counts: CategoryCounts, weight: float, policy: Policy
) -> tuple[Offer, Test]:
    codes, classes = np.divmod(counts.cells, n_classes := len(counts.unknown))
    values, rows = np.unique(codes, return_inverse=True)
    table = np.zeros((len(values), n_classes))
    table[rows, classes] = counts.counts
    arguments = (table, np.arange(len(values)), table.sum(axis=0), float(weight), policy)
    test = Test(feature, table, counts.unknown, values)
    if not policy.subsets:
        return _offer_branches.sized(table.size)(*arguments), test
    order, sides = np.zeros((2, len(values)), np.intp)
    scratch = SubsetScratch(np.empty(n_classes), order, np.empty(len(values)), sides)
    offer = _offer_subset.sized(100 * table.size)(*arguments, scratch)
    branches = np.stack([table[sides == side].sum(axis=0) for side in _TWO_BRANCHES])
    subset = values[sides == 0].tolist()
    return offer, Test(feature, branches, counts.unknown, _TWO_BRANCHES, subset=subset)
