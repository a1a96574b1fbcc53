import json
import subprocess
import sys

import pytest

import infogain as ig
from tests.solution.reading import flat, lines_that_do_not_add_up, results, table_after
from tests.support import shared

MELONS = "example:watermelon_3.0"


def test_six_rows_shows_every_quantity(command):
    status, text, _ = command("explain", "example:six_rows", "--digits", 4)
    assert status == 0
    for line in [
        "A 3 3/6 0.5000",
        "= 0.5000 + 0.5000 = 1.0000",
        "特征1 = alpha: D¹ = {1, 2, 3, 4}; classes A (3), B (1)",
        "D¹ 3 1 4/6 0.8113 0.5409",
        "D² 0 2 2/6 0.0000 0.0000",
        "By convention, 0·log₂0 = 0.",
        "= 1.0000 − 0.5409 = 0.4591",
        "特征1 categorical 0.4591 ← best 特征3 categorical 0.0817 特征2 categorical 0.0000",
        "特征1 has the greatest information gain",
    ]:
        assert line in flat(text)
    assert "-0.0" not in text
    assert "−0.0" not in text


def test_density_at_its_first_cut(command):
    _, text, _ = command("explain", MELONS, "--feature", "密度", "--threshold", 0.244)
    others = ", ".join(str(row) for row in range(1, 18) if row != 10)
    for line in [
        "D⁻ = {10}",
        f"D⁺ = {{{others}}}",
        "8/17·log₂(8/17) + 9/17·log₂(9/17)",
        "1/17 × 0.000 + 16/17 × 1.000",
        "0.998 − 0.941 = 0.056 Rounding: the figures shown give 0.057",
        "0.3515 3 14 0.186",
        "0.3815 4 13 0.262 ← best",
        "equation 4.8",
    ]:
        assert line in flat(text)


@pytest.mark.parametrize("by", ["gain", "gini"])
def test_every_candidate_of_density(by):
    expected = json.loads(shared("textbook/expected.json").read_text("utf-8"))
    cuts = expected["watermelon_3.0"]["features"]["密度"]["thresholds"]
    text = ig.explain(MELONS, feature="密度", by=by, digits=12).render("markdown")
    rows = table_after(text, "The candidates compared")
    assert [float(row[1]) for row in rows] == [cut["threshold"] for cut in cuts]
    figures = [cut["gain" if by == "gain" else "gini_index"] for cut in cuts]
    assert [float(row[4]) for row in rows] == pytest.approx(figures, abs=1e-12)


@pytest.mark.parametrize(
    ("threshold", "remark"),
    [
        (0.381, "0.381 is the candidate 0.3815, shortened"),
        ("0.382", "0.382 is the candidate 0.3815, shortened"),
        (0.36, "0.36 is not a candidate, but it splits the rows as the candidate 0.3815"),
        (0.3815, "The cut at t = 0.3815 密度 ≤ 0.3815"),
    ],
)
def test_a_threshold_finds_its_candidate(threshold, remark):
    text = str(ig.explain(MELONS, feature="密度", threshold=threshold))
    assert remark in flat(text)
    assert results(text)["Gain(D, 密度, 0.3815)"] == 0.262


def test_all_thresholds_are_worked():
    text = str(ig.explain(MELONS, feature="密度", threshold="all"))
    assert sum(name.startswith("Gain(D, 密度, ") for name in results(text)) == 16


def test_missing_values_follow_equation_4_12():
    text = flat(str(ig.explain("example:watermelon_2.0a", feature="色泽")))
    assert "D̃ = {2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 14, 15, 16, 17}" in text
    assert "ρ = |D̃|/|D| = 14/17 = 0.824" in text
    assert "= 14/17 × 0.306 = 0.252" in text
    assert "equation 4.12" in text


def test_lis_notation_and_terms():
    text = str(ig.explain("example:loan", notation="li", lang="zh", by="gain_ratio"))
    found = results(text)
    assert (found["H(D)"], found["H(D|年龄)"], found["g(D, 有自己的房子)"]) == (0.971, 0.888, 0.420)
    assert "经验条件熵" in text
    assert not any(word in text for word in ["Ent", "Gain", "属性", "增益率"])


def test_the_language_follows_the_locale(monkeypatch):
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    assert "信息增益" in str(ig.explain("example:six_rows"))
    assert "信息增益" not in str(ig.explain("example:six_rows", lang="en"))


def test_ties_are_named():
    table = {"u": list("aaabbbbccccc"), "v": list("aaaccccbbbbb"), "x": [1, 2, 3] * 4}
    text = flat(str(ig.explain(table, list("ppqpqqqppqqq"), features=["u", "v"])))
    assert "These features tie: u, v. The first in column order is taken. ⇒ u has" in text
    text = flat(str(ig.explain({"x": [1, 2, 3, 1, 2, 3]}, list("pqppqp"))))
    assert "1.5 2 4 0.252 ← best 2 2.5 4 2 0.252 tied" in text


@pytest.mark.parametrize("by", ["gain", "gain_ratio", "gini"])
@pytest.mark.parametrize("name", ["watermelon_3.0", "watermelon_2.0a", "loan", "restaurant"])
def test_lines_add_up_and_fit_a_terminal(name, by):
    from rich.cells import cell_len

    assert not lines_that_do_not_add_up(str(ig.explain(f"example:{name}", by=by)), 3)
    for lang in ("en", "zh"):
        lines = str(ig.explain(f"example:{name}", by=by, lang=lang)).split("\n")
        assert max(map(cell_len, lines)) <= 80


def test_a_textbook_solution_loads_no_heavy_library():
    script = (
        "import sys; from infogain.cli import main; main(['explain', 'example:watermelon_3.0']);"
        "assert not {'numba', 'pandas', 'latex2mathml', 'infogain.tree'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
