"""Cuts and scores against Weka's, on the UCI tables."""

import json
from functools import cache

import numpy as np
import pytest

import infogain as ig
from tests.support import UCI_TABLES, shared


@cache
def table_and_answers(name):
    answers = json.loads(shared(f"uci/expected/{name}.json").read_text())
    return ig.read(shared(f"uci/data/{name}.arff")), answers


@pytest.mark.parametrize("penalty", ["rows", "candidates"])
@pytest.mark.parametrize("name", UCI_TABLES)
def test_cuts(name, penalty):
    table, answers = table_and_answers(name)
    binning = ig.bins(table, answers["target"], penalty=penalty)
    for feature, theirs in answers["mdl_cuts"][penalty].items():
        ours = ig.mdl_cuts(table[feature], table[answers["target"]], penalty=penalty)
        assert binning[feature].cuts == ours
        # Our midpoint is the decimal one, and theirs the sum of two floats, halved.
        assert len(ours) == len(theirs), feature
        values = table[feature].drop_nulls().to_numpy().astype(float)
        for our, their, pair in zip(ours, theirs, binning[feature].neighbours, strict=True):
            assert abs(our - their) <= 2 * np.spacing(np.abs(pair).max().astype(float))
        assert np.array_equal(np.searchsorted(ours, values), np.searchsorted(theirs, values))


@pytest.mark.parametrize("name", UCI_TABLES)
def test_scores(name):
    table, answers = table_and_answers(name)
    ranking = ig.rank(
        table, answers["target"], cuts="mdl", penalty="candidates", missing="separate"
    )
    for measure, theirs in answers["scores"]["missing_separate"].items():
        ours = {s.feature: getattr(s, measure.removeprefix("info_")) for s in ranking}
        assert ours == pytest.approx(theirs, abs=1e-9)
