"""Bins for people (table, Markdown, HTML) and for programs (CSV, JSON, a frame)."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

import polars as pl

from infogain.binning.results import Bin, Binning, FeatureBins
from infogain.data.columns import NUMERIC
from infogain.errors import check_choice
from infogain.files.writing import csv_text
from infogain.render.catalogue import Catalogue
from infogain.render.grids import Grid
from infogain.render.summaries import listing, summary_line
from infogain.render.tables import FORMATS, json_text, lay_out
from infogain.render.values import (
    check_digits,
    count_text,
    fixed,
    percent,
    threshold_text,
    value_text,
)

_MOST_FEATURES, _MOST_BINS, _MOST_CLASSES = 100, 60, 30


def render_bins(binning: Binning, format: str, *, lang: str | None, digits: int) -> str:
    check_choice("format", format, FORMATS)
    check_digits(digits)
    if format == "csv":
        return csv_text(bins_frame(binning))
    if format == "json":
        return json_text(binning.to_dict())
    say = Catalogue("bins", lang)
    features = [bins for bins in binning if not bins.identifier or len(binning) == 1]
    blocks: list[Grid | Sequence[str]] = [_heading(binning, say)]
    for bins in features[:_MOST_FEATURES]:
        blocks += [_title(bins, say, digits), _grid(bins, say, digits)]
        if len(bins) > _MOST_BINS:
            blocks.append([say("more_bins", count=len(bins) - _MOST_BINS)])
    return lay_out([*blocks, _notes(binning, features, say)], format)


def bins_frame(binning: Binning) -> pl.DataFrame:
    """`lower` and `upper` hold the cuts that are floats; `bin` has every cut in full."""
    say, summary = Catalogue("bins", "en"), binning.summary
    count = pl.Int64 if summary.whole_weights else pl.Float64
    # 1 and "1" are two classes, but would be one name.
    names = [f"count_{value_text(name)}" for name in summary.classes]
    names = names if len(set(names)) == len(names) else [f"{n}_{i}" for i, n in enumerate(names)]
    schema = {
        **dict.fromkeys(["feature", "kind", "bin"], pl.String),
        **dict.fromkeys(["lower", "upper"], pl.Float64),
        "missing": pl.Boolean,
        **dict.fromkeys(["rows", *names], count),
        **dict.fromkeys(["woe", "iv"], pl.Float64),
        "identifier": pl.Boolean,
    }
    rows = [
        (
            bins.feature, bins.kind, label, _if_float(one.lower), _if_float(one.upper), one.missing,
            one.rows, *one.counts.values(), one.woe, one.iv, bins.identifier,
        )
        for bins in binning
        for one, label in zip(bins, bin_labels(bins, say, in_full=True), strict=True)
    ]  # fmt: skip
    frame = pl.DataFrame(rows, schema, orient="row")
    return frame.drop("woe", "iv") if binning.event is None else frame


def _if_float(cut: Any) -> float | None:
    return cut if isinstance(cut, float) else None


def bin_labels(bins: FeatureBins, say: Catalogue, *, in_full: bool) -> list[str]:
    pairs = zip(bins.cuts, bins.neighbours, strict=True)
    cuts = [threshold_text(cut, None if in_full else around) for cut, around in pairs]
    if bins.kind != NUMERIC:
        known = list(map(value_text, bins.categories))
    elif cuts:
        known = [f"≤ {cuts[0]}", *map("({}, {}]".format, cuts, cuts[1:]), f"> {cuts[-1]}"]
    else:
        known = [say("everything")] * (len(bins) - bins.has_missing)
    return known + [say("missing")] * bins.has_missing


def _heading(binning: Binning, say: Catalogue) -> list[str]:
    summary = binning.summary
    lines = [summary_line(summary, say.lang)]
    if any(bins.kind == NUMERIC for bins in binning):
        rows = binning.rule.least_rows(summary.totals.sum())
        least = "" if rows is None else say("least", rows=count_text(rows))
        lines.append(say("rule", penalty=binning.rule.penalty, least=least))
    if binning.event is not None:
        event, other = map(value_text, summary.classes[[binning.event, 1 - binning.event]])
        lines.append(say("event", event=event, other=other))
    return lines


def _title(bins: FeatureBins, say: Catalogue, digits: int) -> list[str]:
    iv = "" if bins.iv is None else say("iv", iv=fixed(bins.iv, digits))
    gain = fixed(bins.gain, digits)
    title = say("feature", feature=bins.feature, kind=say(bins.kind), gain=gain, iv=iv)
    return [title, say("no_cut")] if bins.kind == NUMERIC and not bins.cuts else [title]


def _grid(bins: FeatureBins, say: Catalogue, digits: int) -> Grid:
    labels = bin_labels(bins, say, in_full=False)
    header = [say("bin"), say("rows"), *map(value_text, bins.summary.classes[:_MOST_CLASSES])]
    if bins.event is not None:
        header += [say("rate"), "WoE", "IV", ""]
    rows = [
        [label, *_figures(one, bins.event, digits)]
        for one, label in islice(zip(bins, labels, strict=True), _MOST_BINS)
    ]
    width = len(header) - (bins.event is not None and not any(row[-1] for row in rows))
    return Grid(header[:width], [row[:width] for row in rows], "l".ljust(width, "r"))


def _figures(one: Bin, event: int | None, digits: int) -> list[str]:
    counts = list(one.counts.values())
    figures = list(map(count_text, [one.rows, *counts[:_MOST_CLASSES]]))
    if event is None or one.woe is None or one.iv is None:
        return figures
    rate, flag = percent(counts[event] / one.rows), "" if all(counts) else "*"
    return [*figures, rate, fixed(one.woe, digits), fixed(one.iv, digits), flag]


def _notes(binning: Binning, features: Sequence[FeatureBins], say: Catalogue) -> list[str]:
    notes = []
    if binning.event is not None and not all(bins.counts.all() for bins in features):
        notes.append(say("empty_cell"))
    if len(features) > _MOST_FEATURES:
        notes.append(say("more_features", count=len(features) - _MOST_FEATURES))
    if (n_classes := len(binning.summary.classes)) > _MOST_CLASSES:
        notes.append(say("more_classes", count=n_classes - _MOST_CLASSES))
    if len(features) < len(binning):
        names = [bins.feature for bins in binning if bins.identifier]
        notes.append(say("identifiers", features=listing(names, say.lang)))
    return notes
