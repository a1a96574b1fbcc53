"""A ranking for people (table, Markdown, HTML) and for programs (CSV, JSON)."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from infogain.data.columns import NUMERIC
from infogain.errors import check_choice, check_whole
from infogain.files.writing import csv_text
from infogain.ranking.results import ORDERS, FeatureScore, Ranking
from infogain.render.catalogue import Catalogue
from infogain.render.grids import Grid
from infogain.render.summaries import listing, summary_line
from infogain.render.tables import FORMATS, json_text, lay_out
from infogain.render.values import (
    check_digits,
    fixed,
    percent,
    threshold_text,
)
from infogain.splits.measuring import DISCOUNT

_SHOWN_BY_DEFAULT = 50
_BAR_WIDTH = 12
_EIGHTHS = " ▏▎▍▌▋▊▉"
# The figures shown for each order; the bar follows the last.
_FIGURES = {
    "gain": ["gain"],
    "gini": ["gini_index", "gini_gain"],
    "adjusted": ["gain", "chance", "adjusted"],
}


@dataclass(frozen=True)
class RankingView:
    """What a person reads, before it is given a format."""

    heading: Sequence[str]
    grid: Grid
    notes: Sequence[str]


def render_ranking(
    ranking: Ranking, format: str, *, lang: str | None, digits: int, top: int | None = None
) -> str:
    """`top` limits the features. Without it programs get all, and people the first fifty."""
    check_choice("format", format, FORMATS)
    check_digits(digits)
    if top is not None:
        check_whole("top", top, least=1)
    if format == "csv":
        spaced = pl.selectors.list().cast(pl.List(pl.String)).list.join(" ")
        return csv_text(ranking.to_polars(top).with_columns(spaced))
    if format == "json":
        return json_text(ranking.to_dict(top))
    view = view_ranking(ranking, Catalogue("ranking", lang), digits, top or _SHOWN_BY_DEFAULT)
    return lay_out([view.heading, view.grid, view.notes], format)


def view_ranking(ranking: Ranking, say: Catalogue, digits: int, top: int) -> RankingView:
    scores, entropy = ranking.head(top), fixed(ranking.entropy, digits)
    if ranking.by == "gini":
        title = say("title_gini", entropy=entropy, gini=fixed(ranking.gini, digits))
    else:
        title = say("title", entropy=entropy, by=say(f"by_{ranking.by}"))
    heading = [summary_line(ranking.summary, say.lang), title]
    if ranking.entropy_left is not None:
        given, left = listing(ranking.given, say.lang), fixed(ranking.entropy_left, digits)
        heading.append(say("given", features=given, entropy=left))
    return RankingView(heading, _grid(ranking, scores, say, digits), _notes(ranking, scores, say))


def _grid(ranking: Ranking, scores: Sequence[FeatureScore], say: Catalogue, digits: int) -> Grid:
    order = ORDERS[ranking.by]
    longest = max((getattr(score, order) for score in scores if not score.identifier), default=0)
    columns = [
        (say("feature"), "l", [score.feature for score in scores]),
        (say("kind"), "l", [say(score.kind) for score in scores]),
        *(
            (say(figure), "r", [fixed(getattr(score, figure), digits) for score in scores])
            for figure in _FIGURES.get(ranking.by, ["gain", order])
        ),
        ("", "l", ["~" * (score.like_noise and not score.identifier) for score in scores]),
        (
            "",
            "l",
            [
                say("identifier") if s.identifier else _bar(getattr(s, order), longest)
                for s in scores
            ],
        ),
        (say("bins"), "r", [_bins(score) for score in scores])
        if "cuts" in ranking.fields
        else (say("threshold"), "r", [best_cut_text(score) for score in scores]),
        (
            say("missing"),
            "r",
            [percent(s.missing_share) if s.missing_share else "" for s in scores],
        ),
    ]
    header, align, cells = zip(*(c for c in columns if any(c[2]) or c is columns[0]), strict=True)
    return Grid(header, list(zip(*cells, strict=True)), "".join(align))


def best_cut_text(score: FeatureScore) -> str:
    return "" if score.threshold is None else threshold_text(score.threshold, score.neighbours)


def _bins(score: FeatureScore) -> str:
    return str(len(score.cuts) + 1) if score.kind == NUMERIC else ""


def _bar(value: float, longest: float) -> str:
    if value <= 0:
        return ""
    full, eighths = divmod(round(8 * _BAR_WIDTH * value / longest), 8)
    return ("█" * full + _EIGHTHS[eighths]).rstrip()


def _notes(ranking: Ranking, scores: Sequence[FeatureScore], say: Catalogue) -> list[str]:
    features = [score for score in scores if not score.identifier]
    notes = []
    if len(ranking) > len(scores):
        notes.append(say("left_out", count=len(ranking) - len(scores)))
    if "cuts" in ranking.fields and any(score.kind == NUMERIC for score in scores):
        notes.append(say("mdl" if ranking.rule else "even_bins"))
    if any(score.like_noise for score in features):
        notes.append(say("noise"))
    if any(score.missing_share for score in scores):
        notes.append(say(ranking.missing))
    if telling := [score.feature for score in features if score.missing_tells_more]:
        advice = say("try_separate") if ranking.missing == DISCOUNT else ""
        notes.append(say("missing_tells", features=listing(telling, say.lang)) + advice)
    if coded := [score.feature for score in features if score.looks_coded]:
        notes.append(say("codes", features=listing(coded, say.lang)))
    return notes + [say("unscored", feature=f, reason=why) for f, why in ranking.unscored.items()]
