"""Write results without harming an input, an earlier output, or whoever opens them."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from infogain.errors import InputError
from infogain.files.durations import clock_text

AnyPath = str | os.PathLike[str]
PICTURE_FORMATS = ("svg", "png", "pdf")

_FORMULA_START = r"^(?:[\t\r]|\s*[=+\-@＝＋－＠])"
_NUMBER_OR_SIGN = r"^[+-](?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?%?)?$"


@contextmanager
def atomic_output(path: AnyPath, *, inputs: Iterable[AnyPath] = ()) -> Iterator[Path]:
    """A temporary path with the name of `path`, which replaces it if the block succeeds."""
    try:
        given = Path(os.path.expanduser(path))
        _check_target(given, inputs)
        if given.exists() and not given.is_file():
            yield given  # A pipe or a device such as /dev/stdout must not be replaced.
            return
        target = Path(os.path.realpath(given))
        with tempfile.TemporaryDirectory(prefix=".infogain-", dir=target.parent) as folder:
            draft = Path(folder, given.name)
            yield draft
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def _check_target(path: Path, inputs: Iterable[AnyPath]) -> None:
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder; add a file name")
    if not path.exists():
        return
    is_named = any(os.path.exists(source) and path.samefile(source) for source in inputs)
    if is_named or _is_standard_input(path):
        raise InputError(f"{path} is an input and would be overwritten; choose another name")
    if not os.access(path, os.W_OK):
        raise InputError(f"cannot write {path}: it is read-only")


def _is_standard_input(path: Path) -> bool:
    """Whether the shell has opened the file for us, as in `- < table.csv`."""
    try:
        return path.is_file() and os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
    except (AttributeError, OSError, ValueError):  # There is none, or it has no descriptor.
        return False


def write_text(path: AnyPath, text: str, inputs: Iterable[AnyPath] = ()) -> None:
    """Write UTF-8. A `.csv` file gets the byte-order mark that Excel needs."""
    encoding = "utf-8-sig" if Path(path).suffix.lower() in (".csv", ".tsv") else "utf-8"
    with atomic_output(path, inputs=inputs) as draft:
        draft.write_bytes(text.encode(encoding))


def csv_text(frame: pl.DataFrame, *, header: bool = True, separator: str = ",") -> str:
    """CSV in which no text is a formula: such cells and names get a leading apostrophe."""
    body = pl.DataFrame(_as_cells(column).alias(str(index)) for index, column in enumerate(frame))
    names = _escape_formulas(pl.Series(frame.columns, dtype=pl.String)).to_frame().transpose()
    parts = [names, body] if header else [body]
    return "".join(part.write_csv(include_header=False, separator=separator) for part in parts)


def _as_cells(column: pl.Series) -> pl.Series:
    """The column in a type that Polars writes as CSV."""
    if column.dtype == pl.Duration:
        return clock_text(column)
    if column.dtype == pl.Binary:
        return column.bin.encode("hex")
    if column.dtype.is_nested():
        encode = json.JSONEncoder(ensure_ascii=False, default=_plain_text).encode
        return pl.Series(
            [None if v is None else encode(v) for v in column.to_list()], dtype=pl.String
        )
    return _escape_formulas(column)


def _plain_text(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)


def _escape_formulas(column: pl.Series) -> pl.Series:
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return column
    text = column.cast(pl.String)
    risky = text.str.contains(_FORMULA_START)
    if not risky.any():
        return text
    risky &= ~text.str.contains(_NUMBER_OR_SIGN)
    return ("'" + text).zip_with(risky.fill_null(False), text)


def write_table(
    frames: Iterable[pl.DataFrame], path: AnyPath | None, inputs: Iterable[AnyPath] = ()
) -> None:
    """Write blocks of rows as CSV, TSV or Parquet, by suffix; with no path, print CSV."""
    if path is None:
        sys.stdout.writelines(_csv_blocks(frames, ","))
        return
    suffix = Path(path).suffix.lower()
    if suffix not in ("", ".csv", ".txt", ".tsv", ".parquet", ".pq"):
        raise InputError(f"cannot write a table as {suffix}; use .csv, .tsv or .parquet")
    with atomic_output(path, inputs=inputs) as draft:
        if suffix in (".parquet", ".pq"):
            _write_parquet(frames, draft)
            return
        with draft.open("w", encoding="utf-8-sig" if suffix else "utf-8", newline="") as file:
            file.writelines(_csv_blocks(frames, "\t" if suffix == ".tsv" else ","))


def _csv_blocks(frames: Iterable[pl.DataFrame], separator: str) -> Iterator[str]:
    for index, frame in enumerate(frames):
        yield csv_text(frame, header=index == 0, separator=separator)


def _write_parquet(frames: Iterable[pl.DataFrame], path: Path) -> None:
    # Polars cannot append to a Parquet file, but it joins several in little memory.
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        parts: list[Path] = []
        for frame in frames:
            parts.append(Path(folder, f"{len(parts)}.arrow").absolute())
            frame.write_ipc(parts[-1])
        rows = pl.scan_ipc(parts, glob=False) if parts else pl.LazyFrame()
        rows.sink_parquet(path.absolute())
