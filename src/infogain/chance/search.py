"""The distribution of the best score over all cuts of a long column.

As the cut moves, its score wanders like a mean-reverting diffusion whose clock is the log-odds of
the share of rows on the left. The best score is below a level if the first cut's is and no later
step crosses that level. How often a step crosses depends on the score's exact mean and variance at
that depth (the distance from the nearer end), which is where rare classes and small counts show,
and on the step's length, since a crossing between two cuts goes unseen.

A *hazard* is -log of the chance of staying below a level, so hazards add. The plain numbers in
this file correct the diffusion for whole rows and finite steps. They were fitted to permutation
runs; `python -m tests.chance.measure` checks them against other runs.
"""

import numpy as np
from numpy.typing import NDArray

from infogain.chance.gamma import gamma_density, gamma_tail, score_tail
from infogain.chance.margins import Floats, Margins
from infogain.chance.moments import Tally, column_moments, table_moments

_DEPTHS_PER_DOUBLING = 2.5
_STEP_CLASSES = 32
_TINY = 1e-120  # Its square must not underflow.
_SURE = 1 - 1e-6


class Search:
    """Crossing rates for cuts through `rows` known rows, by depth and by level."""

    def __init__(self, classes: Tally, rows: int) -> None:
        self.classes = classes
        self.untied_tails: dict[float, Floats] = {}
        count = int(_DEPTHS_PER_DOUBLING * np.log2(rows))
        self.depths = np.unique(np.geomspace(1, rows // 2, count).round())
        sides = np.column_stack([self.depths, rows - self.depths]).ravel()
        cuts = Tally(sides, np.ones_like(sides))
        mean, variance = table_moments(classes, cuts, np.arange(len(sides)) // 2)
        self.levels = _levels(mean, variance)
        dispersion = (variance / np.maximum(mean, _TINY))[:, None]
        scale = np.maximum(dispersion, 1)
        shape = np.maximum(variance[:, None] / scale**2, 1e-6)
        self.hazards, rates = _escape(shape, (self.levels - mean[:, None]) / scale + shape)
        # A score that waits for a rare class jumps seldom, and so crosses less than a diffusion.
        jumpy = np.exp(0.16 * (dispersion - 1) - 1.2 * np.maximum(1 - 2 * shape, 0) - 0.11)
        self.paces = (
            jumpy * _rare_pace(classes, self.depths, rows) / scale**0.74 * rates / self.hazards
        )
        # The first few rows make pure runs more often than a smooth distribution suggests.
        runs = np.exp(0.46 / (1 + self.depths[:, None] / 29) / (1 + shape) ** 2)
        self.step_hazards = runs * self.hazards
        self.overshoots = 0.255 / (1 + shape / 3)

    def levels_of(self, column: Margins, scores: Floats, separate: bool) -> tuple[float, Floats]:
        """The mean best score, and how often it reaches each of `scores`."""
        levels = self.levels
        tail = self._tail(column)
        mean = float(np.trapezoid(tail, levels))
        p_values = np.exp(np.interp(scores, levels, np.log(tail)))
        if not (separate and column.missing):
            return mean, p_values
        # Setting the missing rows apart adds a score of its own, whatever the cut.
        apart = column_moments(self.classes, np.array([column.sizes.sum(), column.missing]))
        middles = (levels + np.append(0, levels[:-1])) / 2
        beyond = score_tail(scores[:, None] - middles, *apart) @ -np.diff(tail, prepend=1)
        return mean + apart[0], np.maximum(beyond, p_values)

    def _tail(self, column: Margins) -> Floats:
        """P(the best score reaches the level), for each level."""
        if len(column.sizes) == 1 and column.sizes[0] in self.untied_tails:
            return self.untied_tails[column.sizes[0]]
        tail = np.minimum.accumulate(-np.expm1(-self._hazard(*self._steps(column))))
        if len(column.sizes) == 1:
            self.untied_tails[column.sizes[0]] = tail
        return tail

    def _hazard(self, places: NDArray[np.intp], steps: Floats, counts: Floats) -> Floats:
        """The whole column's hazard at each level."""
        place, step, count = _pooled(places, steps, counts)
        # A step's length in units of the time that the score takes to forget its past.
        length = self.paces[place] * step[:, None]
        seen = length / (1 + self.overshoots[place] * np.sqrt(length) + length / 4)
        crossings = count @ (-np.expm1(-seen) * self.step_hazards[place])
        # Just inside either end, more paths are near the level than a steady rate allows for.
        ends = self.hazards[places[[0, -1]]]
        end_length = self.paces[places[[0, -1]]] * steps[[0, -1], None]
        surplus = -np.expm1(-0.74 * np.sqrt(count @ length)) * np.exp(-1.2 * np.sqrt(end_length))
        hazard = crossings + (ends + ends * surplus / (1 + 5.2 * ends)).mean(axis=0)
        return np.asarray(np.maximum(hazard, self.hazards[place].max(axis=0)))

    def _steps(self, column: Margins) -> tuple[NDArray[np.intp], Floats, Floats]:
        """Each cut's place in `depths`, and the length and number of steps from it to the next."""
        assert column.mixed is not None
        edges = np.cumsum(column.sizes)
        rows, cuts = edges[-1], edges[:-1]
        counts = np.ones(max(len(cuts) - 1, 0))
        if column.mixed.any():
            # Within a run of untied rows, a few cuts stand for all those between them.
            marks = np.concatenate([self.depths, rows - self.depths])
            marks = marks[(marks > 0) & (marks < rows)]
            cuts = np.union1d(cuts, marks[column.mixed[np.searchsorted(edges, marks)]])
            counts = np.where(column.mixed[np.searchsorted(edges, cuts[1:])], np.diff(cuts), 1)
        steps = np.diff(np.log(cuts / (rows - cuts))) / counts
        borders = np.sqrt(self.depths[1:] * self.depths[:-1])
        return np.searchsorted(borders, np.minimum(cuts, rows - cuts)), steps, counts


def _rare_pace(classes: Tally, depths: Floats, rows: int) -> Floats:
    """How much slower the score forgets at each depth, because a rare class's row stays in it."""
    shares = classes.sizes / (classes.sizes @ classes.repeats)
    others = np.append(classes.repeats[:-1], classes.repeats[-1] - 1)  # all but the largest class
    expected = depths[:, None] * shares
    # Roughly each class's part in the score's variance: from single rows, and from many.
    single, many = expected * np.log1p(1 / expected) ** 2, expected / 2
    parts = single / (1 + expected) / (((single + many) / (1 + expected)) @ others)[:, None]
    seldom_near, seldom_anywhere = parts @ others, parts / (1 + rows * shares / 31) @ others
    return np.exp(0.65 * seldom_near - 0.73 * seldom_near**2 - 0.57 * seldom_anywhere)[:, None]


def _pooled(
    places: NDArray[np.intp], steps: Floats, counts: Floats
) -> tuple[NDArray[np.intp], Floats, Floats]:
    """Give half of each step to the cut at either end, and merge like steps at like depths."""
    size_class = (np.frexp(steps)[1] + _STEP_CLASSES - 6).clip(0, _STEP_CLASSES - 1)
    kinds = (np.stack([places[1:], places[:-1]]) * _STEP_CLASSES + size_class).ravel()
    number = np.bincount(kinds, np.tile(counts, 2))
    length = np.bincount(kinds, np.tile(counts * steps, 2))
    present = np.flatnonzero(number)
    return present // _STEP_CLASSES, length[present] / number[present], number[present] / 2


def _escape(shape: Floats, x: Floats) -> tuple[Floats, Floats]:
    """For a gamma diffusion: the hazard of starting above x, and the steady rate of reaching x."""
    above = gamma_tail(shape, x).clip(_TINY, _SURE)
    live, below, x = above < _SURE, 1 - above, np.maximum(x, 1e-9)
    flux = np.where(live, np.maximum(x * gamma_density(shape, x), _TINY), 1e-5)
    # The rate is the least eigenvalue, here by one round of inverse iteration.
    waiting = _running_integral(below**2 / flux, x)
    rate = waiting / _running_integral(2 * below / flux * waiting, x)
    return -np.log1p(-above), np.where(live, rate, 1e4)


def _running_integral(values: Floats, x: Floats) -> Floats:
    """Along each line, taking the values as exponential between the points."""
    growth = np.diff(np.log(values))
    growth[growth == 0] = 1e-9
    pieces = np.diff(x) * values[:, 1:] * -np.expm1(-growth) / growth
    return np.cumsum(np.column_stack([values[:, 0] * x[:, 0], pieces]), axis=1)


def _levels(mean: Floats, variance: Floats) -> Floats:
    """Close levels where a best score is likely, then a few for the far tail."""
    top = (mean + 5 * np.sqrt(variance)).max() + 12
    near = np.arange(0, np.sqrt(top), 0.1) ** 2
    far = top + np.geomspace(2, 250 + 20 * np.sqrt(variance.max()), 8)
    return np.concatenate([near, far])
