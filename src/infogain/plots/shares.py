"""The classes' shares in each value or bin of a column, as stacked bars."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from matplotlib.axes import Axes
from matplotlib.gridspec import SubplotSpec
from matplotlib.ticker import PercentFormatter

from infogain.arrays import Array
from infogain.data.dataset import Summary
from infogain.plots.lettering import name_text, rows_text
from infogain.plots.style import INK, MUTED, ClassGroups, ink_on
from infogain.render.catalogue import Catalogue

_MOST_BARS, _ROW, _AXIS_HEIGHT = 12, 22, 48
_DIGIT_SHARE = 0.028  # of a bar's length, that one digit needs


@dataclass(frozen=True)
class ShareChart:
    names: list[str]
    counts: Array  # [bar, group]
    groups: ClassGroups
    say: Catalogue

    @classmethod
    def of(
        cls, values: Sequence[object] | Array, counts: Array, unknown: Array, summary: Summary,
        say: Catalogue,
    ) -> Self:  # fmt: skip
        """A bar for each of the commonest values, one for all others, and one for the missing."""
        own = np.sort(np.argsort(-counts.sum(axis=1), kind="stable")[:_MOST_BARS])
        names, bars = [name_text(values[i]) for i in own], list(counts[own])
        if others := len(counts) - len(own):
            names.append(say("other_values", count=others))
            bars.append(np.delete(counts, own, axis=0).sum(axis=0))
        if unknown.any():
            names.append(say("missing"))
            bars.append(unknown)
        groups = ClassGroups.of(summary, say.lang)
        return cls(names, groups.pooled(np.array(bars)), groups, say)

    @property
    def height(self) -> float:
        return _ROW * len(self.names) + _AXIS_HEIGHT

    def draw(self, cell: SubplotSpec, width: float) -> Axes:
        axes: Axes = cell.subgridspec(1, 1).subplots()  # type: ignore[assignment]
        rows = np.arange(len(self.names))
        sizes = self.counts.sum(axis=1)
        shares = self.counts / sizes[:, None]
        for group, colour in enumerate(self.groups.colours):
            lefts, own = shares[:, :group].sum(axis=1), shares[:, group]
            filled = own > 0
            bars = axes.barh(
                rows[filled], own[filled], 0.72, lefts[filled], color=colour, ec="white", lw=0.6
            )
            texts = map(rows_text, self.counts[filled, group])
            fitting = [
                text * bool(share > _DIGIT_SHARE * (len(text) + 0.5) * 400 / width)
                for text, share in zip(texts, own[filled], strict=True)
            ]
            axes.bar_label(bars, fitting, label_type="center", size=8.5, color=ink_on(colour))
        axes.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5), xticks=[0, 0.5, 1])
        axes.set_xlabel(self.say("axis_shares"))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.set_yticks(rows, self.names, color=INK)
        totals = axes.secondary_yaxis("right")
        totals.set_yticks(rows, [rows_text(size) for size in sizes], color=MUTED)
        for side in (axes, totals):
            side.tick_params(length=0, pad=5)
            side.spines[:].set_visible(False)
        return axes
