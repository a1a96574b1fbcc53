"""Why each entropy cut of a column was accepted, and why the next was not."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from infogain.arrays import Array
from infogain.binning.mdl import MdlRule
from infogain.data.columns import NumericColumn
from infogain.data.labels import Labels
from infogain.data.scales import Threshold
from infogain.kernels.impurity import entropy_of
from infogain.kernels.runs import LEFT, RIGHT, WHOLE, classes_present, judge, mdl_terms
from infogain.splits.runs import Runs

# "too_costly" has a `cut`, whose gain does not exceed its bound; the last four have none.
Outcome = Literal["accepted", "too_costly", "no_values", "one_class", "one_value", "min_bin"]


@dataclass(frozen=True)
class Part:
    """Some rows: an interval S, or one side of its cut."""

    counts: tuple[float, ...]  # of each class
    size: float
    entropy: float
    n_classes: int  # k, the classes that are present

    @classmethod
    def of(cls, counts: Array) -> "Part":
        entropy = float(entropy_of(counts))
        return cls(tuple(counts.tolist()), float(counts.sum()), entropy, classes_present(counts))


@dataclass(frozen=True)
class Cut:
    """An interval's best cut. It is accepted if gain > bound = (naming + delta) / n."""

    threshold: Threshold
    neighbours: Array  # the two values between which it lies
    left: Part
    right: Part
    gain: float
    choices: float  # T: n − 1, or the number of candidates
    naming: float  # log₂T
    delta: float  # log₂(3ᵏ − 2) − [k·H(S) − k₁·H(S₁) − k₂·H(S₂)]
    bound: float


@dataclass(frozen=True)
class Decision:
    """What became of the interval (lower, upper]; None is an open end."""

    lower: Threshold | None
    upper: Threshold | None
    depth: int
    rows: Part
    outcome: Outcome
    cut: Cut | None

    @property
    def accepted(self) -> bool:
        return self.outcome == "accepted"


def mdl_decisions(column: NumericColumn, labels: Labels, rule: MdlRule) -> tuple[Decision, ...]:
    """An interval, then all within its left part, then all within its right part.

    The intervals that are not cut are the bins, in ascending order.
    """
    runs, settings = Runs.of(column, labels), rule.settings(labels.totals.sum())
    decisions = []
    pending: list[tuple[Array, Threshold | None, Threshold | None, int]]
    pending = [(runs.order, None, None, 0)]
    while pending:
        rows, lower, upper, depth = pending.pop()
        n_left, decision = _decide(runs, rows, settings)
        decisions.append(replace(decision, lower=lower, upper=upper, depth=depth))
        if decision.cut and decision.accepted:
            pending.append((rows[n_left:], decision.cut.threshold, upper, depth + 1))
            pending.append((rows[:n_left], lower, decision.cut.threshold, depth + 1))
    return tuple(decisions)


def _decide(runs: Runs, rows: Array, settings: tuple[bool, float]) -> tuple[int, Decision]:
    counts, scratch = runs.workspace()
    counts[WHOLE] = runs.labels.take(rows).totals
    n_left, choices, pays = judge.sized(10 * rows.size)(
        rows, *runs.cells, *settings, True, counts, scratch
    )
    whole = Part.of(counts[WHOLE])
    if not n_left:
        return 0, Decision(None, None, 0, whole, _obstacle(runs.keys, rows, whole), None)
    keys = runs.keys[rows[n_left - 1 : n_left + 1]]
    gain, naming, delta = map(float, mdl_terms(counts, choices))
    cut = Cut(
        runs.scale.midpoint(*keys), runs.scale.values(keys), Part.of(counts[LEFT]),
        Part.of(counts[RIGHT]), gain, float(choices), naming, delta, (naming + delta) / whole.size,
    )  # fmt: skip
    return n_left, Decision(None, None, 0, whole, "accepted" if pays else "too_costly", cut)


def _obstacle(keys: Array, rows: Array, whole: Part) -> Outcome:
    if whole.n_classes < 2:
        return "one_class" if whole.n_classes else "no_values"
    return "one_value" if np.equal(*keys[rows[[0, -1]]]) else "min_bin"
