"""A sparse matrix's columns as sorted runs, in which a class's equal values may be one cell."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from infogain.arrays import Array, read_only
from infogain.data.cells import as_numeric, to_column
from infogain.data.dataset import Dataset
from infogain.data.labels import Labels
from infogain.kernels.counting import MISSING_KEY
from infogain.kernels.sparse import SMALL, count_small, leave_zeros
from infogain.splits.runs import Runs
from infogain.splits.sorting import sort_order
from infogain.threads import Workers

NO_ROW = -1
_CELLS_PER_BATCH = 1 << 16
_GLANCE = 1000
_SMALL_TABLE = 1 << 24


@dataclass(frozen=True)
class SparseRuns(Runs):
    """Runs that know each cell's column, and its row unless it stands for several."""

    columns: Array
    rows: Array


@dataclass(frozen=True)
class Entries:
    """A matrix's entries: counted in `small[class, column, value − 1]`, or listed by column."""

    labels: Labels
    small: Array | None
    starts: Array  # column c's listed entries are starts[c]:starts[c + 1]
    rows: Array
    values: Array

    @classmethod
    def listed(cls, dataset: Dataset) -> Self:
        """Every entry with its row."""
        matrix = _rows_in_use(dataset).tocsc(copy=True)  # Scores are completed later.
        return cls(dataset.labels, None, matrix.indptr, matrix.indices, matrix.data)

    @classmethod
    def counted(cls, dataset: Dataset, workers: Workers) -> Self:
        """Small counts are tallied where that pays, which needs no transposing and no sort."""
        labels, matrix = dataset.labels, _rows_in_use(dataset)
        shape = (labels.n_classes, matrix.shape[1], SMALL)
        glance = matrix.data[:: matrix.nnz // _GLANCE + 1]
        if (
            labels.weights.size
            or np.prod(shape) > max(8 * matrix.nnz, _SMALL_TABLE)
            or np.isin(glance, range(SMALL + 1)).sum() <= glance.size / 2
        ):
            return cls.listed(dataset)
        small = np.zeros(shape, np.uint16 if labels.totals.max() < 1 << 16 else np.uint32)
        is_other = np.zeros(matrix.nnz, np.bool_)
        by_row = matrix.format == "csr"
        if by_row:
            # A class at a time, the counts stay in the cache and no two threads share any.
            ends = labels.totals[:-1].cumsum().astype(np.intp)
            shares = np.split(labels.codes.argsort(kind="stable"), ends)
        else:
            shares = np.array_split(np.arange(matrix.shape[1]), 8 * workers.count)
        arrays = read_only(matrix.indptr), read_only(matrix.indices), read_only(matrix.data)
        count = count_small.sized(matrix.nnz + max(matrix.shape))
        workers.map(partial(count, *arrays, by_row, labels.codes, small, is_other), shares)

        others = is_other.nonzero()[0]
        rows, columns = matrix.indptr.searchsorted(others, side="right") - 1, matrix.indices[others]
        if not by_row:
            rows, columns = columns, rows
        order = sort_order(columns.astype(np.int64))
        starts = np.append(0, np.bincount(columns, minlength=matrix.shape[1]).cumsum())
        return cls(labels, small, starts, rows[order], matrix.data[others[order]])

    def batches(self, columns: Array) -> list[slice]:
        """Stretches of `columns` that are each about as much work."""
        cells = self.starts[columns + 1] - self.starts[columns] + 4 * self.labels.n_classes + 16
        batch = cells.cumsum() // _CELLS_PER_BATCH
        firsts = np.flatnonzero(np.diff(batch, prepend=-1)).tolist()
        return list(map(slice, firsts, [*firsts[1:], len(columns)]))

    def runs(self, columns: Array) -> SparseRuns:
        owners, rows, values, classes, weights = map(np.concatenate, self._cells(columns))
        column, n_classes = as_numeric(to_column("data", values)), self.labels.n_classes
        keys, labels = column.keys(), Labels(classes, n_classes, weights)
        order = sort_order(keys)
        missing, order = np.split(order, [np.count_nonzero(keys == MISSING_KEY)])
        # NumPy sorts narrow integers by radix.
        order = order[owners.astype(np.min_scalar_type(len(columns)))[order].argsort(kind="stable")]
        unknown = labels.take(missing).count(owners[missing], len(columns))[1:]
        starts = np.append(0, np.bincount(owners[order], minlength=len(columns)).cumsum())
        return SparseRuns(order, starts, keys, labels, unknown, column.scale, owners, rows)

    def _cells(self, columns: Array) -> Iterable[tuple[Array, ...]]:
        """The pieces of the cells' columns, rows, values, classes and weights."""
        lengths = self.starts[columns + 1] - self.starts[columns]
        owners = np.repeat(np.arange(len(columns)), lengths)
        entries = np.arange(owners.size) + (self.starts[columns + 1] - lengths.cumsum())[owners]
        rows = self.rows[entries]
        labels = self.labels.take(rows)
        listed = (owners, rows, self.values[entries], labels.codes, labels.row_weights())

        grouped = np.empty((len(columns), labels.n_classes, 1 if self.small is None else SMALL + 1))
        if self.small is not None:
            grouped[..., 1:] = self.small[:, columns].swapaxes(0, 1)
        stored = labels.count(owners, len(columns))[1:]
        leave_zeros.sized(grouped.size)(self.labels.totals, stored, grouped)
        owners, classes, values = grouped.nonzero()
        no_rows, weights = np.full(owners.size, NO_ROW), grouped[owners, classes, values]
        pooled = (owners, no_rows, values.astype(self.values.dtype), classes, weights)
        return zip(listed, pooled, strict=True)


def _rows_in_use(dataset: Dataset) -> Any:
    assert dataset.table.sparse is not None
    matrix = dataset.table.sparse.matrix
    return matrix if dataset.kept is None else matrix[dataset.kept]


def positions_of(dataset: Dataset, names: list[str]) -> Array:
    """Some features' places among the table's columns."""
    header = dataset.table.header
    if names == header.names:
        return np.arange(len(names))
    return np.array([header.positions[name] for name in names], np.intp)
