"""The rows being explained, and how any subset of them becomes a `Group` or a `Partition`."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from infogain.arrays import Array
from infogain.data.dataset import Dataset
from infogain.data.identifiers import has_identifier_header, is_identifier
from infogain.data.labels import Labels
from infogain.data.scales import scalar
from infogain.kernels.impurity import entropy_of, entropy_term, gini_of
from infogain.solution.steps import (
    UNKNOWN,
    Branch,
    Condition,
    Cut,
    Excerpt,
    Group,
    Item,
    Known,
    Measures,
    Partition,
    Remainder,
    Row,
    Term,
)
from infogain.splits.measuring import DISCOUNT

# A list up to the first length is shown whole; a longer one by its two ends.
_WHOLE_LIST, _FIRST, _LAST = 40, 6, 2
# Up to here a class gets its term even where it has no rows.
FEW_CLASSES = 4
_MOST_TERMS = 12
# Up to the first number every branch is shown; beyond it, the largest few.
ALL_BRANCHES, LARGEST_BRANCHES = 20, 8


def excerpt(length: int, fetch: Callable[[Array], Sequence[Item]]) -> Excerpt[Item]:
    """A list's ends, which `fetch` gives by their places."""
    if length <= _WHOLE_LIST:
        return Excerpt(tuple(fetch(np.arange(length))))
    ends = tuple(fetch(np.r_[:_FIRST, length - _LAST : length]))
    return Excerpt(ends[:_FIRST], length - len(ends), ends[_FIRST:])


def largest(sizes: Array, most: int) -> Array:
    """The places of the largest sizes that are not zero, in their own order."""
    filled = np.flatnonzero(sizes)
    return np.sort(filled[np.argsort(-sizes[filled], kind="stable")[:most]])


@dataclass(frozen=True)
class RowNames:
    """What the rows of a table are called: by its identifier, or else by number from 1."""

    identifier: str | None = None
    codes: Array | None = None
    names: Array | None = None

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        table, columns = dataset.table, dataset.inputs
        one_class = Labels(np.zeros(table.n_rows, np.uint8), 1)
        for name in dict.fromkeys([*filter(has_identifier_header, columns), columns[0]]):
            if len(columns) > 1 and is_identifier(column := table.column(name), one_class):
                ids = column.as_categorical()
                if ids.codes.min() >= 0 and np.bincount(ids.codes).max() == 1:
                    return cls(name, ids.codes, ids.categories)
        return cls()

    def __call__(self, rows: Array) -> list[Any]:
        if self.codes is None or self.names is None:
            return (rows + 1).tolist()
        return [scalar(name) for name in self.names[self.codes[rows]]]


@dataclass(frozen=True)
class Sample:
    """Some rows of a table. Without `names`, no row and no value of a row is shown."""

    labels: Labels
    rows: Array | None  # their places in the table, unless they are all
    names: RowNames | None
    missing: str = DISCOUNT

    @cached_property
    def whole(self) -> Group:
        return self.group(self.labels.totals, np.ones(len(self.labels), np.bool_))

    def group(self, counts: Array, members: Array) -> Group:
        """The rows that `members` marks, whose class counts are known."""
        size = float(counts.sum())
        few = len(counts) <= FEW_CLASSES
        shown = range(len(counts)) if few else largest(counts, _MOST_TERMS).tolist()
        terms = tuple(
            Term(k, float(counts[k]), entropy_term(float(counts[k]) / (size or 1))) for k in shown
        )
        others = None
        entropy = float(entropy_of(counts))
        if not few and (n_others := int(np.count_nonzero(counts)) - len(terms)):
            others = Remainder(
                n_others,
                size - math.fsum(term.count for term in terms),
                entropy - math.fsum(term.entropy for term in terms),
            )
        return Group(size, terms, others, entropy, float(gini_of(counts)), self._rows(members))

    def known(self, is_missing: Array) -> Known | None:
        """The rows with a value, if there are others and those are set aside."""
        if self.missing != DISCOUNT or not is_missing.any():
            return None
        unknown, known = self.labels.count(-is_missing.astype(np.int32), 1)
        group = self.group(known, ~is_missing)
        return Known(group, self.group(unknown, is_missing), group.size / self.whole.size)

    def partition(
        self, codes: Array, conditions: Sequence[Condition], measures: Measures, *,
        cut: Cut | None = None, n_others: int = 0,
    ) -> Partition:  # fmt: skip
        """`codes` index `conditions`. Missing values are −1, and `n_others` branches come last."""
        counts = self.labels.count(codes, len(conditions) + 1)
        coded = list(enumerate(conditions))
        if self.missing != DISCOUNT and counts[0].any():
            coded.append((-1, Condition(UNKNOWN)))
        covered = float(counts[1:].sum() if self.missing == DISCOUNT else counts.sum())
        branches = []
        for code, condition in coded:
            group = self.group(counts[code + 1], codes == code)
            share = group.size / covered
            branches.append(Branch(condition, group, share * group.entropy, share * group.gini))
        others = Remainder(
            n_others,
            float(counts[-1].sum()),
            max(measures.conditional_entropy - math.fsum(b.entropy_part for b in branches), 0.0),
            max(measures.gini_index - math.fsum(b.gini_part for b in branches), 0.0),
        )
        return Partition(tuple(branches), others if n_others else None, measures, cut)

    def wide_partition(
        self, codes: Array, condition_of: Callable[[int], Condition], measures: Measures
    ) -> Partition:
        """A branch for each code that occurs, or for the largest few if there are many."""
        sizes = np.bincount(codes + 1, self.labels.row_weights())[1:]
        n_filled = int(np.count_nonzero(sizes))
        shown = largest(sizes, n_filled if n_filled <= ALL_BRANCHES else LARGEST_BRANCHES)
        places = np.append(np.full(len(sizes), len(shown), np.int32), np.int32(-1))
        places[shown] = np.arange(len(shown))
        conditions = list(map(condition_of, shown.tolist()))
        return self.partition(places[codes], conditions, measures, n_others=n_filled - len(shown))

    def _rows(self, members: Array) -> Excerpt[Row] | None:
        if (names := self.names) is None:
            return None
        rows, kept = np.flatnonzero(members), self.rows

        def fetch(places: Array) -> list[Row]:
            chosen = rows[places]
            weights = self.labels.take(chosen).row_weights().tolist()
            return list(map(Row, names(chosen if kept is None else kept[chosen]), weights))

        return excerpt(len(rows), fetch)
