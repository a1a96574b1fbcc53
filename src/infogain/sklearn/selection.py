"""Feature selection by information gain."""

from typing import Any, Self

import numpy as np
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from infogain.arrays import Array
from infogain.data.cells import is_instance
from infogain.data.dataset import Dataset
from infogain.data.roles import Names
from infogain.errors import check_choice, check_whole
from infogain.ranking import rank
from infogain.ranking.results import ORDERS
from infogain.selection.picking import JMI, MRMR, Picks, pick
from infogain.sklearn.inputs import checked_table, is_frame, training_set, warn_of_skipped
from infogain.splits.entries import positions_of
from infogain.splits.measuring import DISCOUNT, check_missing

METHODS = (*ORDERS, JMI, MRMR)


def gain_scores(
    X: Any, y: Any, *, by: str = "gain", missing: str = DISCOUNT, categorical: Names = None,
    numeric: Names = None, sample_weight: Any = None, threads: int | None = None,
) -> Array:  # fmt: skip
    """Each column's gain in bits, as the `score_func` of `SelectKBest` or `SelectPercentile`.

    The arguments are those of `infogain.rank`. An identifier scores 0, with a warning.
    """
    dataset = training_set(
        None, X, y, sample_weight, categorical=categorical, numeric=numeric, sparse=True
    )
    return _column_scores(dataset, _ranked(dataset, by, missing, threads))[0]


class GainSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Keep the `k` columns that tell most about the class. Identifiers are never kept.

    Args:
        k: How many columns to keep at most, or "all".
        method: A value of `by` takes the top of `infogain.rank`. "jmi" and "mrmr" pick one
            column at a time and avoid those that repeat the earlier ones.
        missing: As in `rank`. For "jmi" and "mrmr", missing is always a value of its own.
        categorical: Columns to split by value although they hold numbers, or "all".
        numeric: Columns to cut, whatever their type.
        threads: How many to use. By default one for each core.

    Attributes:
        scores_: Each column's own score (its gain for "jmi" and "mrmr"); 0 for an identifier.
        selected_: The kept columns' positions, in the order in which they were picked.
        identifiers_: The names of the columns that were skipped as identifiers.
    """

    def __init__(
        self, k: int | str = 10, *, method: str = "gain", missing: str = DISCOUNT,
        categorical: Names = None, numeric: Names = None, threads: int | None = None,
    ) -> None:  # fmt: skip
        self.k = k
        self.method = method
        self.missing = missing
        self.categorical = categorical
        self.numeric = numeric
        self.threads = threads

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """X may be a frame with text, dates and holes, an array, or a sparse matrix."""
        check_choice("method", self.method, METHODS)
        check_missing(self.missing)
        if self.k != "all":
            check_whole("k", self.k, least=1)
        dataset = training_set(
            self, X, y, sample_weight, categorical=self.categorical, numeric=self.numeric,
            sparse=True,
        )  # fmt: skip
        count = len(dataset.features) if isinstance(self.k, str) else self.k
        if self.method in (JMI, MRMR):
            picks = pick(dataset, count, self.method, self.threads)
        else:
            picks = _ranked(dataset, self.method, self.missing, self.threads)
        self.scores_, self.identifiers_ = _column_scores(dataset, picks)
        self.selected_ = positions_of(dataset, dataset.features)[picks.order[:count]]
        return self

    def transform(self, X: Any) -> Any:
        """The kept columns, in the table's order. A frame stays one, with names and types."""
        kept = self.get_support(indices=True)
        X = checked_table(X, sparse=True)
        validate_data(self, X, skip_check_array=True, reset=False)
        if not is_frame(X):
            return X[:, kept]
        if not kept.size:  # Polars has no rows without columns.
            return np.empty((len(X), 0))
        if is_instance(X, "pandas", "DataFrame"):
            return X.iloc[:, kept].set_axis(self.get_feature_names_out(), axis=1)
        frame = X.select(kept.tolist()) if is_instance(X, "pyarrow", "Table") else X[:, kept]
        # scikit-learn would convert by way of NumPy, and lose the types. It has no public way to
        # read `set_output`; should this one go, that conversion is all that changes.
        own = getattr(self, "_sklearn_output_config", {})
        to_pandas = own.get("transform", get_config()["transform_output"]) == "pandas"
        return frame.to_pandas() if to_pandas else frame

    def _get_support_mask(self) -> Array:
        check_is_fitted(self, "selected_")
        mask = np.zeros(len(self.scores_), np.bool_)
        mask[self.selected_] = True
        return mask

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _ranked(dataset: Dataset, by: str, missing: str, threads: int | None) -> Picks:
    ranking = rank(dataset, by=by, missing=missing, threads=threads)
    order, identifiers = ranking.order(), ranking.column("identifier")
    return Picks(order[~identifiers[order]], ranking.column(ORDERS[by]), identifiers)


def _column_scores(dataset: Dataset, picks: Picks) -> tuple[Array, list[str]]:
    """A score for each of the table's columns, and the identifiers, which are reported."""
    scores = np.zeros(len(dataset.table.header.names))
    scores[positions_of(dataset, dataset.features)] = np.where(picks.identifiers, 0, picks.scores)
    identifiers = [dataset.features[i] for i in picks.identifiers.nonzero()[0]]
    warn_of_skipped(identifiers)
    return scores, identifiers
