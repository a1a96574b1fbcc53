"""What one block of rows contributes to the search for best cuts: counts, then a few rows.

Both add across blocks, so the same two passes serve memory, files and clusters.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from infogain.arrays import Array, read_only
from infogain.data.columns import NumericColumn
from infogain.data.labels import Labels
from infogain.kernels import buckets as kernels
from infogain.kernels.counting import LARGEST_KEY, MISSING_KEY

# Up to here a sort is as quick as a sample, and gives each value a bucket of its own.
SORTED_ROWS = 1000
_MOST_BUCKETS, _MOST_COUNTS = 1 << 15, 1 << 20


def stack_keys(columns: Sequence[NumericColumn]) -> Array:
    """The keys of a batch of columns, as `keys[column, row]`."""
    keys = np.empty((len(columns), len(columns[0])), np.int64)
    for column, out in zip(columns, keys, strict=True):
        column.keys(out)
    return keys


@dataclass(frozen=True)
class BucketCounts:
    """Class counts `[column, bucket, class]`, and each bucket's least and greatest key.

    The last bucket holds the rows without a value.
    """

    counts: Array
    least: Array
    greatest: Array

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.counts + other.counts,
            np.minimum(self.least, other.least),
            np.maximum(self.greatest, other.greatest),
        )

    @property
    def unknown(self) -> Array:
        return self.counts[:, -1]

    @property
    def mixed(self) -> Array:
        """Whether a bucket holds more than one value."""
        return self.least < self.greatest


@dataclass(frozen=True)
class Gathered:
    """The cells that lie in wanted buckets: each one's column, key, label and weight."""

    columns: Array
    keys: Array
    labels: Labels

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        columns = np.concatenate([part.columns for part in parts])
        keys = np.concatenate([part.keys for part in parts])
        return cls(columns, keys, Labels.joined([part.labels for part in parts]))

    def __add__(self, other: Self) -> Self:
        return self.joined([self, other])


@dataclass(frozen=True)
class Block:
    """Some rows of a batch of numeric columns, each cell with its bucket."""

    keys: Array
    labels: Labels
    buckets: Array
    n_buckets: int

    @classmethod
    def whole(cls, keys: Array, labels: Labels) -> "Block":
        """All the rows as one block."""
        n_rows = len(labels)
        if n_rows > SORTED_ROWS:
            n_buckets = bucket_count(n_rows, labels.n_classes)
            sample = keys[:, :: max(n_rows // (2 * n_buckets), 1)]
            return BucketPlan.of(sample, n_buckets).block(keys, labels)
        order = keys.argsort(axis=1)
        ascending = np.take_along_axis(keys, order, axis=1)
        ranks = (np.diff(ascending, axis=1, prepend=ascending[:, :1]) != 0).cumsum(axis=1)
        n_buckets = int(ranks[:, -1].max()) + 1
        buckets = np.empty(keys.shape, np.uint16)
        np.put_along_axis(buckets, order, np.where(ascending == MISSING_KEY, n_buckets, ranks), 1)
        return cls(read_only(keys), labels, buckets, n_buckets)

    def count(self) -> BucketCounts:
        shape = (len(self.keys), self.n_buckets + 1)
        counts = np.zeros((*shape, self.labels.n_classes))
        least, greatest = np.full(shape, LARGEST_KEY), np.full(shape, MISSING_KEY)
        kernels.count_buckets.sized(self.keys.size)(
            self.keys, self.buckets, self.labels.codes, self.labels.weights, counts, least, greatest
        )
        return BucketCounts(counts, least, greatest)

    def gather(self, wanted: Array) -> Gathered:
        cells = np.empty(self.keys.size, np.intp)  # only the pages that are written take memory
        n_found = kernels.find_wanted.sized(cells.size)(self.buckets, wanted, cells)
        cells = cells[:n_found]
        columns = cells // max(len(self.labels), 1)
        rows = cells - columns * len(self.labels)
        return Gathered(columns, self.keys.take(cells), self.labels.take(rows))


def bucket_count(n_rows: float, n_classes: int) -> int:
    """A number of buckets that balances bounding them against refining their rows."""
    return max(
        min(
            int(8 * math.sqrt(n_rows)), int(n_rows) // 20, _MOST_BUCKETS, _MOST_COUNTS // n_classes
        ),
        16,
    )


@dataclass(frozen=True)
class BucketPlan:
    """Ordered buckets for a batch of columns. Where they lie changes only the speed."""

    spans: Array
    zones: Array
    n_buckets: int

    @classmethod
    def of(cls, sample: Array, n_buckets: int) -> Self:
        """Buckets that are about equally full for the keys `sample[column, row]`."""
        n_zones = min(n_buckets // 8 + 1, 2048)
        spans, zones = np.empty((len(sample), 3)), np.zeros((len(sample), n_zones, 4))
        sample = read_only(np.ascontiguousarray(sample))
        kernels.place_buckets.sized(3 * sample.size + zones.size)(sample, n_buckets, spans, zones)
        return cls(read_only(spans), read_only(zones), n_buckets)

    @classmethod
    def joined(cls, plans: Sequence[Self]) -> Self:
        """One plan for all the columns of several that have the same number of buckets."""
        spans = np.concatenate([plan.spans for plan in plans])
        zones = np.concatenate([plan.zones for plan in plans])
        return cls(read_only(spans), read_only(zones), plans[0].n_buckets)

    def block(self, keys: Array, labels: Labels) -> Block:
        keys, buckets = read_only(np.ascontiguousarray(keys)), np.empty(keys.shape, np.uint16)
        kernels.locate.sized(3 * keys.size)(
            keys, self.spans, self.zones, self.n_buckets, np.empty(512), buckets
        )
        return Block(keys, labels, buckets, self.n_buckets)
