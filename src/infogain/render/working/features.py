"""The sections on one feature, and the comparison of all."""

from collections.abc import Sequence

from infogain.data.columns import NUMERIC
from infogain.render.summaries import listing
from infogain.render.values import fixed, value_text
from infogain.render.working import formulas as f
from infogain.render.working.document import Bullets, Line
from infogain.render.working.formulas import Math
from infogain.render.working.impurity import impurity
from infogain.render.working.notation import KNOWN, D, T, side
from infogain.render.working.partitions import PartitionWriter, write_known
from infogain.render.working.sheet import Column, Sheet, cut_text
from infogain.solution.steps import UNKNOWN, ComparisonStep, CutStep, Measures, Result, ValueStep

_CANDIDATES = f.symbol("T")


def write_values(sheet: Sheet, step: ValueStep) -> None:
    partition, feature = step.partition, step.feature
    open_feature(sheet, feature, step.kind)
    if not partition.branches:
        sheet.answer("all_missing", feature=feature)
        return
    if step.known:
        write_known(sheet, feature, step.whole, step.known)
    n_values = sum(branch.condition.relation != UNKNOWN for branch in partition.branches)
    others, rows = partition.other_branches, KNOWN if step.known else D
    if others:
        sheet.say("many_values", feature=feature, count=n_values + others.number, shown=n_values)
    elif step.grouped:
        sheet.say("grouped_values", feature=feature, rows=rows)
    elif n_values > 1:
        sheet.say("values", feature=feature, count=n_values, rows=rows)
    else:
        sheet.say("no_cut" if step.kind == NUMERIC else "one_value", feature=feature)
    if n_values < len(partition.branches):
        sheet.add("separate")
    PartitionWriter(sheet, feature, step.whole, step.known, partition).write()
    score = score_line(sheet, feature, partition.measures, discounted=step.known is not None)
    sheet.answer("feature_answer", score=score)


def write_cuts(sheet: Sheet, step: CutStep) -> None:
    open_feature(sheet, step.feature, NUMERIC)
    if step.known:
        write_known(sheet, step.feature, step.whole, step.known)
    _write_candidate_set(sheet, step)
    if sheet.first_time("cuts"):
        _define_cuts(sheet)
    for partition in step.worked:
        assert partition.cut is not None
        threshold = cut_text(partition.cut)
        sheet.subsection("cut_at", t=f.relation(T, "=", f.literal(threshold)))
        if step.asked is not None:
            asked = value_text(step.asked)
            key = "shortened" if _is_shortened(asked, partition.cut.threshold) else "not_candidate"
            sheet.note(key, asked=asked, threshold=threshold)
        if partition.branches[-1].condition.relation == UNKNOWN:
            sheet.say("separate")
        PartitionWriter(sheet, step.feature, step.whole, step.known, partition).write(step.penalty)
    _write_candidates(sheet, step)


def write_comparison(sheet: Sheet, step: ComparisonStep) -> None:
    sheet.section("comparison")
    results = step.results
    discounted = any(result.measures.known_share < 1 for result in results)
    sheet.say(f"compare_{_order(sheet, discounted)}")
    if step.average_gain is not None:
        sheet.add("average_gain", average=sheet.figure(step.average_gain).text)
    if step.n_worked < sum(not result.identifier for result in results):
        sheet.add("best_worked", count=step.n_worked)
    marks = [_mark(sheet, result, step.winners) for result in results]
    columns = _result_columns(sheet, results)
    sheet.table([*columns, ("", "l", marks)], marked=0 if step.winners else None)
    if step.n_features > len(results):
        sheet.note("features_left_out", count=step.n_features - len(results))
    if any(result.identifier for result in results):
        sheet.note("identifiers")
    if not step.winners:
        sheet.answer("no_winner")
        return
    if len(step.winners) > 1:
        sheet.say("tied_features", features=listing(step.winners, sheet.lang))
    best = results[0]
    score = score_line(sheet, best.feature, best.measures, discounted=discounted)
    sheet.answer(f"winner_{_order(sheet, discounted)}", feature=best.feature, score=score)
    if best.cut:
        sheet.add("winner_cut", threshold=cut_text(best.cut))


def _result_columns(sheet: Sheet, results: Sequence[Result]) -> list[Column]:
    measures = [result.measures for result in results]
    discounted = any(m.known_share < 1 for m in measures)
    return [
        (sheet.phrase("feature"), "l", [(result.feature,) for result in results]),
        (sheet.phrase("kind"), "l", [sheet.phrase(result.kind) for result in results]),
        (sheet.phrase("threshold"), "r", [cut_text(r.cut) if r.cut else "" for r in results]),
        *_score_columns(sheet, measures, discounted, with_ratio=sheet.by == "gain_ratio"),
    ]


def score_line(sheet: Sheet, feature: str, measures: Measures, *, discounted: bool) -> Math:
    """The figure by which a feature is judged, after its symbol."""
    order = _order(sheet, discounted)
    name = getattr(sheet.notation, order)(D, sheet.notation.feature(feature))
    return f.relation(name, "=", sheet.figure(getattr(measures, order)))


def _order(sheet: Sheet, discounted: bool) -> str:
    """Gini indexes of different sets of rows cannot be compared, but the falls to them can."""
    if sheet.by_gini:
        return "gini_gain" if discounted else "gini_index"
    return sheet.by


def open_feature(sheet: Sheet, feature: str, kind: str) -> None:
    sheet.section(f"{kind}_feature", feature=feature)
    if (letter := sheet.notation.feature(feature)) == sheet.notation.any_feature:
        sheet.say("letter", feature=feature, letter=letter)


def _mark(sheet: Sheet, result: Result, winners: Sequence[str]) -> Line:
    if result.feature in winners:
        return sheet.phrase("best" if result.feature == winners[0] else "tied")
    if result.identifier or result.below_average:
        return sheet.phrase("identifier" if result.identifier else "below_average")
    return ()


def _score_columns(
    sheet: Sheet, measures: Sequence[Measures], discounted: bool, *, with_ratio: bool = False
) -> list[Column]:
    if sheet.by_gini:
        names = ["gini_index", *["gini_gain"] * discounted]
    else:
        names = ["gain", *["split_information", "gain_ratio"] * with_ratio]
    return [
        (sheet.phrase(f"column_{name}"), "r", sheet.figures([getattr(m, name) for m in measures]))
        for name in names
    ]


def _write_candidate_set(sheet: Sheet, step: CutStep) -> None:
    if step.values is not None:
        sheet.say("sorted_values", feature=step.feature, count=len(step.values))
        sheet.blocks.append(Bullets([sheet.set_of(step.values, value_text)]))
    sheet.say("candidate_set", count=len(step.cuts))
    if step.values is not None:
        sheet.blocks.append(Bullets([(_CANDIDATES, " = ", *sheet.set_of(step.cuts, cut_text))]))


def _define_cuts(sheet: Sheet) -> None:
    notation, feature = sheet.notation, sheet.notation.any_feature
    sides = [side(D, "-"), side(D, "+")]
    weighted = [
        f.beside(f.fraction(f.size_of(rows), f.size_of(D)), impurity(sheet, rows)) for rows in sides
    ]
    if sheet.by_gini:
        score, extreme, formula = notation.gini_index, "min", f.total(weighted)
    else:
        score, extreme, formula = notation.gain, "max", f.difference(impurity(sheet, D), *weighted)
    over = f.compose(
        f"{extreme} @,  t ∈ T", rf"\{extreme}_{{t \in T}} @", at_cut := score(D, feature, T)
    )
    key = "define_cuts_gini" if sheet.by_gini else "define_cuts"
    sheet.say(key, t=T, T=_CANDIDATES, left=sides[0], right=sides[1])
    sheet.define([score(D, feature), over], [at_cut, formula])


def _write_candidates(sheet: Sheet, step: CutStep) -> None:
    candidates, best = step.candidates, step.best
    rows, discounted = KNOWN if step.known else D, step.known is not None
    sheet.subsection("all_candidates")
    if left_out := len(step.cuts) - len(candidates):
        sheet.say("some_candidates", count=len(step.cuts), left_out=left_out)
    else:
        sheet.say("every_candidate")
    if not all(candidate.allowed for candidate in candidates):
        sheet.add("least_side", size=sheet.count(step.least_side).text)
    marks = [
        sheet.phrase("best" if c.best else "tied" if c.tied else "too_few")
        if c.best or c.tied or not c.allowed
        else ""
        for c in candidates
    ]
    columns: list[Column] = [
        (sheet.phrase("number"), "r", [c.number for c in candidates]),
        (T, "r", [cut_text(c.cut) for c in candidates]),
        *(
            (f.size_of(side(rows, sign)), "r", [sheet.count(c.sizes[n]).text for c in candidates])
            for n, sign in enumerate("-+")
        ),
        *_score_columns(sheet, [c.measures for c in candidates], discounted),
        ("", "l", marks),
    ]
    sheet.table(columns, marked=[c.best for c in candidates].index(True))
    if any(candidate.tied for candidate in candidates):
        sheet.note("tied_cuts")
    score = score_line(sheet, step.feature, (step.penalty or best).measures, discounted=discounted)
    key = "best_cut_penalised" if step.penalty else f"best_cut_{sheet.by}"
    sheet.answer(key, threshold=cut_text(best.cut), score=score)


def _is_shortened(asked: str, threshold: object) -> bool:
    """Whether a book could have printed the threshold so, by cutting it off or rounding it."""
    if not isinstance(threshold, float) or "." not in asked:
        return False
    decimals = len(asked.partition(".")[2])
    return decimals > 1 and (
        value_text(threshold).startswith(asked) or fixed(threshold, decimals) == asked
    )
