"""The rows under the first that are still header: names within groups, and units.

A row that is taken for header is lost as data, so the rules are narrow and doubt is an error.
"""

import re
from collections.abc import Sequence

from infogain.errors import InputError
from infogain.files.layout import NUMBER, Row, Span
from infogain.files.likeness import fits, is_missing, known_under
from infogain.files.source import ReadOptions

_YEAR = re.compile(r"(?:19|20)[0-9]{2}")
_WORD = re.compile(r"(?!-?inf(?:inity)?$)(?:\D|(?<=[a-z^])\d)+", re.I)
# Other words over numbers may be what someone typed for a missing value.
_UNIT = re.compile(
    r"[(\[（].+[)\]）]|[^\W\d]{1,4}[23]?/[^\W\d]{1,4}\^?[23]?|[%‰℃℉$€£¥]|°[CF]?|[gs]"
    r"|[kcdmµμn]?m\^?[23²³]?|[kmµμ]g|[cdm]l|[kM]?(?:Wh|Hz|Pa)|[kM]W|m[sVA]|mmHg|[KMG]B"
    r"|(?i:kg|lbs?|ft|min|sec|h|hours?|days?|years?|yrs?|pcs|kcal|bpm|rpm|ppm|eur|usd|gbp|cny)"
    r"|万?元|[岁歲米克斤吨个人次年天秒分]|公斤|千克|厘米|毫米|千米|公里|小时|分钟"
)


def joined_header(
    rows: list[Row], options: ReadOptions, tall: Sequence[Span]
) -> tuple[Row, list[Row], int]:
    """The names as one row, the rows below the header, and the header's last line."""
    top, below, last = rows[0], rows[1:], rows[0].line
    given = options.header_lines
    while below and (
        below[0].line < top.line + given if given else _goes_on(top, below, options, tall)
    ):
        top, below, last = _joined(top, below[0]), below[1:], below[0].line
    if given:
        return top, below, top.line + given - 1
    # Tall names may reach down over blank lines.
    ends = [min(end, below[0].line - 1) for _, _, end in _tall_names(top, below, tall)]
    return top, below, max([last, *ends])


def first_merged_row(rows: list[Row], start: int, tall: Sequence[Span]) -> int:
    """The row whose merged names reach down to `rows[start]`, and which is thus no title."""
    for index, top in enumerate(rows[:start] if tall else ()):
        reaching = [span for span in tall if span[2] >= rows[start].line]
        if _is_under_tall_names(top, rows[index + 1 :], reaching):
            return index
    return start


def _goes_on(top: Row, below: list[Row], options: ReadOptions, tall: Sequence[Span]) -> bool:
    row = below[0]
    if len(row.cells) != len(top.cells):
        return False
    if _is_under_tall_names(top, below, tall):
        return True
    known = [at for at in row.filled if not is_missing(row.cells[at], options.na)]
    grouped, under = _grouped(top, row), _values_under(below)
    loose = [at for at in known if at not in grouped]
    has_gaps = bool(set(top.filled) - set(row.filled))
    if not known or not all(_is_word_over_numbers(row.cells[at], under[at]) for at in loose):
        if all(end < row.line for _, _, end in _tall_names(top, below, tall)):
            return False
    elif loose:
        if any(_UNIT.fullmatch(row.cells[at]) for at in loose) and all(
            _stands_out(row.cells[at], under[at]) for at in known
        ):
            return True
        if len(below) < 3:  # One number shows no column of numbers.
            return False
    elif _names_groups(top, row, known, under):
        return True
    elif not has_gaps or len(below) == 1:
        return False
    skip = f"--skip {top.line - 1} " if top.line > 1 else ""
    lines = row.line - top.line
    raise InputError(
        f"line {row.line} may be data, or part of the header; say header_lines= "
        f"({skip}--header-lines {lines}) if it is data, or ({skip}--header-lines {lines + 1}) "
        "if it is not"
    )


def _values_under(below: list[Row]) -> list[list[str]]:
    """For each cell of the first row, the known values in the others."""
    places = Row(0, [str(at) for at in range(len(below[0].cells))])
    found = dict(known_under(places, below[1:]))
    return [found.get(place, []) for place in places.cells]


def _grouped(top: Row, row: Row) -> set[int]:
    """Where a name stretches over blanks, as a merged one is saved, and over cells of the row."""
    starts, grouped = top.filled, set[int]()
    for start, stop in zip(starts, [*starts[1:], len(top.cells)], strict=True):
        cells = row.cells[start:stop]
        if len(cells) > 1 and cells[0] and any(cells[1:]):
            grouped.update(range(start, stop))
    return grouped


def _joined(top: Row, row: Row) -> Row:
    """A group gives way to its columns' names, but a name does not to the unit under it."""
    grouped, lower = _grouped(top, row), dict(enumerate(row.cells))
    names = [
        name if name and at not in grouped else lower.get(at, "")
        for at, name in enumerate(top.cells)
    ]
    return Row(top.line, names)


def _tall_names(top: Row, below: list[Row], tall: Sequence[Span]) -> list[Span]:
    """The merged cells that name a column. A box of notes has no values under it."""
    named = set(top.filled)
    return [
        (column, first, last)
        for column, first, last in tall
        if column - 1 in named
        and top.line <= first < (below[0].line if below else 0)
        and any(row.line > last and row.cells[column - 1] for row in below)
    ]


def _is_under_tall_names(top: Row, below: list[Row], tall: Sequence[Span]) -> bool:
    """Whether most names outside groups are merged down over the next row."""
    row = below[0]
    covering = sum(last >= row.line for _, _, last in _tall_names(top, below, tall))
    if not covering:
        return False
    loose, under = set(row.filled) - _grouped(top, row), _values_under(below)
    return covering > len(loose) and not any(fits(row.cells[at], under[at]) for at in loose)


def _names_groups(top: Row, row: Row, known: list[int], under: list[list[str]]) -> bool:
    """Whether a row that has cells in groups only is sure to name their columns."""
    if known != row.filled or not all(_stands_out(row.cells[at], under[at]) for at in known):
        return False
    if all(_mostly(NUMBER, under[at]) for at in known):
        return True
    # New words over words could be a row of data, but hardly one with so many holes.
    holes = set(top.filled) - set(row.filled)
    return len(holes) > 1 and any(len(set(under[at])) < len(under[at]) for at in known)


def _stands_out(cell: str, values: list[str]) -> bool:
    if not values or cell.casefold() in map(str.casefold, values):
        return False
    if _YEAR.fullmatch(cell):
        return _mostly(NUMBER, values) and not _mostly(_YEAR, values)
    if re.fullmatch(r"[\d\W]*\d\W*", cell):  # A number, however it is written, or a date.
        return False
    return cell[0].isalpha() or _mostly(NUMBER, values)


def _is_word_over_numbers(cell: str, values: list[str]) -> bool:
    return bool(values and _WORD.fullmatch(cell)) and all(map(NUMBER.fullmatch, values))


def _mostly(pattern: re.Pattern[str], values: list[str]) -> bool:
    return 2 * sum(bool(pattern.fullmatch(value)) for value in values) > len(values)
