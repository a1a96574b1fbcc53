"""The best cut of rows that are in sorted order (Zhou, equation 4.8)."""

import math
from typing import NamedTuple

from infogain.arrays import Array
from infogain.kernels.impurity import ENTROPY, cost_floor, cut_cost, phi, weight_of
from infogain.kernels.jit import helper, inline

# Fewer rows than this are swept outright: bounds would cost more than they skip.
_ROWS_WORTH_BOUNDS = 160


class Rule(NamedTuple):
    """Which cut wins."""

    criterion: int
    min_side: float  # the least weight on either side
    margin: float  # a later cut must cost this much less, so that ties go to the lowest
    look_ahead: bool  # skip cuts that a later one beats; sound if the margin is only rounding


def scratch_shape(n_rows: int, n_classes: int) -> tuple[int, int]:
    """The float64 array that `best_cut` needs for up to so many rows."""
    return n_rows // _chunk_size(n_rows, n_classes) + 16, n_classes


@inline
def _chunk_size(n_rows: int, n_classes: int) -> int:
    return max(int(math.sqrt(n_rows)), 4 * n_classes)


@inline
def copy_counts(source: Array, target: Array) -> None:
    # Slice assignment would add seconds of compiling.
    for k in range(source.size):
        target[k] = source[k]


@inline
def clear_counts(counts: Array) -> None:
    for k in range(counts.size):
        counts[k] = 0


@inline
def row_weight(weights: Array, row: int) -> float:
    return weights[row] if weights.size else 1.0


@helper
def tally(rows: Array, labels: Array, weights: Array, counts: Array) -> None:
    """Add the rows to `counts`."""
    if counts.size == 2 and not weights.size:
        # A sum stays in a register, where counts would wait on memory.
        ones = 0
        for i in range(rows.size):
            ones += int(labels[rows[i]])
        counts[0] += rows.size - ones
        counts[1] += ones
    else:
        for row in rows:
            counts[labels[row]] += row_weight(weights, row)


@inline
def sides_suffice(left_weight: float, weight: float, rule: Rule) -> bool:
    return left_weight >= rule.min_side and weight - left_weight >= rule.min_side


@helper
def lower_ceiling(left: Array, total: Array, rule: Rule, ceiling: float) -> float:
    """The cost above which no cut matters, now that the cut with these left counts is known."""
    if not sides_suffice(weight_of(left), weight_of(total), rule):
        return ceiling
    return min(ceiling, cut_cost(left, total, rule.criterion) + 2 * rule.margin)


@helper
def next_open(prefix: Array, bucket: int, total: Array, criterion: int, ceiling: float) -> int:
    """The first bucket from this one on in which a cut might cost no more than `ceiling`.

    Returns the number of buckets if there is none. Hopeless stretches go in doubling strides.
    """
    n_buckets, stride = len(prefix) - 1, 1
    while bucket < n_buckets:
        beyond = min(bucket + stride, n_buckets)
        if cost_floor(prefix[bucket], prefix[beyond], total, criterion) > ceiling:
            bucket, stride = beyond, stride * 2
        elif beyond - bucket == 1:
            break
        else:
            stride = (beyond - bucket) // 2
    return bucket


@inline
def ends_value(rows: Array, position: int, keys: Array) -> bool:
    """Whether the next row has another value, so that a cut can lie between them."""
    return position + 1 == rows.size or bool(keys[rows[position]] != keys[rows[position + 1]])


@helper
def _sweep(
    rows: Array, stop: int, keys: Array, labels: Array, weights: Array,
    before: Array, total: Array, rule: Rule, best: float, scratch: Array,
) -> tuple[float, int]:  # fmt: skip
    """Move the rows to the left one at a time, and cost each cut."""
    left, terms = scratch[0], scratch[1]
    copy_counts(before, left)
    left_weight, weight, term_sum, found = weight_of(left), weight_of(total), 0.0, -1
    if rule.criterion == ENTROPY:
        for k in range(total.size):
            terms[k] = phi(left[k]) + phi(total[k] - left[k])
            term_sum += terms[k]
    for position in range(stop):
        row = rows[position]
        label, moved = labels[row], row_weight(weights, row)
        left[label] += moved
        left_weight += moved
        if rule.criterion == ENTROPY:
            # Only one class changes, so the cost does not grow with the number of classes.
            term = phi(left[label]) + phi(total[label] - left[label])
            term_sum += term - terms[label]
            terms[label] = term
            cost = phi(left_weight) + phi(weight - left_weight) - term_sum
        else:
            cost = cut_cost(left, total, rule.criterion)
        if (
            cost < best - rule.margin
            and sides_suffice(left_weight, weight, rule)
            and ends_value(rows, position, keys)
        ):
            best, found = cost, position
    return best, found


@helper
def best_cut(
    rows: Array, stop: int, keys: Array, labels: Array, weights: Array,
    before: Array, total: Array, rule: Rule, best: float, scratch: Array,
) -> tuple[float, int]:  # fmt: skip
    """The cheapest cut after one of `rows[:stop]`, as (cost, position), if it beats `best`.

    Otherwise (best, −1). `rows` are sorted by key, `before` counts the rows that precede them,
    and `total` counts everything. Long runs go in chunks, of which bounds rule out the most.
    """
    if stop < _ROWS_WORTH_BOUNDS:
        return _sweep(rows, stop, keys, labels, weights, before, total, rule, best, scratch)
    size = max(_chunk_size(stop, total.size), stop // (len(scratch) - 3) + 1)
    n_chunks = (stop + size - 1) // size
    prefix = scratch[2 : n_chunks + 3]
    copy_counts(before, prefix[0])
    for chunk in range(n_chunks):
        copy_counts(prefix[chunk], prefix[chunk + 1])
        tally(
            rows[chunk * size : min((chunk + 1) * size, stop)], labels, weights, prefix[chunk + 1]
        )

    ceiling, found = best, -1
    chunk = ahead = next_open(prefix, 0, total, rule.criterion, ceiling)
    while rule.look_ahead and ahead < n_chunks:
        if ends_value(rows, min((ahead + 1) * size, stop) - 1, keys):
            ceiling = lower_ceiling(prefix[ahead + 1], total, rule, ceiling)
        ahead = next_open(prefix, ahead + 1, total, rule.criterion, ceiling)
    while chunk < n_chunks:
        start, end = chunk * size, min((chunk + 1) * size, stop)
        if end == rows.size or keys[rows[start]] != keys[rows[end]]:
            best, position = _sweep(
                rows[start:], end - start, keys, labels, weights,
                prefix[chunk], total, rule, best, scratch,
            )  # fmt: skip
            if position >= 0:
                found = start + position
        chunk = next_open(prefix, chunk + 1, total, rule.criterion, min(ceiling, best))
    return best, found
