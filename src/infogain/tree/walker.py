"""Sending rows through a tree."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from infogain.arrays import Array, read_only
from infogain.kernels.trees import walking
from infogain.tree.nodes import Nodes


@dataclass(frozen=True)
class Walker:
    """A tree's tests, ready for cells `[row, column]` as `Feature.encode` gives them."""

    nodes: Nodes
    steps: Array
    branches: walking.Branches

    @classmethod
    def of(cls, nodes: Nodes, columns: Array) -> Self:
        """`columns` says in which column of the cells each feature is."""
        steps = np.empty(len(nodes), walking.STEP)
        steps["threshold"], steps["first_child"] = nodes.threshold, nodes.first_child
        steps["column"] = np.append(columns, -1)[nodes.feature]
        links = (nodes.n_children, nodes.value, nodes.subset_starts, nodes.subset_codes)
        return cls(nodes, steps, walking.Branches(*map(read_only, links)))

    def ends(self, cells: Array, rows: range) -> Array:
        """The node at which each row ends, or EVERY_BRANCH if it lacks a value on its way."""
        ends, moving = np.empty(len(rows), np.int32), np.empty(walking.ROWS_IN_STEP, np.uint32)
        walking.find_ends.sized(self._work(len(rows)))(
            read_only(cells), rows.start, self.steps, self.branches, moving, ends
        )
        return ends

    def blend(self, cells: Array, rows: Array, answers: Array) -> Array:
        """For each row, the `answers` of the nodes where it ends, weighted by its part in each."""
        return self._spread(cells, rows, True, answers, np.zeros((len(rows), answers.shape[1])))

    def collect(self, cells: Array, amounts: Array) -> Array:
        """For each node, the `amounts` of the rows that end there, weighted by their parts."""
        out = np.zeros((len(self.nodes), amounts.shape[1]))
        return self._spread(cells, np.arange(len(cells)), False, amounts, out)

    def _spread(self, cells: Array, rows: Array, by_row: bool, source: Array, out: Array) -> Array:
        waiting, weights = np.empty(len(self.nodes), np.int32), np.empty(len(self.nodes))
        walking.spread.sized(self._work(len(rows)))(
            read_only(cells), rows, self.steps, self.branches, self.nodes.shares,
            waiting, weights, by_row, np.ascontiguousarray(source), out,
        )  # fmt: skip
        return out

    def _work(self, n_rows: int) -> int:
        return 3 * n_rows * len(self.nodes).bit_length()
