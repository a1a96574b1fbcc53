"""Columns in the form that the grower reads: codes by row, and rows in order of value."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from infogain.arrays import Array, read_only
from infogain.data.columns import CategoricalColumn, Column, NumericColumn
from infogain.data.labels import Labels
from infogain.kernels.impurity import PHI, PHI_SIZE, phi_table
from infogain.kernels.trees.growing import Features
from infogain.splits.sorting import sort_and_rank
from infogain.threads import Workers

# C4.5 leaves a feature out of the average gain if it has this many values for each row.
_MANY_VALUES_PER_ROW = 0.3


@dataclass(frozen=True)
class Training:
    columns: Sequence[Column]
    labels: Labels
    features: Features
    weights: Array  # a copy that kernels may be handed as writable
    has_holes: bool
    most_values: int  # of any categorical column
    phis: Array

    @classmethod
    def of(cls, columns: Sequence[Column], labels: Labels, workers: Workers) -> tuple[Self, Array]:
        """Also returns the lists of rows, which growing uses up."""
        n_rows = len(labels)
        is_numeric = np.array([isinstance(column, NumericColumn) for column in columns], bool)
        lists = is_numeric.cumsum() * is_numeric
        codes = np.empty((len(columns), n_rows), np.int32)
        rows = np.empty((int(lists.max(initial=0)) + 1, n_rows), np.uint32)
        rows[0] = np.arange(n_rows, dtype=np.uint32)

        has_holes, has_ties = np.ones((2, len(columns)), np.bool_)

        def encode(feature: int) -> None:
            column = columns[feature]
            if isinstance(column, CategoricalColumn):
                codes[feature] = column.codes
                has_holes[feature] = codes[feature].min() < 0
            else:
                order = rows[lists[feature]]
                has_ties[feature] = sort_and_rank(column.keys(), order, codes[feature]) < n_rows
                has_holes[feature] = codes[feature, order[0]] < 0

        workers.map(encode, range(len(columns)), "Sorting")
        many_valued = has_many_values(columns, labels)
        most_values = max(map(_n_categories, columns), default=0)
        features = Features(read_only(codes), lists, many_valued, has_holes, has_ties, labels.codes)
        divides_rows = bool(has_holes.any())
        tabled = n_rows >= PHI_SIZE and labels.n_classes == 2
        phis = (
            phi_table(n_rows + 1) if tabled and not (divides_rows or labels.weights.size) else PHI
        )
        weights = labels.weights.copy()
        return cls(columns, labels, features, weights, divides_rows, most_values, phis), rows

    def first_notes(self) -> Array:
        """The weights to note beside the root's rows: none if no row is ever divided."""
        return self.labels.row_weights().copy() if self.has_holes else np.empty(0)

    def node_weights(self) -> Array:
        """The array in which one thread keeps the weights of the node in hand."""
        return np.empty(len(self.labels)) if self.has_holes else self.weights


def has_many_values(columns: Sequence[Column], labels: Labels) -> Array:
    """Which features C4.5 leaves out of the average gain; none if that would be all."""
    n_values = np.array([_n_categories(column) for column in columns])
    many = n_values >= _MANY_VALUES_PER_ROW * labels.totals.sum()
    return many & (not many.all())


def _n_categories(column: Column) -> int:
    return len(column.categories) if isinstance(column, CategoricalColumn) else 0
