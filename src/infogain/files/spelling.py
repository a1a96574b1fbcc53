"""Which spellings in a column are one value: sunny, Sunny and SUNNY, but not AA, Aa and aa."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence

# Only cells like these can be spellings of a word.
WORD_LIKE = r"^[\p{Lu}\p{Ll}][\p{L}\p{M} _'’-]*[.。]?$"

_SHORT_WORDS = {"no", "ok", "on", "up", "hi", "lo", "ja", "si", "sí", "да"}
# Genotypes such as AaBb, and ratings such as Aaa.
_DOUBLED_LETTERS = re.compile(r"(?:(.)\1++)++")


def merges(counts: Mapping[str, int], known: Sequence[str], *, always: bool) -> dict[str, str]:
    """Map each spelling to the `known` one of its value, or else to the first of the commonest."""
    fixed = dict.fromkeys(known, math.inf)
    weights = {**counts, **fixed}
    groups = _groups(weights, str.casefold)
    if not always:
        # A column that holds both aBc and abc is one of codes, whatever else it holds.
        spellings = [spelling for group in groups for spelling in group]
        has_words = all(_is_usual(_plain(spelling)) for spelling in spellings)
        groups = _groups(
            spellings, lambda s: s.casefold() if has_words and _is_word(s.casefold()) else s
        )
    merged = {}
    for group in groups:
        usual = max(group, key=weights.__getitem__)
        merged.update({other: usual for other in group if other != usual and other not in fixed})
    return merged


def _groups(spellings: Iterable[str], fold: Callable[[str], str]) -> list[list[str]]:
    """The spellings that fold to the same as another."""
    groups: dict[str, list[str]] = {}
    for spelling in spellings:
        groups.setdefault(fold(_plain(spelling)), []).append(spelling)
    return [group for group in groups.values() if len(group) > 1]


def _plain(spelling: str) -> str:
    """Without full-width letters and a closing full stop."""
    return unicodedata.normalize("NFKC", spelling).rstrip(".。")


def _is_usual(spelling: str) -> bool:
    words = re.split("[ _-]", spelling)
    return all(
        word in (word.lower(), word.upper(), word.capitalize(), word.title()) for word in words
    )


def _is_word(word: str) -> bool:
    if len(word) <= 2:
        return word in _SHORT_WORDS
    return not _DOUBLED_LETTERS.fullmatch(word) and re.search(r"[aeiouy]|[^\0-~]", word) is not None
