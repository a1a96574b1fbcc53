"""What a report of more than an exercise's rows must not quote."""

import re
from dataclasses import replace
from itertools import count, islice

import numpy as np

from infogain.arrays import Array
from infogain.data.columns import CategoricalColumn, Column
from infogain.data.dataset import Dataset, of_kind
from infogain.data.identifiers import has_identifier_header
from infogain.data.scales import scalar
from infogain.tree.settings import EXERCISE_ROWS

_MOST_PLAIN_VALUES, _LEAST_NAMED_ROWS = 20, 5
_QUOTED = re.compile(r"""(?<!\w)(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")""")


def shows_rows(dataset: Dataset) -> bool:
    """Only a table as small as a homework exercise is shown row by row."""
    return dataset.summary.rows <= EXERCISE_ROWS


def without_private_values(dataset: Dataset) -> Dataset:
    """The same counts, but numbers such as #7 for the values that may point to a person."""
    if shows_rows(dataset):
        return dataset
    table, numbered = dataset.table, {}
    for name in dataset.features:
        column = of_kind(table.column(name), dataset.roles.kind_of(name))
        if isinstance(column, CategoricalColumn) and (is_private := _private(column)).any():
            numbered[name] = _numbered(column, is_private)

    def cells_at(position: int) -> Column:
        name = table.header.names[position]
        return numbered[name] if name in numbered else table.column(name)

    # Notes quote cells, and name columns in the same way.
    names = set(map(repr, table.header.names))
    notes = tuple(
        _QUOTED.sub(lambda text: text[0] if text[0] in names else "…", note)
        for note in dataset.summary.notes
    )
    return replace(
        dataset,
        table=replace(table, cells_at=cells_at, matrix=None, sparse=None) if numbered else table,
        summary=replace(dataset.summary, notes=notes),
    )


def _private(column: CategoricalColumn) -> Array:
    """One row's value, the rare ones of free text, and ids however many rows each has."""
    rows = np.bincount(column.codes[column.codes >= 0], minlength=len(column.categories))
    if (len(rows) if column.declared else np.count_nonzero(rows)) <= _MOST_PLAIN_VALUES:
        return rows == 1
    return (rows < _LEAST_NAMED_ROWS) | has_identifier_header(column.name)


def _numbered(column: CategoricalColumn, is_private: Array) -> CategoricalColumn:
    categories = np.fromiter(map(scalar, column.categories), object)
    taken = set(categories[~is_private])
    numbers = (text for n in count(1) if (text := f"#{n}") not in taken)
    categories[is_private] = list(islice(numbers, int(is_private.sum())))
    return replace(column, categories=categories)
