"""Rewrite the marked tables of the performance page."""

import os
import platform
import re
from importlib import metadata
from pathlib import Path

import psutil

from benchmarks.harness import Job, Row

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
HEADER = [
    "| Job | Case | infogain | Beside | Its figure | Ratio | Target | Result | Check |",
    "|---|---|--:|---|--:|--:|---|---|---|",
]
PACKAGES = [
    *("infogain", "numpy", "numba", "polars", "pandas", "pyarrow", "dask", "scikit-learn"),
    *("ydf", "xgboost", "lightgbm", "Orange3", "pyspark"),
]


def figure(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    if unit == "s" and abs(value) < 0.1:
        value, unit = value * 1000, "ms"
    digits = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return digits + (unit if unit == "×" else f" {unit}")


def line(job: Job, row: Row) -> str:
    ratio = row.theirs / row.ours if row.ours and row.theirs else None
    cells = [
        f"`{job.name}`",
        row.case,
        figure(row.ours, row.unit),
        row.peer,
        figure(row.theirs, row.unit),
        figure(ratio, "×"),
        row.target.text if row.target else "",
        f"**{row.verdict}**" if row.verdict.isupper() else row.verdict,
        row.check,
    ]
    return "| " + " | ".join(cells) + " |"


def machine() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    processor = named[1] if named else platform.machine()
    memory = psutil.virtual_memory().total / 2**30
    return f"Machine: {processor}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}."


def versions() -> str:
    installed = {package.name: package.version for package in metadata.distributions()}
    listed = [f"{name} {installed[name]}" for name in PACKAGES if name in installed]
    return f"Versions: Python {platform.python_version()}, {', '.join(listed)}."


def _block(text: str, name: str) -> re.Match[str]:
    found = re.search(rf"<!-- begin {name} -->\n(.*?)<!-- end {name} -->", text, re.DOTALL)
    if found is None:
        raise LookupError(f"the page has no markers for {name!r}")
    return found


def _replaced(text: str, name: str, lines: list[str]) -> str:
    start, end = _block(text, name).span(1)
    return text[:start] + "\n".join(["", *lines, "", ""]) + text[end:]


def rewritten(text: str, jobs: list[Job], results: dict[str, list[Row]]) -> str:
    """The page with these results in it. Other jobs keep their rows, if from this machine."""
    kept = text.splitlines() if machine() in text else []
    text = _replaced(text, "machine", [machine(), "", versions()])
    tables = {job.section: list(HEADER) for job in jobs}
    for job in jobs:
        if job.name in results:
            tables[job.section] += [line(job, row) for row in results[job.name]]
        else:
            tables[job.section] += [old for old in kept if old.startswith(f"| `{job.name}` |")]
    for section, lines in tables.items():
        text = _replaced(text, section, lines)
    return text


def write(jobs: list[Job], results: dict[str, list[Row]]) -> None:
    PAGE.write_text(rewritten(PAGE.read_text("utf-8"), jobs, results), "utf-8")
