"""The scores of a batch of columns, held as arrays so that 100,000 columns cost no objects."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from infogain.arrays import Array
from infogain.chance import Margins, chance_levels
from infogain.data.columns import CATEGORICAL, NUMERIC, NumericColumn
from infogain.data.dataset import Summary
from infogain.data.identifiers import sizes_mark_identifier
from infogain.data.labels import Labels
from infogain.data.scales import Scale, Threshold, all_whole
from infogain.kernels.impurity import ENTROPY, GINI
from infogain.splits.blocks import Block, BucketCounts, stack_keys
from infogain.splits.categories import CategoryCounts
from infogain.splits.cuts import Cuts, search_block
from infogain.splits.measuring import SEPARATE, measure

CRITERIA = (ENTROPY, GINI)
_GINI_MEASURES = ["gini_index", "gini_gain"]
MOST_CODES, LEAST_ROWS_PER_CODE = 20, 2


@dataclass(frozen=True)
class Scores(ABC):
    """Each way of splitting columns is a subclass; `i` is a column's place in the batch."""

    kind: ClassVar[str]
    names: Sequence[str]
    measures: Array  # a record of MEASURES for each column
    identifiers: Array

    @abstractmethod
    def margins(self, i: int) -> Margins:
        """The sizes of the column's groups of values."""

    def complete(self, places: Array) -> None:  # noqa: B027
        """Called before some columns are read, for the subclass that scores on demand."""

    def column(self, measure: str) -> Array:
        return self.measures[measure]

    def threshold(self, i: int, criterion: int) -> Threshold | None:
        return None

    def thresholds(self, i: int, criterion: int) -> list[Threshold]:
        """Every cut at which the column was scored."""
        threshold = self.threshold(i, criterion)
        return [] if threshold is None else [threshold]

    def neighbours(self, i: int, criterion: int) -> Array | None:
        """The two values between which the threshold lies."""
        return None

    def looks_coded(self, i: int) -> bool:
        """Whether numbers were cut that look like codes for categories."""
        return False

    def chance(self, places: Array, summary: Summary, missing: str) -> tuple[Array, Array]:
        """The mean gain under shuffled labels, and the p-value, of some columns."""
        margins, gains = [self.margins(i) for i in places], self.measures["gain"][places]
        return chance_levels(summary.totals, margins, gains, separate=missing == SEPARATE)


@dataclass(frozen=True)
class CategoricalScores(Scores):
    """One column, with a branch for each value."""

    kind: ClassVar[str] = CATEGORICAL
    sizes: Array
    n_unknown: float

    @classmethod
    def of(
        cls, name: str, categories: Array, counts: CategoryCounts, totals: Array, missing: str,
        *, may_be_identifier: bool,
    ) -> Self:  # fmt: skip
        sizes = counts.sizes()
        identifier = may_be_identifier and sizes_mark_identifier(name, categories, sizes)
        measures = counts.measure(totals, missing)
        return cls([name], measures, np.array([identifier]), sizes, float(counts.unknown.sum()))

    def margins(self, i: int) -> Margins:
        return Margins(self.sizes, ordered=False, mixed=None, missing=self.n_unknown)


@dataclass(frozen=True)
class NumericScores(Scores):
    """Columns that are each cut at their best threshold."""

    kind: ClassVar[str] = NUMERIC
    scales: Sequence[Scale]
    cuts: Sequence[Cuts]  # by criterion
    sizes: Array  # [column, bucket], the last being the rows without a value
    least: Array
    greatest: Array

    @classmethod
    def of(
        cls, names: Sequence[str], scales: Sequence[Scale], counts: BucketCounts,
        cuts: Sequence[Cuts], totals: Array, missing: str, identifiers: Sequence[bool],
    ) -> Self:  # fmt: skip
        """From the summed counts, and the cuts that they led to under `CRITERIA`."""
        measures = combined(*(measure(cut.sides, counts.unknown, totals, missing) for cut in cuts))
        buckets = np.einsum("cbk->cb", counts.counts), counts.least, counts.greatest
        return cls(names, measures, np.array(identifiers), scales, cuts, *buckets)

    @classmethod
    def of_columns(
        cls, columns: Sequence[NumericColumn], labels: Labels, missing: str,
        identifiers: Sequence[bool],
    ) -> Self:  # fmt: skip
        counts, cuts = search_block(Block.whole(stack_keys(columns), labels), CRITERIA)
        names, scales = [c.name for c in columns], [c.scale for c in columns]
        return cls.of(names, scales, counts, cuts, labels.totals, missing, identifiers)

    def margins(self, i: int) -> Margins:
        sizes, least, greatest = self._filled_buckets(i)
        missing = float(self.sizes[i, -1])
        return Margins.of_buckets(sizes, least.astype(float), greatest.astype(float), missing)

    def threshold(self, i: int, criterion: int) -> Threshold | None:
        return self.cuts[criterion].threshold(i, self.scales[i])

    def neighbours(self, i: int, criterion: int) -> Array | None:
        return self.scales[i].values(self.cuts[criterion].neighbours[i])

    def looks_coded(self, i: int) -> bool:
        sizes = self.sizes[i, :-1]
        if not 2 < np.count_nonzero(sizes) <= min(MOST_CODES, sizes.sum() / LEAST_ROWS_PER_CODE):
            return False
        _, least, greatest = self._filled_buckets(i)
        return np.array_equal(least, greatest) and all_whole(least)

    def _filled_buckets(self, i: int) -> tuple[Array, Array, Array]:
        """The size, least value and greatest value of each."""
        filled, scale = np.flatnonzero(self.sizes[i, :-1]), self.scales[i]
        least, greatest = (scale.values(keys[i, filled]) for keys in (self.least, self.greatest))
        return self.sizes[i, filled], least, greatest


def combined(by_gain: Array, by_gini: Array) -> Array:
    """Gini's measures are taken where the index is least, all others where the gain is greatest."""
    by_gain[_GINI_MEASURES] = by_gini[_GINI_MEASURES]
    return by_gain
