"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import polars as pl

from infogain.errors import InputError, unknown_name
from infogain.files.content import Content, check_expansion, check_width
from infogain.files.layout import HEAD_ROWS, PADDING, Block, Row, find_layout, listed
from infogain.files.source import ReadOptions

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BYTES_PER_CELL = 32


def is_workbook(head: bytes) -> bool:
    return head.startswith((_ZIP, _OLD_EXCEL))


class Worksheet:
    separator = ","

    def __init__(self, content: Content, options: ReadOptions) -> None:
        import fastexcel

        stored = content.path_or_bytes()
        data = stored.read_bytes() if isinstance(stored, Path) else stored
        try:
            if data.startswith(_ZIP):
                _check_archive(data)
            self._cells, notes = _load_sheet(data, options.sheet)
        except InputError:
            raise
        except (
            fastexcel.FastExcelError,
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            RuntimeError,
            ValueError,
        ) as error:
            raise InputError(
                "it is damaged, has a password or is no workbook; unpack it if it is an archive"
            ) from error
        self.layout = find_layout(self._head_rows(options.skip or 0), options)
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


def _check_archive(data: bytes) -> None:
    """Refuse what would fill the memory: the reader keeps every cell up to the farthest one."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_expansion(sum(member.file_size for member in archive.infolist()), len(data))
        for member in archive.infolist():
            if "worksheets/" not in member.filename or not member.filename.endswith(".xml"):
                continue
            rows = columns = 0
            with archive.open(member) as sheet:
                while xml := sheet.read(2**23) + sheet.readline(2**8):
                    piece_rows, piece_columns = _extent(xml.decode("latin-1"))
                    rows, columns = max(rows, piece_rows), max(columns, piece_columns)
            check_expansion(rows * columns * _BYTES_PER_CELL, len(data))


def _extent(xml: str) -> tuple[int, int]:
    """The last row and column in which a piece of a sheet has a value."""
    tags = pl.Series([xml]).str.extract_all(r' r="[A-Z]{1,3}[0-9]{1,9}"[^>/]*>')[0]
    places = tags.str.splitn('"', 3).struct[1]
    letters = places.str.strip_chars_end("0123456789").unique()
    rows = places.str.strip_chars_start("ABCDEFGHIJKLMNOPQRSTUVWXYZ").cast(pl.Int64).to_numpy()
    columns = (
        sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(name)))
        for name in letters
    )
    return int(rows.max(initial=0)), max(columns, default=0)


def _load_sheet(data: bytes, wanted: str | int | None) -> tuple[pl.DataFrame, list[str]]:
    """The cells as text, from row 1: those of the wanted sheet, or of the first with a table."""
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
    return cells, [f"sheet {name!r}, not {listed(others)} (--sheet)"] if others else []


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
