"""Ranking, binning and selecting columns in memory."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.feature_selection import chi2

import infogain as ig
from benchmarks import checks, data
from benchmarks.data import ROWS, Table, scaled
from benchmarks.harness import Check, Job, Peer, Row, Target, compare, faster, within
from benchmarks.peers import ranking as peers
from benchmarks.peers import trees


def rank(table: Table, **options: Any) -> Callable[[], Any]:
    return lambda: ig.rank(table.X, table.y, weights=table.weights, **options)


def by_hand(name: str, peer: Callable[..., Any], table: Table, target: Target) -> list[Peer]:
    """A script as it is usually written, and the same with its columns spread over threads."""
    return [
        Peer(name, partial(peer, table, threaded=False), checks.same_gains(), target),
        Peer(f"{name}, threaded", partial(peer, table, threaded=True), checks.same_gains()),
    ]


def fastest_numeric(table: Table, target: Target) -> list[Peer]:
    same_split = checks.same_best_split(table, trees.ydf_root)
    return [
        Peer("YDF, one split", partial(trees.ydf_cart, table, 1), same_split, target),
        *by_hand("NumPy argsort + cumsum", peers.argsort_cumsum, table, target),
    ]


def numeric(scale: float) -> Iterator[Row]:
    table = data.reference(scaled(ROWS, scale))
    same_split = checks.same_best_split(table, trees.scikit_learn_root)
    stump = Peer(
        "scikit-learn stump", partial(trees.scikit_learn, table, 1), same_split, faster(10)
    )
    return compare(table.shape, rank(table), *fastest_numeric(table, faster(10)), stump)


def variant(name: str, scale: float) -> Iterator[Row]:
    table = data.VARIANTS[name](scaled(ROWS, scale))
    return compare(table.shape, rank(table), *fastest_numeric(table, faster(5)))


def coded(scale: float) -> Iterator[Row]:
    table = data.coded(scaled(ROWS, scale))
    exact = partial(peers.mutual_information, table.X, table.y, discrete=True)
    return compare(
        table.shape,
        rank(table, categorical="all"),
        *by_hand("`np.bincount`", peers.bincount, table, faster(2)),
        Peer("`mutual_info_classif`", exact, checks.same_gains()),
    )


def text(scale: float) -> Iterator[Row]:
    table = data.text(scaled(ROWS, scale))
    same = checks.same_gains(peers.gains_of_groups)
    counts = Peer(
        "Polars group-by, counts alone", partial(peers.group_by, table), same, within(1.25)
    )
    yield from compare(f"{table.shape}, Polars", rank(table), counts)
    table = replace(table, X=table.X.to_pandas())
    scripts = by_hand("`factorize` + `bincount`", peers.factorize_bincount, table, faster(2))
    yield from compare(f"{table.shape}, pandas", rank(table), *scripts)


def sparse(scale: float) -> Iterator[Row]:
    table = data.terms(scaled(100_000, scale))
    step = table.X.shape[1] // 100
    sample = Table(table.X[:, ::step].toarray(order="F"), table.y)
    same = Check(
        "another statistic; our gains equal a dense sort's to 1e-9 on 100 columns",
        lambda ranking, _: checks.close(
            checks.gains(ranking)[::step], peers.argsort_cumsum(sample)
        ),
    )
    no_less = Check(
        "it splits by value, so no gain of ours may exceed its own",
        lambda ranking, theirs: np.all(checks.gains(ranking)[:500] <= theirs + 1e-9),
    )
    first = table.X[:, :500].tocsc().astype(np.int64)
    return compare(
        f"{table.shape} CSR, {table.X.nnz:,} entries, 20 classes",
        rank(table),
        Peer("scikit-learn `chi2`", partial(chi2, table.X, table.y), same, faster(2)),
        Peer(
            "`mutual_info_classif`, 500 columns only",
            partial(peers.mutual_information, first, table.y, discrete=True),
            no_less,
        ),
    )


def mdl(scale: float) -> Iterator[Row]:
    table = data.reference(scaled(ROWS, scale))
    return compare(
        f"{table.shape}, `mdl_cuts` on each column",
        lambda: [ig.mdl_cuts(x, table.y) for x in table.X.T],
        Peer("Orange `EntropyMDL`", peers.orange_mdl(table), checks.same_bins(table), faster(20)),
    )


def selectors(scale: float) -> Iterator[Row]:
    from infogain.sklearn import GainSelector, gain_scores

    table = data.reference(scaled(100_000, scale))
    X, y = table.X, table.y
    estimate = partial(peers.mutual_information, X, y, discrete=False)
    peer = Peer("`mutual_info_classif`", estimate, checks.FINDS_THE_BEST, faster(1))

    def adjusted() -> list[int]:
        return [int(score.feature[1:]) for score in ig.rank(X, y, by="adjusted")][:6]

    def select(method: str) -> np.ndarray:
        return GainSelector(k=6, method=method).fit(X, y).get_support(indices=True)

    calls = {
        '`by="adjusted"`': adjusted,
        "`gain_scores`": lambda: checks.best_six(gain_scores(X, y)),
        **{f"`GainSelector`, {how}": partial(select, how) for how in ("gain", "jmi", "mrmr")},
    }
    for name, call in calls.items():
        yield from compare(f"{table.shape}, {name}", call, peer)


def printing(scale: float) -> Iterator[Row]:
    table = data.reference(scaled(ROWS, scale))
    unprinted = Peer("the ranking, unprinted", rank(table), target=within(1.1))
    yield from compare(
        f"{table.shape}, with chance levels", lambda: rank(table)().head(), unprinted
    )
    in_full = f"{table.shape}, with chance levels and laid out as text"
    yield from compare(in_full, lambda: str(rank(table)()), unprinted)


JOBS = [
    Job("rank", "ranking", 15, "rank the reference table", numeric),
    Job("rank-coded", "ranking", 8, "rank integer-coded columns", coded),
    Job("rank-text", "ranking", 5, "rank text columns", text),
    Job("rank-sparse", "ranking", 12, "rank a term matrix", sparse),
    Job("mdl", "ranking", 14, "entropy bins", mdl),
    Job("selectors", "ranking", 10, "adjusted gain and the selectors", selectors),
    Job("printing", "ranking", 1, "the cost of printing a ranking", printing),
    *(
        Job(f"rank-{name}", "ranking-variants", 9, f"rank: {name}", partial(variant, name))
        for name in data.VARIANTS
    ),
]
