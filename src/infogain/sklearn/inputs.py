"""scikit-learn's conventions for X and y, without its cast to floats: frames stay as they are."""

import warnings
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from infogain.data.cells import is_instance
from infogain.data.dataset import Dataset, prepare
from infogain.data.roles import Names, Request, is_name
from infogain.data.tables import Header, Table, to_table
from infogain.errors import InputError


class CellError(InputError, TypeError):
    """scikit-learn expects a TypeError for a cell that is no single value."""


def is_frame(X: Any) -> bool:
    return (
        is_instance(X, "pandas", "DataFrame")
        or is_instance(X, "polars", "DataFrame")
        or is_instance(X, "pyarrow", "Table")
    )


def _is_plain(X: Any) -> bool:
    """An array that is sure to pass scikit-learn's checks, which take as long as a small fit."""
    return type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.kind in "biuf"


def checked_table(X: Any, *, sparse: bool = False) -> Any:
    """X as a frame, a 2-D array or, if allowed, a CSR or CSC matrix. Text and holes may stay."""
    if _is_plain(X) or is_frame(X):
        return X
    # NumPy would turn the numbers of a list into text, if there is text among them.
    mixed = isinstance(X, list | tuple) and np.asarray(X).dtype.kind in "US"
    X = check_array(
        X, accept_sparse=sparse and ["csr", "csc"], dtype=object if mixed else None,
        ensure_all_finite=False, input_name="X",
    )  # fmt: skip
    if X.dtype == object:
        for kind in set(map(type, X.flat)):
            if not issubclass(kind, Hashable):
                raise CellError(
                    f"each cell of the X argument must be a string or a number, not {kind.__name__}"
                )
    return X


def checked_labels(y: Any) -> Any:
    """y as one label a row. A Series stays one, with its name, holes and declared classes."""
    if y is None:
        raise InputError("this requires y to be passed, but the target y is None")
    if is_name(y):
        raise InputError(f"y must hold a label for each row, not a column's name such as {y!r}")
    if isinstance(y, list | tuple) and not (y and isinstance(y[0], list | tuple | np.ndarray)):
        return y
    if len(getattr(y, "shape", ())) == 1 or is_instance(y, "pyarrow", "Array", "ChunkedArray"):
        return y
    return column_or_1d(y, warn=True)


def training_set(
    estimator: Any, X: Any, y: Any, sample_weight: Any = None, *, categorical: Names = None,
    numeric: Names = None, sparse: bool = False,
) -> Dataset:  # fmt: skip
    """The dataset for `fit`, which `rank`, `bins` and `grow` take as their data.

    Sets `n_features_in_` and `feature_names_in_`, unless `estimator` is None.
    """
    X, y = checked_table(X, sparse=sparse), checked_labels(y)
    if estimator is not None and _is_plain(X) and not hasattr(estimator, "feature_names_in_"):
        estimator.n_features_in_ = X.shape[1]
    elif estimator is not None:
        validate_data(estimator, X, skip_check_array=True)
    if np.isscalar(sample_weight):
        sample_weight = np.full(X.shape[0], sample_weight)
    request = Request(y, categorical=categorical, numeric=numeric, weights=sample_weight)
    return prepare(X, request, small_classes=True)


def new_table(estimator: Any, X: Any, names: Sequence[str]) -> Table:
    """X for `predict` or `transform`, under the `names` that `dataset.table.header` had in `fit`.

    As everywhere in scikit-learn, the columns must come in the same order.
    """
    check_is_fitted(estimator)
    X = checked_table(X)
    validate_data(estimator, X, skip_check_array=True, reset=False)
    table = to_table(X)
    # scikit-learn passes over names that are not text, such as pandas's 0, 1, 2.
    has_names = table.header.named and set(table.header.names) == set(names)
    return table if has_names else replace(table, header=Header(names))


def warn_of_skipped(identifiers: Sequence[str]) -> None:
    if identifiers:
        warnings.warn(
            f"skipped as identifiers: {', '.join(map(repr, identifiers))}; to use one, name it in "
            "categorical= or numeric=",
            stacklevel=3,
        )
