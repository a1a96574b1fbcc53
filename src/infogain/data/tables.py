"""Any container or file as named columns, each converted when it is asked for."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from infogain.arrays import Array
from infogain.data.cells import is_instance, to_column
from infogain.data.columns import Column
from infogain.data.sparse import SparseMatrix, is_sparse
from infogain.errors import InputError
from infogain.files import Convention, Source, read_source, source_paths
from infogain.files.pandas_index import index_notes, named_index


@dataclass(frozen=True)
class Header:
    """A table's column names."""

    names: Sequence[str]
    named: bool = True  # False if the names are our own x0, x1, ...
    any_case: bool = False  # names typed on a command line match in any letter case
    index: Sequence[str] = ()  # were a pandas index, so have a role only if they are given one

    @cached_property
    def positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}


@dataclass(frozen=True)
class Table:
    header: Header
    n_rows: int
    cells_at: Callable[[int], Any] = field(repr=False)
    notes: tuple[str, ...] = ()  # what was inferred in reading a file
    conventions: Mapping[str, Convention] = field(default_factory=dict, repr=False)
    matrix: Array | None = field(default=None, repr=False)  # the whole table, if it is an array
    sparse: SparseMatrix | None = field(default=None, repr=False)

    def column(self, name: str) -> Column:
        return to_column(name, self.cells_at(self.header.positions[name]))


def unnamed(n_columns: int) -> Header:
    return Header([f"x{position}" for position in range(n_columns)], named=False)


def as_source(data: object) -> Source | None:
    """The file that `data` names, if it names one."""
    if isinstance(data, str | os.PathLike):
        return Source(data)
    return data if isinstance(data, Source) else None


def input_paths(data: object) -> tuple[Path, ...]:
    """The files that `data` comes from, which no output may overwrite."""
    source = as_source(data)
    return () if source is None else tuple(source_paths(source))


def to_table(data: Any) -> Table:
    if isinstance(data, Table):
        return data
    if source := as_source(data):
        file = read_source(source)
        table = to_table(file.frame)
        header = replace(table.header, any_case=isinstance(data, Source), index=file.index)
        return replace(table, header=header, notes=file.notes, conventions=file.conventions)
    if isinstance(data, np.ndarray):
        return _from_array(data)
    if is_sparse(data):
        sparse = SparseMatrix.of(data)
        return Table(unnamed(data.shape[1]), data.shape[0], sparse.column, sparse=sparse)
    if isinstance(data, Mapping):
        return _from_columns(list(data), list(data.values()))
    if isinstance(data, pl.LazyFrame):
        return to_table(data.collect())
    if is_instance(data, "dask.dataframe", "DataFrame"):
        return to_table(data.compute())
    if isinstance(data, pl.DataFrame):
        return _from_columns(data.columns, data.get_columns())
    if is_instance(data, "pandas", "DataFrame"):
        return _from_columns(list(data.columns), [cells for _, cells in data.items()], len(data))
    if is_instance(data, "pyarrow", "Table", "RecordBatch"):
        table = _from_columns(data.column_names, data.columns)
        index = named_index((data.schema.metadata or {}).get(b"pandas"), data.column_names)
        return replace(table, header=replace(table.header, index=index), notes=index_notes(index))
    if isinstance(data, list | tuple):
        return _from_rows(data)
    if hasattr(data, "__arrow_c_stream__") and getattr(data, "ndim", 2) == 2:
        return to_table(pl.DataFrame(data))
    if hasattr(data, "__array__"):
        return _from_array(np.asarray(data))
    raise InputError(
        f"data must be a path, a frame, a dict of columns or a 2-D array, not {type(data).__name__}"
    )


def sparse_copy(table: Table) -> Table:
    assert table.sparse is not None
    sparse = SparseMatrix(table.sparse.matrix.tocsc(copy=True))
    return replace(table, cells_at=sparse.column, sparse=sparse)


def _from_array(array: Array) -> Table:
    if array.dtype.names:
        return _from_columns(array.dtype.names, [array[name] for name in array.dtype.names])
    if array.ndim != 2:
        raise InputError(f"data must be two-dimensional, but has the shape {array.shape}")
    if isinstance(array, np.matrix):
        array = np.asarray(array)
    return Table(unnamed(array.shape[1]), len(array), array.T.__getitem__, matrix=array)


def _from_rows(rows: Sequence[Any]) -> Table:
    if not rows:
        raise InputError("data is empty: it has 0 rows")
    if all(isinstance(row, Mapping) for row in rows):
        names = list(dict.fromkeys(name for row in rows for name in row))
        return _from_columns(names, [[row.get(name) for row in rows] for name in names])
    if any(issubclass(kind, str) or not issubclass(kind, Sized) for kind in set(map(type, rows))):
        raise InputError(f"data must be two-dimensional, but is a flat list of {len(rows)} values")
    if len(widths := set(map(len, rows))) > 1:
        raise InputError(f"the rows of data have from {min(widths)} to {max(widths)} values")
    width, cells = widths.pop(), list(chain.from_iterable(rows))
    return Table(unnamed(width), len(rows), lambda at: cells[at::width])


def _from_columns(labels: Sequence[Any], columns: Sequence[Any], n_rows: int = 0) -> Table:
    names = [str(label) for label in labels]
    if len(set(names)) < len(names):
        raise InputError(f"data has several columns named {Counter(names).most_common(1)[0][0]!r}")
    # Converting what has no length measures an iterator, and refuses what is no column at all.
    columns = [
        cells if _has_length(cells) else to_column(name, cells)
        for name, cells in zip(names, columns, strict=True)
    ]
    n_rows = len(columns[0]) if columns else n_rows
    for name, cells in zip(names, columns, strict=True):
        if len(cells) != n_rows:
            raise InputError(f"{names[0]!r} has {n_rows} rows, but {name!r} has {len(cells)}")
    return Table(Header(names), n_rows, columns.__getitem__)


def _has_length(cells: Any) -> bool:
    return isinstance(cells, Sized) and not isinstance(cells, str) and getattr(cells, "ndim", 1) > 0
