"""Steering the passes: split the large nodes level by level, then finish the small ones."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from infogain import limits
from infogain.arrays import Array
from infogain.data.roles import Request
from infogain.data.tables import Header
from infogain.errors import InputError
from infogain.kernels.trees.choosing import Policy, is_final
from infogain.stream.blocks import changed, open_blocks
from infogain.stream.counting import Counts
from infogain.stream.findings import Categories
from infogain.stream.memory import Memory
from infogain.stream.refining import batches
from infogain.stream.rows import Passes, Placed
from infogain.stream.survey import Survey, role_names
from infogain.tree.drafts import Draft
from infogain.tree.features import Feature
from infogain.tree.levels.frontier import Crown, Test
from infogain.tree.levels.offers import best_tests
from infogain.tree.levels.subtrees import grow_subtrees, rows_that_fit
from infogain.tree.model import Tree
from infogain.tree.settings import Settings

# With fewer buckets for each node, too many values would have to be gathered.
_LEAST_BUCKETS = 64


def grow_stream(
    data: Any, request: Request, settle: Callable[[float], Settings], memory: Memory,
    threads: int | None,
) -> Tree:  # fmt: skip
    """An unpruned id3 or cart tree. `settle` gives the settings for the table's weight."""
    blocks, request = open_blocks(data, request, memory, threads)
    survey = Survey.of(blocks, request, memory)
    identifiers = list(filter(survey.is_identifier, survey.features))
    names = [name for name in survey.features if name not in identifiers]
    for name in survey.too_varied:
        if name in names:
            raise InputError(
                f"{name!r} has more than {limits.MAX_STREAMED_VALUES:,} values, the limit for a "
                "streamed table: leave it out with ignore= (--ignore)"
            )
    passes = Passes(blocks, survey, names, memory)
    settings = settle(float(survey.summary.totals.sum()))
    draft = _grow_levels(passes, settings.policy(survey.summary))
    thresholds, cuts = draft.thresholds([getattr(f, "scale", None) for f in passes.features])
    features = [
        Feature(found.name, getattr(found, "values", None), own_cuts)
        for found, own_cuts in zip(passes.features, cuts, strict=True)
    ]
    inputs = Header([n for n in blocks.header.names if n not in role_names(survey.roles)])
    nodes, _ = draft.finish(thresholds)
    return Tree(nodes, features, survey.summary, settings, inputs, identifiers)


def _grow_levels(passes: Passes, policy: Policy) -> Draft:
    crown, capacity = Crown.root(passes.summary.totals), rows_that_fit(passes)
    small, small_sizes, first = np.empty(0, np.intp), np.empty(0), 0
    while passes.features and (level := _open_nodes(crown, first, policy)).size:
        sizes, depth = _count_rows(passes, crown, level), int(crown.depths[first])
        if not _counting_pays(passes, sizes, policy.max_depth - depth):
            fits = sizes <= capacity
            small, small_sizes = np.append(small, level[fits]), np.append(small_sizes, sizes[fits])
            level, sizes = level[~fits], sizes[~fits]
        tests: dict[int, Test] = {}
        for batch in batches(_counted_cells(passes, sizes), passes.memory.counted_cells):
            tests |= _find_tests(passes, crown, level[batch], policy)
        crown, first = crown.split(tests), len(crown.depths)

    subtrees: list[Draft] = []
    for batch in batches(small_sizes, capacity):
        subtrees += grow_subtrees(passes, crown, small[batch], policy)
    counts = crown.draft.counts.copy()
    for node, subtree in zip(small, subtrees, strict=True):
        counts[node] = subtree.counts[0]
    return replace(crown.draft, counts=counts).graft(small.tolist(), subtrees)


def _open_nodes(crown: Crown, first: int, policy: Policy) -> Array:
    counts, depths = crown.draft.counts, crown.depths
    new = range(first, len(depths))
    return np.array([n for n in new if not is_final(counts[n], depths[n], policy)], np.intp)


def _count_rows(passes: Passes, crown: Crown, level: Array) -> Array:
    """How many rows reach each node. That takes a pass unless every row weighs 1."""
    if not level.any():
        return np.array([passes.summary.rows])
    if not (passes.summary.weighted or crown.divides_rows):
        return crown.draft.counts[level].sum(axis=1)
    sizes = passes.total(partial(_sizes, len(level)), crown.groups(level), (), "sizing nodes")
    if sizes is None:
        raise changed()
    return sizes


def _sizes(n_groups: int, placed: Placed) -> Array:
    return np.bincount(placed.groups, minlength=n_groups)


def _counted_cells(passes: Passes, sizes: Array) -> Array:
    """The room that counting takes for nodes with so many rows."""
    cells = np.full(len(sizes), len(passes.numeric) * (passes.n_classes + 2.0) * _LEAST_BUCKETS)
    for found in passes.features:
        if isinstance(found, Categories):
            cells += 2 * np.minimum(sizes, (len(found.values) + 1) * passes.n_classes)
    return cells


def _counting_pays(passes: Passes, sizes: Array, levels_left: int) -> bool:
    """Whether counting on to the last level beats fetching the rows and sorting them.

    A round of either costs about the same. The nodes to count double with each level.
    """
    room_taken = _counted_cells(passes, sizes).sum() / passes.memory.counted_cells
    counting_rounds = levels_left + room_taken * 2.0 ** min(levels_left, 64)
    return counting_rounds * rows_that_fit(passes) <= sizes.sum()


def _find_tests(passes: Passes, crown: Crown, nodes: Array, policy: Policy) -> dict[int, Test]:
    depth = int(crown.depths[nodes[0]])
    counts = Counts.of(passes, crown.groups(nodes), f"counting at depth {depth}")
    if not np.allclose(counts.totals, crown.draft.counts[nodes], rtol=1e-6, atol=1e-3):
        raise changed()
    # These sums are direct, so a class that is absent is exactly 0 and not a rounding error.
    crown.draft.counts[nodes] = counts.totals
    found = zip(nodes.tolist(), counts.totals, best_tests(passes, counts, policy), strict=True)
    return {
        node: test
        for node, totals, test in found
        if test is not None and not is_final(totals, depth, policy)
    }
