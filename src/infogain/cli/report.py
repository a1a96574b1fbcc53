"""`infogain report`"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from infogain.cli.explain import Notation
from infogain.cli.options import Columns, Digits, File, Lang, Missing, Threads
from infogain.cli.output import emit, note, showing_progress
from infogain.cli.reading import Reading
from infogain.reporting import api
from infogain.tree.settings import ALGORITHMS


def report(
    file: File,
    /,
    *,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    top: int = 6,
    cv: int = 10,
    algorithm: Annotated[str, Parameter(choices=("auto", *ALGORITHMS))] = "auto",
    max_depth: int | None = None,
    min_leaf: float | None = None,
    missing: Missing = "discount",
    notation: Notation = "zhou",
    digits: Digits = 3,
    lang: Lang = None,
    threads: Threads = None,
    columns: Columns = Columns(),
    reading: Reading = Reading(),
) -> None:
    """Write one web page with the ranking, the leading features and the tree.

    Args:
        output: The page to write, such as report.html. By default standard output.
        top: How many features get a picture and their working.
        cv: The folds of the cross-validation; 0 leaves it out.
        algorithm: Of the tree; auto is id3 up to 50 rows, and c4.5 beyond.
        max_depth: The most tests on a path.
        min_leaf: At least two branches of a test must have so many rows.
    """
    if output is not None:
        api.check_report_path(output)
    source = reading.source(file, lang)
    with showing_progress():
        page = api.report(
            source, top=top, cv=cv, algorithm=algorithm, max_depth=max_depth, min_leaf=min_leaf,
            missing=missing, notation=notation, lang=lang, digits=digits, threads=threads,
            **columns.keywords(),
        )  # fmt: skip
    note(*page.notes)
    emit(page.html, output, source)
