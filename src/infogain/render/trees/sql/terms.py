"""A tree's columns, conditions and classes in SQL."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from infogain.arrays import Array
from infogain.data.categories import Categories
from infogain.data.scales import scalar
from infogain.errors import InputError
from infogain.render.trees.sql import literals
from infogain.tree.features import Feature
from infogain.tree.model import Tree

_LONGEST_CHAIN = 48


def joined(operands: Sequence[str], operator: str) -> str:
    """Long chains go in brackets: each operator deepens an expression, and 1,000 is the limit."""
    while len(operands) > _LONGEST_CHAIN:
        starts = range(0, len(operands), _LONGEST_CHAIN)
        operands = [f"({operator.join(operands[at : at + _LONGEST_CHAIN])})" for at in starts]
    return operator.join(operands)


class Terms:
    """`complete` says that the rows are known to have all their values."""

    def __init__(self, tree: Tree, *, complete: bool) -> None:
        self._tree, self._nodes, self._complete = tree, tree.nodes, complete
        _check_names([feature.name for feature in tree.predictor.tested])
        # SQLite would take TRUE for the column of that name.
        self._truth_is_hidden = any(name.lower() in ("true", "false") for name in tree.inputs.names)
        self._as_text = {f for f in tree.predictor.tested if _is_mixed(f.categories)}
        spell = literals.text if _is_mixed(tree.summary.classes) else literals.literal
        self.classes = [self._unhidden(spell(scalar(name))) for name in tree.summary.classes]
        self.condition = cache(self._condition)

    def label(self, node: int) -> str:
        return self.classes[self._tree.predictor.node_classes[node]]

    def feature(self, node: int) -> Feature:
        return self._tree.features[self._nodes.feature[node]]

    def column(self, feature: Feature) -> str:
        name = literals.identifier(feature.name)
        if feature in self._as_text:
            return f"CAST({name} AS TEXT)"
        values = feature.cuts if feature.categories is None else feature.categories
        if not self._complete and (values is None or values.dtype.kind == "f"):
            return f"NULLIF({name} * 1e0, 'NaN')"  # To DuckDB, NaN is the largest number.
        return name

    def _condition(self, child: int) -> str:
        """True for the rows that go to this node from its parent, and NULL without a value."""
        nodes, node = self._nodes, self._nodes.parents[child]
        feature, is_first = self.feature(node), child == nodes.first_child[node]
        if feature.categories is None:
            bound = literals.upper_bound(feature.threshold(nodes.threshold[node]))
            return f"{self.column(feature)} {'<=' if is_first else '>'} {bound}"
        codes = nodes.subset(node)
        if not codes.size:
            codes = nodes.value[[child]]
        elif not is_first:  # Not NOT IN, which would also take the values that were never seen.
            codes = np.setdiff1d(np.arange(len(feature.categories)), codes)
        column, values = self.column(feature), feature.categories[codes]
        listed = [spelling for value in values for spelling in self._spellings(feature, value)]
        if values.dtype.kind != "M" or values.dtype == "M8[D]":
            return _is_among(column, listed)
        # DuckDB reads a spelling without a zone in its own zone, so those may meet only text.
        in_utc = _is_among(column, [literals.upper_bound(value) for value in values])
        return f"({in_utc} OR {_is_among(f'CAST({column} AS TEXT)', listed)})"

    def _spellings(self, feature: Feature, value: Any) -> list[str]:
        if feature in self._as_text:
            return [literals.text(scalar(value))]
        return [self._unhidden(spelling) for spelling in literals.spellings(scalar(value))]

    def _unhidden(self, literal: str) -> str:
        substitutes = {"TRUE": "(1 = 1)", "FALSE": "(1 = 0)"} if self._truth_is_hidden else {}
        return substitutes.get(literal, literal)


def _is_among(column: str, listed: Sequence[str]) -> str:
    return f"{column} = {listed[0]}" if len(listed) == 1 else f"{column} IN ({', '.join(listed)})"


def _is_mixed(values: Array | None) -> bool:
    """Whether text stands beside other values. A typed column can only hold them all as text."""
    if values is None or not Categories(values).is_mixed:
        return False
    return len({literals.text(value) for value in values}) == len(values)


def _check_names(names: Sequence[str]) -> None:
    for folded, count in Counter(name.encode().lower() for name in names).items():
        if count > 1:
            raise InputError(
                f"several columns are named {folded.decode()!r} but for letter case, "
                "which SQL ignores: rename one"
            )
