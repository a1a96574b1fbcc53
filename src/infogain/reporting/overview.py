"""The report's account of what was read, and its ranking."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from infogain.data.columns import CATEGORICAL, NUMERIC
from infogain.plots.lettering import rows_text
from infogain.ranking.results import FeatureScore
from infogain.render.catalogue import Catalogue
from infogain.render.ranking import best_cut_text, view_ranking
from infogain.render.summaries import listing
from infogain.render.values import fixed, percent
from infogain.reporting.findings import Findings
from infogain.reporting.markup import Markup, joined, notes, share_bar, swatch, table, tag

_MOST_RANKED = 200


def data_section(found: Findings) -> Markup:
    facts = (joined([tag("dt", found.say(key)), tag("dd", text)]) for key, text in _facts(found))
    return tag("dl", *facts)


def _facts(found: Findings) -> Iterator[tuple[str, str]]:
    say, summary, ranking = found.say, found.dataset.summary, found.ranking
    yield "rows", f"{summary.rows:,}" + say("weighted") * summary.weighted
    yield (
        "target",
        say("target_is", target=summary.target, entropy=fixed(ranking.entropy, found.digits)),
    )
    yield "classes", _classes(found)
    real = [score for score in ranking if not score.identifier]
    kinds = Counter(score.kind for score in real)
    yield "features", say("kinds", numeric=kinds[NUMERIC], categorical=kinds[CATEGORICAL])
    holed = sorted((s for s in real if s.missing_share), key=lambda score: -score.missing_share)
    shares = [say("bracketed", name=s.feature, note=percent(s.missing_share)) for s in holed]
    yield "missing", listing(shares, say.lang) or say("none")
    yield "skipped", joined(tag("div", line) for line in _skipped(found)) or say("nothing")
    if summary.notes:
        yield "reading", joined(tag("div", note, lang="en") for note in summary.notes)


def _classes(found: Findings) -> Markup:
    totals, groups = found.dataset.summary.totals, found.groups
    entries = (
        tag("span", swatch(colour), found.say("bracketed", name=name, note=rows_text(count)))
        for name, colour, count in zip(
            groups.names, groups.colours, groups.pooled(totals), strict=True
        )
    )
    return joined([share_bar(totals, groups), tag("div", *entries, class_="legend")])


def _skipped(found: Findings) -> Iterator[str]:
    say, dataset = found.say, found.dataset
    summary, roles = dataset.summary, dataset.roles
    used = {*roles.features, roles.target, roles.weights, summary.target}
    columns = {
        "identifiers": [score.feature for score in found.ranking if score.identifier],
        "left_out": [name for name in dataset.table.header.names if name not in used],
    }
    rows = {
        "unlabelled": summary.unlabelled,
        "weightless": dataset.table.n_rows - summary.rows - summary.unlabelled,
    }
    yield from (say(key, names=listing(names, say.lang)) for key, names in columns.items() if names)
    yield from (say(key, count=count) for key, count in rows.items() if count)


@dataclass(frozen=True)
class _Column:
    """`keys` are what the browser sorts by, ascending on the first click unless `falling`."""

    name: str
    cells: list[str]
    keys: list[float | None]
    style: str = "number"
    falling: bool = False


def ranking_section(found: Findings) -> Markup:
    terms, scores = Catalogue("ranking", found.lang), found.ranking.head(_MOST_RANKED)
    columns = [column for column in _columns(found, scores, terms) if any(column.cells)]
    header = (
        tag(
            "th", tag("button", terms(column.name), type="button"), class_=column.style,
            data_column=column.name, data_first="descending" if column.falling else "ascending",
            aria_sort="descending" if column.name == "gain" else None,
        )
        for column in columns
    )  # fmt: skip
    rows = (
        tag(
            "tr",
            *(tag("td", c.cells[place], class_=c.style, data_key=c.keys[place]) for c in columns),
            class_="identifier" if score.identifier else "noise" if score.like_noise else None,
        )
        for place, score in enumerate(scores)
    )
    remarks = view_ranking(found.ranking, terms, found.digits, _MOST_RANKED).notes
    return joined([
        tag("p", found.say("ranking_key"), tag("span", found.say("sort_hint"), class_="hint")),
        table(header, rows, class_="ranking"),
        notes(remarks),
    ])  # fmt: skip


def _columns(found: Findings, scores: list[FeatureScore], terms: Catalogue) -> Iterator[_Column]:
    def measure(name: str, *, falling: bool = True) -> _Column:
        values = [getattr(score, name) for score in scores]
        cells = ["" if value is None else fixed(value, found.digits) for value in values]
        return _Column(name, cells, values, falling=falling)

    def places(texts: list[str]) -> list[float | None]:
        return np.unique([text.casefold() for text in texts], return_inverse=True)[1].tolist()

    names = [score.feature for score in scores]
    links = {s.feature: f"#feature-{place}" for place, s in enumerate(found.leading, 1)}
    linked: list[str] = [tag("a", name, href=links.get(name)) for name in names]
    yield _Column("feature", linked, places(names), "name")
    longest = max((max(s.gain, s.chance or 0) for s in scores if not s.identifier), default=0)
    gains: list[str] = [_gain_cell(score, longest or 1, found.digits) for score in scores]
    yield _Column("gain", gains, [score.gain for score in scores], "gain", falling=True)
    yield measure("chance")
    cuts = [score.threshold for score in scores]
    texts = ["" if score.identifier else best_cut_text(score) for score in scores]
    numbers = [
        cut if text and isinstance(cut, float) else None
        for cut, text in zip(cuts, texts, strict=True)
    ]
    yield _Column("threshold", texts, numbers)
    yield measure("gain_ratio")
    yield measure("gini_index", falling=False)
    holes: list[float | None] = [score.missing_share for score in scores]
    yield _Column(
        "missing", [percent(share) if share else "" for share in holes], holes, falling=True
    )
    kinds = [terms("identifier" if score.identifier else score.kind) for score in scores]
    yield _Column("kind", kinds, places(kinds), "word")


def _gain_cell(score: FeatureScore, longest: float, digits: int) -> Markup:
    marks = []
    if not score.identifier:
        marks.append(tag("i", style=f"width:{score.gain / longest:.1%}"))
        if score.chance:
            marks.append(tag("b", style=f"left:{score.chance / longest:.1%}"))
    noise = tag("small", "~" * (score.like_noise and not score.identifier))
    return tag(
        "div", tag("span", fixed(score.gain, digits)), noise, tag("span", *marks, class_="bar")
    )
