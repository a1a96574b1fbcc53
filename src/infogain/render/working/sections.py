"""From a solution's steps to its document."""

from collections.abc import Callable
from typing import Any

from infogain.render.summaries import summary_line
from infogain.render.working import bins, features, impurity
from infogain.render.working.document import Document, Paragraph, plain
from infogain.render.working.sheet import Sheet
from infogain.solution import steps
from infogain.solution.result import Solution


def solution_document(solution: Solution) -> Document:
    sheet = Sheet(solution)
    sheet.blocks.append(Paragraph((summary_line(solution.summary, sheet.lang),)))
    for step in solution.steps:
        _write(sheet, step)
    return Document(plain(sheet.title), sheet.blocks, sheet.lang)


def _write(sheet: Sheet, step: steps.Step) -> None:
    if writer := _WRITERS.get(type(step)):
        writer(sheet, step)
    else:
        # A textbook table should not wait for the grower to load.
        from infogain.render.working.trees import write_tree_step

        write_tree_step(sheet, step, _write)


_WRITERS: dict[type[steps.Step], Callable[[Sheet, Any], None]] = {
    steps.ClassStep: impurity.write_class,
    steps.ValueStep: features.write_values,
    steps.CutStep: features.write_cuts,
    steps.BinStep: bins.write_bins,
    steps.ComparisonStep: features.write_comparison,
}
