"""What every format can show. A `str` is always plain text, which each format escapes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from infogain.render.working.formulas import Math

Span = str | Math
Line = tuple[Span, ...]

# For a character class of a regular expression: hanzi, kana and full-width punctuation.
CHINESE = "\u2e80-\u9fff\uff00-\uffef"


@dataclass(frozen=True)
class Heading:
    line: Line
    level: int = 1  # 0 is the title


@dataclass(frozen=True)
class Paragraph:
    line: Line


@dataclass(frozen=True)
class Note:
    """A remark beside the argument."""

    line: Line


@dataclass(frozen=True)
class Answer:
    """What a section has found."""

    line: Line


@dataclass(frozen=True)
class Bullets:
    lines: Sequence[Line]


@dataclass(frozen=True)
class Table:
    header: Sequence[Line]
    rows: Sequence[Sequence[Line]]
    align: str  # an l or r for each column
    marked: int | None = None  # the row that stands out


@dataclass(frozen=True)
class EquationRow:
    """One printed line: `left` and the sign stand in columns, and `parts` follow."""

    left: Math | None
    continued: bool  # the line goes on with the one above, so it has no sign
    parts: Sequence[Math]


@dataclass(frozen=True)
class Equations:
    """Chains of equal expressions, aligned at their first sign."""

    chains: Sequence[Sequence[Math]]

    def rows(self, width: float, width_of: Callable[[Math], float]) -> Iterator[EquationRow]:
        """A short chain on one line; a long one with a line, or more, for each expression."""
        room = width - max(width_of(chain[0]) for chain in self.chains) - len(" = ")
        for left, first, *others in self.chains:
            one_line = [first, *(side.after("=") for side in others)]
            if len(others) < 3 and sum(width_of(side) + 1 for side in one_line) <= room:
                yield EquationRow(left, False, one_line)
                continue
            for place, side in enumerate([first, *others]):
                for n, parts in enumerate(_packed(side.parts or [side], room, width_of)):
                    yield EquationRow(None if place or n else left, n > 0, parts)


Block = Heading | Paragraph | Note | Answer | Bullets | Table | Equations


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence[Block]
    lang: str


def plain(line: Line) -> str:
    return "".join(span if isinstance(span, str) else span.text for span in line)


def _packed(
    parts: Sequence[Math], room: float, width_of: Callable[[Math], float]
) -> list[list[Math]]:
    lines: list[list[Math]] = [[]]
    for part in parts:
        if lines[-1] and sum(width_of(p) + 1 for p in (*lines[-1], part)) > room:
            lines.append([])
        lines[-1].append(part)
    return lines
