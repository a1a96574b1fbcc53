"""Entropy bins as a Pipeline step."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from infogain.arrays import Array
from infogain.binning import bins
from infogain.binning.mdl import ROWS
from infogain.data.roles import Names
from infogain.errors import InputError, check_choice
from infogain.sklearn.inputs import new_table, training_set, warn_of_skipped
from infogain.threads import Workers

ORDINAL, WOE = "ordinal", "woe"


class MDLDiscretizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Replace each value by its bin: a Fayyad–Irani interval, a category, or missing.

    Args:
        penalty: "rows" or "candidates", as in `infogain.mdl_cuts`.
        min_bin: The least size of an interval: a number of rows or, below 1, a share of all rows.
        encode: "ordinal" numbers the bins from 0, with missing values and new categories in one
            more. "woe" gives the bin's weight of evidence, and 0 for what `fit` never saw.
        positive: The event for "woe". By default the rarer of the two classes.
        categorical: Columns to bin by value although they hold numbers, or "all".
        numeric: Columns to cut, whatever their type.
        threads: How many to use. By default one for each core.

    Attributes:
        bins_: What `infogain.bins` returns, less the identifiers. It prints as tables.
        cuts_: Each column's cuts, ascending.
        identifiers_: The names of the columns that were skipped as identifiers; they become 0.
    """

    def __init__(
        self, penalty: str = ROWS, *, min_bin: float | None = None, encode: str = ORDINAL,
        positive: Any = None, categorical: Names = None, numeric: Names = None,
        threads: int | None = None,
    ) -> None:  # fmt: skip
        self.penalty = penalty
        self.min_bin = min_bin
        self.encode = encode
        self.positive = positive
        self.categorical = categorical
        self.numeric = numeric
        self.threads = threads

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """X may be an array, or a frame with text, dates and holes."""
        check_choice("encode", self.encode, (ORDINAL, WOE))
        dataset = training_set(
            self, X, y, sample_weight, categorical=self.categorical, numeric=self.numeric
        )
        if self.encode == WOE and dataset.labels.n_classes != 2:
            raise InputError(
                f'encode="woe" needs two classes, not {dataset.labels.n_classes} class(es)'
            )
        self._names = list(dataset.table.header.names)
        # Every column that comes in goes out, even a copy of y.
        dataset = dataset.with_features(self._names)
        binning = bins(
            dataset, penalty=self.penalty, min_bin=self.min_bin, positive=self.positive,
            threads=self.threads,
        )  # fmt: skip
        self.bins_ = binning.without_rows()
        self.cuts_ = [self.bins_[name].cuts if name in self.bins_ else [] for name in self._names]
        self.identifiers_ = [name for name in self._names if name not in self.bins_]
        warn_of_skipped(self.identifiers_)
        return self

    def transform(self, X: Any) -> Array:
        check_is_fitted(self, "bins_")
        table = new_table(self, X, self._names)
        out = np.zeros((len(self._names), table.n_rows), float if self.encode == WOE else np.int64)

        def encode(position: int) -> None:
            if (name := self._names[position]) in self.bins_:
                own, column = self.bins_[name], table.column(name)
                out[position] = own.woe_of(column) if self.encode == WOE else own.codes_of(column)

        with Workers(self.threads, out.size) as workers:
            workers.map(encode, range(len(out)))
        return out.T

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = []
        return tags
