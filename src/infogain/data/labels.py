"""The rows' classes and weights, and the rules for what may serve as either."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from infogain.arrays import Array, read_only
from infogain.data.columns import CategoricalColumn, Column, NumericColumn, kernel_codes
from infogain.data.scales import all_whole
from infogain.errors import InputError
from infogain.kernels.counting import count_codes
from infogain.limits import MAX_CLASSES

UNWEIGHTED = read_only(np.empty(0))

_MOST_NUMERIC_CLASSES, _LEAST_ROWS_PER_CLASS = 20, 5
# Squares of counts must stay finite.
_LARGEST_WEIGHT = 1e100


@dataclass(frozen=True)
class Labels:
    """Class codes and weights, in the form that kernels take."""

    codes: Array
    n_classes: int
    weights: Array = field(default_factory=lambda: UNWEIGHTED)

    def __post_init__(self) -> None:
        # One byte a row keeps a million labels in the processor's cache.
        narrow = np.uint8 if self.n_classes <= 256 else np.uint32
        object.__setattr__(self, "codes", read_only(np.ascontiguousarray(self.codes, narrow)))
        object.__setattr__(self, "weights", read_only(np.ascontiguousarray(self.weights, float)))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """The rows of blocks that code their classes and weigh their rows alike."""
        codes = np.concatenate([part.codes for part in parts])
        return cls(codes, parts[0].n_classes, np.concatenate([part.weights for part in parts]))

    def __len__(self) -> int:
        return len(self.codes)

    def take(self, rows: Array | slice) -> Self:
        weights = self.weights[rows] if self.weights.size else self.weights
        return replace(self, codes=self.codes[rows], weights=weights)

    def row_weights(self) -> Array:
        return self.weights if self.weights.size else np.ones(len(self))

    @cached_property
    def totals(self) -> Array:
        """The weight of each class."""
        if self.weights.size:
            return np.bincount(self.codes, self.weights, self.n_classes)
        if self.n_classes == 2:
            ones = np.count_nonzero(self.codes)
            return np.array([len(self) - ones, ones], float)
        return np.bincount(self.codes, minlength=self.n_classes).astype(float)

    def count(self, codes: Array, n_codes: int) -> Array:
        """Class counts for each code, after a first row for the missing values."""
        counts = np.zeros((n_codes + 1, self.n_classes))
        count_codes.sized(len(self))(kernel_codes(codes), self.codes, self.weights, counts)
        return counts


class WeightError(InputError):
    """Its arguments are the row's position, and what stands there."""

    def __str__(self) -> str:
        row, found = self.args
        return f"weights must be finite and not negative, but row {row + 1} is {found}"


def check_weights(column: Column) -> Array:
    """The weights as float64, if all are usable."""
    if not isinstance(column, NumericColumn) or column.scale.dtype.kind in "Mm":
        raise InputError(f"{column.name} must hold numbers to serve as weights")
    weights = column.cells.astype(float, copy=False)
    usable = (weights >= 0) & (weights <= _LARGEST_WEIGHT)
    if not usable.all():
        row = int(usable.argmin())
        found = "missing or NaN" if column.is_missing()[row] else f"{weights[row]:g}"
        raise WeightError(row, found)
    return weights


def share_scale(least: float, greatest: float, total: float, n_rows: int) -> float | None:
    """The factor that turns positive weights into counts: those that average below 1 are shares.

    None if every row then counts exactly once, where scaling would round.
    """
    return None if least == greatest <= 1 else max(n_rows / total, 1.0)


def check_classes(target: CategoricalColumn, *, numeric: bool, weight: float | None) -> None:
    """Refuse labels that are measurements. With the rows' `weight`, also too many whole numbers."""
    name, n_classes = target.name, len(target.categories)
    way_out = (
        "bin it into classes, choose another column with target= (--target), or, if these are "
        "classes, name it in categorical= (--categorical) or pass them as text"
    )
    if numeric and target.categories.dtype.kind == "f" and not all_whole(target.categories):
        raise InputError(
            f"{name} holds numbers that are not whole, so it is continuous and not a class: "
            + (way_out if weight else "bin it; probabilities and counts go in weights=")
        )
    many = weight and n_classes > max(_MOST_NUMERIC_CLASSES, weight / _LEAST_ROWS_PER_CLASS)
    if numeric and many:
        raise InputError(
            f"{name} takes {n_classes} values in {weight:g} rows, so it looks continuous: {way_out}"
        )
    if weight and n_classes > MAX_CLASSES:
        raise InputError(f"{name} has {n_classes:,} classes; the limit is {MAX_CLASSES:,}")
