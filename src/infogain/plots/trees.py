"""A tree as boxes and lines. Graphviz gets only the sizes of the boxes, and no text."""

from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from infogain.arrays import Array
from infogain.data.scales import scalar
from infogain.errors import check_whole, import_extra
from infogain.plots.lettering import name_text, text_width, wrapped
from infogain.plots.outline import Shown, top_levels
from infogain.plots.picture import Picture
from infogain.plots.style import (
    FAINT,
    INCH,
    MARGIN,
    MUTED,
    RULE,
    SMALL,
    WIDTH,
    ClassGroups,
    frame,
    tint,
)
from infogain.render.catalogue import Catalogue
from infogain.render.trees.wording import edge_text, heading
from infogain.tree.model import Tree

_MOST_ENDS, _MOST_BRANCHES = 24, 16
_WIDEST = 880  # a wider tree grows from left to right, and then loses levels
_BOX_HEIGHT, _LEAST_BOX_WIDTH, _PADDING, _BAR = 42, 54, 8, 4.5
_NAME_SIZE, _EDGE_SIZE, _EDGE_LINE, _EDGE_WIDTH, _EDGE_CELLS = 10.5, 9.5, 12, 130, 64
_LEVEL_GAP, _NODE_GAP, _STUB = 24, 9, 7


@dataclass
class _Box:
    """A node with the words of the edge that leads to it. (x, y) is the box's centre."""

    name: str
    detail: str
    edge: list[str]
    width: float
    edge_width: float
    x: float = 0
    y: float = 0

    @classmethod
    def of(cls, node: Shown, say: Catalogue) -> Self:
        branch, edge = node.branch, []
        if node.pooled:
            name = say("more_branches", count=node.pooled)
        elif branch.tests:
            name = say("test", feature=name_text(branch.tests.name))
        else:
            name = name_text(branch.label)
        if condition := node.condition:
            words = name_text(edge_text(condition, say.lang), _EDGE_CELLS)
            edge = wrapped(words, _EDGE_WIDTH, _EDGE_SIZE)
        detail = node.size_text(say)
        width = max(text_width(name, _NAME_SIZE, "bold"), text_width(detail, SMALL)) + 2 * _PADDING
        edge_width = max((text_width(line, _EDGE_SIZE) for line in edge), default=0)
        return cls(name, detail, edge, max(width, _LEAST_BOX_WIDTH), edge_width)

    @property
    def edge_height(self) -> float:
        return _EDGE_LINE * len(self.edge)


def plot_tree(tree: Tree, depth: int | None, lang: str | None, *, framed: bool = True) -> Picture:
    """Without `framed` there is no title, and no line about the rows and the algorithm."""
    if depth is not None:
        check_whole("depth", depth, least=0)
    say = Catalogue("pictures", lang)
    groups = ClassGroups.of(tree.summary, say.lang)
    title = say("tree", target=name_text(tree.target)) if framed else ""

    def draw(figure: Figure) -> None:
        boxes, sideways, (width, height) = _arrange(tree, depth, say)
        caption = [say("tree_key"), *(heading(tree, say.lang) if framed else [])]
        if cut_off := next((node for node in boxes if node.is_cut_off), None):
            caption[0] = say("cut_off", depth=cut_off.branch.depth, full=tree.depth) + caption[0]
        if any(node.is_shortened for node in boxes):
            caption.insert(1, say("shortened"))
        page_width = max(width + 2 * MARGIN + 4, 0.8 * WIDTH)
        area = frame(figure, page_width, height + 2 * MARGIN + 4, title, caption, groups)
        figure.set_layout_engine("none")
        # A unit of these axes is a point, counted from the top left.
        axes = figure.add_axes(area, ylim=(height + MARGIN + 2, -MARGIN - 2))
        axes.set_xlim((width - page_width) / 2, (width + page_width) / 2)
        axes.set_axis_off()
        _draw_edges(axes, boxes, sideways)
        for node, box in boxes.items():
            _draw_box(axes, node, box, groups, _class_colour(tree, node, groups))

    return Picture(draw)


def _arrange(
    tree: Tree, depth: int | None, say: Catalogue
) -> tuple[dict[Shown, _Box], bool, tuple[float, float]]:
    """The placed boxes, whether they run sideways, and their extent. No `depth` is what fits."""
    levels = top_levels(tree, depth, _MOST_ENDS, _MOST_BRANCHES)
    while True:
        for sideways in (False, True):
            boxes = {node: _Box.of(node, say) for node in chain.from_iterable(levels)}
            size = _place(levels, boxes, sideways)
            if size[0] <= _WIDEST or (sideways and (depth is not None or len(levels) <= 2)):
                return boxes, sideways, size
        levels = top_levels(tree, len(levels) - 2, _MOST_ENDS, _MOST_BRANCHES)


def _place(
    levels: list[list[Shown]], boxes: dict[Shown, _Box], sideways: bool
) -> tuple[float, float]:
    """Sets the boxes' centres, and returns the size of the whole."""
    graph = import_extra("pygraphviz", "plot").AGraph(
        directed=True, ordering="out", nodesep=_NODE_GAP / INCH, splines="none"
    )
    graph.node_attr.update(shape="box", fixedsize="true", label="")
    numbers = {node: number for number, node in enumerate(boxes)}
    for node, box in boxes.items():
        breadth = max(_BOX_HEIGHT, box.edge_height) if sideways else max(box.width, box.edge_width)
        graph.add_node(numbers[node], width=breadth / INCH)
    for node, number in numbers.items():
        below: list[int | str] = [numbers[child] for child in node.children]
        if below and len(below) % 2 == 0:
            # A parent is pulled above its middle child, so an even number gets an unseen one.
            below.insert(len(below) // 2, f"middle of {number}")
            graph.add_node(f"middle of {number}", width=0.01)
        for place, child in enumerate(below):
            graph.add_edge(number, child, weight=20 if place == len(below) // 2 else 1)
    graph.layout("dot")
    across = {
        node: float(graph.get_node(numbers[node]).attr["pos"].split(",")[0]) for node in boxes
    }

    along: float = -_LEVEL_GAP
    for level in levels:
        own = [boxes[node] for node in level]
        words = max(box.edge_width if sideways else box.edge_height for box in own)
        length = max(box.width for box in own) if sideways else _BOX_HEIGHT
        along += _LEVEL_GAP + (words + _STUB + 4 if words else 0) + length
        for node, box in zip(level, own, strict=True):
            if sideways:
                box.x, box.y, box.width = along - length / 2, across[node], length
            else:
                box.x, box.y = across[node], along - length / 2
    breadth = float(graph.graph_attr["bb"].split(",")[2])
    return (along, breadth) if sideways else (breadth, along)


def _draw_edges(axes: Axes, boxes: dict[Shown, _Box], sideways: bool) -> None:
    """Each line stops short of its words, and goes on behind them."""
    lines = []
    for node, parent in boxes.items():
        for box in (boxes[child] for child in node.children):
            if sideways:
                start, end = parent.x + parent.width / 2, box.x - box.width / 2
                bend, words = start + _LEVEL_GAP / 2, end - _STUB - 3 - box.edge_width / 2
                stop = words - box.edge_width / 2 - 3 if box.edge else end
                lines.append([(start, parent.y), (bend, parent.y), (bend, box.y), (stop, box.y)])
                lines.append([(end - _STUB, box.y), (end, box.y)])
                centre = (words, box.y)
            else:
                start, end = parent.y + _BOX_HEIGHT / 2, box.y - _BOX_HEIGHT / 2
                bend, words = start + _LEVEL_GAP / 2, end - _STUB - 2 - box.edge_height / 2
                stop = words - box.edge_height / 2 - 2 if box.edge else end
                lines.append([(parent.x, start), (parent.x, bend), (box.x, bend), (box.x, stop)])
                lines.append([(box.x, end - _STUB), (box.x, end)])
                centre = (box.x, words)
            for row, text in enumerate(box.edge):
                baseline = centre[1] - box.edge_height / 2 + _EDGE_LINE * (row + 0.8)
                axes.text(centre[0], baseline, text, ha="center", size=_EDGE_SIZE)
    axes.add_collection(LineCollection(lines, color="#8a949e", lw=0.9, zorder=0), autolim=False)


def _class_colour(tree: Tree, node: Shown, groups: ClassGroups) -> str:
    code = [scalar(name) for name in tree.summary.classes].index(node.branch.label)
    return groups.colours[groups.of_class[code]]


def _draw_box(axes: Axes, node: Shown, box: _Box, groups: ClassGroups, colour: str) -> None:
    left, top = box.x - box.width / 2, box.y - _BOX_HEIGHT / 2
    fill, line = (tint(colour, 0.17), colour) if node.is_leaf else ("white", MUTED)
    shape = f"round,pad=0,rounding_size={9 if node.is_leaf else 2}"
    is_hollow = node.pooled or not node.branch.weight
    # Boxes behind a test stand for what is not drawn.
    for shift in (4, 2, 0) if node.is_cut_off else (0,):
        axes.add_artist(
            FancyBboxPatch(
                (left + shift, top + shift), box.width, _BOX_HEIGHT, shape, lw=0.9,
                fc="white" if is_hollow else fill, ec=RULE if shift else line,
                ls="--" if is_hollow else "-",
            )
        )  # fmt: skip
    axes.text(box.x, top + 15, box.name, ha="center", size=_NAME_SIZE, weight="bold")
    axes.text(box.x, top + 27.5, box.detail, ha="center", size=SMALL, color=MUTED)
    counts = node.branch.counts
    _draw_shares(axes, counts, groups, left + _PADDING, top + 32.5, box.width - 2 * _PADDING)


def _draw_shares(
    axes: Axes, counts: Array, groups: ClassGroups, left: float, top: float, width: float
) -> None:
    """Classes that share the grey are still told apart, by white lines."""
    filled = np.flatnonzero(counts)
    filled = filled[groups.of_class[filled].argsort(kind="stable")]
    colours = [groups.colours[group] for group in groups.of_class[filled]] or [FAINT]
    shares = counts[filled] / counts.sum() if filled.size else np.ones(1)
    edges = left + width * np.append(0, shares.cumsum())
    parts = [
        [(start, top), (stop, top), (stop, top + _BAR), (start, top + _BAR)]
        for start, stop in pairwise(edges)
    ]
    line = 0.4 if len(parts) < width / 4 else 0
    bar = PolyCollection(parts, facecolors=colours, edgecolors="white", lw=line, zorder=2)
    axes.add_collection(bar, autolim=False)
