"""Text, rules, diagrams, dicts and paths."""

import html
import json
import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pygraphviz
import pytest

import infogain as ig
from infogain.render.trees.formats import FORMATS
from infogain.render.values import printable
from tests.solution.awkward import NAMES, TABLE, VALUES
from tests.support import shared
from tests.tree.tables import ALGORITHMS, deep_tree, random_table

FIGURE_4_8 = """\
Target 好瓜, 17 rows: 是 (8), 否 (9).
Algorithm id3 by information gain, unpruned: 5 leaves, depth 2.
Skipped as identifiers: 编号.

├── 纹理 = 清晰
│   ├── 密度 ≤ 0.3815: 否 (2)
│   └── 密度 > 0.3815: 是 (7)
├── 纹理 = 稍糊
│   ├── 触感 = 硬滑: 否 (4)
│   └── 触感 = 软粘: 是 (1)
└── 纹理 = 模糊: 否 (3)
"""


def test_figure_4_8(command):
    status, out, _ = command("tree", "example:watermelon_3.0")
    assert (status, out[: len(FIGURE_4_8)]) == (0, FIGURE_4_8)
    assert repr(ig.grow("example:watermelon_3.0")).startswith(FIGURE_4_8)


def without_counts(node):
    below = {key: without_counts(child) for key, child in node.get("branches", {}).items()}
    own = {key: value for key, value in node.items() if key != "counts"}
    return own | ({"branches": below} if below else {})


@pytest.mark.parametrize("name", ["zhou_4.4", "zhou_4.8", "zhou_4.9", "li_5.4", "restaurant"])
def test_to_dict_is_the_books(name):
    book = json.loads(shared("textbook/trees.json").read_text("utf-8"))[name]
    algorithm = "cart" if book["criterion"] == "gini_binary" else "id3"
    tree = ig.grow(f"example:{book['table']}", algorithm=algorithm, features=book["column_order"])
    assert without_counts(json.loads(json.dumps(tree.to_dict()))) == book["tree"]


def test_to_dict_keeps_parts_of_rows():
    branches = ig.grow({"x": ["a", "b", None], "y": list("pqp")}).to_dict()["branches"]
    assert branches["b"] == {"label": "q", "counts": {"p": 0.5, "q": 1}}


def holds(premise, row):
    low, name, sign, operand = re.fullmatch(r"(?:(\S+) < )?(\w+) (.) (.+)", premise).groups()
    value = row[name]
    if sign in "=≠∈∉":
        return (str(value) in operand.strip("{}").split(", ")) == (sign in "=∈")
    number = int if name == "huge" else float
    return (value <= number(operand)) == (sign == "≤") and (not low or number(low) < value)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_exactly_one_rule_fits_each_row_and_gives_its_class(algorithm):
    train, test = (
        random_table(seed, 400, holes=0, words="abcdefgh").drop("day", "moment") for seed in (0, 1)
    )
    tree = ig.grow(train, algorithm=algorithm)
    rules = re.findall(r"^IF (.+) THEN y = (\w+)  \(support (\d+)", tree.export("rules"), re.M)
    assert len(rules) == tree.n_leaves
    assert sum(int(support) for *_, support in rules) == len(train)
    for row, label in zip(test.head(60).rows(named=True), tree.predict(test), strict=False):
        assert [c for ifs, c, _ in rules if all(holds(p, row) for p in ifs.split(" AND "))] == [
            label
        ]


def test_thresholds_are_printed_in_full():
    for x, text in [
        ([0.0011, 0.0012, 0.0016, 0.0017], "0.0014"),
        ([0, 1 / 3, 0.5, 1], "0.41666666666666663"),
    ]:
        tree = ig.grow({"x": x, "y": list("ppqq")})
        for format in FORMATS:
            assert text in tree.export(format)


@pytest.mark.parametrize("format", ["text", "rules", "sql", "dot", "mermaid"])
def test_every_export_names_the_tree_and_says_how_holes_go(format):
    tree = ig.grow("example:watermelon_3.0", algorithm="c4.5")
    words = {"en": ["pessimistic", "missing value"], "zh": ["悲观剪枝", "缺失"]}
    for lang, own in words.items():
        for word in ["好瓜", "是", "否", "c4.5", "编号", *own]:
            assert word in tree.export(format, lang=lang)


@pytest.mark.parametrize("name", NAMES)
def test_awkward_text_stays_text(name):
    tree = ig.grow(TABLE, features=[name])
    for text in (repr(tree), *(tree.export(f) for f in ("text", "rules", "dot", "mermaid"))):
        assert "\x1b" not in text
    assert set(re.findall(r"<(\w+)", tree._repr_html_())) <= {"pre", "span"}

    svg = pygraphviz.AGraph(string=tree.export("dot")).draw(format="svg", prog="dot").decode()
    drawn = [html.unescape(text) for text in re.findall(r"<text[^>]*>(.*?)</text>", svg)]
    labels = re.findall(r'"(.*?)"', re.sub(r"%%.*", "", tree.export("mermaid")))
    assert not re.search(r"[<>`$*|\[\]]", "".join(labels))
    decoded = [re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) for label in labels]
    for shown in (drawn, decoded):
        assert {printable(name), *(VALUES if name == NAMES[0] else ())} <= set(shown)


def test_a_number_and_its_text_are_told_apart():
    text = ig.grow({"x": [1, "1", 1, "1"], "y": list("pqpq")}).export("text")
    assert '├── x = 1: p (2)\n└── x = "1": q (2)' in text


def test_very_many_empty_branches_are_shown_as_one():
    levels = pl.Enum([f"v{n}" for n in range(100)])
    frame = pl.DataFrame({"x": pl.Series(["v3", "v7"] * 4, dtype=levels), "y": list("pq") * 4})
    tree = ig.grow(frame, algorithm="c4.5")
    assert "└── x = (any other): p (0)" in tree.export("text")
    assert "IF x ∉ {v3, v7} THEN y = p" in tree.export("rules")
    assert len(tree.to_dict()["branches"]) == tree.n_leaves == 100


def test_nothing_recurses_on_depth(tmp_path):
    tree, table = deep_tree()
    assert tree.depth == 1099
    for format in ("text", "rules", "dot", "mermaid"):
        assert tree.export(format).count("\n") > 1100
    assert "Shortened" in repr(tree)
    assert "Shortened" in tree._repr_html_()
    assert repr(tree).count("\n") < 130
    assert tree.to_dict()["feature"] == "x"
    assert max(len(tree.path([x]).steps) for x in (0, 1099)) == 1100
    tree.save(tmp_path / "deep.json")
    for copy in (ig.load(tmp_path / "deep.json"), pickle.loads(pickle.dumps(tree))):
        assert copy.predict(table).tolist() == table["y"]


def test_path_of_a_complete_row_in_any_container():
    frame = ig.read("example:watermelon_3.0").drop("好瓜")
    tree, pandas = ig.grow("example:watermelon_3.0"), pd.DataFrame(frame.to_dict(as_series=False))
    rows = [frame.head(1), frame.row(0), frame.row(0, named=True), pandas.iloc[0], pandas.values[0]]
    for row in [*rows, next(pandas.itertuples()), [frame.row(0)]]:
        assert str(tree.path(row)) == (
            "纹理 = 清晰\n密度 > 0.3815 (it is 0.697): 是 (7)\nSo 好瓜 = 是: 是 100.0%."
        )
    with pytest.raises(ig.InputError, match="one row"):
        tree.path(frame)


def test_path_forks_at_a_hole_and_stops_at_an_unseen_value():
    tree = ig.grow({"x": list("aaabb"), "y": list("qqqpp")})
    assert str(tree.path({"x": None})).splitlines() == [
        "x is missing, so the row follows every branch:",
        "• x = a: q (3) [60.0% of the row]",
        "• x = b: p (2) [40.0% of the row]",
        "So y = q: q 60.0%, p 40.0%.",
    ]
    assert "x = z was never seen in training" in str(tree.path({"x": "z"}))
    assert "未出现过" in tree.path({"x": "z"}).render("zh")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_paths_ends_add_up_to_the_probabilities(algorithm):
    tree = ig.grow(random_table(0), algorithm=algorithm)
    for row in random_table(1, rows=15, words="abcz").rows(named=True):
        path = tree.path(row)
        ends = [step for step in path.steps if step.outcome in ("leaf", "unseen", "empty")]
        shares = sum(step.share * step.branch.counts / step.branch.weight for step in ends)
        assert shares == pytest.approx([path.probabilities[c] for c in tree.summary.classes])
        assert np.isclose(shares.sum(), 1)
        assert str(path).splitlines()[-1].startswith(f"So y = {path.label}")
