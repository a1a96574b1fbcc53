"""Dates as people write them: 2024-03-05, 5/3/2024, 5 Mar 2024, 2024年3月5日, and their times."""

import re
from datetime import date
from typing import get_args

import polars as pl

from infogain.files.source import DateOrder

ORDERS = get_args(DateOrder)

# A year of two digits lies in the hundred years from this one.
FIRST_SHORT_YEAR = 1940

_MONTH_NAMES = [
    "january januar janvier enero", "february februar février febrero", "march märz mrz mars marzo",
    "april avril abril", "may mai mayo", "june juni juin junio", "july juli juillet julio",
    "august août agosto", "september septembre septiembre", "october oktober octobre octubre",
    "november novembre noviembre", "december dezember décembre diciembre",
]  # fmt: skip
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for length in (3, 4, 5, None)
    if name[:length] != "jui"
}
_NAME = "[A-Za-zäéû]{3,10}"
_FIELD = rf"([0-9]{{1,4}})(?:st|nd|rd|th)?|({_NAME})\.?"
_YEAR = "((?:19|20)[0-9]{2})"
_MONTH = rf"{_YEAR}(?:[-/]([0-9]{{2}})|年([0-9]{{1,2}})月)|({_NAME}|[0-9]{{2}})[-/ ]{_YEAR}"
_DAY = (
    rf"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
    rf"(?:{_FIELD})(?:[-/. 年] ?)(?:{_FIELD})(?:[-/., 月] ?)([0-9]{{1,4}})[日号]?"
)
_CLOCK = r"[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?: ?[AaPp][Mm])?"
_ZONE = r"Z|UTC|GMT|[+-][0-9]{2}(?::?[0-9]{2})?"
DATE_LIKE = rf"^{_DAY}(?:(?:T|,? +){_CLOCK} ?(?:{_ZONE})?)?$|^(?:{_MONTH})$"
_TIME_PART = rf"(?:T|,? +){_CLOCK}.*$"
_CLOCK_FORMATS = ("%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f%p", "%I:%M%p")


def day_part(cells: pl.Series) -> pl.Series:
    return cells.str.replace(_TIME_PART, "")


def readings(day: str) -> dict[str, date]:
    """The date that the text means under each order of day, month and year that it allows."""
    if not (match := re.fullmatch(f"{_DAY}|{_MONTH}", day)):
        return {}
    fields = [field for field in match.groups() if field]
    if len(fields) == 2:  # A month stands for its first day.
        fields = [*(fields if re.fullmatch(_YEAR, fields[0]) else fields[::-1]), "1"]
    # 2024-03-05 and 5 Mar 2024 mean the same under every order.
    if len(fields[0]) == 4 and fields[0].isdigit():
        own_order = "ymd"
    elif fields[0].isalpha() or fields[1].isalpha():
        own_order = "mdy" if fields[0].isalpha() else "dmy"
    elif len(fields[2]) == 4 or "/" in day or re.fullmatch(r"\d\d[-.]\d\d[-.]\d\d", day):
        own_order = None
    else:
        return {}  # 1.2.10 is a version.
    found = {order: _date(dict(zip(own_order or order, fields, strict=True))) for order in ORDERS}
    return {order: value for order, value in found.items() if value}


def _date(fields: dict[str, str]) -> date | None:
    year, month = fields["y"], fields["m"]
    try:
        full = {2: FIRST_SHORT_YEAR + (int(year) - FIRST_SHORT_YEAR) % 100, 4: int(year)}[len(year)]
        return date(full, _MONTHS.get(month.lower()) or int(month), int(fields["d"]))
    except (ValueError, KeyError):
        return None


def time_of_day(cells: pl.Series) -> pl.Series:
    """The time since midnight UTC, where a zone is given; zero for a bare day; null if invalid."""
    cell = pl.col("cell")
    clock = cell.str.extract(_CLOCK, 0).str.replace(" ", "", literal=True)
    zone = cell.str.extract(r"[0-9Mm] ?([+-][0-9]{2}(?::?[0-9]{2})?)$").str.replace(":", "")
    hours_minutes = zone.str.pad_end(5, "0").cast(pl.Int64, strict=False)
    minutes = hours_minutes.sign() * (hours_minutes.abs() // 100 * 60 + hours_minutes.abs() % 100)
    time = pl.coalesce(clock.str.to_time(form, strict=False) for form in _CLOCK_FORMATS)
    since_midnight = time.cast(pl.Duration("us")) - pl.duration(minutes=minutes.fill_null(0))
    timed = pl.when(cell.str.contains(":", literal=True)).then(since_midnight)
    return cells.to_frame("cell").select(timed.otherwise(pl.duration(minutes=0))).to_series()


def parse_dates(cells: pl.Series, order: str, dtype: pl.DataType) -> pl.Series:
    """The cells' values, with null for what is no date."""
    # A million moments fall on a few thousand days, which Python reads quickly enough.
    days = day_part(cells)
    distinct = days.drop_nulls().unique()
    meanings = pl.Series([readings(day).get(order) for day in distinct], dtype=pl.Date)
    values = days.replace_strict(distinct, meanings, default=None, return_dtype=pl.Date)
    return values if dtype == pl.Date else values.cast(dtype) + time_of_day(cells)
