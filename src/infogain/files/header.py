"""Where the table starts in a sheet of cells, and where its data does."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence

from infogain.errors import InputError
from infogain.files.content import check_width
from infogain.files.layout import NUMBER, Layout, Row, Span, listed, tidy_text, unique_names
from infogain.files.likeness import (
    fits,
    is_missing,
    is_second_header,
    known_under,
    looks_like_data,
    looks_like_names,
)
from infogain.files.source import ReadOptions
from infogain.files.subheaders import first_merged_row, joined_header

_MOST_DETAIL_ROWS = 12
_RULE = re.compile(r":?-{2,}:?|:-:?|-:|={2,}")
_CAPTION = re.compile(r"(?:表格?|Table|Tabelle|Tableau|Tab\.) ?[0-9]+(?:[-.][0-9]+)*[.:：]? \D")


def find_layout(
    rows: list[Row], options: ReadOptions, separator: str = ",", tall: Sequence[Span] = ()
) -> Layout:
    """Lay out a table from its first rows that are not blank, and its `tall` merged cells."""
    if not rows:
        raise InputError("it is empty")
    check_width(max(len(row.cells) for row in rows))
    start, guessing = 0, options.skip is None and options.header_lines is None
    if guessing:
        # The words of a caption may be just as many as the columns.
        start = int(separator == " " and len(rows) > 1 and _is_caption(rows[0]))
        start += _count_titles(rows[start:], options)
        start = first_merged_row(rows, start, tall) if options.header else start
    notes = [f"the table starts at line {rows[start].line}"] if start else []
    if not options.header:
        return _without_header(rows[start:], options.orders, notes)

    top, below, last_line = joined_header(rows[start:], options, tall)
    if last_line > top.line:
        notes.append(f"the header is in lines {top.line} to {last_line}")
    guessing = guessing and top == rows[start]
    if below and _is_rule(below[0], separator):
        last_line, below = below[0].line, below[1:]
    # R and pandas print no name above the row names.
    row_names = separator in " \t" and _lacks_first_name(top, below)
    written = ["", *top.cells] if row_names else top.cells
    under_title = start > 0 and bool(NUMBER.fullmatch(top.cells[0]))
    if guessing and (under_title or looks_like_data(top, below)):
        raise InputError(
            f"line {top.line} looks like data, not column names; say header=False (--no-header) "
            f"if it is data, or skip={top.line - 1} (--skip {top.line - 1}) if it is the header"
        )
    if guessing and below and is_second_header(below[0], below[1:]):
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
    return Layout(names, {name for cell, name in pairs if not cell}, below, last_line + 1, notes)


def _without_header(rows: list[Row], orders: Sequence[Sequence[str]], notes: list[str]) -> Layout:
    """A model counts on its columns, in one of these `orders`, even if they are empty."""
    width = len(rows[0].cells)
    is_whole = width in map(len, orders)
    margin = 0 if is_whole else min(row.filled[0] for row in rows)
    names = unique_names([""] * width, margin, keep_first=False)
    needed = set(names) if is_whole else {name for order in orders for name in order}
    return Layout(names, set(names) - needed, rows, rows[0].line, notes)


def _is_caption(row: Row) -> bool:
    return bool(_CAPTION.match(" ".join(row.cells)))


def _is_rule(row: Row, separator: str) -> bool:
    """Between bars a rule may be a single dash, which elsewhere is a value."""
    cells = list(filter(None, row.cells))
    if separator not in "| " and set(cells) == {"--"}:  # That also marks a missing value.
        return False
    return all(_RULE.fullmatch(cell) or (cell, separator) == ("-", "|") for cell in cells)


def _count_titles(rows: list[Row], options: ReadOptions) -> int:
    """How many rows hold titles, comments, export details or names of groups of columns."""
    body = rows[len(rows) // 2 :]
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    used = sorted({position for row in body for position in row.filled})
    if len(used) < 2:
        return 0
    for index in range(len(rows) - 1):
        if not _is_title(rows[index:], width, used, options.header):
            return index
        if not options.header and _is_sparse_data(rows[index], body, options):
            return index
    return len(rows) - 1 if len(rows[-1].filled) > len(rows[0].filled) else 0


def _is_sparse_data(row: Row, body: list[Row], options: ReadOptions) -> bool:
    """Without a header, a first row with one value has the shape of a title."""
    for cell, values in known_under(row, [other for other in body if other.line > row.line]):
        if not cell:
            continue
        if is_missing(cell, options.na) or fits(cell, values):
            return True
        if not all(map(NUMBER.fullmatch, values)):
            raise InputError(
                f"line {row.line} may be data, or a title; say skip= (--skip) with "
                f"{row.line - 1} if it is data, or with {row.line} if it is a title"
            )
    return False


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
        if apart or (len(after.cells) == width and looks_like_names(after, rows[step + 2 :])):
            return True
        if len(after.cells) == width and len(after.filled) >= len(used) - 1:
            break
    return False


def _lacks_first_name(top: Row, below: list[Row]) -> bool:
    one_longer = all(len(row.cells) == len(top.cells) + 1 for row in below)
    distinct = len({row.cells[0] for row in below}) == len(below) > 1
    return one_longer and distinct and any(row.cells[-1] for row in below)
