"""The seeded tables that are timed. Features are called x0, x1, ... and the class is y."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

ROWS = 1_000_000
SIGNAL = np.array([1.0, 0.8, 0.6, 0.5, 0.4, 0.3])  # how much each of the first six columns tells
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "infogain-benchmarks"


@dataclass(frozen=True)
class Table:
    """Features in the container that a user would hold, with their labels."""

    X: Any
    y: np.ndarray
    weights: np.ndarray | None = None

    @cached_property
    def n_classes(self) -> int:
        return int(self.y.max()) + 1

    @property
    def shape(self) -> str:
        return "{:,} × {:,}".format(*self.X.shape)

    def columns(self) -> dict[str, np.ndarray]:
        if isinstance(self.X, np.ndarray):
            return {f"x{j}": column for j, column in enumerate(self.X.T)}
        return {name: self.X[name].to_numpy() for name in self.X.columns}

    def polars(self) -> pl.DataFrame:
        return self.X if isinstance(self.X, pl.DataFrame) else pl.DataFrame(self.columns())

    def labelled(self) -> pl.DataFrame:
        return self.polars().with_columns(y=self.y).fill_nan(None)


def scaled(size: int, scale: float) -> int:
    return max(round(size * scale), min(size, 500))


@lru_cache(maxsize=2)
def reference(rows: int = ROWS, columns: int = 20, classes: int = 2, seed: int = 0) -> Table:
    """Normal, log-normal and rounded float64 columns in turn, column-major; noisy classes."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((columns, rows)).T
    score = X[:, : len(SIGNAL)] @ SIGNAL[:columns] + rng.standard_normal(rows)
    y = np.searchsorted(np.quantile(score, np.arange(1, classes) / classes), score)
    X[:, 1::3] = np.exp(X[:, 1::3])
    X[:, 2::3] = np.round(X[:, 2::3], 1)
    return Table(X, y)


def with_holes(table: Table, share: float) -> Table:
    X = table.X.copy(order="F")
    X[np.random.default_rng(1).random(X.shape) < share] = np.nan
    return replace(table, X=X)


def with_weights(table: Table, whole: bool) -> Table:
    weights = np.random.default_rng(2).uniform(1, 5, len(table.y))
    return replace(table, weights=np.floor(weights) if whole else weights)


def skewed(table: Table) -> Table:
    """The same order of rows in every column, spread over many orders of magnitude."""
    return replace(table, X=table.X**9)


def presorted(table: Table) -> Table:
    """The rows in order of x0, and every noise column sorted too."""
    order = np.argsort(table.X[:, 0])
    X = np.asfortranarray(table.X[order])
    X[:, len(SIGNAL) :].sort(axis=0)
    return Table(X, table.y[order])


def wide(rows: int, seed: int = 0) -> Table:
    """As many cells as the reference table of that many rows, in 2,000 columns."""
    return reference(max(rows // 100, 500), 2000, seed=seed)


def _altered(change: Callable[[Table], Table]) -> Callable[..., Table]:
    return lambda rows, seed=0: change(reference(rows, seed=seed))


VARIANTS: dict[str, Callable[..., Table]] = {
    "10-classes": partial(reference, classes=10),
    "missing": _altered(partial(with_holes, share=0.1)),
    "weights": _altered(partial(with_weights, whole=True)),
    "row-major": _altered(lambda table: replace(table, X=np.ascontiguousarray(table.X))),
    "pandas": _altered(lambda table: replace(table, X=table.polars().to_pandas())),
    "polars": _altered(lambda table: replace(table, X=table.polars())),
    "skewed": _altered(skewed),
    "sorted": _altered(presorted),
    "wide": wide,
}


def coded(rows: int, columns: int = 20) -> Table:
    """Columns of int64 codes, with 2 to 50 values each."""
    table = reference(rows, columns)
    codes = np.empty(table.X.shape, np.int64, order="F")
    for j, values in enumerate(np.linspace(2, 50, columns).astype(int)):
        edges = np.quantile(table.X[:10_000, j], np.arange(1, values) / values)
        codes[:, j] = np.searchsorted(edges, table.X[:, j])
    return Table(codes, table.y)


def as_text(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.select(pl.format("value_{}", name).alias(name) for name in frame.columns)


def text(rows: int) -> Table:
    table = coded(rows)
    return Table(as_text(table.polars()), table.y)


def mixed(rows: int) -> Table:
    """Ten numeric and ten categorical columns (2 to 11 values), with 5% of the cells missing."""
    table = with_holes(reference(rows), 0.05)
    # Weka cannot part values within 1e-5; rounded, both sides must grow the same tree.
    frame = table.polars().fill_nan(None).select(pl.all().round(4))
    for values, name in enumerate(frame.columns[1::2], start=2):
        codes = (frame[name].rank("min") - 1) * values // frame[name].count()
        levels = pl.Enum([f"value_{code}" for code in range(values)])
        frame = frame.with_columns(as_text(codes.to_frame()).cast(levels))
    return Table(frame, table.y)


def terms(size: int) -> Table:
    """A square CSR matrix of term counts: about 100 entries a row, 20 classes."""
    from scipy import sparse

    rng = np.random.default_rng(3)
    y = rng.integers(20, size=size)
    row = np.repeat(np.arange(size, dtype=np.int32), 100)
    term = (size * rng.random(row.size) ** 2).astype(np.int32)  # early terms are common
    topical = rng.random(row.size) < 0.1
    term[topical] = (term[topical] // 20 * 20 + y[row[topical]]) % size
    counts = rng.geometric(0.7, row.size).astype(np.float64)
    return Table(sparse.csr_matrix((counts, (row, term)), shape=(size, size)), y)


def rare_class(table: Table) -> Table:
    """One row in a thousand of the second class keeps its label."""
    return replace(table, y=table.y * (np.random.default_rng(4).random(len(table.y)) < 0.001))


def heavy_tails(table: Table) -> Table:
    noise = np.random.default_rng(5).standard_normal(table.X.shape[::-1]).T
    return replace(table, X=table.X / noise**2)


def many_valued_text(rows: int) -> Table:
    """A text column with ten rows a value, and a numeric one."""
    table = reference(rows, 1)
    codes = np.random.default_rng(6).integers(max(rows // 10, 2), size=rows)
    return Table(table.polars().hstack(as_text(pl.DataFrame({"x1": codes}))), table.y)


SHAPES: dict[str, Callable[[int], Table]] = {
    "30 classes": lambda rows: reference(rows, 6, classes=30),
    "a rare class": lambda rows: rare_class(reference(rows, 6)),
    "90% missing": lambda rows: with_holes(reference(rows, 6), 0.9),
    "heavy tails": lambda rows: heavy_tails(reference(rows, 6)),
    "three distinct values": lambda rows: replace(
        t := reference(rows, 6), X=t.X.round().clip(0, 2)
    ),
    "text with ten rows a value": many_valued_text,
    "fractional weights": lambda rows: with_weights(reference(rows, 6), whole=False),
    "very wide": lambda rows: reference(max(rows // 500, 200), 5000),
}


def awkward(rows: int, seed: int) -> Table:
    """Three columns: signal, one value in 90% of the rows, and pure noise."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((3, rows)).T
    y = (X[:, 0] + X[:, 1] + rng.standard_normal(rows) > 0).astype(np.int8)
    X[rng.random(rows) < 0.9, 1] = 0
    return Table(X, y)


def cached(name: str, write: Callable[[Path], object]) -> Path:
    """A generated file, kept between runs. It gets its name only once it is whole."""
    path = CACHE / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = CACHE / f"partial-{os.getpid()}-{path.name}"
        write(unfinished)
        unfinished.replace(path)
    return path


def reference_csv(rows: int) -> Path:
    return cached(f"reference-{rows}.csv", lambda p: reference(rows).labelled().write_csv(p))


def parquet_folder(make: Callable[..., Table], rows: int, files: int) -> Path:
    """A folder of files with that many rows each."""
    folder = f"{make.__name__}-{files}x{rows}"
    for seed in range(files):
        cached(
            f"{folder}/part-{seed:03}.parquet",
            lambda path, seed=seed: make(rows, seed=seed).labelled().write_parquet(path),
        )
    return CACHE / folder
