"""Text with separators between its cells: CSV, TSV and what gets pasted from web pages.

Polars splits every block that follows the CSV standard. The `csv` module splits the others,
forgives stray spaces and quotes, and finds the line that is wrong.
"""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl
from numpy.typing import NDArray

from infogain import limits
from infogain.errors import InputError
from infogain.files import numbers
from infogain.files.content import HEAD_BYTES, Content, check_width, one_ahead
from infogain.files.header import find_layout
from infogain.files.layout import HEAD_ROWS, PADDING, Block, Row
from infogain.files.source import ReadOptions, match_names

_SEPARATOR_NAMES = {
    "\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars",
    "，": "full-width commas", "；": "full-width semicolons", "、": "enumeration commas",
    " ": "spaces",
}  # fmt: skip
# A single column is split at tabs, which it lacks, and which say nothing about its decimal mark.
_NO_SEPARATOR = "\t"
_SEPARATOR_WORDS = {"tab": "\t", "\\t": "\t", "space": " "}
# Each of these separators is an ASCII character together with its stand-ins.
_STAND_INS = {"，": (",", "，"), "；": (";", "；"), "、": (",", "、"), " ": (" ", "\t\xa0\u3000")}
_QUOTED_CELL = re.compile(rb'((?<![0-9A-Za-z])"(?:[^"]++|"")*+")')
# A code fence, or a rule across the table such as database shells print.
_DRAWN_LINE = re.compile(r"```.*|\+?[-=]{3}[-=+ ]*")
_QUOTE, _LINE_FEED = b'"\n'


class OpenQuoteError(InputError):
    def __init__(self, line: int) -> None:
        super().__init__(f"line {line} opens a quote that is not closed")
        self.line = line


class DelimitedText:
    def __init__(self, content: Content, options: ReadOptions) -> None:
        self._content = content
        skip = options.skip or 0
        head = _first_lines(content, skip)
        self.separator = _given_separator(options.separator) or _find_separator(head)
        if options.separator is None and self.separator == "," and _is_one_column(head, options):
            self.separator = _NO_SEPARATOR
        rows = _head_rows(head, self.separator, skip + 1)
        self.layout = find_layout(rows, options, self.separator)
        if options.separator is None and self.separator not in ",\t":
            name = _SEPARATOR_NAMES.get(self.separator, repr(self.separator))
            self.layout.notes.insert(0, f"separated by {name}")
        self._delimiter = _delimiter(self.separator)
        self._keys = [str(position) for position in range(len(self.layout.names))]
        # A name with a quoted line break makes the header longer than one line.
        self._first_line = self.layout.head[0].line if self.layout.head else None
        self._keep_blank = options.keep_blank
        if self._keep_blank:
            self._first_line = self._first_line_of_any_row(head, options)
        self._decimal_comma = self.separator == ";" and b"." not in head

    def _first_line_of_any_row(self, head: bytes, options: ReadOptions) -> int:
        """Blank rows may stand between the header and the first row with a value."""
        skip = options.skip or 0
        lines = dict(enumerate(head.decode().split("\n"), start=skip + 1))
        blank = re.compile(rf'(?:[\s{re.escape(self.separator)}]|"")*')
        least = self.layout.first_line if options.header else skip + 1
        line = self._first_line or max(lines)
        while line > least and blank.fullmatch(lines[line - 1]):
            line -= 1
        return line

    def blocks(self, size: int, expected: Mapping[str, pl.DataType]) -> Iterator[Block]:
        if self._first_line is None:
            return
        line, pending = self._first_line, b""
        chunks = (
            (chunk, bool(expected) and self._has_plain_numbers(chunk))
            for chunk in _skip_lines(self._content.lines(size), line - 1)
        )
        for chunk, plain in one_ahead(chunks) if self._content.size > size else chunks:
            types = expected if plain and not pending else {}
            chunk, pending = _unify_separators(pending + chunk, self.separator), b""
            block, length = self._split_standard(chunk, line, types)
            if block is None:
                block, pending = self._split_leniently(chunk, line)
                length = chunk.count(b"\n") - pending.count(b"\n")
            line += length
            yield block
        if pending:
            raise OpenQuoteError(line)

    def _split_standard(
        self, chunk: bytes, line: int, expected: Mapping[str, pl.DataType]
    ) -> tuple[Block | None, int]:
        """The block and its number of lines, unless Polars might misread it."""
        delimiter = self._delimiter.encode()
        data = np.frombuffer(chunk, np.uint8)
        quotes = np.flatnonzero(data == _QUOTE) if b'"' in chunk else np.empty(0, np.intp)
        if len(delimiter) > 1 or not _quotes_enclose_cells(data, quotes, delimiter):
            return None, 0
        if delimiter == b" " and any(run in b"\n" + chunk for run in (b"  ", b" \n", b"\n ")):
            return None, 0
        cells = self._read(chunk, expected) if expected else None
        if cells is None and (cells := self._read(chunk, {})) is None:
            return None, 0
        if cells[:, -1].has_nulls():  # Polars fills up short rows without a word.
            separators = _outside(quotes, np.flatnonzero(data == delimiter[0])).sum()
            if separators != cells.height * (cells.width - 1):
                return None, 0
        if not quotes.size:
            return Block(cells, np.arange(line, line + cells.height)), cells.height
        ends_row = _outside(quotes, np.flatnonzero(data == _LINE_FEED))
        starts = np.flatnonzero(np.append(True, ends_row[:-1]))
        return (Block(cells, line + starts) if len(starts) == cells.height else None), len(ends_row)

    def _has_plain_numbers(self, chunk: bytes) -> bool:
        """Whether reading numbers straight from the bytes would hide nothing about them."""
        if self._decimal_comma and b"." in chunk:
            return False
        return not _has_leading_zero(_unify_separators(chunk, self.separator), self._delimiter)

    def _read(self, chunk: bytes, types: Mapping[str, pl.DataType]) -> pl.DataFrame | None:
        try:
            return pl.read_csv(
                chunk,
                has_header=False,
                separator=self._delimiter,
                schema={key: types.get(key, pl.String()) for key in self._keys},
                decimal_comma=self._decimal_comma,
            )
        except (pl.exceptions.PolarsError, OSError):
            return None

    def _split_leniently(self, chunk: bytes, line: int) -> tuple[Block, bytes]:
        """The block, and the lines of a last row whose quote is still open."""
        rows, pending = [], b""
        try:
            for row in _split_rows(chunk, self._delimiter, line, blank=self._keep_blank):
                if "".join(row.cells).strip(PADDING):
                    rows.append(Row(row.line, self._fit(row)))
                elif len(row.cells) > 1 or len(self._keys) == 1:  # An empty line has one cell.
                    rows.append(Row(row.line, [""] * len(self._keys)))
        except OpenQuoteError as error:
            pending = chunk.split(b"\n", error.line - line)[-1]
        columns = zip(*(row.cells for row in rows), strict=True) if rows else [()] * len(self._keys)
        cells = pl.DataFrame(
            [
                pl.Series(key, cells, pl.String)
                for key, cells in zip(self._keys, columns, strict=True)
            ]
        )
        return Block(cells, np.array([row.line for row in rows], np.int64)), pending

    def _fit(self, row: Row) -> list[str]:
        """The row's cells, give or take empty ones past the last named column."""
        names, cells = self.layout.names, row.cells
        if len(cells) == len(names):
            return cells
        if len(retyped := [part for cell in cells for part in cell.split("，")]) == len(names):
            return retyped
        lacking = names[len(cells) :]
        if not "".join(cells[len(names) :]).strip(PADDING) and all(
            name in self.layout.unnamed and not any(self._head_column(len(cells) + index))
            for index, name in enumerate(lacking)
        ):
            return cells[: len(names)] + [""] * len(lacking)
        advice = (
            "is it cut short, or a note to delete?"
            if lacking
            else "put quotes around a cell that holds a separator"
        )
        if row.line == self._first_line and all(
            len(other.cells) != len(names) for other in self.layout.head
        ):
            advice = "if the line before it is a title, leave that out with skip= (--skip)"
        raise InputError(
            f"line {row.line} has {len(cells)} cell{'s' * (len(cells) != 1)} "
            f"where the table has {len(names)}; {advice}"
        )

    def _head_column(self, position: int) -> list[str]:
        return [row.cells[position] for row in self.layout.head if position < len(row.cells)]


def _first_lines(content: Content, skip: int) -> bytes:
    """Enough lines to hold the header and some rows, however the file is read later."""
    head, lines, filled = [], 0, 0
    for chunk in _skip_lines(content.lines(HEAD_BYTES), skip):
        head.append(chunk)
        lines += len(re.findall(rb"[^\s,;][^\n]*\n", chunk))
        filled += len(chunk)
        if lines >= HEAD_ROWS or (lines >= 4 and filled > 2 * limits.MAX_CELL_BYTES):
            break
    return b"".join(head)


def _skip_lines(chunks: Iterator[bytes], count: int) -> Iterator[bytes]:
    for chunk in chunks:
        if count:
            *skipped, chunk = chunk.split(b"\n", count)
            count -= len(skipped)
        if chunk:
            yield chunk


def _given_separator(separator: str | None) -> str | None:
    if separator is None:
        return None
    separator = _SEPARATOR_WORDS.get(separator, separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError("separator= (--separator) must be one character, 'tab' or 'space'")
    return separator


def _find_separator(head: bytes) -> str:
    """The separator that gives the most rows the same number of cells."""
    if declared := re.match(rb'"?sep=([!#-~\t])', head):
        return declared[1].decode()
    agreement, splits_first = {}, {}
    for separator in _SEPARATOR_NAMES:
        if not any(
            mark.encode() in head for mark in separator + " \xa0\u3000" * (separator == " ")
        ):
            continue
        try:
            widths = [len(row.cells) for row in _head_rows(head, separator, 1)]
        except InputError:
            continue  # The right separator meets the same fault again, and reports it.
        width, count = max(Counter(widths).items(), key=lambda pair: pair[::-1], default=(0, 0))
        # One name above values of two words each is a single column.
        if width > 1 and not (separator == " " and width == 2 and widths[0] == 1):
            agreement[separator], splits_first[separator] = count / len(widths), widths[0] > 1
    # Spaces also stand inside names and values, so they need a better claim than the others.
    by_spaces = agreement.pop(" ", 0)
    if not agreement:
        marks = (_NO_SEPARATOR, ",", ";")
        return " " if by_spaces > 0.5 else max(marks, key=lambda mark: head.count(mark.encode()))
    best = max(agreement, key=agreement.__getitem__)
    # Tables that are lined up by hand mix tabs and spaces.
    by_hand = best == "\t" and by_spaces == 1
    return " " if by_spaces > agreement[best] and (by_hand or not splits_first[best]) else best


def _is_one_column(head: bytes, options: ReadOptions) -> bool:
    """Whether the commas stand inside numbers, one to a line, and not between cells."""
    top, _, below = (
        head.decode().strip().partition("\n") if options.header else ("", "", head.decode())
    )
    if "," in top or not (options.header or options.decimal == ","):
        return False
    cell = pl.col("cell")
    lines = pl.DataFrame({"cell": below.split("\n", HEAD_ROWS)[:HEAD_ROWS]})
    forms = lines.filter(cell.str.contains(",")).select(
        numbers.number_form(numbers.undecorated(cell.str.strip_chars(PADDING)))
    )
    if forms.is_empty() or forms.to_series().has_nulls():
        return False
    if options.decimal or match_names(
        [*options.numeric, *options.lenient], [top.strip(PADDING + '"')]
    ):
        return True
    line = head[: head.index(b",")].count(b"\n") + 1 + (options.skip or 0)
    raise InputError(
        f"line {line} looks like data in several columns, or like one number; say decimal= "
        "(--decimal , or .) if it is one number, or else separator= (--separator ,) and "
        "header=False (--no-header)"
    )


def _head_rows(head: bytes, separator: str, line: int) -> list[Row]:
    rows: list[Row] = []
    split = _split_rows(_unify_separators(head, separator), _delimiter(separator), line)
    try:
        for row in itertools.islice(split, HEAD_ROWS):
            check_width(len(row.cells))
            rows.append(Row(row.line, [cell.strip(PADDING) for cell in row.cells]))
    except OpenQuoteError:
        if len(rows) < 2:  # Later on, the quote may close past the end of the head.
            raise
    return rows


def _delimiter(separator: str) -> str:
    return _STAND_INS.get(separator, separator)[0]


def _unify_separators(chunk: bytes, separator: str) -> bytes:
    if separator not in _STAND_INS:
        return chunk
    delimiter, stand_ins = _STAND_INS[separator]
    for stand_in in map(str.encode, stand_ins):
        if stand_in in chunk:
            parts = _QUOTED_CELL.split(chunk)
            parts[::2] = [part.replace(stand_in, delimiter.encode()) for part in parts[::2]]
            chunk = b"".join(parts)
    return chunk


def _split_rows(chunk: bytes, delimiter: str, line: int, *, blank: bool = False) -> Iterator[Row]:
    """The rows that hold anything, or `blank` ones too. `line` is the number of the first line."""
    if csv.field_size_limit() < limits.MAX_CELL_BYTES:
        csv.field_size_limit(limits.MAX_CELL_BYTES)
    # The last of these lines is empty, and belongs to a row only if a quote is left open.
    lines = [
        (text.strip(" ") if delimiter == " " else text) + "\n"
        for text in chunk.decode().split("\n")
    ]
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    try:
        for cells in reader:
            end = reader.line_num
            if end - start > 1:
                if end == len(lines):
                    raise OpenQuoteError(line + start)
                # Two stray quotes must not make one cell of all the rows between them.
                next(csv.reader(lines[start:end], reader.dialect, strict=True))
            drawn = len(cells) == 1 and _DRAWN_LINE.fullmatch(cells[0])
            if ("".join(cells).strip(PADDING) or (blank and end < len(lines))) and not drawn:
                yield Row(line + start, cells)
            start = end
    except csv.Error as error:
        if "limit" not in str(error):
            raise InputError(f"line {line + start} has a stray quote") from error
        raise InputError(
            f"line {line + start} has an unclosed quote, "
            f"or a cell past the limit of {limits.MAX_CELL_BYTES:,} bytes"
        ) from error


def _quotes_enclose_cells(
    data: NDArray[np.uint8], quotes: NDArray[np.intp], delimiter: bytes
) -> bool:
    if len(quotes) % 2:
        return False
    is_border = np.zeros(256, bool)
    is_border[[_QUOTE, _LINE_FEED, delimiter[0]]] = True
    # Before the first byte comes the last, which is a line feed.
    return bool(is_border[data[quotes[::2] - 1]].all() and is_border[data[quotes[1::2] + 1]].all())


def _outside(quotes: NDArray[np.intp], positions: NDArray[np.intp]) -> NDArray[np.bool_]:
    return np.equal(np.searchsorted(quotes, positions) % 2, 0)


def _has_leading_zero(chunk: bytes, delimiter: str) -> bool:
    """Whether any cell may start like 007. It must cost far less than parsing does."""
    if re.match(rb"0[0-9]", chunk):
        return True
    data, step = np.frombuffer(chunk, np.uint8), 2**17  # A piece that stays in the cache.
    for start in range(0, len(data), step):
        piece = data[start : start + step + 2]
        before = piece[:-2]
        # Line feeds, spaces, quotes, signs and commas all come before the full stop.
        found = before < ord(".")
        if delimiter != ",":
            found &= before != ord(",")
            found |= before == ord(delimiter)
        found &= piece[1:-1] == ord("0")
        found &= piece[2:] >= ord("0")
        if found.any():
            at = np.flatnonzero(found) + start
            exponent = (data[at - 1] | 32 == ord("e")) & np.isin(data[at], list(b"+-"))
            dated = (data[at] == ord("-")) & (data[at - 1] - ord("0") < 10)
            if np.any((data[at + 2] <= ord("9")) & ~exponent & ~dated):
                return True
    return False
