"""A tree as it is grown: nodes in any order, and cuts as the keys on either side."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from infogain.arrays import Array
from infogain.data.scales import FLOATS, Scale
from infogain.errors import InputError
from infogain.kernels.trees.routing import LEAF, NODE
from infogain.limits import MAX_TREE_ARRAY_BYTES
from infogain.tree.nodes import Nodes


def new_nodes(count: int) -> Array:
    nodes = np.zeros(count, NODE)
    nodes["feature"] = LEAF
    return nodes


def check_size(n_bytes: int) -> None:
    if n_bytes > MAX_TREE_ARRAY_BYTES:
        raise InputError(
            f"the tree outgrows the limit of {MAX_TREE_ARRAY_BYTES >> 30} GB: set max_depth= or "
            "min_leaf=, or leave out the columns with very many values or holes"
        )


def enlarged(array: Array, needed: int, axis: int = 0) -> Array:
    """The array if it is long enough or not in use, otherwise a copy with room to spare."""
    length = array.shape[axis]
    if needed <= length or not length:
        return array
    check_size(array.nbytes // length * int(needed))
    shape = [2 * needed if which == axis else n for which, n in enumerate(array.shape)]
    larger = new_nodes(2 * needed) if array.dtype == NODE else np.empty(shape, array.dtype)
    larger[tuple(map(slice, array.shape))] = array
    return larger


@dataclass(frozen=True)
class Draft:
    nodes: Array  # of NODE; a node's children are neighbours, and come after it
    counts: Array
    subset_codes: Array

    def graft(self, leaves: Sequence[int], subtrees: Sequence[Self]) -> Self:
        """The tree with a subtree in the place of each of these leaves."""
        if not subtrees:
            return self
        parts = [self, *subtrees]
        nodes = np.concatenate([part.nodes for part in parts])
        sizes = [len(part.nodes) for part in parts]
        roots = np.cumsum([0, *sizes[:-1]])
        code_starts = np.cumsum([0, *(len(part.subset_codes) for part in parts[:-1])]).repeat(sizes)
        nodes["first_child"] += roots.repeat(sizes)
        nodes["subset_start"] += code_starts
        nodes["subset_stop"] += code_starts
        nodes["value"][roots[1:]] = nodes["value"][leaves]
        nodes[leaves] = nodes[roots[1:]]
        counts = np.concatenate([part.counts for part in parts])
        return type(self)(nodes, counts, np.concatenate([part.subset_codes for part in parts]))

    def by_feature(self, n_features: int) -> list[Array]:
        """The nodes that test each feature."""
        tested = self.nodes["feature"]
        order = tested.astype(np.int16 if n_features < 2**15 else np.int32).argsort(kind="stable")
        bounds = tested[order].searchsorted(np.arange(n_features + 1)).tolist()
        return [order[bounds[feature] : bounds[feature + 1]] for feature in range(n_features)]

    def thresholds(self, scales: Sequence[Scale | None]) -> tuple[Array, list[Array | None]]:
        """Each node's threshold as `Nodes` stores it, and each feature's `cuts`.

        A threshold lies midway between the node's keys, or on them if the two are the same.
        """
        stored = np.full(len(self.nodes), np.nan)
        cuts: list[Array | None] = [None] * len(scales)
        lower, upper = self.nodes["lower"], self.nodes["upper"]
        # Floats go all together, which matters for small and for wide tables.
        floats = np.array([*(scale == FLOATS for scale in scales), False])[self.nodes["feature"]]
        stored[floats] = FLOATS.midpoints(lower[floats], upper[floats])
        if all(scale in (None, FLOATS) for scale in scales):
            return stored, cuts
        for feature, nodes in enumerate(self.by_feature(len(scales))):
            if (scale := scales[feature]) is not None and scale != FLOATS:
                midpoints = scale.midpoints(lower[nodes], upper[nodes])
                if midpoints.dtype.kind != "f":
                    cuts[feature], midpoints = np.unique(midpoints, return_inverse=True)
                stored[nodes] = midpoints
        return stored, cuts

    def finish(self, thresholds: Array) -> tuple[Nodes, Array]:
        """The finished nodes, and the place of each in this draft."""
        nodes = self.nodes
        return Nodes.reachable(
            nodes["feature"], nodes["first_child"], nodes["n_children"], nodes["value"], thresholds,
            (nodes["subset_start"], nodes["subset_stop"]), self.subset_codes, self.counts,
        )  # fmt: skip
