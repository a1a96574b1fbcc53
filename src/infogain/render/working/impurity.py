"""The entropy or Gini value of a set of rows, written out."""

from collections.abc import Sequence
from functools import partial

from infogain.render.working import formulas as f
from infogain.render.working.formulas import Math
from infogain.render.working.notation import D, P
from infogain.render.working.sheet import Column, Sheet
from infogain.solution.steps import ClassStep, Group


def write_class(sheet: Sheet, step: ClassStep) -> None:
    sheet.section("class_gini" if sheet.by_gini else "class_entropy")
    sheet.say("all_rows", D=D, size=sheet.count(step.whole.size).text)
    if sheet.summary.weighted:
        sheet.add("weighted")
    if step.identifier is not None:
        sheet.add("rows_by_identifier", identifier=step.identifier)
    elif step.whole.rows is not None:
        sheet.add("rows_by_number")
    _define_impurity(sheet)
    _write_terms(sheet, step.whole)
    if sheet.by_gini:
        write_impurities(sheet, [D], [step.whole])
        return
    chain, value = _entropy_working(sheet, D, step.whole)
    if len(parts := _entropy_terms(step.whole)) > 1:
        chain.append(f.total([sheet.figure(part) for part in parts]))
    sheet.work((chain, value))


def _define_impurity(sheet: Sheet) -> None:
    sheet.say("define_gini" if sheet.by_gini else "define_entropy", p=P, k=f.symbol("k"), D=D)
    if sheet.by_gini:
        formula = f.difference(f.literal("1"), f.summation("k", f.squared(P)))
    else:
        formula = f.summation("k", f.p_log_p(P), "−")
    sheet.define([impurity(sheet, D), formula])


def impurity(sheet: Sheet, rows: Math) -> Math:
    return sheet.notation.gini(rows) if sheet.by_gini else sheet.notation.entropy(rows)


def impurity_of(sheet: Sheet, group: Group) -> float:
    return group.gini if sheet.by_gini else group.entropy


def write_impurities(sheet: Sheet, names: Sequence[Math], groups: Sequence[Group]) -> None:
    if sheet.by_gini:
        sheet.work(*map(partial(_gini_working, sheet), names, groups))
    else:
        write_entropies(sheet, names, groups)


def write_entropies(sheet: Sheet, names: Sequence[Math], groups: Sequence[Group]) -> None:
    sheet.work(*map(partial(_entropy_working, sheet), names, groups))
    _state_zero_convention(sheet, groups)


def _gini_working(sheet: Sheet, rows: Math, group: Group) -> tuple[list[Math], float]:
    squares = [f.squared(sheet.share(term.count, group.size)) for term in group.terms]
    more = [f.DOTS] if group.other_classes else []
    return [sheet.notation.gini(rows), f.difference(f.literal("1"), *squares, *more)], group.gini


def _entropy_working(sheet: Sheet, rows: Math, group: Group) -> tuple[list[Math], float]:
    shares = [sheet.share(term.count, group.size) for term in group.terms]
    more = [f.DOTS] if group.other_classes else []
    return [sheet.notation.entropy(rows), entropy_sum(shares, more)], group.entropy


def entropy_sum(shares: Sequence[Math], more: Sequence[Math]) -> Math:
    return f.bracketed(f.total([*map(f.p_log_p, shares), *more]), "−")


def _entropy_terms(group: Group) -> list[float]:
    return [part.entropy for part in (*group.terms, group.other_classes) if part]


def _write_terms(sheet: Sheet, group: Group) -> None:
    others = group.other_classes
    names = [(sheet.class_name(term.label),) for term in group.terms]
    more = [sheet.phrase("other_classes", count=others.number)] if others else []
    sizes = [term.count for term in group.terms] + ([others.size] if others else [])
    columns: list[Column] = [
        (sheet.phrase("class"), "l", [*names, *more]),
        (sheet.phrase("size"), "r", [sheet.count(size).text for size in sizes]),
        (P, "r", [sheet.share(size, group.size).text for size in sizes]),
    ]
    if not sheet.by_gini:
        term = f.compose("−@", "-@", f.p_log_p(P))
        columns.append((term, "r", sheet.figures(_entropy_terms(group))))
    sheet.table(columns)


def _state_zero_convention(sheet: Sheet, groups: Sequence[Group]) -> None:
    if any(term.count == 0 for group in groups for term in group.terms):
        zero = f.literal("0")
        sheet.note("zero_convention", rule=f.relation(f.p_log_p(zero), "=", zero))
