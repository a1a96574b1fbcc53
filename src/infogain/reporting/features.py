"""The report's leading features: a picture, a threshold to drag, and the working."""

import json
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from infogain.arrays import Array
from infogain.data.columns import CategoricalColumn, NumericColumn
from infogain.plots.cuts import CutChart, spread_candidates
from infogain.plots.lettering import rows_text
from infogain.plots.picture import Picture
from infogain.plots.shares import ShareChart
from infogain.plots.style import frame
from infogain.ranking.results import FeatureScore
from infogain.render.catalogue import Catalogue
from infogain.render.documents import html
from infogain.render.ranking import best_cut_text
from infogain.render.values import count_text, fixed
from infogain.render.working.sections import solution_document
from infogain.reporting.findings import Findings
from infogain.reporting.markup import Markup, drawing, joined, notes, swatch, table, tag
from infogain.solution import Solution, explain
from infogain.splits.candidates import Candidates

# Narrow enough for its lettering to be read on a phone.
_PICTURE_WIDTH, _WIDE_PICTURE = 320, 560
# With every candidate and its counts, each row's value and class could be read off.
_MOST_STOPS, _ROWS_PER_STOP = 300, 5


def features_section(found: Findings) -> Markup:
    parts = []
    for place, score in enumerate(found.leading, 1):
        solution = explain(
            found.dataset, feature=score.feature, notation=found.notation, lang=found.lang,
            digits=found.digits, missing=found.ranking.missing, show_rows=found.shows_rows,
            threads=found.threads,
        )  # fmt: skip
        class_step, *own_steps = solution.steps
        if place == 1:
            parts.append(
                _working(replace(solution, steps=(class_step,)), found.say("class_working"))
            )
        working = _working(replace(solution, steps=tuple(own_steps)), found.say("working"))
        card = [_heading(found, score), _picture(found, score), working]
        parts.append(tag("article", *card, id=f"feature-{place}"))
    return joined(parts)


def _heading(found: Findings, score: FeatureScore) -> Markup:
    verdict = found.say("gain_is", gain=fixed(score.gain, found.digits))
    if score.threshold is not None:
        verdict += found.say("cut_at", threshold=best_cut_text(score))
    verdict += found.say("like_noise") * score.like_noise
    return tag("h3", score.feature, " ", tag("small", verdict))


def _working(solution: Solution, label: str) -> Markup:
    document = solution_document(solution)
    without_summary = replace(document, blocks=document.blocks[1:])
    steps = Markup(html.fragment(without_summary, top_level=4, styled=False))
    return tag("details", tag("summary", label), steps, class_="working")


def _picture(found: Findings, score: FeatureScore) -> Markup:
    column = found.dataset.column(score.feature)
    if isinstance(column, CategoricalColumn):
        return _categories(found, column.tidied())
    if score.threshold is None or score.neighbours is None:
        return Markup()
    return _cuts(found, column, score.neighbours[0])


def _categories(found: Findings, column: CategoricalColumn) -> Markup:
    counts = found.dataset.labels.count(column.codes, len(column.categories))
    say = Catalogue("pictures", found.lang)
    chart = ShareChart.of(column.categories, counts[1:], counts[0], found.dataset.summary, say)

    def drawn(width: float) -> Markup:
        def draw(figure: Figure) -> None:
            frame(figure, width, chart.height, legend=chart.groups)
            chart.draw(figure.add_gridspec()[0], width)

        return drawing(Picture(draw), found.say("shares_label", feature=column.name))

    wide, narrow = drawn(_WIDE_PICTURE), drawn(_PICTURE_WIDTH)
    return joined([tag("div", wide, class_="wide"), tag("div", narrow, class_="narrow")])


def _cuts(found: Findings, column: NumericColumn, below_best: object) -> Markup:
    candidates = Candidates.of(column, found.dataset.labels)
    best = np.flatnonzero(candidates.values == below_best)
    most = min(_MOST_STOPS, found.dataset.summary.rows // _ROWS_PER_STOP)
    stops = spread_candidates(candidates, len(candidates) if found.shows_rows else most, best)
    gains = candidates.measure(stops, found.ranking.missing)["gain"]
    say = Catalogue("pictures", found.lang)
    chart = CutChart(column.name, found.dataset.summary, candidates, stops, gains, best, say)

    def draw(figure: Figure) -> None:
        frame(figure, _PICTURE_WIDTH, chart.height)
        chart.draw(figure.add_gridspec()[0], _PICTURE_WIDTH, with_counts=False)

    picture = Picture(draw)
    image = drawing(picture, found.say("cuts_label", feature=column.name))
    # The axes have their final places only once they are drawn.
    upper, lower = (axes.get_position() for axes in picture.figure.axes)
    across = upper.x0 + upper.width * chart.span.shares(chart.places(stops))
    marker = tag("i", class_="marker", style=f"top:{1 - upper.y1:.1%};bottom:{lower.y0:.1%}")
    readings, start = _readings(found, chart, across), int(stops.searchsorted(best[0]))
    return tag(
        "div", tag("div", image, marker, class_="track"), _controls(found, chart, readings, start),
        class_="cutter", data_stops=json.dumps(readings, separators=(",", ":")),
    )  # fmt: skip


def _readings(found: Findings, chart: CutChart, across: Array) -> list[list[str]]:
    """For each stop its place in the picture, then the text of each `output` in page order."""
    readings = []
    sides = chart.groups.pooled(chart.candidates.sides(chart.drawn))
    for place, text, gain, counts in zip(
        across, chart.texts(chart.drawn), chart.gains, sides, strict=True
    ):
        cells = [*counts.T.ravel(), *counts.sum(axis=1)]
        readings.append([f"{place:.4f}", text, fixed(gain, found.digits), *map(rows_text, cells)])
    return readings


def _controls(found: Findings, chart: CutChart, readings: list[list[str]], start: int) -> Markup:
    """Filled in for the best cut, which is what shows in print and without scripts."""
    say, groups = found.say, chart.groups
    threshold, gain, *cells = (tag("output", text) for text in readings[start][1:])
    names = [
        *(joined([swatch(c), n]) for c, n in zip(groups.colours, groups.names, strict=True)),
        say("all"),
    ]
    rows = (
        tag(
            "tr",
            tag("td", name),
            tag("td", left, class_="number"),
            tag("td", right, class_="number"),
        )
        for name, left, right in zip(names, cells[::2], cells[1::2], strict=True)
    )
    header = [
        tag("th", say("class")),
        *(tag("th", say(side), class_="number") for side in ("at_most", "above")),
    ]
    slider = tag(
        "input", type="range", min=0, max=len(readings) - 1, value=start, autocomplete="off",
        aria_label=say("slider", feature=chart.feature),
    )  # fmt: skip
    remarks = []
    if len(readings) < len(chart.candidates):
        remarks.append(say("some_stops", shown=len(readings), count=len(chart.candidates)))
    if unknown := chart.candidates.unknown.sum():
        remarks.append(chart.say("unknown_rows", count=count_text(unknown)))
    return tag(
        "div",
        tag(
            "div",
            tag("div", say("threshold"), threshold),
            tag("div", say("gain"), gain),
            class_="figures",
        ),
        tag("div", slider, tag("button", say("best"), type="button"), class_="slider"),
        tag("p", say("drag_hint"), class_="remark hint"),
        table(header, rows, class_="sides"),
        notes(remarks),
    )
