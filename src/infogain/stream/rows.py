"""The passes after the survey, in which every block speaks of keys, codes and classes alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from infogain.arrays import Array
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


class Rows(NamedTuple):
    """One block. Only the features that a pass asks for are filled in."""

    cells: Array  # [feature, row]: keys, or codes
    buckets: Array  # [feature, row], of the numeric features
    labels: Labels


class Placed(NamedTuple):
    """Some rows of a block, each with its group. A row may be shared out among several."""

    block: Rows
    rows: Array | slice
    groups: Array  # uint32
    labels: Labels
    is_whole: bool = False  # there is only one group

    def cells(self, feature: int) -> Array:
        return self.block.cells[feature][self.rows]

    def buckets(self, feature: int, shift: int, width: int) -> Array:
        """Each row's bucket among `width` for each group, with 2**shift neighbours as one."""
        buckets = self.block.buckets[feature][self.rows]
        buckets = buckets >> shift if shift else buckets
        return buckets if self.is_whole else self.groups * np.uint32(width) + buckets


class Groups:
    """Which rows are counted together. Here, all of them; for a tree, those of each node."""

    count = 1
    tested: Sequence[int] = ()  # the features that decide a row's group

    def place(self, block: Rows) -> Iterator[Placed]:
        groups = np.zeros(len(block.labels), np.uint32)
        yield Placed(block, slice(None), groups, block.labels, is_whole=True)


class Passes:
    """Passes over some features of a surveyed table, which go by their place among these."""

    def __init__(self, blocks: Blocks, survey: Survey, names: Sequence[str], memory: Memory):
        self.summary, self.memory, self._blocks = survey.summary, memory, blocks
        self.threads = blocks.threads
        self.features = [survey.features[name] for name in names]
        self.numeric = [i for i, found in enumerate(self.features) if isinstance(found, Numbers)]
        self.categorical = sorted(set(range(len(names))) - set(self.numeric))
        self.n_classes = len(survey.classes.values)
        self.n_buckets = self.buckets_for(1, _MOST_BUCKETS)
        self._encoder = _Encoder(
            survey.roles, survey.classes, survey.weight_scale,
            [_for_workers(found, self.n_buckets) for found in self.features],
        )  # fmt: skip
        row_bytes = 10 * len(names) + 12
        blocks.keep(Kept(*self._reading(range(len(names))), row_bytes * survey.summary.rows))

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


def _for_workers(found: Findings, n_buckets: int) -> tuple[Findings, BucketPlan | None]:
    if isinstance(found, Categories):
        return found, None
    return found.without_sample(), BucketPlan.of(found.sample.keys()[None], n_buckets)


@dataclass(frozen=True)
class _Encoder:
    roles: Roles
    classes: Categories
    weight_scale: float | None
    features: Sequence[tuple[Findings, BucketPlan | None]]

    def encode(self, features: Sequence[int], table: Table) -> Rows:
        rows = Counted.of(table, self.roles)
        shape = (len(self.features), len(rows.target))
        self.classes.encode(rows.target, codes := np.empty(shape[1], np.int64))
        weights = UNWEIGHTED if self.weight_scale is None else rows.weights * self.weight_scale
        labels = Labels(codes, len(self.classes.values), weights)
        # Only the pages that are written take memory.
        cells, buckets = np.empty(shape, np.int64), np.empty(shape, np.uint16)
        for feature in features:
            found, plan = self.features[feature]
            found.encode(rows.column(found.name), cells[feature])
            if plan is not None:
                buckets[feature] = plan.block(cells[feature][None], labels).buckets[0]
        return Rows(cells, buckets, labels)
