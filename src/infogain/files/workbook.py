"""Excel and OpenDocument workbooks."""

import itertools
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from infogain.errors import InputError, unknown_name
from infogain.files.content import Content, check_width
from infogain.files.durations import clock_text
from infogain.files.header import find_layout
from infogain.files.layout import HEAD_ROWS, PADDING, TYPED, Block, Row, Span, listed
from infogain.files.source import ReadOptions
from infogain.files.xlsx import percent_columns, scan_archive, sheet_file

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# As text, the reader gives a time or a duration as that long after the calendar's start.
_EARLY_MOMENT = r"^(?:189|19[01])[0-9]-[0-9]{2}-[0-9]{2} [0-9:.]+$"
# Excel's calendar is wrong before March 1900, so nobody keeps dates there.
_NO_DATE = timedelta(days=61)


def is_workbook(head: bytes) -> bool:
    return head.startswith((_ZIP, _OLD_EXCEL))


class Worksheet:
    separator = TYPED

    def __init__(self, content: Content, options: ReadOptions) -> None:
        import fastexcel

        stored = content.path_or_bytes()
        data = stored.read_bytes() if isinstance(stored, Path) else stored
        try:
            merged = scan_archive(data) if data.startswith(_ZIP) else {}
            name, self._cells, notes = _load_sheet(data, options.sheet)
            timed = _rewrite_times(self._cells, data, name)
            spans = merged.get(sheet_file(data, name), []) if any(merged.values()) else []
            percent = percent_columns(data, name) if merged else {}
        except InputError:
            raise
        except (
            fastexcel.FastExcelError,
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            LookupError,
            RuntimeError,
            SyntaxError,
            ValueError,
        ) as error:
            raise InputError(
                "it is damaged, has a password or is no workbook; unpack it if it is an archive"
            ) from error
        head = self._head_rows(options.skip or 0)
        tall = [span for span in spans if head and span[1] < head[-1].line]
        layout = find_layout(head, options, tall=tall)
        shares = (n for at, n in enumerate(layout.names) if percent.get(at, 0) >= layout.first_line)
        self.layout = replace(
            layout, timed=frozenset(layout.names[at] for at in timed), percent=frozenset(shares)
        )
        if spans := [span for span in spans if span[1] >= self.layout.first_line]:
            self._cells = _filled_down(self._cells, spans)
            notes.append("merged cells count for each of their rows")
        self.layout.notes[:0] = notes

    def _head_rows(self, skip: int) -> list[Row]:
        rows = []
        for line, values in enumerate(self._cells[skip:].iter_rows(), start=skip + 1):
            if any(cells := [(value or "").strip(PADDING) for value in values]):
                rows.append(Row(line, cells))
            if len(rows) == HEAD_ROWS:
                break
        return rows

    def blocks(self, size: int, expected: Mapping[str, pl.DataType]) -> Iterator[Block]:
        first = self.layout.first_line
        cells = self._cells[first - 1 :]
        yield Block(cells, np.arange(first, first + cells.height))


def _filled_down(cells: pl.DataFrame, spans: list[Span]) -> pl.DataFrame:
    """A merged cell's value is stored in its first row alone."""
    lines = np.arange(1, cells.height + 1)
    for column, own in itertools.groupby(sorted(spans), key=lambda span: span[0]):
        if column <= cells.width:
            _, first, last = np.array([(column, 0, 0), *own]).T
            span = np.searchsorted(first, lines, side="right") - 1
            source = np.where(lines <= last[span], first[span], lines)
            cells.replace_column(column - 1, cells.to_series(column - 1).gather(source - 1))
    return cells


def _load_sheet(data: bytes, wanted: str | int | None) -> tuple[str, pl.DataFrame, list[str]]:
    """The wanted sheet, or the first with a table: its name, its cells as text, and notes."""
    import fastexcel

    book = fastexcel.read_excel(data)
    names = book.sheet_names
    filled = []
    for name in names if wanted is None else [_sheet_name(str(wanted), names)]:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if sheet.height and (wanted is not None or sheet.visible == "visible"):
            filled.append(sheet)
            if sheet.width > 1:  # A single column is a cover sheet.
                break
    if not filled:
        raise InputError("it is empty" if wanted is None else f"the sheet {wanted!r} is empty")
    sheet = max(filled, key=lambda sheet: sheet.width > 1)
    name = sheet.name
    check_width(sheet.width)
    numbers = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="float").to_polars()
    cells = pl.DataFrame(
        _with_all_digits(text, exact).alias(str(position))
        for position, (text, exact) in enumerate(zip(sheet.to_polars(), numbers, strict=True))
    )
    others = [other for other in names if other != name] if wanted is None else []
    return name, cells, [f"sheet {name!r}, not {listed(others)} (--sheet)"] if others else []


def _rewrite_times(cells: pl.DataFrame, data: bytes, sheet: str) -> list[int]:
    """Write times and durations as a clock shows them, and return their columns' positions."""
    import fastexcel

    early = [at for at, text in enumerate(cells) if text.str.contains(_EARLY_MOMENT).any()]
    if not early:
        return []
    load = partial(fastexcel.read_excel(data).load_sheet, sheet, header_row=None)
    elapsed, timed = load(skip_rows=0, dtypes="duration").to_polars(), []
    for at in early:
        spans = elapsed.to_series(at)
        if (row := spans.arg_max()) is None:
            continue
        # The reader tells a duration's format from a date's, but not a time of day's.
        if (
            spans[row] < _NO_DATE
            or load(skip_rows=row, n_rows=1).to_polars().dtypes[at] == pl.Duration
        ):
            text = cells.to_series(at)
            cells.replace_column(at, text.zip_with(spans.is_null(), clock_text(spans)))
            timed.append(at)
    return timed


def _sheet_name(wanted: str, names: list[str]) -> str:
    by_number = {str(number): name for number, name in enumerate(names, start=1)}
    known = by_number | {name.casefold(): name for name in names}
    if wanted.casefold() not in known:
        raise unknown_name("sheet", wanted, names)
    return known[wanted.casefold()]


def _with_all_digits(text: pl.Series, exact: pl.Series) -> pl.Series:
    """As text, the reader rounds numbers to nine decimals."""
    rounded = (text.cast(pl.Float64, strict=False) != exact).fill_null(False)
    return exact.cast(pl.String).zip_with(rounded, text) if rounded.any() else text
