"""`infogain explain`"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import infogain
from infogain.binning.mdl import MdlRule
from infogain.cli.options import (
    Columns,
    Digits,
    File,
    Flag,
    Lang,
    MinBin,
    Missing,
    Output,
    Penalty,
    Threads,
)
from infogain.cli.output import emit, note, pick_format, showing_progress
from infogain.cli.reading import Reading
from infogain.data.dataset import prepare
from infogain.data.roles import Request
from infogain.errors import InputError
from infogain.files import source_paths
from infogain.files.writing import PICTURE_FORMATS
from infogain.ranking.scoring import CUTS
from infogain.render.solutions import FORMATS, save_solution
from infogain.solution import Solution
from infogain.solution.api import CRITERIA
from infogain.solution.result import NOTATIONS
from infogain.stream.memory import all_rows

Notation = Annotated[
    str,
    Parameter(choices=NOTATIONS, help="Zhou's Ent(D) and Gain(D, a), or Li's H(D) and g(D, A)."),
]


def explain(
    file: File,
    /,
    *,
    feature: str | None = None,
    threshold: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    by: Annotated[str, Parameter(choices=CRITERIA)] = "gain",
    cuts: Annotated[str, Parameter(choices=CUTS)] = "best",
    penalty: Penalty = "rows",
    min_bin: MinBin = None,
    missing: Missing = "discount",
    notation: Notation = "zhou",
    hide_rows: Flag = False,
    format: Annotated[str | None, Parameter(choices=FORMATS)] = None,
    standalone: Annotated[bool | None, Parameter(negative="--fragment")] = None,
    output: Output = None,
    digits: Digits = 3,
    lang: Lang = None,
    threads: Threads = None,
    columns: Columns = Columns(),
    reading: Reading = Reading(),
) -> None:
    """Show how each score comes about, step by step.

    Args:
        feature: Work only this column. By default all are worked and compared.
        threshold: The cut to work, or: all. By default the best.
        by: The score to work out.
        cuts: Cut a numeric column once, or into entropy bins by the MDL rule.
        hide_rows: Leave out row numbers and sorted values.
        format: By default text. With --feature, -o NAME.svg, .png or .pdf draws its gain curve.
        standalone: A whole LaTeX or HTML document, or a part for your own. By default whole,
            except for LaTeX on standard output.
    """
    chosen = pick_format(format, output, (*FORMATS, *PICTURE_FORMATS))
    source = reading.source(file, lang)
    if output and chosen in PICTURE_FORMATS:
        if feature is None or threshold is not None or by != "gain":
            raise InputError(
                "a picture shows one column's gains: give --feature, and no --threshold or --by"
            )
        from infogain.plots.features import plot_feature

        with showing_progress():
            dataset = prepare(all_rows(source, "a worked solution"), Request(**columns.keywords()))
            rule = MdlRule(penalty, min_bin) if cuts == "mdl" else None
            picture = plot_feature(dataset, feature, rule, missing, lang, digits)
        note(*dataset.summary.notes)
        picture.save(output, inputs=source_paths(source))
        return
    with showing_progress():
        solution = infogain.explain(
            source, feature=feature, threshold=threshold, by=by, cuts=cuts, penalty=penalty,
            min_bin=min_bin, missing=missing, notation=notation, lang=lang, digits=digits,
            show_rows=not hide_rows, threads=threads, **columns.keywords(),
        )  # fmt: skip
    note(*solution.summary.notes)
    emit_solution(solution, chosen, output, standalone=standalone)


def emit_solution(
    solution: Solution, format: str, output: Path | None, *, standalone: bool | None = None
) -> None:
    if output is None:
        emit(solution.render(format, standalone=standalone), None)
    else:
        save_solution(solution, output, format, standalone=standalone is not False)
