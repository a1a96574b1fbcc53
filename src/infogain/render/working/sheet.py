"""The sheet on which a solution is written: its wording, its rounding, and the blocks so far."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from math import isclose
from string import Formatter

from rich.cells import cell_len

from infogain.language import resolve_language
from infogain.render.catalogue import Catalogue
from infogain.render.values import MOST_DIGITS, fixed, threshold_text, value_text
from infogain.render.working import formulas as f
from infogain.render.working.document import (
    Answer,
    Block,
    Equations,
    Heading,
    Line,
    Note,
    Paragraph,
    Span,
    Table,
)
from infogain.render.working.formulas import Math
from infogain.render.working.notation import Notation
from infogain.solution.result import Solution
from infogain.solution.samples import FEW_CLASSES
from infogain.solution.steps import Cut, Excerpt, Group, Item, Row

Filling = Span | Line | int
Column = tuple[Filling, str, Sequence[Filling]]  # a header, l or r, and the cells

_TOPICS = ("working", "working_bins", "working_trees")
_EXTRA_DIGITS = 3
_WIDEST_CLASS_NAMES, _MOST_PARTS = 28, 1000


def as_line(filling: Filling) -> Line:
    if isinstance(filling, int):
        return (f"{filling:,}",)
    return filling if isinstance(filling, tuple) else (filling,)


def cut_text(cut: Cut) -> str:
    return threshold_text(cut.threshold, cut.neighbours)


class Sheet:
    def __init__(self, solution: Solution) -> None:
        self.summary, self.digits, self.by = solution.summary, solution.digits, solution.by
        self.by_gini = solution.by == "gini"
        self.notation = Notation(li=solution.notation == "li")
        self.blocks: list[Block] = []
        self.level = 1  # of the next step's heading
        self.lang = resolve_language(solution.lang)
        self._catalogues = [Catalogue(topic, self.lang) for topic in _TOPICS]
        terms = self._template("li_terms").split() if self.notation.li else []
        self._terms = [term.split("=") for term in terms]
        self._said: set[str] = set()
        self.numbered = True
        self._sections = 0
        self.title = self.phrase(f"title_{self.by}")

    def _template(self, key: str) -> str:
        for catalogue in self._catalogues:
            with suppress(KeyError):
                return catalogue.template(key)
        raise KeyError(key)

    def phrase(self, key: str, /, **fillings: Filling) -> Line:
        """A phrase of the catalogue, whose blanks may take formulas."""
        template = self._template(key)
        for zhou, li in self._terms:
            template = template.replace(zhou, li)
        spans: list[Span] = []
        for words, blank, _, _ in Formatter().parse(template):
            spans += [words, *(as_line(fillings[blank]) if blank else ())]
        return tuple(filter(None, spans))

    def first_time(self, topic: str) -> bool:
        """Whether a definition is still due. Asking settles it."""
        is_new = topic not in self._said
        self._said.add(topic)
        return is_new

    def section(self, key: str, /, **fillings: Filling) -> None:
        number: Line = ()
        if self.numbered:
            self._sections += 1
            number = (f"{self._sections}. ",)
        self.blocks.append(Heading((*number, *self.phrase(key, **fillings)), self.level))

    def subsection(self, key: str, /, **fillings: Filling) -> None:
        self.blocks.append(Heading(self.phrase(key, **fillings), self.level + 1))

    def say(self, key: str, /, **fillings: Filling) -> None:
        self.blocks.append(Paragraph(self.phrase(key, **fillings)))

    def add(self, key: str, /, **fillings: Filling) -> None:
        """One more sentence in the last paragraph or note."""
        last = self.blocks[-1]
        assert isinstance(last, Paragraph | Note | Answer)
        line = (*last.line, *self.phrase("space"), *self.phrase(key, **fillings))
        self.blocks[-1] = type(last)(line)

    def note(self, key: str, /, **fillings: Filling) -> None:
        self.blocks.append(Note(self.phrase(key, **fillings)))

    def answer(self, key: str, /, **fillings: Filling) -> None:
        self.blocks.append(Answer(self.phrase(key, **fillings)))

    def define(self, *chains: Sequence[Math]) -> None:
        self.blocks.append(Equations(chains))

    def work(self, *workings: tuple[Sequence[Math], float]) -> None:
        """Chains of expressions that each end in a true value, noting where rounding misleads."""
        self.define(*([*chain, self.figure(value)] for chain, value in workings))
        for chain, value in workings:
            self.check_rounding(chain[0], chain[1:], value)

    def check_rounding(self, name: Filling, sides: Sequence[Math], value: float) -> None:
        true = fixed(value, self.digits)
        readings = [fixed(s.reading, self.digits) for s in sides if s.reading is not None]
        if wrong := [reading for reading in dict.fromkeys(readings) if reading != true]:
            finer = fixed(value, min(self.digits + _EXTRA_DIGITS, MOST_DIGITS))
            shown = self.joined(wrong, "or")
            self.note("rounding", name=name, shown=shown, finer=finer, true=true)

    def table(self, columns: Sequence[Column], marked: int | None = None) -> None:
        """A table of those columns that are not empty."""
        header, align, cells = zip(*(c for c in columns if any(c[2])), strict=True)
        rows = [list(map(as_line, row)) for row in zip(*cells, strict=True)]
        self.blocks.append(Table(list(map(as_line, header)), rows, "".join(align), marked))

    def figure(self, value: float) -> Math:
        return f.figure(value, self.digits)

    def figures(self, values: Sequence[float]) -> list[str]:
        return [fixed(value, self.digits) for value in values]

    def count(self, rows: float) -> Math:
        return f.count(rows, max(self.digits, 3))

    def share(self, part: float, whole: float) -> Math:
        return f.fraction(self.count(part), self.count(whole))

    def class_name(self, label: int) -> str:
        return value_text(self.summary.classes[label])

    def joined(self, items: Sequence[Filling], separator: str = "comma") -> Line:
        between = self.phrase(separator)
        return tuple(span for item in items for span in (*between, *as_line(item)))[len(between) :]

    def set_of(self, items: Excerpt[Item], text_of: Callable[[Item], str]) -> Line:
        gap = ["…"] if items.left_out else []
        listed = ", ".join([*map(text_of, items.first), *gap, *map(text_of, items.last)])
        remark = self.phrase("left_out", count=items.left_out) if items.left_out else ()
        return ("{" + listed + "}", *remark)

    def row_set(self, name: Math | None, rows: Excerpt[Row]) -> Line:
        def text_of(row: Row) -> str:
            weight = "" if row.weight == 1 else f" (×{self._weight_text(row.weight)})"
            return value_text(row.name) + weight

        listed = self.set_of(rows, text_of)
        return (name, " = ", *listed) if name else listed

    def _weight_text(self, weight: float) -> str:
        """A part of a row as the books write it: 7/15, not 0.467."""
        decimal, ratio = self.count(weight), Fraction(weight).limit_denominator(_MOST_PARTS)
        is_nicer = decimal.reading != weight and ratio.denominator > 1 and isclose(ratio, weight)
        return str(ratio) if is_nicer else decimal.text

    def class_counts(self, group: Group) -> Line:
        counts: list[Filling] = [
            self.phrase(
                "class_count", name=self.class_name(t.label), count=self.count(t.count).text
            )
            for t in group.terms
        ]
        return self.joined(counts + (["…"] if group.other_classes else []))

    def count_columns(self, groups: Sequence[Group]) -> list[Column]:
        """A column of counts for each class, if there are few, or else one for their sum."""
        names = list(map(value_text, self.summary.classes[: FEW_CLASSES + 1]))
        if len(names) > FEW_CLASSES or cell_len("".join(names)) > _WIDEST_CLASS_NAMES:
            return [(self.phrase("size"), "r", [self.count(g.size).text for g in groups])]
        return [
            (name, "r", [self.count(group.terms[k].count).text for group in groups])
            for k, name in enumerate(names)
        ]
