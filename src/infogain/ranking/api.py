"""The `rank` call."""

from typing import Any

from infogain.binning.mdl import ROWS, MdlRule
from infogain.data.roles import Names, Request
from infogain.errors import check_choice
from infogain.ranking.results import ORDERS, Ranking
from infogain.ranking.scoring import BEST, Scoring
from infogain.splits.measuring import DISCOUNT
from infogain.stream.memory import TO_RANK, Memory, Size


def rank(
    data: Any,
    target: Any = None,
    *,
    by: str = "gain",
    cuts: str = BEST,
    penalty: str = ROWS,
    min_bin: float | None = None,
    missing: str = DISCOUNT,
    given: Names = None,
    features: Names = None,
    ignore: Names = None,
    categorical: Names = None,
    numeric: Names = None,
    weights: Any = None,
    threads: int | None = None,
    memory: Size = None,
) -> Ranking:
    """Score every feature against the class, and list the best first.

    Args:
        data: A path, "example:NAME", a pandas, Polars, Arrow or Dask table, a dict of columns,
            a 2-D array, or a sparse matrix.
        target: The class column's name, or the labels themselves. By default the last column.
        by: "gain", "gain_ratio", "gini", "symmetrical_uncertainty", or "adjusted" (gain beyond
            chance).
        cuts: "best" cuts a numeric feature once; "mdl" cuts it into entropy bins.
        penalty: For entropy bins, "rows" or "candidates", as in `mdl_cuts`.
        min_bin: The least size of an entropy bin: a number of rows or, below 1, a share.
        missing: "discount" scales the gain on the known rows by their share; "separate" makes
            missing a value of its own.
        given: Features that are already chosen. The others are scored by what they add to these,
            with numeric features in bins.
        features: The columns to score, in the order that breaks ties. By default all.
        ignore: Columns to leave out.
        categorical: Columns to split by value although they hold numbers, or "all".
        numeric: Columns to cut at a threshold, whatever their type.
        weights: A column's name, or a count for each row.
        threads: How many to use. By default one for each core.
        memory: The budget, such as "2GB". Files that would exceed it are read in blocks, with the
            same result. By default it follows the free memory.
    """
    check_choice("by", by, ORDERS)
    scoring = Scoring.of(missing, cuts, MdlRule(penalty, min_bin), given)
    request = Request(target, features, ignore, categorical, numeric, weights)
    budget = Memory.of(memory)
    if budget.streams(data, TO_RANK):
        if scoring.rule is None and not scoring.given:
            from infogain.stream.scoring import score_stream

            summary, names, scores, unscored = score_stream(data, request, missing, budget, threads)
            return Ranking(summary, names, scores, by=by, missing=missing, unscored=unscored)
        job = "given= (--given)" if scoring.given else 'cuts="mdl" (--cuts mdl)'
        data = budget.whole(data, TO_RANK, job, "without it, a table of any size can be ranked")
    return scoring.rank(data, request, by, threads)
