"""Classes, categories and cuts as JSON that keeps their types, and checks on what is read back."""

import datetime as dt
import math
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np

from infogain.arrays import Array
from infogain.data.scales import scalar

_UNIT = r"\[(?:D|h|m|s|ms|us|ns)\]"
_DTYPE = re.compile(
    rf"object|bool|u?int(?:8|16|32|64)|float(?:32|64)|(?:datetime|timedelta)64{_UNIT}"
)
_ELEMENTS = {"b": bool, "i": int, "u": int, "f": float, "M": np.datetime64, "m": np.timedelta64}
_MICROSECOND = dt.timedelta(microseconds=1)

# What JSON has no form for is written as {tag: text}. A datetime is a date, so it comes first.
_TAGS: dict[str, tuple[type, Callable[[Any], str], Callable[[str], Any]]] = {
    "float": (float, repr, float),
    "decimal": (Decimal, str, Decimal),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "datetime": (dt.datetime, dt.datetime.isoformat, dt.datetime.fromisoformat),
    "date": (dt.date, dt.date.isoformat, dt.date.fromisoformat),
    "time": (dt.time, dt.time.isoformat, dt.time.fromisoformat),
    "microseconds": (
        dt.timedelta,
        lambda v: str(v // _MICROSECOND),
        lambda t: int(t) * _MICROSECOND,
    ),
}


def require(condition: Any, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)


def entries(document: Any, what: str, /, **types: type | tuple[type, ...]) -> dict[str, Any]:
    """The object, if it has exactly these keys with values of exactly these types."""
    require(type(document) is dict, f"{what} is not an object")
    if unmatched := types.keys() ^ document.keys():
        key = min(unmatched)
        raise ValueError(f"{what} {'lacks the' if key in types else 'has an unknown'} key {key!r}")
    for key, allowed in types.items():
        found = type(document[key])
        is_right = found in allowed if isinstance(allowed, tuple) else found is allowed
        require(is_right, f"{key!r} in {what} has the wrong type")
        if found is str:
            document[key].encode()  # JSON can spell half a character
    return document


def list_of(items: list[Any], what: str, *types: type) -> list[Any]:
    require(set(map(type, items)) <= set(types), f"{what} holds a value of the wrong type")
    return items


def write_values(values: Array) -> dict[str, Any]:
    dtype = values.dtype.name if _DTYPE.fullmatch(values.dtype.name) else "object"
    return {"dtype": dtype, "values": [write_value(scalar(value)) for value in values]}


def read_values(document: Any, what: str) -> Array:
    entries(document, what, dtype=str, values=list)
    require(_DTYPE.fullmatch(document["dtype"]), f"{what} has an unknown dtype")
    dtype, values = np.dtype(document["dtype"]), [read_value(v) for v in document["values"]]
    if dtype.kind in _ELEMENTS:
        list_of(values, what, _ELEMENTS[dtype.kind])
    with np.errstate(over="ignore"):
        array = np.fromiter(values, dtype, len(values))
    require(len(set(array)) == len(array), f"{what} holds a value twice")
    return array


def write_value(value: Any) -> Any:
    if isinstance(value, np.datetime64 | np.timedelta64):
        return {value.dtype.name: str(value.astype(np.int64))}
    if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    for tag, (kind, write, _) in _TAGS.items():
        if isinstance(value, kind):
            return {tag: write(value)}
    return str(value)  # such as a pandas Interval, which prediction then matches by its text


def read_value(item: Any) -> Any:
    if type(item) is str:
        item.encode()  # raises for half a character
    if type(item) in (str, int, float, bool):
        return item
    require(type(item) is dict and len(item) == 1, f"{item!r:.40} is not a value")
    [(tag, text)] = item.items()
    is_time = "[" in tag and _DTYPE.fullmatch(tag)
    require(type(text) is str and (is_time or tag in _TAGS), f"{item!r:.40} is not a value")
    value = np.int64(int(text)).view(tag) if is_time else _TAGS[tag][2](text)
    require(value == value, "a value is NaN")
    return value
