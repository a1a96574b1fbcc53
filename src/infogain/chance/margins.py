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

    def cuts(self) -> Floats:
        """Rows to the left of every cut of an ordered column."""
        if self.mixed is None:
            return np.cumsum(self.sizes[:-1])
        values = np.where(self.mixed, self.sizes, 1)
        return np.cumsum(np.repeat(self.sizes / values, values.astype(np.intp))[:-1])


def simplest(column: Margins, separate: bool) -> Margins:
    """One standard form for all margins whose gains have the same distribution."""
    sizes, missing = np.asarray(column.sizes, dtype=np.float64), float(column.missing)
    if column.ordered:
        untied = sizes == 1 if column.mixed is None else column.mixed | (sizes == 1)
        starts = np.flatnonzero(np.concatenate(([True], ~(untied[1:] & untied[:-1]))))
        if len(sizes) > 2 or sizes[untied].sum() > len(sizes[untied]):
            sizes, untied = np.add.reduceat(sizes, starts), untied[starts]
            if (sizes[::-1].tolist(), untied[::-1].tolist()) < (sizes.tolist(), untied.tolist()):
                sizes, untied = sizes[::-1], untied[::-1]
            return Margins(sizes, True, untied, missing)
    # A single cut leaves nothing to search for, so its two sides are plain branches.
    if separate and missing:
        sizes, missing = np.append(sizes, missing), 0.0
    return Margins(np.sort(sizes), False, None, missing)
