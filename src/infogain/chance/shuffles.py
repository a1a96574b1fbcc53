"""Seeded shuffles of the labels, for tables too small or sparse for a smooth approximation.

Scores come with a line for each cut tried (one line for a categorical column), and a place in it
for each shuffle.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from infogain.chance.margins import Floats, Margins

DRAWS = 4000
FEW_VALUES = 9  # Up to here the scores of an ordered column have a line for every cut.
RARE_ROWS = 16  # A `Scatter` serves a column that expects up to so many in its varied rows.
_SCATTERED = 3 * RARE_ROWS
_SEED = 1948


def dealt_rows(column: Margins) -> int:
    """The rows outside the largest group, which simply gets what is left when they are dealt."""
    tied = column.sizes if column.mixed is None else column.sizes[~column.mixed]
    return int(column.sizes.sum() + column.missing - max(tied.max(initial=1), column.missing))


def cuts_a_deal(column: Margins, dealt: int) -> bool:
    """Whether every cut of the column falls within its dealt rows, taken from the start."""
    if column.mixed is None or column.missing:
        return False
    return bool(column.sizes.sum() - (1 if column.mixed[-1] else column.sizes[-1]) <= dealt)


class Deal:
    """The first `length` rows of many shuffles. A longer deal starts with the same rows."""

    def __init__(self, classes: Floats, length: int) -> None:
        self.classes, self.length = classes, length
        random = np.random.default_rng(_SEED)
        bounds = np.cumsum(classes)[:, None]
        self.counts = np.zeros((length + 1, len(classes), DRAWS), dtype=np.int16)
        left_over = np.repeat(bounds, DRAWS, axis=1)
        for row in range(length):
            up_to_class = _even_picks(random) * (bounds[-1] - row) < left_over
            left_over -= up_to_class
            self.counts[row + 1] = self.counts[row] + up_to_class
            self.counts[row + 1, 1:] -= up_to_class[:-1]

    def scores(self, column: Margins, separate: bool) -> Floats:
        """The column's scores in each shuffle."""
        edges = column.edges()
        if cuts_a_deal(column, dealt_rows(column)):
            return self._cut_scores[edges[1:-1].astype(np.intp)]
        rows = self.classes.sum()
        sizes = np.diff(edges, append=rows)
        largest = sizes.argmax()
        dealt = edges - (np.arange(len(edges)) > largest) * sizes[largest]
        before = self.counts[dealt.astype(np.intp)].astype(np.float64)
        before[largest + 1 :] += self.classes[:, None] - self.counts[int(rows - sizes[largest])]
        return _scores(self.classes, before, column.ordered, separate)

    @cached_property
    def _cut_scores(self) -> Floats:
        """The score of a cut after each dealt row."""
        totals = self.classes[:, None]
        after = [_disorder(left) + _disorder(totals - left) for left in self.counts]
        return np.asarray(_disorder(totals) - np.array(after))


class Scatter:
    """Where the first rare rows fall in many shuffles. All but the last, largest class are rare."""

    def __init__(self, classes: Floats) -> None:
        self.classes, rare = classes, int(classes[:-1].sum())
        random = np.random.default_rng(_SEED + 1)
        self.places = np.empty((min(rare, _SCATTERED), DRAWS))
        passed = np.zeros(DRAWS, np.int64)  # rows of the largest class
        for row, places in enumerate(self.places):
            share = 1 - _even_picks(random) ** (1 / (rare - row))  # the least of so many uniforms
            passed += random.binomial(int(classes[-1]) - passed, share)
            places[:] = passed + row
        self.counts = Deal(classes[:-1], len(self.places)).counts

    def scores(self, column: Margins, separate: bool) -> Floats:
        """An ordered column's scores. Each shuffle starts with its `varied_rows`."""
        start, size = _longest_tie(column)
        places = self.places[self.places.min(axis=1) < varied_rows(column)]
        in_column = places + size * (places >= start)
        edges = _telling_edges(column, np.vstack([in_column, np.full(DRAWS, start)]))
        past_tie = edges >= start + size
        dealt = edges - size * past_tie
        passed = sum((place < dealt for place in places), np.zeros(dealt.shape, np.int8))
        rare = np.take_along_axis(self.counts, passed[:, None], axis=0)
        before = np.concatenate([rare, (dealt - passed)[:, None]], axis=1)
        tie = _drawn(self.classes[:, None] - before[-1], size, np.random.default_rng(_SEED + 2))
        return _scores(self.classes, before + tie * past_tie[:, None], True, separate)


def varied_rows(column: Margins) -> float:
    """An ordered column's known rows outside its commonest value."""
    return float(column.sizes.sum() - _longest_tie(column)[1])


def _longest_tie(column: Margins) -> tuple[float, float]:
    """The rows before it, and in it."""
    assert column.mixed is not None
    ties = column.sizes * ~column.mixed
    return column.sizes[: ties.argmax()].sum(), ties.max()


def _telling_edges(column: Margins, places: Floats) -> Floats:
    """The best cut never divides a run of one class, so it lies beside the value at some place."""
    if column.values() <= FEW_VALUES:
        return np.repeat(column.edges()[:, None], DRAWS, axis=1)
    assert column.mixed is not None
    ends = np.cumsum(column.sizes)
    group = np.searchsorted(ends[:-1], places, side="right")
    above = np.where(column.mixed[group], places + 1, ends[group]).clip(max=ends[-1])
    below = above - np.where(column.mixed, 1, column.sizes)[group]
    return np.vstack([np.zeros(DRAWS), below, above, np.full(DRAWS, ends[-1])])


def drawn_scores(classes: Floats, column: Margins, separate: bool) -> Floats:
    """The column's scores in many tables drawn cell by cell, which suits few cells of any size."""
    random = np.random.default_rng(_SEED)
    edges = column.edges()
    before = np.zeros((len(edges), len(classes), DRAWS))
    for group, size in enumerate(np.diff(edges)):
        before[group + 1] = before[group] + _drawn(classes[:, None] - before[group], size, random)
    return _scores(classes, before, column.ordered, separate)


def _drawn(left_over: Floats, size: float, random: np.random.Generator) -> NDArray[np.int64]:
    """The class counts of `size` rows taken from those left over in each shuffle."""
    pool = left_over.astype(np.int64)
    taken, wanted = np.empty_like(pool), np.full(DRAWS, int(size))
    for label in range(len(pool) - 1):
        others = pool[label + 1 :].sum(axis=0)
        # The distribution is symmetric in the two margins, and faster with a small sample.
        few, many = np.minimum(pool[label], wanted), np.maximum(pool[label], wanted)
        taken[label] = random.hypergeometric(many, pool[label] + others - many, few)
        wanted -= taken[label]
    taken[-1] = wanted
    return taken


def _even_picks(random: np.random.Generator) -> Floats:
    """Uniform numbers, spread evenly so that a rare event gets its due share of the shuffles."""
    return (random.permutation(DRAWS) + random.random()) / DRAWS


def _scores(classes: Floats, before: Floats, ordered: bool, separate: bool) -> Floats:
    """From the class counts before each edge between groups. Axes: edge, class, shuffle."""
    totals, known = classes[:, None], before[-1]
    if ordered:
        after = _disorder(before[1:-1]) + _disorder(known - before[1:-1])
    else:
        after = _disorder(np.diff(before, axis=0)).sum(axis=0, keepdims=True)
    whole = _disorder(totals) - _disorder(totals - known) if separate else _disorder(known)
    return np.asarray(whole - after)


def _disorder(counts: NDArray[np.int16] | Floats) -> Floats:
    """Rows times entropy, in nats, of the class counts along the last axis but one."""
    counts = np.asarray(counts, dtype=np.float64)
    rows = counts.sum(axis=-2)
    own = (counts * np.log(np.maximum(counts, 1))).sum(axis=-2)
    return np.asarray(rows * np.log(np.maximum(rows, 1)) - own)
