"""Passes on Dask. Its scheduler runs them, and repeats the part of a worker that is lost."""

import logging
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any

import infogain
from infogain.data.cells import is_instance
from infogain.data.tables import Table, to_table
from infogain.errors import InputError, check_whole, import_extra
from infogain.files import BlockReader
from infogain.progress import announce
from infogain.stream.blocks import Blocks, Files, Kept, Pass, Tables, add_all, unchanged
from infogain.stream.memory import Memory
from infogain.threads import thread_count

dask = import_extra("dask", "dask")
distributed = import_extra("distributed", "dask")

CONNECT_SECONDS, WORKER_SECONDS = 5, 60
_SUMMED_AT_ONCE = 4
# Dask starts to write to disk at 60% of a worker's memory.
_SHARE_TO_KEEP = 0.4


@contextmanager
def connected(scheduler: str | None, workers: int | None) -> Iterator[None]:
    """Make a running scheduler the current one, or else start so many workers on this machine."""
    with ExitStack() as stack:
        if scheduler is None:
            check_whole("--workers", workers, least=1)
            announce("Starting the workers")
            scheduler = stack.enter_context(local_cluster(workers or 1)).scheduler_address
        announce("Connecting to the scheduler")
        try:
            client = stack.enter_context(distributed.Client(scheduler, timeout=CONNECT_SECONDS))
        except (OSError, ValueError) as error:
            raise InputError(
                f"cannot reach a Dask scheduler at {scheduler}: check the address, which looks "
                "like tcp://HOST:8786, or start workers on this machine with --workers N"
            ) from error
        announce("Waiting for a worker")
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise InputError(f"the scheduler at {scheduler} has no workers") from error
        yield


def local_cluster(workers: int) -> Any:
    """Worker processes that nothing outside this machine can reach."""
    # Dask always serves a status page, so that too must be bound to the loopback interface.
    return distributed.LocalCluster(
        n_workers=workers, threads_per_worker=max(thread_count(None) // workers, 1),
        host="127.0.0.1", dashboard_address="127.0.0.1:0", scheduler_kwargs={"dashboard": False},
        silence_logs=logging.CRITICAL,
    )  # fmt: skip


class _DaskBlocks(Blocks):
    """A task for each part of the table, and a tree of tasks that add their results."""

    is_local = False

    def __init__(self, memory: Memory) -> None:
        self._memory, self._kept = memory, list[Any]()
        try:
            self._client = distributed.get_client()
        except ValueError:
            self._client = None  # Dask's own threads do the work.
        else:
            _check_versions(self._client)

    @abstractmethod
    def _parts(self, columns: Sequence[str]) -> list[Any]:
        """Delayed `Tables`, in row order."""

    def keep(self, kept: Kept) -> bool:
        if self._client is None:
            return False
        with _dask_errors():
            workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        rooms = (_SHARE_TO_KEEP * (worker["memory_limit"] or 0) for worker in workers)
        if kept.n_bytes <= sum(min(room, self._memory.given or room) for room in rooms):
            prepare, parts = _sent_once(kept.prepare), self._parts(kept.columns)
            self._kept = self._client.persist([_later(_prepare, prepare, part) for part in parts])
        return bool(self._kept)

    def _total(self, work: Pass[Any], report: Callable[[int], None]) -> tuple[int, Any]:
        with _dask_errors():
            if self._kept:
                task = _sent_once(work.task)
                results = [_later(_run_prepared, task, part) for part in self._kept]
            else:
                sent = _sent_once(replace(work, finish=unchanged))
                parts = work.parts(self._parts, self.n_parts)
                results = [_later(_run, sent, part) for part in parts]
            total = _later(_finish, _sent_once(work.finish), _sum_in_order(results))
            if self._client is None:
                return total.compute()
            sizes = [_later(itemgetter(0), result) for result in results]
            total, *sizes = self._client.compute([total, *sizes])
            n_rows = 0
            for _, size in distributed.as_completed(sizes, with_results=True):
                report(n_rows := n_rows + size)
            return total.result()


class FrameBlocks(_DaskBlocks):
    """A Dask DataFrame, each of whose partitions is a block."""

    def __init__(self, frame: Any, memory: Memory) -> None:
        super().__init__(memory)
        self._frame, self.header = frame, to_table(dict.fromkeys(frame.columns, ())).header
        if len(self.header.names) < len(frame.columns):
            raise InputError("data has several columns of the same name")
        self.floats = [str(label) for label, dtype in frame.dtypes.items() if dtype.kind == "f"]
        self.n_parts = frame.npartitions

    def _parts(self, columns: Sequence[str]) -> list[Any]:
        labels = [self._frame.columns[self.header.positions[name]] for name in columns]
        partitions = self._frame[labels].to_delayed()
        return [_later(_as_tables, partition) for partition in partitions]


class SharedFileBlocks(_DaskBlocks, Files):
    """Files that every worker can read under the same path."""

    def __init__(self, reader: BlockReader, memory: Memory) -> None:
        _DaskBlocks.__init__(self, memory)
        Files.__init__(self, reader)

    def _parts(self, columns: Sequence[str]) -> list[Any]:
        return list(map(_sent_once, self.tables(columns)))


def _check_versions(client: Any) -> None:
    # A lambda travels as code, so it runs even where infogain is not installed.
    with _dask_errors():
        versions = client.run(lambda: __import__("infogain").__version__, on_error="return")
    for worker, version in versions.items():
        if isinstance(version, ImportError | str) and version != infogain.__version__:
            raise InputError(
                f"the worker at {worker} lacks infogain {infogain.__version__}: install the same "
                "version on the scheduler and every worker"
            )


def with_series(frame: Any, given: Any, argument: str) -> tuple[Any, Any]:
    """If `given` is a Dask series: the frame with it as a column, and that column's name."""
    if not is_instance(given, "dask.dataframe", "Series"):
        return frame, given
    name = argument if given.name is None else str(given.name)
    if given.name in frame.columns and _same(given, frame[given.name]):
        return frame, name
    # A series that is worked out from a column keeps that column's name.
    name = argument if name in map(str, frame.columns) else name
    if name in map(str, frame.columns) or given.npartitions != frame.npartitions:
        raise InputError(f"make {argument} a column of the Dask frame, and pass its name")
    meta = frame._meta.assign(**{name: given._meta})
    return frame.map_partitions(_beside, given, name, meta=meta, enforce_metadata=False), name


def _same(first: Any, second: Any) -> bool:
    return dask.base.tokenize(first) == dask.base.tokenize(second)


def _beside(partition: Any, cells: Any, name: str) -> Any:
    if len(partition) != len(cells):
        raise InputError(f"{name} and the Dask frame have partitions of different lengths")
    return partition.assign(**{name: cells.array})  # by position, whatever the index says


def frame_bytes(frame: Any) -> int:
    with _dask_errors():
        return int(frame.memory_usage(deep=True).sum().compute())


def each_partition(frame: Any) -> Iterator[Any]:
    with _dask_errors():
        yield from (partition.compute() for partition in frame.to_delayed())


@contextmanager
def _dask_errors() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except distributed.KilledWorker as error:
        raise InputError(
            "one task ended several workers in turn: give them more memory, or make the "
            "partitions smaller"
        ) from error
    except (CancelledError, distributed.comm.CommClosedError) as error:
        raise InputError("the Dask scheduler was lost, or it cancelled the work") from error
    except (OSError, ValueError, KeyError) as error:
        cause = " ".join(str(error).split())[:300]
        raise InputError(f"Dask cannot read the data: {type(error).__name__}: {cause}") from error


def _sent_once(value: Any) -> Any:
    """A value as a node of the graph, so that it travels once and Dask does not look into it."""
    return dask.delayed(value, traverse=False, pure=False)


def _later(function: Callable[..., Any], *arguments: Any) -> Any:
    return dask.delayed(function, pure=False)(*arguments)


def _sum_in_order(results: list[Any]) -> Any:
    while len(results) > 1:
        starts = range(0, len(results), _SUMMED_AT_ONCE)
        results = [_later(add_all, results[at : at + _SUMMED_AT_ONCE]) for at in starts]
    return results[0] if results else (0, None)


def _as_tables(partition: Any) -> Tables:
    return partial(map, to_table, [partition] if len(partition) else [])


def _run(work: Pass[Any], tables: Tables) -> tuple[int, Any]:
    return add_all(map(work.run, tables())) or (0, None)


def _prepare(prepare: Callable[[Table], Any], tables: Tables) -> list[tuple[int, Any]]:
    return [(table.n_rows, prepare(table)) for table in tables()]


def _run_prepared(task: Callable[[Any], Any], blocks: list[tuple[int, Any]]) -> tuple[int, Any]:
    return add_all((n_rows, task(block)) for n_rows, block in blocks) or (0, None)


def _finish(finish: Callable[[Any], Any], total: tuple[int, Any]) -> tuple[int, Any]:
    return total[0], finish(total[1])
