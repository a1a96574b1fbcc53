"""Numbers that name a category or a class, and so keep their text: 3.10 beside 3.1, 4K, 5%."""

from collections.abc import Sequence

import polars as pl

from infogain.files import numbers
from infogain.files.survey import MOST_AMOUNTS, Findings

# With more, an undeclared target must be seen as numbers, to be refused if it is a measurement.
_MOST_CLASSES = 20
_EXACT_DIGITS = 15

Amount = tuple[float, str | None]
"""A value and its unit."""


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


def amounts(cells: Sequence[str]) -> list[Amount | None]:
    """What each label is worth: 1,50 as 1.5, and 5% as 0.05. None for a word, a code or 1,200."""
    cell = pl.first()
    text = numbers.undecorated(cell)
    form = numbers.number_form(text)
    value = pl.coalesce(
        pl.when((form == ",") == (mark == ","), numbers.is_percentage(cell) == percent).then(
            numbers.parse_numbers(text, pl.Float64(), mark, decorated=False, percent=percent)
        )
        for mark in ".,"
        for percent in (False, True)
    )
    is_plain = (
        form.is_in(["whole", ".", ".?", ","])
        & ~numbers.is_padded(text)
        & (text.str.len_chars() <= _EXACT_DIGITS)
    )
    rows = pl.DataFrame([cells], schema={"cell": pl.String}).select(
        value=pl.when(is_plain).then(value), unit=numbers.unit(cell)
    )
    return [None if row[0] is None else row for row in rows.rows()]
