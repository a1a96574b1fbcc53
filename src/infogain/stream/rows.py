"""The passes after the survey, in which every block speaks of keys, codes and classes alike."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from infogain.arrays import Array, read_only
from infogain.data.labels import UNWEIGHTED, Labels
from infogain.data.roles import Roles
from infogain.data.tables import Table
from infogain.splits.blocks import BucketPlan
from infogain.stream.blocks import Blocks, Kept, Pass, add_all, unchanged
from infogain.stream.findings import Categories, Findings, Numbers
from infogain.stream.memory import Memory
from infogain.stream.survey import Counted, Survey, role_names

_LEAST_BUCKETS, _MOST_BUCKETS = 16, 1 << 15
_ROWS_PER_BUCKET = 8
# The columns of a wide table go together, so that Python's time for a batch is spread over many.
_LEAST_BATCHES = 16


def in_batches(features: Sequence[int]) -> list[Sequence[int]]:
    size = max(len(features) // _LEAST_BATCHES, 1)
    return [features[first : first + size] for first in range(0, len(features), size)]


def _index(ascending: Sequence[int]) -> Any:
    """A slice where one will do, as it copies nothing."""
    first, stop = ascending[0], ascending[-1] + 1
    return slice(first, stop) if stop - first == len(ascending) else ascending


class Rows(NamedTuple):
    """One block. Only the features that a pass asks for are filled in."""

    cells: Array  # [feature, row]: keys, or codes
    buckets: Array  # [feature, row], of the numeric features
    labels: Labels


class Placed:
    """Some rows of a block, each with its group. A row may be shared out among several."""

    def __init__(self, block: Rows, rows: Array | None, groups: Array, labels: Labels) -> None:
        """`rows` is None if they are the block's own. `groups` are uint32."""
        self.block, self.rows, self.groups, self.labels = block, rows, groups, labels

    def cells(self, feature: int) -> Array:
        return self._take(self.block.cells[feature])

    def bucketed(
        self, batches: Sequence[Sequence[int]], shift: int, width: int
    ) -> Iterator[tuple[Array, Array]]:
        """Each batch's keys and buckets `[feature, row]`, in arrays that the next one writes over.

        Each group has `width` buckets, and each of those joins 2**shift of the block's.
        """
        # On a Dask worker a fresh array costs more in page faults than the work on it.
        shape = (max(map(len, batches), default=0), len(self.groups))
        n_groups = int(self.groups.max()) + 1
        dtype = np.uint16 if n_groups * width < 2**16 else np.uint32
        scratch = [np.empty(shape, one) for one in (np.int64, np.uint16, dtype)]
        firsts = np.multiply(self.groups, width, dtype=dtype, casting="unsafe")
        for batch in batches:
            keys, own, out = (array[: len(batch)] for array in scratch)
            buckets = self._take(self.block.buckets[_index(batch)], own)
            if shift or n_groups > 1:
                buckets = np.add(np.right_shift(buckets, shift, out=own), firsts, out=out)
            yield read_only(self._take(self.block.cells[_index(batch)], keys)), buckets

    def _take(self, columns: Array, out: Array | None = None) -> Array:
        return columns if self.rows is None else columns.take(self.rows, -1, out, mode="clip")


class Groups:
    """Which rows are counted together. Here, all of them; for a tree, those of each node."""

    count = 1
    tested: Sequence[int] = ()  # the features that decide a row's group

    def place(self, block: Rows) -> Iterator[Placed]:
        yield Placed(block, None, np.zeros(len(block.labels), np.uint32), block.labels)


class Passes:
    """Passes over some features of a surveyed table, which go by their place among these."""

    def __init__(self, blocks: Blocks, survey: Survey, names: Sequence[str], memory: Memory):
        self.summary, self.memory, self._blocks = survey.summary, memory, blocks
        self.threads = blocks.threads
        self.threads_to_finish = blocks.threads if blocks.is_local else 1
        self.features = [survey.features[name] for name in names]
        self.numeric = [i for i, found in enumerate(self.features) if isinstance(found, Numbers)]
        self.n_classes = len(survey.classes.values)
        self.n_buckets = self.buckets_for(1, _MOST_BUCKETS)
        plans = {
            i: BucketPlan.of(found.sample.keys()[None], self.n_buckets)
            for i, found in enumerate(self.features)
            if isinstance(found, Numbers)
        }
        lean = [f.without_sample() if isinstance(f, Numbers) else f for f in self.features]
        self._encoder = _Encoder(survey.roles, survey.classes, survey.weight_scale, lean, plans)
        row_bytes = 10 * len(names) + 12
        kept = blocks.keep(Kept(*self._reading(range(len(names))), row_bytes * survey.summary.rows))
        # Where a pass reads nothing, narrowing costs less than sending and sorting many values.
        self.gathered_cells = memory.gathered_cells // (4 if kept else 1)

    def buckets_for(self, n_groups: int, most: int) -> int:
        """As many buckets as there is room to count in, and a power of two."""
        per_bucket = n_groups * max(len(self.numeric), 1) * (self.n_classes + 2)
        room = min(self.memory.counted_cells // per_bucket, self.summary.rows // _ROWS_PER_BUCKET)
        return min(1 << (max(room, _LEAST_BUCKETS).bit_length() - 1), most)

    def total(
        self, task: Callable[[Placed], Any], groups: Groups, features: Iterable[int], activity: str,
        finish: Callable[[Any], Any] = unchanged,
    ) -> Any:  # fmt: skip
        """The sum of the task's results over all rows. It may look at these features."""
        columns, encode = self._reading(sorted({*features, *groups.tested}))
        work = Pass(columns, encode, partial(_run, task, groups), finish)
        return self._blocks.total(work, activity)

    def _reading(self, features: Sequence[int]) -> tuple[list[str], Callable[[Table], Rows]]:
        names = [self.features[feature].name for feature in features]
        return [*role_names(self._encoder.roles), *names], partial(self._encoder.encode, features)


def _run(task: Callable[[Placed], Any], groups: Groups, block: Rows) -> Any:
    return add_all(task(placed) for placed in groups.place(block) if len(placed.labels))


@dataclass(frozen=True)
class _Encoder:
    roles: Roles
    classes: Categories
    weight_scale: float | None
    features: Sequence[Findings]
    plans: Mapping[int, BucketPlan]  # of the numeric features

    def encode(self, features: Sequence[int], table: Table) -> Rows:
        rows = Counted.of(table, self.roles)
        shape = (len(self.features), len(rows.target))
        self.classes.encode(rows.target, codes := np.empty(shape[1], np.int64))
        weights = UNWEIGHTED if self.weight_scale is None else rows.weights * self.weight_scale
        labels = Labels(codes, len(self.classes.values), weights)
        # Only the pages that are written take memory.
        cells, buckets = np.empty(shape, np.int64), np.empty(shape, np.uint16)
        for batch in in_batches(features):
            for feature in batch:
                found = self.features[feature]
                found.encode(rows.column(found.name), cells[feature])
            if numeric := [feature for feature in batch if feature in self.plans]:
                plan = BucketPlan.joined([self.plans[feature] for feature in numeric])
                buckets[_index(numeric)] = plan.block(cells[_index(numeric)], labels).buckets
        return Rows(cells, buckets, labels)
