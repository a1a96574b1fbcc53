"""Where a command's result, notes and progress go."""

import csv
import io
import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from infogain.errors import InputError
from infogain.files import Source, source_paths
from infogain.files.writing import write_text
from infogain.progress import listening
from infogain.render.values import printable

# The suffixes that are not the name of their format.
_SUFFIX_FORMATS = {
    ".txt": ("text", "table"),
    ".tsv": ("csv",),
    ".md": ("markdown",),
    ".htm": ("html",),
    ".tex": ("latex",),
    ".gv": ("dot",),
    ".mmd": ("mermaid",),
}
# Programs go by these suffixes, so no other format may bear them.
_RESERVED = (
    *_SUFFIX_FORMATS, ".csv", ".json", ".html", ".sql", ".svg", ".png", ".pdf", ".docx", ".doc",
    ".xlsx", ".xls", ".parquet", ".jpg", ".jpeg", ".gz", ".zip",
)  # fmt: skip
_QUIET_SECONDS = 0.7


def use_utf8() -> None:
    """Windows would otherwise write Chinese to a pipe in a code page that may lack it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def note(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)


def pick_format(format: str | None, output: Path | None, formats: Collection[str]) -> str:
    """The format asked for, or else the output's, or else the first of `formats`."""
    if output is None or not output.suffix:
        return format or next(iter(formats))
    suffix = output.suffix.lower()
    meant = [name for name in _SUFFIX_FORMATS.get(suffix, (suffix[1:],)) if name in formats]
    if format is None:
        if meant:
            return meant[0]
        raise InputError(
            f"cannot tell the format of {output}; this command writes {', '.join(formats)}"
        )
    is_any_text = suffix == ".txt" and format != "docx"
    if (meant or suffix in _RESERVED) and format not in meant and not is_any_text:
        raise InputError(f"--format {format} does not fit the suffix of {output}; change either")
    return format


def emit(text: str, output: Path | None, *sources: Source) -> None:
    """Write a result, but never over one of the files that it came from."""
    if output is None:
        sys.stdout.write(text)
        return
    if output.suffix.lower() == ".tsv":
        text = _with_tabs(text)
    write_text(output, text, inputs=[path for source in sources for path in source_paths(source)])


def _with_tabs(commas: str) -> str:
    tabs = io.StringIO()
    csv.field_size_limit(max(csv.field_size_limit(), len(commas)))
    rows = csv.reader(io.StringIO(commas, newline=""))
    csv.writer(tabs, delimiter="\t", lineterminator="\n").writerows(rows)
    return tabs.getvalue()


@contextmanager
def showing_progress(activity: str = "Reading") -> Iterator[None]:
    """On a terminal, show what the library announces once the work has proved slow."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(activity, total=None)

    def show(activity: str, done: float | None) -> None:
        bar.tasks[0].total = None if done is None else 1.0
        bar.update(task, description=printable(activity), completed=min(done or 0.0, 0.999))

    delay = threading.Timer(_QUIET_SECONDS, bar.start)
    delay.start()
    try:
        with listening(show):
            yield
    finally:
        delay.cancel()
        delay.join()
        if bar.live.is_started:
            bar.stop()
