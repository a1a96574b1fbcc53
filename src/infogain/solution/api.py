"""The `explain` call."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from infogain.data.dataset import Dataset, prepare
from infogain.data.roles import Names, Request, find_name
from infogain.data.tables import as_source
from infogain.errors import InputError, check_choice
from infogain.files import source_paths
from infogain.ranking.results import FeatureScore, Ranking
from infogain.solution.cuts import ALL_CUTS
from infogain.solution.features import comparison_step, feature_step
from infogain.solution.result import Solution
from infogain.solution.samples import RowNames, Sample
from infogain.solution.steps import ClassStep, Step
from infogain.splits.measuring import DISCOUNT, check_missing
from infogain.splits.scoring import score_dataset
from infogain.threads import Workers

CRITERIA = ("gain", "gain_ratio", "gini")

# Up to the first number every feature is worked; beyond it, the best few.
_ALL_FEATURES, _BEST_FEATURES = 20, 5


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
        show_rows: False leaves out row numbers and sorted values, so that only counts, category
            names and thresholds remain.
    """
    check_choice("by", by, CRITERIA)
    check_missing(missing)
    dataset = prepare(data, Request(target, features, ignore, categorical, numeric, weights))
    blank = Solution(dataset.summary, (), by, notation, lang, digits, input_paths(data))
    names = RowNames.of(dataset) if show_rows else None
    if feature is not None:
        dataset = _only(dataset, feature)
    elif threshold is not None and str(threshold) != ALL_CUTS and len(dataset.features) > 1:
        raise InputError("a threshold belongs to one column: name it in feature= (--feature)")

    scores = score_dataset(dataset, missing, threads)
    ranking = Ranking(dataset.summary, dataset.features, scores, by=by, missing=missing)
    sample, worked = Sample(dataset, names, missing), worth_working(ranking, dataset)
    steps: list[Step] = [ClassStep(sample.whole, names and names.identifier)]
    with Workers(threads, len(dataset.labels) * len(worked)) as workers:
        steps += workers.map(lambda score: feature_step(sample, score, by, threshold), worked)
    if len(ranking) > 1:
        steps.append(comparison_step(ranking, len(worked)))
    return replace(blank, steps=tuple(steps))


def input_paths(data: Any) -> tuple[Path, ...]:
    source = as_source(data)
    return () if source is None else tuple(source_paths(source))


def worth_working(ranking: Ranking, dataset: Dataset) -> list[FeatureScore]:
    """The features to work in full, in the table's order. Identifiers are only compared."""
    scores = [score for score in ranking[: _ALL_FEATURES + 1] if not score.identifier]
    if len(scores) > _ALL_FEATURES:
        scores = scores[:_BEST_FEATURES]
    return sorted(scores, key=lambda score: dataset.features.index(score.feature))


def _only(dataset: Dataset, feature: str | int) -> Dataset:
    name = find_name(feature, dataset.table.header)
    if name not in dataset.features:
        roles = {dataset.roles.target: "the target", dataset.roles.weights: "the weights"}
        raise InputError(f"{name!r} is not a feature: it is {roles.get(name, 'left out')}")
    return replace(dataset, roles=replace(dataset.roles, features=[name]))
