"""What it means for a peer to agree with infogain. Each text is printed on the page."""

from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.data import Table
from benchmarks.harness import Check
from benchmarks.peers.ranking import gain_of_codes


def gains(ranking: Any) -> list[float]:
    """In the order of the columns x0, x1, ..."""
    return [score.gain for score in sorted(ranking, key=lambda score: int(score.feature[1:]))]


def close(ours: Any, theirs: Any) -> bool:
    return np.shape(ours) == np.shape(theirs) and np.allclose(ours, theirs, rtol=0, atol=1e-9)


def same_gains(finish: Callable[[Any], Any] = list) -> Check:
    return Check("gains to 1e-9", lambda ranking, theirs: close(gains(ranking), finish(theirs)))


SAME_RANKING = same_gains(gains)


def same_best_split(table: Table, root: Callable[[Any], tuple[int, float]]) -> Check:
    """For a peer that finds only the best split of all, on values rounded to float32."""

    def holds(ranking: Any, stump: Any) -> bool:
        index, threshold = root(stump)
        x = table.columns()[f"x{index}"]
        if not close(ranking[f"x{index}"].gain, ranking[0].gain):  # columns may tie
            return False
        if np.isnan(x).any():  # it fills the holes in, so its gain is another quantity
            return True
        return abs(gain_of_codes(x > threshold, table) - ranking[0].gain) < 1e-5

    return Check("best column; if it has no holes, the cut's gain to 1e-5", holds)


def accuracy(predicted: Any, table: Table) -> float:
    return float(np.average(np.asarray(predicted) == table.y, weights=table.weights))


def as_accurate(ours: Any, theirs: Any, table: Table, points: float) -> bool:
    """Trees that part at one tie differ below it, which small tables feel more."""
    allowed = points / 100 + 2 / np.sqrt(len(table.y))
    return abs(accuracy(ours, table) - accuracy(theirs, table)) <= allowed


def similar_tree(table: Table, points: float) -> Check:
    def holds(tree: Any, grown: Any) -> bool:
        return as_accurate(tree.predict(table.X), grown.predict(table), table, points)

    return Check(f"accuracy within {points:g}%", holds)


def fits_as_well(table: Table, points: float) -> Check:
    """For a peer that drops rare categories, and so may fit less well."""

    def holds(tree: Any, grown: Any) -> bool:
        ours, theirs = tree.predict(table.X), grown.predict(table)
        better = accuracy(ours, table) > accuracy(theirs, table)
        return better or as_accurate(ours, theirs, table, points)

    return Check(f"accuracy at most {points:g}% below the peer's", holds)


def as_good_on(unseen: Table) -> Check:
    """For a peer that bins or has another loss, and so fits the training rows' noise otherwise."""
    return similar_tree(unseen, 1)._replace(text="accuracy on new rows within 1%")


def same_size_tree(table: Table, leaves: Callable[[Any], int]) -> Check:
    """For a peer that grows the same tree, but for ties and float32."""
    similar = similar_tree(table, 0.1)

    def holds(tree: Any, grown: Any) -> bool:
        near = abs(leaves(grown) - tree.n_leaves) <= 0.02 * tree.n_leaves + 2
        return near and similar.holds(tree, grown)

    return Check(f"leaves within 2%, {similar.text}", holds)


def same_bins(table: Table) -> Check:
    """Cuts agree if they part the rows alike, wherever in the gap each side puts them."""

    def sizes(cuts: Any) -> list[list[int]]:
        return [[(x <= cut).sum() for cut in own] for x, own in zip(table.X.T, cuts, strict=True)]

    return Check("the same rows in each bin", lambda ours, theirs: sizes(ours) == sizes(theirs))


def best_six(scores: Any) -> np.ndarray:
    """Takes what a `score_func` may return: the scores, or the scores and the p-values."""
    return np.argsort(-np.atleast_2d(scores)[0])[:6]


FINDS_THE_BEST = Check(
    "it estimates; its best three are among our six",
    lambda chosen, scores: set(best_six(scores)[:3]) <= set(chosen),
)
