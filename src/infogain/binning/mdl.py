"""Fayyad and Irani's rule: cut an interval where the gain is greatest, for as long as that pays."""

from dataclasses import dataclass, replace
from numbers import Real

import numpy as np

from infogain.arrays import Array
from infogain.errors import InputError, check_choice
from infogain.kernels.runs import mark_mdl
from infogain.splits.cuts import ANY_SIDE
from infogain.splits.runs import Partition, Runs
from infogain.threads import Workers

ROWS, CANDIDATES = "rows", "candidates"


@dataclass(frozen=True)
class MdlRule:
    """The user's settings. `min_bin` is a number of rows or, below 1, a share of all rows."""

    penalty: str = ROWS
    min_bin: float | None = None

    def __post_init__(self) -> None:
        check_choice("penalty", self.penalty, (ROWS, CANDIDATES))
        size = self.min_bin
        usable = isinstance(size, Real) and not isinstance(size, bool) and 0 < size < np.inf
        if size is not None and not usable:
            raise InputError(
                f"min_bin (--min-bin) must be a number of rows, or a share below 1, not {size!r}"
            )

    def least_rows(self, weight: float) -> float | None:
        """The least size of a bin in a table of this weight."""
        if self.min_bin is None:
            return None
        return float(self.min_bin * weight if self.min_bin < 1 else self.min_bin)

    def settings(self, weight: float) -> tuple[bool, float]:
        """What the kernels take."""
        least = self.least_rows(weight)
        # Sums of weights, and a share of the rows, are not exact.
        return self.penalty == CANDIDATES, ANY_SIDE if least is None else least * (1 - 1e-12)

    def marks(self, runs: Runs, weight: float, *, once: bool = False) -> Array:
        """The accepted cuts, or with `once` only each column's first."""
        marks = runs.no_marks()
        mark_mdl.sized(10 * marks.size)(
            runs.order, runs.starts, *runs.cells, *self.settings(weight), once,
            *runs.workspace(), marks,
        )  # fmt: skip
        return marks

    def marks_in_halves(self, run: Runs, weight: float, workers: Workers) -> Array:
        """The `marks` of a single column, with a worker for each side of its first cut."""
        marks = self.marks(run, weight, once=True)
        if marks.any():
            first = marks.argmax()
            sides = [replace(run, starts=np.array(s)) for s in ([0, first], [first, marks.size])]
            for found in workers.map(lambda side: self.marks(side, weight), sides):
                marks |= found
        return marks

    def partition(self, runs: Runs, weight: float) -> Partition:
        return Partition.of(runs, self.marks(runs, weight))
