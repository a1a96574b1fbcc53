"""The Chinese and English wording, kept side by side in `phrases/TOPIC.toml`."""

import tomllib
from functools import cache
from importlib.resources import files

from infogain.language import resolve_language


@cache
def _load(topic: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "phrases" / f"{topic}.toml").read_text("utf-8"))


class Catalogue:
    """One topic's phrases in one language: `say("title", target=name)`."""

    def __init__(self, topic: str, lang: str | None) -> None:
        self.lang = resolve_language(lang)
        self._phrases = _load(topic)

    def template(self, key: str) -> str:
        return self._phrases[key][self.lang]

    def __call__(self, key: str, /, **values: object) -> str:
        return self.template(key).format(**values)
