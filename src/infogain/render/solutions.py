"""A worked solution in any format."""

from pathlib import Path

from infogain.errors import InputError, check_choice
from infogain.files.writing import atomic_output, write_text
from infogain.render.documents import html, latex, markdown, text, word
from infogain.render.working.sections import solution_document
from infogain.solution.result import Solution

_SUFFIXES = {
    ".txt": "text", ".md": "markdown", ".tex": "latex", ".html": "html", ".htm": "html",
    ".docx": "docx",
}  # fmt: skip
FORMATS = tuple(dict.fromkeys(_SUFFIXES.values()))


def render_solution(solution: Solution, format: str, *, standalone: bool | None = None) -> str:
    check_choice("format", format, FORMATS)
    if format == "docx":
        raise InputError("a Word document needs a file: use .save('NAME.docx') (-o NAME.docx)")
    document = solution_document(solution)
    if format == "html":
        return html.fragment(document) if standalone is False else html.page(document)
    if format == "latex":
        return latex.whole(document) if standalone else latex.fragment(document)
    return (text if format == "text" else markdown).write(document)


def save_solution(
    solution: Solution, path: Path, format: str | None = None, *, standalone: bool = True
) -> None:
    format = format or _SUFFIXES.get(path.suffix.lower())
    if format is None:
        raise InputError(f"cannot tell the format of {path}; use {', '.join(_SUFFIXES)}")
    if format == "docx":
        with atomic_output(path, inputs=solution.inputs) as draft:
            word.save(solution_document(solution), draft)
    else:
        write_text(path, render_solution(solution, format, standalone=standalone), solution.inputs)
