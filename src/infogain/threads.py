"""Running independent tasks on several cores. The kernels release the interpreter lock."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

from infogain.errors import check_whole
from infogain.progress import announce

Item = TypeVar("Item")
Result = TypeVar("Result")

# Below this many cells, starting threads costs more than they save.
_CELLS_WORTH_THREADS = 100_000


def thread_count(threads: int | None) -> int:
    """`threads` if it is given, otherwise the cores that this process may use."""
    if threads is not None:
        check_whole("threads", threads, least=1)
        return int(threads)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """A pool that lives for one call, so that forking afterwards is safe."""

    def __init__(self, threads: int | None, cells: int) -> None:
        available = thread_count(threads)
        self.count = available if cells >= _CELLS_WORTH_THREADS else 1
        self._pool = ThreadPoolExecutor(self.count) if self.count > 1 else None
        self.stopped = False  # for long tasks to see, after Ctrl-C or an error elsewhere

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stopped = True
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map(
        self, task: Callable[[Item], Result], items: Sequence[Item], activity: str | None = None
    ) -> list[Result]:
        """The tasks' results in the items' order. With `activity`, progress is announced."""
        pending: Iterable[Result] = (
            self._pool.map(task, items) if self._pool and len(items) > 1 else map(task, items)
        )
        results = []
        for result in pending:
            results.append(result)
            if activity:
                announce(activity, len(results) / len(items))
        return results
