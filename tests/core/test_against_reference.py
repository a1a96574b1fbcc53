"""The fast path equals brute force, compiled or not, on any number of threads or blocks."""

import operator
from functools import reduce
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import infogain as ig
from infogain.data.dataset import prepare
from infogain.data.roles import Request
from infogain.kernels.impurity import ENTROPY, GINI, cost_floor, cut_cost
from infogain.splits.blocks import BucketPlan, stack_keys
from infogain.splits.categories import CategoryCounts
from infogain.splits.cuts import CutSearch
from infogain.splits.scores import CRITERIA, CategoricalScores, NumericScores
from tests import reference

AT_BEST_GAIN = [
    "gain",
    "conditional_entropy",
    "split_information",
    "gain_ratio",
    "symmetrical_uncertainty",
]
VALUES = [
    st.integers(-3, 3).map(float),
    st.floats(allow_nan=False),
    st.sampled_from([-np.inf, -0.0, 0.0, 5e-324, 1.0, 1.0000000000000002, 1e308, np.inf]),
    st.integers(2**62, 2**62 + 5),
]


@st.composite
def small_columns(draw):
    size = draw(st.integers(1, 25))

    def column(cells):
        return draw(st.lists(cells, min_size=size, max_size=size))

    values = draw(st.sampled_from(VALUES))
    weights = draw(st.sampled_from([st.just(1), st.integers(1, 4), st.floats(1, 9)]))
    labels = st.sampled_from("pqrstuv"[: draw(st.integers(1, 7))])
    return column(st.one_of(values, values, st.none())), column(labels), column(weights)


@settings(max_examples=150)
@given(small_columns(), st.sampled_from(["discount", "separate"]))
def test_small_columns(engine, table, missing):
    values, labels, weights = table
    rows, options = reference.rows_of(*table), {"weights": weights, "missing": missing}

    [score] = ig.rank({"x": values}, labels, categorical="all", **options)
    for name, expected in reference.by_value(rows, missing).items():
        assert getattr(score, name) == pytest.approx(expected, abs=1e-12)

    for by, measure, names in [
        ("gain", "gain", AT_BEST_GAIN),
        ("gini", "gini_gain", ["gini_index"]),
    ]:
        [score] = ig.rank({"x": values}, labels, by=by, **options)
        best = reference.by_cut(rows, missing, measure)
        for name in names:
            assert getattr(score, name) == pytest.approx(best[name], abs=1e-12)
        if best["neighbours"] is None:
            assert score.threshold is None
        else:
            assert best["neighbours"][0] <= score.threshold < best["neighbours"][1]

    expected_gains = [cut["gain"] for cut in reference.every_cut(rows, missing)]
    assert ig.gain_curve(values, labels, **options).gains == pytest.approx(
        expected_gains, abs=1e-12
    )


def long_table(seed, n_rows, n_classes):
    random = np.random.default_rng(seed)
    signal = random.normal(size=n_rows)
    labels = np.digitize(
        signal + random.normal(size=n_rows), np.linspace(-2, 2, n_classes + 1)[1:-1]
    )
    return labels, {
        "signal": signal,
        "noise": random.normal(size=n_rows),
        "skewed": np.exp(9 * signal),
        "heavy": random.standard_cauchy(n_rows),
        "sorted": np.arange(n_rows, dtype=float),
        "falling": -np.sort(signal),
        "rounded": np.round(signal, 1),
        "few": random.integers(0, 3, n_rows).astype(float),
        "mostly_zero": np.where(random.random(n_rows) < 0.9, 0, signal),
        "holes": np.where(random.random(n_rows) < 0.4, np.nan, signal),
        "sentinel": np.where(random.random(n_rows) < 0.1, -999, 1.7e9 + signal),
        "perfect": labels + random.random(n_rows),
    }


WEIGHTS = {
    "none": lambda random, n: np.ones(n),
    "whole": lambda random, n: random.integers(1, 5, n).astype(float),
    "fractional": lambda random, n: 0.5 + random.exponential(size=n),
}


@pytest.mark.parametrize("weighting", WEIGHTS)
@pytest.mark.parametrize("n_classes", [2, 3, 30])
def test_long_columns(engine, n_classes, weighting):
    n_rows = 1200 if engine == "plain" else 40_000
    labels, columns = long_table(n_classes, n_rows, n_classes)
    if engine == "plain" and n_classes > 3:
        columns = {name: columns[name] for name in ("signal", "holes")}
    weights = WEIGHTS[weighting](np.random.default_rng(1), n_rows)
    for by, measure in [("gain", "gain"), ("gini", "gini_gain")]:
        for score in ig.rank(columns, labels, weights=weights, by=by):
            neighbours, fall = reference.by_full_sort(columns[score.feature], labels, weights, by)
            assert tuple(score.neighbours) == neighbours, score.feature
            assert getattr(score, measure) == pytest.approx(fall, abs=1e-12)


def test_threads_change_nothing():
    labels, columns = long_table(0, 150_000, 4)
    one, *others = (ig.rank(columns, labels, threads=n).to_dict() for n in (1, 2, 5))
    assert others == [one, one]


@pytest.mark.parametrize("n_buckets", [2, 16, 700])
def test_uneven_blocks_give_the_same_ranking(n_buckets):
    labels, columns = long_table(3, 9000, 3)
    words = np.random.default_rng(0).choice(np.array(["a", "b", "c", None]), 9000)
    dataset = prepare(columns | {"word": words}, Request(labels, weights=1 + labels % 2))
    blocks = [slice(*ends) for ends in pairwise([0, 1, 1, 40, 5000, 8993, 9000])]
    totals = dataset.labels.totals

    numeric = [dataset.column(name) for name in columns]
    keys = stack_keys(numeric)
    plan = BucketPlan.of(keys[:, :50], n_buckets)
    parts = [plan.block(keys[:, rows], dataset.labels.take(rows)) for rows in blocks]
    search = CutSearch(reduce(operator.add, (part.count() for part in parts)), CRITERIA)
    cuts = search.finish(reduce(operator.add, (part.gather(search.wanted) for part in parts)))
    scales, none = [column.scale for column in numeric], [False] * len(numeric)
    cut = NumericScores.of(list(columns), scales, search.counts, cuts, totals, "discount", none)

    word = dataset.column("word")
    tables = (CategoryCounts.of(word.codes[rows], 3, dataset.labels.take(rows)) for rows in blocks)
    counted = CategoricalScores.of(
        "word",
        word.categories,
        reduce(operator.add, tables),
        totals,
        "discount",
        may_be_identifier=True,
    )

    pieced = ig.Ranking(
        dataset.summary, dataset.features, [cut, counted], by="gain", missing="discount"
    )
    assert [(s.feature, s.gain, s.gini_index, s.threshold) for s in pieced] == [
        (s.feature, s.gain, s.gini_index, s.threshold) for s in ig.rank(dataset)
    ]


@given(
    st.lists(st.tuples(*[st.integers(0, 40)] * 4), min_size=1, max_size=4),
    st.sampled_from([ENTROPY, GINI]),
)
def test_no_cut_costs_less_than_the_floor(steps, criterion):
    before, left, after, total = np.cumsum(np.array(steps, float).T, axis=0)
    assert cost_floor(before, after, total, criterion) <= cut_cost(left, total, criterion) + 1e-9


def test_many_values_against_many_classes():
    random = np.random.default_rng(0)
    values, labels = random.integers(0, 2000, 3000), random.integers(0, 400, 3000)
    expected = reference.by_value(reference.rows_of(values, labels))["gain"]
    assert ig.information_gain(values, labels, kind="categorical") == pytest.approx(
        expected, abs=1e-12
    )
