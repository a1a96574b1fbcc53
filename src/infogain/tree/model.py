"""A grown tree."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from infogain.arrays import Array
from infogain.data.dataset import Summary
from infogain.data.tables import Header, Table, as_source
from infogain.files import ReadOptions
from infogain.language import resolve_language
from infogain.stream.memory import Size
from infogain.tree.branches import as_dict
from infogain.tree.features import Feature
from infogain.tree.matching import match, match_blocks
from infogain.tree.nodes import Nodes
from infogain.tree.paths import RowPath, find_path
from infogain.tree.prediction import Predictor
from infogain.tree.pruning import History
from infogain.tree.settings import Settings

if TYPE_CHECKING:
    from infogain.plots.picture import Picture
    from infogain.solution import Solution


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A decision tree, as `grow` and `load` return it."""

    nodes: Nodes
    features: Sequence[Feature]
    summary: Summary
    settings: Settings
    inputs: Header  # the training table's columns without target and weights, to match arrays by
    identifiers: Sequence[str] = ()  # skipped in growing
    ties_by_sorted_class: bool = False  # scikit-learn's convention
    history: History | None = field(default=None, compare=False)  # not saved
    reading: ReadOptions = field(default_factory=ReadOptions)  # its na and case hold for new files

    @property
    def target(self) -> str:
        return self.summary.target

    @property
    def target_feature(self) -> Feature:
        """The class column, whose `encode` finds new labels among `summary.classes`."""
        return Feature(self.target, self.summary.classes)

    @cached_property
    def classes(self) -> Array:
        """The classes, sorted, as the columns of `predict_proba` are."""
        return self.summary.classes[self._sorted_classes]

    @property
    def depth(self) -> int:
        """The edges on the longest path."""
        return int(self.nodes.depths[-1])

    @cached_property
    def n_leaves(self) -> int:
        """Branches that no training row took count too, as the textbooks draw them."""
        nodes = self.nodes
        n_values = np.array(
            [*(len(f.categories) if f.categories is not None else 2 for f in self.features), 1]
        )
        n_branches = np.where(np.diff(nodes.subset_starts) > 0, 2, n_values[nodes.feature])
        return int((n_branches - 1).sum()) + 1

    @property
    def importances(self) -> dict[str, float]:
        """Each feature's share of the fall in impurity over all its tests."""
        nodes, costs = self.nodes, self.nodes.costs(self.settings.impurity)
        falls = np.maximum(costs - nodes.sum_children(costs), 0)
        sums = np.bincount(nodes.feature + 1, falls, len(self.features) + 1)[1:]
        shares = (sums / (sums.sum() or 1)).tolist()
        return {feature.name: share for feature, share in zip(self.features, shares, strict=True)}

    def predict(self, data: Any, *, threads: int | None = None, memory: Size = None) -> Array:
        """Each row's class. Columns match by name, or by position if either side has no names.

        A missing value follows every branch by its share of the training rows. A category that
        the node never saw gets the node's own classes. Files past `memory` are read in blocks.
        """
        tables, names = match_blocks(self, data, memory), self.summary.classes
        return _joined([self.predictor.classes(table, names, threads) for table in tables])

    def predict_proba(self, data: Any, *, threads: int | None = None, memory: Size = None) -> Array:
        """Each row's probability of each of `classes`."""
        tables, order = match_blocks(self, data, memory), self._sorted_classes
        return _joined([self.predictor.shares(table, order, threads) for table in tables])

    def path(self, row: Any) -> RowPath:
        """Why one row gets its class. `row` is a dict, a sequence, or a table of one row."""
        return find_path(self, row)

    def explain(
        self, data: Any, target: Any = None, *, weights: Any = None, notation: str = "zhou",
        lang: str | None = None, digits: int = 3, show_rows: bool = True,
        threads: int | None = None,
    ) -> "Solution":  # fmt: skip
        """The tree worked node by node, from the data, target and weights that it was grown on."""
        from infogain.solution.trees import explain_tree

        return explain_tree(
            self, data, target, weights=weights, notation=notation, lang=lang, digits=digits,
            show_rows=show_rows, threads=threads,
        )  # fmt: skip

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, which `load` opens in this and every later release."""
        from infogain.tree.storage import save

        save(self, path)

    def to_dict(self) -> dict[str, Any]:
        """Nested dicts. A leaf has `label`, a test `feature` and `branches`, and both `counts`."""
        return as_dict(self)

    def export(self, format: str = "text", *, lang: str | None = None) -> str:
        """The tree as "text", "rules", "sql" (one CASE expression), "dot", "mermaid" or "json"."""
        from infogain.render.trees.formats import export_tree

        return export_tree(self, format, lang)

    def plot(self, depth: int | None = None, *, lang: str | None = None) -> "Picture":
        """The tree down to `depth`; by default, the levels that fit on a page."""
        from infogain.plots.trees import plot_tree

        return plot_tree(self, depth, lang)

    def plot_regions(
        self, data: Any, x: str | int, y: str | int, *, target: Any = None, lang: str | None = None
    ) -> "Picture":
        """The classes given in the plane of two numeric features, under the rows of `data`.

        `target` holds the rows' labels, if `data` does not. Other features count as missing.
        """
        from infogain.plots.regions import plot_regions

        data = self.match(data) if as_source(data) else data
        return plot_regions(self, data, x, y, target, lang)

    def __repr__(self) -> str:
        from infogain.render.trees.text import preview_text

        return preview_text(self, resolve_language(None)).rstrip()

    def _repr_html_(self) -> str:
        from infogain.render.trees.text import preview_html

        return preview_html(self, resolve_language(None))

    def match(self, data: Any) -> Table:
        """The data under the training table's names. A file is read with that table's kinds."""
        return match(self, data)

    @cached_property
    def predictor(self) -> Predictor:
        as_met = np.arange(len(self.summary.classes))
        tie_order = self._sorted_classes if self.ties_by_sorted_class else as_met
        return Predictor(self.nodes, self.features, tie_order, self.settings.tolerance)

    @cached_property
    def _sorted_classes(self) -> Array:
        classes = self.summary.classes
        try:
            return classes.argsort()
        except TypeError:  # such as 1 beside "1"
            return np.array([f"{type(name).__name__} {name}" for name in classes]).argsort()


def _joined(parts: Sequence[Array]) -> Array:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
