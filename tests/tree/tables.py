"""Tables and trees that several test files use."""

import datetime as dt

import numpy as np
import polars as pl

import infogain as ig

ALGORITHMS = ["id3", "c4.5", "cart"]


def random_table(seed, rows=150, classes=3, holes=0.15, words="abcde"):
    """Noisy, with a column of every kind."""
    rng = np.random.default_rng(seed)
    start = dt.datetime(2024, 1, 1)
    frame = pl.DataFrame({
        "real": rng.normal(size=rows),
        "rounded": rng.normal(size=rows).round(1),
        "single": rng.normal(size=rows).round(1).astype(np.float32),
        "whole": rng.integers(-5, 30, rows),
        "huge": 2**60 + rng.integers(0, 9, rows),
        "word": rng.choice(list(words), rows),
        "truth": rng.random(rows) < 0.5,
        "day": [start.date() + dt.timedelta(int(n)) for n in rng.integers(0, 12, rows)],
        "moment": [start + dt.timedelta(hours=int(n)) for n in rng.integers(0, 60, rows)],
    })  # fmt: skip
    frame = frame.select(pl.when(pl.Series(rng.random(rows) >= holes)).then(c) for c in frame)
    return frame.with_columns(y=pl.Series([f"k{n}" for n in rng.integers(0, classes, rows)]))


def deep_tree():
    """1,099 levels, and the table."""
    table = {"x": list(range(1100)), "y": ["p", "q"] * 550}
    return ig.grow(table, algorithm="id3"), table
