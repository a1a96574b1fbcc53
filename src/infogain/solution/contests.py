"""The features at one node of a tree: what each offers under the grower's rules, and which wins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from infogain.arrays import Array
from infogain.data.columns import CategoricalColumn, Column, NumericColumn
from infogain.data.scales import scalar
from infogain.kernels.counting import MISSING_KEY
from infogain.kernels.trees.choosing import (
    AVERAGE_SLACK,
    EPSILON,
    NO_OFFER,
    OFFER,
    Policy,
    choose,
    cut_rule,
    tolerance,
)
from infogain.ranking.results import ORDERS
from infogain.solution.cuts import cut_step
from infogain.solution.features import MOST_COMPARED, value_step
from infogain.solution.samples import Sample
from infogain.solution.steps import (
    AMONG,
    ComparisonStep,
    Condition,
    Cut,
    Measures,
    Penalty,
    Result,
    Step,
    ValueStep,
)
from infogain.splits.measuring import DISCOUNT, measure
from infogain.splits.ordering import best_first
from infogain.splits.scoring import score_categories
from infogain.tree.grower import Offer, node_offers


@dataclass(frozen=True)
class Contest:
    """Features are named by their place in `columns`, which hold the node's rows."""

    sample: Sample
    columns: Sequence[Column]
    policy: Policy
    by: str
    many_valued: Array

    @cached_property
    def offers(self) -> dict[int, Offer]:
        offers = node_offers(self.columns, self.sample.labels, self.policy)
        return {feature: offer for feature, offer in enumerate(offers) if offer is not None}

    @cached_property
    def winner(self) -> int | None:
        records = np.zeros(len(self.columns), OFFER)
        records["gain"] = NO_OFFER
        for feature, offer in self.offers.items():
            records[feature] = (offer.gain, offer.split_information, 0)
        chosen = choose(records, self.many_valued, self.policy)
        return None if chosen < 0 else chosen

    def comparison(self) -> ComparisonStep | None:
        if self.winner is None:
            return None
        features, average = list(self.offers), self._average_gain()
        results = [self._result(feature, average) for feature in features]
        scores = np.array([getattr(result.measures, ORDERS[self.by]) for result in results])
        passed_over = np.array([result.below_average for result in results])
        top = scores[features.index(self.winner)]
        tied = ~passed_over & (np.abs(scores - top) <= tolerance(self.policy))
        order = best_first(np.where(tied, top, scores), np.array(features), passed_over)
        ranked = tuple(results[place] for place in order[:MOST_COMPARED])
        winners = tuple(results[place].feature for place in np.flatnonzero(tied))
        return ComparisonStep(ranked, len(results), len(results), winners, average)

    def working(self, feature: int) -> Step:
        column, offer, sample = self.columns[feature], self.offers[feature], self.sample
        if isinstance(column, NumericColumn):
            return self._cut_working(feature, column)
        if offer.subset is None:
            return value_step(sample, column, self._measures(feature))
        present = np.unique(column.codes[column.codes >= 0])
        groups = (offer.subset, np.setdiff1d(present, offer.subset))
        conditions = [Condition(AMONG, tuple(map(scalar, column.categories[g]))) for g in groups]
        partition = sample.partition(self._sides(feature), conditions, self._measures(feature))
        known = sample.known(column.is_missing())
        return ValueStep(column.name, column.kind, sample.whole, known, partition, grouped=True)

    def cut(self, feature: int) -> Cut | None:
        column, offer = self.columns[feature], self.offers.get(feature)
        if not isinstance(column, NumericColumn) or offer is None or offer.rows_at_cut is None:
            return None
        keys = column.take(offer.rows_at_cut).keys()
        return Cut(column.scale.midpoint(*keys), column.scale.values(keys))

    def is_unpaid(self, idle: Column) -> bool:
        """Whether a feature without an offer could be cut, but for C4.5's rules."""
        if not (self.policy.quinlan and isinstance(idle, NumericColumn)):
            return False
        known = idle.cells[~idle.is_missing()]
        return bool((known != known[:1]).any())

    def _cut_working(self, feature: int, column: NumericColumn) -> Step:
        sample, cut = self.sample, self.cut(feature)
        assert cut is not None
        known = sample.labels.take(~column.is_missing()).totals
        least_side = cut_rule(sample.whole.size, known, self.policy).min_side + EPSILON
        step = cut_step(sample, column, cut.threshold, self.by, least_side=least_side)
        if not self.policy.quinlan:
            return step
        # The grower has taken log₂(number of cuts) / size off the gain.
        charge = step.best.measures.gain - self.offers[feature].gain
        n_cuts = round(2 ** (charge * sample.whole.size))
        return replace(step, penalty=Penalty(n_cuts, self._offered(feature, step.best.measures)))

    def _average_gain(self) -> float | None:
        if not self.policy.quinlan:
            return None
        return float(np.mean([o.gain for f, o in self.offers.items() if not self.many_valued[f]]))

    def _result(self, feature: int, average: float | None) -> Result:
        column, measures = self.columns[feature], self._offered(feature, self._measures(feature))
        below = average is not None and measures.gain < average - AVERAGE_SLACK
        return Result(column.name, column.kind, measures, self.cut(feature), below_average=below)

    def _offered(self, feature: int, measures: Measures) -> Measures:
        """The measures after C4.5's penalty, if there is one."""
        if not (self.policy.quinlan and isinstance(self.columns[feature], NumericColumn)):
            return measures
        gain = self.offers[feature].gain
        return replace(measures, gain=gain, gain_ratio=gain / measures.split_information)

    def _measures(self, feature: int) -> Measures:
        column, labels = self.columns[feature], self.sample.labels
        if isinstance(column, CategoricalColumn) and self.offers[feature].subset is None:
            return Measures.of(score_categories(column, labels, DISCOUNT).measures[0])
        counts = labels.count(self._sides(feature), 2)
        return Measures.of(measure(counts[None, 1:], counts[:1], labels.totals)[0])

    def _sides(self, feature: int) -> Array:
        """0 or 1 for each row under a test with two branches; −1 if its value is missing."""
        column, offer = self.columns[feature], self.offers[feature]
        if isinstance(column, CategoricalColumn):
            assert offer.subset is not None
            return np.where(column.is_missing(), -1, ~np.isin(column.codes, offer.subset))
        assert offer.rows_at_cut is not None
        keys = column.keys()
        return np.where(keys == MISSING_KEY, -1, keys > keys[offer.rows_at_cut[0]])
