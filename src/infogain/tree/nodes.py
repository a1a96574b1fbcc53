"""A tree's shape, as flat arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from infogain.arrays import Array
from infogain.kernels.trees.routing import LEAF
from infogain.kernels.trees.walking import add_upwards, breadth_first, node_costs


@dataclass(frozen=True, eq=False)
class Nodes:
    """Numbered breadth first, so a node's children are neighbours and follow from `n_children`.

    A test is one of three. With a threshold, child 0 is ≤ and child 1 is >. With a subset, child 0
    takes the categories listed and child 1 the others. Otherwise each child takes the category
    that its `value` names, ascending; a category that no row had there has no child.
    """

    feature: Array  # int32; LEAF at a leaf
    n_children: Array  # int32
    value: Array  # int32; which branch of its parent a node is
    threshold: Array  # float64; NaN without one
    subset_starts: Array  # int64; node n lists subset_codes[starts[n]:starts[n + 1]], ascending
    subset_codes: Array  # int32
    counts: Array  # float64 [node, class], the classes in tie order

    @classmethod
    def reachable(
        cls, feature: Array, first_child: Array, n_children: Array, value: Array, threshold: Array,
        subset_bounds: tuple[Array, Array], subset_codes: Array, counts: Array,
    ) -> tuple[Self, Array]:  # fmt: skip
        """The nodes that the root leads to, from any numbering, and the old number of each."""
        order = np.empty(len(feature), np.intp)
        firsts, counted = (np.ascontiguousarray(a, np.int32) for a in (first_child, n_children))
        order = order[: breadth_first.sized(len(order))(firsts, counted, order)]
        tested = n_children[order] > 0
        starts, stops = (bound[order] for bound in subset_bounds)
        lengths = (stops - starts) * tested
        new_starts = np.zeros(len(order) + 1, np.int64)
        lengths.cumsum(out=new_starts[1:])
        places = (starts - new_starts[:-1]).repeat(lengths) + np.arange(new_starts[-1])
        nodes = cls(
            np.where(tested, feature[order], LEAF),
            n_children[order],
            value[order],
            np.where(tested, threshold[order], np.nan),
            new_starts,
            subset_codes[places],
            counts[order],
        )
        return nodes, order

    def __len__(self) -> int:
        return len(self.feature)

    @cached_property
    def first_child(self) -> Array:
        return (self.n_children.cumsum() - self.n_children + 1).astype(np.int32)

    @cached_property
    def parents(self) -> Array:
        """The root is its own parent."""
        return np.append(0, np.arange(len(self)).repeat(self.n_children))

    @cached_property
    def depths(self) -> Array:
        starts = [0, 1]
        while starts[-1] < len(self):
            starts.append(int(self.first_child[starts[-1]]))
        return np.arange(len(starts) - 1).repeat(np.diff(starts))

    @cached_property
    def weights(self) -> Array:
        return self.counts.sum(axis=1)

    @cached_property
    def shares(self) -> Array:
        """The part of a row without a value that each node gets from its parent."""
        return np.append(1.0, self.weights[1:] / self.sum_children(self.weights)[self.parents[1:]])

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.n_children[node])

    def subset(self, node: int) -> Array:
        return self.subset_codes[self.subset_starts[node] : self.subset_starts[node + 1]]

    def costs(self, criterion: int) -> Array:
        """Each node's weight times its impurity."""
        costs = np.empty(len(self))
        node_costs.sized(self.counts.size)(self.counts, criterion, costs)
        return costs

    def sum_children(self, amounts: Array) -> Array:
        return np.bincount(self.parents[1:], amounts[1:], len(self))

    def sum_subtrees(self, amounts: Array) -> Array:
        sums = np.array(amounts, float)
        add_upwards.sized(sums.size)(self.parents, sums.reshape(len(self), -1))
        return sums

    def cut_at(self, is_leaf: Array) -> tuple[Self, Array]:
        """The tree with these nodes as leaves, and the old number of each node that remains."""
        return self.reachable(
            self.feature, self.first_child, self.n_children * ~is_leaf, self.value, self.threshold,
            (self.subset_starts[:-1], self.subset_starts[1:]), self.subset_codes, self.counts,
        )  # fmt: skip
