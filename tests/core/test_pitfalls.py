"""Small inputs on which information-gain software often goes wrong."""

import datetime as dt
import math
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import infogain as ig

pytestmark = pytest.mark.usefixtures("engine")
PPQQ = list("ppqq")
NAN = math.nan


def near(value):
    return pytest.approx(value, abs=5e-7)


def is_plain_zero(value):
    return type(value) is float and repr(value) == "0.0"


@pytest.mark.parametrize(
    ("feature", "labels"),
    [
        ("aaabbbbbb", "pqr" * 3),
        ("".join(c * 5 for c in "abcde"), "ppqqq" * 5),
        ("abab", "pppp"),
        ("aaaa", "ppqq"),
        ("abab", "ppqq"),
    ],
)
def test_no_gain_is_exactly_zero(feature, labels):
    for measure in (ig.information_gain, ig.gain_ratio, ig.symmetrical_uncertainty):
        assert is_plain_zero(measure(list(feature), list(labels)))


def test_entropy_is_of_labels_never_of_counts():
    assert is_plain_zero(ig.entropy([1, 1, 1, 1]))
    assert ig.entropy(["a", "b"], weights=[0.5, 0.5]) == 1
    with pytest.raises(ig.InputError, match="weights="):
        ig.entropy([0.5, 0.5])


def test_bases():
    assert ig.information_gain([0, 0, 0, 1, 1, 1], list("pppqqq")) == 1
    assert ig.information_gain([0, 0, 1, 1], PPQQ, base=math.e) == pytest.approx(math.log(2))
    assert ig.entropy(list("abc"), base=3) == pytest.approx(1)
    assert ig.split_information(list("abcd"), base=4) == 1


@pytest.mark.parametrize(
    ("values", "threshold"),
    [
        ([1700000001, 1700000002, 1700000003, 1700000004], 1700000002.5),
        (np.array([2**53, 2**53, 2**53 + 1, 2**53 + 1]), 2**53),
        (np.array([2**64 - 2, 2**64 - 2, 2**64 - 1, 2**64 - 1], np.uint64), 2**64 - 2),
        ([-(2**63), -(2**63), 1 - 2**63, 1 - 2**63], -(2**63)),
        ([1e-9, 2e-9, 3e-9, 4e-9], 2.5e-9),
        ([1.0000000000000002] * 2 + [1.0000000000000004] * 2, 1.0000000000000002),
        ([1e308, 1.2e308, 1.6e308, 1.7e308], 1.4e308),
        ([1, 2, math.inf, math.inf], 2),
        ([-math.inf, -math.inf, 1, 2], -np.finfo(float).max),
        ([-200, -100.1, 100.3, 200], 0.1),
        ([0.0011, 0.0012, 0.0016, 0.0017], 0.0014),
        ([Decimal("0.1"), Decimal("0.2"), Decimal("0.4"), Decimal("0.5")], 0.3),
        ([dt.date(2024, 1, day) for day in (1, 2, 5, 6)], np.datetime64("2024-01-03")),
        (
            pd.Series(pd.to_datetime([f"2024-01-0{day}" for day in "1256"])),
            np.datetime64("2024-01-03"),
        ),
        (np.array([0, 1, 2, 3], "M8[ns]"), np.datetime64(1, "ns")),
        ([dt.timedelta(hours=hours) for hours in (1, 2, 3, 4)], np.timedelta64(150, "m")),
    ],
)
def test_thresholds(values, threshold):
    split = ig.best_split(values, PPQQ)
    assert (split.threshold, split.gain) == (threshold, 1)
    assert (split.left, split.right) == ({"p": 2, "q": 0}, {"p": 0, "q": 2})
    assert ig.rank({"x": values}, PPQQ)["x"].threshold == threshold
    for algorithm in ("id3", "cart", "c4.5"):
        tree = ig.grow({"x": values}, PPQQ, algorithm=algorithm, prune=None)
        assert tree.predict({"x": values}).tolist() == PPQQ


def test_the_two_zeros_are_one_value():
    assert ig.best_split([-0.0, -0.0, 0.0, 0.0], PPQQ).threshold is None


def test_first_column_wins_a_tie():
    columns = {"first": list("aaabbbbccccc"), "second": list("aaaccccbbbbb")}
    for order in (["first", "second"], ["second", "first"]):
        ranking = ig.rank(columns, list("ppqpqqqppqqq"), features=order)
        assert ranking.features == order
        assert ranking[0].gain == ranking[1].gain == near(0.075306)


def test_shuffling_and_renaming_change_no_score():
    random = np.random.default_rng(0)
    feature, labels = random.integers(0, 9, 200), random.integers(0, 5, 200)
    gain = ig.information_gain(feature, labels)
    for _ in range(20):
        rows = random.permutation(200)
        renamed = random.permutation(9)[feature], random.permutation(5)[labels]
        assert ig.information_gain(renamed[0][rows], renamed[1][rows]) == gain


def test_identifier_keeps_its_true_scores_and_goes_last():
    ranking = ig.rank({"id": list("abcdefgh"), "f": list("uuuuuvvv")}, list("ppppqqqq"))
    assert [(s.feature, s.gain, s.gain_ratio, s.identifier) for s in ranking] == [
        ("f", near(0.548795), near(0.574995), False),
        ("id", 1, near(0.333333), True),
    ]


def test_codes_or_numbers():
    values, labels = [1, 2, 3, 1, 2, 3], list("pqppqp")
    assert ig.information_gain(values, labels) == near(0.918296)
    assert ig.information_gain(values, labels, kind="numeric") == near(0.251629)
    [cut] = ranking = ig.rank({"x": values}, labels)
    assert (cut.kind, cut.gain, cut.threshold) == ("numeric", near(0.251629), 1.5)
    assert "categorical=" in str(ranking)
    [coded] = ig.rank({"x": values}, labels, categorical=["x"])
    assert (coded.kind, coded.gain, coded.threshold) == ("categorical", near(0.918296), None)


def test_numbers_are_never_binned():
    values, labels = list(range(1, 21)), ["p"] * 3 + ["q"] * 17
    split = ig.best_split(values, labels)
    assert (split.gain, split.threshold) == (near(0.609840), 3.5)
    with pytest.raises(ig.InputError, match="kind="):
        ig.information_gain(values, labels)


@pytest.mark.parametrize(
    "feature",
    [
        [1, 1, 2, 2, NAN, NAN],
        [1, 1, 2, 2, None, pd.NA],
        ["a", "a", "b", "b", NAN, None],
        np.ma.masked_equal([1, 1, 2, 2, 0, 0], 0),
        np.array(["2020-01", "2020-01", "2021-01", "2021-01", "NaT", "NaT"], "M8[M]"),
        [pd.Timestamp(2020, 1, 1, tz="UTC")] * 2
        + [pd.Timestamp(2021, 1, 1, tz="UTC")] * 2
        + [pd.NaT] * 2,
        *(
            pd.Series([1, 1, 2, 2, None, None], dtype=t)
            for t in ("Int8", "Float32", "int64[pyarrow]", "category", object)
        ),
        *(
            pd.Series([*"aabb", None, None], dtype=t)
            for t in ("str", "string[python]", "category", object)
        ),
        pd.Series([True, True, False, False, None, None], dtype="boolean"),
        pl.Series([1.0, 1.0, 2.0, 2.0, None, NAN]),
        *(
            pl.Series([1, 1, 0, 0, None, None]).cast(t)
            for t in (pl.UInt8, pl.Int128, pl.Boolean, pl.Date, pl.Time, pl.Decimal(9, 2))
        ),
        *(
            pl.Series([*"aabb", None, None], dtype=t)
            for t in (pl.String, pl.Categorical, pl.Enum(["z", "b", "a"]))
        ),
        pa.chunked_array([["a", "a", "b"], ["b", None, None]]),
        pa.array([1.0, 1.0, 2.0, 2.0, NAN, None]).dictionary_encode(),
    ],
)
def test_every_kind_of_missing(feature):
    labels = list("ppqqpq")
    assert ig.information_gain(feature, labels) == near(2 / 3)
    assert ig.split_information(feature, labels) == near(math.log2(3))
    [score] = ig.rank({"x": feature}, labels)
    assert (score.gain, score.missing_share) == (near(2 / 3), near(1 / 3))
    tree = ig.grow({"x": feature}, labels)
    assert tree.nodes.weights.tolist() == [6, 3, 3]
    assert tree.predict_proba({"x": feature})[:, 0] == near([5 / 6, 5 / 6, 1 / 6, 1 / 6, 0.5, 0.5])


@pytest.mark.parametrize("missing", ["discount", "separate"])
@pytest.mark.parametrize("feature", [[None] * 4, [NAN] * 4, pl.Series([None] * 4, dtype=pl.String)])
def test_all_missing(feature, missing):
    assert is_plain_zero(ig.information_gain(feature, PPQQ, missing=missing))
    [score] = ig.rank({"x": feature}, PPQQ, missing=missing)
    assert (score.gain, score.threshold, score.missing_share) == (0, None, 1)


@pytest.mark.parametrize("by", ["gain", "gain_ratio", "gini", "symmetrical_uncertainty"])
def test_a_column_known_in_two_rows_is_not_the_best(by):
    columns = {
        "rare": ["a", *[None] * 98, "b"],
        "fair": list("u" * 40 + "v" * 10 + "u" * 10 + "v" * 40),
    }
    assert ig.rank(columns, list("p" * 50 + "q" * 50), by=by).features == ["fair", "rare"]


def test_being_missing_can_tell_more_than_the_values():
    columns, labels = {"x": [1.5, 2.5, None, None]}, PPQQ
    assert ig.rank(columns, labels)["x"].gain == 0
    assert "Being missing tells more than the values do: x" in str(ig.rank(columns, labels))
    assert ig.rank(columns, labels, missing="separate")["x"].gain == 1


def test_categories_go_by_value():
    assert ig.information_gain([1, "1", 1, "1"], list("pqpq")) == 1
    unused_level = pd.Categorical(list("aabb"), categories=list("zba"))
    for feature in (
        np.array(list("aabb")),
        np.array(list("aabb"), object),
        unused_level,
        [True, True, False, False],
    ):
        [score] = ig.rank({"x": feature}, PPQQ)
        assert (score.kind, score.gain) == ("categorical", 1)


def test_weights_are_copies():
    split = ig.best_split([1, 2, 9], list("pqq"), weights=[1, 0, 1])
    assert (split.threshold, split.gain) == (5, 1)
    frame = ig.read("example:watermelon_2.0a").drop("编号")
    copies = np.arange(17) % 4
    weighted = ig.rank(frame, weights=copies).to_dict()
    assert (
        weighted["features"] == ig.rank(frame[np.arange(17).repeat(copies)]).to_dict()["features"]
    )


def test_weights_that_average_below_one_are_shares():
    assert ig.rank({"x": list("aabb")}, PPQQ, weights=[0.125, 0.125, 0.25, 0.5]).classes == {
        "p": 1,
        "q": 3,
    }


def test_huge_weights_do_not_overflow():
    for measure in (ig.information_gain, ig.gini_index):
        expected = measure([0.5, 1.5, 2.5, 3.5], list("pqpp"))
        assert measure([0.5, 1.5, 2.5, 3.5], list("pqpp"), weights=[2**62] * 4) == pytest.approx(
            expected
        )
