"""Weka's attribute-relation file format, dense and sparse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from infogain.errors import InputError
from infogain.files.content import check_expansion, check_width

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+")
_PLAIN_ROW = re.compile(r"[^\s'\"%{}]*")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_JAVA_DATE_FIELDS = {
    "yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d",
    "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "ss": "%S",
    "SSS": "%3f", "a": "%p",
}  # fmt: skip


@dataclass(frozen=True)
class _Attribute:
    name: str
    dtype: pl.DataType
    date_format: str | None = None

    @property
    def omitted(self) -> str | None:
        """What a sparse row means by leaving this attribute out."""
        if isinstance(self.dtype, pl.Enum):
            return str(self.dtype.categories[0]) if len(self.dtype.categories) else None
        return "0" if self.dtype == pl.Float64 else None


def is_arff(text: str) -> bool:
    return re.match(r"(?:\s++|%.*+)*+@(?:relation|attribute)\s", text, re.IGNORECASE) is not None


def read_arff(text: str, stored_bytes: int) -> pl.DataFrame:
    """The table, with nominal attributes as enums in their declared order."""
    lines = enumerate(text.split("\n"), start=1)
    attributes = _read_declarations(lines)
    check_width(len(attributes))
    # Sparse rows are filled up with zeros.
    check_expansion(8 * len(attributes) * text.count("{"), stored_bytes)
    omitted = [attribute.omitted for attribute in attributes]
    rows = {number: row for number, line in lines if (row := _read_row(line, number, omitted))}
    cells = zip(*rows.values(), strict=True) if rows else [()] * len(attributes)
    return pl.DataFrame(
        _convert(attribute, pl.Series(attribute.name, column, pl.String), list(rows))
        for attribute, column in zip(attributes, cells, strict=True)
    )


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if not token.startswith("%")]


def _unquote(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])


def _read_declarations(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes: dict[str, _Attribute] = {}
    for number, line in lines:
        keyword, *rest = _tokens(line) or ["@relation"]
        if keyword.lower() == "@data" and attributes:
            return list(attributes.values())
        if keyword.lower() == "@attribute" and len(rest) >= 2:
            name = _unquote(rest[0])
            if name in attributes:
                raise InputError(f"line {number} declares the attribute {name!r} again")
            attributes[name] = _declare(name, rest[1:], number)
        elif keyword.lower() != "@relation":
            raise InputError(f"line {number} should be '@attribute NAME TYPE'")
    raise InputError("the ARFF header ends without @data; is the file cut short?")


def _declare(name: str, tokens: list[str], number: int) -> _Attribute:
    kind = tokens[0].lower()
    if kind == "{" and tokens[-1] == "}":
        return _Attribute(name, pl.Enum(list(dict.fromkeys(map(_unquote, tokens[1:-1])))))
    if kind in ("numeric", "real", "integer"):
        return _Attribute(name, pl.Float64())
    if kind == "string":
        return _Attribute(name, pl.String())
    if kind == "date":
        pattern = _unquote(tokens[1]) if tokens[1:] else "yyyy-MM-dd'T'HH:mm:ss"
        date_format = re.sub(
            r"'([^']*)'|([A-Za-z])\2*",
            lambda match: match[1] or _JAVA_DATE_FIELDS.get(match[0], match[0]),
            pattern,
        )
        return _Attribute(name, pl.Datetime("us"), date_format)
    raise InputError(
        f"line {number}: the type of {name!r} must be numeric, string, date or {{a, b, ...}}"
    )


def _read_row(line: str, number: int, omitted: list[str | None]) -> list[str | None]:
    tokens = line.split(",") if line and _PLAIN_ROW.fullmatch(line) else _tokens(line)
    if tokens[-3:-2] == ["{"] and len(tokens) > 3:
        raise InputError(
            f"line {number} ends with a weight in braces; "
            "put the weights in an attribute and name it in weights= (--weights)"
        )
    values = [None if token in ("?", "") else _unquote(token) for token in tokens]
    if tokens[:1] == ["{"]:
        return _expand_sparse(tokens, values, number, omitted)
    if values and len(values) != len(omitted):
        raise InputError(
            f"line {number} should have {len(omitted)} values, as declared, but has {len(values)}"
        )
    return values


def _expand_sparse(
    tokens: list[str], values: list[str | None], number: int, omitted: list[str | None]
) -> list[str | None]:
    if tokens[-1] != "}" or len(tokens) % 2:
        raise InputError(f"line {number} should be '{{INDEX VALUE, ...}}'")
    row = omitted.copy()
    for index, value in zip(tokens[1:-1:2], values[2:-1:2], strict=True):
        if not re.fullmatch("[0-9]{1,9}", index) or int(index) >= len(row):
            raise InputError(f"line {number}: there is no attribute number {index!r}")
        row[int(index)] = value
    return row


def _convert(attribute: _Attribute, cells: pl.Series, lines: list[int]) -> pl.Series:
    if attribute.date_format is not None:
        values = cells.str.to_datetime(attribute.date_format, time_unit="us", strict=False)
        expected = "a date in the declared format"
    elif attribute.dtype == pl.Float64:
        values = cells.cast(pl.Int64, strict=False)
        if values.null_count() > cells.null_count():
            values = cells.cast(pl.Float64, strict=False)
        expected = "a number"
    else:
        values = cells.cast(attribute.dtype, strict=False)
        expected = "among its declared values"
    if values.null_count() > cells.null_count():
        row = (values.is_null() & cells.is_not_null()).arg_true()[0]
        raise InputError(f"line {lines[row]}: {cells[row]!r} in {cells.name!r} is not {expected}")
    return values.fill_nan(None) if values.dtype == pl.Float64 else values
