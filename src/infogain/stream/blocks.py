"""Blocks of rows that can be mapped and summed. Sums go in row order, so they are repeatable."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar

from infogain.data.roles import Request
from infogain.data.tables import Header, Table, as_source, to_table
from infogain.errors import InputError
from infogain.files import BlockReader, Convention, Source
from infogain.progress import announce
from infogain.stream.memory import Memory, OnCluster, release_freed_memory
from infogain.threads import thread_count

Part = TypeVar("Part")
Prepared = TypeVar("Prepared")
Tables = Callable[[], Iterator[Table]]  # reads one part

# Each holds a block and its counts. Polars decodes on all cores beside them.
_MOST_THREADS = 3
_PARTS_PER_SAMPLED = 10


def add(first: Any, second: Any) -> Any:
    """The sum of two blocks' results. None is nothing, and plain tuples add place by place."""
    if first is None or second is None:
        return second if first is None else first
    return tuple(map(add, first, second)) if type(first) is tuple else first + second


def add_all(results: Iterable[Any]) -> Any:
    return reduce(add, results, None)


def unchanged(value: Any) -> Any:
    return value


def changed() -> InputError:
    return InputError(
        "the data changed between two passes over it; it must give the same rows each time it is "
        "read, so stop what writes to its files, or persist() a Dask frame that has random steps"
    )


@dataclass(frozen=True)
class Pass(Generic[Prepared]):
    """What is done to each block. It may be sent to other processes."""

    columns: Sequence[str]
    prepare: Callable[[Table], Prepared]
    task: Callable[[Prepared], Any]
    finish: Callable[[Any], Any] = unchanged  # runs wherever the sum is
    sampled: Collection[str] = ()  # of the columns, those that a few parts are enough for

    def parts(self, read: Callable[[Sequence[str]], list[Part]], n_parts: int) -> list[Part]:
        """The table's parts in row order. `read` gives them with some of the columns."""
        whole = read(self.columns)
        if not self.sampled:
            return whole
        lean = read([name for name in self.columns if name not in self.sampled])
        # Dask may join small files, and differently for each choice of columns.
        if not len(whole) == len(lean) == n_parts:
            return whole
        n_steps = max(n_parts // _PARTS_PER_SAMPLED, 1)
        chosen = {step * (n_parts - 1) // n_steps for step in range(n_steps + 1)}
        return [(whole if at in chosen else lean)[at] for at in range(n_parts)]

    def run(self, table: Table) -> tuple[int, Any]:
        return table.n_rows, self.task(self.prepare(table))


class Kept(NamedTuple):
    """What it would take to hold on to the prepared blocks, with all their columns."""

    columns: Sequence[str]
    prepare: Callable[[Table], Any]
    n_bytes: int


class Blocks(ABC):
    header: Header
    floats: Collection[str]  # the columns that are declared to hold floats
    notes: tuple[str, ...] = ()
    conventions: Mapping[str, Convention] = {}
    n_rows: int | None = None  # known after the first pass at the latest
    n_parts: int
    n_passes = 0
    threads: int  # of this process
    is_local = True  # False if `Pass.finish` runs on a worker, which has one thread for it

    def total(self, work: Pass[Any], activity: str) -> Any:
        """Make one pass."""
        self.n_passes += 1
        label = f"Pass {self.n_passes}, {activity}"

        def report(n_rows: int) -> None:
            announce(f"{label}: {n_rows:,} rows", n_rows / self.n_rows if self.n_rows else None)

        report(0)
        n_rows, result = self._total(work, report)
        if self.n_rows not in (None, n_rows):
            raise changed()
        self.n_rows = n_rows
        return result

    def keep(self, kept: Kept) -> bool:
        """Hold the blocks for all further passes, which prepare them alike, if there is room."""
        return False

    @abstractmethod
    def _total(self, work: Pass[Any], report: Callable[[int], None]) -> tuple[int, Any]:
        """The number of rows and the finished sum. `report` takes the rows done so far."""


class Files(Blocks):
    def __init__(self, reader: BlockReader) -> None:
        self.header, self.notes = Header(reader.schema.names(), index=reader.index), reader.notes
        self.conventions = reader.conventions
        self.floats = [name for name, dtype in reader.schema.items() if dtype.is_float()]
        self.n_rows, self._readers = reader.rows, reader.parts()
        self.n_parts = len(self._readers)

    def tables(self, columns: Sequence[str]) -> list[Tables]:
        return [partial(_read, read, columns) for read in self._readers]


def _read(read: Callable[[Sequence[str]], Iterable[Any]], names: Sequence[str]) -> Iterator[Table]:
    return map(to_table, read(names))


class FileBlocks(Files):
    """Files that this process reads, while its threads work on the blocks."""

    def _total(self, work: Pass[Any], report: Callable[[int], None]) -> tuple[int, Any]:
        release_freed_memory()
        total = (0, None)
        for result in self._results(work):
            total = add(total, result)
            report(total[0])
        release_freed_memory()
        return total[0], work.finish(total[1])

    def _results(self, work: Pass[Any]) -> Iterator[tuple[int, Any]]:
        pending: deque[Future[tuple[int, Any]]] = deque()
        in_hand = min(self.threads, _MOST_THREADS)
        parts = work.parts(self.tables, self.n_parts)
        with ThreadPoolExecutor(in_hand) as pool:
            for table in chain.from_iterable(read() for read in parts):
                pending.append(pool.submit(work.run, table))
                if len(pending) > in_hand:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()


def open_blocks(
    data: Any, request: Request, memory: Memory, threads: int | None
) -> tuple[Blocks, Request]:
    """For a Dask frame or files. Labels and weights that come as Dask series become columns."""
    named = data.source if isinstance(data, OnCluster) else data
    blocks: Blocks
    if (source := as_source(named)) is None:
        from infogain.stream.cluster import FrameBlocks, with_series

        data, target = with_series(data, request.target, "target")
        data, weights = with_series(data, request.weights, "weights")
        blocks, request = (
            FrameBlocks(data, memory),
            replace(request, target=target, weights=weights),
        )
    elif isinstance(data, OnCluster):
        from infogain.stream.cluster import SharedFileBlocks

        blocks = SharedFileBlocks(BlockReader(request.inform(source), memory.block_bytes), memory)
    else:
        blocks = FileBlocks(BlockReader(request.inform(source), memory.block_bytes))
    blocks.header = replace(blocks.header, any_case=isinstance(named, Source))
    blocks.threads = thread_count(threads)
    return blocks, request
