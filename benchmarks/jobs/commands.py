"""Whole commands, compiling, file forms and the report."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

import infogain as ig
from benchmarks import checks, data
from benchmarks.data import ROWS, cached, scaled
from benchmarks.harness import Check, Job, Peer, Row, at_most_more, compare, faster, once, under
from benchmarks.peers.ranking import argsort_cumsum
from benchmarks.processes import command, import_once, python


def printed_gains(output: str) -> list[float]:
    gains = {score["feature"]: score["gain"] for score in json.loads(output)["features"]}
    return [gains[f"x{j}"] for j in range(len(gains))]


def first_run(*arguments: object) -> str:
    with TemporaryDirectory() as empty:
        return command(*arguments, NUMBA_CACHE_DIR=empty)


def textbook(_scale: float) -> Iterator[Row]:
    import_once("sklearn.tree")
    names_root = Check("prints the book's best feature", lambda output, _: "纹理" in output)
    peer = Peer(
        "`import sklearn.tree`", partial(python, "import sklearn.tree"), names_root, faster(2)
    )
    for name in ("rank", "explain", "tree"):
        arguments = name, "example:watermelon_3.0"
        yield from compare(f"`{name}`, 17 rows", partial(command, *arguments), peer)
        yield from compare(f"`{name}`, 17 rows, first run", partial(first_run, *arguments), peer)


def csv(scale: float) -> Iterator[Row]:
    table = data.reference(rows := scaled(ROWS, scale))
    path = data.reference_csv(rows)
    same = Check(
        "gains equal NumPy's to 1e-9",
        lambda output, _: checks.close(printed_gains(output), argsort_cumsum(table)),
    )
    bare = partial(python, "import sys, polars; polars.read_csv(sys.argv[1])", path)
    peer = Peer("a bare `polars.read_csv` process", bare, same, at_most_more(1))
    yield from compare(
        f"`rank`, {table.shape}", partial(command, "rank", path), replace(peer, check=None)
    )
    as_json = partial(command, "rank", path, "--format", "json")
    yield from compare(f"`rank --format json`, {table.shape}", as_json, peer)


def compiling(scale: float) -> Iterator[Row]:
    import_once("numba", "polars", "matplotlib.figure")
    path = data.reference_csv(rows := scaled(100_000, scale))
    with TemporaryDirectory() as folder:
        model, out = Path(folder) / "model.json", Path(folder) / "out"
        commands = {
            "rank": ["rank", path],
            "bin": ["bin", path],
            "tree": ["tree", path, "--save", model],
            "tree --algorithm cart": ["tree", path, "--algorithm", "cart"],
            "predict": ["predict", model, path, "-o", out.with_suffix(".csv")],
            "report": ["report", path, "-o", out.with_suffix(".html")],
        }
        for name, arguments in commands.items():
            with TemporaryDirectory() as empty:
                run = partial(command, *arguments, NUMBA_CACHE_DIR=empty)
                first, second = once(run), once(run)
            case = f"`{name}`, {rows:,} rows: first run less second ({second.seconds:.1f} s)"
            right = first.answer == second.answer
            seconds = first.seconds - second.seconds
            yield Row(case, seconds, target=under(15, "s"), check="the same output", right=right)


def _chinese(rows: int) -> pl.DataFrame:
    frame = data.mixed(rows).labelled()
    return frame.with_columns(pl.selectors.enum().cast(pl.String).str.replace("value_", "类别"))


FORMS = {
    "clean.csv": lambda frame, path: frame.write_csv(path),
    "gbk.csv": lambda frame, path: path.write_text(frame.write_csv(), "gbk"),
    "semicolon.csv": lambda frame, path: frame.write_csv(path, separator=";", decimal_comma=True),
    "sheet.xlsx": lambda frame, path: frame.write_excel(path),
}


def forms(scale: float) -> Iterator[Row]:
    def rank(form: str, rows: int) -> partial:
        path = cached(f"mixed-{rows}-{form}", lambda path: FORMS[form](_chinese(rows), path))
        return partial(ig.rank, path, "y")

    for name, form, size in (
        ("GBK", "gbk.csv", ROWS),
        ("semicolons and decimal commas", "semicolon.csv", ROWS),
        ("Excel", "sheet.xlsx", 50_000),
    ):
        rows = scaled(size, scale)
        clean = Peer("the clean CSV", rank("clean.csv", rows), checks.SAME_RANKING)
        yield from compare(f"{rows:,} × 20 mixed, {name}", rank(form, rows), clean)


def report(scale: float) -> Iterator[Row]:
    table = data.reference(rows := scaled(ROWS, scale))
    path = data.reference_csv(rows)
    parts = once(lambda: (command("rank", path), command("tree", path, "--cv", 10)))
    with TemporaryDirectory() as folder:
        out = Path(folder) / "report.html"
        whole = once(partial(command, "report", path, "-o", out))
        size = out.stat().st_size / 1e6
    beside = "`rank`, then `tree --cv 10`"
    yield Row(table.shape, whole.seconds, beside, parts.seconds, at_most_more(10))
    yield Row("its size", size, target=under(5, "MB"), unit="MB")


JOBS = [
    Job("command-textbook", "commands", 15, "whole commands on 17 rows", textbook),
    Job("command-csv", "commands", 15, "rank the reference table as CSV", csv),
    Job("forms", "commands", 25, "GBK, semicolons and Excel beside the clean CSV", forms),
    Job("compile", "commands", 80, "each command on an empty Numba cache", compiling),
    Job("report", "commands", 90, "the report's time and size", report),
]
