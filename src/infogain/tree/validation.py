"""The rows that a tree is pruned against."""

from typing import Any

import numpy as np

from infogain.arrays import Array
from infogain.data.categories import UNSEEN
from infogain.data.cells import to_column
from infogain.data.labels import check_weights
from infogain.data.tables import Table
from infogain.errors import InputError, unknown_name
from infogain.files.source import match_names
from infogain.tree.model import Tree


def validation_ends(tree: Tree, validation: Any, weights: Any) -> Array:
    """The class counts of the validation rows that end at each node, with unknown classes last."""
    is_pair = isinstance(validation, tuple) and len(validation) == 2
    table = tree.match(validation[0] if is_pair else validation)
    if is_pair:
        target = to_column("the validation labels", validation[1])
    elif tree.target in table.header.positions:
        target = table.column(tree.target)
    else:
        cause = unknown_name("column", tree.target, table.header.names)
        raise InputError(f"validation needs labels, in the table or as (data, labels): {cause}")
    if len(target) != table.n_rows:
        raise InputError(f"validation has {table.n_rows} rows, but {len(target)} labels")
    codes = tree.target_feature.encode(target)
    if not (codes >= 0).any():
        raise InputError("validation has no row with one of the training classes")
    classes = np.append(np.arange(len(tree.classes)), UNSEEN)
    counts = (codes[:, None] == classes) * _row_weights(table, weights)[:, None]
    return tree.predictor.collect(table, counts)


def _row_weights(table: Table, given: Any) -> Array:
    """From the column that `weights=` names, if the table has it."""
    named = match_names([given] if isinstance(given, str) else [], table.header.names)
    if not named:
        return np.ones(table.n_rows)
    weights = check_weights(table.column(named.pop()))
    if not weights.any():
        raise InputError("the validation weights are all zero")
    return weights / min(weights[weights > 0].mean(), 1)  # shares become counts, as in training
