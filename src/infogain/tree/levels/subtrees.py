"""Finishing the subtrees whose rows fit in memory, with the ordinary grower."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from infogain.arrays import Array
from infogain.data.columns import CategoricalColumn, Column, NumericColumn
from infogain.data.labels import Labels
from infogain.data.scales import WHOLE_NUMBERS
from infogain.kernels.trees.choosing import Policy
from infogain.stream.blocks import changed
from infogain.stream.findings import Categories
from infogain.stream.rows import Passes, Placed
from infogain.threads import Workers
from infogain.tree.drafts import Draft
from infogain.tree.grower import grow_draft
from infogain.tree.levels.frontier import Crown

# What one row takes while it is gathered, sorted and partitioned.
_BYTES_PER_FEATURE, _BYTES_PER_ROW = 20, 80

_Piece = tuple[Array, Labels]  # cells [feature, row]


def rows_that_fit(passes: Passes) -> int:
    room = passes.memory.given or passes.memory.working_bytes
    return int(0.75 * room) // (_BYTES_PER_FEATURE * len(passes.features) + _BYTES_PER_ROW)


def grow_subtrees(passes: Passes, crown: Crown, leaves: Array, policy: Policy) -> list[Draft]:
    """One pass. On a cluster the rows meet at a worker, and only the subtrees come back."""
    n_values = [len(f.values) if isinstance(f, Categories) else None for f in passes.features]
    depths = crown.depths[leaves].tolist()
    grow = partial(_grow_all, n_values, depths, policy, passes.threads_to_finish)
    task, everything = partial(_by_group, len(leaves)), range(len(n_values))
    return passes.total(task, crown.groups(leaves), everything, "fetching subtrees", grow)


def _by_group(n_groups: int, placed: Placed) -> tuple[list[_Piece], ...]:
    order = placed.groups.astype(np.min_scalar_type(n_groups)).argsort(kind="stable")
    rows = np.arange(len(order)) if placed.rows is None else placed.rows
    return tuple(
        [(placed.block.cells.take(rows[own], axis=1), placed.labels.take(own))] if own.size else []
        for own in np.split(order, placed.groups[order].searchsorted(np.arange(1, n_groups)))
    )


def _grow_all(
    n_values: Sequence[int | None], depths: Sequence[int], policy: Policy, threads: int,
    groups: tuple[list[_Piece], ...] | None,
) -> list[Draft]:  # fmt: skip
    if groups is None or not all(groups):
        raise changed()
    drafts = []
    for pieces, depth in zip(groups, depths, strict=True):
        cells = np.concatenate([cells for cells, _ in pieces], axis=1)
        labels = Labels.joined([labels for _, labels in pieces])
        columns = list(map(_as_column, cells, n_values))
        with Workers(threads, cells.size) as workers:
            drafts.append(grow_draft(columns, labels, policy, workers, depth)[0])
    return drafts


def _as_column(cells: Array, n_values: int | None) -> Column:
    if n_values is None:
        return NumericColumn("", cells, WHOLE_NUMBERS)  # Keys sort as their values do.
    return CategoricalColumn("", cells, np.arange(n_values))
