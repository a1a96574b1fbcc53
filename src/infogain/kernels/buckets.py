"""Exact best cuts without a full sort: count in buckets, bound each, refine the few left open.

The first axis of every array runs over a batch of columns.
"""

import math

import numpy as np

from infogain.arrays import Array
from infogain.kernels.counting import MISSING_KEY
from infogain.kernels.impurity import TIE, cost_floor, cut_cost, remainder, weight_of
from infogain.kernels.jit import Kernel, helper, inline
from infogain.kernels.sweep import (
    Rule,
    SweepScratch,
    best_cut,
    clear_counts,
    copy_counts,
    lower_ceiling,
    next_open,
    row_weight,
    sides_suffice,
    tally,
)

# A zone maps keys to its buckets along a line: FIRST + 1 + (key − ORIGIN)·SLOPE, up to LAST.
ORIGIN, SLOPE, FIRST, LAST = range(4)
# A column's span maps keys to zones along a line too, once a GAP around 0 is closed: nearly all
# the keys of floats stand for numbers too tiny to occur.
GAP = 2
_SEED_CUTS = 32


@inline
def _clamped(value: float, low: float, high: float) -> float:
    # Two instructions, where min and max would also look out for NaN.
    raised = value if value > low else low
    return raised if raised < high else high


@inline
def _closed(key: float, gap: float) -> float:
    return key - _clamped(key, -gap, gap)


@inline
def _zone_of(key: float, span: tuple[float, float, float], n_zones: int) -> np.uintp:
    place = (_closed(key, span[GAP]) - span[ORIGIN]) * span[SLOPE]
    return np.uintp(int(_clamped(place, 0.0, n_zones - 1.0)))


@Kernel
def place_buckets(sample: Array, n_buckets: int, spans: Array, zones: Array) -> None:
    """Divide each column's range into equal zones, and give each its share of the buckets.

    Two steps follow skewed columns and far outliers. Any sample gives ordered buckets.
    """
    n_zones = zones.shape[1]
    for column in range(len(sample)):
        low, high, gap, n_known = math.inf, -math.inf, math.inf, 0
        for key in sample[column]:
            if key != MISSING_KEY:
                low, high, n_known = min(low, float(key)), max(high, float(key)), n_known + 1
                gap = min(gap, abs(float(key))) if key else gap
        span = (0.0, 0.0, 0.0)
        if low < high:
            gap *= low <= 0.0 <= high
            low, high = _closed(low, gap), _closed(high, gap)
            span = (low, n_zones / (high - low + 1), gap)
        spans[column, ORIGIN], spans[column, SLOPE], spans[column, GAP] = span

        # Until the lines are drawn, a zone holds its least key, greatest key and rows.
        for key in sample[column]:
            if key != MISSING_KEY:
                zone = zones[column, _zone_of(float(key), span, n_zones)]
                zone[0] = min(zone[0], float(key)) if zone[2] else float(key)
                zone[1] = max(zone[1], float(key)) if zone[2] else float(key)
                zone[2] += 1
        first, rows_so_far, buckets_per_row = 0, 0.0, (n_buckets - 1) / max(n_known, 1)
        for zone in zones[column]:
            width, rows_so_far = zone[1] - zone[0], rows_so_far + zone[2]
            last = int(rows_so_far * buckets_per_row)
            # A spare bucket at each end keeps unsampled values apart from a very frequent one.
            zone[SLOPE] = max(last - first - 2, 0) / width if width else 1.0
            zone[FIRST], zone[LAST] = first, last
            first = last


@Kernel
def locate(
    keys: Array, spans: Array, zones: Array, n_buckets: int, places: Array, buckets: Array
) -> None:
    """Each key's bucket. Missing values get the bucket `n_buckets`.

    A few rows at a time, in three loops, of which the first and last become vector instructions.
    """
    n_zones = zones.shape[1]
    for column in range(len(keys)):
        span = spans[column, ORIGIN], spans[column, SLOPE], spans[column, GAP]
        lines = zones[column]
        for start in range(0, keys.shape[1], places.size):
            some, out = keys[column][start : start + places.size], buckets[column][start:]
            for i in range(some.size):
                out[i] = _zone_of(float(some[i]), span, n_zones)
            for i in range(some.size):
                zone = out[i]
                offset = (float(some[i]) - lines[zone, ORIGIN]) * lines[zone, SLOPE]
                first, last = lines[zone, FIRST], lines[zone, LAST]
                places[i] = _clamped(first + 1 + offset, first, last)
            for i in range(some.size):
                out[i] = n_buckets if some[i] == MISSING_KEY else int(places[i])


@Kernel
def count_buckets(
    keys: Array, buckets: Array, labels: Array, weights: Array,
    counts: Array, least: Array, greatest: Array,
) -> None:  # fmt: skip
    for column in range(len(keys)):
        table, low, high = counts[column], least[column], greatest[column]
        for row in range(labels.size):
            key, bucket = keys[column, row], buckets[column, row]
            table[bucket, labels[row]] += row_weight(weights, row)
            low[bucket] = min(low[bucket], key)
            high[bucket] = max(high[bucket], key)


@helper
def _accumulate(counts: Array, least: Array, greatest: Array, prefix: Array, filled: Array) -> int:
    """List the buckets that hold values in `filled`, sum them in `prefix`, return how many."""
    n_filled = 0
    clear_counts(prefix[0])
    for bucket in range(len(counts) - 1):
        if least[bucket] <= greatest[bucket]:
            for k in range(counts.shape[1]):
                prefix[n_filled + 1, k] = prefix[n_filled, k] + counts[bucket, k]
            filled[n_filled] = bucket
            n_filled += 1
    return n_filled


@inline
def _rule(total: Array, criterion: int, min_side: float) -> Rule:
    return Rule(criterion, min_side, TIE * weight_of(total), True)


@Kernel
def mark_open(
    counts: Array, least: Array, greatest: Array, criterion: int, min_side: float,
    prefix: Array, filled: Array, is_open: Array,
) -> None:  # fmt: skip
    """Mark the buckets in or just after which the best cut might lie."""
    for column in range(len(counts)):
        n = _accumulate(counts[column], least[column], greatest[column], prefix, filled)
        edges, total = prefix[: n + 1], prefix[n]
        rule, ceiling = _rule(total, criterion, min_side), math.inf
        for edge in range(1, n, n // _SEED_CUTS + 1):
            ceiling = lower_ceiling(edges[edge], total, rule, ceiling)
        i = next_open(edges, 0, total, criterion, ceiling)
        while i < n:
            is_open[column, filled[i]] = True
            if i + 1 < n:
                ceiling = lower_ceiling(edges[i + 1], total, rule, ceiling)
            i = next_open(edges, i + 1, total, criterion, ceiling)
        # The ceiling has come down since the earlier ones were marked.
        for i in range(n):
            if is_open[column, filled[i]]:
                floor = cost_floor(edges[i], edges[i + 1], total, criterion)
                is_open[column, filled[i]] = floor <= ceiling


@Kernel
def find_wanted(buckets: Array, wanted: Array, cells: Array) -> int:
    """List the flat indices of the cells in wanted buckets, and return how many there are."""
    n_found, n_rows = 0, buckets.shape[1]
    for column in range(len(buckets)):
        column_buckets, column_wanted = buckets[column], wanted[column]
        for row in range(n_rows):
            cells[np.uintp(n_found)] = column * n_rows + row
            n_found += int(column_wanted[column_buckets[row]])
    return n_found


@Kernel
def refine(
    counts: Array, least: Array, greatest: Array, is_open: Array, criterion: int, min_side: float,
    order: Array, starts: Array, keys: Array, labels: Array, weights: Array,
    prefix: Array, filled: Array, scratch: SweepScratch, sides: Array, neighbours: Array,
) -> None:  # fmt: skip
    """Find each column's best cut: the counts on its two `sides`, and the keys around it.

    `order[starts[c]:starts[c + 1]]` are column c's gathered rows, sorted by key.
    """
    for column in range(len(counts)):
        low, high, left = least[column], greatest[column], sides[column, 0]
        n = _accumulate(counts[column], low, high, prefix, filled)
        total, start, best = prefix[n], starts[column], math.inf
        rule = _rule(total, criterion, min_side)
        copy_counts(total, left)
        for i in range(n):
            bucket, is_last = filled[i], i + 1 == n
            if not is_open[column, bucket]:
                continue
            above = MISSING_KEY if is_last else low[filled[i + 1]]
            if low[bucket] == high[bucket]:
                if is_last or not sides_suffice(weight_of(prefix[i + 1]), weight_of(total), rule):
                    continue
                cost = cut_cost(prefix[i + 1], total, criterion)
                if cost < best - rule.margin:
                    best, neighbours[column, 0], neighbours[column, 1] = cost, low[bucket], above
                    copy_counts(prefix[i + 1], left)
                continue
            while start < starts[column + 1] and keys[order[start]] < low[bucket]:
                start += 1
            end = start
            while end < starts[column + 1] and keys[order[end]] <= high[bucket]:
                end += 1
            rows = order[start:end]
            best, position = best_cut(
                rows, rows.size - int(is_last), keys, labels, weights,
                prefix[i], total, rule, best, scratch,
            )  # fmt: skip
            if position >= 0:
                neighbours[column, 0] = keys[rows[position]]
                inside = position + 1 < rows.size
                neighbours[column, 1] = keys[rows[position + 1]] if inside else above
                copy_counts(prefix[i], left)
                tally(rows[: position + 1], labels, weights, left)
        for k in range(total.size):
            sides[column, 1, k] = remainder(total[k], left[k])
