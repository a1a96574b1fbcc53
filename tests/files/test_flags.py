"""Column names and outputs as they are given on a command line."""

import json

import pytest

import infogain as ig
from infogain.cli.options import split_names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a, b，c", ["a", "b", "c"]),
        ('"a，b"，"c,d", e', ["a，b", "c,d", "e"]),
        ("收入（万元，税前），size (w, h)", ["收入（万元，税前）", "size (w, h)"]),
        ('5" nail,7" nail,"a ""b"""', ['5" nail', '7" nail', 'a "b"']),
        ('"",a(,b', ["", "a(", "b"]),
        ("", []),
    ],
)
def test_names(text, names):
    assert split_names([text]) == names


def test_a_name_with_a_comma(command, save):
    path = save("收入，税前,年龄,类别\n3,21,否\n6,22,是\n")
    out = command("rank", path, "--ignore", '"收入，税前"', "--format", "json")[1]
    assert [score["feature"] for score in json.loads(out)["features"]] == ["年龄"]
    assert """'"收入，税前"'""" in command("rank", path, "--ignore", "收入，税前")[2]


@pytest.mark.parametrize("job", [("rank", "-", "-o"), ("tree", "-", "--save")])
def test_redirected_input_is_not_overwritten(job, command, save, monkeypatch):
    path = save(text := "x,y\na,p\nb,q\n")
    with path.open() as file:
        monkeypatch.setattr("sys.stdin", file)
        status, _, err = command(*job, path)
    assert (status, "overwritten" in err, path.read_text()) == (2, True, text)


@pytest.mark.parametrize(
    ("job", "format", "name", "fits"),
    [
        ("tree", "text", "a.png", False),
        ("tree", "dot", "a.SVG", False),
        ("rank", "csv", "a.xlsx", False),
        ("bin", "json", "a.csv", False),
        ("tree", "json", "a.csv", False),
        ("rank", "json", "a.tsv", False),
        ("explain", "latex", "a.pdf", False),
        ("explain", "docx", "a.txt", False),
        ("tree", "sql", "a.txt", True),
        ("rank", "markdown", "a.md", True),
        ("rank", "json", "a.out", True),
    ],
)
def test_the_format_must_fit_the_suffix(job, format, name, fits, command, tmp_path):
    _, _, err = command(job, "example:loan", "--format", format, "-o", tmp_path / name)
    assert ((tmp_path / name).exists(), "does not fit" in err) == (fits, not fits)


@pytest.mark.parametrize("job", [["rank"], ["rank", "--format", "csv"], ["bin"]])
def test_a_tsv_file_has_tabs(job, command, save, tmp_path):
    path = save('"a,b",y\n1,p\n2,q\n')
    for name in ("o.csv", "o.tsv"):
        assert command(*job, path, "-o", tmp_path / name)[0] == 0
    assert ig.read(tmp_path / "o.tsv", separator="tab").equals(ig.read(tmp_path / "o.csv"))
