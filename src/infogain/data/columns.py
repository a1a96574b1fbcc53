"""The two kinds of column that everything above the input layer sees."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from infogain.arrays import Array, read_only
from infogain.data.scales import FLOATS, WHOLE_NUMBERS, Scale
from infogain.kernels.counting import MISSING_KEY, codes_as_they_appear, factorize, float_keys

CATEGORICAL, NUMERIC = "categorical", "numeric"

# Whole numbers from 0 up to here serve as their own codes.
_LARGEST_OWN_CODE = 4095


@dataclass(frozen=True)
class CategoricalColumn:
    """Codes into `categories`, −1 where missing.

    Scores need no order, so until `tidied` the categories may have any, and some may be unused.
    """

    kind: ClassVar[str] = CATEGORICAL
    name: str
    codes: Array
    categories: Array
    declared: bool = False  # the categories' order is the user's

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: Array | slice) -> Self:
        return replace(self, codes=self.codes[rows])

    def is_missing(self) -> Array:
        return self.codes < 0

    def tidied(self, *, keep_declared: bool = False) -> Self:
        """The categories that occur, in their declared order or else as they first appear."""
        if self.declared and keep_declared:
            return self
        size = len(self.categories)
        order = np.empty(size, np.intp)
        find = codes_as_they_appear.sized(len(self) / 4)
        order = order[: find(kernel_codes(self.codes), np.zeros(size, np.bool_), order)]
        if self.declared:
            order.sort()
        if np.array_equal(order, np.arange(order.size)):
            return replace(self, categories=self.categories[: order.size])
        new_codes = np.full(size + 1, -1, np.int32)
        new_codes[order] = np.arange(order.size)
        return replace(self, codes=new_codes.take(self.codes), categories=self.categories[order])

    def as_categorical(self) -> Self:
        return self


@dataclass(frozen=True)
class NumericColumn:
    """Numbers or dates. `cells` are float64 with NaN for missing, or else already keys."""

    kind: ClassVar[str] = NUMERIC
    name: str
    cells: Array
    scale: Scale = FLOATS

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def hole(self) -> Any:
        """What a missing cell holds."""
        return np.nan if self.scale == FLOATS else MISSING_KEY

    def take(self, rows: Array | slice) -> Self:
        return replace(self, cells=self.cells[rows])

    def copy(self) -> Self:
        """For a result that outlives its call: the cells may be the caller's own array."""
        return replace(self, cells=self.cells.copy())

    def is_missing(self) -> Array:
        return np.isnan(self.cells) if self.scale == FLOATS else self.cells == MISSING_KEY

    def keys(self, out: Array | None = None) -> Array:
        keys = np.empty(len(self), np.int64) if out is None else out
        if self.cells.dtype.kind == "f":
            float_keys.sized(len(self))(read_only(self.cells.view(np.int64)), keys)
        else:
            keys[:] = self.cells
        return keys

    def as_categorical(self) -> CategoricalColumn:
        if self.scale == WHOLE_NUMBERS and len(self):
            # Seen as unsigned, negative and missing values are huge, so one pass checks both ends.
            largest = int(self.cells.view(np.uint64).max())
            if largest <= _LARGEST_OWN_CODE:
                return CategoricalColumn(self.name, self.cells, np.arange(largest + 1))
        keys = self.keys()
        codes, first_rows = distinct(keys)
        keys = keys[first_rows]
        return without_holes(self.name, codes, self.scale.values(keys), keys == MISSING_KEY)


Column = CategoricalColumn | NumericColumn


def kernel_codes(codes: Array) -> Array:
    """Codes in one of the two forms that kernels are compiled for."""
    return read_only(np.ascontiguousarray(codes, np.int64 if codes.itemsize == 8 else np.int32))


def distinct(cells: Array) -> tuple[Array, Array]:
    """Codes in order of appearance, and each one's first row, for int64 or fixed-width text."""
    size = len(cells)
    if cells.itemsize % 8:
        cells = cells.astype(f"U{cells.itemsize // 4 + 1}")
    words = np.ascontiguousarray(cells).view(np.int64).reshape(size, cells.itemsize // 8)
    codes, first_rows = np.empty(size, np.int32), np.empty(size, np.uint32)
    # Most columns have few values, and a small table stays in the processor's cache.
    for n_slots in (1 << 12, 2 << size.bit_length()):
        slots = np.zeros(n_slots, np.int32)
        n_distinct = factorize.sized(words.size)(read_only(words), slots, codes, first_rows)
        if n_distinct >= 0:
            break
    return codes, first_rows[:n_distinct]


def without_holes(name: str, codes: Array, values: Array, is_hole: Array) -> CategoricalColumn:
    """A column from distinct values of which some mean missing."""
    if is_hole.any():
        new_codes = np.where(is_hole, -1, np.cumsum(~is_hole) - 1).astype(np.int32)
        codes, values = new_codes.take(codes), values[~is_hole]
    return CategoricalColumn(name, codes, values)
