"""The line with which every printed result names its target, classes and rows."""

from collections.abc import Sequence

from infogain.data.dataset import Summary
from infogain.render.catalogue import Catalogue
from infogain.render.values import count_text, value_text

_MOST_LISTED = 8


def listing(items: Sequence[str], lang: str) -> str:
    """Some names in a sentence, saying how many are left out."""
    say = Catalogue("summary", lang)
    listed = say("comma").join(items[:_MOST_LISTED])
    left_out = len(items) - _MOST_LISTED
    return say("and_more", listed=listed, count=left_out) if left_out > 0 else listed


def summary_line(summary: Summary, lang: str) -> str:
    say = Catalogue("summary", lang)
    counted = zip(summary.classes, summary.totals, strict=True)
    classes = [say("class", name=value_text(name), count=count_text(n)) for name, n in counted]
    line = say("target", target=summary.target, classes=listing(classes, lang), rows=summary.rows)
    if summary.weighted:
        line += say("weighted")
    if summary.unlabelled:
        line += say("unlabelled", count=summary.unlabelled)
    return line
