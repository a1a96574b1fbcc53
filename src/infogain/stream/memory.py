"""The memory budget: whether a table fits, and how large the pieces are if it does not."""

import ctypes
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any, Self

import polars as pl

from infogain.data.cells import is_instance
from infogain.data.tables import as_source
from infogain.errors import InputError
from infogain.files import BlockReader, Source, estimated_bytes
from infogain.progress import announce

Size = int | str | None

# What a job takes in memory, as a multiple of its table.
TO_RANK, TO_GROW = 1.5, 3.0

_SIZE = re.compile(r"\s*([0-9]+\.?[0-9]*)\s*([kmgt])(i?)b?\s*", re.IGNORECASE)
_LEAST_BYTES = 10_000
# So small a job is not worth asking the system about.
_ALWAYS_FITS = 2**26
# Larger pieces are no quicker.
_MOST_WORKING_BYTES = 2**29
# Sorting takes up to 100 bytes for each, if all are of one column.
_MOST_GATHERED = 5_000_000


@dataclass(frozen=True)
class OnCluster:
    """Files that the workers of the current Dask client are to read."""

    source: Source


@dataclass(frozen=True)
class Memory:
    given: int | None  # None to follow the machine

    @classmethod
    def of(cls, size: Size) -> Self:
        """From `memory=`: bytes, or a text such as "500MB" or "2 GiB"."""
        if size is None:
            return cls(None)
        n_bytes = int(size) if isinstance(size, Integral) else 0
        if isinstance(size, str) and (match := _SIZE.fullmatch(size)):
            power = "kmgt".index(match[2].lower()) + 1
            n_bytes = int(float(match[1]) * (1024 if match[3] else 1000) ** power)
        if n_bytes < _LEAST_BYTES:
            raise InputError(
                f'memory= (--memory) must be a size such as "500MB" or "8GB", not {size!r}'
            )
        return cls(n_bytes)

    def holds(self, n_bytes: float) -> bool:
        if self.given is not None:
            return n_bytes <= self.given
        return n_bytes <= _ALWAYS_FITS or n_bytes <= _available_bytes() * 0.75

    def streams(self, data: Any, multiple: float) -> bool:
        """Whether a job that takes this multiple of its table must go block by block."""
        if isinstance(data, OnCluster) or is_dask_frame(data):
            return True
        source = as_source(data)
        return source is not None and not self.holds(multiple * estimated_bytes(source))

    def whole(self, data: Any, multiple: float, job: str, way_out: str) -> Any:
        """The data for a job that needs all rows at once, if they fit."""
        if isinstance(data, OnCluster):
            raise InputError(f"{job} needs the whole table in one machine's memory: {way_out}")
        if is_dask_frame(data):
            from infogain.stream.cluster import frame_bytes

            n_bytes = frame_bytes(data)
        else:
            n_bytes = estimated_bytes(source) if (source := as_source(data)) else 0
        if not self.holds(needed := multiple * n_bytes):
            limit = "memory= (--memory) allows" if self.given else "the free memory allows"
            raise InputError(
                f"{job} needs the whole table in memory, about {_in_words(needed)}, which is more "
                f"than {limit}: {way_out}"
            )
        return data.compute() if is_dask_frame(data) else data

    def pieces(self, data: Any) -> Iterator[Any]:
        """For predicting, which takes each row by itself: the data, in blocks if it is large."""
        if is_dask_frame(data):
            from infogain.stream.cluster import each_partition

            yield from each_partition(data)
        elif (source := as_source(data)) and self.streams(source, TO_RANK):
            yield from announced(BlockReader(source, self.block_bytes), "Predicting")
        else:
            yield data

    @property
    def working_bytes(self) -> int:
        """What the passes may hold at one time."""
        return min(self.given or _available_bytes() // 2, _MOST_WORKING_BYTES)

    @property
    def block_bytes(self) -> int:
        return self.working_bytes // 32

    @property
    def counted_cells(self) -> int:
        """How many numbers a pass may count into. Each block in hand has a table of its own."""
        return self.working_bytes // 256

    @property
    def gathered_cells(self) -> int:
        """How many values a pass may gather, with room to join and sort them."""
        return min(self.working_bytes // 64, _MOST_GATHERED)


def all_rows(data: Any, job: str) -> Any:
    """The data for a call that cannot stream, and so has no budget but the free memory."""
    way_out = "use a sample of the rows, or rank and grow, which work at any size"
    return Memory(None).whole(data, TO_RANK, job, way_out)


def announced(reader: BlockReader, activity: str) -> Iterator[pl.DataFrame]:
    """The reader's blocks; a table without rows has one that is empty."""
    n_rows = 0
    for block in reader if reader.rows else [pl.DataFrame(schema=reader.schema)]:
        yield block
        n_rows += block.height
        announce(f"{activity}: {n_rows:,} rows", n_rows / max(reader.rows, 1))


def is_dask_frame(data: object) -> bool:
    return is_instance(data, "dask.dataframe", "DataFrame")


def release_freed_memory() -> None:
    """glibc keeps what a thread has freed for that thread, which adds up over the passes."""
    with suppress(OSError, AttributeError):
        ctypes.CDLL("libc.so.6").malloc_trim(0)


def _available_bytes() -> int:
    import psutil

    available = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # A container may be allowed less than its machine has.
        available = min(available, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return available


def _in_words(n_bytes: float) -> str:
    return f"{n_bytes / 1e9:,.1f} GB" if n_bytes >= 1e9 else f"{n_bytes / 1e6:.3g} MB"
