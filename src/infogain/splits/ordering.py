"""The order in which scored columns are listed."""

import numpy as np

from infogain.arrays import Array
from infogain.kernels.impurity import TIE


def best_first(scores: Array, positions: Array, last: Array) -> Array:
    """Indices by falling score, with ties by position, and those marked `last` at the end."""
    descending = (-scores).argsort()
    tier = np.empty(len(scores), np.int64)
    tier[descending] = (np.diff(scores[descending], prepend=np.inf) < -TIE).cumsum()
    span = int(positions.max(initial=0)) + 2
    return ((last * span + tier) * span + positions).argsort()
