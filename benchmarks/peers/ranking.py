"""Peers that score columns. Those written by hand return each column's gain in bits."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import joblib
import numpy as np
import pandas as pd
import polars as pl
from scipy.special import xlogy
from sklearn.feature_selection import mutual_info_classif

from benchmarks.data import Table


def _each(function: Callable[[Any], Any], items: Iterable[Any], threaded: bool) -> list[Any]:
    if not threaded:
        return [function(item) for item in items]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def _phi(counts: Any) -> Any:
    return xlogy(counts, counts) / np.log(2)


def gain_of(counts: np.ndarray) -> float:
    """The gain of a table of counts with a row per branch and a column per class."""
    before = _phi(counts.sum()) - _phi(counts.sum(axis=0)).sum()
    after = _phi(counts.sum(axis=1)).sum() - _phi(counts).sum()
    return float((before - after) / counts.sum())


def gain_of_codes(codes: np.ndarray, table: Table) -> float:
    k = table.n_classes
    counts = np.bincount(codes * k + table.y, table.weights)
    return gain_of(np.pad(counts, (0, -len(counts) % k)).reshape(-1, k))


def argsort_cumsum(table: Table, threaded: bool = True) -> list[float]:
    """Sort each column, accumulate the classes and score every cut."""
    y = table.y.astype(np.min_scalar_type(table.n_classes))
    weights = table.weights
    total = len(y) if weights is None else weights.sum()
    # Whole counts are looked up, which is several times faster than taking logarithms.
    phi = _phi(np.arange(total + 1)).take if weights is None else _phi

    def best_gain(x: np.ndarray) -> float:
        x = np.ascontiguousarray(x)
        known = ~np.isnan(x)
        # NaN would take NumPy off its vectorised sort.
        order = np.argsort(x) if known.all() else np.flatnonzero(known)[np.argsort(x[known])]
        x, labels = x[order], y[order]
        ends = np.flatnonzero(np.append(x[1:] != x[:-1], True))
        w = None if weights is None else weights[order]
        sizes = ends + 1 if w is None else np.cumsum(w)[ends]
        cost, rest = phi(sizes) + phi(sizes[-1] - sizes), sizes
        for k in range(table.n_classes - 1):
            left = np.cumsum(labels == k if w is None else (labels == k) * w)[ends]
            cost -= phi(left) + phi(left[-1] - left)
            rest = rest - left
        cost -= phi(np.abs(rest)) + phi(np.abs(rest[-1] - rest))  # abs: weights round
        return float((cost[-1] - cost.min()) / total)  # the last "cut" leaves the column whole

    return _each(best_gain, table.columns().values(), threaded)


def bincount(table: Table, threaded: bool = True) -> list[float]:
    return _each(lambda codes: gain_of_codes(codes, table), table.columns().values(), threaded)


def factorize_bincount(table: Table, threaded: bool = True) -> list[float]:
    def gain(name: str) -> float:
        return gain_of_codes(pd.factorize(table.X[name])[0], table)

    return _each(gain, table.X.columns, threaded)


def numbers_and_text(table: Table) -> list[float]:
    """Either script, by the column's type; the numeric columns must come first."""
    if isinstance(table.X, np.ndarray):
        return argsort_cumsum(table)
    numbers = Table(table.X.select(pl.selectors.numeric()), table.y)
    text = Table(table.X.select(pl.selectors.string()).to_pandas(), table.y)
    return argsort_cumsum(numbers) + factorize_bincount(text)


def group_by(table: Table) -> list[pl.DataFrame]:
    """The counts alone; `gains_of_groups` finishes the job, untimed."""
    frame = table.X.with_columns(y=table.y).lazy()
    return pl.collect_all(frame.group_by(name, "y").len() for name in table.X.columns)


def gains_of_groups(groups: list[pl.DataFrame]) -> list[float]:
    tables = (counts.pivot("y", values="len").fill_null(0) for counts in groups)
    return [gain_of(counts[:, 1:].to_numpy().astype(float)) for counts in tables]


def mutual_information(X: Any, y: np.ndarray, discrete: bool) -> np.ndarray:
    # Threads, so that it never waits for worker processes to start; and none on small tables.
    with joblib.parallel_config("threading", n_jobs=-1 if len(y) >= 10_000 else 1):
        nats = mutual_info_classif(X, y, discrete_features=discrete, random_state=0)
    return nats / np.log(2)


def orange_mdl(table: Table) -> Callable[[], list[list[float]]]:
    """Orange's Fayyad-Irani cuts, from a table that is already in its own container."""
    from Orange.data import ContinuousVariable, DiscreteVariable, Domain
    from Orange.data import Table as OrangeTable
    from Orange.preprocess.discretize import EntropyMDL

    features = [ContinuousVariable(name) for name in table.columns()]
    target = DiscreteVariable("y", values=[str(k) for k in range(table.n_classes)])
    data = OrangeTable.from_numpy(Domain(features, target), table.X, table.y.astype(float))
    return lambda: [list(EntropyMDL()(data, x).compute_value.points) for x in features]
