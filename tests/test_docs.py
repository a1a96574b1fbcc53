"""Every example in the docs runs, and prints what the page says."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import infogain as ig
from tests.support import ROOT

PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(
    r"(<!-- not run -->\n)?^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL
)


def run_line(line, command):
    if line.startswith("infogain ") and not re.search(r"[|<>*$]", line):
        return command(*shlex.split(line, comments=True)[1:])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        line, shell=True, capture_output=True, encoding="utf-8", env=os.environ | {"PATH": path}
    )
    return done.returncode, done.stdout, done.stderr


def run_console(block, command):
    for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        line, _, shown = example.partition("\n")
        status, out, err = run_line(line, command)
        assert status == (2 if shown.startswith("infogain: ") else 0), err
        if shown.strip():
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            matches = (
                doctest.OutputChecker().check_output(shown, text, flags)
                for text in (out, err + out, out + err)
            )
            assert any(matches), f"{line} printed:\n{err}{out}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, command, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for not_run, language, block in BLOCK.findall(page.read_text("utf-8")):
        if not_run:
            continue
        if language == "console":
            run_console(block, command)
        elif block.startswith(">>>"):
            session = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(
                optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            )
            assert not runner.run(session, clear_globs=False).failed
            names = session.globs
        else:
            exec(compile(block, str(page), "exec"), names)
        capsys.readouterr()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


def test_the_reference_lists_every_public_name():
    reference = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in ig.__all__ if f"`{name}" not in reference] == []
