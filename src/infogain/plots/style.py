"""The look that all pictures share: colours, lettering, title and caption."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from matplotlib.artist import Artist
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from infogain.arrays import Array
from infogain.data.dataset import Summary
from infogain.plots.lettering import name_text, text_width, wrapped
from infogain.render.catalogue import Catalogue

INK, MUTED, RULE, FAINT = "#1f2933", "#5f6b76", "#b8c0c8", "#e9edf0"
# Okabe and Ito's colours, which colour-blind readers can tell apart, with indigo for their black.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#332288")
ACCENT, OTHERS = COLOURS[0], "#b0b0b0"
MARKERS = "os^DvPX*"

# Sizes are in points.
INCH = 72
WIDTH = 500
TITLE, TEXT, SMALL = 12.5, 10, 8.5
LEADING = 1.4
MARGIN = 10

STYLE: dict[str, Any] = {
    "font.size": TEXT,
    "text.color": INK,
    "text.parse_math": False,  # a dollar sign in a name is a dollar sign
    "text.hinting": "none",
    "axes.edgecolor": RULE,
    "axes.labelcolor": MUTED,
    "axes.labelsize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.limits": (-4, 7),
    "grid.color": FAINT,
    "xtick.color": RULE,
    "ytick.color": RULE,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "legend.handlelength": 1,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.4,
    "legend.borderpad": 0,
    "figure.constrained_layout.w_pad": 0.1,
    "figure.constrained_layout.h_pad": 0.07,
    "svg.fonttype": "none",
    "svg.hashsalt": "infogain",
}


@dataclass(frozen=True)
class ClassGroups:
    """The classes as they are shown: the largest in their own order, then all others as one."""

    names: list[str]
    colours: list[str]
    of_class: Array  # each class's group

    @classmethod
    def of(cls, summary: Summary, lang: str, most: int = len(COLOURS)) -> Self:
        """Beyond the colours that can be told apart a class is grey, in every picture alike."""
        by_size = np.argsort(-summary.totals, kind="stable")
        coloured = dict(zip(np.sort(by_size[: len(COLOURS)]).tolist(), COLOURS, strict=False))
        own = np.sort(by_size[: most + (len(by_size) == most + 1)])
        names = [name_text(summary.classes[code]) for code in own]
        colours = [coloured.get(code, OTHERS) for code in own.tolist()]
        if others := len(by_size) - len(own):
            names.append(Catalogue("pictures", lang)("other_classes", count=others))
            colours.append(OTHERS)
        of_class = np.full(len(by_size), len(own))
        of_class[own] = np.arange(len(own))
        return cls(names, colours, of_class)

    def __len__(self) -> int:
        return len(self.names)

    def pooled(self, counts: Array) -> Array:
        """Counts whose last axis is the classes, as counts of the groups."""
        return counts @ (self.of_class[:, None] == np.arange(len(self)))

    def swatches(self) -> list[Patch]:
        return [Patch(facecolor=colour) for colour in self.colours]

    def legend_shape(self, width: float) -> tuple[int, float]:
        """The columns and the height of a legend that is no wider than this."""
        entry = max(text_width(name, 9) for name in self.names) + 28
        columns = max(int(width // entry), 1)
        return columns, 14 * -(-len(self) // columns)


def tint(colour: str, strength: float) -> str:
    """The colour mixed with white."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return to_hex((red, green, blue))


def ink_on(colour: str) -> str:
    return "white" if np.dot(to_rgb(colour), [0.3, 0.59, 0.11]) < 0.52 else INK


def frame(
    figure: Figure, width: float, height: float, title: str = "", caption: Iterable[str] = (),
    legend: ClassGroups | None = None, handles: Sequence[Artist] = (),
) -> tuple[float, float, float, float]:  # fmt: skip
    """Size a figure for a drawing of this height, with title and legend above and caption below.

    Returns the drawing's part of the figure.
    """
    room = width - 2 * MARGIN
    heading = wrapped(title, room, TITLE, "bold") if title else []
    footing = [line for text in caption if text for line in wrapped(text.strip(), room, SMALL)]
    columns, legend_height = legend.legend_shape(room) if legend else (0, 0)
    title_height = text_height(heading, TITLE) + MARGIN * bool(heading)
    above = title_height + legend_height + 4 * bool(legend)
    below = text_height(footing, SMALL) + MARGIN * bool(footing)
    total = above + height + below
    figure.set_size_inches(width / INCH, total / INCH)
    area = (0, below / total, 1, height / total)
    figure.set_layout_engine("constrained", rect=area)
    left = MARGIN / width
    for row, line in enumerate(heading):
        figure.text(
            left,
            1 - (MARGIN + (row * LEADING + 1) * TITLE) / total,
            line,
            size=TITLE,
            weight="bold",
        )
    for row, line in enumerate(reversed(footing)):
        figure.text(left, (MARGIN + row * LEADING * SMALL) / total, line, size=SMALL, color=MUTED)
    if legend:
        figure.legend(
            handles or legend.swatches(), legend.names, loc="upper left", ncols=columns,
            bbox_to_anchor=(left, 1 - (title_height + 6) / total), borderaxespad=0,
        )  # fmt: skip
    return area


def text_height(lines: Sequence[str], size: float) -> float:
    return len(lines) * size * LEADING
