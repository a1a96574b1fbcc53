"""Durations, and times of day, as a clock shows them."""

import re

import numpy as np

_DAY, _SECOND = np.timedelta64(1, "D"), np.timedelta64(1, "s")
_DURATION = re.compile(
    r"(?P<minus>-?)(?:(?P<days>[0-9]{1,7}) days?(?P<joint>, | \+| |$))?"
    r"(?:(?P<h>[0-9]{1,8}):(?P<m>[0-5][0-9])(?::(?P<s>[0-5][0-9])(?:\.(?P<part>[0-9]{1,9}))?)?)?"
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
    match = _DURATION.fullmatch(text)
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
