"""Growing trees and predicting with them, in memory."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

from sklearn.datasets import load_iris

import infogain as ig
from benchmarks import checks, data
from benchmarks.data import ROWS, Table, scaled
from benchmarks.harness import Check, Job, Peer, Row, Target, compare, faster
from benchmarks.peers import trees as peers
from benchmarks.peers import weka
from benchmarks.processes import ENTROPY_TREE


def grow(table: Table, depth: int | None) -> Callable[[], Any]:
    return lambda: ig.grow(table.X, table.y, weights=table.weights, max_depth=depth, **ENTROPY_TREE)


@cache  # the prediction jobs reuse its trees, which take minutes to grow
def scikit_learn(rows: int, depth: int | None, times: float) -> Peer:
    table = data.reference(rows)
    same = checks.same_size_tree(table, peers.scikit_learn_leaves)
    return Peer("scikit-learn", partial(peers.scikit_learn, table, depth), same, faster(times))


def ydf(table: Table, depth: int | None, target: Target) -> Peer:
    return Peer("YDF", partial(peers.ydf_cart, table, depth), checks.similar_tree(table, 1), target)


def boosters(table: Table, unseen: Table, share: float) -> list[Peer]:
    """XGBoost and LightGBM at depth 8, with that share of their target ratios."""
    exact = partial(peers.xgboost_exact, table, 8)
    binned = partial(peers.lightgbm_binned, table, 8)
    if table.n_classes > 2:  # they would grow a tree for each class, which is another model
        many = Peer("LightGBM (a tree for each class)", binned, target=faster(3 * share))
        return [ydf(table, 8, faster(8 * share)), many]
    return [
        Peer("XGBoost exact", exact, checks.as_good_on(unseen), faster(8 * share)),
        Peer("LightGBM (approximate)", binned, checks.as_good_on(unseen), faster(3 * share)),
    ]


def depth_8(scale: float) -> Iterator[Row]:
    table = data.reference(rows := scaled(ROWS, scale))
    fastest = boosters(table, data.reference(rows, seed=1), share=1)
    others = ydf(table, 8, faster(8)), scikit_learn(rows, 8, 8)
    return compare(f"{table.shape}, depth 8", grow(table, 8), *fastest, *others)


def variant(name: str, scale: float) -> Iterator[Row]:
    table, unseen = (data.VARIANTS[name](scaled(ROWS, scale), seed=seed) for seed in (0, 1))
    return compare(table.shape, grow(table, 8), *boosters(table, unseen, share=0.5))


def grown_out(scale: float) -> Iterator[Row]:
    table = data.reference(rows := scaled(ROWS, scale))
    fastest = replace(
        ydf(table, None, faster(12)), check=checks.same_size_tree(table, peers.ydf_leaves)
    )
    case = f"{table.shape}, grown out"
    return compare(case, grow(table, None), fastest, scikit_learn(rows, None, 12))


def c45(scale: float) -> Iterator[Row]:
    table = data.mixed(scaled(200_000, scale))
    same = Check("the same number of leaves", lambda tree, leaves: tree.n_leaves == leaves)
    return compare(
        f"{table.shape}, mixed, 5% missing, pruned",
        lambda: ig.grow(table.X, table.y, algorithm="c4.5"),
        Peer(f"Weka {weka.version()} J48", partial(weka.j48, table), same, faster(30)),
    )


def predict(scale: float) -> Iterator[Row]:
    table = data.reference(rows := scaled(ROWS, scale))
    unseen = data.reference(rows, seed=1)
    same = Check("accuracy within 0.1%", partial(checks.as_accurate, table=unseen, points=0.1))
    for name, depth, times in (("depth 8", 8, 8), ("grown out", None, 12)):
        ours, theirs = grow(table, depth)(), scikit_learn(rows, depth, times).timing.answer.model
        peer = Peer("scikit-learn", partial(theirs.predict, unseen.X), same, faster(2))
        yield from compare(f"{rows:,} new rows, {name}", partial(ours.predict, unseen.X), peer)


def small(_scale: float) -> Iterator[Row]:
    from infogain.sklearn import TreeClassifier

    table = Table(*load_iris(return_X_y=True))
    same = checks.same_size_tree(table, peers.scikit_learn_leaves)
    peer = Peer("scikit-learn", partial(peers.scikit_learn, table, None), same, faster(1))

    def warmed(fit: Callable[[], Any]) -> Callable[[], Any]:
        for _ in range(1000):  # small calls are compiled only once they have added up
            fit()
        return fit

    yield from compare("iris, `grow`", warmed(grow(table, None)), peer)
    fit = warmed(lambda: TreeClassifier(**ENTROPY_TREE).fit(table.X, table.y))
    yield from compare(
        "iris, `TreeClassifier`", fit, replace(peer, check=checks.similar_tree(table, 0.1))
    )
    fit = warmed(lambda: TreeClassifier().fit(table.X, table.y))
    pruned = replace(peer, check=checks.similar_tree(table, 2))
    yield from compare("iris, `TreeClassifier` with its default, pruned C4.5", fit, pruned)


JOBS = [
    Job("tree", "trees", 45, "an entropy tree of depth 8", depth_8),
    Job("tree-grown", "trees", 80, "an entropy tree, grown out", grown_out),
    Job("predict", "trees", 8, "predict (90 s more without the two jobs above)", predict),
    Job("tree-c4.5", "trees", 55, "C4.5 beside Weka", c45),
    Job("tree-small", "trees", 4, "fit 150 × 4, repeated", small),
    *(
        Job(f"tree-{name}", "tree-variants", 10, f"depth 8: {name}", partial(variant, name))
        for name in data.VARIANTS
    ),
]
