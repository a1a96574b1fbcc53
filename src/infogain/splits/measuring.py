"""Tables of class counts in, every measure out."""

import numpy as np

from infogain.arrays import Array
from infogain.errors import check_choice
from infogain.kernels.measures import MEASURES, measure_splits

DISCOUNT, SEPARATE = "discount", "separate"


def check_missing(missing: str) -> None:
    check_choice("missing", missing, (DISCOUNT, SEPARATE))


def measure(branches: Array, unknown: Array, totals: Array, missing: str = DISCOUNT) -> Array:
    """A record of `MEASURES` for each split.

    The class counts are `branches[split, branch]`, `unknown[split]` for the rows without a value,
    and `totals` for all rows.
    """
    n_splits, n_branches, n_classes = branches.shape
    cells = branches.reshape(n_splits, n_branches * n_classes)
    return measure_ragged(cells, np.arange(n_branches + 1) * n_classes, unknown, totals, missing)


def measure_ragged(
    cells: Array, starts: Array, unknown: Array, totals: Array, missing: str
) -> Array:
    """As `measure`, with branch b of each split in `cells[split, starts[b]:starts[b + 1]]`."""
    cells, unknown, totals = (np.require(a, float, ["C", "W"]) for a in (cells, unknown, totals))
    out = np.empty(len(cells), MEASURES)
    measure_splits.sized(3 * (cells.size + unknown.size))(
        cells, starts, unknown, totals, missing == SEPARATE, np.empty_like(totals), out
    )
    return out


def sides_of_cuts(between: Array) -> Array:
    """Class counts `[cut, side, class]`, from those of the stretches before, between and after."""
    return np.stack([between.cumsum(axis=0)[:-1], between[::-1].cumsum(axis=0)[-2::-1]], axis=1)
