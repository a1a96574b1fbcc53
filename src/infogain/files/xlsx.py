"""What the XML of an .xlsx file says and the workbook reader does not report."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import IO
from xml.etree import ElementTree

import polars as pl

from infogain.files.content import check_expansion
from infogain.files.layout import Span

_BYTES_PER_CELL = 32
_STYLED_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,9})"[^<>/]{0,40} s="([0-9]{1,9})"[^<>/]*>')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})([0-9]{1,9}):[A-Z]{1,3}([0-9]{1,9})"')


def scan_archive(data: bytes) -> dict[str, list[Span]]:
    """The merged cells in each sheet's file, which the reader does not report.

    Refuses what would fill the memory: the reader keeps every cell up to the farthest one.
    """
    merged: dict[str, list[Span]] = {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_expansion(sum(member.file_size for member in archive.infolist()), len(data))
        for member in archive.infolist():
            if "worksheets/" not in member.filename or not member.filename.endswith(".xml"):
                continue
            rows = columns = 0
            spans = merged[PurePosixPath(member.filename).name] = []
            with archive.open(member) as sheet:
                for xml in _whole_tags(sheet):
                    spans += [
                        (_column_number(letters.decode()), int(first), int(last))
                        for letters, first, last in _MERGED.findall(xml)
                        if first != last
                    ]
                    piece_rows, piece_columns = _extent(xml.decode("latin-1"))
                    rows, columns = max(rows, piece_rows), max(columns, piece_columns)
            check_expansion(rows * columns * _BYTES_PER_CELL, len(data))
    return merged


def _whole_tags(file: IO[bytes]) -> Iterator[bytes]:
    """Pieces that overlap, so that every short tag is whole in one of them."""
    piece = b""
    while more := file.read(2**23):
        yield (piece := piece[-(2**8) :] + more)


def sheet_file(data: bytes, name: str) -> str:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    sheet = {sheet.get("name"): sheet for sheet in book.iterfind("{*}sheets/*")}[name]
    [link] = (value for key, value in sheet.items() if key.endswith("}id"))
    return PurePosixPath({each.get("Id"): each.get("Target", "") for each in links}[link]).name


def percent_columns(data: bytes, sheet: str) -> dict[int, int]:
    """By column position, the last of the early lines that shows a number as a percentage."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if not (styles := _percent_styles(archive)):
            return {}
        ending = f"worksheets/{sheet_file(data, sheet)}"
        path = next((name for name in archive.namelist() if name.endswith(ending)), ending)
        with archive.open(path) as file:
            cells = _STYLED_CELL.findall(file.read(2**22))
    last = {letters: int(line) for letters, line, style in cells if int(style) in styles}
    return {_column_number(letters.decode()) - 1: line for letters, line in last.items()}


def _percent_styles(archive: zipfile.ZipFile) -> set[int]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = {"9", "10"} | {
        each.get("numFmtId")
        for each in styles.iterfind("{*}numFmts/*")
        # A quoted or escaped sign is only shown, and does not scale the number.
        if "%" in re.sub(r'"[^"]*"|[\\_*].', "", each.get("formatCode", ""))
    }
    used = enumerate(styles.iterfind("{*}cellXfs/*"))
    return {number for number, style in used if style.get("numFmtId") in formats}


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _extent(xml: str) -> tuple[int, int]:
    """The last row and column in which a piece of a sheet has a value."""
    tags = pl.Series([xml]).str.extract_all(r' r="[A-Z]{1,3}[0-9]{1,9}"[^>/]*>')[0]
    places = tags.str.splitn('"', 3).struct[1]
    letters = places.str.strip_chars_end("0123456789").unique()
    rows = places.str.strip_chars_start("ABCDEFGHIJKLMNOPQRSTUVWXYZ").cast(pl.Int64).to_numpy()
    return int(rows.max(initial=0)), max(map(_column_number, letters), default=0)
