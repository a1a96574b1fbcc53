"""Entropy cuts and their reasons, against the rule written out by brute force."""

import math

import numpy as np
import pytest

import infogain as ig
from infogain.binning.decisions import mdl_decisions
from infogain.binning.mdl import MdlRule
from infogain.measures import pair_up
from infogain.splits.sorting import sort_order
from tests import reference


def fayyad_irani(rows, penalty, min_bin):
    """The neighbours of each cut."""
    cuts = reference.every_cut(rows)
    sides = {
        cut["neighbours"]: reference.group(rows, lambda row, a=cut["neighbours"][0]: row[0] <= a)
        for cut in cuts
    }
    allowed = [c for c in cuts if min(map(reference.weight, sides[c["neighbours"]])) >= min_bin]
    if not allowed:
        return []
    best = reference.first_best(allowed, "gain")
    parts, n = sides[best["neighbours"]], reference.weight(rows)
    k, k1, k2 = (len({row[1] for row in part}) for part in (rows, *parts))
    h, h1, h2 = map(reference.entropy, (rows, *parts))
    bits = math.log2(n - 1 if penalty == "rows" else len(cuts)) + math.log2(3**k - 2)
    if best["gain"] <= 1e-12 or n * best["gain"] <= bits - k * h + k1 * h1 + k2 * h2:
        return []
    within = [pair for part in parts for pair in fayyad_irani(part, penalty, min_bin)]
    return sorted([best["neighbours"], *within])


def decisions(x, y, weights=None, **settings):
    return mdl_decisions(*pair_up(x, y, weights)[:2], MdlRule(**settings))


@pytest.mark.parametrize("seed", range(24))
def test_against_brute_force(seed, engine):
    rng = np.random.default_rng(seed)
    size = rng.choice([20, 90, 300])
    x = rng.integers(25, size=size).astype(float)
    y = np.where(rng.random(size) < 0.1, rng.integers(4, size=size), x // 5 % rng.integers(2, 5))
    x[rng.random(size) < 0.1] = np.nan
    weights = [None, rng.integers(4, size=size), 1 + rng.random(size)][seed % 3]
    settings = {
        "penalty": ["rows", "candidates"][seed % 2],
        "min_bin": [None, size // 5][seed // 12],
    }
    known, _ = reference.split_known(reference.rows_of(x, y, weights))
    pairs = fayyad_irani(known, settings["penalty"], settings["min_bin"] or 0)
    expected = [(a + b) / 2 for a, b in pairs]

    assert ig.mdl_cuts(x, y, weights=weights, **settings) == expected
    assert ig.rank({"x": x}, y, weights=weights, cuts="mdl", **settings)["x"].cuts == expected
    steps = decisions(x, y, weights, **settings)
    assert sorted(step.cut.threshold for step in steps if step.accepted) == expected
    assert [step.upper for step in steps if not step.accepted] == [*expected, None]
    assert all(step.accepted == (step.cut.gain > step.cut.bound) for step in steps if step.cut)


def test_no_cut_within_equal_values_in_any_row_order():
    x, y = np.repeat([1, 2], 6), np.array(list("pppqqq" * 2))
    for seed in range(10):
        order = np.random.default_rng(seed).permutation(12)
        assert ig.mdl_cuts(x[order], y[order]) == []


def test_a_tie_goes_to_the_lower_cut_and_the_next_cut_fails():
    first, left, right = decisions([1] * 8 + [2] * 4 + [3] * 8, list("p" * 10 + "q" * 10))
    assert (first.cut.threshold, left.outcome, right.outcome) == (1.5, "one_class", "too_costly")
    figures = [first.cut.gain, first.cut.bound, right.cut.gain, right.cut.bound]
    assert figures == pytest.approx([0.609987, 0.317766, 0.316689, 0.580562], abs=1e-6)


@pytest.mark.parametrize(
    ("x", "outcome"),
    [([None] * 4, "no_values"), ([1, 1, 1, 1], "one_value"), ([1, 2, 3, 4], "min_bin")],
)
def test_reasons_for_no_cut(x, outcome):
    assert [step.outcome for step in decisions(x, list("ppqq"), min_bin=3)] == [outcome]


def test_min_bin_as_a_share():
    x, y = range(100), [i < 7 for i in range(100)]
    assert ig.mdl_cuts(x, y, min_bin=0.07) == [6.5]  # 0.07 · 100 is above 7 in floats
    assert ig.mdl_cuts(x, y, min_bin=0.1) == ig.mdl_cuts(x, y, min_bin=10) == [9.5]


def test_more_classes_than_a_float_holds_powers_of_three():
    x = np.arange(14_000)
    assert ig.mdl_cuts(x, x // 20, min_bin=3000) == [3499.5, 6999.5, 10499.5]


def test_threads_do_not_change_a_long_columns_cuts():
    rng = np.random.default_rng(0)
    x = rng.normal(size=120_000)
    y = x + rng.normal(size=x.size) > 0
    accepted = sorted(step.cut.threshold for step in decisions(x, y) if step.accepted)
    assert len(accepted) > 10
    assert ig.mdl_cuts(x, y, threads=2) == ig.mdl_cuts(x, y, threads=1) == accepted


@pytest.mark.parametrize("min_bin", [0, -1, math.nan, "5", True])
def test_bad_min_bin(min_bin):
    with pytest.raises(ig.InputError, match="min_bin"):
        ig.mdl_cuts([1, 2], [0, 1], min_bin=min_bin)


def test_min_bin_is_not_silently_ignored():
    with pytest.raises(ig.InputError, match='needs cuts="mdl"'):
        ig.rank("example:loan", min_bin=3)


@pytest.mark.parametrize("n_values", [6000, 300, 3])
@pytest.mark.parametrize("spread", [0, 40, 62])
def test_sort_order_separates_keys_that_share_their_leading_bits(n_values, spread, engine):
    rng = np.random.default_rng(0)
    keys = rng.choice(rng.integers(-(2**spread), 2**spread, n_values), 6000)
    keys += rng.integers(50, size=6000)
    order = sort_order(keys)
    assert np.array_equal(np.sort(order), np.arange(6000))
    assert np.array_equal(keys[order], np.sort(keys))
