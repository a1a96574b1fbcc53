"""A grown tree."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from infogain.arrays import Array
from infogain.data.dataset import Summary
from infogain.data.tables import Header, Table, to_table
from infogain.errors import InputError
from infogain.language import resolve_language
from infogain.tree.branches import as_dict
from infogain.tree.features import Feature
from infogain.tree.nodes import Nodes
from infogain.tree.prediction import Predictor
from infogain.tree.pruning import History
from infogain.tree.settings import Settings

if TYPE_CHECKING:
    from infogain.plots.picture import Picture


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

    @property
    def target(self) -> str:
        return self.summary.target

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

    def predict(self, data: Any, *, threads: int | None = None) -> Array:
        """Each row's class. Columns match by name, or by position if either side has no names.

        A missing value follows every branch by its share of the training rows. A category that
        the node never saw gets the node's own classes.
        """
        return self.predictor.classes(self.match(data), self.summary.classes, threads)

    def predict_proba(self, data: Any, *, threads: int | None = None) -> Array:
        """Each row's probability of each of `classes`."""
        return self.predictor.shares(self.match(data), self._sorted_classes, threads)

    def to_dict(self) -> dict[str, Any]:
        """Nested dicts. A leaf has `label`, a test `feature` and `branches`, and both `counts`."""
        return as_dict(self)

    def export(self, format: str = "text", *, lang: str | None = None) -> str:
        """The whole tree as "text", "rules", "sql" (one CASE expression), "dot" or "mermaid"."""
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

        return plot_regions(self, data, x, y, target, lang)

    def __repr__(self) -> str:
        from infogain.render.trees.text import preview_text

        return preview_text(self, resolve_language(None)).rstrip()

    def _repr_html_(self) -> str:
        from infogain.render.trees.text import preview_html

        return preview_html(self, resolve_language(None))

    def match(self, data: Any) -> Table:
        """The data as a table whose columns bear the training table's names."""
        table = to_table(data)
        names = table.header.positions
        by_name = self.inputs.named or all(feature.name in names for feature in self.features)
        if table.header.named and by_name:
            return table
        for expected in (self.inputs.names, [feature.name for feature in self.features]):
            if len(names) == len(expected):
                return replace(table, header=Header(expected))
        raise InputError(
            f"data has {len(names)} columns, but the tree was grown on {len(self.inputs.names)}"
        )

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
