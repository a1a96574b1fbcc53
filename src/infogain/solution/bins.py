"""The step for a numeric feature that is cut into entropy bins (Fayyad and Irani, 1993)."""

import numpy as np

from infogain.arrays import Array
from infogain.binning.decisions import Decision, mdl_decisions
from infogain.binning.mdl import MdlRule
from infogain.data.columns import NumericColumn
from infogain.kernels.counting import MISSING_KEY
from infogain.solution.cuts import Axis
from infogain.solution.samples import Sample, excerpt
from infogain.solution.steps import WITHIN, BinStep, Condition, Cut, Interval, Measures, Trial

# The features of a solution share out the first number of intervals, but each has the second.
_MOST_INTERVALS, _LEAST_INTERVALS = 21, 3


def bin_step(
    sample: Sample, column: NumericColumn, rule: MdlRule, measures: Measures, n_features: int
) -> BinStep:
    """`measures` are the engine's, of the bins."""
    decisions, axis = mdl_decisions(column, sample.labels, rule), Axis.of(column)
    tried = {d.cut.threshold: Cut(d.cut.threshold, d.cut.neighbours) for d in decisions if d.cut}

    def condition_of(decision: Decision) -> Condition:
        lower, upper = (None if t is None else tried[t] for t in (decision.lower, decision.upper))
        return Condition(WITHIN, cut=upper, lower=lower)

    # The intervals nearest the whole range, in their own order.
    shallowest = sorted(range(len(decisions)), key=lambda place: decisions[place].depth)
    n_shown = max(_MOST_INTERVALS // n_features, _LEAST_INTERVALS)
    shown = [decisions[place] for place in sorted(shallowest[:n_shown])]
    bins = [condition_of(decision) for decision in decisions if not decision.accepted]
    cuts = [condition.cut for condition in bins if condition.cut]
    codes = axis.stretches(np.array([axis.places_of(cut.threshold) for cut in cuts], np.intp))
    return BinStep(
        column.name,
        sample.whole,
        sample.known(axis.keys == MISSING_KEY),
        rule.penalty,
        rule.least_rows(sample.whole.size),
        tuple(_interval(sample, axis, decision, condition_of(decision)) for decision in shown),
        len(decisions),
        excerpt(len(cuts), lambda places: [cuts[place] for place in places]),
        sample.wide_partition(codes, bins.__getitem__, measures),
    )


def _interval(sample: Sample, axis: Axis, decision: Decision, condition: Condition) -> Interval:
    members = axis.keys != MISSING_KEY if decision.lower is None else _above(axis, decision.lower)
    if decision.upper is not None:
        members &= ~_above(axis, decision.upper)
    group, trial = sample.group(np.array(decision.rows.counts), members), None
    if cut := decision.cut:
        right = _above(axis, cut.threshold)
        trial = Trial(
            Cut(cut.threshold, cut.neighbours),
            (
                sample.group(np.array(cut.left.counts), members & ~right),
                sample.group(np.array(cut.right.counts), members & right),
            ),
            (decision.rows.n_classes, cut.left.n_classes, cut.right.n_classes),
            cut.gain, cut.choices, cut.delta, cut.bound,
        )  # fmt: skip
    return Interval(condition, group, decision.outcome, trial)


def _above(axis: Axis, threshold: object) -> Array:
    return axis.keys > axis.distinct[axis.places_of(threshold)]
