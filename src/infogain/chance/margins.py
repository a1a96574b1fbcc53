"""What a shuffle of the labels leaves unchanged in a column."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# A tie this many times shorter than its distance from the nearer end hardly narrows the search.
_NEGLIGIBLE_TIE = 128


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

    @classmethod
    def of_buckets(cls, sizes: Floats, least: Floats, greatest: Floats, missing: float) -> Self:
        """From non-empty buckets of a numeric column, and the least and greatest value in each.

        Ages, prices and other rounded numbers tie within a bucket. The narrowest gap between
        buckets shows the unit of rounding, and so how many values a bucket has room for.
        """
        mixed = least < greatest
        if not mixed.any() or len(sizes) < 2:
            return cls(sizes, True, mixed, missing)
        with np.errstate(all="ignore"):
            room = np.round((greatest - least) / (least[1:] - greatest[:-1]).min()) + 1
            tied = np.flatnonzero(mixed & (room < sizes))
        if len(tied):
            tied = tied[sizes[tied] / room[tied] * _NEGLIGIBLE_TIE > _depths(sizes)[tied]]
        if not len(tied):
            return cls(sizes, True, mixed, missing)
        parts = np.ones(len(sizes), dtype=np.intp)
        parts[tied], mixed[tied] = room[tied], False
        edges = np.cumsum(np.repeat(sizes / parts, parts)).round()
        return cls(np.diff(edges, prepend=0), True, np.repeat(mixed, parts), missing)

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
        extra = 0 if self.mixed is None else (self.sizes - 1) @ self.mixed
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
    untied = sizes == 1 if column.mixed is None else (sizes == 1) | column.mixed
    if untied.all():
        return Margins(sizes.sum(keepdims=True), True, untied[:1], missing)
    untied |= sizes * _NEGLIGIBLE_TIE < _depths(sizes)
    starts = np.flatnonzero(np.append(True, ~(untied[1:] & untied[:-1])))
    sizes, untied = np.add.reduceat(sizes, starts), untied[starts]
    # Of a column and its mirror image, take the one whose longer tie comes last.
    ties = np.where(untied, 1 / sizes, sizes)
    first_unlike = (ties != ties[::-1]).argmax()
    step = -1 if ties[first_unlike] > ties[-1 - first_unlike] else 1
    return Margins(sizes[::step], True, untied[::step], missing)


def _depths(sizes: Floats) -> Floats:
    """The rows between each group and the nearer end."""
    through = np.cumsum(sizes)
    return np.minimum(through - sizes, through[-1] - through)
