"""JSON Lines, one object a row, and the JSON array of such objects."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from infogain.errors import InputError
from infogain.files.content import Content, check_expansion, check_width
from infogain.files.layout import HEAD_ROWS, TYPED, Block, Layout, Row, unique_names

# Numbers stay as they are written, so that their kind is decided as in any other text file.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


def is_json(head: str) -> bool:
    return re.match(r'\s*+(\[\s*+)?\{\s*+("|\})', head) is not None


class JsonLines:
    separator = TYPED

    def __init__(self, content: Content) -> None:
        records = list(_records(content.text()))
        keys = list(dict.fromkeys(key for _, record in records for key in record))
        if not keys:
            raise InputError("it is empty")
        check_width(len(keys))
        check_expansion(8 * len(keys) * len(records), content.size)
        try:
            cells = pl.DataFrame(
                pl.Series(str(position), [_cell(row.get(key)) for _, row in records], pl.String)
                for position, key in enumerate(keys)
            )
            "".join(keys).encode()
        except (UnicodeError, RecursionError) as error:
            raise InputError("it has half a Unicode character, or is nested too deeply") from error
        lines = [line for line, _ in records]
        self._block = Block(cells, np.array(lines))
        first_rows = cells.head(HEAD_ROWS).fill_null("").rows()
        head = [Row(line, list(row)) for line, row in zip(lines, first_rows, strict=False)]
        self.layout = Layout(unique_names(keys), set(), head, 1, [])

    def blocks(self, size: int, expected: Mapping[str, pl.DataType]) -> Iterator[Block]:
        yield self._block


def _records(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its line, or with its number in an array."""
    if text.lstrip().startswith("["):
        values = enumerate(_decode(text, 1), start=1)
    else:
        lines = enumerate(text.split("\n"), start=1)
        values = ((number, _decode(line, number)) for number, line in lines if line.strip())  # type: ignore[assignment]
    for number, value in values:
        if not isinstance(value, dict):
            raise InputError(f"record {number} is not a JSON object")
        yield number, value


def _decode(text: str, line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {line + error.lineno - 1} is not a whole JSON object: {error.msg.lower()}"
        ) from error
    except RecursionError as error:
        raise InputError(f"line {line} is nested too deeply") from error


def _cell(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False)
