"""The section on a numeric feature's entropy bins: each cut, and whether it pays."""

from infogain.data.columns import NUMERIC
from infogain.render.values import told_apart
from infogain.render.working import formulas as f
from infogain.render.working.document import Bullets
from infogain.render.working.features import open_feature, score_line
from infogain.render.working.formulas import Math, symbol
from infogain.render.working.impurity import write_entropies
from infogain.render.working.notation import T
from infogain.render.working.partitions import (
    PartitionWriter,
    condition_line,
    group_line,
    write_known,
)
from infogain.render.working.sheet import Sheet, cut_text
from infogain.solution.steps import WITHIN, BinStep, Condition, Interval, Trial

_S, _N, _K, _CHOICES = map(symbol, "SNkM")
_DELTA, _BOUND = symbol("Δ", r"\Delta"), symbol("B")
_SETS = [_S, f.lowered(_S, "1"), f.lowered(_S, "2")]
_CLASSES = [_K, f.lowered(_K, "1"), f.lowered(_K, "2")]


def write_bins(sheet: Sheet, step: BinStep) -> None:
    open_feature(sheet, step.feature, NUMERIC)
    if not step.partition.branches:
        sheet.answer("all_missing", feature=step.feature)
        return
    if step.known:
        write_known(sheet, step.feature, step.whole, step.known)
    if sheet.first_time("bins"):
        _define_rule(sheet, step)
    for interval in step.intervals:
        _write_interval(sheet, step.feature, interval)
    if left_out := step.n_intervals - len(step.intervals):
        sheet.note("intervals_left_out", count=left_out)
    sheet.subsection("the_bins")
    sheet.say(
        "bin_cuts" if len(step.cuts) else "no_bin_cuts", cuts=sheet.set_of(step.cuts, cut_text)
    )
    PartitionWriter(sheet, step.feature, step.whole, step.known, step.partition).write()
    score = score_line(sheet, step.feature, step.partition.measures, discounted=bool(step.known))
    sheet.answer("feature_answer", score=score)


def _define_rule(sheet: Sheet, step: BinStep) -> None:
    sheet.say("define_bins", S=_S, N=_N, t=T, left=_SETS[1], right=_SETS[2], bound=_BOUND)
    entropies = [sheet.notation.entropy(rows) for rows in _SETS]
    delta = _delta(_K, list(map(f.beside, _CLASSES, entropies)))
    sheet.define([_BOUND, _bound(_CHOICES, _DELTA, _N)], [_DELTA, delta])
    sheet.say("define_classes", k=sheet.joined(_CLASSES), sets=sheet.joined(_SETS))
    rows_less_one = f.relation(_CHOICES, "=", f.difference(_N, f.literal("1")))
    sheet.add(f"choices_{step.penalty}", M=_CHOICES, rule=rows_less_one, S=_S)
    if step.least_bin is not None:
        sheet.add("least_side", size=sheet.count(step.least_bin).text)


def _write_interval(sheet: Sheet, feature: str, interval: Interval) -> None:
    condition, trial = interval.condition, interval.trial
    sheet.subsection("interval", condition=condition_line(sheet, feature, condition))
    lines = [group_line(sheet, feature, condition, _S, interval.group)]
    if trial is None:
        sheet.blocks.append(Bullets(lines))
        sheet.answer(f"stop_{interval.outcome}")
        return
    left = Condition(WITHIN, lower=condition.lower, cut=trial.cut)
    right = Condition(WITHIN, lower=trial.cut, cut=condition.cut)
    for side, name, group in zip((left, right), _SETS[1:], trial.sides, strict=True):
        lines.append(group_line(sheet, feature, side, name, group))
    sheet.say("interval_cut", threshold=cut_text(trial.cut))
    sheet.blocks.append(Bullets(lines))
    write_entropies(sheet, _SETS, [interval.group, *trial.sides])
    _write_trial(sheet, interval, trial)


def _write_trial(sheet: Sheet, interval: Interval, trial: Trial) -> None:
    whole, gain = interval.group, sheet.notation.gain(_S, T)
    entropies = [sheet.figure(group.entropy) for group in (whole, *trial.sides)]
    shares = [sheet.share(side.size, whole.size) for side in trial.sides]
    classes = [sheet.count(number) for number in trial.n_classes]
    bound = _bound(sheet.count(trial.choices), sheet.figure(trial.delta), sheet.count(whole.size))
    sheet.say("gain_and_bound")
    sheet.work(
        ([gain, f.difference(entropies[0], *map(f.product, shares, entropies[1:]))], trial.gain),
        ([_DELTA, _delta(classes[0], list(map(f.product, classes, entropies)))], trial.delta),
        ([_BOUND, bound], trial.bound),
    )
    sign = ">" if interval.outcome == "accepted" else "≤"
    verdict = f" {sign} ".join(told_apart(trial.gain, trial.bound, sheet.digits))
    sheet.answer(f"cut_{interval.outcome}", verdict=verdict, threshold=cut_text(trial.cut))


def _delta(n_classes: Math, terms: list[Math]) -> Math:
    """Δ, multiplied out: the classes' cost, less the whole's term, plus those of the sides."""
    codes = f.difference(f.power(f.literal("3"), n_classes), f.literal("2"))
    return f.signed_sum(f.logarithm(codes), ("−", terms[0]), ("+", terms[1]), ("+", terms[2]))


def _bound(choices: Math, delta: Math, size: Math) -> Math:
    is_negative = (delta.reading or 0) < 0
    return f.fraction(
        f.total([f.logarithm(choices), f.bracketed(delta) if is_negative else delta]), size
    )
