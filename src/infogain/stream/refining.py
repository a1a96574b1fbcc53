"""From bucket counts to exact cuts, in bounded memory.

One pass gathers the values in the buckets that are still open. If those are too many, passes
before it divide the open buckets into finer ones, of which the bounds close the most. A gain curve
so flat that they close none is gathered in several passes, a stretch at a time.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from infogain.arrays import Array, read_only
from infogain.data.labels import Labels
from infogain.kernels.counting import MISSING_KEY
from infogain.kernels.impurity import TIE, cut_cost
from infogain.kernels.ranges import find_in_ranges
from infogain.splits.blocks import BucketCounts, Gathered
from infogain.splits.cuts import Cuts, CutSearch
from infogain.stream.blocks import changed
from infogain.stream.counting import Buckets, Counts
from infogain.stream.rows import Passes, Placed, in_batches
from infogain.threads import Workers

_PARTS_PER_BUCKET, _LEAST_PARTS = 32, 1024
# Without room to divide each bucket so finely, the searches take turns.
_USEFUL_PARTS = 4


@dataclass(frozen=True)
class Sought:
    """The search for the cut of one feature in one group."""

    feature: int
    group: int
    table: BucketCounts  # of this one column
    rows: Array  # this and the next two: for each bucket
    origins: Array  # the bucket of the counting pass that it is part of
    allowed: Array  # whether a cut there could matter
    criteria: Sequence[int]
    min_side: float
    best: dict[int, Cuts] = field(default_factory=dict)  # so far, by criterion

    @classmethod
    def of(
        cls, counts: Counts, feature: int, group: int, criteria: Sequence[int], min_side: float,
        allowed: Array | None = None,
    ) -> Self:  # fmt: skip
        own = counts.buckets[feature][group : group + 1]
        table, rows = own.table, own.rows[0]
        allowed = np.ones(len(rows), np.bool_) if allowed is None else allowed
        return cls(feature, group, table, rows, np.arange(len(rows)), allowed, criteria, min_side)

    @cached_property
    def search(self) -> CutSearch:
        return CutSearch(self.table, self.criteria, self.min_side).within(self.allowed)

    @cached_property
    def wanted(self) -> Array:
        return np.flatnonzero(self.search.wanted[0])

    def divided(self, n_parts: Array, parts: Buckets, own: slice) -> Self:
        """With each wanted bucket replaced by so many of the parts."""
        is_open = self.search.is_open[0]
        # Of a closed stretch only the sum matters. The missing values stay apart, at the end.
        begins = is_open | np.append(True, is_open[:-1])
        begins[-1] = True
        starts = np.flatnonzero(begins)
        repeats = np.ones(len(starts), np.intp)
        repeats[starts.searchsorted(self.wanted)] = n_parts
        is_part = np.isin(starts, self.wanted).repeat(repeats)

        def spliced(join: np.ufunc, old: Array, new: Array) -> Array:
            both = join.reduceat(old[0], starts).repeat(repeats, axis=0)
            both[is_part] = new[0, own]
            return both[None]

        table = BucketCounts(
            spliced(np.add, self.table.counts, parts.table.counts),
            spliced(np.minimum, self.table.least, parts.table.least),
            spliced(np.maximum, self.table.greatest, parts.table.greatest),
        )
        rows = spliced(np.add, self.rows[None], parts.rows)[0]
        origins, allowed = self.origins[starts].repeat(repeats), is_open[starts].repeat(repeats)
        return replace(self, table=table, rows=rows, origins=origins, allowed=allowed)

    def look(self, first: int, stop: int, keys: Array, labels: Labels) -> None:
        """Try the cuts around `wanted[first:stop]`, given their values. Call in ascending order."""
        bounds = np.concatenate([[0], self.wanted[1:], [len(self.rows)]])
        stretch = np.zeros(len(self.rows), np.bool_)
        stretch[bounds[first] : bounds[max(stop, 1)]] = True
        gathered = Gathered(np.zeros(len(keys), np.intp), keys, labels)
        found = self.search.within(stretch).finish(gathered)
        for criterion, cuts in zip(self.criteria, found, strict=True):
            best = self.best.setdefault(criterion, cuts)
            if _cost(cuts, criterion) < _cost(best, criterion) - TIE * cuts.sides.sum():
                self.best[criterion] = cuts


def _cost(cuts: Cuts, criterion: int) -> float:
    if cuts.neighbours[0, 1] == MISSING_KEY:
        return math.inf
    return cut_cost(cuts.sides[0, 0], cuts.sides[0].sum(axis=0), criterion)


def find_cuts(
    passes: Passes, counts: Counts, sought: Sequence[Sought], rows_before: float = math.inf
) -> list[dict[int, Cuts]]:
    """Each search's cut by criterion. They must come in order of feature, then of group."""
    if not sought:
        return []
    wanted, most = _Wanted.of(counts, sought), passes.gathered_cells
    n_rows = wanted.rows.sum()
    if n_rows > most:
        sizes = _sizes(sought)
        turns = list(batches(sizes, most))
        # Narrowing would take two passes too, and read the columns twice.
        if len(turns) == 2 and sizes.max() <= most:
            return [cuts for turn in turns for cuts in find_cuts(passes, counts, sought[turn])]
        crowded = len(wanted.rows) * _USEFUL_PARTS > _room_for_parts(passes)
        if crowded and len(sought) > 1:
            halves = sought[: len(sought) // 2], sought[len(sought) // 2 :]
            return [cuts for half in halves for cuts in find_cuts(passes, counts, half)]
        if not crowded or n_rows <= rows_before / 2 or wanted.rows.max() > most:
            return find_cuts(passes, counts, _narrow(passes, counts, sought), n_rows)
    _gather(passes, counts, sought, wanted)
    return [one.best for one in sought]


def _sizes(sought: Sequence[Sought]) -> Array:
    return np.array([one.rows[one.wanted].sum() for one in sought])


def _room_for_parts(passes: Passes) -> int:
    return passes.memory.counted_cells // (passes.n_classes + 3) // 2


class _Ranges(NamedTuple):
    """Stretches of keys in order of feature, group and key. This is what the workers are sent."""

    features: Array
    buckets: Array  # of the counting pass, running on from one group to the next
    lows: Array
    highs: Array

    def take(self, chosen: Array | slice) -> "_Ranges":
        return _Ranges(*(array[chosen] for array in self))


class _Wanted(NamedTuple):
    """The wanted buckets of all searches."""

    ranges: _Ranges
    rows: Array
    starts: Array  # those of search i are starts[i]:starts[i + 1]

    @classmethod
    def of(cls, counts: Counts, sought: Sequence[Sought]) -> Self:
        def describe(one: Sought) -> tuple[Array, ...]:
            at, table = one.wanted, one.table
            buckets = one.group * counts.width + one.origins[at]
            features = np.full(len(at), one.feature)
            return features, buckets, table.least[0, at], table.greatest[0, at], one.rows[at]

        *ranges, rows = map(np.concatenate, zip(*map(describe, sought), strict=True))
        return cls(_Ranges(*ranges), rows, np.cumsum([0, *(len(one.wanted) for one in sought)]))


class _Finder:
    """Finds the cells of a block that lie in some ranges."""

    def __init__(self, counts: Counts, ranges: _Ranges) -> None:
        self._ranges, self._shift, self._width = ranges, counts.shift, counts.width
        self._n_buckets = counts.groups.count * counts.width
        self.features: list[int] = np.unique(ranges.features).tolist()

    @cached_property
    def _starts(self) -> Array:
        columns = np.searchsorted(self.features, self._ranges.features)
        size, buckets = len(self.features) * self._n_buckets, columns * self._n_buckets
        sizes = np.bincount(buckets + self._ranges.buckets + 1, minlength=size + 1)
        return read_only(sizes.cumsum(dtype=np.int32))

    def gather(self, placed: Placed) -> list[Gathered]:
        """Each cell has its range in the place of its column."""
        together, starts, found = in_batches(self.features), self._starts, []
        lows, highs = read_only(self._ranges.lows), read_only(self._ranges.highs)
        places, owners = np.empty((2, len(together[0]) * len(placed.labels)), np.intp)
        for keys, buckets in placed.bucketed(together, self._shift, self._width):
            n_found = find_in_ranges.sized(2 * keys.size)(
                keys, read_only(buckets), starts, self._n_buckets, lows, highs, places, owners
            )
            at, starts = places[:n_found], starts[len(keys) * self._n_buckets :]
            labels = placed.labels.take(at % keys.shape[1] if len(keys) > 1 else at)
            found.append(Gathered(owners[:n_found].astype(np.uint32), keys.take(at), labels))
        return [Gathered.joined(found)]

    def count(self, placed: Placed) -> Buckets:
        (cells,), n_ranges = self.gather(placed), len(self._ranges.lows)
        return Buckets.count(cells.keys[None], cells.columns[None], cells.labels, 1, n_ranges)


def _narrow(passes: Passes, counts: Counts, sought: Sequence[Sought]) -> list[Sought]:
    """Leave out the searches that want only a few rows, whose columns then need not be read."""
    sizes = _sizes(sought)
    order = sizes.argsort(kind="stable")
    large = np.sort(order[sizes[order].cumsum() > passes.gathered_cells / 2]).tolist()
    divided = dict(zip(large, _divide(passes, counts, [sought[i] for i in large]), strict=True))
    return [divided.get(i, one) for i, one in enumerate(sought)]


def _divide(passes: Passes, counts: Counts, sought: Sequence[Sought]) -> list[Sought]:
    """One pass that counts equal parts of the wanted buckets, and more parts of the fuller ones."""
    wanted = _Wanted.of(counts, sought)
    rows = wanted.rows
    in_all = min(max(_PARTS_PER_BUCKET * len(rows), _LEAST_PARTS), _room_for_parts(passes))
    n_parts = np.ceil(rows / rows.sum() * in_all).astype(np.intp)
    n_parts[rows > passes.gathered_cells] += _PARTS_PER_BUCKET
    # Unsigned, as two keys may lie further apart than int64 reaches.
    lows, highs = wanted.ranges.lows.view(np.uint64), wanted.ranges.highs.view(np.uint64)
    widths = (highs - lows) // np.maximum(n_parts, 2).astype(np.uint64) + np.uint64(1)
    n_parts = ((highs - lows) // widths).astype(np.intp) + 1
    owners, starts = np.arange(len(rows)).repeat(n_parts), np.append(0, n_parts.cumsum())
    steps = (np.arange(len(owners)) - starts[owners]).astype(np.uint64)
    part_lows = (lows[owners] + steps * widths[owners]).view(np.int64)
    # A cell belongs to the last range that starts at or below it, so the parts share their end.
    finder = _Finder(counts, wanted.ranges.take(owners)._replace(lows=part_lows))
    parts: Buckets = passes.total(finder.count, counts.groups, finder.features, "narrowing")
    if parts is None or parts.rows.sum() != rows.sum():
        raise changed()
    parts = replace(parts, weighted_rows=parts.rows)
    return [
        one.divided(n_parts[first:stop], parts, slice(starts[first], starts[stop]))
        for one, first, stop in zip(sought, wanted.starts, wanted.starts[1:], strict=False)
    ]


def _gather(passes: Passes, counts: Counts, sought: Sequence[Sought], wanted: _Wanted) -> None:
    for one in sought:
        if not one.wanted.size:
            one.look(0, 0, np.empty(0, np.int64), Labels(np.empty(0), passes.n_classes))
    for batch in batches(wanted.rows, passes.gathered_cells):
        _look_at(passes, counts, sought, wanted, batch)


def _look_at(
    passes: Passes, counts: Counts, sought: Sequence[Sought], wanted: _Wanted, batch: slice
) -> None:
    """One pass that gathers a stretch of the wanted buckets, and hands them to their searches."""
    finder = _Finder(counts, wanted.ranges.take(batch))
    parts = passes.total(finder.gather, counts.groups, finder.features, "refining")
    if sum(len(part.keys) for part in parts or ()) != wanted.rows[batch].sum():
        raise changed()
    cells = Gathered.joined(parts)
    del parts
    starts = wanted.starts.clip(batch.start, batch.stop)
    searches = np.arange(len(sought), dtype=np.min_scalar_type(len(sought)))
    owners = searches.repeat(np.diff(starts))[cells.columns]
    order = owners.argsort(kind="stable")
    by_search = np.split(order, owners[order].searchsorted(searches[1:]))

    def look(i: int) -> None:
        first, stop = starts[i : i + 2] - wanted.starts[i]
        sought[i].look(first, stop, cells.keys[by_search[i]], cells.labels.take(by_search[i]))

    with Workers(passes.threads, len(order)) as workers:
        workers.map(look, np.flatnonzero(np.diff(starts)).tolist())


def batches(sizes: Array, most: float) -> Iterator[slice]:
    """Runs of items whose sizes add up to no more than `most`, or that are one item."""
    sums, start = np.append(0, sizes.cumsum()), 0
    while start < len(sizes):
        stop = max(int(sums.searchsorted(sums[start] + most, side="right")) - 1, start + 1)
        yield slice(start, stop)
        start = stop
