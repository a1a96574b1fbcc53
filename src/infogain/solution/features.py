"""The steps for one feature, and for the comparison of all."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from infogain.data.columns import Column, NumericColumn
from infogain.data.scales import scalar
from infogain.errors import InputError
from infogain.kernels.impurity import TIE
from infogain.ranking.results import ORDERS, FeatureScore, Ranking
from infogain.solution.cuts import ALL_CUTS, cut_step
from infogain.solution.samples import Sample
from infogain.solution.steps import (
    AMONG,
    ComparisonStep,
    Condition,
    Cut,
    Measures,
    Result,
    Step,
    ValueStep,
)

MOST_COMPARED = 50


def feature_step(
    sample: Sample, column: Column, score: FeatureScore, by: str, threshold: Any = None
) -> Step:
    if isinstance(column, NumericColumn) and score.threshold is not None:
        return cut_step(sample, column, score.threshold, by, threshold)
    if threshold is not None and str(threshold) != ALL_CUTS:
        reason = "has fewer than two values"
        if not isinstance(column, NumericColumn):
            reason = "is categorical; to cut it, name it in numeric= (--numeric)"
        raise InputError(f"there is no threshold for {column.name!r}: it {reason}")
    return value_step(sample, column, Measures.of(score.measures))


def value_step(sample: Sample, column: Column, measures: Measures) -> ValueStep:
    values = column.as_categorical().tidied()
    partition = sample.wide_partition(
        values.codes, lambda code: Condition(AMONG, (scalar(values.categories[code]),)), measures
    )
    known = sample.known(values.is_missing())
    return ValueStep(column.name, column.kind, sample.whole, known, partition)


def comparison_step(ranking: Ranking, n_worked: int) -> ComparisonStep:
    results = tuple(map(result_of, ranking[:MOST_COMPARED]))
    return ComparisonStep(results, len(ranking), n_worked, _winners(ranking))


def result_of(score: FeatureScore) -> Result:
    cut = None if score.threshold is None else Cut(score.threshold, score.neighbours)
    return Result(score.feature, score.kind, Measures.of(score.measures), cut, score.identifier)


def _winners(ranking: Ranking) -> Sequence[str]:
    order = ORDERS[ranking.by]
    top = getattr(ranking[0], order)
    level = takewhile(lambda s: not s.identifier and getattr(s, order) >= top - TIE, ranking)
    return tuple(score.feature for score in level) if top > 0 else ()
