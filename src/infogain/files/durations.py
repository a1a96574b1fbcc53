"""Durations, and times of day, as a clock shows them."""

import re

import numpy as np
import polars as pl

DTYPE = pl.Duration("us")

_DAY, _SECOND = np.timedelta64(1, "D"), np.timedelta64(1, "s")
_PATTERN = (
    r"^(?P<minus>-?)(?:(?P<days>[0-9]{1,7}) days?(?P<joint>, | \+| |$))?"
    r"(?:(?P<h>[0-9]{1,8}):(?P<m>[0-5][0-9])(?::(?P<s>[0-5][0-9])(?:\.(?P<part>[0-9]{1,9}))?)?)?$"
)


def duration_text(span: np.timedelta64) -> str:
    """Such as 03:30, 00:03:21.5 or 2 days 12:00."""
    days, rest = divmod(abs(span), _DAY)
    clock = np.datetime_as_string(np.datetime64(0, "s") + rest).partition("T")[2]
    clock = clock.rstrip("0").removesuffix(".") if "." in clock else clock
    parts = [f"{days} day{'s' * int(days != 1)}"] if days else []
    if rest or not days:
        parts.append(clock if rest % (60 * _SECOND) else clock[:5])
    return "-" * int(span != abs(span)) + " ".join(parts)


def parse_duration(text: str) -> np.timedelta64 | None:
    """What `duration_text`, Python or pandas writes."""
    match = re.match(_PATTERN, text)
    if not match or not (match["days"] or match["h"]):
        return None
    days, hours, minutes, seconds = (int(match[name] or 0) for name in ("days", "h", "m", "s"))
    clock = ((hours * 60 + minutes) * 60 + seconds) * 10**9 + int(
        (match["part"] or "").ljust(9, "0")
    )
    whole_days = days * 86_400 * 10**9
    if match["minus"]:
        # Python and pandas count back whole days, and then forward.
        whole_days, clock = -whole_days, clock if match["joint"] in (", ", " +") else -clock
    microseconds, finer = divmod(whole_days + clock, 1000)
    if finer and abs(whole_days + clock) < 2**63:
        return np.timedelta64(whole_days + clock, "ns")
    return np.timedelta64(microseconds, "us")


def is_duration(cell: pl.Expr) -> pl.Expr:
    return cell.str.contains(_PATTERN) & cell.str.contains("[0-9]")


def parse_durations(cell: pl.Expr) -> pl.Expr:
    """The cells' values, with null for what is no time."""

    def parse(cells: pl.Series) -> pl.Series:
        distinct = cells.drop_nulls().unique()
        meanings = pl.Series(np.array([parse_duration(text) for text in distinct], "m8[us]"))
        return cells.replace_strict(distinct, meanings, default=None, return_dtype=DTYPE)

    return cell.map_batches(parse, DTYPE)


def clock_text(durations: pl.Series) -> pl.Series:
    """The cells that `parse_durations` reads as these values."""
    size = durations.abs()
    hours = size.dt.total_hours().cast(pl.String).str.zfill(2)
    rest = (size.dt.total_nanoseconds() % (3600 * 10**9)).cast(pl.Time).dt.to_string(":%M:%S%.f")
    return ("-" + hours).zip_with((durations != size).fill_null(False), hours) + rest
