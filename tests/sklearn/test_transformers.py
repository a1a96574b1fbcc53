import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import infogain as ig
from infogain.sklearn import GainSelector, MDLDiscretizer, TreeClassifier, gain_scores

ESTIMATORS = [MDLDiscretizer(), *(GainSelector(2, method=m) for m in ("gain", "jmi", "mrmr"))]
pytestmark = pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")


@estimator_checks.parametrize_with_checks(ESTIMATORS)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS[:2], ids=repr)
@pytest.mark.parametrize(
    "check",
    [
        "check_dataframe_column_names_consistency",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_get_feature_names_out_error",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_global_output_transform_pandas",
        "check_set_output_transform_polars",
    ],
)
def test_checks_of_names_and_output(estimator, check):
    getattr(estimator_checks, check)(type(estimator).__name__, estimator)


@pytest.fixture
def raw():
    rng = np.random.default_rng(0)
    age, city = rng.integers(18, 80, 400).astype(float), rng.choice(["Oslo", "北京", None], 400)
    day = np.datetime64("2024-01-01") + rng.integers(100, size=400)
    y = np.where((age > 60) | (city == "Oslo") | (day > np.datetime64("2024-03-20")), "yes", "no")
    age[::20] = np.nan
    columns = {
        "user": [f"u{i}" for i in range(400)],
        "noise": rng.normal(size=400),
        "age": age,
        "city": pd.Categorical(city),
        "day": day,
    }
    return pd.DataFrame(columns, index=np.arange(400) * 2), y


@pytest.mark.parametrize("method", ["gain", "adjusted", "jmi", "mrmr"])
def test_selector_skips_identifiers_and_keeps_types(raw, method):
    frame, y = raw
    selector = GainSelector(3, method=method).set_output(transform="pandas")
    with pytest.warns(UserWarning, match="skipped as identifiers: 'user'"):
        kept = selector.fit_transform(frame, y)
    pd.testing.assert_frame_equal(kept, frame[["age", "city", "day"]])
    assert (selector.identifiers_, selector.scores_[0]) == (["user"], 0)
    assert selector.set_output(transform="default").transform(frame).shape == (400, 3)


@pytest.mark.filterwarnings("ignore:skipped")
@pytest.mark.parametrize("output", ["pandas", "polars"])
@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas])
def test_both_in_a_pipeline(raw, convert, output):
    frame, y = raw
    steps = make_pipeline(GainSelector(3), MDLDiscretizer()).set_output(transform=output)
    out = pickle.loads(pickle.dumps(steps.fit(convert(frame), y))).transform(convert(frame))
    assert list(out.columns) == ["age", "city", "day"]
    assert steps[1].cuts_[0] == [60.5]
    expected = np.where(frame["age"].isna(), 2, frame["age"] > 60)
    assert out["age"].to_list() == expected.tolist()


@pytest.mark.filterwarnings("ignore:skipped")
def test_all_never_includes_an_identifier_or_the_target(raw):
    frame, y = raw
    frame["y"] = y
    selector = GainSelector("all").fit(frame, frame["y"])
    assert selector.get_feature_names_out().tolist() == ["noise", "age", "city", "day"]
    assert "user" in GainSelector(1, categorical=["user"]).fit(frame, y).get_feature_names_out()


@pytest.mark.filterwarnings("ignore:skipped")
@pytest.mark.parametrize("estimator", [MDLDiscretizer(), GainSelector(method="jmi")], ids=repr)
def test_a_saved_model_holds_no_rows(raw, estimator):
    frame, y = raw
    saved = pickle.dumps(estimator.fit(frame, y))
    assert b"u399" not in saved
    assert frame["noise"].to_numpy()[7].tobytes() not in saved


@pytest.mark.filterwarnings("ignore:skipped")
def test_a_table_of_identifiers_keeps_its_rows():
    frame = pl.DataFrame({"id": range(8), "user_id": range(8)})
    assert GainSelector().fit_transform(frame, list("pq") * 4).shape == (8, 0)


def test_gain_scores_in_select_k_best(raw):
    frame, y = raw
    X = frame[["noise", "age"]].fillna(0).to_numpy()
    best = SelectKBest(gain_scores, k=1).fit(X, y)
    assert best.get_support().tolist() == [False, True]
    assert best.scores_.tolist() == [ig.best_split(x, y).gain for x in X.T]


def test_new_values_find_their_bins():
    X = pd.DataFrame({"x": [1, 2] * 10, "c": ["a", "b"] * 10, "empty": np.nan})
    new = pd.DataFrame(
        {"x": [-np.inf, 1.5, 1.6, None], "c": ["b", "a", "z", None], "empty": [1, 2, 3, None]}
    )
    y = [0, 1] * 10
    assert MDLDiscretizer().fit(X, y).transform(new).T.tolist() == [
        [0, 0, 1, 2], [1, 0, 2, 2], [1, 1, 1, 1]
    ]  # fmt: skip
    woe = MDLDiscretizer(encode="woe", positive=1).fit(X, y).transform(new) / np.log(20)
    assert pytest.approx(np.array([[1, 1, -1, 0], [-1, 1, 0, 0], [0, 0, 0, 0]])) == woe.T


@pytest.mark.parametrize(
    "values",
    [
        np.array([2**53, 2**53 + 1]),
        np.array([2**63 + 5, 2**63 + 6], np.uint64),
        np.array(["2024-01-01", "2024-01-02"], "M8[s]"),
        np.array([1.0000000000000002, 1.0000000000000004]),
    ],
)
def test_bins_are_found_in_the_columns_own_type(values):
    X, y = pd.DataFrame({"x": np.repeat(values, 10)}), np.repeat([0, 1], 10)
    assert MDLDiscretizer().fit_transform(X, y)[:, 0].tolist() == y.tolist()


def test_a_list_keeps_numbers_beside_text():
    X, y = [[i, "ab"[i % 2]] for i in range(20)], [i > 9 for i in range(20)]
    assert MDLDiscretizer().fit(X, y).cuts_ == [[9.5], []]


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (GainSelector(0), "k must be a whole number"),
        (GainSelector(method="JMI"), "method must be one of"),
        (MDLDiscretizer(penalty="weka"), "penalty must be one of"),
        (MDLDiscretizer(encode="woe"), "needs two classes"),
    ],
)
def test_bad_settings(estimator, message):
    with pytest.raises(ig.InputError, match=message):
        estimator.fit([[1], [2], [3]], list("pqr"))


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
def test_the_next_step_sees_names_and_types_without_set_output(convert):
    frame = pd.DataFrame({
        "flat": 0.5,
        "serial": [2**53, 2**53 + 1] * 10,
        "day": pd.date_range("2024-01-01", periods=20),
        "wait": pd.to_timedelta(range(20), "h"),
    })  # fmt: skip
    steps = make_pipeline(GainSelector(3), TreeClassifier()).fit(convert(frame), [0, 1] * 10)
    assert steps[1].tree_.inputs.names == ["serial", "day", "wait"]
    assert '"serial" <= 9007199254740992' in steps[1].tree_.export("sql")


@pytest.mark.parametrize("by", ["gain_ratio", "gini", "symmetrical_uncertainty"])
def test_selector_takes_every_score_of_rank(raw, by):
    frame, y = raw[0].drop(columns="user"), raw[1]
    picked = frame.columns[GainSelector("all", method=by).fit(frame, y).selected_]
    assert picked.tolist() == ig.rank(frame, y, by=by).features


def test_discretizer_matches_values_as_a_tree_does():
    frame = pd.DataFrame({"zip": [7, 8] * 10, "age": [20.0, 60.0] * 10})
    step = MDLDiscretizer(categorical="zip").fit(frame, [0, 1] * 10)
    as_text = pd.DataFrame({"zip": ["8", "7", "9"], "age": ["61", "NA", "19.5"]})
    assert step.transform(as_text).tolist() == [[1, 1], [0, 2], [2, 0]]
    with pytest.raises(ig.InputError, match="code it as in training"):
        step.transform(as_text.assign(zip=["a", "b", "c"]))


def test_numbered_columns_match_by_their_numbers():
    frame, y = pd.DataFrame({0: [0.0, 1.0] * 10, 1: 5.0}), [0, 1] * 10
    assert TreeClassifier().fit(frame, y).predict(frame[[1, 0]]).tolist() == y


@pytest.mark.parametrize("mask", [[False, True], np.array([False, True])])
def test_a_mask_is_not_taken_for_positions(mask):
    with pytest.raises(ig.InputError, match="not by True and False"):
        MDLDiscretizer(categorical=mask).fit(np.eye(2), [0, 1])
