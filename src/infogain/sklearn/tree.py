"""A decision tree as a scikit-learn classifier."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from infogain.arrays import Array
from infogain.data.roles import Names
from infogain.data.tables import Table
from infogain.sklearn.inputs import new_table, training_set, warn_of_skipped
from infogain.tree import grow


class TreeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """ID3, C4.5 or CART on raw tables: text needs no encoding, and holes no imputing.

    The parameters are those of `infogain.grow`. A class tie goes to the first of `classes_`.

    Attributes:
        tree_: The `infogain.Tree`, to print, export or save.
        classes_: The classes, sorted.
        feature_importances_: Each column's share of the fall in impurity.
    """

    def __init__(
        self,
        algorithm: str = "c4.5",
        *,
        criterion: str | None = None,
        max_depth: int | None = None,
        min_leaf: float | None = None,
        min_gain: float = 0.0,
        prune: str | None = "auto",
        ccp_alpha: float = 0.0,
        confidence: float = 0.25,
        categorical: Names = None,
        numeric: Names = None,
        threads: int | None = None,
    ) -> None:
        self.algorithm = algorithm
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_leaf = min_leaf
        self.min_gain = min_gain
        self.prune = prune
        self.ccp_alpha = ccp_alpha
        self.confidence = confidence
        self.categorical = categorical
        self.numeric = numeric
        self.threads = threads

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        dataset = training_set(
            self, X, y, sample_weight, categorical=self.categorical, numeric=self.numeric
        )
        tree = grow(
            dataset, algorithm=self.algorithm, criterion=self.criterion, max_depth=self.max_depth,
            min_leaf=self.min_leaf, min_gain=self.min_gain, prune=self.prune,
            ccp_alpha=self.ccp_alpha, confidence=self.confidence, threads=self.threads,
        )  # fmt: skip
        warn_of_skipped(tree.identifiers)
        self.tree_ = replace(tree, ties_by_sorted_class=True)
        self.classes_ = self.tree_.classes
        return self

    def predict(self, X: Any) -> Array:
        table = self._table(X)
        return self.tree_.predict(table, threads=self.threads)

    def predict_proba(self, X: Any) -> Array:
        table = self._table(X)
        return self.tree_.predict_proba(table, threads=self.threads)

    @property
    def feature_importances_(self) -> Array:
        check_is_fitted(self)
        importances = self.tree_.importances
        return np.array([importances.get(name, 0.0) for name in self.tree_.inputs.names])

    def _table(self, X: Any) -> Table:
        check_is_fitted(self)
        return new_table(self, X, self.tree_.inputs.names)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
