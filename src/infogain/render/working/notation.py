"""The symbols of Zhou's *Machine Learning* and of Li's *Statistical Learning Methods*."""

from dataclasses import dataclass

from rich.cells import cell_len

from infogain.render.working import formulas as f
from infogain.render.working.formulas import Math, symbol

D, KNOWN, T = symbol("D"), symbol("D̃", r"\tilde D"), symbol("t")
RHO, P = symbol("ρ", r"\rho"), f.lowered(symbol("p"), "k")

_LONGEST_NAME = 14


def upright(name: str) -> Math:
    return symbol(name, r"\mathrm{" + name.replace("_", r"\_") + "}")


def side(rows: Math, sign: str) -> Math:
    """The rows at or below a threshold (-), or above it (+)."""
    return Math(f.raised(rows, sign).text, f"{rows.tex}_t^{{{sign}}}", 2)


@dataclass(frozen=True)
class Notation:
    """`split` is a feature, and then perhaps a threshold."""

    li: bool

    @property
    def any_feature(self) -> Math:
        return symbol("A" if self.li else "a")

    @property
    def index(self) -> str:
        """What counts the branches."""
        return "i" if self.li else "v"

    def feature(self, name: str) -> Math:
        """A short, plain name stands in formulas; any other is given a letter."""
        is_plain = all(c.isascii() or "一" <= c <= "鿿" for c in name) and name.isalnum()
        fits = is_plain and not name.isdecimal() and cell_len(name) <= _LONGEST_NAME
        return f.literal(name) if fits else self.any_feature

    def branch(self, rows: Math, index: str) -> Math:
        return f.lowered(rows, index) if self.li else f.raised(rows, index)

    def entropy(self, rows: Math) -> Math:
        return f.call(symbol("H") if self.li else upright("Ent"), rows)

    def conditional_entropy(self, rows: Math, *split: Math) -> Math:
        given = f.compose("@|@", r"@ \mid @", rows, split[0])
        return f.call(symbol("H") if self.li else upright("Ent"), given, *split[1:])

    def gain(self, rows: Math, *split: Math) -> Math:
        return f.call(symbol("g") if self.li else upright("Gain"), rows, *split)

    def reduced_gain(self, rows: Math, *split: Math) -> Math:
        name = f.compose("@′", r"@^{\prime}", symbol("g") if self.li else upright("Gain"))
        return f.call(name, rows, *split)

    def split_information(self, *split: Math) -> Math:
        return f.call(symbol("H_A"), D) if self.li else f.call(upright("IV"), *split)

    def gain_ratio(self, rows: Math, *split: Math) -> Math:
        return f.call(symbol("g_R") if self.li else upright("Gain_ratio"), rows, *split)

    def gini(self, rows: Math) -> Math:
        return f.call(upright("Gini"), rows)

    def gini_index(self, rows: Math, *split: Math) -> Math:
        return f.call(upright("Gini" if self.li else "Gini_index"), rows, *split)

    def gini_gain(self, rows: Math, *split: Math) -> Math:
        return f.call(symbol("ΔGini", r"\Delta\mathrm{Gini}"), rows, *split)
