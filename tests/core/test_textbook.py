"""Every measure of every textbook table, against values worked out to 50 digits."""

import json
from fractions import Fraction

import polars as pl
import pytest

import infogain as ig
from infogain.files import EXAMPLES
from tests.support import shared


def close(value):
    return pytest.approx(value, abs=1e-12)


def nodes_of(name):
    """The whole table and its listed subsets, as (frame, target, weights, expected values)."""
    expected = json.loads(shared("textbook/expected.json").read_text("utf-8"))[name]
    frame = ig.read(f"example:{name}")
    yield frame, expected["target"], None, expected
    for subset in expected["subsets"]:
        share = {row: float(Fraction(w)) for row, w in subset["weights"].items()}
        ids = frame[expected["id_column"]] if expected["id_column"] else range(1, len(frame) + 1)
        yield frame, expected["target"], [share.get(str(row), 0.0) for row in ids], subset


@pytest.mark.parametrize(
    "name", [name for name in EXAMPLES if not name.endswith(("train", "validation"))]
)
def test_measures(engine, name):
    for frame, target, weights, expected in nodes_of(name):
        labels = frame[target]
        assert ig.entropy(labels, weights=weights) == close(expected["entropy"])
        assert ig.gini(labels, weights=weights) == close(expected["gini"])
        ranking = ig.rank(frame, target, weights=weights)
        for feature, right in expected["features"].items():
            continuous = "thresholds" in right
            pair = (frame[feature], labels)
            options = {"weights": weights, "kind": "numeric" if continuous else None}
            for function, attribute, value in [
                (ig.information_gain, "gain", right["gain"]),
                (ig.conditional_entropy, "conditional_entropy", right["conditional_entropy"]),
                (
                    ig.split_information,
                    "split_information",
                    right.get("split_info_c45", right["split_info"]),
                ),
                (
                    ig.gain_ratio,
                    "gain_ratio",
                    right.get("gain_ratio_c45", right["gain_ratio"]) or 0,
                ),
                (
                    ig.gini_index,
                    "gini_index",
                    (right["best_binary"] if continuous else right)["gini_index"],
                ),
            ]:
                assert function(*pair, **options) == close(value), (feature, attribute)
                assert getattr(ranking[feature], attribute) == close(value), (feature, attribute)
            if continuous:
                curve = ig.gain_curve(*pair, weights=weights)
                assert ranking[feature].threshold == curve.best.threshold == right["threshold"]
                assert curve.thresholds.tolist() == [
                    cut["threshold"] for cut in right["thresholds"]
                ]
                assert curve.gains == close([cut["gain"] for cut in right["thresholds"]])


def test_six_rows():
    feature, labels = ["alpha"] * 4 + ["beta"] * 2, list("AAABBB")
    assert ig.entropy(labels) == 1
    assert round(ig.conditional_entropy(feature, labels), 4) == 0.5409
    assert round(ig.information_gain(feature, labels), 4) == 0.4591


def test_watermelon():
    ranking = ig.rank("example:watermelon_3.0")
    assert [(s.feature, round(s.gain, 3), s.threshold) for s in ranking[:2]] == [
        ("纹理", 0.381, None),
        ("含糖率", 0.349, 0.126),
    ]
    assert (round(ranking["密度"].gain, 3), ranking["密度"].threshold) == (0.262, 0.3815)
    assert [s.feature for s in ranking if s.identifier] == [ranking[-1].feature] == ["编号"]


def test_shipped_examples_are_the_textbook_tables():
    for name in EXAMPLES:
        shipped = pl.read_csv(EXAMPLES[name].path, infer_schema=False)
        assert shipped.equals(pl.read_csv(shared(f"textbook/{name}.csv"), infer_schema=False))
