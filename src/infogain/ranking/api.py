"""The `rank` call."""

from typing import Any

from infogain.data.dataset import prepare
from infogain.data.roles import Names, Request
from infogain.errors import check_choice
from infogain.ranking.results import ORDERS, Ranking
from infogain.splits.measuring import DISCOUNT, check_missing
from infogain.splits.scoring import score_dataset


def rank(
    data: Any,
    target: Any = None,
    *,
    by: str = "gain",
    missing: str = DISCOUNT,
    features: Names = None,
    ignore: Names = None,
    categorical: Names = None,
    numeric: Names = None,
    weights: Any = None,
    threads: int | None = None,
) -> Ranking:
    """Score every feature against the class, and list the best first.

    Args:
        data: A path, "example:NAME", a pandas, Polars or Arrow table, a dict of columns, or a
            2-D array.
        target: The class column's name, or the labels themselves. By default the last column.
        by: "gain", "gain_ratio", "gini", "symmetrical_uncertainty", or "adjusted" (gain beyond
            chance).
        missing: "discount" scales the gain on the known rows by their share; "separate" makes
            missing a value of its own.
        features: The columns to score, in the order that breaks ties. By default all.
        ignore: Columns to leave out.
        categorical: Columns to split by value although they hold numbers, or "all".
        numeric: Columns to cut at a threshold, whatever their type.
        weights: A column's name, or a count for each row.
        threads: How many to use. By default one for each core.
    """
    check_choice("by", by, ORDERS)
    check_missing(missing)
    dataset = prepare(data, Request(target, features, ignore, categorical, numeric, weights))
    scores = score_dataset(dataset, missing, threads)
    return Ranking(dataset.summary, dataset.features, scores, by=by, missing=missing)
