"""Numbers, thresholds and users' values as text. Every output format starts from these."""

import html
import re
import unicodedata
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

import numpy as np

from infogain.arrays import Array
from infogain.errors import InputError, check_whole
from infogain.files.durations import duration_text

MOST_DIGITS = 15
_SHORT_THRESHOLD = 12
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]|~#!]|(?<=:)/|(?<=www)\.|@")
# Controls and line breaks, and the marks that reverse the text that follows them.
_UNPRINTABLE = {"Cc", "Cs", "Zl", "Zp"}
_DIRECTION_MARKS = {*map(chr, range(0x202A, 0x202F)), *map(chr, range(0x2066, 0x206A))}


def check_digits(digits: int) -> None:
    check_whole("digits", digits, least=0)
    if digits > MOST_DIGITS:
        raise InputError(f"digits must be at most {MOST_DIGITS}, not {digits}")


def fixed(value: float, digits: int) -> str:
    """Rounded half up, as on paper, and never as -0."""
    paper = Context(prec=400, rounding=ROUND_HALF_UP)
    rounded = paper.quantize(Decimal(f"{value:.15g}"), Decimal(1).scaleb(-digits))
    return f"{rounded.copy_abs() if rounded.is_zero() else rounded:f}"


def told_apart(first: float, second: float, digits: int) -> tuple[str, str]:
    """Two numbers to so many decimals, or to as many more as show that they differ."""
    pairs = [(fixed(first, n), fixed(second, n)) for n in range(digits, MOST_DIGITS + 1)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])


def count_text(count: float, digits: int = 2) -> str:
    """A number of rows: whole if it is, otherwise to so many decimals."""
    if abs(count - round(count)) < 1e-9:
        return f"{round(count):,}"
    return f"{Decimal(fixed(count, digits)):,f}"


def percent(share: float) -> str:
    """A share that shows as 0% or 100% only if it is."""
    if 0 < share < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < share < 1 else f"{fixed(100 * share, 1)}%"


def value_text(value: Any) -> str:
    """A category, class or threshold in full: read back, it is the same value."""
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, unit="auto")).replace("T", " ")
    if isinstance(value, np.timedelta64):
        return duration_text(value)
    if isinstance(value, float | np.floating):
        return repr(float(value)).removesuffix(".0")
    return str(value)


def threshold_text(threshold: Any, neighbours: Array | None = None) -> str:
    """A threshold, shortened only as far as it still lies between its two `neighbours`."""
    text = value_text(threshold)
    if isinstance(threshold, float) and neighbours is not None and len(text) > _SHORT_THRESHOLD:
        lower, upper = neighbours.tolist()
        shorter = (float(f"{threshold:.{digits}g}") for digits in range(6, 18))
        return value_text(next((t for t in shorter if lower < t < upper), threshold))
    return text


def printable(text: str) -> str:
    """Users' text on one line, with no code that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(ascii(mark)[1:-1] if _is_unprintable(mark) else mark for mark in text)


def _is_unprintable(mark: str) -> bool:
    return unicodedata.category(mark) in _UNPRINTABLE or mark in _DIRECTION_MARKS


def html_text(text: str) -> str:
    # A notebook would read what stands between two bare dollar signs as a formula.
    return html.escape(printable(text)).replace("$", "<span>$</span>")


def markdown_text(text: str) -> str:
    escaped = _MARKDOWN_SPECIAL.sub(r"\\\g<0>", printable(text))
    return html.escape(escaped, quote=False).replace("$", r"\$")
