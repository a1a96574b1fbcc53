"""`infogain rank` and `infogain examples`, as a user runs them."""

import csv
import io
import json
import os
import signal
import subprocess
import sys

import pytest
from rich.cells import cell_len

import infogain as ig

INFOGAIN = [sys.executable, "-m", "infogain"]


def test_table(command):
    status, out, err = command("rank", "example:watermelon_3.0")
    rows = [line for line in out.splitlines() if "categorical" in line or "numeric" in line]
    assert (status, err) == (0, "")
    assert "Target 好瓜, 17 rows: 是 (8), 否 (9)" in out
    assert "bits" in out
    assert rows[0].split()[:3] == ["纹理", "categorical", "0.381"]
    assert {"含糖率", "0.349", "0.126"} <= set(rows[1].split())
    assert {"密度", "0.262", "0.3815"} <= set(rows[3].split())
    assert {"编号", "identifier"} <= set(rows[-1].split())
    assert len({cell_len(row[: row.index(" 0.")]) for row in rows}) == 1
    assert all("█" in row for row in rows[:5])


def test_formats_for_programs_are_unrounded(command):
    ranking = ig.rank("example:watermelon_3.0")
    document = json.loads(command("rank", "example:watermelon_3.0", "--format", "json")[1])
    assert (document["target"], document["rows"], document["entropy"]) == (
        "好瓜",
        17,
        ranking.entropy,
    )
    table = list(
        csv.DictReader(io.StringIO(command("rank", "example:watermelon_3.0", "--format", "csv")[1]))
    )
    for rows in (document["features"], table):
        assert [(r["feature"], float(r["gain"])) for r in rows] == [
            (s.feature, s.gain) for s in ranking
        ]


def test_the_suffix_picks_the_format_and_the_input_is_safe(command, tmp_path):
    source = tmp_path / "loan.csv"
    command("examples", "loan", "-o", source)
    assert command("rank", source, "-o", tmp_path / "out.md", "--top", 1)[:2] == (0, "")
    assert "| 有自己的房子 | categorical | 0.420 |" in (tmp_path / "out.md").read_text("utf-8")
    assert command("rank", source, "-o", source)[0] == 2
    assert ig.rank(source).rows == 15


def test_names_match_in_any_case_and_may_be_listed(command):
    arguments = ["--target", "PLAY", "--features", "Windy,outlook", "--format", "json"]
    features = json.loads(command("rank", "example:weather_nominal", *arguments)[1])["features"]
    assert [row["feature"] for row in features] == ["outlook", "windy"]


def test_users_text_stays_text():
    ranking = ig.rank({"\x1b[31m<b>|$x$\n": list("aabb"), "<i>": ["\x1b]0;", "\x1b]0;", "q", "q"]})
    for format in ("table", "markdown", "html"):
        assert "\x1b" not in ranking.render(format)
    assert "<b>" not in ranking._repr_html_() + ranking.render("markdown")
    assert r"\|\$x\$" in ranking.render("markdown")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.csv"], "no file named"),
        (["example:lone"], "did you mean 'loan'"),
        (["example:watermelon_3.0", "--target", "密度"], "continuous"),
        (["example:loan", "--by", "luck"], "luck"),
        (["example:loan", "-o", "out.xyz"], "format"),
    ],
)
def test_bad_input_is_one_line_and_status_2(command, arguments, message):
    status, out, err = command("rank", *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_examples_help_and_version(command):
    assert "example:loan" in command("examples")[1]
    assert "table 5.1" in command("examples")[1]
    assert "rank" in command("--help")[1]
    assert command("--version")[1].strip() == ig.__version__


def test_standard_input():
    done = subprocess.run(
        [*INFOGAIN, "rank", "-"], input=b"x,y\na,p\nb,q\n", capture_output=True, check=True
    )
    assert b"1.000" in done.stdout


@pytest.mark.parametrize("name", ["rank", "explain", "tree", "bin"])
def test_a_textbook_table_loads_no_heavy_library(name):
    script = f"""
import sys
from infogain.cli import main
assert main(["{name}", "example:watermelon_3.0"]) == 0
heavy = {{"numba", "pandas", "pyarrow", "scipy", "sklearn", "matplotlib", "dask"}}
assert not heavy & set(sys.modules), heavy & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*INFOGAIN, "rank", "example:loan"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(os.name != "posix", reason="needs signals and a terminal")
def test_a_terminal_sees_progress_and_ctrl_c_is_quiet():
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm"}
    waiting = subprocess.Popen(
        [*INFOGAIN, "rank", "-"], stdin=subprocess.PIPE, stderr=terminal, env=environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )  # fmt: skip
    os.close(terminal)
    with waiting, open(screen, "rb", buffering=0) as shown:
        seen = b""
        # Python notices a signal that comes just before a read only when the read returns.
        while b"Reading" not in seen or b"0:00:01" not in seen:
            seen += shown.read(4096)
        waiting.send_signal(signal.SIGINT)
        assert waiting.wait(20) == 130
        assert b"Traceback" not in seen + shown.read(65536)
