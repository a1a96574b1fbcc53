"""Steering the grower. Threads share the columns of a large node, then take a subtree each."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from infogain.arrays import Array
from infogain.data.columns import Column, NumericColumn
from infogain.data.labels import Labels
from infogain.kernels.sweep import sweep_scratch
from infogain.kernels.trees import growing
from infogain.kernels.trees.choosing import NO_OFFER, OFFER, Policy, SubsetScratch, is_final
from infogain.kernels.trees.routing import FULL, new_division
from infogain.progress import announce
from infogain.threads import Workers
from infogain.tree.drafts import Draft, check_size, enlarged, new_nodes
from infogain.tree.training import Training

# The kernel returns after this many cells, so that Ctrl-C is noticed.
CELLS_PER_CALL = 1 << 26
_SUBTREES_PER_THREAD = 4
# Sharing a node's columns among threads pays from this many cells on.
_CELLS_WORTH_SHARING = 200_000


def grow_draft(
    columns: Sequence[Column], labels: Labels, policy: Policy, workers: Workers, depth: int = 0
) -> tuple[Draft, Training]:
    """Grow a tree, or a subtree whose root lies at `depth`."""
    training, rows = Training.of(columns, labels, workers)
    announce("Growing")
    root = _Root(rows, training.first_notes(), len(labels), labels.totals, depth)
    growth = _Growth(training, policy, root, workers)
    draft = growth.shared() if workers.count > 1 else growth.alone()
    for column, nodes in zip(columns, draft.by_feature(len(columns)), strict=True):
        if isinstance(column, NumericColumn) and nodes.size:
            lower, upper = draft.nodes["lower"], draft.nodes["upper"]
            keys = column.take(np.concatenate([lower[nodes], upper[nodes]])).keys()
            lower[nodes], upper[nodes] = keys.reshape(2, -1)
    return draft, training


def _with_spare_room(lists: Array) -> Array:
    *others, length = lists.shape
    copy = np.empty((*others, length + length // 2), lists.dtype)
    copy[..., :length] = lists
    return copy


class Offer(NamedTuple):
    """The test that one feature would make at a node."""

    gain: float  # by the criterion, and for C4.5 less its penalty on thresholds
    split_information: float  # only if the criterion is the gain ratio
    rows_at_cut: Array | None  # the rows just below and above a numeric feature's cut
    subset: Array | None  # the codes on the first side, for CART


def node_offers(columns: Sequence[Column], labels: Labels, policy: Policy) -> list[Offer | None]:
    """What each feature offers at a node that is not final, given its rows and their weights."""
    with Workers(1, 0) as workers:
        training, rows = Training.of(columns, labels, workers)
        root = _Root(rows, training.first_notes(), len(labels), labels.totals, 0)
        return _Growth(training, policy, root, workers).offers()


class _Root(NamedTuple):
    """Where a subtree starts."""

    rows: Array
    noted: Array
    length: int
    counts: Array
    depth: int
    start: int = 0


class _Growth:
    """One subtree's rows, nodes and scratch."""

    def __init__(self, training: Training, policy: Policy, root: _Root, workers: Workers) -> None:
        self._training, self._policy, self._workers = training, policy, workers
        self._length, self._n_classes = root.length, len(root.counts)
        self._n_features, n_rows = training.features.codes.shape
        state, tasks = np.zeros(1, growing.STATE), np.zeros(64, growing.TASK)
        self._state = state[0]
        self._state["n_nodes"], tasks[0] = 1, (0, root.start, root.start + root.length, root.depth)
        self._state["n_tasks"] = not is_final(root.counts, root.depth, policy)
        self._stack = growing.Stack(
            tasks, root.rows, root.noted, training.node_weights(), np.empty(n_rows, np.uint8),
            np.empty(self._n_features, OFFER), state,
        )  # fmt: skip
        room = 64 + min(root.length // 4, 1 << min(policy.max_depth - root.depth + 1, 16))
        self._tree = growing.Sapling(
            new_nodes(room), np.empty((room, self._n_classes)), np.empty(64, np.int32)
        )
        self._tree.counts[0] = root.counts
        self._scratch = [self._new_scratch()]
        levels = min(root.length.bit_length(), policy.max_depth)
        self._kernel = growing.grow.sized(5 * root.length * self._n_features * levels)

    def alone(self) -> Draft:
        budget = CELLS_PER_CALL // max(self._n_features, 1)
        while self._state["n_tasks"] and not self._workers.stopped:
            self._step(growing.EVERY_STEP, budget=budget)
        return self._draft()

    def shared(self) -> Draft:
        workers, lanes = self._workers, range(self._workers.count)
        self._scratch += [self._new_scratch() for _ in lanes[1:]]
        small = max(
            self._length // (_SUBTREES_PER_THREAD * len(lanes)),
            min(_CELLS_WORTH_SHARING // self._n_features, self._length // 2),
        )
        leaves: list[int] = []
        subtrees: list[Draft] = []
        waiting: dict[int, _Root] = {}
        n_copied_rows = 0
        while self._state["n_tasks"]:
            node, start, stop, depth = self._stack.tasks[self._state["n_tasks"] - 1].tolist()
            if stop - start <= small:
                self._state["n_tasks"] -= 1
                waiting[node] = self._root_of(node, start, stop, depth)
                n_copied_rows += (stop - start) * self._training.has_holes
            else:
                self._step(growing.OPEN)
                workers.map(partial(self._step, growing.SEARCH), lanes)
                self._step(growing.SPLIT)
                workers.map(partial(self._step, growing.PARTITION), lanes)
            if n_copied_rows > self._length // 2 or not self._state["n_tasks"]:
                largest_first = sorted(waiting, key=lambda node: -waiting[node].length)
                leaves += largest_first
                subtrees += workers.map(self._subtree, [waiting.pop(n) for n in largest_first])
                n_copied_rows = 0
        return self._draft().graft(leaves, subtrees)

    def offers(self) -> list[Offer | None]:
        # With a lane to itself, a feature has no leader to beat and so makes its true offer.
        self._scratch *= self._n_features
        self._step(growing.OPEN)
        return [self._offer(feature) for feature in range(self._n_features)]

    def _offer(self, feature: int) -> Offer | None:
        self._step(growing.SEARCH, lane=feature)
        gain, information, position = self._stack.offers[feature].tolist()
        codes, rows = self._training.features.codes[feature], self._training.features.lists[feature]
        if gain == NO_OFFER:
            return None
        if rows:
            return Offer(gain, information, self._stack.rows[rows, position : position + 2], None)
        present = np.unique(codes[codes >= 0])
        first_side = present[self._scratch[0].subset.sides[present + 1] == 0]
        return Offer(gain, information, None, first_side if self._policy.subsets else None)

    def _root_of(self, node: int, start: int, stop: int, depth: int) -> _Root:
        stack, counts = self._stack, self._tree.counts[node]
        if not self._training.has_holes:
            return _Root(stack.rows, stack.noted, stop - start, counts, depth, start)
        # Repeated rows spread beyond a subtree's own stretch, so it needs a copy.
        rows, noted = (
            _with_spare_room(stack.rows[:, start:stop]),
            _with_spare_room(stack.noted[start:stop]),
        )
        return _Root(rows, noted, stop - start, counts, depth)

    def _subtree(self, root: _Root) -> Draft:
        return _Growth(self._training, self._policy, root, self._workers).alone()

    def _step(self, steps: int, lane: int = 0, budget: int = 0) -> None:
        features, division = self._training.features, self._scratch[0].division
        while self._kernel(
            features, self._policy, self._stack, self._tree, division, self._scratch[lane],
            steps, lane, len(self._scratch), budget,
        ) == FULL:  # fmt: skip
            self._make_room()

    def _make_room(self) -> None:
        state, stack, tree = self._state, self._stack, self._tree
        n_nodes = state["n_nodes"] + state["n_branches"]
        self._stack = stack._replace(
            tasks=enlarged(stack.tasks, state["n_tasks"] + state["n_branches"]),
            rows=enlarged(stack.rows, state["new_stop"], axis=1),
            noted=enlarged(stack.noted, state["new_stop"]),
        )
        self._tree = growing.Sapling(
            enlarged(tree.nodes, n_nodes),
            enlarged(tree.counts, n_nodes),
            enlarged(tree.subset_codes, state["n_subset_codes"] + state["n_values"]),
        )

    def _new_scratch(self) -> growing.Scratch:
        check_size(16 * self._training.most_values * self._n_classes)
        division = new_division(self._training.most_values, self._n_classes)
        n_values = len(division.values)
        known, nothing, left = np.zeros((3, self._n_classes))
        cursors, order, sides = np.empty((3, n_values), np.intp)
        return growing.Scratch(
            known, nothing, sweep_scratch(self._length, self._n_classes, self._training.phis),
            np.empty(self._length + 1, np.uint32), cursors, division,
            SubsetScratch(left, order, np.empty(n_values), sides),
        )  # fmt: skip

    def _draft(self) -> Draft:
        n_nodes, tree = self._state["n_nodes"], self._tree
        subset_codes = tree.subset_codes[: self._state["n_subset_codes"]]
        return Draft(tree.nodes[:n_nodes], tree.counts[:n_nodes], subset_codes)
