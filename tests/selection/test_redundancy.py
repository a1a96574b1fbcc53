"""Conditional gain and the selectors built on it."""

import json

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import mutual_info_score

import infogain as ig
from infogain.sklearn import GainSelector
from tests import reference

KINDS = {
    "text": lambda rng, bits: np.array(["n", "y"])[bits],
    "whole": lambda rng, bits: bits,
    "continuous": lambda rng, bits: (2 * bits - 1) * rng.random(len(bits)),
}


def xor_table(kind, rows=1000):
    rng = np.random.default_rng(0)
    a, b = rng.integers(2, size=(2, rows))
    noise = {"n1": rng.normal(size=rows), "n2": rng.choice(list("uvwxyz"), rows)}
    return noise | {"a": KINDS[kind](rng, a), "b": KINDS[kind](rng, b), "y": a ^ b}


@pytest.mark.parametrize("kind", KINDS)
def test_xor(kind):
    ranking = ig.rank(xor_table(kind), given=["a"])
    assert (ranking[0].feature, len(ranking)) == ("b", 3)
    assert ranking[0].gain > 0.99
    assert ranking[0].p_value < 1e-9


@pytest.mark.parametrize("missing", ["discount", "separate"])
@pytest.mark.parametrize("seed", range(8))
def test_against_brute_force(seed, missing, engine):
    rng = np.random.default_rng(seed)
    x, u, v = rng.choice(np.array(["a", "b", "c", None]), (3, 80))
    y, weights = rng.integers(3, size=80), [None, 1 + rng.random(80)][seed % 2]
    rows = [(*row, key) for row, *key in zip(reference.rows_of(x, y, weights), u, v, strict=True)]
    strata = reference.group(rows, lambda row: tuple(row[3]))
    ranking = ig.rank(
        {"x": x, "u": u, "v": v}, y, given=["u", "v"], missing=missing, weights=weights
    )
    for name in ("gain", "gini_gain", "split_information"):
        expected = reference.remaining(strata, lambda s, n=name: reference.by_value(s, missing)[n])
        assert getattr(ranking["x"], name) == pytest.approx(expected, abs=1e-12), name
    assert ranking.entropy_left == pytest.approx(reference.remaining(strata, reference.entropy))


def test_a_copy_adds_exactly_nothing_and_identifiers_stay_last():
    table = xor_table("continuous")
    table |= {"copy": 3 * table["a"], "name": [f"r{i}" for i in range(1000)]}
    ranking = ig.rank(table, "y", given="a")
    assert (ranking["copy"].gain, ranking["copy"].p_value) == (0, 1)
    assert (ranking[-1].feature, ranking[-1].identifier) == ("name", True)


@pytest.mark.parametrize("rows", [60, 2000])
def test_noise_is_seldom_significant(rows):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(rows, 401))
    ranking = ig.rank(X, X[:, 0] + rng.normal(size=rows) > 0, given=[0])
    assert 0.02 < np.mean(ranking.column("p_value") < 0.05) < 0.08
    assert ranking.column("chance").mean() == pytest.approx(ranking.column("gain").mean(), rel=0.15)


def test_numbers_are_binned_by_quantiles_values_sign_and_the_best_cut():
    x = np.arange(400)
    table = {"z": x % 2, "even": x * 163 % 400, "few": x % 3, "tail": x, "tied": np.minimum(x, 30)}
    table["signed"] = table["even"] - 50
    ranking = ig.rank(table, x >= 390, given=["z"])
    assert {score.feature: score.cuts for score in ranking} == {
        "even": [99.5, 199.5, 299.5],
        "signed": [-0.5, 0.5, 49.5, 149.5, 249.5],
        "few": [0.5, 1.5],
        "tail": [99.5, 199.5, 299.5, 389.5],
        "tied": [29.5],
    }


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (["y"], "is the target"),
        (["A"], "did you mean 'a'"),
        (["a", "b", "n1", "n2"], "none is left"),
    ],
)
def test_bad_given(given, message):
    with pytest.raises(ig.InputError, match=message):
        ig.rank(xor_table("text"), given=given)


def test_command(command, tmp_path):
    pl.DataFrame(xor_table("whole")).write_csv(path := tmp_path / "xor.csv")
    assert "Given a, " in command("rank", path, "--given", "A")[1]
    flags = ["--given", "a,n2", "--features", "b", "--target", "y", "--format", "json"]
    document = json.loads(command("rank", path, *flags)[1])
    assert document["given"] == ["a", "n2"]
    assert [score["gain"] for score in document["features"]] == [document["entropy_left"]]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("method", ["jmi", "mrmr"])
def test_the_weaker_column_comes_before_any_copy(method, kind):
    rng = np.random.default_rng(2)
    s, w = rng.integers(2, size=(2, 2000))
    y = rng.random(2000) < 0.05 + 0.6 * s + 0.3 * w
    strong = KINDS[kind](rng, s)
    X = pl.DataFrame({f"s{i}": strong for i in range(5)} | {"one": 1, "w": KINDS[kind](rng, w)})
    assert GainSelector(2).fit(X, y).selected_.tolist() == [0, 1]
    assert GainSelector(2, method=method).fit(X, y).selected_.tolist() == [0, 6]


@pytest.mark.parametrize("method", ["jmi", "mrmr"])
def test_picks_follow_the_published_criteria(method):
    rng = np.random.default_rng(3)
    X = rng.integers(3, size=(500, 9))
    X[:, 5:] = np.where(rng.random((500, 4)) < 0.7, X[:, :4], X[:, 5:])
    y = (X[:, :3].sum(axis=1) + rng.integers(2, size=500)) // 3

    def merit(x, picked):
        if not picked:
            return mutual_info_score(x, y)
        if method == "jmi":
            return sum(mutual_info_score(3 * x + X[:, s], y) for s in picked)
        return mutual_info_score(x, y) - np.mean([mutual_info_score(x, X[:, s]) for s in picked])

    picked = []
    for _ in range(6):
        picked.append(max(set(range(9)) - set(picked), key=lambda j: merit(X[:, j], picked)))
    assert GainSelector(6, method=method).fit(X, y).selected_.tolist() == picked
