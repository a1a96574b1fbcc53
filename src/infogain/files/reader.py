"""Read a source into one typed table."""

import io
import os
import sys
from dataclasses import dataclass
from typing import Any

import polars as pl

from infogain.files.arff import read_arff
from infogain.files.source import ReadOptions, Source, match_names, source_paths


@dataclass(frozen=True)
class FileTable:
    frame: pl.DataFrame
    notes: tuple[str, ...] = ()


def read_source(source: Source) -> FileTable:
    frames = []
    for path in source_paths(source) or [None]:
        data = path.read_bytes() if path else sys.stdin.buffer.read()
        if data.startswith(b"PAR1"):
            frames.append(pl.read_parquet(io.BytesIO(data)))
        elif path and path.suffix == ".arff":
            frames.append(read_arff(data.decode()))
        else:
            frame = pl.read_csv(data, infer_schema_length=None, null_values=["?"])
            text = pl.read_csv(data, infer_schema=False, null_values=["?"])
            kept = match_names(source.options.text, frame.columns)
            kept |= {name for name, dtype in frame.schema.items() if dtype == pl.Boolean}
            frames.append(frame.with_columns(text[name] for name in kept))
    return FileTable(pl.concat(frames))


def read(path: str | os.PathLike[str], **options: Any) -> pl.DataFrame:
    """The typed table that the other calls see."""
    return read_source(Source(path, ReadOptions(**options))).frame
