"""Where the table starts in a sheet of cells, and where its data does."""

import itertools
import re
from collections import Counter
from collections.abc import Container

from infogain.errors import InputError
from infogain.files.content import check_width
from infogain.files.layout import NUMBER, Layout, Row, listed, tidy_text, unique_names
from infogain.files.likeness import is_second_header, known_under, looks_like_data, looks_like_names
from infogain.files.source import ReadOptions

_MOST_DETAIL_ROWS = 12
_RULE = re.compile(r":?-{2,}:?|:-:?|-:|={2,}")
_CAPTION = re.compile(r"(?:表格?|Table|Tabelle|Tableau|Tab\.) ?[0-9]+(?:[-.][0-9]+)*[.:：]? \D")
_UNIT = re.compile(r"(?!(?:na|nan|null|n/a|-?inf|\?)$)(?:\D|(?<=[a-z^])\d)+", re.I)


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
    under_title = start > 0 and bool(NUMBER.fullmatch(top.cells[0]))
    if options.skip is None and (under_title or looks_like_data(top, below)):
        raise InputError(
            f"line {top.line} looks like data, not column names; say header=False (--no-header) "
            f"if it is data, or skip={top.line - 1} (--skip {top.line - 1}) if it is the header"
        )
    if options.skip is None and below and is_second_header(below[0], below[1:]):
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
    columns = [(cell, values) for cell, values in known_under(row, below[1:]) if cell]
    return all(cell[0].isalpha() and cell != "NA" and cell not in under for cell, under in columns)


def _joined_names(top: Row, row: Row) -> Row:
    """A group gives way to its columns' names, but a name does not to the unit under it."""
    names = [
        row.cells[at] if not name or _heads_group(top, row, at) else name
        for at, name in enumerate(top.cells)
    ]
    return Row(top.line, names)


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
        if apart or (len(after.cells) == width and looks_like_names(after, rows[step + 2 :])):
            return True
        if len(after.cells) == width and len(after.filled) >= len(used) - 1:
            break
    return False


def _holds_units(row: Row, below: list[Row]) -> bool:
    """Whether the row has words such as kg over columns of numbers, and nothing else."""
    units = [
        cell
        for cell, values in known_under(row, below)
        if all(map(NUMBER.fullmatch, values)) and _UNIT.fullmatch(cell)
    ]
    return len(below) > 1 and len(units) == len(row.filled)


def _lacks_first_name(top: Row, below: list[Row]) -> bool:
    one_longer = all(len(row.cells) == len(top.cells) + 1 for row in below)
    distinct = len({row.cells[0] for row in below}) == len(below) > 1
    return one_longer and distinct and any(row.cells[-1] for row in below)
