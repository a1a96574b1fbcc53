"""The flags for tables that do not fit in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter

from infogain.errors import InputError
from infogain.files import Source
from infogain.stream.memory import Memory, OnCluster

MemorySize = Annotated[
    str | None,
    Parameter(help="Read in blocks a table that needs more, such as 2GB. By default what is free."),
]


@Parameter(name="*", group="Large tables")
@dataclass(frozen=True, kw_only=True)
class Scale:
    memory: MemorySize = None
    scheduler: str | None = None
    """Run on the Dask cluster at this address. Its workers must see the files at the same path."""
    workers: int | None = None
    """Start so many Dask workers on this machine."""

    @contextmanager
    def placed(self, source: Source) -> Iterator[Source | OnCluster]:
        """The data to pass to the library, while any cluster is running."""
        Memory.of(self.memory)  # A slip should not wait for the workers to start.
        if self.scheduler is None and self.workers is None:
            yield source
            return
        if self.scheduler is not None and self.workers is not None:
            raise InputError("--workers starts a cluster and --scheduler joins one: choose either")
        from infogain.stream.cluster import connected

        with connected(self.scheduler, self.workers):
            yield OnCluster(source)
