"""The flags that say how to read a file, shared by every command."""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter

from infogain.cli.options import Flag
from infogain.files import ReadOptions, Source
from infogain.files.source import Case, DateOrder, DecimalMark


@Parameter(name="*", group="Reading the file", negative=())
@dataclass(frozen=True, kw_only=True)
class Reading:
    sheet: str | None = None
    """The sheet of a workbook, by name or by number from 1."""
    encoding: str | None = None
    """The text encoding, such as gbk, big5 or cp1252."""
    no_header: Flag = False
    """The first row is data; call the columns x0, x1, ..."""
    skip: int | None = None
    """How many lines stand above the table."""
    header_lines: int | None = None
    """How many lines the header takes, with its groups and units."""
    separator: str | None = None
    """What stands between cells: a character, tab or space."""
    decimal: DecimalMark | None = None
    """The decimal mark."""
    date_order: DateOrder | None = None
    """How to read a date such as 01/02/2024."""
    na: Annotated[list[str] | None, Parameter(allow_leading_hyphen=True)] = None
    """A word that marks a missing value, in place of ?, NA and the like. May be repeated."""
    case: Case | None = None
    """Whether values that differ only in letter case stay apart."""

    def source(self, file: str, lang: str | None = None) -> Source:
        options = ReadOptions(
            sheet=self.sheet,
            encoding=self.encoding,
            header=not self.no_header,
            skip=self.skip,
            header_lines=self.header_lines,
            separator=self.separator,
            decimal=self.decimal,
            date_order=self.date_order,
            na=None if self.na is None else tuple(self.na),
            case=self.case,
            lang=lang,
        )
        return Source(file, options)
