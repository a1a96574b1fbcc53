"""A SciPy sparse matrix, without importing SciPy. A stored zero is a zero, and NaN is missing."""

import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from infogain.arrays import Array
from infogain.errors import InputError
from infogain.kernels.sparse import has_duplicates


def is_sparse(data: object) -> bool:
    library = sys.modules.get("scipy.sparse")
    return library is not None and library.issparse(data)


@dataclass(frozen=True)
class SparseMatrix:
    """CSR or CSC, with no cell stored twice. The caller's matrix is never changed."""

    matrix: Any
    is_boolean: bool = False

    @classmethod
    def of(cls, matrix: Any) -> Self:
        if matrix.ndim != 2:
            raise InputError(f"data must be two-dimensional, but has the shape {matrix.shape}")
        if matrix.dtype.kind not in "biuf":
            raise InputError(f"a sparse matrix must hold real numbers, not {matrix.dtype}")
        if matrix.format not in ("csr", "csc"):
            matrix = matrix.tocsc()
        # Text vectorisers leave the indices unsorted, which does no harm and is slow to mend.
        if not matrix.has_canonical_format and has_duplicates.sized(matrix.nnz)(
            matrix.indptr, matrix.indices, np.zeros(max(matrix.shape), np.int64)
        ):
            matrix = matrix.copy()
            matrix.sum_duplicates()
        if matrix.dtype.kind == "b":
            return cls(matrix.astype(np.uint8), is_boolean=True)
        return cls(matrix.astype(np.float64) if matrix.dtype == np.longdouble else matrix)

    @cached_property
    def by_column(self) -> Any:
        return self.matrix.tocsc()

    def column(self, position: int) -> Array:
        """One column, with its zeros."""
        matrix = self.by_column
        stored = slice(*matrix.indptr[position : position + 2])
        cells = np.zeros(matrix.shape[0], matrix.dtype)
        cells[matrix.indices[stored]] = matrix.data[stored]
        return cells
