"""The part of a tree that there is room to show."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from infogain.errors import InputError
from infogain.plots.lettering import clipped_threshold, rows_text
from infogain.render.catalogue import Catalogue
from infogain.render.values import percent
from infogain.tree.branches import Branch, Condition, branches, root
from infogain.tree.model import Tree

_MOST_NODES = 1000


@dataclass(eq=False)
class Shown:
    """A branch or, if `pooled`, that many small ones taken together."""

    branch: Branch
    pooled: int = 0
    children: list[Self] = field(default_factory=list)

    @property
    def is_leaf(self) -> bool:
        return not (self.branch.tests or self.pooled)

    @property
    def is_cut_off(self) -> bool:
        return bool(self.branch.tests) and not self.children

    @property
    def condition(self) -> Condition | None:
        """The condition as it is shown, with a long threshold cut short."""
        condition = None if self.pooled else self.branch.condition
        if condition and condition.feature.categories is None:
            return replace(condition, values=(clipped_threshold(condition.values[0]),))
        return condition

    @property
    def is_shortened(self) -> bool:
        shown = self.condition
        return shown is not None and shown.feature.categories is None and "…" in shown.values[0]

    def size_text(self, say: Catalogue) -> str:
        """Its rows and, at a leaf, the share of them that is of the leaf's class."""
        weight = self.branch.weight
        count = rows_text(weight)
        rows = say("one_row") if count == "1" else say("rows", count=count)
        if self.is_leaf and weight:
            return f"{rows} · {percent(self.branch.correct / weight).replace('.0%', '%')}"
        return rows


def top_levels(
    tree: Tree, depth: int | None, most_ends: int, most_branches: int
) -> list[list[Shown]]:
    """The levels down to `depth`, or else as many as end in no more than `most_ends` nodes."""
    levels, ends = [[Shown(root(tree))]], 1
    while len(levels) - 1 != depth:
        below = {node: _below(tree, node.branch, most_branches) for node in levels[-1]}
        ends += sum(len(children) - 1 for children in below.values() if children)
        if not any(below.values()) or (depth is None and len(levels) > 1 and ends > most_ends):
            break
        for node, children in below.items():
            node.children = children
        levels.append([child for children in below.values() for child in children])
        if depth is not None and sum(map(len, levels)) > _MOST_NODES:
            raise InputError(
                f"more than {_MOST_NODES:,} nodes cannot be drawn: "
                f"choose depth= (--depth) of at most {len(levels) - 2}"
            )
    return levels


def _below(tree: Tree, parent: Branch, most: int) -> list[Shown]:
    found = branches(tree, parent.node)
    if len(found) <= most:
        return [Shown(branch) for branch in found]
    by_size = np.argsort([-branch.weight for branch in found], kind="stable")
    small = [found[place] for place in by_size[most - 1 :]]
    counts = np.sum([branch.counts for branch in small], axis=0)
    rest = replace(small[0], node=None, tests=None, counts=counts, weight=float(counts.sum()))
    return [
        *(Shown(found[place]) for place in np.sort(by_size[: most - 1])),
        Shown(rest, len(small)),
    ]
