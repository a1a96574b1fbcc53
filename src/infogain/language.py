"""Which language the user reads."""

import locale
import os

from infogain.errors import check_choice

LANGUAGES = ("en", "zh")


def resolve_language(lang: str | None) -> str:
    """`lang` if it is given, otherwise the locale's language."""
    if lang is not None:
        check_choice("lang", lang, LANGUAGES)
        return lang
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows sets none of these, and calls its locale "Chinese (Simplified)_China".
    name = next(filter(None, settings), None) or locale.setlocale(locale.LC_CTYPE)
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


def language_tag(lang: str) -> str:
    """As HTML and Word name the language."""
    return "zh-CN" if lang == "zh" else lang
