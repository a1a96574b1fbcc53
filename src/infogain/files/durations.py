"""Times of day and durations as a clock shows them: 14:30, 39:00:00."""

import polars as pl

CLOCK_LIKE = r"^(-?)([0-9]{1,8}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?$"
DTYPE = pl.Duration("us")


def parse_durations(cell: pl.Expr) -> pl.Expr:
    """The cells' values, with null for what is no time."""
    sign, hours, minutes, seconds = (cell.str.extract(CLOCK_LIKE, group) for group in (1, 2, 3, 4))
    whole = (hours.cast(pl.Int64) * 60 + minutes.cast(pl.Int64)) * 60_000_000
    size = whole + (seconds.cast(pl.Float64).fill_null(0) * 1e6).round().cast(pl.Int64)
    return pl.when(sign == "-").then(-size).otherwise(size).cast(DTYPE)


def clock_text(durations: pl.Series) -> pl.Series:
    """The cells that `parse_durations` reads as these values."""
    size = durations.abs()
    hours = size.dt.total_hours().cast(pl.String).str.zfill(2)
    rest = (size.dt.total_nanoseconds() % (3600 * 10**9)).cast(pl.Time).dt.to_string(":%M:%S%.f")
    return ("-" + hours).zip_with((durations != size).fill_null(False), hours) + rest
