"""Choose the method that suits each column, and share the work between like columns."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from infogain.chance.gamma import score_tail
from infogain.chance.margins import Floats, Margins, simplest
from infogain.chance.moments import Tally, column_moments, table_moments, tally
from infogain.chance.search import Search
from infogain.chance.shuffles import (
    DRAWS,
    FEW_VALUES,
    RARE_ROWS,
    Deal,
    Scatter,
    cuts_a_deal,
    dealt_rows,
    drawn_scores,
    varied_rows,
)

# These limits keep a simulation to milliseconds a column.
_DEALT_ROWS = 256
_DEALT_COUNTS = 1280  # Rows times classes.
_DEALT_CELLS = 64
_FEW_ROWS = 48
_DRAWN_CELLS = 4
_MOST_DRAWN_ROWS = 10**9  # NumPy's hypergeometric sampler stops here.
_SPARSE_CELL = 10  # An expected count below this makes the score take few distinct values.
_ALWAYS_DEALT = 10
_SCATTERED_CLASSES = 16
_KNOWN_SHARE_STEP = 0.3


def chance_levels(
    classes: Floats, columns: Sequence[Margins], gains: Floats, *, separate: bool
) -> tuple[Floats, Floats]:
    """Each column's mean gain in bits under shuffled labels, and how often it reaches `gains`.

    `classes` holds the class totals of the whole table. With `separate`, the missing rows are
    one more branch; without, the gain is that of the known rows times their share.
    """
    means, p_values = np.zeros(len(columns)), np.ones(len(columns))
    classes = np.sort(np.asarray(classes, dtype=np.float64))
    classes = classes[classes > 0]
    if len(classes) < 2:
        return means, p_values
    nats = classes.sum() * np.log(2)
    scores = _less_rounding(np.asarray(gains) * nats, classes.sum())
    table = _table(tuple(classes.tolist()), separate)
    for column, members in _alike(columns, separate):
        means[members], p_values[members] = table.levels_of(column, scores[members])
    return means.clip(0) / nats, np.where(scores > 0, p_values.clip(0, 1), 1.0)


def conditional_chance(
    strata: Sequence[tuple[Floats, Floats]], gain: float, rows: float
) -> tuple[float, float]:
    """Mean and p-value of a conditional gain, when labels are shuffled within each stratum.

    A stratum is its class totals and its group sizes, which count the same rows. The gain is the
    sum of the strata's gains, each weighted by its share of `rows`.
    """
    if not strata:
        return 0.0, 1.0
    classes = np.zeros((len(strata), max(len(totals) for totals, _ in strata)))
    for line, (totals, _) in zip(classes, strata, strict=True):
        line[: len(totals)] = totals
    sizes = np.concatenate([sizes for _, sizes in strata]).astype(np.float64)
    table = np.repeat(np.arange(len(strata)), [len(sizes) for _, sizes in strata])
    filled, table = np.unique(table[sizes > 0], return_inverse=True)
    classes, sizes = classes[filled], sizes[sizes > 0]
    if not len(sizes):
        return 0.0, 1.0
    means, variances = table_moments(
        Tally(classes, np.ones_like(classes)), Tally(sizes, np.ones_like(sizes)), table
    )
    nats = rows * np.log(2)
    score = _less_rounding(np.array(gain * nats), rows)
    p_value = score_tail(score, means.sum(), variances.sum()) if score > 0 else 1.0
    return float(means.sum() / nats), float(p_value)


def _less_rounding(scores: Floats, rows: float) -> Floats:
    """Lower the scores a little, so that a shuffle which ties with one counts as reaching it."""
    return scores * (1 - 1e-9) - 1e-9 - 1e-13 * rows


def _alike(columns: Sequence[Margins], separate: bool) -> list[tuple[Margins, list[int]]]:
    """The distinct standard forms of the columns, each with the places of those that have it."""
    equal: dict[object, list[int]] = {}
    for place, column in enumerate(columns):
        # A long column comes alone, and its key would be costly.
        equal.setdefault(len(columns) > 1 and column.key(), []).append(place)
    kinds: dict[object, tuple[Margins, list[int]]] = {}
    for places in equal.values():
        column = simplest(columns[places[0]], separate)
        if column.ordered or len(column.sizes) > 1:
            kinds.setdefault(column.key(), (column, []))[1].extend(places)
    return list(kinds.values())


class _Table:
    """What the columns of one table have in common, computed when first needed."""

    def __init__(self, classes: Floats, separate: bool) -> None:
        self.classes, self.separate = classes, separate
        self.deal: Deal | None = None
        self.rows, self.tally = classes.sum(), tally(classes)
        self.searches: dict[int, Search] = {}
        self.cut_means: dict[tuple[float, float], float] = {}

    def levels_of(self, column: Margins, scores: Floats) -> tuple[float, Floats]:
        """The column's mean score under shuffles, and how often it reaches each of `scores`."""
        by_cut = self._simulated(column)
        if by_cut is None:
            return self._calculated(column, scores)
        best = np.sort(by_cut.max(axis=0))
        reached = DRAWS - np.searchsorted(best, scores)
        p_values = (reached + 1) / (DRAWS + 1)
        if not reached.all():
            tail = self._calculated(column, scores)[1]
            p_values = np.where(reached > 0, p_values, np.minimum(p_values, tail))
        if not column.ordered:
            return column_moments(self.tally, column.sizes)[0], p_values
        if column.values() > FEW_VALUES:
            return float(best.mean()), p_values
        # The best of a few cuts errs by about the same factor as they do, whose means are known.
        known = column.sizes.sum()
        exact = sum(self._cut_mean(left, known) for left in column.edges()[1:-1].tolist())
        share = best.sum() / max(by_cut.sum(), 1e-9)
        return exact * float(np.clip(share, 1 / len(by_cut), 1)), p_values

    def _cut_mean(self, left: float, known: float) -> float:
        if (left, known) not in self.cut_means:
            apart = [self.rows - known] if self.separate and known < self.rows else []
            sizes = np.array([left, known - left, *apart])
            self.cut_means[left, known] = column_moments(self.tally, sizes)[0]
        return self.cut_means[left, known]

    def _simulated(self, column: Margins) -> Floats | None:
        rows, rare = self._rows_to_deal(column), self._rare_rows_to_scatter(column)
        # Where most shuffles hold no rare row, a scatter spreads the others more evenly.
        if rare and (not rows or (rare < 1 and self.rows > _DEALT_ROWS)):
            return self._scatter.scores(column, self.separate)
        if rows:
            return self._deal(rows).scores(column, self.separate)
        free_cells = (column.values() + bool(column.missing) - 1) * (len(self.classes) - 1)
        if free_cells > _DRAWN_CELLS or self.rows >= _MOST_DRAWN_ROWS:
            return None
        smallest = column.sizes[[0, -1]].min() if column.ordered else column.sizes[0]
        if smallest * self.classes[0] >= _SPARSE_CELL * self.rows:
            return None
        return drawn_scores(self.classes, column, self.separate)

    def _rows_to_deal(self, column: Margins) -> int:
        """Zero if dealing would cost too much."""
        rows, classes = dealt_rows(column), len(self.classes)
        if rows > _DEALT_ROWS or rows * classes > _DEALT_COUNTS:
            return 0
        cheap = cuts_a_deal(column, rows) or column.values() * classes <= _DEALT_CELLS
        # Columns without ties come in few kinds, so even a costly one is seldom repeated.
        delicate = len(column.sizes) == 1 and self.classes[:-1].sum() <= _FEW_ROWS
        return rows if cheap or delicate or rows <= _ALWAYS_DEALT or self.rows <= _FEW_ROWS else 0

    def _rare_rows_to_scatter(self, column: Margins) -> float:
        """How many its varied rows expect. Zero if scattering would cost too much."""
        fits = len(self.classes) <= _SCATTERED_CLASSES and self.rows < _MOST_DRAWN_ROWS
        if not (column.ordered and fits):
            return 0.0
        expected = varied_rows(column) * self.classes[:-1].sum() / self.rows
        return expected if expected <= RARE_ROWS else 0.0

    def _deal(self, rows: int) -> Deal:
        """A deal of at least so many rows, with some to spare for the next column."""
        deal = self.deal
        if deal is None or deal.length < rows:
            deal = self.deal = Deal(self.classes, int(min(2 * rows, _DEALT_ROWS, self.rows - 1)))
        return deal

    @cached_property
    def _scatter(self) -> Scatter:
        return Scatter(self.classes)

    def _calculated(self, column: Margins, scores: Floats) -> tuple[float, Floats]:
        if not column.ordered:
            mean, variance = column_moments(self.tally, column.sizes)
            return mean, score_tail(scores, mean, variance)
        # Columns with about the same share of known rows have the same crossing rates.
        band = round(np.log(self.rows / column.sizes.sum()) / _KNOWN_SHARE_STEP)
        if band not in self.searches:
            known = round(self.rows / np.exp(band * _KNOWN_SHARE_STEP))
            self.searches[band] = Search(self.tally, max(known, 2))
        return self.searches[band].levels_of(column, scores, self.separate)


@lru_cache(maxsize=2)
def _table(classes: tuple[float, ...], separate: bool) -> _Table:
    """Kept between calls, since a ranking's columns are often asked about one at a time."""
    return _Table(np.array(classes), separate)
