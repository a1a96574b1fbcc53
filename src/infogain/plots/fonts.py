"""Which installed fonts can draw a picture's text."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties, fontManager

from infogain.errors import InputError

# The first three have equal widths, so an SVG laid out with one fits when shown with another.
LATIN = ("Arial", "Liberation Sans", "Helvetica", "DejaVu Sans")
CHINESE = (
    "Noto Sans CJK SC", "Source Han Sans SC", "Noto Sans SC", "PingFang SC", "Hiragino Sans GB",
    "Microsoft YaHei", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "SimHei",
)  # fmt: skip
# Comes with Matplotlib, and has the mathematical signs.
_BUNDLED = "DejaVu Sans"
# Has a box for every character.
_PLACEHOLDER = "Last Resort"


def usual_families() -> list[str]:
    """A Latin and a Chinese font, as far as there are any."""
    installed = set(fontManager.get_font_names())
    firsts = (next((n for n in names if n in installed), _BUNDLED) for names in (LATIN, CHINESE))
    return list(dict.fromkeys([*firsts, _BUNDLED]))


def lacking(characters: Iterable[str], families: Iterable[str]) -> set[str]:
    """The visible characters that none of the families has."""
    left = {mark for mark in characters if mark.isprintable() and not mark.isspace()}
    for family in families:
        if left:
            font = font_manager.get_font(fontManager.findfont(FontProperties(family=[family])))
            left = {mark for mark in left if not font.get_char_index(ord(mark))}
    return left


def further_families(characters: set[str]) -> list[str]:
    """Any other installed families that have some of the characters."""
    found = []
    for family in _all_families():
        if len(left := lacking(characters, [family])) < len(characters):
            found.append(family)
            characters = left
        if not characters:
            break
    return found


def no_font_error(characters: set[str]) -> InputError:
    shown = "".join(sorted(characters)[:8])
    is_chinese = any("\u2e80" <= mark <= "\u9fff" for mark in characters)
    font = (
        "Noto Sans CJK SC (Debian, Ubuntu: apt install fonts-noto-cjk)"
        if is_chinese
        else "a font that has them, such as one of the Noto family"
    )
    return InputError(f"no installed font can draw {shown}: install {font}, or save as .svg")


def _all_families() -> Iterator[str]:
    # Matplotlib lists the fonts only once, and would never see one installed on our advice.
    known = {entry.fname for entry in fontManager.ttflist}
    for path in set(font_manager.findSystemFonts()) - known:
        with suppress(OSError, RuntimeError):  # such as a font of bitmaps
            fontManager.addfont(path)
    names = {e.name for e in fontManager.ttflist if (e.style, e.weight) == ("normal", 400)}
    yield from (name for name in CHINESE if name in names)
    yield from sorted(name for name in names if not name.startswith(_PLACEHOLDER))
