"""The counting pass: each group's class counts in every bucket and category."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from infogain.arrays import Array, read_only
from infogain.data.labels import Labels
from infogain.splits.blocks import Block, BucketCounts
from infogain.splits.categories import CategoryCounts
from infogain.stream.blocks import changed
from infogain.stream.findings import Categories
from infogain.stream.rows import Groups, Passes, Placed, in_batches


@dataclass(frozen=True)
class Buckets:
    """Class counts in ordered buckets, and how many rows each holds, whatever they weigh."""

    table: BucketCounts
    weighted_rows: Array | None

    @classmethod
    def count(cls, keys: Array, buckets: Array, labels: Labels, n_groups: int, width: int) -> Self:
        """For a batch of columns, in each of which the buckets run on from group to group.

        The first axis of the result runs over the columns, and within each over the groups.
        """
        size, shape = n_groups * width, (len(keys) * n_groups, width)
        flat = Block(read_only(keys), labels, buckets, size - 1).count()
        table = BucketCounts(
            flat.counts.reshape(*shape, -1), flat.least.reshape(shape), flat.greatest.reshape(shape)
        )
        if not labels.weights.size:
            return cls(table, None)
        return cls(table, np.reshape([np.bincount(own, minlength=size) for own in buckets], shape))

    def __getitem__(self, own: slice) -> Self:
        table, rows = self.table, self.weighted_rows
        table = BucketCounts(table.counts[own], table.least[own], table.greatest[own])
        return type(self)(table, None if rows is None else rows[own])

    def __add__(self, other: Self) -> Self:
        unweighted = self.weighted_rows is None and other.weighted_rows is None
        return type(self)(self.table + other.table, None if unweighted else self.rows + other.rows)

    @property
    def rows(self) -> Array:
        if self.weighted_rows is not None:
            return self.weighted_rows
        return np.einsum("gbk->gb", self.table.counts).astype(np.int64)


@dataclass(frozen=True)
class Counts:
    groups: Groups
    shift: int  # 2**shift of the table's buckets were counted as one
    width: int  # buckets for each group, with that of the missing values
    totals: Array  # [group, class]
    buckets: dict[int, Buckets]  # by numeric feature; the first axis runs over the groups
    categories: dict[int, list[CategoryCounts]]  # by categorical feature, then by group

    @classmethod
    def of(cls, passes: Passes, groups: Groups, activity: str) -> Self:
        n_buckets = passes.buckets_for(groups.count, passes.n_buckets)
        shift = (passes.n_buckets // n_buckets).bit_length() - 1
        # Each group has a place for its missing values: the last bucket, or the first code.
        width = n_buckets + 1
        widths = {
            i: len(found.values) + 1
            for i, found in enumerate(passes.features)
            if isinstance(found, Categories)
        }
        task = partial(_count, groups.count, in_batches(passes.numeric), shift, width, widths)
        total = passes.total(task, groups, range(len(passes.features)), activity)
        if total is None:
            raise changed()
        totals, buckets, tables = total
        categories = {
            i: _by_group(table, widths[i], groups.count, passes.n_classes)
            for i, table in zip(widths, tables, strict=True)
        }
        columns = (
            batch[first : first + groups.count]
            for batch in buckets
            for first in range(0, len(batch.table.counts), groups.count)
        )
        by_feature = dict(zip(passes.numeric, columns, strict=True))
        return cls(groups, shift, width, totals, by_feature, categories)


def _count(
    n_groups: int, numeric: list[Sequence[int]], shift: int, width: int, widths: dict[int, int],
    placed: Placed,
) -> tuple[Array, tuple[Buckets, ...], tuple[CategoryCounts, ...]]:  # fmt: skip
    labels, groups = placed.labels, placed.groups
    buckets = tuple(
        Buckets.count(*batch, labels, n_groups, width)
        for batch in placed.bucketed(numeric, shift, width)
    )
    categories = tuple(
        CategoryCounts.of(groups * np.int64(own) + placed.cells(i) + 1, n_groups * own, labels)
        for i, own in widths.items()
    )
    return labels.count(groups.view(np.int32), n_groups)[1:], buckets, categories


def _by_group(
    table: CategoryCounts, width: int, n_groups: int, n_classes: int
) -> list[CategoryCounts]:
    groups, cells = np.divmod(table.cells, width * n_classes)
    bounds = groups.searchsorted(np.arange(1, n_groups))
    tables = []
    for own, counts in zip(np.split(cells, bounds), np.split(table.counts, bounds), strict=True):
        n_unknown, unknown = own.searchsorted(n_classes), np.zeros(n_classes)
        unknown[own[:n_unknown]] = counts[:n_unknown]
        tables.append(CategoryCounts(own[n_unknown:] - n_classes, counts[n_unknown:], unknown))
    return tables
