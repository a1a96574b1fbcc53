"""From a table to a tree's classes and probabilities."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from infogain.arrays import Array
from infogain.data.tables import Table
from infogain.errors import unknown_name
from infogain.kernels.trees.walking import EVERY_BRANCH, first_largest
from infogain.threads import Workers
from infogain.tree.features import Feature
from infogain.tree.nodes import Nodes
from infogain.tree.walker import Walker

_ROWS_PER_BLOCK = 1 << 15


@dataclass(frozen=True)
class Predictor:
    """Answers are in terms of the classes in tie order, as the nodes count them."""

    nodes: Nodes
    features: Sequence[Feature]
    tie_order: Array
    tolerance: float

    @cached_property
    def node_shares(self) -> Array:
        return self.nodes.counts / self.nodes.weights[:, None]

    @cached_property
    def node_classes(self) -> Array:
        return self.largest(self.node_shares)

    def largest(self, shares: Array) -> Array:
        classes = np.empty(len(shares), np.intp)
        first_largest.sized(shares.size)(shares, self.tie_order, self.tolerance, classes)
        return classes

    def classes(self, table: Table, names: Array, threads: int | None) -> Array:
        """Each row's class, as its entry in `names`."""
        out = np.empty(table.n_rows, names.dtype)
        self._answer(
            table, names[self.node_classes], lambda s: names[self.largest(s)], out, threads
        )
        return out

    def shares(self, table: Table, order: Array, threads: int | None) -> Array:
        """Each row's class probabilities, with the classes in the given order."""
        out = np.empty((table.n_rows, len(order)))
        by_node = np.ascontiguousarray(self.node_shares[:, order])
        self._answer(table, by_node, lambda shares: shares[:, order], out, threads)
        return out

    def collect(self, table: Table, amounts: Array) -> Array:
        """For each node, the sum of `amounts[row]` over the rows that end there."""
        cells = np.empty((table.n_rows, len(self.tested)), order="F")
        for place, feature in enumerate(self.tested):
            cells[:, place] = feature.encode(table.column(feature.name))
        return self._walker.collect(cells, amounts)

    def _answer(
        self, table: Table, by_node: Array, by_shares: Callable[[Array], Array], out: Array,
        threads: int | None,
    ) -> None:  # fmt: skip
        with Workers(threads, table.n_rows * 4) as workers:
            walker, block_of = self._cells(table, workers)

            def answer_block(start: int) -> None:
                block = slice(start, min(start + _ROWS_PER_BLOCK, table.n_rows))
                cells, rows = block_of(block)
                ends = walker.ends(cells, rows)
                by_node.take(ends, axis=0, out=out[block], mode="clip")
                if (divided := np.flatnonzero(ends == EVERY_BRANCH)).size:
                    shares = walker.blend(cells, divided + rows.start, self.node_shares)
                    out[block][divided] = by_shares(shares)

            workers.map(answer_block, range(0, table.n_rows, _ROWS_PER_BLOCK))

    def _cells(
        self, table: Table, workers: Workers
    ) -> tuple[Walker, Callable[[slice], tuple[Array, range]]]:
        """A walker, and the function that gives it the cells and rows of a block."""
        matrix, places = table.matrix, table.header.positions
        for feature in self.features:
            if feature.name not in places:
                raise unknown_name("column", feature.name, table.header.names)
        plain = all(f.categories is None and f.cuts is None for f in self.tested)
        if plain and type(matrix) is np.ndarray and matrix.dtype == np.float64:
            walker = Walker.of(self.nodes, np.array([places[f.name] for f in self.features]))
            return walker, lambda block: (matrix, range(block.start, block.stop))
        columns = workers.map(lambda f: f.encode(table.column(f.name)), self.tested)

        def stacked(block: slice) -> tuple[Array, range]:
            cells = np.empty((block.stop - block.start, len(columns)), order="F")
            for place, column in enumerate(columns):
                cells[:, place] = column[block]
            return cells, range(len(cells))

        return self._walker, stacked

    @cached_property
    def _is_tested(self) -> Array:
        return np.bincount(self.nodes.feature + 1, minlength=len(self.features) + 1)[1:] > 0

    @cached_property
    def tested(self) -> list[Feature]:
        return [self.features[index] for index in np.flatnonzero(self._is_tested).tolist()]

    @cached_property
    def _walker(self) -> Walker:
        """For cells that hold the tested features only."""
        return Walker.of(self.nodes, self._is_tested.cumsum() - 1)
