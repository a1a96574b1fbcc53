import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

import infogain as ig
from infogain.sklearn import GainSelector, TreeClassifier


@parametrize_with_checks([TreeClassifier(), TreeClassifier("id3"), TreeClassifier("cart")])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.fixture
def raw():
    """Text and holes, and labels that follow from both columns."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"colour": rng.choice(list("rgb"), 200), "size": rng.normal(size=200)})
    y = np.where((X["colour"] == "r") | (X["size"] > 0.8), "yes", "no")
    return X.mask(rng.random(X.shape) < 0.03), y


def test_raw_frames_in_meta_estimators(raw):
    pipeline = make_pipeline(GainSelector(k=2), TreeClassifier())
    for model in (
        GridSearchCV(pipeline, {"treeclassifier__algorithm": ["c4.5", "cart"]}, cv=3),
        BaggingClassifier(TreeClassifier(), n_estimators=5, random_state=0),
    ):
        assert model.fit(*raw).score(*raw) > 0.95


def test_boosted_stumps_beat_one_stump(raw):
    X, y = raw
    X = X.assign(colour=X["colour"].map({"r": 1, "g": 0, "b": 2})).fillna(0)
    stump = TreeClassifier(max_depth=1, categorical=[0])
    boosted = AdaBoostClassifier(stump, n_estimators=10, random_state=0).fit(X, y)
    assert boosted.score(X, y) > 0.95 > stump.fit(X, y).score(X, y)


def test_a_tie_goes_to_the_first_sorted_class_also_when_saved(tmp_path):
    model = TreeClassifier().fit([[0], [0]], ["q", "p"])
    model.tree_.save(tmp_path / "model.json")
    for tree in (model, ig.load(tmp_path / "model.json")):
        assert tree.predict([[0]]).tolist() == ["p"]


def test_importances_are_scikit_learns():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 4)).astype(np.float32)
    y = X[:, 0] + X[:, 2] + rng.normal(size=400) > 0
    own, theirs = TreeClassifier("cart", max_depth=2), DecisionTreeClassifier(max_depth=2)
    assert own.fit(X, y).feature_importances_ == pytest.approx(
        theirs.fit(X, y).feature_importances_
    )


def test_identifiers_are_skipped_and_named(raw):
    X, y = raw
    with pytest.warns(UserWarning, match="user_id"):
        model = TreeClassifier().fit(X.assign(user_id=range(200)), y)
    assert model.feature_importances_[2] == 0


def test_many_small_classes_are_classes():
    y = np.arange(90) % 30
    assert TreeClassifier("cart").fit(y[:, None], y).predict(y[:, None]).tolist() == y.tolist()
