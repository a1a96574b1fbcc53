"""The distribution of the best score over all cuts of a long column.

As the cut moves, its score wanders like a mean-reverting diffusion whose clock is the log-odds of
the share of rows on the left. The best score is below a level if the first cut's is and no later
step crosses that level. The rate of crossing depends on the score's mean and variance at that
distance from the nearer end, which is where rare classes and small counts show, and on the length
of the steps, since a crossing between two cuts goes unseen.
"""

import numpy as np

from infogain.chance.gamma import gamma_density, gamma_tail, score_tail
from infogain.chance.margins import Floats, Margins
from infogain.chance.moments import Tally, column_moments, table_moments

_LEVELS = 48
_FAR_LEVELS = 8
_OVERSHOOT = 0.5826  # -ζ(½)/√(2π): how far a Gaussian walk passes a barrier, in steps.
_TINY = 1e-300


class Search:
    """Crossing rates for one table's classes, by distance from the end and by level."""

    def __init__(self, classes: Tally, rows: float) -> None:
        self.classes = classes
        doublings = np.log2(rows / 2)
        self.depths = np.unique(np.geomspace(1, rows // 2, int(1.5 * doublings) + 2).round())
        mean, variance = _cut_moments(classes, self.depths, rows)
        self.mean = mean
        shape = np.maximum(variance, 1e-3)[:, None]
        self.levels = _levels(mean, shape[:, 0])
        x = np.maximum(self.levels - mean[:, None] + shape, 1e-9)
        self.tails = np.where(x > 1e-9, gamma_tail(shape, x), 1).clip(_TINY, 1 - 1e-12)
        self.hazards = -np.log1p(-self.tails)
        # How steeply the rate falls as the barrier √(2x) is raised.
        flux = x * gamma_density(shape, x)
        pull = np.maximum(flux / self.tails, np.maximum(x - shape, 0))
        self.pull = pull
        self.x, self.shape, self.flux = x, shape, flux

    def levels_of(self, column: Margins, scores: Floats, separate: bool) -> tuple[float, Floats]:
        """The mean best score, and how often it reaches each of `scores`."""
        tail = np.maximum(-np.expm1(-self._crossings(column)), _TINY)
        levels = self.levels
        mean = float(levels[0] + np.trapezoid(tail[:_LEVELS], levels[:_LEVELS]))
        if not (separate and column.missing):
            return mean, np.exp(np.interp(scores, levels, np.log(tail), left=0))
        # Setting the missing rows apart adds a score of its own, whatever the cut.
        apart = column_moments(self.classes, np.array([column.sizes.sum(), column.missing]), 0)
        middles = (levels[1:] + levels[:-1]) / 2
        beyond = score_tail(scores[:, None] - middles, *apart) @ -np.diff(tail)
        return mean + apart[0], beyond + (1 - tail[0]) * score_tail(scores - levels[0], *apart)

    def _crossings(self, column: Margins) -> Floats:
        """-log P(every cut scores below the level), for each level."""
        depth, step, count = self._steps(column)
        place = np.interp(np.log(depth), np.log(self.depths), np.arange(len(self.depths)))
        near = place.round().astype(np.intp)
        pull, x = self.pull[near], self.x[near]
        step = step[:, None]
        drift = pull * step * np.exp(-_OVERSHOOT * pull * np.sqrt(2 * step / x))
        seen = np.where(pull * pull * step / x > 4, 1, np.minimum(drift, 1))
        return np.asarray(count @ (seen * self.hazards[near]))

    def _steps(self, column: Margins) -> tuple[Floats, Floats, Floats]:
        """Runs of like steps between cuts: their depth, their length on the clock, their number."""
        assert column.mixed is not None
        edges = np.cumsum(column.sizes)
        rows = edges[-1]
        marks = np.concatenate([self.depths, rows - self.depths])
        marks = marks[(marks > 0) & (marks < rows)]
        cuts = np.union1d(edges[:-1], marks[column.mixed[np.searchsorted(edges, marks)]])
        gaps = np.diff(cuts)
        count = np.where(column.mixed[np.searchsorted(edges, cuts[1:])], gaps, 1)
        step = np.diff(np.log(cuts / (rows - cuts))) / count
        depth = np.minimum(cuts, rows - cuts)
        return (
            np.append(np.sqrt(depth[1:] * depth[:-1]), np.sqrt(depth[0] * depth[-1])),
            np.append(step, 50.0),
            np.append(count, 1.0),
        )


def _cut_moments(classes: Tally, depths: Floats, rows: float) -> tuple[Floats, Floats]:
    """Mean and variance of the score of a cut at each depth."""
    sides = np.column_stack([depths, rows - depths]).ravel()
    repeated = Tally(*(np.tile(part, (len(depths), 1)) for part in classes))
    return table_moments(repeated, Tally(sides, np.ones_like(sides)), np.arange(len(sides)) // 2)


def _levels(mean: Floats, variance: Floats) -> Floats:
    """Close levels where a best score is likely, then a few until its chance underflows."""
    top = (mean + 5 * np.sqrt(variance)).max() + 12
    near = np.linspace(0, np.sqrt(top), _LEVELS) ** 2
    far = top + np.geomspace(4, 700 + 40 * np.sqrt(variance.max()), _FAR_LEVELS)
    return np.concatenate([near, far])
