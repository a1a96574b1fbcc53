"""What each feature adds to some given ones: I(X; Y | Z), for `rank(given=...)`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import ClassVar, Self

import numpy as np

from infogain.arrays import Array
from infogain.binning.mdl import MdlRule
from infogain.chance import Margins, conditional_chance
from infogain.data.columns import CATEGORICAL, NUMERIC
from infogain.data.dataset import Dataset, Summary
from infogain.data.scales import Threshold
from infogain.data.tables import sparse_copy
from infogain.kernels.impurity import TIE
from infogain.selection.coding import CodedFeature, Codes
from infogain.selection.tables import SparseTable, added_gains
from infogain.splits.categories import CategoryCounts
from infogain.splits.measuring import SEPARATE
from infogain.splits.runs import Partition
from infogain.splits.scores import Scores
from infogain.splits.screened import ScreenedScores
from infogain.threads import Workers

_FALLS = ("gain", "known_gain", "gini_gain")


@dataclass(frozen=True)
class ConditionalScores(Scores):
    """One column, with a branch for each of its codes within each stratum."""

    kind: ClassVar[str] = CATEGORICAL
    counts: CategoryCounts  # by stratum · n_codes + code
    n_codes: int

    def margins(self, i: int) -> Margins:
        return Margins(self.counts.sizes(), ordered=False, missing=self.counts.unknown.sum())

    def chance(self, places: Array, summary: Summary, missing: str) -> tuple[Array, Array]:
        by_stratum, n_classes = _merged(self.counts, self.n_codes), len(summary.totals)
        classes = _split_by(by_stratum.counts, by_stratum.cells // n_classes)
        sizes = _split_by(
            self.counts.sizes(), np.unique(self.counts.cells // n_classes) // self.n_codes
        )
        # Shuffling changes nothing in a stratum with one class or one value.
        strata = [pair for pair in zip(classes, sizes, strict=True) if min(map(len, pair)) > 1]
        mean, p_value = conditional_chance(strata, self.measures["gain"][0], summary.totals.sum())
        return np.array([mean]), np.array([p_value])


@dataclass(frozen=True)
class BinnedConditionalScores(ConditionalScores):
    kind: ClassVar[str] = NUMERIC
    partition: Partition

    def thresholds(self, i: int, criterion: int) -> list[Threshold]:
        return self.partition.cuts(0)


@dataclass(frozen=True)
class Given:
    """Some features, and the strata of rows that agree in all of them."""

    dataset: Dataset
    names: Sequence[str]
    strata: Codes
    measures: Array  # of the split into strata
    rule: MdlRule | None
    missing: str

    @classmethod
    def of(cls, dataset: Dataset, names: Sequence[str], rule: MdlRule | None, missing: str) -> Self:
        features: list[Codes] = [CodedFeature.of(dataset, name, rule) for name in names]
        strata, labels = reduce(Codes.crossed, features), dataset.labels
        counts = CategoryCounts.of(strata.codes, strata.size, labels)
        return cls(dataset, names, strata, counts.measure(labels.totals, SEPARATE), rule, missing)

    @property
    def entropy_left(self) -> float:
        """H(Y | Z)."""
        return float(self.measures["conditional_entropy"][0])

    def score_all(self, names: Sequence[str], threads: int | None) -> list[Scores]:
        with Workers(threads, len(self.dataset.labels) * len(names)) as workers:
            return workers.map(self._score, names, "Ranking")

    def screen(self, names: list[str], threads: int | None) -> Scores:
        """For a sparse matrix: the gains from its entries alone, and the rest when wanted."""
        # By then the caller may have changed its matrix.
        dataset = replace(self.dataset, table=sparse_copy(self.dataset.table))
        with Workers(threads, len(dataset.labels) * len(names)) as workers:
            table = SparseTable(dataset, names, self.rule, workers)
            gains = added_gains(table, self.strata, dataset.labels)
        later = partial(replace(self, dataset=dataset)._at, names, threads)
        scores = ScreenedScores.of(names, _beyond_rounding(gains), later)
        if self.missing != SEPARATE:
            scores.complete(table.has_missing.nonzero()[0])
            scores.gains[table.has_missing] = scores.measures["gain"][table.has_missing]
        return scores

    def _at(self, names: list[str], threads: int | None, places: Array) -> list[Scores]:
        return self.score_all([names[i] for i in places], threads)

    def _score(self, name: str) -> Scores:
        feature, labels = CodedFeature.of(self.dataset, name, self.rule), self.dataset.labels
        n_pairs, n_classes = self.strata.size * feature.size, labels.n_classes
        everything = CategoryCounts.of(self.strata.paired(feature), n_pairs, labels)
        is_hole = everything.cells // n_classes % feature.size == 0
        holes = np.bincount(
            everything.cells[is_hole] % n_classes, everything.counts[is_hole], n_classes
        )
        counts = everything
        if self.missing != SEPARATE:
            counts = replace(
                everything,
                cells=counts.cells[~is_hole],
                counts=counts.counts[~is_hole],
                unknown=holes,
            )
        measures = self._measures(counts, everything, feature.size)
        measures["missing_share"] = holes.sum() / labels.totals.sum()
        scores = ([name], measures, np.array([feature.identifier]), counts, feature.size)
        if feature.partition is None:
            return ConditionalScores(*scores)
        return BinnedConditionalScores(*scores, feature.partition)

    def _measures(self, counts: CategoryCounts, everything: CategoryCounts, n_codes: int) -> Array:
        """The split by stratum and code, less the split by stratum alone on the same rows."""
        totals = self.dataset.labels.totals
        result = counts.measure(totals, self.missing)
        before = _merged(counts, n_codes).measure(totals, self.missing)
        whole = everything.measure(totals, SEPARATE) if counts.unknown.any() else result
        split = _beyond_rounding(whole["split_information"] - self.measures["split_information"])
        for name in _FALLS:
            result[name] = _beyond_rounding(result[name] - before[name])
        result["split_information"], result["missing_gain"] = split, 0.0
        result["gain_ratio"] = _ratio(result["gain"], split)
        result["symmetrical_uncertainty"] = _ratio(2 * result["gain"], split + self.entropy_left)
        return result


def _merged(counts: CategoryCounts, n_codes: int) -> CategoryCounts:
    """The counts by stratum alone."""
    n_classes = len(counts.unknown)
    pairs, classes = np.divmod(counts.cells, n_classes)
    cells = pairs // n_codes * n_classes + classes
    return CategoryCounts.summed(cells, counts.counts, counts.unknown)


def _split_by(values: Array, groups: Array) -> list[Array]:
    return np.split(values, np.diff(groups).nonzero()[0] + 1)


def _beyond_rounding(difference: Array) -> Array:
    return np.where(difference > TIE / 10, difference, 0.0)


def _ratio(part: Array, whole: Array) -> Array:
    return np.minimum(part / np.where(whole > 0, whole, np.inf), 1.0)
