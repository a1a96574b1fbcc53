"""What a shuffle of the labels leaves unchanged in a column."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Margins:
    """The sizes of one column's groups of rows: whole numbers, held as float64."""

    sizes: Floats
    """Rows in each non-empty group of known values; in ascending value order if `ordered`."""
    ordered: bool
    """True if the gain is the greatest over cuts, False if each group is a branch."""
    mixed: NDArray[np.bool_] | None = None
    """Which ordered groups hold several values. Every row of those counts as its own value."""
    missing: float = 0.0
    """Rows without a value."""

    def key(self) -> tuple[object, ...]:
        """Equal for equal margins, and hashable."""
        mixed = None if self.mixed is None else self.mixed.tobytes()
        return self.sizes.tobytes(), self.ordered, mixed, self.missing

    def edges(self) -> Floats:
        """Rows before each distinct value, and lastly all the known rows."""
        sizes = self.sizes
        if self.mixed is not None:
            values = np.where(self.mixed, sizes, 1)
            sizes = np.repeat(sizes / values, values.astype(np.intp))
        return np.append(0, np.cumsum(sizes))

    def values(self) -> int:
        """The number of distinct values."""
        extra = 0 if self.mixed is None else (self.sizes[self.mixed] - 1).sum()
        return len(self.sizes) + int(extra)


def simplest(column: Margins, separate: bool) -> Margins:
    """One standard form for the margins whose gains have the same distribution."""
    sizes, missing = np.asarray(column.sizes, dtype=np.float64), float(column.missing)
    # A single cut leaves nothing to search for, so its two sides are plain branches.
    if not column.ordered or column.values() <= 2:
        sizes = np.diff(column.edges()) if column.ordered else sizes
        if separate and missing:
            sizes, missing = np.append(sizes, missing), 0.0
        return Margins(np.sort(sizes), False, None, missing)
    untied = sizes == 1 if column.mixed is None else column.mixed | (sizes == 1)
    starts = np.flatnonzero(np.append(True, ~(untied[1:] & untied[:-1])))
    sizes, untied = np.add.reduceat(sizes, starts), untied[starts]
    # Of a column and its mirror image, take the one whose longer tie comes last.
    ties = np.where(untied, 1 / sizes, sizes)
    first_unlike = (ties != ties[::-1]).argmax()
    step = -1 if ties[first_unlike] > ties[-1 - first_unlike] else 1
    return Margins(sizes[::step], True, untied[::step], missing)
