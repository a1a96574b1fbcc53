"""Columns that name their rows. They separate the classes perfectly, and predict nothing."""

import re

import numpy as np

from infogain.arrays import Array
from infogain.data.columns import CategoricalColumn, Column
from infogain.data.labels import Labels
from infogain.data.scales import all_whole

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ID_WORDS = {"id", "rid", "uid", "uuid", "guid", "rowid", "userid"}
_ID_HEADER = re.compile(
    r"(|#|no\.?|index|idx|row([ _]?num(ber)?)?|unnamed: 0)$"
    r"|.*(\bno\.|[ _]no|(\b|_)nr\.?|编号|序号|学号|編號|序號|學號)$",
    re.IGNORECASE,
)
_LEAST_ROWS, _LEAST_VALUES, _MOST_ROWS_PER_VALUE = 8, 20, 2
_SLACK = 1 + 1e-9  # scaled weights are not exact


def has_identifier_header(name: str) -> bool:
    words = {word.lower() for word in _WORD.findall(name)}
    return bool(words & _ID_WORDS or _ID_HEADER.match(name))


def sizes_mark_identifier(name: str, categories: Array, sizes: Array) -> bool:
    """The rule for a categorical column, from the weight of each of its categories."""
    n_values, weight = np.count_nonzero(sizes), sizes.sum()
    if n_values >= _LEAST_VALUES and weight <= _MOST_ROWS_PER_VALUE * n_values * _SLACK:
        return True
    if not n_values or sizes.max() > _SLACK:
        return False
    numbered = has_identifier_header(name) and all_whole(categories)
    return bool(weight * _SLACK >= _LEAST_ROWS or numbered)


def is_identifier(column: Column, labels: Labels) -> bool:
    if not isinstance(column, CategoricalColumn):
        if not has_identifier_header(column.name):
            return False
        if not all_whole(column.scale.values(column.keys()[~column.is_missing()])):
            return False
        sizes = _sizes(column.as_categorical(), labels)
        return bool(sizes.any() and sizes.max() <= _SLACK)
    return sizes_mark_identifier(column.name, column.categories, _sizes(column, labels))


def _sizes(column: CategoricalColumn, labels: Labels) -> Array:
    one_class = Labels(np.zeros(len(labels), np.uint8), 1, labels.weights)
    return one_class.count(column.codes, len(column.categories))[1:, 0]
