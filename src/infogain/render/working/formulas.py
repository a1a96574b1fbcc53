"""Formulas, each built at once for a terminal and for TeX.

The TeX keeps to what LaTeX, MathJax, KaTeX, latex2mathml and Pandoc all read, and avoids what
Markdown would alter first: a backslash before punctuation, `|`, `*` and `}_`.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rich.cells import cell_len

from infogain.render.values import count_text, fixed

_SIGNS = {"−": "-", "×": r"\times"}
_RAISED = str.maketrans("0123456789+-vk", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵛᵏ")
_LOWERED = str.maketrans("0123456789ikv", "₀₁₂₃₄₅₆₇₈₉ᵢₖᵥ")
_DECIMAL = re.compile(r"-?\d+(\.\d+)?")
# A bracket that must match its content in height cannot be broken across lines.
_WIDEST_UNBROKEN = 40
_LARGEST_EXPONENT = 500
_PLAIN_COUNTS = (1e-6, 1e12)


@dataclass(frozen=True)
class Math:
    text: str
    tex: str
    width: float  # when typeset, roughly, in digits
    reading: float | None = None  # what a reader gets from the figures as they are shown
    parts: tuple["Math", ...] = ()  # the same formula in pieces, between which a line may break

    def after(self, sign: str) -> "Math":
        """With a sign in front, as it stands in a sum or a chain."""
        tex = f"{{}} {_SIGNS.get(sign, sign)} {self.tex}"
        return Math(f"{sign} {self.text}", tex, self.width + 2)


def symbol(text: str, tex: str | None = None) -> Math:
    return Math(text, text if tex is None else tex, cell_len(text))


def compose(text: str, tex: str, *pieces: Math, reading: float | None = None) -> Math:
    """Fill the `@` marks of both templates with `pieces`, in order."""

    def fill(template: str, fillings: list[str]) -> str:
        return "".join(a + b for a, b in zip(template.split("@"), [*fillings, ""], strict=True))

    width = cell_len(text) + sum(piece.width - 1 for piece in pieces)
    texts, texs = [p.text for p in pieces], [p.tex for p in pieces]
    return Math(fill(text, texts), fill(tex, texs), width, reading)


DOTS = symbol("…", r"\cdots")


def literal(text: str) -> Math:
    """A number, a date, or a name of letters and digits."""
    if _DECIMAL.fullmatch(text):
        return Math(text.replace("-", "−"), text, len(text), float(text))
    return symbol(text, rf"\text{{{text}}}")


def figure(value: float, digits: int) -> Math:
    return literal(fixed(value, digits))


def count(rows: float, digits: int = 3) -> Math:
    """A number of rows. However light they are, they do not show as none."""
    if rows and not _PLAIN_COUNTS[0] <= rows < _PLAIN_COUNTS[1]:
        return literal(f"{rows:.{digits}e}")
    if 0 < rows < 0.01:
        digits -= 1 + math.floor(math.log10(rows))
    text = count_text(rows, digits).replace(",", "")
    return literal(text.rstrip("0").rstrip(".") if "." in text else text)


def raised(base: Math, index: str) -> Math:
    return compose("@" + index.translate(_RAISED), f"@^{{{index}}}", base)


def lowered(base: Math, index: str) -> Math:
    return compose("@" + index.translate(_LOWERED), f"@_{{{index}}}", base)


def call(name: Math, *arguments: Math) -> Math:
    marks = ", ".join("@" * len(arguments))
    return compose(f"@({marks})", f"@({marks})", name, *arguments)


def size_of(rows: Math) -> Math:
    return compose("|@|", r"\lvert @\rvert", rows)


def relation(left: Math, sign: str, right: Math) -> Math:
    return compose(f"@ {sign} @", f"@ {_SIGNS.get(sign, sign)} @", left, right)


def fraction(above: Math, below: Math) -> Math:
    reading = None
    if above.reading is not None and below.reading:
        reading = above.reading / below.reading
    text = "/".join("(@)" if s.parts or s.text.startswith("log") else "@" for s in (above, below))
    quotient = compose(text, r"\frac{@}{@}", above, below, reading=reading)
    return replace(quotient, width=max(above.width, below.width) + 1)


def product(left: Math, right: Math) -> Math:
    reading = None
    if left.reading is not None and right.reading is not None:
        reading = left.reading * right.reading
    if right.parts:
        return _in_parts((relation(left, "×", right.parts[0]), *right.parts[1:]), reading)
    return replace(relation(left, "×", right), reading=reading)


def beside(left: Math, right: Math) -> Math:
    """A product of symbols, which needs no sign on paper."""
    return compose("@·@", "@ @", left, right)


def logarithm(of: Math) -> Math:
    reading = math.log2(of.reading) if of.reading else None
    tex = r"\log_2(@)" if of.parts else r"\log_2 @"
    return compose("log₂(@)" if "/" in of.text or of.parts else "log₂@", tex, of, reading=reading)


def p_log_p(share: Math) -> Math:
    log = logarithm(share)
    reading = None if share.reading is None else share.reading * (log.reading or 0.0)
    return replace(beside(share, log), reading=reading)


def squared(base: Math) -> Math:
    return power(bracketed(base) if "/" in base.text else base, literal("2"))


def power(base: Math, exponent: Math) -> Math:
    reading = None
    if base.reading is not None and (exponent.reading or math.inf) < _LARGEST_EXPONENT:
        reading = base.reading ** (exponent.reading or 0)
    return replace(raised(base, exponent.text), reading=reading)


def signed_sum(first: Math, *others: tuple[str, Math]) -> Math:
    """`first`, then each other term after its sign, + or −."""
    if not others:
        return first
    parts = (first, *(term.after(sign) for sign, term in others))
    readings = [(sign, term.reading) for sign, term in (("+", first), *others)]
    signed = [r if sign == "+" else -r for sign, r in readings if r is not None]
    return _in_parts(parts, math.fsum(signed) if len(signed) == len(parts) else None)


def total(terms: Sequence[Math]) -> Math:
    return signed_sum(terms[0], *(("+", term) for term in terms[1:]))


def difference(left: Math, *others: Math) -> Math:
    return signed_sum(left, *(("−", other) for other in others))


def bracketed(inner: Math, sign: str = "") -> Math:
    """In brackets, and negated if `sign` is −."""
    reading = -inner.reading if sign and inner.reading is not None else inner.reading
    minus = _SIGNS.get(sign, "")
    if inner.width <= _WIDEST_UNBROKEN or not inner.parts:
        return compose(f"{sign}(@)", rf"{minus}\left(@\right)", inner, reading=reading)
    first, *middle, last = inner.parts
    opened = compose(f"{sign}(@", rf"{minus}\biggl(@", first)
    return _in_parts((opened, *middle, compose("@)", r"@\biggr)", last)), reading)


def summation(index: str, term: Math, sign: str = "") -> Math:
    text = f"{sign}Σ{index.translate(_LOWERED)} @"
    return compose(text, rf"{_SIGNS.get(sign, '')}\sum_{{{index}}} @", term)


def _in_parts(parts: tuple[Math, ...], reading: float | None) -> Math:
    text = " ".join(part.text for part in parts)
    return Math(text, tex_of(parts), sum(part.width + 1 for part in parts), reading, parts)


def tex_of(parts: Sequence[Math]) -> str:
    """Pieces on one line. Only the first needs the empty group that keeps a sign's spacing."""
    return " ".join([parts[0].tex, *(part.tex.removeprefix("{} ") for part in parts[1:])])
