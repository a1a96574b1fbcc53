"""Read a source as one typed table, whole or block by block."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import polars as pl

from infogain.errors import InputError, unknown_name
from infogain.files.arff import is_arff, read_arff
from infogain.files.content import HEAD_BYTES, Content, blaming, check_is_text
from infogain.files.declared import (
    DeclaredTable,
    is_parquet,
    row_bytes,
    scan_parquet,
    with_partition_columns,
)
from infogain.files.delimited import DelimitedText
from infogain.files.inferred import InferredTable
from infogain.files.json_lines import JsonLines, is_json
from infogain.files.layout import Grid
from infogain.files.source import (
    Case,
    Convention,
    DateOrder,
    DecimalMark,
    ReadOptions,
    Source,
    source_paths,
)
from infogain.files.trained import by_position, check_units
from infogain.files.workbook import Worksheet, is_workbook

# Large enough to keep Polars' threads busy, small enough to stay near the processor's cache.
_BLOCK_BYTES = 2**23
# Polars reads further ahead the more cores it has, but not past the end of a part.
_PART_BYTES = 2**26
_USUAL_COMPRESSION = 5
_first_reading_process = cache(os.getpid)


@dataclass(frozen=True)
class FileTable:
    frame: pl.DataFrame
    notes: tuple[str, ...] = ()
    """What was inferred, in a line or two."""
    index: Sequence[str] = ()
    """The columns that were a pandas index."""
    conventions: Mapping[str, Convention] = field(default_factory=dict)


def read(
    path: str | os.PathLike[str],
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    header: bool = True,
    skip: int | None = None,
    header_lines: int | None = None,
    separator: str | None = None,
    decimal: DecimalMark | None = None,
    date_order: DateOrder | None = None,
    na: str | Sequence[str] | None = None,
    case: Case | None = None,
    categorical: str | Sequence[str] = (),
    numeric: str | Sequence[str] = (),
    lang: str | None = None,
) -> pl.DataFrame:
    """Read a file into the typed table that the other calls see.

    Whatever is not given is inferred from all the rows; where a file can be read two ways,
    `InputError` names the line and the option that settles it.

    Args:
        path: A file, a folder or glob of files, `"example:NAME"`, or `"-"` for standard input.
        sheet: The sheet of a workbook, by name or by number from 1.
        encoding: The text encoding, such as `"gbk"`.
        header: Whether the first row holds names. If not, they are x0, x1, ...
        skip: How many lines stand above the table.
        header_lines: How many lines the header takes, with its groups and units.
        separator: What stands between cells: a character, `"tab"` or `"space"`.
        decimal: The decimal mark.
        date_order: How to read a date such as 01/02/2024.
        na: The words that mean missing, in place of `?` and, among numbers, `NA` and the like.
        case: Whether values that differ only in letter case are kept apart or merged.
        categorical: Columns, or `"all"`, that are text if they mix numbers and words, or hold
            codes such as 3.10.
        numeric: Columns that must be numbers or dates, even with leading zeros.
        lang: `"zh"` or `"en"`, which decides what encodings are considered; the locale's if None.
    """
    options = ReadOptions(
        sheet=sheet,
        encoding=encoding,
        header=header,
        skip=skip,
        header_lines=header_lines,
        separator=separator,
        decimal=decimal,
        date_order=date_order,
        na=None if na is None else _words(na),
        case=case,
        categorical=_words(categorical),
        numeric=_words(numeric),
        lang=lang,
    )
    return read_source(Source(path, options)).frame


def _words(given: str | Sequence[str]) -> tuple[str, ...]:
    return tuple(map(str, [given] if isinstance(given, str | int | float) else given))


def read_source(source: Source) -> FileTable:
    table = _open_table(source, None)
    blocks = list(table.blocks(table.schema.names()))
    frame = pl.concat(blocks) if blocks else pl.DataFrame(schema=table.schema)
    return FileTable(frame, tuple(table.notes), table.index, table.conventions)


class BlockReader:
    """The table of `read_source`, in blocks of about `block_bytes`, any number of times.

    Making the reader costs one pass over text files, to decide their kinds. Parquet and delimited
    text then take bounded memory; other formats, and standard input, are held whole.
    """

    def __init__(self, source: Source, block_bytes: int = _BLOCK_BYTES) -> None:
        self._table = _open_table(source, max(1, block_bytes))
        self.schema: pl.Schema = self._table.schema
        self.notes, self.index = tuple(self._table.notes), self._table.index
        self.conventions: Mapping[str, Convention] = self._table.conventions
        self.rows: int = self._table.rows

    def blocks(self, columns: Sequence[str] | None = None) -> Iterator[pl.DataFrame]:
        """Blocks in row order, none of them empty."""
        for name in columns or ():
            if name not in self.schema:
                raise unknown_name("column", name, self.schema)
        names = self.schema.names() if columns is None else columns
        return (block for read in self.parts() for block in read(names))

    def check(self) -> None:
        """Meet any damage now. Text has been read once already."""
        if isinstance(self._table, DeclaredTable):
            for _ in self:
                pass

    def parts(self) -> list[Callable[[Sequence[str]], Iterator[pl.DataFrame]]]:
        """Functions like `blocks`, each for a stretch of the rows, to send to other processes."""
        return [part.blocks for part in self._table.parts(_PART_BYTES)]

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return self.blocks()


def estimated_bytes(source: Source) -> int:
    """Roughly what the table takes in memory, from the files' first bytes. A pipe counts as 0."""
    total = 0
    for path in source_paths(source):
        if not path.is_file():
            continue
        content = Content(path, source.options)
        if is_parquet(content.head):
            with blaming(content.name):
                rows, _ = scan_parquet(content)
            table = DeclaredTable([(content, rows)], source.options, None)
            total += table.rows * row_bytes(table.schema)
        elif is_workbook(content.head):
            total += content.size * _USUAL_COMPRESSION
        elif content.head:
            cells = sum(map(content.head.count, (b",", b";", b"\t", b" ", b"\n")))
            size = content.size * (_USUAL_COMPRESSION if content.packed else 1)
            total += 12 * cells * size // len(content.head)
    return total


def _open_table(source: Source, block_bytes: int | None) -> DeclaredTable | InferredTable:
    if _first_reading_process() != os.getpid():
        raise RuntimeError(
            "Polars would hang reading a file in a process that was forked after it read one; "
            'start processes with multiprocessing.get_context("spawn")'
        )
    declared: list[tuple[Content, pl.LazyFrame]] = []
    grids: list[tuple[Content, Grid]] = []
    paths = source_paths(source)
    contents = [Content(path, source.options) for path in paths or (None,)]
    # An empty partition may be a file of no bytes.
    contents = [content for content in contents if content.head] or contents[:1]
    first_names: list[str] = []
    index: list[str] = []
    for content in contents:
        with blaming(content.name):
            file = _open_file(content, source.options)
            if isinstance(file, tuple):
                rows = with_partition_columns(file[0], _folders_within(source, content.path))
                declared.append((content, rows))
                names, index = rows.collect_schema().names(), index or file[1]
            else:
                grids.append((content, file))
                layout = file.layout
                names = [
                    n for n in layout.names if n not in layout.unnamed or not source.options.header
                ]
            if declared and grids:
                raise InputError(f"its format differs from that of {contents[0].name}")
            first_names = first_names or names
            _check_same_columns(names, first_names, contents[0].name)
    options = by_position(source.options, grids[0][1].layout) if grids else source.options
    table = (
        DeclaredTable(declared, options, block_bytes, index)
        if declared
        else InferredTable(grids, options, block_bytes or _BLOCK_BYTES, keep=not block_bytes)
    )
    with blaming(contents[0].name if len(contents) == 1 else os.fspath(source.location)):
        check_units(table.conventions, options)
    return table


def _folders_within(source: Source, path: Path | None) -> list[str]:
    named = Path(os.path.expanduser(source.location)).parts
    return [folder for folder in path.parent.parts if folder not in named] if path else []


def _open_file(content: Content, options: ReadOptions) -> tuple[pl.LazyFrame, list[str]] | Grid:
    """Typed rows and their index, or cells. The format goes by the content, as names mislead."""
    if is_workbook(content.head):
        return Worksheet(content, options)
    if options.sheet is not None:
        raise InputError("it is not a workbook, so sheet= (--sheet) does not apply")
    if is_parquet(content.head):
        return scan_parquet(content)
    head = next(content.lines(HEAD_BYTES), b"").decode()
    check_is_text(head)
    if is_arff(head) or content.name.lower().endswith(".arff"):
        return read_arff(content.text(), content.size).lazy(), []
    if head.lstrip()[:14].lower().startswith(("<html", "<!doctype", "<?xml", "<table", "%pdf-")):
        raise InputError("it is a web page or a document, not a table; save the table as CSV")
    return JsonLines(content) if is_json(head) else DelimitedText(content, options)


def _check_same_columns(names: Collection[str], expected: Collection[str], first: str) -> None:
    if lacking := set(expected) - set(names):
        raise InputError(f"it lacks the column {min(lacking)!r}, which {first} has")
    if extra := set(names) - set(expected):
        raise InputError(f"it has a column {min(extra)!r}, which {first} lacks")
