"""The `explain` call."""

from dataclasses import replace
from typing import Any

from infogain.binning.mdl import ROWS, MdlRule
from infogain.data.columns import NumericColumn
from infogain.data.dataset import Dataset, prepare
from infogain.data.roles import Names, Request
from infogain.data.tables import input_paths
from infogain.errors import InputError, check_choice
from infogain.ranking import rank
from infogain.ranking.results import FeatureScore, Ranking
from infogain.ranking.scoring import BEST, MDL
from infogain.solution.bins import bin_step
from infogain.solution.cuts import ALL_CUTS
from infogain.solution.features import comparison_step, feature_step
from infogain.solution.result import Solution
from infogain.solution.samples import RowNames, Sample
from infogain.solution.steps import ClassStep, Measures, Step
from infogain.splits.measuring import DISCOUNT
from infogain.stream.memory import all_rows
from infogain.threads import Workers

CRITERIA = ("gain", "gain_ratio", "gini")

# Of a table that is too wide or too long, only the best few features are worked.
_ALL_FEATURES, _MOST_CELLS, _BEST_FEATURES = 20, 5_000_000, 5


def explain(
    data: Any,
    target: Any = None,
    feature: str | int | None = None,
    threshold: Any = None,
    *,
    by: str = "gain",
    notation: str = "zhou",
    lang: str | None = None,
    digits: int = 3,
    cuts: str = BEST,
    penalty: str = ROWS,
    min_bin: float | None = None,
    missing: str = DISCOUNT,
    show_rows: bool = True,
    features: Names = None,
    ignore: Names = None,
    categorical: Names = None,
    numeric: Names = None,
    weights: Any = None,
    threads: int | None = None,
) -> Solution:
    """Show the working, step by step. Print the result, `render` it or `save` it.

    `data`, `target`, `missing` and the keywords from `features` on are those of `rank`.

    Args:
        feature: The one column to work. By default all are worked and compared.
        threshold: The cut to work, or "all". By default the best.
        by: "gain", "gain_ratio" or "gini".
        notation: "zhou" for Ent(D) and Gain(D, a), or "li" for H(D) and g(D, A).
        lang: "en" or "zh". By default the locale's.
        digits: How many decimals to show.
        cuts: "mdl" shows why each entropy cut is accepted and the next is not, under `penalty`
            and `min_bin`, and scores the bins.
        show_rows: False leaves out row numbers and sorted values, so that only counts, category
            names and thresholds remain.
    """
    check_choice("by", by, CRITERIA)
    if cuts == MDL and threshold is not None:
        raise InputError('cuts="mdl" (--cuts mdl) finds its own thresholds: leave out threshold')
    data = all_rows(data, "a worked solution")
    dataset = prepare(data, Request(target, features, ignore, categorical, numeric, weights))
    blank = Solution(dataset.summary, (), by, notation, lang, digits, input_paths(data))
    names = RowNames.of(dataset) if show_rows else None
    if feature is not None:
        dataset = dataset.with_only(feature)
    elif threshold is not None and str(threshold) != ALL_CUTS and len(dataset.features) > 1:
        raise InputError("a threshold belongs to one column: name it in feature= (--feature)")

    ranking = rank(
        dataset, by=by, cuts=cuts, penalty=penalty, min_bin=min_bin, missing=missing,
        threads=threads,
    )  # fmt: skip
    sample = Sample(dataset.labels, dataset.kept, names, missing)
    worked = _worth_working(ranking, dataset)

    def step_of(score: FeatureScore) -> Step:
        column = dataset.column(score.feature)
        if cuts == MDL and isinstance(column, NumericColumn):
            rule, measures = MdlRule(penalty, min_bin), Measures.of(score.measures)
            return bin_step(sample, column, rule, measures, len(worked))
        return feature_step(sample, column, score, by, threshold)

    steps: list[Step] = [ClassStep(sample.whole, names.identifier if names else None)]
    with Workers(threads, len(dataset.labels) * len(worked)) as workers:
        steps += workers.map(step_of, worked)
    if len(ranking) > 1:
        steps.append(comparison_step(ranking, len(worked)))
    return replace(blank, steps=tuple(steps))


def _worth_working(ranking: Ranking, dataset: Dataset) -> list[FeatureScore]:
    """The features to work in full, in the table's order. Identifiers are only compared."""
    scores = [score for score in ranking[: _ALL_FEATURES + 1] if not score.identifier]
    if len(scores) > _ALL_FEATURES or len(scores) * ranking.rows > _MOST_CELLS:
        scores = scores[:_BEST_FEATURES]
    return sorted(scores, key=lambda score: dataset.features.index(score.feature))
