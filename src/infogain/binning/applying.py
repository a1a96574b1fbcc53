"""Finding the bins of new values."""

from collections.abc import Sequence

import numpy as np

from infogain.arrays import Array
from infogain.data.categories import UNSEEN, Categories, with_text_parsed
from infogain.data.cells import as_numeric
from infogain.data.columns import Column
from infogain.data.scales import Threshold, count_below
from infogain.errors import InputError

MISSING = UNSEEN - 1


def intervals_of(column: Column, cuts: Sequence[Threshold]) -> Array:
    """Each value's interval, or MISSING. A value equal to a cut lies in the lower one."""
    column = with_text_parsed(column)
    is_missing = column.is_missing()
    if is_missing.all():
        return np.full(len(column), MISSING)
    numbers = as_numeric(column)
    is_missing = numbers.is_missing()
    if not cuts:
        return np.where(is_missing, MISSING, 0)
    cells, edges = numbers.cells, np.array(cuts)
    values = cells if cells.dtype.kind == "f" else numbers.scale.values(cells)
    if len(kinds := {values.dtype.kind, edges.dtype.kind}) > 1 and kinds & set("Mm"):
        raise InputError(f"{column.name!r} holds {values.dtype}, but was cut as {edges.dtype}")
    return np.where(is_missing, MISSING, count_below(edges, values))


def categories_of(column: Column, categories: Array) -> Array:
    """Each value's place among `categories`, or MISSING, or UNSEEN."""
    codes = Categories(categories).checked_codes(column)
    return np.where(np.isnan(codes), MISSING, codes).astype(np.intp)
