"""Finding the training categories in new data, which may spell 1, True or a date as text."""

import datetime as dt
import re
import warnings
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Number
from typing import Any

import numpy as np

from infogain.arrays import Array
from infogain.data.cells import as_numeric
from infogain.data.columns import CategoricalColumn, Column, NumericColumn
from infogain.data.scales import scalar
from infogain.errors import InputError
from infogain.files.durations import parse_duration
from infogain.files.labels import Amount, amounts
from infogain.files.layout import tidy_text
from infogain.files.numbers import MARKERS

UNSEEN = -1

_TRUTHS = dict.fromkeys(("true", "t", "yes", "y"), "true") | dict.fromkeys(
    ("false", "f", "no", "n"), "false"
)
_NUMBER = re.compile(r"[+-]?(?:(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[+-]?[0-9]+)?|inf)", re.I)
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9:.]+)?")
_DIGIT = re.compile(r"\d")
_SAMPLE, _ROWS_WORTH_A_WARNING = 100, 20


class UnseenValuesWarning(UserWarning):
    """No value of a column was seen in training."""


@dataclass(frozen=True, eq=False)
class Categories:
    values: Array

    def codes(self, column: CategoricalColumn) -> Array:
        """Each row's place among the values, as a float: UNSEEN if it has none, NaN if missing."""
        found = [scalar(value) for value in column.categories]
        codes = [self._exact[v] if v in self._exact else self._respelled(v) for v in found]
        if (unseen := [at for at, code in enumerate(codes) if code == UNSEEN]) and self._by_amount:
            for at, amount in zip(unseen, amounts([str(found[at]) for at in unseen]), strict=True):
                codes[at] = self._by_amount.get(amount, UNSEEN)
        return np.array([*codes, np.nan]).take(column.codes)

    def checked_codes(self, column: Column) -> Array:
        """The `codes`, of a column that can be compared with the values at all."""
        coded = column.as_categorical()
        codes = self.codes(coded)
        self._check_comparable(coded, codes)
        return codes

    def _check_comparable(self, column: CategoricalColumn, codes: Array) -> None:
        """Where every row is unseen, refuse values of another kind, and warn of the same kind."""
        if (codes >= 0).any() or not (codes == UNSEEN).any() or not len(self.values):
            return
        found = column.tidied().categories[:_SAMPLE]
        contrast = (
            f"{column.name!r} holds values such as {scalar(found[0])!r:.40}, but training "
            f"had values such as {scalar(self.values[0])!r:.40}"
        )
        if len(found) > 1 and not _kinds(found) & _kinds(self.values):
            raise InputError(f"{contrast}: code it as in training")
        if np.count_nonzero(codes == UNSEEN) >= _ROWS_WORTH_A_WARNING:
            warnings.warn(f"{contrast}: none matches", UnseenValuesWarning, stacklevel=2)

    @property
    def is_mixed(self) -> bool:
        """Whether text stands beside other values."""
        return 0 < self._n_words < len(self.values)

    def _respelled(self, value: Any) -> float:
        if isinstance(value, str) and self._n_words == len(self.values):
            return UNSEEN
        if isinstance(value, str) and not self._n_words and parse(value) is None:
            return np.nan
        for meaning in _meanings(value):
            code = self._by_meaning.get(meaning, UNSEEN)
            # Two spellings in text, such as 01 and 1, stay two values.
            if code != UNSEEN and not (
                isinstance(value, str) and isinstance(self.values[code], str)
            ):
                return code
        return UNSEEN

    @cached_property
    def _exact(self) -> dict[Any, int]:
        codes = {scalar(value): code for code, value in enumerate(self.values)}
        # Reading a file trims its cells. A training frame may have had the spaces.
        return {tidy_text(v): code for v, code in codes.items() if isinstance(v, str)} | codes

    @cached_property
    def _n_words(self) -> int:
        return sum(isinstance(value, str) for value in self.values)

    @cached_property
    def _by_amount(self) -> dict[Amount | None, int]:
        """Empty unless all are amounts in text, each spelled one way: 3.1 beside 3.10 is a code."""
        if not all(isinstance(value, str) and _DIGIT.search(value) for value in self.values):
            return {}
        codes = {amount: code for code, amount in enumerate(amounts(self.values.tolist()))}
        return codes if None not in codes and len(codes) == len(self.values) else {}

    @cached_property
    def _by_meaning(self) -> dict[Hashable, int]:
        codes: dict[Hashable, int] = {}
        for code, value in enumerate(self.values):
            for meaning in _meanings(scalar(value)):
                codes[meaning] = UNSEEN if meaning in codes else code
        return codes


def parse(text: str) -> Any:
    """The number or time that the text plainly spells, None for a mark such as NA, or the text."""
    with suppress(ValueError):
        if _NUMBER.fullmatch(text):
            return int(text) if text.lstrip("+-").isdigit() else float(text)
        if _ISO_DATE.fullmatch(text):
            return np.datetime64(text)
    if (span := parse_duration(text)) is not None:
        return span
    return None if text.lower() in MARKERS else text


def with_text_parsed(column: Column) -> Column:
    if not isinstance(column, CategoricalColumn) or column.categories.dtype != object:
        return column
    values = (parse(value) if isinstance(value, str) else value for value in column.categories)
    return replace(column, categories=np.fromiter(values, object))


def as_numbers(column: Column) -> NumericColumn:
    """The column as numbers or times, even if it spells them as text."""
    return as_numeric(with_text_parsed(column))


def _meanings(value: Any) -> Sequence[Hashable]:
    if isinstance(value, bool):
        return [str(value).lower(), int(value)]
    if isinstance(value, Number | np.datetime64):
        return [value]
    if isinstance(value, dt.datetime) and value.tzinfo:
        value = value.astimezone(dt.UTC).replace(tzinfo=None)
    text = str(value)
    return [] if (parsed := parse(text)) is None else [_TRUTHS.get(text.lower(), parsed)]


def _kinds(values: Array) -> set[type]:
    meanings = (meaning for value in values for meaning in _meanings(scalar(value)))
    return {Number if isinstance(meaning, Number) else type(meaning) for meaning in meanings}
