"""Numbers that name a category or a class, and so keep their text: 3.10 beside 3.1, 4K, 5%."""

import polars as pl

from infogain.files import numbers
from infogain.files.survey import MOST_AMOUNTS, Findings

# With more, an undeclared target must be seen as numbers, to be refused if it is a measurement.
_MOST_CLASSES = 20


def are_codes(found: Findings, mark: str) -> bool:
    """Whether the numbers of a categorical column hold more than their values do."""
    return any(found.counts[trait] for trait in (f"{mark}zero", "padded", "huge", "real"))


def are_named_amounts(found: Findings, mark: str, *, declared: bool) -> bool:
    """Whether all cells have a unit, and each amount one spelling: 5% beside 5.0% is one value."""
    if found.counts["bare"] or not 0 < len(found.amounts) <= MOST_AMOUNTS:
        return False
    if not declared and (found.counts[f"{mark}fraction"] or len(found.amounts) > _MOST_CLASSES):
        return False
    values = numbers.parse_numbers(pl.first(), pl.Float64(), mark, decorated=True, percent=False)
    return pl.DataFrame([list(found.amounts)]).select(values).n_unique() == len(found.amounts)
