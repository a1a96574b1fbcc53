"""A sheet of cells as rows, and what its columns are called."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from infogain.errors import InputError

HEAD_ROWS = 200
# In place of a separator, for a format whose own numbers always have a decimal point.
TYPED = ""
PADDING = " \t\n\r\0\x1a\xa0\u3000\u200b\ufeff"

NUMBER = re.compile(r"[-+]?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?%?")
_TOTAL = re.compile(r"(?:(?:grand )?totals?|sum|summe|gesamt|[合总總小][计計]|总和)[:：]?", re.I)

# A merged cell's column, first row and last row, all from 1.
Span = tuple[int, int, int]


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[int]:
        return [position for position, cell in enumerate(self.cells) if cell]


class Block(NamedTuple):
    """Some rows, in columns called "0", "1", ..., and the line on which each row starts."""

    cells: pl.DataFrame
    lines: NDArray[np.int64]


@dataclass(frozen=True)
class Layout:
    names: list[str]
    unnamed: set[str]
    """Names that are not in the file. Such a column is left out if it is empty."""
    head: list[Row]
    """The first rows of data."""
    first_line: int
    notes: list[str]
    timed: frozenset[str] = frozenset()
    """Columns that a workbook formats as times of day or durations."""
    percent: frozenset[str] = frozenset()
    """Columns that a workbook formats as percentages."""


class Grid(Protocol):
    """A file whose cells are text of undeclared kinds."""

    layout: Layout
    separator: str

    def blocks(self, size: int, expected: Mapping[str, pl.DataType]) -> Iterator[Block]:
        """The data rows as text. A column may come as its `expected` type if it fits that."""


def tidy_text(text: str) -> str:
    """A name or a cell as it is read."""
    return unicodedata.normalize("NFC", text.strip(PADDING))


def unique_names(written: Sequence[str], margin: int = 0, *, keep_first: bool = True) -> list[str]:
    """Number the empty and the repeated names. `margin` empty columns precede the table."""
    names = [tidy_text(name) for name in written]
    taken, seen = set(names), Counter[str]()
    for position, name in enumerate(names):
        if not name and keep_first and position == margin:
            continue
        base = name or f"x{position - margin}"
        seen[base] += 1
        if name and seen[base] == 1:
            continue
        candidate = base
        while candidate in taken:
            seen[base] = max(seen[base], 2)
            candidate = f"{base}_{seen[base]}"
            seen[base] += candidate in taken
        names[position] = candidate
        taken.add(candidate)
    return names


def listed(names: Sequence[str], most: int = 3) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(repr, names[:most])) + more


def check_not_totals(last: Row, layout: Layout) -> None:
    """Refuse a last row that sums up the others: it would count as one more example."""
    label, *figures = [cell for cell in last.cells if cell] or [""]
    if not (_TOTAL.fullmatch(label) and figures and all(map(NUMBER.fullmatch, figures))):
        return
    if not any(label in row.cells for row in layout.head if row.line != last.line):
        raise InputError(f"line {last.line} holds totals ({label!r}), not data; delete that row")


def check_one_header(block: Block, layout: Layout) -> None:
    """Refuse a row that repeats the header, as joining two files leaves it."""
    named = [(at, name) for at, name in enumerate(layout.names) if name not in layout.unnamed]
    if len(named) < 2 or any(dtype != pl.String for dtype in block.cells.dtypes):
        return
    same = pl.all_horizontal(pl.nth(at) == name for at, name in named[:50])
    if len(rows := block.cells.select(same).to_series().arg_true()):
        raise InputError(f"line {block.lines[rows[0]]} repeats the header; delete that row")
