"""The step for a numeric feature (Zhou, equations 4.7 and 4.8)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from infogain.arrays import Array
from infogain.data.columns import NumericColumn
from infogain.data.scales import Scale, Threshold, count_below, scalar
from infogain.errors import InputError
from infogain.files.durations import parse_duration
from infogain.kernels.counting import MISSING_KEY
from infogain.kernels.impurity import TIE
from infogain.kernels.trees.choosing import EPSILON
from infogain.solution.samples import Sample, excerpt
from infogain.solution.steps import (
    ABOVE,
    AT_MOST,
    Candidate,
    Condition,
    Cut,
    CutStep,
    Measures,
    Partition,
)
from infogain.splits.measuring import measure, sides_of_cuts

ALL_CUTS = "all"

# Up to the first number every candidate is listed; beyond it, an even spread and the best.
_ALL_CANDIDATES, _SPREAD = 60, 9
_MOST_WORKED = 200


@dataclass(frozen=True)
class Axis:
    """A column's distinct values in order. Candidate i lies between values i and i + 1.

    Only the values are sorted, not the rows, and only the candidates shown are measured: a
    million rows then cost a fraction of what `splits.candidates` needs to measure them all.
    """

    scale: Scale
    keys: Array  # of every row
    distinct: Array

    @classmethod
    def of(cls, column: NumericColumn) -> Self:
        keys = column.keys()
        ascending = np.sort(keys)
        is_new = np.r_[ascending[:1] != MISSING_KEY, ascending[1:] != ascending[:-1]]
        return cls(column.scale, keys, ascending[is_new])

    def __len__(self) -> int:
        return max(len(self.distinct) - 1, 0)

    @cached_property
    def _values(self) -> Array:
        return self.scale.values(self.distinct)

    def values(self, places: Array) -> list[Any]:
        return [scalar(value) for value in self._values[places]]

    def cuts(self, chosen: Array) -> list[Cut]:
        pairs = self.distinct[chosen[:, None] + [0, 1]]
        return [Cut(self.scale.midpoint(*pair), self.scale.values(pair)) for pair in pairs]

    def places_of(self, thresholds: Any) -> Array:
        """The candidates that split the rows as some thresholds do; they may not exist."""
        return count_below(self._values, thresholds, inclusive=True) - 1

    def stretches(self, chosen: Array) -> Array:
        """For each row, how many of the chosen candidates lie below it; −1 if it is missing."""
        return np.r_[MISSING_KEY, self.distinct[chosen]].searchsorted(self.keys) - 1


def cut_step(
    sample: Sample, column: NumericColumn, best_cut: Any, by: str, threshold: Any = None,
    least_side: float = 0.0,
) -> CutStep:  # fmt: skip
    """`best_cut` is the engine's choice, and `threshold` the cut to work if it is another."""
    axis = Axis.of(column)
    best, asked = int(axis.places_of(best_cut)), None
    every = str(threshold) == ALL_CUTS
    worked = [best]
    if threshold is not None and not every:
        asked = _as_value(threshold, column)
        worked = [_place_asked(axis, asked, column.name)]
    listed = np.arange(len(axis))
    if len(axis) > (_MOST_WORKED if every else _ALL_CANDIDATES):
        spread = np.linspace(0, len(axis) - 1, _SPREAD).round().astype(int)
        listed = np.unique(np.r_[spread, best - 1 : best + 2, worked].clip(0, len(axis) - 1))
    candidates = _candidates(sample, axis, listed, best, by, least_side)
    partitions = tuple(
        _partition(sample, axis, c) for c in candidates if every or c.number - 1 in worked
    )
    return CutStep(
        column.name,
        sample.whole,
        sample.known(axis.keys == MISSING_KEY),
        None if sample.names is None else excerpt(len(axis.distinct), axis.values),
        excerpt(len(axis), axis.cuts),
        partitions,
        candidates,
        None if partitions[0].cut and asked == partitions[0].cut.threshold else asked,
        least_side,
    )


def _candidates(
    sample: Sample, axis: Axis, chosen: Array, best: int, by: str, least_side: float
) -> tuple[Candidate, ...]:
    counts = sample.labels.count(axis.stretches(chosen), len(chosen) + 1)
    sides = sides_of_cuts(counts[1:])
    unknown = np.broadcast_to(counts[0], sides[:, 0].shape)
    records = measure(sides, unknown, sample.labels.totals, sample.missing)
    scores = records["gini_gain" if by == "gini" else "gain"]
    sizes = sides.sum(axis=2)
    allowed = sizes.min(axis=1) >= least_side - EPSILON
    tied = allowed & (chosen > best) & (np.abs(scores - scores[chosen == best]) <= TIE)
    return tuple(
        Candidate(
            place + 1, cut, tuple(sizes[i].tolist()), Measures.of(records[i]),
            best=place == best, tied=bool(tied[i]), allowed=bool(allowed[i]),
        )
        for i, (place, cut) in enumerate(zip(chosen.tolist(), axis.cuts(chosen), strict=True))
    )  # fmt: skip


def _partition(sample: Sample, axis: Axis, candidate: Candidate) -> Partition:
    above = axis.keys > axis.distinct[candidate.number - 1]
    codes = above.astype(np.int32) - (axis.keys == MISSING_KEY)
    conditions = [Condition(side, cut=candidate.cut) for side in (AT_MOST, ABOVE)]
    return sample.partition(codes, conditions, candidate.measures, cut=candidate.cut)


def _as_value(threshold: Any, column: NumericColumn) -> Threshold:
    """A threshold, perhaps typed as text, in the column's own type."""
    kind = column.scale.dtype.kind
    try:
        if kind == "M":
            return np.datetime64(threshold)
        if kind == "m":
            span = parse_duration(str(threshold))
            return np.timedelta64(threshold).astype(column.scale.dtype) if span is None else span
        is_whole = kind == "i" and str(threshold).lstrip("-").isdecimal()
        return int(threshold) if is_whole else float(threshold)
    except (TypeError, ValueError):
        examples = {"M": "a date such as 2024-01-31", "m": "a duration such as 01:30"}
        expected = examples.get(kind, "a number")
        raise InputError(
            f"threshold must be {expected} or {ALL_CUTS!r} for {column.name!r}, not {threshold!r}"
        ) from None


def _place_asked(axis: Axis, threshold: Threshold, feature: str) -> int:
    place = int(axis.places_of(threshold))
    if not 0 <= place < len(axis):
        least, greatest = axis.values(np.array([0, -1]))
        raise InputError(
            f"the threshold {threshold} leaves every row on one side: "
            f"{feature!r} runs from {least} to {greatest}"
        )
    return place
