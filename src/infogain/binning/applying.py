"""Finding the bins of new values."""

from collections.abc import Sequence

import numpy as np

from infogain.arrays import Array
from infogain.data.cells import as_numeric
from infogain.data.columns import Column
from infogain.data.scales import Threshold, scalar
from infogain.errors import InputError

MISSING, UNSEEN = -1, -2


def intervals_of(column: Column, cuts: Sequence[Threshold]) -> Array:
    """Each value's interval, or MISSING. A value equal to a cut lies in the lower one."""
    is_missing = column.is_missing()
    if is_missing.all():
        return np.full(len(column), MISSING)
    numbers = as_numeric(column)
    if not cuts:
        return np.where(is_missing, MISSING, 0)
    cells, edges = numbers.cells, np.array(cuts)
    values = cells if cells.dtype.kind == "f" else numbers.scale.values(cells)
    if len(kinds := {values.dtype.kind, edges.dtype.kind}) > 1 and kinds & set("Mm"):
        raise InputError(f"{column.name!r} holds {values.dtype}, but was cut as {edges.dtype}")
    if {values.dtype.kind, edges.dtype.kind} == {"i", "u"}:
        edges = edges.astype(object)  # NumPy would compare the two as floats.
    return np.where(is_missing, MISSING, edges.searchsorted(values))


def categories_of(column: Column, categories: Array) -> Array:
    """Each value's place among `categories`, or MISSING, or UNSEEN."""
    coded = column.as_categorical()
    places = {scalar(category): place for place, category in enumerate(categories)}
    found = [places.get(scalar(category), UNSEEN) for category in coded.categories]
    return np.array([*found, MISSING]).take(coded.codes)
