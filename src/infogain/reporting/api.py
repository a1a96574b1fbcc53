"""The `report` call."""

import html
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from infogain.data.dataset import prepare
from infogain.data.roles import Names, Request
from infogain.data.tables import input_paths
from infogain.errors import InputError, check_choice, check_whole
from infogain.files.writing import write_text
from infogain.progress import announce
from infogain.ranking import rank
from infogain.render.catalogue import Catalogue
from infogain.render.values import check_digits
from infogain.reporting.privacy import without_private_values
from infogain.solution.result import NOTATIONS
from infogain.splits.measuring import DISCOUNT
from infogain.stream.memory import all_rows
from infogain.tree import grow
from infogain.tree.evaluation import cross_validate


@dataclass(frozen=True, repr=False)
class Report:
    """`html` is the whole page. A notebook shows it in a frame."""

    html: str
    notes: tuple[str, ...] = ()  # what was inferred in reading a file
    inputs: tuple[Path, ...] = ()  # the files that `save` will not overwrite

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page to a file named .html."""
        check_report_path(Path(path))
        write_text(path, self.html, self.inputs)

    def __repr__(self) -> str:
        return "<Report: .save(path) writes the page; .html is its text>"

    def _repr_html_(self) -> str:
        look = "width:100%;height:720px;border:1px solid #dde2e7"
        return f'<iframe style="{look}" srcdoc="{html.escape(self.html)}"></iframe>'


def check_report_path(path: Path) -> None:
    if path.suffix.lower() not in ("", ".html", ".htm"):
        raise InputError(f"a report is a web page: name it .html, not {path.suffix}")


def report(
    data: Any,
    target: Any = None,
    *,
    top: int = 6,
    cv: int | None = 10,
    algorithm: str = "auto",
    max_depth: int | None = None,
    min_leaf: float | None = None,
    missing: str = DISCOUNT,
    notation: str = "zhou",
    lang: str | None = None,
    digits: int = 3,
    features: Names = None,
    ignore: Names = None,
    categorical: Names = None,
    numeric: Names = None,
    weights: Any = None,
    threads: int | None = None,
) -> Report:
    """One page with what was read, the ranking, the leading features worked, and the tree.

    A table of more than 50 rows appears only as counts and summaries. `algorithm`, `max_depth`
    and `min_leaf` are as in `grow`, `notation` as in `explain`, and the rest as in `rank`.

    Args:
        top: How many features get a picture and their working.
        cv: The folds of the cross-validation, at most one for each row. None or 0 leaves it out.
        lang: "en" or "zh". By default the locale's.
    """
    # Only the call needs the extra `plot`, and not its name.
    from infogain.reporting.findings import Findings
    from infogain.reporting.page import write_page

    check_whole("top", top, least=0)
    if cv:
        check_whole("cv (--cv)", cv, least=2)
    check_choice("notation", notation, NOTATIONS)
    check_digits(digits)
    say, inputs = Catalogue("report", lang), input_paths(data)
    data = all_rows(data, "a report")
    dataset = prepare(data, Request(target, features, ignore, categorical, numeric, weights))
    notes, dataset = dataset.summary.notes, without_private_values(dataset)
    ranking = rank(dataset, missing=missing, threads=threads)
    growing: dict[str, Any] = {
        "algorithm": algorithm, "max_depth": max_depth, "min_leaf": min_leaf, "threads": threads,
    }  # fmt: skip
    tree, folds = grow(dataset, **growing), min(cv or 0, dataset.summary.rows)
    validation = cross_validate(dataset, target, cv=folds, **growing) if folds > 1 else None
    announce("Drawing")
    found = Findings(
        inputs[0].name if len(inputs) == 1 else None, dataset, ranking,
        [score for score in ranking.head(top) if not score.identifier], tree, validation, say,
        notation, digits, threads,
    )  # fmt: skip
    return Report(write_page(found), notes, inputs)
