"""A ranking as bars."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from infogain.errors import check_whole
from infogain.plots.lettering import name_text, text_width
from infogain.plots.picture import Picture
from infogain.plots.style import ACCENT, INK, MUTED, RULE, TEXT, WIDTH, frame, tint
from infogain.ranking.results import ORDERS, FeatureScore, Ranking
from infogain.render.catalogue import Catalogue
from infogain.render.ranking import best_cut_text
from infogain.render.summaries import listing, summary_line
from infogain.render.values import check_digits, fixed

_SHOWN_BY_DEFAULT = 20
_ROW, _GAP, _LEAST_BAR_ROOM = 19, 14, 250


def plot_ranking(ranking: Ranking, top: int | None, lang: str | None, digits: int) -> Picture:
    check_digits(digits)
    if top is not None:
        check_whole("top", top, least=1)
    say, terms = Catalogue("pictures", lang), Catalogue("ranking", lang)
    scores = ranking.head(top or _SHOWN_BY_DEFAULT)
    # The chance level is a gain, so it can be marked only on bars of gain.
    measure = "gain" if ranking.by == "adjusted" else ORDERS[ranking.by]
    names = [name_text(score.feature) for score in scores]
    columns = _columns(ranking, scores, terms, digits)

    def draw(figure: Figure) -> None:
        texts = sum(_widest(cells) + _GAP for cells in [names, *columns])
        title = say("ranking", target=name_text(ranking.target), by=say(f"by_{ranking.by}"))
        caption = _caption(ranking, scores, measure, say, digits)
        frame(figure, max(WIDTH, texts + _LEAST_BAR_ROOM), _ROW * len(scores) + 66, title, caption)
        axes = figure.add_subplot()
        _draw_bars(axes, scores, measure, terms)
        axes.set_yticks(range(len(scores)), names, size=TEXT, color=INK)
        axes.set_xlabel(say(f"axis_{measure}"))
        _draw_columns(axes, columns)

    return Picture(draw)


def _draw_bars(axes: Axes, scores: Sequence[FeatureScore], measure: str, terms: Catalogue) -> None:
    # An identifier's gain is as great as it is useless, and would dwarf the other bars.
    real = {row: score for row, score in enumerate(scores) if not score.identifier}
    lengths = [getattr(score, measure) for score in real.values()]
    colours = [tint(ACCENT, 0.35) if score.like_noise else ACCENT for score in real.values()]
    axes.barh(list(real), lengths, height=0.64, color=colours)
    chances = {row: s.chance for row, s in real.items() if measure == "gain" and s.chance}
    axes.plot(
        list(chances.values()), list(chances), "D", ms=4.5, mfc=INK, mec="white", mew=0.7,
        clip_on=False, in_layout=False, zorder=3,
    )  # fmt: skip
    for row in set(range(len(scores))) - set(real):
        axes.annotate(
            terms("identifier"), (0, row), (5, 0), textcoords="offset points", va="center",
            color=MUTED, size=9,
        )  # fmt: skip
    axes.set_xlim(0, 1.02 * max([*lengths, *chances.values(), 0]) or 1)
    axes.set_ylim(len(scores) - 0.4, -0.6)
    axes.locator_params("x", nbins=5)
    axes.grid(axis="x")
    axes.tick_params(length=0, pad=5)
    axes.spines["bottom"].set_visible(False)
    axes.spines["left"].set_color(RULE)


def _columns(
    ranking: Ranking, scores: Sequence[FeatureScore], terms: Catalogue, digits: int
) -> list[list[str]]:
    """The figures beside the bars, each under its heading."""
    columns = []
    for name in dict.fromkeys([ORDERS[ranking.by], "gain", "chance"]):
        values = [getattr(score, name) for score in scores]
        columns.append([terms(name), *("" if v is None else fixed(v, digits) for v in values)])
    cuts = map(best_cut_text, scores)
    return [cells for cells in [*columns, [terms("threshold"), *cuts]] if any(cells[1:])]


def _draw_columns(axes: Axes, columns: Sequence[Sequence[str]]) -> None:
    right = 0.0
    for place, cells in enumerate(columns):
        right += _widest(cells) + _GAP
        for row, cell in enumerate(cells, -1):
            axes.annotate(
                cell, (1, row), (right, 0), axes.get_yaxis_transform(), "offset points",
                ha="right", va="center", size=9, color=MUTED if place or row < 0 else INK,
                annotation_clip=False,
            )  # fmt: skip


def _widest(cells: Sequence[str]) -> float:
    return max((text_width(cell, 9) for cell in cells), default=0)


def _caption(
    ranking: Ranking, scores: Sequence[FeatureScore], measure: str, say: Catalogue, digits: int
) -> list[str]:
    real = [score for score in scores if not score.identifier]
    keys = {
        "chance_key": measure == "gain" and any(score.chance for score in real),
        "noise_key": any(score.like_noise for score in real),
        "best_of": len(scores) < len(ranking),
    }
    key = "".join(say(k, shown=len(scores), count=len(ranking)) for k, due in keys.items() if due)
    entropy = say("entropy", entropy=fixed(ranking.entropy, digits))
    lines = [key, summary_line(ranking.summary, say.lang) + entropy]
    if ranking.entropy_left is not None:
        given, left = listing(ranking.given, say.lang), fixed(ranking.entropy_left, digits)
        lines.append(say("given", features=given, entropy=left))
    return lines
