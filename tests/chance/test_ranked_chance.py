"""Chance levels as `rank` reports them."""

import numpy as np
import pytest

import infogain as ig
from infogain.chance import Margins
from tests.chance.permutations import shuffled_gains


def test_the_watermelon_table_agrees_with_permutations():
    ranking = ig.rank("example:watermelon_3.0")
    columns = {"纹理": Margins(np.array([9.0, 5, 3]), False), "密度": Margins(np.ones(17), True)}
    runs = shuffled_gains([8, 9], list(columns.values()), draws=20_000)
    for name, gains in zip(columns, runs, strict=True):
        found = ranking[name]
        assert found.chance == pytest.approx(gains.mean(), rel=0.03)
        assert found.p_value == pytest.approx((gains > found.gain - 1e-9).mean(), abs=0.01)


@pytest.mark.parametrize("missing", ["discount", "separate"])
@pytest.mark.parametrize("rows", [200, 1500, 6000])
def test_numeric_columns_agree_with_permutations(rows, missing):
    random = np.random.default_rng(rows)
    table = {
        "continuous": random.normal(size=rows),
        "age": random.integers(18, 90, rows),
        "hundreds": random.integers(0, 400, rows),
        "price": random.lognormal(size=rows).round(1),
        "holes": np.where(random.random(rows) < 0.3, np.nan, random.normal(size=rows).round(2)),
    }
    labels = random.choice(3, rows, p=[0.6, 0.3, 0.1])
    ranking = ig.rank(table, labels, missing=missing)
    for name, values in table.items():
        sizes = np.unique(values[~np.isnan(values)], return_counts=True)[1].astype(float)
        column = Margins(sizes, ordered=True, missing=rows - sizes.sum())
        gains = shuffled_gains(np.bincount(labels), [column], separate=missing == "separate")
        assert ranking[name].chance == pytest.approx(gains.mean(), rel=0.05), name


@pytest.mark.parametrize("kind", ["categorical", "numeric", "continuous"])
@pytest.mark.parametrize("rows", [60, 1200])
def test_about_one_noise_column_in_twenty_is_significant(rows, kind):
    random = np.random.default_rng(rows)
    table = random.random((rows, 1500))
    if kind != "continuous":
        table = np.floor(table * random.integers(2, 21, 1500))
    labels = random.choice(3, rows, p=[0.6, 0.3, 0.1])
    ranking = ig.rank(table, labels, categorical="all" if kind == "categorical" else [])
    assert 0.02 <= np.mean([feature.p_value < 0.05 for feature in ranking]) <= 0.07


@pytest.mark.parametrize("weight", [1e15, 1e30, 1e100])
def test_weights_too_large_to_count_have_no_chance_figures(weight):
    ranking = ig.rank({"x": range(8), "y": list("ppppqqqq")}, weights=[weight] * 8)
    assert ranking["x"].chance is None
    assert "1.000" in ranking.render()
