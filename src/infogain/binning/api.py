"""The `mdl_cuts` and `bins` calls."""

from typing import Any

import numpy as np

from infogain.binning.evidence import event_class
from infogain.binning.mdl import ROWS, MdlRule
from infogain.binning.results import Binning, FeatureBins
from infogain.data.categories import as_numbers
from infogain.data.columns import NumericColumn
from infogain.data.dataset import Dataset, prepare
from infogain.data.roles import Names, Request
from infogain.data.scales import Threshold, scalar
from infogain.measures import pair_up
from infogain.splits.measuring import SEPARATE, measure
from infogain.splits.ordering import best_first
from infogain.splits.runs import Runs
from infogain.stream.memory import all_rows
from infogain.threads import Workers


def mdl_cuts(
    feature: Any, labels: Any, *, penalty: str = ROWS, min_bin: float | None = None,
    weights: Any = None, threads: int | None = None,
) -> list[Threshold]:  # fmt: skip
    """The Fayyad–Irani cuts of a numeric feature, ascending; none if no cut pays for itself.

    Args:
        penalty: What naming a cut costs: log₂ of the interval's "rows" less one, as in the 1993
            paper, or of its "candidates".
        min_bin: The least size of a bin: a number of rows or, below 1, a share of all rows.
        weights: A count for each row.
        threads: How many to use. One column keeps at most two busy.
    """
    rule = MdlRule(penalty, min_bin)
    column, coded, _ = pair_up(feature, labels, weights)
    with Workers(threads, len(coded)) as workers:
        runs = Runs.of(as_numbers(column), coded, workers)
        marks = rule.marks_in_halves(runs, coded.totals.sum(), workers)
    keys = runs.neighbours(marks.nonzero()[0])
    return [scalar(cut) for cut in runs.scale.midpoints(*keys.T)]


def bins(
    data: Any,
    target: Any = None,
    *,
    penalty: str = ROWS,
    min_bin: float | None = None,
    positive: Any = None,
    features: Names = None,
    ignore: Names = None,
    categorical: Names = None,
    numeric: Names = None,
    weights: Any = None,
    threads: int | None = None,
) -> Binning:
    """Cut the numeric features into entropy bins, and count the classes in every feature's bins.

    Each category is a bin, and so are the missing values. With two classes, bins have a weight of
    evidence for the event `positive`, by default the rarer class. `penalty` and `min_bin` are as
    in `mdl_cuts`, and the other arguments as in `rank`.
    """
    rule = MdlRule(penalty, min_bin)
    data = all_rows(data, "binning")
    dataset = prepare(data, Request(target, features, ignore, categorical, numeric, weights))
    event = event_class(dataset.summary, positive)
    with Workers(threads, len(dataset.labels) * len(dataset.features)) as workers:
        found = workers.map(
            lambda name: _feature_bins(dataset, name, rule, event), dataset.features, "Binning"
        )
    gains, last = np.array([b.gain for b in found]), np.array([b.identifier for b in found])
    order = best_first(gains, np.arange(len(found)), last)
    return Binning([found[i] for i in order], dataset.summary, rule, event)


def _feature_bins(dataset: Dataset, name: str, rule: MdlRule, event: int | None) -> FeatureBins:
    column, labels = dataset.column(name), dataset.labels
    cuts, neighbours, categories = [], np.empty((0, 2)), np.empty(0)
    if isinstance(column, NumericColumn):
        partition = rule.partition(Runs.of(column, labels), labels.totals.sum())
        cuts, neighbours = partition.cuts(0), partition.neighbours(0)
        counts = np.concatenate([partition.counts[0], partition.unknown])
    else:
        column = column.tidied()
        categories = column.categories
        counts = np.roll(labels.count(column.codes, len(categories)), -1, axis=0)
    [measures] = measure(counts[None, :-1], counts[-1:], labels.totals, SEPARATE)
    filled = counts.sum(axis=1) > 0
    return FeatureBins(
        name, column.kind, dataset.is_identifier(column), float(measures["gain"]), cuts,
        neighbours, categories, counts[filled], bool(filled[-1]), dataset.summary, rule, event,
        (column.copy(), labels) if isinstance(column, NumericColumn) else None,
    )  # fmt: skip
