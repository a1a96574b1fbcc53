"""The array type that every layer uses."""

from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


def read_only(array: Array) -> Array:
    """A read-only view. Kernels get their input so, or each would be compiled for both kinds."""
    view = array.view()
    view.flags.writeable = False
    return view
