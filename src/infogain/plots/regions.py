"""The class that a tree gives each point of a plane, as in Zhou's figure 4.11."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from infogain.arrays import Array
from infogain.data.categories import as_numbers
from infogain.data.cells import to_column
from infogain.data.columns import NumericColumn
from infogain.data.dataset import Dataset
from infogain.data.roles import find_name
from infogain.data.scales import scalar
from infogain.data.tables import Header, Table, to_table
from infogain.errors import InputError
from infogain.plots.lettering import clipped_threshold, name_text, text_width
from infogain.plots.picture import Picture
from infogain.plots.spans import Span, positions
from infogain.plots.style import INK, MARKERS, RULE, WIDTH, ClassGroups, frame, tint
from infogain.render.catalogue import Catalogue
from infogain.render.trees.wording import heading
from infogain.tree.model import Tree

_HEIGHT, _MOST_POINTS = 370, 1500
_LENGTHS = (350, 290)  # the least that the two axes get
# Cells along a side. With other features in the tree, each cell follows many branches.
_MOST_CELLS, _MOST_BLENDED_CELLS = 600, 120
_MOST_LABELLED, _MOST_VECTOR_CELLS = 6, 2500


@dataclass(frozen=True)
class _Side:
    """One feature's axis, divided into cells at the tree's thresholds."""

    name: str
    places: Array  # of the rows
    span: Span
    cuts: Array
    samples: Array  # a value in each cell
    is_thinned: bool

    @classmethod
    def of(cls, tree: Tree, index: int, column: NumericColumn, most: int) -> Self:
        feature, values = tree.features[index], column.scale.values(column.keys())
        feature.encode(column)  # refuses dates for numbers, and numbers for dates
        stored = np.unique(tree.nodes.threshold[tree.nodes.feature == index])
        cuts = stored if feature.cuts is None else feature.cuts[stored.astype(int)]
        span = Span.of(values)
        first, stop = positions(cuts).searchsorted([span.low, span.high])
        inside = np.arange(first, stop)
        if is_thinned := len(inside) > most:
            even = positions(cuts).searchsorted(np.linspace(span.low, span.high, most))
            inside = np.unique(even[even < stop])
        # A threshold belongs to the cell below it.
        beyond = cuts[stop : stop + 1] if stop < len(cuts) else _above(cuts, values)
        samples = np.concatenate([cuts[inside], beyond]) if len(cuts) else beyond
        return cls(feature.name, positions(values), span, cuts[inside], samples, is_thinned)

    @property
    def edges(self) -> Array:
        return np.concatenate([[self.span.low], positions(self.cuts), [self.span.high]])


def _above(cuts: Array, values: Array) -> Array:
    if not len(cuts):
        return values[:1]
    if cuts.dtype.kind in "Mm":
        return (cuts[-1:].view(np.int64) + 1).view(cuts.dtype)
    return np.nextafter(cuts[-1:], np.inf) if cuts.dtype.kind == "f" else cuts[-1:] + 1


def plot_regions(
    tree: Tree, data: Any, x: str | int, y: str | int, target: Any, lang: str | None
) -> Picture:
    say = Catalogue("pictures", lang)
    table = data.table if isinstance(data, Dataset) else to_table(data)
    codes = _class_codes(tree, table, target)
    table = tree.match(table)
    indices = [_numeric_feature(tree, find_name(name, table.header)) for name in (x, y)]
    if indices[0] == indices[1]:
        raise InputError(f"regions need two different columns, but both are {x!r}")
    columns = [as_numbers(table.column(tree.features[index].name)) for index in indices]
    known = np.flatnonzero((codes >= 0) & ~columns[0].is_missing() & ~columns[1].is_missing())
    if not known.size:
        raise InputError(f"no row has {x!r}, {y!r} and one of the tree's classes")
    others = {f.name for f in tree.predictor.tested} - {column.name for column in columns}
    most = _MOST_BLENDED_CELLS if others else _MOST_CELLS
    across, up = (
        _Side.of(tree, index, column.take(known), most)
        for index, column in zip(indices, columns, strict=True)
    )
    classes, groups = _cell_classes(tree, across, up), ClassGroups.of(tree.summary, say.lang)
    drawn = np.random.default_rng(0).permutation(len(known))[:_MOST_POINTS]
    keys = {
        "regions_key": True,
        "some_points": len(drawn) < table.n_rows,
        "blended": bool(others),
        "thinned": across.is_thinned or up.is_thinned,
    }
    key = "".join(say(k, shown=len(drawn), count=table.n_rows) for k, due in keys.items() if due)

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot()
        _draw_cells(axes, classes, across, up, groups)
        point_groups = groups.of_class[codes[known[drawn]]]
        handles = _draw_points(axes, across.places[drawn], up.places[drawn], point_groups, groups)
        for side, axis in ((across, axes.xaxis), (up, axes.yaxis)):
            side.span.fit(axis, name_text(side.name), say, _LENGTHS[axis is axes.yaxis])
            _label_cuts(axes, axis, side)
        title = say("regions", target=name_text(tree.target))
        frame(figure, WIDTH, _HEIGHT, title, [key, *heading(tree, say.lang)], groups, handles)

    return Picture(draw)


def _numeric_feature(tree: Tree, name: str) -> int:
    for index, feature in enumerate(tree.features):
        if feature.name == name and feature.categories is None:
            return index
    raise InputError(f"regions need two numeric features of the tree, and {name!r} is not one")


def _class_codes(tree: Tree, table: Table, target: Any) -> Array:
    """Each row's place among the tree's classes; negative if it has none."""
    if target is None and tree.target not in table.header.positions:
        raise InputError(f"data has no column {tree.target!r}: pass the labels as target=")
    if target is None or isinstance(target, str | int):
        labels = table.column(find_name(tree.target if target is None else target, table.header))
    elif len(labels := to_column("target", target)) != table.n_rows:
        raise InputError(f"data has {table.n_rows} rows, but target has {len(labels)}")
    codes = tree.target_feature.encode(labels)
    return np.nan_to_num(codes, nan=-1).astype(np.intp)


def _cell_classes(tree: Tree, across: _Side, up: _Side) -> Array:
    """What the tree predicts in each cell, as codes [y, x], with all other features missing."""
    xs, ys = np.meshgrid(across.samples, up.samples)
    cells = {across.name: xs.ravel(), up.name: ys.ravel()}
    names, holes = [feature.name for feature in tree.features], np.full(xs.size, np.nan)
    grid = Table(Header(names), xs.size, lambda place: cells.get(names[place], holes))
    return tree.predictor.classes(grid, np.arange(len(tree.classes)), None).reshape(xs.shape)


def _draw_cells(axes: Axes, classes: Array, across: _Side, up: _Side, groups: ClassGroups) -> None:
    xs, ys, is_fine = across.edges, up.edges, classes.size > _MOST_VECTOR_CELLS
    fills = ListedColormap([tint(colour, 0.22) for colour in groups.colours])
    axes.pcolormesh(
        xs, ys, groups.of_class[classes], cmap=fills, vmin=-0.5, vmax=len(groups) - 0.5,
        rasterized=is_fine, edgecolors="none" if is_fine else "face", lw=0.3,
    )  # fmt: skip
    upright = [[(xs[x], ys[a]), (xs[x], ys[b])] for x, a, b in _borders(classes.T)]
    level = [[(xs[a], ys[y]), (xs[b], ys[y])] for y, a, b in _borders(classes)]
    borders = upright + level
    if len(borders) <= _MOST_VECTOR_CELLS:  # more would blacken the picture
        weight = 1.2 if len(borders) < 60 else 0.5
        lines = LineCollection(borders, color=INK, lw=weight, capstyle="projecting", zorder=3)
        axes.add_collection(lines)
    axes.spines[:].set_visible(True)


def _borders(classes: Array) -> Array:
    """(line, start, stop) of each stretch along which two neighbouring rows of cells differ."""
    differs = np.pad(classes[1:] != classes[:-1], ((1, 0), (1, 1)))
    lines, ends = np.diff(differs).nonzero()
    return np.column_stack([lines[::2], ends[::2], ends[1::2]])


def _draw_points(
    axes: Axes, xs: Array, ys: Array, point_groups: Array, groups: ClassGroups
) -> list[Line2D]:
    """Shapes tell the classes apart in grey print too. Returns the legend's handles."""
    size, handles = float(np.clip(75 / len(xs) ** 0.5, 3, 7.5)), []
    for group, colour in enumerate(groups.colours):
        own = np.flatnonzero(point_groups == group)
        look: dict[str, Any] = {
            "marker": MARKERS[group % len(MARKERS)],
            "ls": "",
            "mfc": colour,
            "mec": "white",
        }
        # In layers, so that no class buries another.
        for layer, some in enumerate(np.array_split(own, 1 + len(xs) // 150)):
            axes.plot(xs[some], ys[some], ms=size, mew=size / 12, zorder=2 + layer / 100, **look)
        handles.append(Line2D([], [], ms=7.5, **look))
    return handles


def _label_cuts(axes: Axes, axis: Axis, side: _Side) -> None:
    """A few thresholds are written along the opposite edge, as far as they keep apart."""
    if not 0 < len(side.cuts) <= _MOST_LABELLED:
        return
    is_across, places = axis is axes.xaxis, positions(side.cuts)
    ticks, free_from = {}, -np.inf
    for cut, place, share in zip(side.cuts, places, side.span.shares(places), strict=True):
        text = clipped_threshold(scalar(cut))
        half = text_width(text, 9) / 2 + 2 if is_across else 6
        at = share * _LENGTHS[not is_across]
        if at - half >= free_from:
            ticks[place], free_from = text, at + half
    opposite = axes.secondary_xaxis("top") if is_across else axes.secondary_yaxis("right")
    opposite.set_ticks(list(ticks), list(ticks.values()))
    opposite.tick_params(color=RULE, labelcolor=INK)
