"""Class counts, weights of evidence, and how they are shown."""

import io
import json
from math import log

import numpy as np
import polars as pl
import pytest

import infogain as ig

LOANS = {
    "income": [1] * 20 + [2] * 40 + [None] * 10,
    "home": ["own", "rent"] * 35,
    "loan_id": range(70),
    "status": ["bad"] * 18 + ["good"] * 40 + ["bad"] * 6 + ["good"] * 6,
}


def test_counts_and_evidence_by_hand():
    binning = ig.bins(LOANS)
    income = binning["income"]
    assert (binning.positive, binning.features) == ("bad", ["income", "home", "loan_id"])
    assert [(b.lower, b.upper, b.missing, b.counts) for b in income] == [
        (None, 1.5, False, {"bad": 18, "good": 2}),
        (1.5, None, False, {"bad": 2, "good": 38}),
        (None, None, True, {"bad": 4, "good": 6}),
    ]
    shares = [(2 / 46, 18 / 24), (38 / 46, 2 / 24), (6 / 46, 4 / 24)]
    assert income.woe == pytest.approx([log(good / bad) for good, bad in shares])
    assert income.iv == pytest.approx(sum((g - b) * log(g / b) for g, b in shares))
    assert ig.bins(LOANS, positive="good")["income"].woe == pytest.approx(-income.woe)
    assert income.gain == ig.rank(LOANS, cuts="mdl", missing="separate")["income"].gain
    assert [b.category for b in binning["home"]] == ["own", "rent"]


def test_an_empty_cell_is_half_a_row():
    x, y = ["a"] * 10 + ["b"] * 30, [0] * 25 + [1] * 15
    assert ig.bins({"x": x}, y)[0].woe[0] == pytest.approx(log((10 / 25) / (0.5 / 15)))


def test_a_small_bin_without_events_is_never_evidence_for_the_event():
    x, y = ["a"] * 5 + ["b"] * 995, [0] * 990 + [1] * 10
    assert ig.bins({"x": x}, y)[0].woe[0] == pytest.approx(log(2))


def test_the_event_among_equal_classes_does_not_depend_on_row_order():
    assert {ig.bins({"x": [1, 2]}, y).positive for y in ([0, 1], [1, 0])} == {1}


def test_more_classes_have_no_evidence():
    table = {"x": [1, 2, 3], "y": list("pqr")}
    assert ig.bins(table)["x"].iv is None
    assert "WoE" not in repr(ig.bins(table))
    with pytest.raises(ig.InputError, match="needs two classes"):
        ig.bins(table, positive="p")
    with pytest.raises(ig.InputError, match="no class named 'Bed'; did you mean 'bad'"):
        ig.bins(LOANS, positive="Bed")


def test_weights_are_copies():
    weights = np.arange(70) % 3
    copies = pl.DataFrame(LOANS)[np.repeat(np.arange(70), weights)]
    weighted, copied = ig.bins(LOANS, weights=weights), ig.bins(copies)
    assert list(weighted["income"]) == list(copied["income"])


def test_dates_empty_columns_and_markup():
    days = np.datetime64("2024-01-01") + np.arange(20) * 2
    binning = ig.bins(
        {"day": days, "none": [None] * 20, "<b>": ["=1+1", "<i>"] * 10}, days > days[9]
    )
    assert "≤ 2024-01-20" in repr(binning["day"])
    assert [b.missing for b in binning["none"]] == [True]
    assert "<i>" not in binning._repr_html_()
    assert "<b>" not in binning.render("markdown")
    assert "'=1+1" in binning.render("csv")
    assert binning.to_pandas()["rows"].sum() == 60


def test_command(command, tmp_path):
    path = tmp_path / "loans.csv"
    pl.DataFrame(LOANS).with_columns(status=(pl.col("status") == "bad").cast(int)).write_csv(path)
    status, out, _ = command("bin", path)
    assert status == 0
    assert "The event is 1." in out
    assert "not shown: loan_id" in out
    assert "≤ 1.5 20 18 2 90.0% -2.848 2.012" in " ".join(out.split())
    assert "以“0”为事件" in command("bin", path, "--positive", 0, "--lang", "zh")[1]
    document = json.loads(command("bin", path, "--format", "json", "--min-bin", 25)[1])
    assert (document["positive"], document["features"][0]["cuts"]) == (1, [])
    rows = pl.read_csv(io.StringIO(command("bin", path, "--format", "csv")[1]))
    assert rows.filter(feature="income")["count_1"].to_list() == [18, 2, 4]
    ranked = json.loads(command("rank", path, "--cuts", "mdl", "--format", "json")[1])
    assert ranked["features"][0]["cuts"] == [1.5]
