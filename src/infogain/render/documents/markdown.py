"""A document as Markdown, with formulas that both GitHub and Jupyter display."""

import re
from collections.abc import Sequence

from infogain.render.documents.latex import aligned_rows
from infogain.render.values import markdown_text
from infogain.render.working.document import (
    Answer,
    Block,
    Bullets,
    Document,
    Equations,
    Heading,
    Line,
    Note,
    Table,
)

# What would open a list or a rule, were it the first thing in a line.
_BLOCK_START = re.compile(r"^(\d*)([-+]|(?<=\d)[.)](?= ))")


def write(document: Document) -> str:
    return MarkdownWriter().write(document)


class MarkdownWriter:
    gap = " "  # GitHub does not see a formula that touches the text beside it

    def write(self, document: Document) -> str:
        blocks = [Heading((document.title,), 0), *document.blocks]
        return "\n\n".join(map(self._block, blocks)) + "\n"

    def _block(self, block: Block) -> str:
        match block:
            case Heading(line, level):
                return f"{'#' * (level + 1)} {self._inline(line)}"
            case Bullets(lines):
                return "\n".join(f"- {self._opening(line)}" for line in lines)
            case Table():
                return self._table(block)
            case Equations():
                return self.equations(block)
            case Note(line):
                return f"> {self._opening(line)}"
            case Answer(line):
                return f"**⇒** {self._inline(line)}"
            case _:
                return self._opening(block.line)

    def equations(self, block: Equations) -> str:
        rows = self.formula(aligned_rows(block))
        return f"$$\n\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n$$"

    def _table(self, table: Table) -> str:
        lines = [list(map(self._inline, row)) for row in (table.header, *table.rows)]
        if table.marked is not None:
            lines[table.marked + 1] = [cell and f"**{cell}**" for cell in lines[table.marked + 1]]
        rules = ("-" * self.dashes(c) for c in zip(table.header, *table.rows, strict=True))
        pairs = zip(rules, table.align, strict=True)
        lines.insert(1, [f"{rule}:" if side == "r" else f":{rule}" for rule, side in pairs])
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def dashes(self, column: Sequence[Line]) -> int:
        """How long the rule under a column's header is."""
        return 2

    def _opening(self, line: Line) -> str:
        return _BLOCK_START.sub(r"\1\\\2", self._inline(line))

    def _inline(self, line: Line) -> str:
        written, after_formula = "", False
        for span in line:
            if isinstance(span, str):
                touches = after_formula and not span.startswith((" ", ",", ".", ":", ";", ")"))
                written += self.gap * touches + markdown_text(span)
            else:
                written += self.gap * (not written.endswith(" ")) + f"${self.formula(span.tex)}$"
            after_formula = not isinstance(span, str)
        return written.strip()

    def formula(self, tex: str) -> str:
        # GitHub drops the backslash of \_ before it reads a formula.
        return tex.replace(r"\_", "\\ ")
