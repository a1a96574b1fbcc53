"""Where the table starts in a sheet of cells, and what its columns are called."""

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from infogain.errors import InputError
from infogain.files.content import check_width
from infogain.files.source import ReadOptions

HEAD_ROWS = 200
# In place of a separator, for a format whose own numbers always have a decimal point.
TYPED = ""
PADDING = " \t\n\r\0\x1a\xa0\u3000\u200b\ufeff"

_MOST_DETAIL_ROWS = 12
_NUMBER = re.compile(r"[-+]?[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?%?")
_RULE = re.compile(r":?-{2,}:?|:-:?|-:|={2,}")
_CAPTION = re.compile(r"(?:表格?|Table|Tabelle|Tableau|Tab\.) ?[0-9]+(?:[-.][0-9]+)*[.:：]? \D")
_UNIT = re.compile(r"(?!(?:na|nan|null|n/a|-?inf|\?)$)(?:\D|(?<=[a-z^])\d)+", re.I)
_TOTAL = re.compile(r"(?:(?:grand )?totals?|sum|summe|gesamt|[合总總小][计計]|总和)[:：]?", re.I)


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


class Grid(Protocol):
    """A file whose cells are text of undeclared kinds."""

    layout: Layout
    separator: str

    def blocks(self, size: int, expected: Mapping[str, pl.DataType]) -> Iterator[Block]:
        """The data rows as text. A column may come as its `expected` type if it fits that."""


def find_layout(
    rows: list[Row], options: ReadOptions, separator: str = ",", merged_up: Container[int] = ()
) -> Layout:
    """Lay out a table from its first rows that are not blank.

    In the lines `merged_up`, a cell is merged with the one above it.
    """
    if not rows:
        raise InputError("it is empty")
    check_width(max(len(row.cells) for row in rows))
    start = 0
    if options.skip is None:
        # The words of a caption may be just as many as the columns.
        start = int(separator == " " and len(rows) > 1 and _is_caption(rows[0]))
        start += _count_titles(rows[start:], options.header)
    while options.header and start and _is_merged_with(rows[start - 1], rows[start], merged_up):
        start -= 1
    top, below = rows[start], rows[start + 1 :]
    notes = [f"the table starts at line {top.line}"] if start else []
    if not options.header:
        margin = min(row.filled[0] for row in rows[start:])
        names = unique_names([""] * len(top.cells), margin, keep_first=False)
        return Layout(names, set(names), rows[start:], top.line, notes)

    last_line = top.line
    while last_line + 1 in merged_up or (options.skip is None and _names_go_on(top, below)):
        last_line += 1
        if below and below[0].line == last_line:
            top, below = _joined_names(top, below[0]), below[1:]
    if last_line > top.line:
        notes.append(f"the names are in lines {top.line} to {last_line}")
    if below and _is_rule(below[0], separator):
        first_line, below = below[0].line + 1, below[1:]
    elif below and _holds_units(below[0], below[1:]):
        notes.append(f"line {below[0].line} holds units")
        first_line, below = below[0].line + 1, below[1:]
    else:
        first_line = last_line + 1
    # R and pandas print no name above the row names.
    row_names = separator in " \t" and _lacks_first_name(top, below)
    written = ["", *top.cells] if row_names else top.cells
    under_title = start > 0 and bool(_NUMBER.fullmatch(top.cells[0]))
    if options.skip is None and (under_title or _looks_like_data(top, below)):
        raise InputError(
            f"line {top.line} looks like data, not column names; say header=False (--no-header) "
            f"if it is data, or skip={top.line - 1} (--skip {top.line - 1}) if it is the header"
        )
    if options.skip is None and below and _is_second_header(below[0], below[1:]):
        raise InputError(
            f"line {below[0].line} looks like column names too; say skip= (--skip) with "
            f"{below[0].line - 1} if it is the header, or with {top.line - 1} if it is data"
        )
    margin = min(row.filled[0] for row in [Row(0, written), *below])
    names = unique_names(written, margin, keep_first=True)
    pairs = list(zip(written, names, strict=True))
    renamed = [name for cell, name in pairs if cell and name != tidy_text(cell)]
    if renamed:
        notes.append(f"repeated names became {listed(renamed)}")
    return Layout(names, {name for cell, name in pairs if not cell}, below, first_line, notes)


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
    if not (_TOTAL.fullmatch(label) and figures and all(map(_NUMBER.fullmatch, figures))):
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


def _is_caption(row: Row) -> bool:
    return bool(_CAPTION.match(" ".join(row.cells)))


def _is_rule(row: Row, separator: str) -> bool:
    """Between bars a rule may be a single dash, which elsewhere is a value."""
    cells = filter(None, row.cells)
    return all(_RULE.fullmatch(cell) or (cell, separator) == ("-", "|") for cell in cells)


def _is_merged_with(above: Row, row: Row, merged_up: Container[int]) -> bool:
    return all(line in merged_up for line in range(above.line + 1, row.line + 1))


def _heads_group(top: Row, row: Row, at: int) -> bool:
    """Whether a cell of `top` stretches over two cells of the row, as a merged one is saved."""
    return top.cells[at + 1 : at + 2] == [""] and all(row.cells[at : at + 2])


def _names_go_on(top: Row, below: list[Row]) -> bool:
    """Whether the next row is blank under some names, and has new words under a group's name."""
    if len(below) < 2 or len(below[0].cells) != len(top.cells):
        return False
    row = below[0]
    grouped = any(_heads_group(top, row, at) for at in top.filled)
    if not (grouped and set(top.filled) - set(row.filled)):
        return False
    columns = [(cell, values) for cell, values in _columns(row, below[1:]) if cell]
    return all(cell[0].isalpha() and cell != "NA" and cell not in under for cell, under in columns)


def _joined_names(top: Row, row: Row) -> Row:
    """A group gives way to its columns' names, but a name does not to the unit under it."""
    names = [
        row.cells[at] if not name or _heads_group(top, row, at) else name
        for at, name in enumerate(top.cells)
    ]
    return Row(top.line, names)


def _is_second_header(row: Row, below: list[Row]) -> bool:
    """Whether the row is all different words, none of which the columns hold elsewhere."""
    words = [cell for cell in row.cells if cell[:1].isalpha()]
    if len(set(words)) < len(row.filled) or not _looks_like_names(row, below):
        return False
    columns = list(_columns(row, below))
    spelt = any(cell.casefold() in map(str.casefold, values) for cell, values in columns)
    return not spelt and sum(_is_patterned(values) for _, values in columns) >= 3


def _count_titles(rows: list[Row], header: bool) -> int:
    """How many rows hold titles, comments, export details or names of groups of columns."""
    body = rows[len(rows) // 2 :]
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    used = sorted({position for row in body for position in row.filled})
    if len(used) < 2:
        return 0
    for index in range(len(rows) - 1):
        if not _is_title(rows[index:], width, used, header):
            return index
    return len(rows) - 1 if len(rows[-1].filled) > len(rows[0].filled) else 0


def _is_title(rows: list[Row], width: int, used: list[int], header: bool) -> bool:
    """Whether the first row stands above a table of that width, with values in `used` columns."""
    cells, filled = rows[0].cells, rows[0].filled
    misfit = len(cells) != width
    if len(filled) == 1:
        return misfit or (filled != used[1:] if header else filled == used[:1])
    if not header or (not misfit and (len(filled) >= len(used) or filled == used[1:])):
        return False
    if misfit and cells[0].startswith("#"):
        return True
    # It may be a header with gaps, unless the table stands apart or has a better header.
    reach = _MOST_DETAIL_ROWS if misfit or (len(filled) == 2 and len(used) > 3) else 1
    for step, (before, after) in enumerate(itertools.pairwise(rows[: reach + 1])):
        apart = after.line > before.line + 1 and len(after.filled) > len(before.filled)
        if apart or (len(after.cells) == width and _looks_like_names(after, rows[step + 2 :])):
            return True
        if len(after.cells) == width and len(after.filled) >= len(used) - 1:
            break
    return False


def _columns(top: Row, below: list[Row]) -> Iterator[tuple[str, list[str]]]:
    """Each cell of a row, with the known values under it."""
    rows = [row.cells for row in below if len(row.cells) == len(top.cells)]
    for cell, *under in zip(top.cells, *rows, strict=True):
        if values := [value for value in under if value not in ("", "?", "NA")]:
            yield cell, values


def _is_patterned(values: list[str]) -> bool:
    """Whether the values are numbers or repeat, so that a name stands out from them."""
    return all(map(_NUMBER.fullmatch, values)) or 2 * len(set(values)) <= len(values)


def _fits(cell: str, values: list[str]) -> bool:
    return cell in values or all(map(_NUMBER.fullmatch, [cell, *values]))


def _looks_like_names(row: Row, below: list[Row]) -> bool:
    columns = list(_columns(row, below))
    if any(not cell or _fits(cell, values) for cell, values in columns[1:]):
        return False
    return sum(_is_patterned(values) for _, values in columns) >= 2


def _looks_like_data(row: Row, below: list[Row]) -> bool:
    columns = [
        (cell, values)
        for cell, values in _columns(row, [other for other in below if other.cells != row.cells])
        if cell not in ("", "?", "NA") and (cell in values or _is_patterned(values))
    ]
    fitting = [cell for cell, values in columns if _fits(cell, values)]
    if len(fitting) < 2 or 4 * len(fitting) < 3 * len(columns):
        return False
    if all(re.fullmatch(r"[0-9]+(\.[0-9]+)?", cell) for cell in fitting):
        return len(fitting) == len(columns) and not _numbers_are_names(columns)
    return not all(map(_NUMBER.fullmatch, fitting)) or len(fitting) == len(columns)


def _numbers_are_names(columns: list[tuple[str, list[str]]]) -> bool:
    """Positions count up by one. Years and wavelengths ascend, and are unlike the values."""
    steps = np.diff([float(cell) for cell, _ in columns])
    unlike = any(_size(cell) not in map(_size, values) for cell, values in columns)
    return bool((steps == 1).all() or ((steps > 0).all() and unlike))


def _size(number: str) -> int:
    return len(number.partition(".")[0])


def _holds_units(row: Row, below: list[Row]) -> bool:
    """Whether the row has words such as kg over columns of numbers, and nothing else."""
    units = [
        cell
        for cell, values in _columns(row, below)
        if all(map(_NUMBER.fullmatch, values)) and _UNIT.fullmatch(cell)
    ]
    return len(below) > 1 and len(units) == len(row.filled)


def _lacks_first_name(top: Row, below: list[Row]) -> bool:
    one_longer = all(len(row.cells) == len(top.cells) + 1 for row in below)
    distinct = len({row.cells[0] for row in below}) == len(below) > 1
    return one_longer and distinct and any(row.cells[-1] for row in below)
