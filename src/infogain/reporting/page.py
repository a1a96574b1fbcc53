"""The report's sections as one page that needs no other file and no network."""

import base64
import hashlib
import html
from importlib.resources import files

import infogain
from infogain.language import language_tag
from infogain.render.documents.html import style as solution_style
from infogain.render.values import fixed, percent, printable
from infogain.reporting.features import features_section
from infogain.reporting.findings import Findings
from infogain.reporting.markup import Markup, joined, tag
from infogain.reporting.overview import data_section, ranking_section
from infogain.reporting.trees import tree_section

_SECTIONS = {
    "data": data_section,
    "ranking": ranking_section,
    "leading": features_section,
    "tree": tree_section,
}
_PAGE = """\
<!DOCTYPE html>
<html lang="{lang}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
{body}
<script>{script}</script>
</body>
</html>
"""


def write_page(found: Findings) -> str:
    say = found.say
    title = say("title", target=found.dataset.summary.target)
    sections = {key: content for key, write in _SECTIONS.items() if (content := write(found))}
    header = tag(
        "header",
        tag("p", found.name, class_="source") if found.name else "",
        tag("h1", title),
        tag("p", _conclusion(found), class_="lead"),
        tag("nav", *(tag("a", say(key), href=f"#{key}") for key in sections)),
    )
    main = (tag("section", tag("h2", say(key)), part, id=key) for key, part in sections.items())
    contains = say("holds_rows" if found.shows_rows else "holds_counts")
    footer = tag("footer", say("made_by", version=infogain.__version__) + contains)
    script = _asset("report.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _PAGE.format(
        lang=language_tag(say.lang),
        # The browser then loads nothing, and runs no script but ours.
        policy=f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'",
        title=html.escape(printable(title)),
        style=solution_style() + _asset("report.css"),
        body=joined([header, tag("main", *main), footer]),
        script=script,
    )


def _conclusion(found: Findings) -> Markup:
    say, sentences = found.say, []
    if found.leading and not (best := found.leading[0]).like_noise and best.gain:
        gain, entropy = (fixed(bits, found.digits) for bits in (best.gain, found.ranking.entropy))
        sentences.append(say("best_feature", feature=best.feature, gain=gain, entropy=entropy))
    else:
        sentences.append(say("no_signal"))
    if found.validation:
        totals = found.dataset.summary.totals
        accuracy, baseline = map(percent, (found.validation.accuracy, totals.max() / totals.sum()))
        sentences.append(say("tree_scores", accuracy=accuracy, baseline=baseline))
    return joined(sentences)


def _asset(name: str) -> str:
    return (files(__package__) / name).read_text("utf-8")
