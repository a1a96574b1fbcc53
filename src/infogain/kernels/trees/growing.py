"""The grower: sort each column once, then keep it sorted by partitioning at each split.

Nodes wait on a stack, and so do their rows. The node in hand owns the top stretch of every list
of rows, so its branches can take that stretch over, and more where missing values repeat a row.
"""

import math
from typing import NamedTuple

import numpy as np

from infogain.arrays import Array
from infogain.kernels.impurity import branch_cost, remainder, weight_of
from infogain.kernels.jit import Kernel, helper, inline, spliced
from infogain.kernels.sweep import (
    Rule,
    SweepScratch,
    best_cut,
    clear_counts,
    copy_counts,
    ends_value,
    row_weight,
    sides_suffice,
    tally,
)
from infogain.kernels.trees.choosing import (
    EPSILON,
    NO_OFFER,
    Policy,
    SubsetScratch,
    binary_information,
    choose,
    cut_rule,
    is_final,
    offer_branches,
    offer_subset,
)
from infogain.kernels.trees.routing import (
    BY_VALUE,
    DONE,
    FULL,
    NOWHERE,
    Division,
    distribute,
    fill_branches,
    forget,
    restore_weights,
    tabulate,
    value_of,
    weigh_branches,
)

# The steps that a node goes through. Threads can share the second and the last.
OPEN, SEARCH, SPLIT, PARTITION = 1, 2, 4, 8
EVERY_STEP = OPEN | SEARCH | SPLIT | PARTITION

TASK = np.dtype([(name, np.intp) for name in ("node", "start", "stop", "depth")])
STATE = np.dtype(
    [
        (name, np.intp)
        for name in (
            "n_tasks", "n_nodes", "n_subset_codes",
            "node", "start", "stop", "new_stop",  # the split that is to be partitioned
            "n_branches", "n_values",  # what a split that did not fit needs room for
        )
    ]
)  # fmt: skip


class Features(NamedTuple):
    codes: Array  # [feature, row]
    lists: Array  # a numeric feature's list of rows; 0, the list in row order, for the others
    many_valued: Array
    has_holes: Array  # these two spare a small node its looks at far-flung codes
    has_ties: Array
    labels: Array


class Stack(NamedTuple):
    tasks: Array
    rows: Array  # [list, place]
    noted: Array  # the weights of list 0, if values are missing
    weights: Array  # by row, in the node in hand
    sides: Array  # by row: bit b is set if it goes down branch b of two
    offers: Array
    state: Array  # one STATE


class Sapling(NamedTuple):
    nodes: Array
    counts: Array
    subset_codes: Array


class Scratch(NamedTuple):
    """One thread's own."""

    known: Array
    nothing: Array  # class counts that stay 0
    sweep: SweepScratch
    rows: Array
    cursors: Array
    division: Division
    subset: SubsetScratch


@helper
def _count_candidates(rows: Array, codes: Array, weights: Array, known: float, rule: Rule) -> int:
    n_candidates, left = 0, 0.0
    for position in range(rows.size - 1):
        left += row_weight(weights, rows[position])
        n_candidates += int(ends_value(rows, position, codes) & sides_suffice(left, known, rule))
    return n_candidates


@inline
def _count_missing(rows: Array, codes: Array) -> int:
    low, high = 0, rows.size
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if codes[rows[middle]] < 0 else (low, middle)
    return low


@spliced
def _offer_cut(
    rows: Array, n_missing: int, codes: Array, labels: Array, weights: Array, counts: Array,
    policy: Policy, to_beat: float, scratch: Scratch,
) -> tuple[float, float, int]:  # fmt: skip
    """The gain, split information and position of a numeric feature's cut, if it gains more."""
    known, weight = counts, weight_of(counts)
    if n_missing:
        known, few_missing = scratch.known, 2 * n_missing < rows.size
        clear_counts(known)
        tally(rows[:n_missing] if few_missing else rows[n_missing:], labels, weights, known)
        for k in range(known.size if few_missing else 0):
            known[k] = remainder(counts[k], known[k])
        rows = rows[n_missing:]
    rule, uncut = cut_rule(weight, known, policy), branch_cost(known, policy.criterion)
    cost, position = best_cut(
        rows, rows.size - 1, codes, labels, weights,
        scratch.nothing, known, rule, uncut - to_beat * weight, scratch.sweep,
    )  # fmt: skip
    if position < 0:
        return NO_OFFER, 0.0, 0
    gain, known_weight, left = max(uncut - cost, 0.0) / weight, weight_of(known), 0.0
    if policy.quinlan:
        n_candidates = _count_candidates(rows, codes, weights, known_weight, rule)
        gain -= math.log2(max(n_candidates, 1)) / weight
        if gain <= EPSILON:
            return NO_OFFER, 0.0, 0
    if not policy.by_ratio:
        return gain, 0.0, n_missing + position
    for row in rows[: position + 1]:
        left += row_weight(weights, row)
    return gain, binary_information(left, known_weight, weight), n_missing + position


@helper
def _offer_table(
    division: Division, n_values: int, weight: float, policy: Policy, known: Array,
    scratch: SubsetScratch,
) -> tuple[float, float]:  # fmt: skip
    values = division.values[:n_values]
    clear_counts(known)
    for value in values:
        for k in range(known.size):
            known[k] += division.table[value, k]
    if policy.subsets:
        return offer_subset(division.table, values, known, weight, policy, scratch)
    return offer_branches(division.table, values, known, weight, policy)


@spliced
def _search(
    features: Features, policy: Policy, stack: Stack, counts: Array, scratch: Scratch,
    lane: int, n_lanes: int,
) -> None:  # fmt: skip
    """Collect the offers of every `n_lanes`-th feature."""
    task = stack.tasks[stack.state[0]["n_tasks"] - 1]
    # Where only the greatest gain counts, a cut that cannot beat the leader need not be found.
    to_beat = 0.0 if policy.quinlan else -math.inf
    perfect = branch_cost(counts, policy.criterion) / weight_of(counts)
    for feature in range(lane, len(features.codes), n_lanes):
        codes, position = features.codes[feature], 0
        rows = stack.rows[features.lists[feature]][task["start"] : task["stop"]]
        if to_beat >= perfect:
            gain, information = NO_OFFER, 0.0
        elif features.lists[feature]:
            n_missing = _count_missing(rows, codes) if features.has_holes[feature] else 0
            gain, information, position = _offer_cut(
                rows, n_missing, codes[: codes.size * int(features.has_ties[feature])],
                features.labels, stack.weights, counts, policy, to_beat, scratch,
            )  # fmt: skip
        else:
            division = scratch.division
            n_values = tabulate(rows, codes, BY_VALUE, features.labels, stack.weights, division)
            gain, information = _offer_table(
                division, n_values, weight_of(counts), policy, scratch.known, scratch.subset
            )
            forget(division, n_values)
        offer = stack.offers[feature]
        offer["gain"], offer["split_information"], offer["position"] = gain, information, position
        if gain != NO_OFFER and not (policy.by_ratio or policy.quinlan):
            to_beat = max(to_beat, gain)


@spliced
def _split(
    features: Features, policy: Policy, stack: Stack, tree: Sapling, scratch: Scratch
) -> int:
    """Give the node in hand the winning test and its children, and queue those that go on."""
    state, division = stack.state[0], scratch.division
    task = stack.tasks[state["n_tasks"] - 1]
    parent, start, stop, depth = task["node"], task["start"], task["stop"], task["depth"] + 1
    state["node"], state["start"], state["stop"], state["new_stop"] = parent, start, stop, start
    feature = choose(stack.offers, features.many_valued, policy)
    if feature < 0:
        state["n_tasks"] -= 1
        return DONE

    node, codes, rows = tree.nodes[parent], features.codes[feature], stack.rows[0][start:stop]
    node["cut"] = cut = BY_VALUE
    if features.lists[feature]:
        around = stack.rows[features.lists[feature]][start + stack.offers[feature]["position"] :]
        node["lower"], node["upper"] = around[0], around[1]
        node["cut"] = cut = int(codes[around[0]])
    n_branches = n_values = tabulate(rows, codes, cut, features.labels, stack.weights, division)
    values, is_subset = division.values[:n_values], policy.subsets and cut == BY_VALUE
    if is_subset:
        weight, n_branches = weight_of(tree.counts[parent]), 2
        _offer_table(division, n_values, weight, policy, scratch.known, scratch.subset)
        for value in values:
            division.branches[value] = scratch.subset.sides[value]
    fill_branches(division, n_values, n_branches, EPSILON if policy.quinlan else 0.0)

    new_stop = start
    for branch in range(n_branches):
        division.starts[branch] = NOWHERE
        if not is_final(division.counts[branch], depth, policy):
            division.starts[branch] = new_stop
            new_stop += division.lengths[branch]
    state["new_stop"], state["n_branches"], state["n_values"] = new_stop, n_branches, n_values
    if (
        new_stop > stack.rows.shape[1]
        or 0 < stack.noted.size < new_stop
        or state["n_tasks"] + n_branches > stack.tasks.size
        or state["n_nodes"] + n_branches > tree.nodes.size
        or state["n_subset_codes"] + n_values > tree.subset_codes.size
    ):
        return FULL

    node["feature"], node["first_child"], node["n_children"] = feature, state["n_nodes"], n_branches
    node["subset_start"] = state["n_subset_codes"]
    for value in values[: n_values if is_subset else 0]:
        if division.branches[value] == 0:
            tree.subset_codes[state["n_subset_codes"]] = value - 1
            state["n_subset_codes"] += 1
    node["subset_stop"] = state["n_subset_codes"]
    state["n_tasks"] -= 1
    for branch in range(n_branches):
        child = state["n_nodes"] + branch
        tree.nodes[child]["value"] = branch if is_subset else values[branch] - 1
        copy_counts(division.counts[branch], tree.counts[child])
        if division.starts[branch] != NOWHERE:
            queued, first = stack.tasks[state["n_tasks"]], division.starts[branch]
            queued["node"], queued["depth"] = child, depth
            queued["start"], queued["stop"] = first, first + division.lengths[branch]
            state["n_tasks"] += 1
    state["n_nodes"] += n_branches
    if n_branches == 2 and new_stop > start:
        _mark_sides(rows, codes, cut, division, stack.sides)
    return DONE


@inline
def _mark_sides(rows: Array, codes: Array, cut: int, division: Division, sides: Array) -> None:
    going_on = int(division.starts[0] != NOWHERE) + 2 * int(division.starts[1] != NOWHERE)
    shared = int(division.shares[0] > 0) + 2 * int(division.shares[1] > 0)
    for row in rows:
        value = value_of(codes[row], cut)
        sides[row] = going_on & (division.branches[value] + 1 if value else shared)


@helper
def _partition_in_two(rows: Array, length: int, sides: Array, spare: Array) -> None:
    """Reorder `rows[:length]`, with no jump for the processor to guess wrong."""
    n_first = n_second = np.uintp(0)
    for i in range(length):
        row = rows[i]
        side = sides[row]
        rows[n_first] = spare[n_second] = row
        n_first += np.uintp(side & 1)
        n_second += np.uintp(side >> 1)
    copy_counts(spare[:n_second], rows[n_first:])


@spliced
def _partition(
    features: Features, stack: Stack, nodes: Array, division: Division, scratch: Scratch,
    lane: int, n_lanes: int,
) -> None:  # fmt: skip
    """Hand every `n_lanes`-th list of rows over to the branches of the last split."""
    state = stack.state[0]
    start, stop, new_stop = state["start"], state["stop"], state["new_stop"]
    if new_stop == start:
        return
    node, n_branches = nodes[state["node"]], state["n_branches"]
    codes, cut = features.codes[node["feature"]], int(node["cut"])
    for which in range(lane, len(stack.rows), n_lanes):
        rows = stack.rows[which]
        if n_branches == 2:
            _partition_in_two(rows[start:], stop - start, stack.sides, scratch.rows)
        else:
            waiting = scratch.rows[: stop - start]
            copy_counts(rows[start:stop], waiting)
            distribute(waiting, codes, cut, division, scratch.cursors[:n_branches], rows)
    if lane == 0:
        weigh_branches(stack.rows[0], codes, stack.weights, division, n_branches, stack.noted)


@Kernel
def grow(
    features: Features, policy: Policy, stack: Stack, tree: Sapling, division: Division,
    scratch: Scratch, steps: int, lane: int, n_lanes: int, budget: int,
) -> int:  # fmt: skip
    """Take the top node through `steps`, and so the next ones until `budget` rows are done.

    `division` is that of lane 0, which does the splitting.
    """
    state = stack.state[0]
    while True:
        task = stack.tasks[max(state["n_tasks"] - 1, 0)]
        budget -= task["stop"] - task["start"]
        if steps & OPEN:
            restore_weights(stack.rows[0], stack.noted, task["start"], task["stop"], stack.weights)
        if steps & SEARCH:
            _search(features, policy, stack, tree.counts[task["node"]], scratch, lane, n_lanes)
        if steps & SPLIT and _split(features, policy, stack, tree, scratch) == FULL:
            return FULL
        if steps & PARTITION:
            _partition(features, stack, tree.nodes, division, scratch, lane, n_lanes)
        if budget <= 0 or not state["n_tasks"]:
            return DONE
