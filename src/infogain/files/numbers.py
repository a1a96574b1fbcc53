"""Numbers as people write them: 1,234.5 and 1.234,5 and 12% and ￥30 and (4.50) and 125K."""

import re
from collections.abc import Sequence

import polars as pl

# These mean "missing" among numbers and dates, and are ordinary values among words.
MARKERS = [
    "na", "n/a", "n.a.", "nan", "-nan", "nat", "<na>", "null", "none", "\\n", "-", "--", "–", "—",
    ".", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!",
]  # fmt: skip

_EXPONENT = "(?:[eE][+-]?[0-9]+)?"
_CURRENCY = r"\p{Sc}|US\$|R\$|EUR|USD|GBP|CHF|CNY|RMB|zł|kr|Kč|元"
# Any other word after a number may well make it a name: 2nd, 3B, 1班.
_UNIT = rf"{_CURRENCY}|万元?|[岁歲斤]|公斤|厘米|米|[℃℉]|°[CF]?|[Kk]g?|[cmk]m"
NUMBER_LIKE = (
    rf"^\W*(?:{_CURRENCY})?[\d\W]*\d[\d\W]*(?:[eE][+-]?\d+%?|(?:{_UNIT})\)?)?$"
    "|^[+-]?(?i:inf|infinity)$"
)
_SPACED_GROUPS = r"^[+-]?[1-9][0-9]{0,2}(?:[ '’][0-9]{3})+(?:[.,][0-9]+)?$"


def _written_with(mark: str, group: str) -> str:
    mark, group = re.escape(mark), re.escape(group)
    # Groups of two before the last are the Indian way.
    grouped = f"[1-9][0-9]{{0,2}}(?:(?:{group}[0-9]{{3}})*|(?:{group}[0-9]{{2}})+){group}[0-9]{{3}}"
    return f"^[+-]?(?:(?:[0-9]+|{grouped})(?:{mark}[0-9]*)?|{mark}[0-9]+){_EXPONENT}$"


_WITH_POINT, _WITH_COMMA = _written_with(".", ","), _written_with(",", ".")


def undecorated(cell: pl.Expr) -> pl.Expr:
    """The cell in ASCII, with a minus in front, and without unit, percent sign or spaces."""
    text = cell.str.normalize("NFKC").str.replace("−", "-", literal=True)
    # Accountants write (4.50) and 4.50-, while (1) and 1- are rather a label and a grade.
    text = text.str.replace(r"^\((.*[.,\p{Sc}].*)\)$|^(.*[.,].*)-$", "-${1}${2}")
    text = text.str.replace(f"^([+-]?)(?:{_CURRENCY}) ?| ?(?:{_UNIT}|%)$", "${1}")
    spaced = text.str.contains(_SPACED_GROUPS)
    return pl.when(spaced).then(text.str.replace_all("[ '’]", "")).otherwise(text)


def unit(cell: pl.Expr) -> pl.Expr:
    """The unit or currency of a number, or null."""
    return cell.str.normalize("NFKC").str.extract(_UNIT, 0)


def is_currency(unit: str) -> bool:
    return pl.Series([unit]).str.contains(f"^(?:{_CURRENCY})$").all()


def is_percentage(cell: pl.Expr) -> pl.Expr:
    return cell.str.contains("[%％]$")


def is_marker(cell: pl.Expr, na: Sequence[str] | None) -> pl.Expr:
    return cell.str.to_lowercase().is_in(MARKERS if na is None else ["nan"])


def is_padded(text: pl.Expr) -> pl.Expr:
    return text.str.contains("^[+-]?0[0-9]")


def number_form(text: pl.Expr) -> pl.Expr:
    """What an undecorated cell says about its column, or null if it is no number.

    "." and "," prove that decimal mark. ".?" (1.234) and ",?" (1,234) can be read both ways.
    """
    point, comma = text.str.contains(_WITH_POINT), text.str.contains(_WITH_COMMA)
    forms = [
        (text.cast(pl.Int64, strict=False).is_not_null(), "whole"),
        (text.str.contains("^[+-]?[0-9]+$"), "huge"),
        (text.str.contains(f"(?i)^[+-]?(?:[0-9]+{_EXPONENT}|inf|infinity)$"), "real"),
        (point & comma & text.str.contains(".", literal=True), ".?"),
        (point & comma, ",?"),
        (point, "."),
        (comma, ","),
    ]
    return pl.coalesce(pl.when(test).then(pl.lit(form)) for test, form in forms)


def has_fraction(text: pl.Expr, mark: str) -> pl.Expr:
    return text.str.contains(f"[{mark}][0-9]*(?:[eE]|$)|[eE]")


def has_idle_zero(text: pl.Expr, mark: str) -> pl.Expr:
    """Whether a fraction ends in a zero, as in the code 3.10. That of 1.0 is only a float's."""
    return text.str.contains(f"[{mark}][0-9]*[1-9]0+$")


def parse_numbers(
    cell: pl.Expr, dtype: pl.DataType, mark: str, *, decorated: bool, percent: bool
) -> pl.Expr:
    """The cells' values, with null for what is no number."""
    text = undecorated(cell) if decorated else cell
    text = text.str.replace_all("," if mark == "." else ".", "", literal=True)
    text = text.str.replace(",", ".", literal=True)
    if not percent:
        return text.cast(dtype, strict=False)
    # 0.7 / 100 is not the number that "0.007" is read as.
    return pl.coalesce(
        (text + "e-2").cast(dtype, strict=False), text.cast(dtype, strict=False) / 100
    )


def without_markers(values: pl.Expr, dtype: pl.DataType, na: Sequence[str] | None) -> pl.Expr:
    """Numbers with NaN as null, and also -999.0 where `na` holds "-999"."""
    if dtype.is_float():
        values = values.fill_nan(None)
    if (
        na
        and (codes := pl.Series(na, dtype=pl.String).cast(dtype, strict=False).drop_nulls()).len()
    ):
        values = pl.when(~values.is_in(codes.implode())).then(values)
    return values
