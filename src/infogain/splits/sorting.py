"""Rows in order of their keys, the missing ones first.

NumPy sorts integers three times as fast as it finds their order. So each key's leading bits are
packed with its row number, and the few rows whose leading bits tie are put right afterwards.
"""

import numpy as np

from infogain.arrays import Array, read_only
from infogain.kernels import sorting as kernels
from infogain.kernels.counting import MISSING_KEY
from infogain.threads import Workers

_ROWS_WORTH_PACKING = 5000
_ROWS_PER_FREQUENT_VALUE = 64


def sort_order(keys: Array, workers: Workers | None = None) -> Array:
    """`keys.argsort()`, but faster."""
    if keys.size < _ROWS_WORTH_PACKING:
        return keys.argsort()
    rows = _RoughOrder(keys, np.empty(keys.size, np.intp), workers)
    rows.make_exact()
    return rows.order


def sort_and_rank(keys: Array, order: Array, ranks: Array) -> int:
    """Fill `order`, and `ranks` by row with −1 for missing. Returns the number of values."""
    rows = _RoughOrder(keys, order)
    if not rows.lossy or rows.n_runs * _ROWS_PER_FREQUENT_VALUE < keys.size:
        # Checking a few frequent values in row order spares a leap through memory for each row.
        n_values = rows.rank(ranks, by_keys=False)
        check = kernels.ranks_are_exact.sized(keys.size)
        if not rows.lossy or check(rows.keys, ranks, np.full(n_values + 1, MISSING_KEY)):
            return n_values
    rows.make_exact()
    return rows.rank(ranks, by_keys=True)


class _RoughOrder:
    """The rows in order of their keys' leading bits."""

    def __init__(self, keys: Array, order: Array, workers: Workers | None = None) -> None:
        self.keys, self.order, size = read_only(keys), order, keys.size
        packed, row_bits = np.empty(size, np.int64), size.bit_length()
        self.lossy = kernels.pack.sized(2 * size)(self.keys, row_bits, packed)
        if workers is None or workers.count == 1:
            packed.sort()
        else:
            packed.partition(size // 2)
            workers.map(np.ndarray.sort, np.split(packed, [size // 2]))
        self.n_runs = kernels.unpack.sized(size)(packed, row_bits, order)
        self._packing = packed, row_bits

    def make_exact(self) -> None:
        sort_runs = kernels.sort_runs.sized(self.keys.size)
        if self.lossy and not sort_runs(*self._packing, self.keys, self.order):
            self.order[:] = self.keys.argsort()

    def rank(self, ranks: Array, *, by_keys: bool) -> int:
        keys = self.keys if by_keys else self.keys[:0]
        return kernels.rank_rows.sized(ranks.size)(*self._packing, keys, self.order, ranks)
