"""A document for Word, whose equations can be edited there. Pandoc makes it from Markdown."""

import re
from collections.abc import Sequence
from pathlib import Path

from rich.cells import cell_len

from infogain.errors import import_extra
from infogain.language import language_tag
from infogain.render.documents.markdown import MarkdownWriter
from infogain.render.working.document import Document, Equations, Line, plain
from infogain.render.working.formulas import tex_of

# Word's page has wider margins than ours.
_WIDTH, _WIDEST_COLUMN = 62, 24
# LibreOffice parses Word's equations again, and stumbles over a sign that lacks an operand, a
# lone bracket or bar, and an underscore. As text they show in both programs.
_REWRITES = [
    (r"\\mathrm", r"\\text"),
    (r"\\lvert", r"\\left\\vert"),
    (r"\\rvert", r"\\right\\vert"),
    (r"\\mid", r"\\text{ | }"),
    (r"\\bigg[lr]([()])", r"\\text{\1}"),
    (r"\^\{\+\}", r"^{\\text{+}}"),
    (r"\^\{-\}", r"^{\\text{−}}"),
    (r"\^\{\\prime\}", r"\\text{′}"),
    (r"& \{\} \+", r"& \\text{+ }"),
    (r"\{\} ", ""),
]


class _WordMarkdown(MarkdownWriter):
    gap = ""

    def equations(self, block: Equations) -> str:
        rows = [
            (row.left.tex if row.left else "", " " if row.continued else "=", tex_of(row.parts))
            for row in block.rows(_WIDTH, lambda math: math.width)
        ]
        if len(rows) == 1:
            return f"$${self.formula(' '.join(rows[0]))}$$"
        lines = (rf"\text{{ }}{left} & \text{{{sign}}} & {right}" for left, sign, right in rows)
        body = self.formula(r" \\ ".join(lines))
        return rf"$$\begin{{array}}{{rcl}}{body}\end{{array}}$$"

    def dashes(self, column: Sequence[Line]) -> int:
        header, *cells = map(plain, column)
        return min(max(map(cell_len, [*header.split(), *cells])), _WIDEST_COLUMN) + 3

    def formula(self, tex: str) -> str:
        for pattern, replacement in _REWRITES:
            tex = re.sub(pattern, replacement, tex)
        return tex


def save(document: Document, path: Path) -> None:
    import_extra("pypandoc", "docx").convert_text(
        _WordMarkdown().write(document),
        to="docx",
        format="markdown_strict+all_symbols_escapable+tex_math_dollars+pipe_tables",
        outputfile=str(path),
        # Only where a table is wider than --columns does Pandoc size its columns by their rule.
        extra_args=["--quiet", "--columns=1", f"--metadata=lang:{language_tag(document.lang)}"],
        verify_format=False,
    )
