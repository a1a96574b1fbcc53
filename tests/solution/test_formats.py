"""Each format in the program that people open it with."""

import re
import subprocess
import tomllib
import zipfile
from html import unescape
from importlib.resources import files
from string import Formatter

import pytest

import infogain as ig
from infogain.render.values import printable
from infogain.solution.trees import explain_tree
from tests.browser import chromium_page, runs_off_page
from tests.solution import awkward
from tests.support import program

MELONS = "example:watermelon_3.0"
USERS_TEXT = [printable(text) for text in (*awkward.NAMES, *awkward.VALUES)]


def melons():
    return ig.explain(MELONS, features=["色泽", "密度"], by="gain_ratio", lang="zh")


def awkward_names():
    return ig.explain(awkward.TABLE, by="gain_ratio", notation="li")


def pruned_tree():
    table = "example:weather_numeric"
    return explain_tree(ig.grow(table, algorithm="c4.5"), table, lang="zh", digits=6)


def squeezed(text):
    return re.sub(r"\s", "", text)


@pytest.mark.parametrize(
    ("solve", "expected"),
    [(melons, ["候选划分点", "0.3815"]), (awkward_names, USERS_TEXT[:3]), (pruned_tree, ["剪枝"])],
)
def test_xelatex_sets_it_within_the_page(solve, expected, tmp_path):
    solve().save(tmp_path / "a.tex")
    run = [program("xelatex"), "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    subprocess.run(run, cwd=tmp_path, check=True, capture_output=True)
    log = (tmp_path / "a.log").read_text("utf-8", "replace")
    assert "Overfull" not in log
    assert "Missing character" not in log
    run = [program("pdftotext"), "a.pdf", "-"]
    text = subprocess.run(run, cwd=tmp_path, check=True, capture_output=True).stdout.decode()
    for phrase in expected:
        assert squeezed(phrase) in squeezed(text).replace("ˆ", "^").replace("˜", "~")


@pytest.mark.parametrize(
    ("solve", "expected"), [(melons, ["候选划分点", "0.3815"]), (awkward_names, USERS_TEXT)]
)
def test_chromium_draws_the_formulas(solve, expected, tmp_path):
    solve().save(tmp_path / "a.html")
    with chromium_page(tmp_path / "a.html") as page:
        assert all(phrase in page.inner_text("body") for phrase in expected)
        assert not page.locator("script, b, a").count()
        above, below = (page.locator("mfrac > mrow").nth(n).bounding_box() for n in (0, 1))
        assert above["y"] + above["height"] <= below["y"]
        for width in (1000, 380):
            page.set_viewport_size({"width": width, "height": 800})
            assert not runs_off_page(page)


@pytest.mark.parametrize(
    ("solve", "expected"),
    [(melons, ["候选划分点"]), (awkward_names, USERS_TEXT), (pruned_tree, ["剪枝"])],
)
def test_word_has_native_equations(solve, expected, tmp_path):
    solution = solve()
    solution.save(tmp_path / "a.docx")
    xml = zipfile.ZipFile(tmp_path / "a.docx").read("word/document.xml").decode()
    assert xml.count("<m:oMathPara>") == solution.render("markdown").count(r"\begin{aligned}")
    assert xml.count("<w:tbl>") == solution.render("html").count("<table>")
    text = unescape(re.sub("<[^>]*>", "", xml))
    assert "\\frac" not in text
    assert all(phrase in text for phrase in expected)


def test_markdown_keeps_text_and_formulas_apart():
    import pypandoc

    markdown = awkward_names().render("markdown")
    html = pypandoc.convert_text(markdown, "html", "gfm", extra_args=["--mathml", "--wrap=none"])
    assert not re.search("<(b|em|a|code|script|ol)[ >]", html)
    assert all(phrase in unescape(re.sub("<[^>]*>", "", html)) for phrase in USERS_TEXT)
    assert html.count('display="block"') == markdown.count(r"\begin{aligned}")


def test_formulas_avoid_what_github_would_alter():
    markdown = melons().render("markdown")
    formulas = re.findall(r"\$\$(.*?)\$\$|\$(.*?)\$", markdown, re.DOTALL)
    for displayed, inline in formulas:
        assert not re.search(r"\\[_{},;|]|[|*<>]|\}_", (displayed or inline).replace("\\\\\n", ""))
    assert not re.search(r"[\u4e00-\u9fff，。：]\$|\$[\u4e00-\u9fff，。：]", markdown)


def test_the_terminal_gets_no_escape_codes():
    text = str(awkward_names())
    assert "\x1b" not in text
    assert all(phrase in text for phrase in USERS_TEXT[:4])


def test_a_notebook_gets_fragments():
    solution = melons()
    assert "<math" in solution._repr_html_()
    assert "<html" not in solution._repr_html_()
    assert "$$" in solution._repr_markdown_()


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.txt", "Inform"), ("a.md", "# Inform"), ("a.tex", "% !TeX"), ("a.HTML", "<!DOCTYPE")],
)
def test_the_suffix_picks_the_format(command, tmp_path, name, start):
    assert command("explain", "example:six_rows", "-o", tmp_path / name) == (0, "", "")
    assert (tmp_path / name).read_text("utf-8").startswith(start)


def test_latex_is_a_fragment_unless_it_goes_to_a_file(command, tmp_path):
    latex = ["explain", "example:six_rows", "--format", "latex"]
    assert "documentclass" not in command(*latex)[1]
    assert "documentclass" in command(*latex, "--standalone")[1]
    command(*latex, "--fragment", "-o", tmp_path / "a.tex")
    assert (tmp_path / "a.tex").read_text("utf-8") == command(*latex)[1]


def test_output_that_cannot_be_written(command, tmp_path):
    table = tmp_path / "table.txt"
    table.write_text("a,y\nu,p\nv,q\n")
    with pytest.raises(ig.InputError, match="would be overwritten"):
        ig.explain(table).save(table)
    with pytest.raises(ig.InputError, match="cannot tell the format"):
        ig.explain(table).save(tmp_path / "a.pdf")
    status, _, error = command("explain", table, "--format", "docx")
    assert status == 2
    assert "needs a file" in error


@pytest.mark.parametrize("topic", ["working", "working_bins", "working_trees"])
def test_both_languages_fill_the_same_blanks(topic):
    source = files("infogain.render") / "phrases" / f"{topic}.toml"
    for key, phrase in tomllib.loads(source.read_text("utf-8")).items():
        english, chinese = (
            {part[1] for part in Formatter().parse(phrase[lang])} - {None} for lang in ("en", "zh")
        )
        assert english == chinese, key
