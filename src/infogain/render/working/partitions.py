"""One split, worked: its branches, their weighted sum, and the score that follows."""

from collections.abc import Sequence

from rich.cells import cell_len

from infogain.render.values import value_text
from infogain.render.working import formulas as f
from infogain.render.working.document import Bullets, Line
from infogain.render.working.formulas import Math
from infogain.render.working.impurity import entropy_sum, impurity, impurity_of, write_impurities
from infogain.render.working.notation import KNOWN, RHO, D, T, side
from infogain.render.working.sheet import Column, Filling, Sheet, cut_text
from infogain.solution.steps import (
    ABOVE,
    AT_MOST,
    OUTSIDE,
    UNKNOWN,
    WITHIN,
    Condition,
    Cut,
    Group,
    Known,
    Measures,
    Partition,
    Penalty,
)

_LONGEST_THRESHOLD = 8
_MOST_VALUES, _WIDEST_RATIO = 8, 73


def condition_line(sheet: Sheet, feature: str, condition: Condition) -> Line:
    if condition.relation == UNKNOWN:
        return sheet.phrase("is_missing", feature=feature)
    if condition.relation == WITHIN:
        return _interval_line(sheet, feature, condition.lower, condition.cut)
    if condition.cut is not None:
        sign = "≤" if condition.relation == AT_MOST else ">"
        return (feature, f" {sign} ", cut_text(condition.cut))
    values = [value_text(value) for value in condition.values[:_MOST_VALUES]]
    equals, is_in = "≠∉" if condition.relation == OUTSIDE else "=∈"
    if len(values) == 1:
        return (feature, f" {equals} ", values[0])
    more = ["…"] if len(condition.values) > _MOST_VALUES else []
    return (feature, f" {is_in} {{{', '.join(values + more)}}}")


def _interval_line(sheet: Sheet, feature: str, lower: Cut | None, upper: Cut | None) -> Line:
    if upper is None:
        if lower is None:
            return sheet.phrase("any_value", feature=feature)
        return (feature, " > ", cut_text(lower))
    return (*([cut_text(lower), " < "] if lower else []), feature, " ≤ ", cut_text(upper))


def group_line(
    sheet: Sheet, feature: str, condition: Condition, name: Math | None, group: Group
) -> Line:
    """Which rows meet a condition, and their classes."""
    rows = name if group.rows is None else sheet.row_set(name, group.rows)
    return sheet.phrase(
        "branch" if rows else "bare_branch",
        condition=condition_line(sheet, feature, condition),
        rows=rows or "",
        counts=sheet.class_counts(group),
    )


def split_symbols(sheet: Sheet, feature: str, cut: Cut | None) -> tuple[Math, ...]:
    """A feature, and its threshold if it has one, as they stand in a formula."""
    name = sheet.notation.feature(feature)
    if cut is None:
        return (name,)
    text = cut_text(cut)
    return name, f.literal(text) if len(text) <= _LONGEST_THRESHOLD else T


def write_known(sheet: Sheet, feature: str, whole: Group, known: Known) -> None:
    """The rows that have a value, their share, and their impurity."""
    size, unknown = sheet.count(known.group.size).text, sheet.count(known.unknown.size).text
    sheet.say("known_rows", feature=feature, size=size, unknown=unknown, known=KNOWN, rho=RHO)
    if known.group.rows is not None:
        sheet.blocks.append(Bullets([sheet.row_set(KNOWN, known.group.rows)]))
    share = f.fraction(f.size_of(KNOWN), f.size_of(D))
    sheet.work(([RHO, share, sheet.share(known.group.size, whole.size)], known.share))
    write_impurities(sheet, [KNOWN], [known.group])


class PartitionWriter:
    def __init__(
        self, sheet: Sheet, feature: str, whole: Group, known: Known | None, partition: Partition
    ) -> None:
        self.sheet, self.notation, self.feature = sheet, sheet.notation, feature
        self.whole, self.known, self.partition = whole, known, partition
        self.measures = partition.measures
        # The rows that the branches share out, and their symbol.
        self.covered, self.rows = (known.group, KNOWN) if known else (whole, D)
        self.split = split_symbols(sheet, feature, partition.cut)
        self.groups = [branch.group for branch in partition.branches]
        self.names = [self._name(n, b.condition) for n, b in enumerate(partition.branches, 1)]

    def write(self, penalty: Penalty | None = None) -> None:
        sheet = self.sheet
        self._write_branches()
        sheet.say("branch_ginis" if sheet.by_gini else "branch_entropies")
        write_impurities(sheet, self.names, self.groups)
        self._write_weighted_sum()
        if not sheet.by_gini:
            self._write_gain()
        elif self.known:
            self._write_gini_gain()
        gain = self.notation.gain(D, *self.split)
        if penalty:
            gain = self._write_penalty(gain, penalty)
        if sheet.by == "gain_ratio":
            self._write_ratio(gain, penalty.measures if penalty else self.measures)

    def _write_branches(self) -> None:
        sheet = self.sheet
        lines = [
            group_line(sheet, self.feature, branch.condition, name, branch.group)
            for name, branch in zip(self.names, self.partition.branches, strict=True)
        ]
        if others := self.partition.other_branches:
            size = sheet.count(others.size).text
            lines.append(sheet.phrase("other_branches", count=others.number, size=size))
        sheet.blocks.append(Bullets(lines))

    def _name(self, number: int, condition: Condition) -> Math:
        if condition.relation in (AT_MOST, ABOVE):
            return side(self.rows, "-" if condition.relation == AT_MOST else "+")
        return self.notation.branch(
            self.rows, "0" if condition.relation == UNKNOWN else str(number)
        )

    def _remaining(self) -> tuple[Math, float]:
        """The impurity that is left after the split."""
        if self.sheet.by_gini:
            return self.notation.gini_index(self.rows, *self.split), self.measures.gini_index
        name = self.notation.conditional_entropy(self.rows, *self.split)
        return name, self.measures.conditional_entropy

    def _write_weighted_sum(self) -> None:
        sheet, others = self.sheet, self.partition.other_branches
        shares = [sheet.share(group.size, self.covered.size) for group in self.groups]
        values = [sheet.figure(impurity_of(sheet, group)) for group in self.groups]
        products = list(map(f.product, shares, values))
        parts = [b.gini_part if sheet.by_gini else b.entropy_part for b in self.partition.branches]
        sheet.say("weigh_ginis" if sheet.by_gini else "weigh_entropies", rows=self.rows)
        self._write_table(shares, values, parts)
        for name, product, part in zip(self.names, products, parts, strict=True):
            sheet.check_rounding(sheet.phrase("contribution_of", name=name), [product], part)

        if others:
            parts.append(others.gini if sheet.by_gini else others.entropy)
            products.append(sheet.figure(parts[-1]))
        name, value = self._remaining()
        chain = [name, self._general_sum(), f.total(products)]
        if len(parts) > 1:
            chain.append(f.total([sheet.figure(part) for part in parts]))
        sheet.work((chain, value))

    def _write_table(
        self, shares: Sequence[Math], values: Sequence[Math], parts: Sequence[float]
    ) -> None:
        sheet = self.sheet
        columns: list[Column] = [
            (sheet.phrase("subset"), "l", self.names),
            *sheet.count_columns(self.groups),
            (sheet.phrase("weight"), "r", [share.text for share in shares]),
            (sheet.phrase("gini" if sheet.by_gini else "entropy"), "r", [v.text for v in values]),
            (sheet.phrase("contribution"), "r", sheet.figures(parts)),
        ]
        if others := self.partition.other_branches:
            last: list[Filling] = [
                sheet.phrase("others", count=others.number),
                *("" for _ in columns[4:]),
                sheet.share(others.size, self.covered.size).text,
                "",
                sheet.figure(others.gini if sheet.by_gini else others.entropy).text,
            ]
            columns = [(*c[:2], [*c[2], cell]) for c, cell in zip(columns, last, strict=True)]
        sheet.table(columns)

    def _general_sum(self) -> Math:
        def weighted(name: Math) -> Math:
            share = f.fraction(f.size_of(name), f.size_of(self.rows))
            return f.beside(share, impurity(self.sheet, name))

        if self.partition.cut is not None:
            return f.total([weighted(name) for name in self.names])
        index = self.notation.index
        return f.summation(index, weighted(self.notation.branch(self.rows, index)))

    def _subtraction(self) -> list[Math]:
        sheet, (name, value) = self.sheet, self._remaining()
        before = sheet.figure(impurity_of(sheet, self.covered))
        return [
            f.difference(impurity(sheet, self.rows), name),
            f.difference(before, sheet.figure(value)),
        ]

    def _write_gain(self) -> None:
        sheet, gain = self.sheet, self.notation.gain(self.rows, *self.split)
        sheet.say("subtract_known" if self.known else "subtract")
        sheet.work(([gain, *self._subtraction()], self.measures.known_gain))
        if self.known:
            sheet.say("discount", rho=RHO)
            figures = f.product(self._rho(), sheet.figure(self.measures.known_gain))
            chain = [self.notation.gain(D, *self.split), f.product(RHO, gain), figures]
            sheet.work((chain, self.measures.gain))

    def _write_gini_gain(self) -> None:
        symbols, figures = map(f.bracketed, self._subtraction())
        self.sheet.say("discount_gini", rho=RHO)
        name = self.notation.gini_gain(D, *self.split)
        chain = [name, f.product(RHO, symbols), f.product(self._rho(), figures)]
        self.sheet.work((chain, self.measures.gini_gain))

    def _rho(self) -> Math:
        return self.sheet.share(self.covered.size, self.whole.size)

    def _write_penalty(self, gain: Math, penalty: Penalty) -> Math:
        sheet, reduced = self.sheet, self.notation.reduced_gain(D, *self.split)
        n_cuts = sheet.count(penalty.n_cuts)
        cost = f.fraction(f.logarithm(n_cuts), sheet.count(self.whole.size))
        sheet.say("penalty", count=n_cuts.text)
        symbols = f.difference(gain, f.fraction(f.logarithm(n_cuts), f.size_of(D)))
        figures = f.difference(sheet.figure(self.measures.gain), cost)
        sheet.work(([reduced, symbols, figures], penalty.measures.gain))
        return reduced

    def _write_ratio(self, gain: Math, measures: Measures) -> None:
        sheet, notation = self.sheet, self.notation
        groups = [*self.groups, *([self.known.unknown] if self.known else [])]
        shares = [sheet.share(group.size, self.whole.size) for group in groups]
        more = [f.DOTS] if self.partition.other_branches else []
        spread = notation.split_information(*self.split)
        sheet.say("split_information", name=spread)
        if self.known:
            sheet.add("unknown_branch")
        sheet.work(([spread, entropy_sum(shares, more)], measures.split_information))
        ratio = notation.gain_ratio(D, *self.split)
        if not measures.split_information:
            sheet.say("no_ratio")
            sheet.work(([ratio], measures.gain_ratio))
            return
        figures = f.fraction(sheet.figure(measures.gain), sheet.figure(measures.split_information))
        symbols = f.fraction(gain, spread)
        # A fraction cannot be broken across lines, and the words above say the same.
        fits = cell_len(ratio.text + symbols.text) <= _WIDEST_RATIO
        sheet.work(([ratio, *[symbols] * fits, figures], measures.gain_ratio))
