"""The textbooks' trees, and those of Weka's J48 on the UCI tables."""

import json

import numpy as np
import pytest

import infogain as ig
from infogain.kernels.trees.raising import MADE_LEAF
from tests.support import UCI_TABLES, shared

TEXTBOOK_TREES = [
    *(f"zhou_4.{figure}" for figure in range(4, 11)),
    "li_5.3", "li_5.4", "weather_nominal", "weather_numeric", "buys_computer", "restaurant",
    "holdout_table_order", "holdout_table_order_pre", "holdout_table_order_post",
]  # fmt: skip


def as_in_the_book(tree, node=0):
    nodes, label = tree.nodes, {"label": tree.summary.classes[tree.predictor.node_classes[node]]}
    if not nodes.n_children[node]:
        return label
    feature = tree.features[nodes.feature[node]]
    below = [as_in_the_book(tree, child) for child in nodes.children(node)]
    if feature.categories is None:
        test = {
            "threshold": nodes.threshold[node],
            "branches": dict(zip(("<=", ">"), below, strict=True)),
        }
    elif nodes.subset(node).size:
        [value] = feature.categories[nodes.subset(node)]
        test = {"value": value, "branches": dict(zip(("==", "!="), below, strict=True))}
    else:
        filled = zip(feature.categories[nodes.value[nodes.children(node)]], below, strict=True)
        test = {"branches": dict.fromkeys(feature.categories, label) | dict(filled)}
    return {"feature": feature.name} | test


@pytest.mark.parametrize("name", TEXTBOOK_TREES)
def test_textbook_tree(engine, name):
    book = json.loads(shared("textbook/trees.json").read_text("utf-8"))[name]
    held_out = "validation" in book and ig.read(f"example:{book['validation']['file']}")
    tree = ig.grow(
        f"example:{book['table']}",
        algorithm="cart" if book["criterion"] == "gini_binary" else "auto",
        features=book["column_order"],
        prune=book["pruning"],
        validation=held_out if book["pruning"] else None,
    )
    assert as_in_the_book(tree) == book["tree"]
    if "validation" in book:
        right = held_out["编号"].to_numpy()[tree.predict(held_out) == held_out["好瓜"].to_numpy()]
        assert [str(row) for row in right] == book["validation"]["correct_ids"]
    if book["pruning"]:
        grown = tree.history.grown
        assert [
            (
                tree.features[grown.feature[d["node"]]].name,
                d["as_leaf"],
                d["as_split"],
                d["result"] == MADE_LEAF,
            )
            for d in tree.history.decisions
        ] == [
            (
                step["feature"],
                step["correct_as_leaf"],
                step["correct_as_split"],
                step["result"] == "leaf",
            )
            for step in book["pruning_steps"]
        ]


def uci(name):
    """The table, the expected results, and the keywords that make identifiers count as in Weka."""
    expected = json.loads(shared(f"uci/expected/{name}.json").read_text())
    nominal = [feature["name"] for feature in expected["features"] if feature["type"] == "nominal"]
    keywords = {"target": expected["target"], "algorithm": "c4.5", "categorical": nominal}
    return ig.read(shared(f"uci/data/{name}.arff")), expected, keywords


def assert_same_as_j48(tree, classes, j48, node=0):
    nodes, counts = (
        tree.nodes,
        dict(zip(tree.summary.classes, tree.nodes.counts[node], strict=True)),
    )
    assert [counts.get(name, 0) for name in classes] == pytest.approx(j48["weights"], abs=1e-9)
    if "feature" not in j48:
        assert not nodes.n_children[node]
        return
    assert tree.features[nodes.feature[node]].name == j48["feature"]
    if "threshold" in j48:
        assert nodes.threshold[node] == j48["threshold"]
    children = {nodes.value[child]: child for child in nodes.children(node)}
    for value, branch in enumerate(j48["branches"]):
        if value in children:
            assert_same_as_j48(tree, classes, branch["node"], children[value])
        else:
            assert not any(branch["node"]["weights"])


@pytest.mark.parametrize(("key", "prune"), [("j48", "auto"), ("j48_unpruned", None)])
@pytest.mark.parametrize("name", UCI_TABLES)
def test_j48_tree(name, key, prune):
    frame, expected, keywords = uci(name)
    j48 = expected["corrected"].get(key, expected[key])
    tree = ig.grow(frame, prune=prune, **keywords)
    assert_same_as_j48(tree, expected["classes"], j48["tree"])
    assert tree.n_leaves == j48["leaves"]
    assert tree.predict(frame).tolist() == [
        expected["classes"][i] for i in j48["training_predictions"]
    ]


@pytest.mark.parametrize("name", UCI_TABLES)
def test_j48_folds(name):
    frame, expected, keywords = uci(name)
    j48 = expected["corrected"].get("cv", expected["cv"])["j48"]
    for fold in range(10):
        held_out = np.arange(len(frame)) % 10 == fold
        tree, test = ig.grow(frame.filter(~held_out), **keywords), frame.filter(held_out)
        correct = (tree.predict(test) == test[expected["target"]].to_numpy()).sum()
        assert (correct, tree.n_leaves) == (j48["fold_correct"][fold], j48["fold_leaves"][fold])
