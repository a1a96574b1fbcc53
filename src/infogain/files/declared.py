"""One table from files that declare their kinds: Parquet and ARFF."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Self
from urllib.parse import unquote

import polars as pl

from infogain.errors import InputError
from infogain.files import numbers
from infogain.files.content import Content, blaming, check_width
from infogain.files.pandas_index import index_notes, is_unnamed_index, named_index
from infogain.files.source import Convention, ReadOptions, unused_names

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


def is_parquet(head: bytes) -> bool:
    # A header such as PAR1,PAR2 starts the same way.
    return head.startswith(b"PAR1") and (head[4:5] == b"\x15" or b"\0" in head[:200])


def scan_parquet(content: Content) -> tuple[pl.LazyFrame, list[str]]:
    """The rows, and the columns of a named pandas index, which go first. Any other is left out."""
    with _parquet_errors():
        stored = content.path_or_bytes()
        rows = pl.scan_parquet(stored, glob=False, hive_partitioning=False)
        names = rows.collect_schema().names()
        check_width(len(names))
        index = named_index(pl.read_parquet_metadata(stored).get("pandas"), names)
    kept = [at for at, name in enumerate(names) if not is_unnamed_index(name)]
    if index or 0 < len(kept) < len(names):
        rows = rows.select(pl.nth(sorted(kept, key=lambda at: names[at] not in index)))
    return rows, index


def with_partition_columns(rows: pl.LazyFrame, folders: Iterable[str]) -> pl.LazyFrame:
    """Add the columns that Spark and Hive keep in folder names such as year=2024."""
    for name, equals, text in (unquote(folder).partition("=") for folder in folders):
        if equals and name not in rows.collect_schema():
            whole = re.fullmatch("-?(0|[1-9][0-9]{0,17})", text)
            value = pl.lit(int(text), pl.Int64) if whole else pl.lit(text)
            rows = rows.with_columns((pl.lit(None) if text == _NO_VALUE else value).alias(name))
    return rows


@contextmanager
def _parquet_errors() -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"the Parquet data is damaged or cut short ({cause})") from error


def row_bytes(schema: pl.Schema) -> int:
    """Roughly what one row takes in memory."""
    return max(1, sum(32 if dtype in (pl.String, pl.Binary) else 8 for dtype in schema.values()))


class DeclaredTable:
    """With no `size`, each file is one block."""

    def __init__(
        self, files: Sequence[tuple[Content, pl.LazyFrame]], options: ReadOptions, size: int | None,
        index: Sequence[str] = (),
    ) -> None:  # fmt: skip
        self.index, self.notes = index, index_notes(index)
        self._files, self._options, self._size = files, options, size
        self._heights: list[int] = []
        self.schema = files[0][1].collect_schema()
        unused = unused_names(options, self.schema.names())
        for content, rows in files:
            with blaming(content.name), _parquet_errors():
                self._heights.append(rows.select(pl.len()).collect().item())
                for name, dtype in rows.collect_schema().items():
                    self.schema[name] = self._common_type(name, dtype, name in unused)
        self.rows = sum(self._heights)
        bare = Convention(unit="")
        self.conventions = {name: bare for name, dtype in self.schema.items() if dtype.is_numeric()}

    def _common_type(self, name: str, dtype: pl.DataType, unused: bool) -> pl.DataType:
        so_far = self.schema[name]
        pair = (so_far, dtype)
        if so_far == dtype or pl.Null in pair:
            return dtype if so_far == pl.Null else so_far
        if all(one.is_numeric() for one in pair) or all(one == pl.Datetime for one in pair):
            frames = [pl.DataFrame(schema={"column": one}) for one in pair]
            return pl.concat(frames, how="vertical_relaxed").dtypes[0]
        if unused or all(one in (pl.String, pl.Categorical, pl.Enum) for one in pair):
            return pl.String()
        raise InputError(f"column {name!r} is {dtype} here, but {so_far} in the files before")

    def parts(self, size: int) -> Iterator[Self]:
        """Stretches of rows of up to `size` bytes, each of which can be read by itself."""
        for (content, rows), height in zip(self._files, self._heights, strict=True):
            n_parts = min(height * row_bytes(self.schema) // size + 1, height)
            for index in range(n_parts):
                start, stop = height * index // n_parts, height * (index + 1) // n_parts
                part = copy(self)
                part._files = [(content, rows.slice(start, stop - start))]
                part._heights = [stop - start]
                yield part

    def blocks(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        for (content, rows), height in zip(self._files, self._heights, strict=True):
            position = {name: index for index, name in enumerate(rows.collect_schema())}
            values = rows.select(self._values(name, pl.nth(position[name])) for name in names)
            with blaming(content.name), _parquet_errors():
                for block in filter(len, self._collect(values)):
                    height -= block.height
                    yield block
                # Polars ends its batches early, without an error, at some damaged pages.
                if height and names:
                    raise InputError("the Parquet data is damaged: some rows cannot be read")

    def _collect(self, values: pl.LazyFrame) -> Iterable[pl.DataFrame]:
        if self._size is None:
            return [values.collect()]
        return values.collect_batches(chunk_size=max(1, self._size // row_bytes(self.schema)))

    def _values(self, name: str, stored: pl.Expr) -> pl.Expr:
        dtype, na = self.schema[name], self._options.na
        values = stored.cast(dtype)
        if dtype.is_numeric():
            return numbers.without_markers(values, dtype, na)
        if na and dtype in (pl.String, pl.Categorical, pl.Enum):
            return pl.when(~values.cast(pl.String).is_in(list(na))).then(values)
        return values
