"""Entropy bins: a numeric feature's cuts on its gain curve, or the classes in each category."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from infogain.binning.results import FeatureBins
from infogain.errors import InputError, check_whole
from infogain.plots.cuts import CutChart, curve_points, lanes_key
from infogain.plots.lettering import name_text, wrapped
from infogain.plots.picture import Picture
from infogain.plots.shares import ShareChart
from infogain.plots.style import WIDTH, frame
from infogain.render.bins import bin_labels
from infogain.render.catalogue import Catalogue
from infogain.render.summaries import summary_line
from infogain.render.values import check_digits, fixed
from infogain.splits.candidates import Candidates

_SHOWN_BY_DEFAULT, _PANEL_WIDTH, _NAMES_WIDTH, _TITLE_HEIGHT = 6, 420, 170, 34


def plot_bins(
    features: Sequence[FeatureBins], top: int | None, lang: str | None, digits: int
) -> Picture:
    """The best features that were cut, or else the best of any kind, two abreast."""
    check_digits(digits)
    if top is not None:
        check_whole("top", top, least=1)
    if not features:
        raise InputError("there are no bins to draw: every column is an identifier")
    say, summary = Catalogue("pictures", lang), features[0].summary
    real = [bins for bins in features if not bins.identifier] or features
    cut = [bins for bins in real if bins.cuts]
    shown = (cut or real)[: top or _SHOWN_BY_DEFAULT]
    charts = [_chart(bins, say) for bins in shown]
    abreast, width = (1, WIDTH) if len(shown) == 1 else (2, _PANEL_WIDTH)
    key = say("best_cut" if cut else "best_of", shown=len(shown), count=len(features))
    key *= len(shown) < len(features)
    if any(isinstance(chart, CutChart) for chart in charts):
        key += say("bins_key") + lanes_key(summary, say)
    if len(shown) == 1 and isinstance(only := charts[0], CutChart) and 2 < len(only.cuts) < 60:
        key += say("all_cuts", cuts=", ".join(only.texts(only.cuts)))

    def draw(figure: Figure) -> None:
        needs = [_TITLE_HEIGHT + chart.height for chart in charts]
        heights = [max(needs[i : i + abreast]) for i in range(0, len(needs), abreast)]
        caption = [key, summary_line(summary, say.lang)]
        legend = next((chart.groups for chart in charts if isinstance(chart, ShareChart)), None)
        heading = say("binning", target=name_text(summary.target))
        frame(figure, abreast * width, sum(heights), heading, caption, legend)
        grid = figure.add_gridspec(len(heights), abreast, height_ratios=heights, wspace=0.05)
        for place, (bins, chart) in enumerate(zip(shown, charts, strict=True)):
            title = say(
                "one_bin" if len(bins) == 1 else "bins", feature=name_text(bins.feature),
                count=len(bins), gain=fixed(bins.gain, digits),
            )  # fmt: skip
            axes = chart.draw(grid[place], width)
            above_labels = 20 if isinstance(chart, CutChart) else 6
            lines = "\n".join(wrapped(title, width - _NAMES_WIDTH, 10.5))
            axes.set_title(lines, loc="left", size=10.5, pad=above_labels)

    return Picture(draw)


def _chart(bins: FeatureBins, say: Catalogue) -> CutChart | ShareChart:
    if bins.source is None:
        known = len(bins) - bins.has_missing
        unknown = bins.counts[known:].sum(axis=0)
        names = bin_labels(bins, Catalogue("bins", say.lang), in_full=False)
        return ShareChart.of(names, bins.counts[:known], unknown, bins.summary, say)
    candidates = Candidates.of(*bins.source)
    cuts = candidates.values.searchsorted(bins.neighbours[:, 0])
    drawn = curve_points(candidates, np.asarray(cuts))
    gains = candidates.measure(drawn)["gain"]
    return CutChart(bins.feature, bins.summary, candidates, drawn, gains, cuts, say)
