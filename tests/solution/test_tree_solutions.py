import json
from dataclasses import replace

import numpy as np
import pytest

import infogain as ig
from infogain.solution.tree_steps import NodeStep, PruningStep
from infogain.solution.trees import explain_tree
from tests.solution.reading import flat, lines_that_do_not_add_up, results
from tests.support import shared

BOOK_TREES = [
    *(f"zhou_4.{figure}" for figure in range(4, 11)),
    *["li_5.3", "li_5.4", "weather_nominal", "weather_numeric", "buys_computer", "restaurant"],
    *["holdout_table_order_pre", "holdout_table_order_post"],
]


def nodes_of(solution):
    return [step for step in solution.steps if isinstance(step, NodeStep)]


def book_solution(name):
    book = json.loads(shared("textbook/trees.json").read_text("utf-8"))[name]
    table, pruning = f"example:{book['table']}", book["pruning"]
    tree = ig.grow(
        table,
        algorithm="cart" if book["criterion"] == "gini_binary" else "id3",
        features=book["column_order"],
        prune=pruning,
        validation="example:watermelon_2.0_validation" if pruning else None,
    )
    return book, explain_tree(tree, table)


@pytest.mark.parametrize("name", BOOK_TREES)
def test_scores_and_ties_are_the_books(name):
    book, solution = book_solution(name)
    worked = [
        (
            step.feature,
            sorted(step.comparison.winners),
            round(getattr(step.comparison.results[0].measures, measure), 9),
        )
        for measure in ["gini_index" if name == "li_5.4" else "gain"]
        for step in nodes_of(solution)
    ]
    for node in book["nodes"]:
        if "feature" in node:
            tied = sorted(node.get("tied_features", [node["feature"]]))
            assert (node["feature"], tied, round(node["score"], 9)) in worked
    assert not lines_that_do_not_add_up(str(solution), 3)
    assert "结点" in replace(solution, lang="zh").render("latex")


@pytest.mark.parametrize("name", ["zhou_4.6", "zhou_4.7", *BOOK_TREES[-2:]])
def test_pruning_steps_are_the_books(name):
    book, solution = book_solution(name)
    [pruning] = [step for step in solution.steps if isinstance(step, PruningStep)]
    found = [(v.feature, v.as_leaf, v.as_split, v.result == "kept") for v in pruning.verdicts]
    assert found == [
        (s["feature"], s["correct_as_leaf"], s["correct_as_split"], s["result"] == "split")
        for s in book["pruning_steps"]
    ]
    assert "3/7 = 42.9%" in str(solution)


def test_rows_without_a_value_are_shared_out():
    text = flat(str(book_solution("zhou_4.9")[1]))
    assert "7/15, 5/15, 3/15" in text
    assert "{1, 2, 3, 4, 5, 6, 8 (×7/15), 10 (×7/15), 15}" in text


def test_an_empty_branch_and_a_class_tie():
    text = flat(str(book_solution("restaurant")[1]))
    assert "Type = French: no rows. It takes the majority class of the node above: leaf Yes" in text
    assert "The classes tie, and the first is taken" in text


def test_c45_charges_for_thresholds_and_lowers_them():
    table = "example:weather_numeric"
    text = str(explain_tree(ig.grow(table, algorithm="c4.5"), table))
    assert results(text)["Gain′(D, humidity, 77.5)"] == 0.771  # 0.971 − (log₂2)/5
    assert "nearest value in the training table, 75" in flat(text)
    assert "too few rows" in text
    assert not lines_that_do_not_add_up(text, 3)


@pytest.mark.parametrize(
    ("columns", "options", "reason"),
    [
        ({"a": list("uuuuuu")}, {}, "No feature has a test to offer"),
        ({"a": list("uuuvvv")}, {"max_depth": 0}, "The greatest depth is reached"),
        ({"a": list("uuuvvv")}, {"min_leaf": 4}, "There are too few rows"),
        ({"a": list("uuuvvv")}, {"min_gain": 0.9}, "No test gains enough"),
        ({"a": list("uuuvvv")}, {"algorithm": "c4.5"}, "would get no more training rows right"),
        ({"a": list("uuuvvv")}, {"ccp_alpha": 0.5}, "1 a 1.150 1.459 prune"),
    ],
)
def test_why_a_node_is_a_leaf(columns, options, reason):
    labels = list("pppppq")
    assert reason in flat(str(explain_tree(ig.grow(columns, labels, **options), columns, labels)))


@pytest.mark.parametrize("seed", range(12))
def test_the_winner_shown_is_the_trees_own_test(seed):
    rng = np.random.default_rng(seed)
    labels, holes = rng.integers(0, 3, 120), rng.random((3, 120)) < 0.1 * (seed % 2)
    table = {
        "x": np.where(holes[0], np.nan, rng.normal(labels).round(1)),
        "c": np.where(holes[1], None, (labels + rng.integers(0, 4, 120)).astype(str)),
        "d": np.where(holes[2], None, rng.choice(list("uvw"), 120)),
    }
    weights = rng.integers(0, 4, 120) if seed > 5 else None
    algorithm = ["id3", "c4.5", "cart"][seed % 3]
    tree = ig.grow(table, labels, algorithm=algorithm, min_leaf=1 + seed // 3, weights=weights)
    solution = explain_tree(tree, table, labels, weights=weights)
    assert nodes_of(solution)
    for step in nodes_of(solution):
        assert step.comparison.results[0].feature == step.comparison.winners[0] == step.feature
        assert sum(child.group.size for child in step.children) == pytest.approx(step.whole.size)
    assert not lines_that_do_not_add_up(str(solution), 3)


def test_a_tree_without_its_pruning_record_says_so():
    table = "example:watermelon_2.0_train"
    tree = ig.grow(table, validation="example:watermelon_2.0_validation")
    text = flat(str(explain_tree(replace(tree, history=None), table)))
    assert "does not keep the record of its pruning" in text
    assert "Its subtree was pruned" in text


def test_other_rows_are_refused():
    tree = ig.grow("example:watermelon_2.0")
    with pytest.raises(ig.InputError, match="rows that it was grown from"):
        explain_tree(tree, "example:watermelon_2.0_train")
    melons = ig.read("example:watermelon_2.0")
    assert "Gain(D, 纹理) = 0.381" in str(explain_tree(tree, melons.reverse()))
    with pytest.raises(ig.InputError, match="no column named"):
        explain_tree(tree, melons.drop("纹理"))


def test_closing_rules_keep_only_the_tightest_bounds():
    data = {"x": [1, 2, 3, 4, 5, 6], "y": list("ppqqpp")}
    closing = ig.grow(data).explain(data, lang="en").render("text").splitlines()[-3:]
    assert "2.5 < x ≤ 4.5" in closing[1]
    assert "x > 4.5" in closing[2]
    assert "2.5" not in closing[2]


def test_c45_says_why_a_numeric_feature_drops_out():
    data = "example:weather_numeric"
    text = " ".join(str(ig.grow(data, algorithm="c4.5").explain(data, lang="en")).split())
    assert "charge for choosing its threshold: temperature, humidity." in text
    assert "cannot split the rows here: temperature" not in text
