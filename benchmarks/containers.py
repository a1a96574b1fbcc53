"""The containers that users bring, and what a peer that wants NumPy must do with each."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

from benchmarks.data import Table, cached


class Container(NamedTuple):
    name: str
    features: Callable[[Table], Any]
    labels: Callable[[np.ndarray], Any] = np.asarray
    to_numpy: Callable[[Any], np.ndarray] = np.asarray


def _column(name: str, make: Callable[[np.ndarray], Any]) -> Container:
    return Container(name, lambda table: make(table.X[:, 0]), make)


def _parquet(table: Table) -> Any:
    return cached(f"features-{len(table.y)}.parquet", table.polars().write_parquet)


COLUMNS = [
    _column("list", np.ndarray.tolist),
    _column("NumPy", np.asarray),
    _column("pandas", pd.Series),
    _column("Polars", pl.Series),
    _column("Arrow", pa.array),
]
_FRAMES = [
    Container("column-major", lambda table: table.X),
    Container("row-major", lambda table: np.ascontiguousarray(table.X)),
    Container("pandas", lambda table: table.polars().to_pandas(), pd.Series),
    Container("Polars", Table.polars, pl.Series),
    Container("Arrow", lambda table: table.polars().to_arrow(), pa.array),
]
TABLES = [
    Container(
        "lists",
        lambda table: table.polars().to_dict(as_series=False),
        np.ndarray.tolist,
        lambda columns: np.array(list(columns.values())).T,
    ),
    *_FRAMES,
    Container("Parquet", _parquet, to_numpy=lambda path: pl.read_parquet(path).to_numpy()),
]
ESTIMATOR_INPUTS = [Container("lists", lambda table: table.X.tolist(), np.ndarray.tolist), *_FRAMES]
