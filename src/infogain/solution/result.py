"""A worked solution, ready to be shown in any format."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from infogain.data.dataset import Summary
from infogain.errors import check_choice
from infogain.language import resolve_language
from infogain.solution.steps import Step

NOTATIONS = ("zhou", "li")


@dataclass(frozen=True, repr=False, eq=False)
class Solution:
    """`steps` hold counts and unrounded results; notation, language and rounding come last."""

    summary: Summary
    steps: tuple[Step, ...]
    by: str = "gain"
    notation: str = "zhou"
    lang: str | None = None
    digits: int = 3
    inputs: tuple[Path, ...] = field(default=())  # the files that `save` will not overwrite

    def __post_init__(self) -> None:
        from infogain.render.values import check_digits

        check_choice("notation", self.notation, NOTATIONS)
        resolve_language(self.lang)
        check_digits(self.digits)

    def render(self, format: str = "text", *, standalone: bool | None = None) -> str:
        """The solution as "text", "markdown", "latex" or "html".

        `standalone` chooses between a whole document and a fragment to put into your own. By
        default HTML is a whole page, and LaTeX a fragment.
        """
        from infogain.render.solutions import render_solution

        return render_solution(self, format, standalone=standalone)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a whole document, in the format of the suffix: .txt, .md, .tex, .html or .docx."""
        from infogain.render.solutions import save_solution

        save_solution(self, Path(path))

    def __repr__(self) -> str:
        return self.render().rstrip()

    def _repr_html_(self) -> str:
        return self.render("html", standalone=False)

    def _repr_markdown_(self) -> str:
        return self.render("markdown")
