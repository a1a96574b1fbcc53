"""Seeded tables with every kind of column, and what "the same answer" means."""

from itertools import pairwise

import numpy as np
import polars as pl
import pytest

from infogain.kernels.measures import MEASURES


def untidy(seed, n_rows=6000, n_classes=3, holes=0.1):
    rng = np.random.default_rng(seed)
    signal = rng.standard_normal((4, n_rows))
    score = signal.sum(axis=0) + rng.standard_normal(n_rows)
    y = np.searchsorted(np.quantile(score, np.arange(1, n_classes) / n_classes), score)
    features = pl.DataFrame(
        {
            "normal": signal[0],
            "rounded": signal[1].round(1),
            "mostly zero": np.where(rng.random(n_rows) < 0.9, 0, signal[2]),
            "noise": np.exp(20 * rng.standard_normal(n_rows)),
            "huge": 2**60 + (300 * signal[3]).astype(int),
            "day": (20000 + 50 * signal[2]).astype(int).astype("M8[D]"),
            "word": np.array(list("gfedcba"))[(signal[3] * 1.5 + 3.5).clip(0, 6).astype(int)],
            "flag": signal[1] + rng.standard_normal(n_rows) > 0,
        }
    )
    return features.select(
        *(pl.when(pl.Series(rng.random(n_rows) >= holes)).then(name) for name in features.columns),
        w=pl.Series(rng.integers(0, 4, n_rows)),
        y=pl.Series(np.array(list("qpsrutwvyx"))[y]),
    )


def uneven(frame, seed=0):
    """The rows in parts, among them an empty one and one of a single row."""
    ends = sorted(np.random.default_rng(seed).integers(1, len(frame), 3))
    return [frame[start:stop] for start, stop in pairwise([0, 1, 1, *ends, len(frame)])]


def write_parts(parts, folder, suffix="parquet"):
    """Every other file has its columns in reverse."""
    folder.mkdir(exist_ok=True)
    for index, part in enumerate(parts):
        part = part.select(part.columns[:: -1 if index % 2 else 1])
        getattr(part, f"write_{suffix}")(folder / f"part-{index}.{suffix}")
    return folder


def assert_same_ranking(found, expected):
    def facts(ranking):
        return [(s.feature, s.kind, s.threshold, s.identifier) for s in ranking]

    assert facts(found) == facts(expected)
    for name in MEASURES.names:
        assert found.column(name) == pytest.approx(expected.column(name), abs=1e-12, rel=0)
    assert list(found.classes) == list(expected.classes)
    assert found.classes == pytest.approx(expected.classes, rel=1e-12)
    for name in ("target", "rows", "unlabelled", "weighted", "whole_weights", "notes"):
        assert getattr(found.summary, name) == getattr(expected.summary, name)


def assert_same_tree(found, expected):
    for name in ("feature", "n_children", "value", "threshold", "subset_starts", "subset_codes"):
        np.testing.assert_array_equal(getattr(found.nodes, name), getattr(expected.nodes, name))
    np.testing.assert_allclose(found.nodes.counts, expected.nodes.counts, rtol=1e-9, atol=1e-9)
    for one, other in zip(found.features, expected.features, strict=True):
        np.testing.assert_equal(
            (one.name, one.categories, one.cuts), (other.name, other.categories, other.cuts)
        )
    assert found.summary.classes.tolist() == expected.summary.classes.tolist()
    assert (found.settings, list(found.identifiers)) == (expected.settings, expected.identifiers)
    assert list(found.inputs.names) == list(expected.inputs.names)
