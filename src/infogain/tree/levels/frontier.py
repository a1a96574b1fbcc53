"""The tree so far, and the sending of a block's rows to some of its leaves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from infogain.arrays import Array, read_only
from infogain.data.labels import Labels
from infogain.kernels.trees.levels import ASIDE, ON_THE_WAY, descend
from infogain.kernels.trees.routing import BY_VALUE
from infogain.stream.rows import Groups, Placed, Rows
from infogain.tree.drafts import Draft, check_size, new_nodes

# So many rows' places stay in the processor's cache.
_ROWS_IN_STEP = 1 << 12


class Test(NamedTuple):
    """The test that wins at a node."""

    feature: int
    branches: Array  # class counts [branch, class] of the rows with a value
    unknown: Array
    values: Array  # which branch each is
    neighbours: Array | None = None  # the keys around a cut
    subset: Sequence[int] = ()


@dataclass(frozen=True)
class Crown:
    """A draft, with what it takes to send rows down it."""

    draft: Draft
    parents: Array
    depths: Array
    shares: Array  # of its parent's rows without a value
    divides_rows: bool

    @classmethod
    def root(cls, totals: Array) -> Self:
        draft = Draft(new_nodes(1), totals[None].copy(), np.empty(0, np.int32))
        return cls(draft, np.zeros(1, np.intp), np.zeros(1, np.intp), np.ones(1), False)

    def split(self, tests: dict[int, Test]) -> Self:
        """With these tests at leaves. The children are the nodes that are new."""
        draft, n_children = self.draft, [len(test.branches) for test in tests.values()]
        nodes = np.concatenate([draft.nodes, new_nodes(sum(n_children))])
        check_size(len(nodes) * max(nodes.itemsize, draft.counts[0].nbytes))
        counts, shares, codes = [draft.counts], [self.shares], draft.subset_codes.tolist()
        first = len(draft.nodes)
        for (place, test), size in zip(tests.items(), n_children, strict=True):
            node = nodes[place]
            node["feature"], node["first_child"], node["n_children"] = test.feature, first, size
            node["subset_start"], node["subset_stop"] = len(codes), len(codes) + len(test.subset)
            if test.neighbours is None:
                node["cut"] = BY_VALUE
            else:
                node["lower"], node["upper"] = test.neighbours
            nodes["value"][first : first + size] = test.values
            shares.append(test.branches.sum(axis=1) / test.branches.sum())
            counts.append(test.branches + shares[-1][:, None] * test.unknown)
            codes.extend(test.subset)
            first += size
        parents = np.array(list(tests), np.intp).repeat(n_children)
        return type(self)(
            Draft(nodes, np.concatenate(counts), np.array(codes, np.int32)),
            np.append(self.parents, parents),
            np.append(self.depths, self.depths[parents] + 1),
            np.concatenate(shares),
            self.divides_rows or any(test.unknown.any() for test in tests.values()),
        )

    def groups(self, leaves: Array) -> Groups:
        return _Leaves(self, leaves) if leaves.any() else Groups()


class _Leaves(Groups):
    def __init__(self, crown: Crown, leaves: Array) -> None:
        nodes, self.count = crown.draft.nodes, len(leaves)
        self._depth, self._divides = int(crown.depths[leaves].max()), crown.divides_rows
        groups, above = np.full(len(nodes), ASIDE, np.int32), leaves
        for _ in range(self._depth):
            above = np.unique(crown.parents[above])
            groups[above] = ON_THE_WAY
        groups[leaves] = np.arange(len(leaves))
        self.tested = np.unique(nodes["feature"][groups == ON_THE_WAY]).tolist()
        self._groups = groups
        self._tree = (nodes, nodes["value"].copy(), crown.draft.subset_codes, crown.shares, groups)

    def place(self, block: Rows) -> Iterator[Placed]:
        """In several goes, if missing values multiply the rows."""
        n_rows, n_held = len(block.labels), 0
        held: list[tuple[Array, Array]] = []
        for pairs, parts in self._descend(block.cells):
            held.append((pairs, parts))
            if (n_held := n_held + len(pairs)) > n_rows:
                yield self._placed(block, held)
                held, n_held = [], 0
        if n_held:
            yield self._placed(block, held)

    def _descend(self, cells: Array) -> Iterator[tuple[Array, Array]]:
        room = 4 * _ROWS_IN_STEP + 2 * len(self._groups)
        places, parts = np.empty((2, room, 2), np.uint32), np.empty((2, room))
        kernel = descend.sized(5 * cells.shape[1] * self._depth)
        cells, nodes, values, codes, shares, groups = map(read_only, (cells, *self._tree))
        row, step = 0, _ROWS_IN_STEP
        while row < cells.shape[1]:
            stop = min(row + step, cells.shape[1])
            n_pairs = kernel(
                cells, nodes, values, codes, shares, groups, row, stop, self._depth, places, parts
            )
            if n_pairs < 0:
                step //= 2
                continue
            yield places[0, :n_pairs].copy(), parts[0, : n_pairs * self._divides].copy()
            row = stop

    def _placed(self, block: Rows, held: list[tuple[Array, Array]]) -> Placed:
        pairs, parts = map(np.concatenate, zip(*held, strict=True))
        rows, labels = None, block.labels
        if self._divides or len(pairs) < len(block.labels):
            rows = pairs[:, 0].astype(np.intp)
            labels = labels.take(rows)
        if self._divides:
            labels = Labels(labels.codes, labels.n_classes, labels.row_weights() * parts)
        return Placed(block, rows, self._groups.take(pairs[:, 1]).view(np.uint32), labels)
