"""Figures read back from the solutions of random tables, against the brute-force reference."""

import numpy as np
import pytest

import infogain as ig
from tests import reference
from tests.solution.reading import (
    lines_that_do_not_add_up,
    long_figures,
    results,
    table_after,
)


def random_case(seed):
    rng = np.random.default_rng(seed)
    n_rows, holes = int(rng.integers(6, 40)), rng.choice([0, 0.2])

    def column(values):
        cells = rng.choice(values, n_rows).tolist()
        return [*values[:2], *(None if rng.random() < holes else cell for cell in cells[2:])]

    table = {"c": column(["u", "v", "w", "z"]), "x": column([0.5, 1.25, 2.0, 3.5, 4.0, 7.75])}
    labels = rng.choice(list("pqrstu")[: rng.integers(2, 7)], n_rows).tolist()
    weights = [None, rng.integers(1, 4, n_rows), 1 + rng.random(n_rows)][seed % 3]
    return table, labels, {"weights": weights, "missing": ["discount", "separate"][seed % 2]}


@pytest.mark.parametrize("by", ["gain", "gain_ratio", "gini"])
@pytest.mark.parametrize("seed", range(18))
def test_the_figures_are_the_references(seed, by):
    table, labels, options = random_case(seed)
    solution = ig.explain(table, labels, by=by, digits=10, categorical="c", **options)
    found = {name.replace("D̃", "K"): value for name, value in results(str(solution)).items()}
    rows = {name: reference.rows_of(table[name], labels, options["weights"]) for name in table}
    cuts = reference.every_cut(rows["x"], options["missing"])
    best = reference.first_best(cuts, "gini_gain" if by == "gini" else "gain")
    splits = {
        "c": reference.by_value(rows["c"], options["missing"]),
        f"x, {sum(best['neighbours']) / 2:g}": best,
    }
    for split, expected in splits.items():
        known = "K" if options["missing"] == "discount" and None in table[split[0]] else "D"
        names = {f"Gini_index({known}, {split})": "gini_index"}
        if by != "gini":
            names = {f"Gain(D, {split})": "gain", f"Ent({known}|{split})": "conditional_entropy"}
        if by == "gain_ratio":
            names |= {f"Gain_ratio(D, {split})": by, f"IV({split})": "split_information"}
        for name, measure in names.items():
            assert found[name] == pytest.approx(expected[measure], abs=1e-10), name

    listed = table_after(solution.render("markdown"), "The candidates compared")
    measure = "gini_index" if by == "gini" else "gain"
    assert [float(row[4]) for row in listed] == pytest.approx([c[measure] for c in cuts], abs=1e-10)


@pytest.mark.parametrize("seed", range(24))
def test_every_line_adds_up_or_says_why_not(seed):
    table, labels, options = random_case(seed)
    by, digits = ["gain", "gain_ratio", "gini", "gain"][seed % 4], 1 + seed % 5
    cuts = "mdl" if seed > 17 else "best"
    text = str(ig.explain(table, labels, by=by, digits=digits, cuts=cuts, **options))
    assert len(results(text)) > 5
    assert not lines_that_do_not_add_up(text, digits)


@pytest.mark.parametrize("seed", range(4))
def test_formats_and_languages_show_the_same_figures(seed):
    table, labels, options = random_case(seed)
    english, chinese = (
        ig.explain(table, labels, by="gain_ratio", digits=9, lang=lang, **options)
        for lang in ("en", "zh")
    )
    expected = long_figures(english.render(), 9)
    assert len(expected) > 30
    for solution in (english, chinese):
        for format in ("text", "markdown", "latex", "html"):
            assert long_figures(solution.render(format), 9) == expected


@pytest.mark.parametrize("by", ["gain", "gini"])
def test_a_large_table_is_shortened_and_agrees_with_rank(by):
    rng = np.random.default_rng(1)
    labels = rng.integers(0, 30, 5000)
    table = {"x": rng.normal(labels / 10), "c": rng.integers(0, 300, 5000).astype(str)}
    solution = ig.explain(table, labels, by=by, digits=8, missing="separate")
    text, ranking = str(solution), ig.rank(table, labels, by=by)
    assert len(text.split("\n")) < 500
    for remark in ["4,992 not shown", "292 more subsets", "18 more classes", "All 4,999 candid"]:
        assert remark in text
    assert not lines_that_do_not_add_up(text, 8)
    best, measure = solution.steps[1].best, "gini_index" if by == "gini" else "gain"
    assert best.cut.threshold == ranking["x"].threshold
    assert getattr(best.measures, measure) == getattr(ranking["x"], measure)


def test_a_wide_table_works_only_its_best_features():
    rng = np.random.default_rng(2)
    text = str(ig.explain(rng.integers(0, 2, (30, 70)), rng.integers(0, 2, 30)))
    assert text.count("(numeric)") == 5
    assert "Only the best 5 are worked" in text
    assert "Not shown: 20 more features" in text
