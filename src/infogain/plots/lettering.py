"""Making text fit. Widths are in points, in the fonts of the picture being drawn."""

import re
from typing import Any

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from rich.cells import cell_len, set_cell_size

from infogain.render.values import count_text, printable, value_text

_LONGEST_NAME, _LONGEST_NUMBER = 30, 12
# Four decimals, not counting the zeros that follow "0.".
_LEADING_DIGITS = re.compile(r"(^-?0\.0*\d{4}|\.\d{4})\d{2,}")
# A word, or one Chinese character, with the punctuation that must not begin a line.
_UNBROKEN = re.compile(r"[（“]?(?:[^\s\u2e80-\u9fff（“]{1,24}|\S)[，。、：；）”]*\s*")


def name_text(name: Any, cells: int = _LONGEST_NAME) -> str:
    """A user's name or value. A long one loses its middle, as names often differ at the end."""
    text = printable(value_text(name))
    if cell_len(text) <= cells:
        return text
    tail = set_cell_size(text[::-1], cells // 3)[::-1].lstrip()
    return set_cell_size(text, cells - cells // 3 - 1).rstrip() + "…" + tail


def clipped_threshold(threshold: Any) -> str:
    """A tree's threshold. Rounding would name another cut, so a long one ends in … instead."""
    text = value_text(threshold)
    if not isinstance(threshold, float) or len(text) <= _LONGEST_NUMBER:
        return text
    return _LEADING_DIGITS.sub(r"\1…", text, count=1)


def rows_text(count: float) -> str:
    """A count, with decimals only while they matter."""
    return count_text(count) if count < 100 else f"{round(count):,}"


def text_width(text: str, size: float, weight: str = "normal") -> float:
    font = FontProperties(size=size, weight=weight)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] if text else 0


def wrapped(text: str, width: float, size: float, weight: str = "normal") -> list[str]:
    text, width = printable(text), 0.97 * width  # other renderers space letters differently
    if text_width(text, size, weight) <= width:
        return [text]
    lines = [""]
    for piece in _UNBROKEN.findall(text):
        if lines[-1] and text_width((lines[-1] + piece).rstrip(), size, weight) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]
