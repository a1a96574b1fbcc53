"""A document for the terminal, with its mathematics in Unicode."""

import re
from collections.abc import Iterator

from rich.cells import cell_len

from infogain.render.grids import Grid
from infogain.render.values import printable
from infogain.render.working.document import (
    CHINESE,
    Answer,
    Block,
    Bullets,
    Document,
    Equations,
    Heading,
    Line,
    Note,
    Table,
    plain,
)

_WIDTH = 80
_INDENT = "    "
_RULES, _MARKS = {0: "═", 1: "─"}, {2: "▸ ", 3: "· "}
# A line may break after a space and beside a Chinese character, but not before closing
# punctuation nor after opening.
_BREAK = re.compile(
    rf"(?:(?<= )|(?<=[{CHINESE}])|(?=[{CHINESE}]))(?<![（“(])(?![ ，。、：；）”,.:;)}}])"
)
# Stands for a space within a formula. `printable` leaves none in users' text.
_TIE = "\0"


def write(document: Document) -> str:
    blocks = [Heading((document.title,), 0), *document.blocks]
    return "\n\n".join("\n".join(_lines(block)) for block in blocks) + "\n"


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Heading(line, level):
            lines = _wrapped(line, _MARKS.get(level, ""))
            yield from [""] * (level == 1) + lines
            if level in _RULES:
                yield _RULES[level] * max(map(cell_len, lines))
        case Bullets(items):
            for item in items:
                yield from _wrapped(item, _INDENT, _INDENT + "  ")
        case Table(header, rows, align):
            grid = Grid(list(map(plain, header)), [list(map(plain, row)) for row in rows], align)
            yield from (_INDENT + line for line in grid.text().split("\n"))
        case Equations():
            yield from _equations(block)
        case Note(line):
            yield from _wrapped(line, _INDENT + "│ ", _INDENT + "│ ")
        case Answer(line):
            yield from _wrapped(line, "⇒ ", "  ")
        case _:
            yield from _wrapped(block.line)


def _equations(block: Equations) -> Iterator[str]:
    margin = max(cell_len(chain[0].text) for chain in block.chains)
    for row in block.rows(_WIDTH - len(_INDENT), lambda math: cell_len(math.text)):
        left = row.left.text if row.left else ""
        sign = "   " if row.continued else " = "
        right = " ".join(part.text for part in row.parts)
        yield _INDENT + " " * (margin - cell_len(left)) + left + sign + right


def _wrapped(line: Line, first: str = "", following: str = "") -> list[str]:
    text = "".join(printable(s) if isinstance(s, str) else s.text.replace(" ", _TIE) for s in line)
    lines, is_empty = [first], True
    for word in _BREAK.split(text):
        word = word.replace(_TIE, " ")
        if not is_empty and cell_len(lines[-1] + word.rstrip()) > _WIDTH:
            lines.append(following)
        lines[-1] += word
        is_empty = is_empty and not word
    return [line.rstrip() for line in lines]
