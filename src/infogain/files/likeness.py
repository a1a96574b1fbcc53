"""Whether a row resembles the values under it, or stands out from them as names do."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from infogain.files.layout import NUMBER, Row
from infogain.files.numbers import MARKERS


def is_missing(cell: str, na: Sequence[str] | None) -> bool:
    """Whether the cell is a mark for a missing value, and so neither a name nor a unit."""
    return cell in ("?", "？", *(na or ())) or cell.lower() in MARKERS


def known_under(top: Row, below: list[Row]) -> Iterator[tuple[str, list[str]]]:
    """Each cell of a row, with the known values under it."""
    rows = [row.cells for row in below if len(row.cells) == len(top.cells)]
    for cell, *under in zip(top.cells, *rows, strict=True):
        if values := [value for value in under if value not in ("", "?", "NA")]:
            yield cell, values


def _is_patterned(values: list[str]) -> bool:
    """Whether the values are numbers or repeat, so that a name stands out from them."""
    return all(map(NUMBER.fullmatch, values)) or 2 * len(set(values)) <= len(values)


def fits(cell: str, values: list[str]) -> bool:
    return cell in values or all(map(NUMBER.fullmatch, [cell, *values]))


def looks_like_names(row: Row, below: list[Row]) -> bool:
    columns = list(known_under(row, below))
    if any(not cell or fits(cell, values) for cell, values in columns[1:]):
        return False
    return sum(_is_patterned(values) for _, values in columns) >= 2


def looks_like_data(row: Row, below: list[Row]) -> bool:
    columns = [
        (cell, values)
        for cell, values in known_under(row, [other for other in below if other.cells != row.cells])
        if cell not in ("", "?", "NA") and (cell in values or _is_patterned(values))
    ]
    fitting = [cell for cell, values in columns if fits(cell, values)]
    if len(fitting) < 2 or 4 * len(fitting) < 3 * len(columns):
        return False
    if all(re.fullmatch(r"[0-9]+(\.[0-9]+)?", cell) for cell in fitting):
        return len(fitting) == len(columns) and not _numbers_are_names(columns)
    return not all(map(NUMBER.fullmatch, fitting)) or len(fitting) == len(columns)


def _numbers_are_names(columns: list[tuple[str, list[str]]]) -> bool:
    """Positions count up by one. Years and wavelengths ascend, and are unlike the values."""
    steps = np.diff([float(cell) for cell, _ in columns])
    unlike = any(_size(cell) not in map(_size, values) for cell, values in columns)
    return bool((steps == 1).all() or ((steps > 0).all() and unlike))


def _size(number: str) -> int:
    return len(number.partition(".")[0])


def is_second_header(row: Row, below: list[Row]) -> bool:
    """Whether the row is all different words, none of which the columns hold elsewhere."""
    words = [cell for cell in row.cells if cell[:1].isalpha()]
    if len(set(words)) < len(row.filled) or not looks_like_names(row, below):
        return False
    columns = list(known_under(row, below))
    spelt = any(cell.casefold() in map(str.casefold, values) for cell, values in columns)
    return not spelt and sum(_is_patterned(values) for _, values in columns) >= 3
