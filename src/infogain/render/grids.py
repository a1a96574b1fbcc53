"""A table of text, laid out for a terminal, Markdown or HTML."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len, set_cell_size

from infogain.render.values import html_text, markdown_text, printable

_WIDEST_CELL = 48
_SIDES = {"l": "left", "r": "right"}


@dataclass(frozen=True)
class Grid:
    """Cells hold raw text, which each format escapes. `align` has an l or r for each column."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str

    def text(self) -> str:
        """Aligned by the width on screen, so that Chinese lines up."""
        lines = [[_clipped(printable(cell)) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
        lines.insert(
            1, [("─" if name else " ") * n for name, n in zip(self.header, widths, strict=True)]
        )
        return "\n".join(
            "  ".join(map(_padded, line, widths, self.align)).rstrip() for line in lines
        )

    def markdown(self) -> str:
        lines = [[markdown_text(cell) for cell in row] for row in (self.header, *self.rows)]
        lines.insert(1, ["--:" if side == "r" else ":--" for side in self.align])
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def html(self) -> str:
        body = "\n".join(self._html_row(row, "td") for row in self.rows)
        head = self._html_row(self.header, "th")
        return f"<table>\n<thead>{head}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"

    def _html_row(self, row: Sequence[str], tag: str) -> str:
        cells = (
            f'<{tag} style="text-align:{_SIDES[side]}">{html_text(cell)}</{tag}>'
            for cell, side in zip(row, self.align, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"


def _clipped(cell: str) -> str:
    return cell if cell_len(cell) <= _WIDEST_CELL else set_cell_size(cell, _WIDEST_CELL - 1) + "…"


def _padded(cell: str, width: int, side: str) -> str:
    room = " " * (width - cell_len(cell))
    return room + cell if side == "r" else cell + room
