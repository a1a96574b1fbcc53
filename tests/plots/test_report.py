import re
import subprocess
from contextlib import contextmanager

import numpy as np
import polars as pl
import pytest

import infogain as ig
from tests.browser import chromium_page, runs_off_page
from tests.plots.looking import HOSTILE, hostile_table
from tests.support import program, shared

MELONS = "example:watermelon_3.0"


@contextmanager
def opened(report, folder, width=1000):
    report.save(folder / "report.html")
    with chromium_page(folder / "report.html", width) as page:
        messages = []
        page.on("console", lambda message: messages.append(message.text))
        page.reload()
        yield page
    assert not messages


def test_every_control_shows_the_books_values(tmp_path):
    table = ig.read(MELONS)
    curve = ig.gain_curve(table["密度"], table["好瓜"])
    with opened(ig.report(MELONS, lang="zh"), tmp_path) as page:
        names = page.locator(".ranking td.name").all_inner_texts
        assert names() == ig.rank(MELONS).features
        page.click("th[data-column=gain_ratio] button")
        assert names() == ig.rank(MELONS, by="gain_ratio").features
        page.click("th[data-column=gain_ratio] button")
        assert (names()[0], names()[-1]) == ("触感", "编号")
        page.click("th[data-column=threshold] button")
        assert names()[:2] == ["含糖率", "密度"]

        card = page.locator("#feature-4")
        shown = card.locator("output").all_inner_texts
        best = ["0.3815", "0.262", "0", "8", "4", "5", "4", "13"]
        assert shown() == best
        for stop, (threshold, gain) in enumerate(zip(curve.thresholds, curve.gains, strict=True)):
            card.locator("input").fill(str(stop))
            left = table.filter(pl.col("密度") <= threshold)["好瓜"].to_list()
            good, bad = left.count("是"), left.count("否")
            counts = [good, 8 - good, bad, 9 - bad, len(left), 17 - len(left)]
            assert shown() == [str(threshold), f"{gain:.3f}", *map(str, counts)]
        card.locator(".slider button").click()
        assert shown() == best

        marker = card.locator(".marker").bounding_box()
        label = card.locator("svg text", has_text="0.3815").bounding_box()
        assert marker["x"] + 1 == pytest.approx(label["x"] + label["width"] / 2, abs=1.5)
        page.mouse.move(marker["x"], marker["y"] + 40)
        page.mouse.down()
        page.mouse.move(5, marker["y"] + 40, steps=3)
        page.mouse.up()
        assert shown()[:2] == ["0.244", "0.056"]

        card.locator("summary").click()
        assert card.locator("math").first.is_visible()

        leaf = page.locator(".outline .branch", has_text="密度 ≤ 0.3815")
        assert leaf.is_visible()
        page.locator(".outline summary").first.click()
        assert not leaf.is_visible()
        page.click("[data-fold=open]")
        assert leaf.is_visible()
        page.click("[data-fold=close]")
        assert not leaf.is_visible()

        first_rule = page.locator(".rules tbody tr").first.locator("td").all_inner_texts()
        assert first_rule == ["纹理 = 清晰 且 密度 > 0.3815", "是", "7", "100.0%"]
        assert f"{ig.cross_validate(MELONS).accuracy:.1%}" in page.inner_text("#tree")


def test_it_fits_a_phone_and_prints_its_working(tmp_path):
    report = ig.report(shared("uci/data/credit-g.arff"), top=5, cv=2)
    with opened(report, tmp_path, width=360) as page:
        root = page.locator(".tree-picture text", has_text="checking_status?").bounding_box()
        assert 0 < root["x"] < root["x"] + root["width"] < 360
        page.pdf(path=tmp_path / "report.pdf")
        assert not page.locator("details.working[open]").count()
        for summary in page.locator(".working summary").all():
            summary.click()
        page.click("[data-fold=open]")
        assert not runs_off_page(page)
    printed = subprocess.check_output([program("pdftotext"), tmp_path / "report.pdf", "-"]).decode()
    assert "Ent" in printed
    assert "no checking" in printed
    assert "Unfold all" not in printed


def test_users_text_stays_text(tmp_path):
    with opened(ig.report(hostile_table()), tmp_path) as page:
        assert page.locator("script").count() == 1
        assert HOSTILE[3] in page.title()
        assert set(page.locator(".ranking td.name").all_inner_texts()) == set(HOSTILE[:3])
        for part in ("#data", "#leading", ".tree-picture", ".outline", ".rules"):
            assert HOSTILE[0] in page.locator(part).text_content()
            assert HOSTILE[2] in page.locator(part).text_content()


def test_a_large_table_leaves_only_counts(tmp_path):
    rng = np.random.default_rng(0)
    income = rng.choice(10**6, 400, replace=False) * 2 + 10**7
    table = pl.DataFrame({
        "name": [f"Person{row}" for row in range(400)],
        "income": income + 0.25,
        "phone": [*(f"Secret{row}" for row in range(100)), *map(str, range(300))],
        "diary": [f"Private{row % 3}" for row in range(400)],
        "y": np.where(income + rng.normal(0, 3e5, 400) > 1.1e7, "p", "q"),
    })  # fmt: skip
    table.write_csv(tmp_path / "people.csv")
    page = ig.report(tmp_path / "people.csv", ignore="diary", algorithm="cart", max_depth=2).html
    assert "text because of …" in page
    for private in ("Person", "Secret", "Private", tmp_path.name):
        assert private not in page
    numbers = set(re.findall(r"\d{8}\.25", page))
    assert not numbers & set(map(str, table["income"]))
    assert "81 of the 399 candidate" in page


def test_what_was_read():
    table = {
        "id": [1, 2, 3, 4, 5, 6],
        "x": [1.5, None, 2.5, 3.5, 4.5, 5.5],
        "unused": list("aabbcc"),
        "w": [1, 1, 1, 1, 0, 1],
        "y": ["p", "p", "q", "q", "q", None],
    }
    page = ig.report(table, "y", ignore="unused", weights="w").html
    for fact in (
        "1 numeric, 0 categorical", "x (25.0%)", "Identifiers: id", "Columns left out: unused",
        "Rows without a label: 1", "Rows of weight 0: 1", "4-fold",
    ):  # fmt: skip
        assert fact in page


@pytest.mark.parametrize(
    ("data", "target", "fact"),
    [
        ({"x": [1.5], "y": ["p"]}, None, "1 leaf"),
        ({"x": [None] * 4, "c": [2.5] * 4, "y": list("ppqq")}, None, "cannot be told from noise"),
        (np.arange(8.0).reshape(4, 2), list("ppqq"), "best cut at 3"),
        ({"day": np.array([1, 2, 5, 6], "M8[D]"), "y": list("ppqq")}, None, "1970-01-04"),
    ],
)
def test_odd_tables(data, target, fact):
    assert fact in ig.report(data, target).html


def test_the_command(command, tmp_path):
    status, out, _ = command("report", MELONS, "--top", 1, "--cv", 0, "-o", tmp_path / "r.html")
    assert (status, out) == (0, "")
    assert (tmp_path / "r.html").read_text("utf-8") == ig.report(MELONS, top=1, cv=0).html
    status, _, error = command("report", MELONS, "-o", tmp_path / "r.pdf")
    assert status == 2
    assert "name it .html" in error


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("algorithm", ["id3", "cart"])
def test_free_text_and_repeated_ids_are_not_quoted(tmp_path, algorithm):
    rows = range(300)
    table = pl.DataFrame({
        "comment": [f"Secret{row}" if row % 3 == 0 else "all fine" for row in rows],
        "customer_id": [f"Person{row % 30}" for row in rows],
        "signed": ["Private", "pRiVate", *(f"word{row % 2}" for row in rows[2:])],
        "y": ["p" if row % 6 == 0 or row % 7 == 0 else "q" for row in rows],
    })  # fmt: skip
    table.write_csv(path := tmp_path / "orders.csv")
    page = ig.report(path, algorithm=algorithm, max_depth=2, cv=2).html
    assert not re.search("Secret|Person|Private|pRiVate", page)
    assert "all fine" in page
    assert "kept … apart from …" in page
    assert f"{ig.rank(path)['comment'].gain:.3f}" in page
