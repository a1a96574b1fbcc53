"""A numeric column's gain curve, above its rows or their distribution in each class."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec

from infogain.arrays import Array
from infogain.data.dataset import Summary
from infogain.errors import InputError
from infogain.plots.lettering import name_text, rows_text, text_width
from infogain.plots.picture import Picture
from infogain.plots.spans import Span, positions
from infogain.plots.style import FAINT, INK, MUTED, WIDTH, ClassGroups, frame
from infogain.render.catalogue import Catalogue
from infogain.render.summaries import summary_line
from infogain.render.values import check_digits, fixed, threshold_text
from infogain.splits.candidates import Candidates
from infogain.thresholds import GainCurve
from infogain.tree.settings import EXERCISE_ROWS

_CURVE_HEIGHT, _LANES_HEIGHT, _LEAST_LANE, _AXIS_HEIGHT = 125, 96, 17, 62
_MOST_LANES, _BARS, _MOST_POINTS, _MOST_DOTTED, _MOST_LABELLED = 20, 48, 1500, 60, 6


@dataclass(frozen=True)
class CutChart:
    """The curve through the `drawn` candidates, with lines at those that are `cuts`."""

    feature: str
    summary: Summary
    candidates: Candidates
    drawn: Array
    gains: Array  # of those drawn
    cuts: Array
    say: Catalogue
    unit: str = "axis_gain"

    @cached_property
    def groups(self) -> ClassGroups:
        return ClassGroups.of(self.summary, self.say.lang, _MOST_LANES)

    @cached_property
    def span(self) -> Span:
        few = self.cuts if len(self.cuts) <= _MOST_LABELLED else self.cuts[:0]
        return Span.of(self._row_values, self._thresholds(few))

    @property
    def heights(self) -> list[float]:
        """Of the curve and of the lanes."""
        return [_CURVE_HEIGHT, max(_LANES_HEIGHT, _LEAST_LANE * len(self.groups))]

    @property
    def height(self) -> float:
        return sum(self.heights) + _AXIS_HEIGHT

    def places(self, chosen: Array) -> Array:
        return positions(self._thresholds(chosen))

    def texts(self, chosen: Array) -> list[str]:
        """Some candidates' thresholds, as they are printed."""
        keys, scale = self.candidates.keys, self.candidates.scale
        pairs = (keys[i : i + 2] for i in chosen)
        return [threshold_text(scale.midpoint(*pair), scale.values(pair)) for pair in pairs]

    def draw(self, cell: SubplotSpec, width: float, *, with_counts: bool = True) -> Axes:
        """Returns the upper axes."""
        grid = cell.subgridspec(2, 1, height_ratios=self.heights)
        curve, lanes = grid.subplots(sharex=True)  # type: ignore[misc]
        names_width = max(text_width(name, 9) for name in self.groups.names)
        length = width - max(names_width, 45) - (90 if with_counts else 20)
        self.span.fit(lanes.xaxis, name_text(self.feature), self.say, length)
        self._draw_curve(curve)
        self._draw_lanes(lanes)
        is_crowded = len(self.cuts) > _MOST_LABELLED
        for axes in (curve, lanes):
            axes.vlines(
                self.places(self.cuts), 0, 1, INK, "solid" if is_crowded else "dashed", zorder=2.5,
                lw=0.35 if is_crowded else 0.9, transform=axes.get_xaxis_transform(),
            )  # fmt: skip
        if not is_crowded:
            self._label_cuts(curve, length)
        if with_counts and len(self.cuts) == 1:
            self._write_sides(lanes)
        return curve

    def _draw_curve(self, axes: Axes) -> None:
        places = self.places(self.drawn)
        axes.fill_between(places, self.gains, color=FAINT, lw=0)
        marker = "o" if len(self.candidates) <= _MOST_DOTTED else ""
        axes.plot(places, self.gains, color=MUTED, lw=1.3, marker=marker, ms=3)
        if len(self.cuts) == 1:
            best = self.drawn == self.cuts[0]
            axes.plot(places[best], self.gains[best], "o", ms=7.5, mfc=INK, mec="white", zorder=3)
        axes.set_ylim(0, 1.12 * self.gains.max(initial=0) or 1)
        axes.set_ylabel(self.say(self.unit))
        axes.locator_params("y", nbins=4)
        axes.tick_params("x", length=0)

    def _label_cuts(self, axes: Axes, room: float) -> None:
        """Above the lines, from the left, as many as there is room for."""
        free_from, places = -np.inf, self.places(self.cuts)
        for place, share, text in zip(
            places, self.span.shares(places), self.texts(self.cuts), strict=True
        ):
            half = text_width(text, 9, "bold") / 2 + 2
            if 0 < share < 1 and share * room - half >= free_from:
                free_from = share * room + half
                axes.annotate(
                    text, (place, 1), (0, 4), axes.get_xaxis_transform(), "offset points",
                    ha="center", size=9, weight="bold",
                )  # fmt: skip

    def _draw_lanes(self, axes: Axes) -> None:
        """A lane for each class, the first on top. Lane i stands on the line y = i + 0.45."""
        labels = self.candidates.labels.take(self.candidates.rows)
        places, lane_of = positions(self._row_values), self.groups.of_class[labels.codes]
        weights, edges = labels.row_weights(), self._bar_edges()
        for lane, colour in enumerate(self.groups.colours):
            own = lane_of == lane
            if self.summary.rows <= EXERCISE_ROWS:
                axes.axhline(lane, color=FAINT, lw=0.8, zorder=0)
                _draw_dots(axes, places[own], lane, colour, self.span)
            else:
                axes.axhline(lane + 0.45, color=FAINT, lw=0.8, zorder=0)
                counts = np.histogram(places[own], edges, weights=weights[own])[0]
                _draw_bars(axes, edges, counts, lane, colour)
        axes.set_yticks(range(len(self.groups)), self.groups.names, color=INK)
        axes.set_ylim(len(self.groups) - 0.5, -0.5)
        axes.tick_params("y", length=0)
        axes.spines["left"].set_visible(False)

    def _bar_edges(self) -> Array:
        """Each bar takes equally many steps of a rounded column, and one edge is the first cut."""
        span, values = self.span, positions(self.candidates.values)
        width, gaps = (span.high - span.low) / _BARS, np.diff(values)
        step = gaps.min() if gaps.size else 0.0
        start = values[self.cuts[0] if len(self.cuts) else 0] if values.size else span.low
        if width / 1000 < step < span.high - span.low:
            width = step * np.ceil(width / step)
            start += step / 2
        elif len(self.cuts):
            start = self.places(self.cuts)[0]
        first = span.low - (span.low - start) % width
        return first + width * np.arange(np.ceil((span.high - first) / width) + 1)

    def _write_sides(self, axes: Axes) -> None:
        """Each class's count on the two sides, to the right of its lane."""
        right = 0.0
        sides = self.groups.pooled(self.candidates.sides(self.cuts)[0])
        for sign, counts in zip("≤>", sides, strict=True):
            cells = [rows_text(count) for count in counts]
            right += max(text_width(cell, 9) for cell in cells) + 12
            for lane, cell in [(-0.5, sign), *enumerate(cells)]:
                axes.annotate(
                    cell, (1, lane), (right, 4 * (lane < 0)), axes.get_yaxis_transform(),
                    "offset points", ha="right", va="center", size=9, annotation_clip=False,
                    color=MUTED if lane < 0 else INK,
                )  # fmt: skip

    def _thresholds(self, chosen: Array) -> Array:
        keys = self.candidates.keys
        return self.candidates.scale.midpoints(keys[chosen], keys[chosen + 1])

    @cached_property
    def _row_values(self) -> Array:
        return self.candidates.values.repeat(np.diff(self.candidates.starts))


def _draw_dots(axes: Axes, places: Array, lane: int, colour: str, span: Span) -> None:
    """Dots that would hide one another are stacked."""
    heights = np.zeros(len(places))
    shares, first = span.shares(places), 0
    for last in range(1, len(places) + 1):
        if last == len(places) or shares[last] - shares[first] > 0.012:
            size = last - first
            heights[first:last] = (np.arange(size) - (size - 1) / 2) * min(0.17, 0.8 / size)
            first = last
    visible = (span.low <= places) & (places <= span.high)
    axes.plot(places[visible], lane + heights[visible], "o", ms=7, mfc=colour, mec="white", mew=0.7)


def _draw_bars(axes: Axes, edges: Array, counts: Array, lane: int, colour: str) -> None:
    gap, floor = 0.06 * (edges[1] - edges[0]), lane + 0.45
    tops = floor - 0.85 * counts / (counts.max() or 1)
    bars = [
        [(left + gap, floor), (left + gap, top), (right - gap, top), (right - gap, floor)]
        for left, right, top in zip(edges, edges[1:], tops, strict=False)
        if top < floor
    ]
    axes.add_collection(PolyCollection(bars, facecolor=colour, lw=0), autolim=False)


def spread_candidates(candidates: Candidates, most: int, always: Sequence[int] | Array) -> Array:
    """All candidates, or about `most` with equally many rows between them, and those `always`."""
    if len(candidates) <= most:
        return np.arange(len(candidates))
    rows = np.linspace(0, len(candidates.rows), most + 2)[1:-1]
    spread = np.minimum(candidates.starts[1:].searchsorted(rows), len(candidates) - 1)
    return np.union1d(spread, always).astype(np.intp)


def curve_points(candidates: Candidates, always: Array) -> Array:
    """Enough candidates for a curve that looks like the whole, in the thin tails too."""
    places = positions(candidates.values[:-1])
    if len(places) > _MOST_POINTS:
        even = places.searchsorted(np.linspace(places[0], places[-1], _MOST_POINTS // 3))
        always = np.union1d(always, np.minimum(even, len(places) - 1))
    return spread_candidates(candidates, _MOST_POINTS, always)


def lanes_key(summary: Summary, say: Catalogue) -> str:
    return say("dots_key" if summary.rows <= EXERCISE_ROWS else "bars_key")


def plot_curve(curve: GainCurve, lang: str | None, digits: int) -> Picture:
    check_digits(digits)
    if curve.best.threshold is None:
        raise InputError(f"{curve.feature!r} has no gain curve: it needs two different values")
    say = Catalogue("pictures", lang)
    best = np.flatnonzero(curve.thresholds == curve.best.threshold)[:1]
    drawn = curve_points(curve.candidates, best)
    unit = "axis_gain" if curve.base == 2 else "by_gain"
    chart = CutChart(
        curve.feature, curve.summary, curve.candidates, drawn, curve.gains[drawn], best, say, unit
    )
    title = say(
        "curve", feature=name_text(curve.feature), threshold=chart.texts(best)[0],
        gain=fixed(curve.best.gain, digits),
    )  # fmt: skip
    key = say("candidates", count=len(curve)) + lanes_key(curve.summary, say)
    if unknown := curve.candidates.unknown.sum():
        key += say("unknown_rows", count=rows_text(unknown))

    def draw(figure: Figure) -> None:
        frame(figure, WIDTH, chart.height, title, [key, summary_line(curve.summary, say.lang)])
        chart.draw(figure.add_gridspec()[0], WIDTH)

    return Picture(draw)
