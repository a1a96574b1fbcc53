import re

import numpy as np
import pytest

import infogain as ig
from tests.solution.reading import flat, results

MELONS = "example:watermelon_3.0"


def explained(*arguments, **keywords):
    return flat(str(ig.explain(*arguments, **keywords)))


def test_rows_keep_their_numbers_when_others_are_dropped():
    text = explained({"A": list("aabba")}, ["p", None, "q", "q", "p"], weights=[2, 1, 0, 1, 1])
    assert "D¹ = {1 (×2), 5}" in text
    assert "D² = {4}" in text


@pytest.mark.parametrize("options", [{}, {"feature": "A"}, {"ignore": "id"}, {"features": "A"}])
def test_rows_are_named_by_the_identifier(options):
    table = {"A": list("abab"), "id": [40, 30, 20, 10], "B": list("aabb"), "y": list("pqpq")}
    assert "D¹ = {40, 20}" in explained(table, **options)


def test_an_identifier_is_compared_but_not_chosen():
    text = explained("example:restaurant")
    assert "{x1, x3, x6, x8}" in text
    assert "Example categorical 1.000 an ID" in text
    assert "Pat has the greatest information gain" in text


def test_hidden_rows_leave_no_row_and_no_value():
    ids, values = [f"patient{n}" for n in range(10)], [11.37 + 2 * n for n in range(10)]
    table = {"id": ids, "x": values, "c": list("ababababab"), "y": list("pppqqqqppq")}
    for cuts in ("best", "mdl"):
        text = explained(table, show_rows=False, cuts=cuts)
        assert "16.37" in text
        assert not any(str(secret) in text for secret in [*ids, *values, "= {1,"])


@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        ([None] * 4, {}, "No row has a value of x"),
        ([np.nan] * 4, {"cuts": "mdl"}, "No row has a value of x"),
        ([np.nan] * 4, {"cuts": "mdl", "missing": "separate"}, "So Gain(D, x) = 0.000"),
        ([1.5] * 4, {}, "so there is no threshold"),
        (list("aaaa"), {"by": "gain_ratio"}, "the ratio is taken to be zero"),
        ([1.5, 1.5, None, None], {"missing": "separate"}, "So Gain(D, x) = 1.000"),
        ([1, 2, np.inf, np.inf], {}, "Gain(D, x) = 1.000"),
        ([-4, -3, -2, -1], {"threshold": "-3"}, "x ≤ -2.5: D⁻ = {1, 2}"),
        ([2**53, 2**53, 2**53 + 1, 2**53 + 1], {}, f"x ≤ {2**53}: D⁻ = {{1, 2}}"),
        ([2**53 + n for n in range(4)], {"threshold": 2**53 + 1}, "D⁻ = {1, 2}"),
        ([1e-9, 2e-9, 3e-9, 4e-9], {}, "threshold 2.5e-09"),
        (
            np.arange("2024-01-01", "2024-01-09", 2, "datetime64[D]"),
            {"threshold": "2024-01-01"},
            "x ≤ 2024-01-02: D⁻ = {1}",
        ),
    ],
)
def test_edge_cases(values, options, expected):
    solution = ig.explain({"x": values}, list("ppqq"), **options)
    assert expected in flat(str(solution))
    assert solution.render("html").count("<math") > 5


def test_one_class_gains_nothing():
    assert "No feature tells anything" in explained({"a": list("ab"), "b": [1, 2]}, list("pp"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"feature": "密"}, "did you mean '密度'"),
        ({"feature": "好瓜"}, "it is the target"),
        ({"feature": "密度", "ignore": "密度"}, "left out"),
        ({"threshold": 0.3}, "name it in feature="),
        ({"feature": "色泽", "threshold": 0.3}, "is categorical"),
        ({"feature": "密度", "threshold": 0.774}, "runs from 0.243 to 0.774"),
        ({"feature": "密度", "threshold": "nan"}, "leaves every row on one side"),
        ({"feature": "密度", "threshold": "high"}, "must be a number"),
        ({"feature": "密度", "threshold": 0.3, "cuts": "mdl"}, "leave out threshold"),
        ({"notation": "quinlan"}, "notation must be one of"),
        ({"by": "adjusted"}, "by must be one of"),
        ({"lang": "fr"}, "lang must be one of"),
        ({"digits": -1}, "digits must be"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ig.InputError, match=message):
        ig.explain(MELONS, **options)


def test_entropy_cuts_say_why_they_stop():
    table, labels = {"x": [1] * 8 + [2] * 4 + [3] * 8}, ["p"] * 10 + ["q"] * 10
    text = explained(table, labels, cuts="mdl", digits=6)
    assert "0.609987 > 0.317766, so the cut at 1.5 is accepted" in text
    assert "All rows have one class" in text
    assert "0.316689 ≤ 0.580562, so the cut at 2.5 is rejected" in text
    assert "would leave a bin that is too small" in explained(table, labels, cuts="mdl", min_bin=5)
    assert "(log₂2 + " in explained(table, labels, cuts="mdl", penalty="candidates")


def test_entropy_bins_agree_with_rank():
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 4, 600)
    table = {"x": np.where(rng.random(600) < 0.1, np.nan, rng.normal(labels, 0.3))}
    solution = ig.explain(table, labels, cuts="mdl", digits=10)
    cuts = [cut.threshold for cut in solution.steps[1].cuts.first]
    assert len(cuts) >= 3
    assert cuts == list(ig.mdl_cuts(table["x"], labels))
    gain = ig.rank(table, labels, cuts="mdl")["x"].gain
    assert results(str(solution))["Gain(D, x)"] == pytest.approx(gain, abs=1e-10)


def test_extreme_weights_stay_short_and_are_not_zero():
    text = explained({"A": list("aab")}, list("pqp"), weights=[1e40, 1e-12, 0.004])
    assert "D¹ = {1 (×1.000e+40), 2 (×1.000e-12)}" in text
    assert "D² = {3 (×0.004)}" in text


def test_a_small_gain_and_its_bound_get_the_digits_that_tell_them_apart():
    random = np.random.default_rng(0)
    x = random.normal(size=100_000)
    y = random.random(x.size) < np.where(x > 1, 0.004, 0.001)
    text = explained({"x": x}, y, cuts="mdl", lang="en")
    [(gain, bound)] = re.findall(r"([\d.]+) > ([\d.]+), so the cut", text)
    assert 0.0005 > float(gain) > float(bound)
