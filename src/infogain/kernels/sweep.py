"""The best cut of rows that are in sorted order (Zhou, equation 4.8)."""

import math
from typing import NamedTuple

import numpy as np

from infogain.arrays import Array
from infogain.kernels.impurity import (
    ENTROPY,
    GINI,
    PHI,
    cost_floor,
    cost_from_terms,
    cut_cost,
    phi,
    weight_of,
)
from infogain.kernels.jit import helper, inline, spliced

# Fewer rows than this are swept outright: bounds would cost more than they skip.
_ROWS_WORTH_BOUNDS, _WHOLE_ROWS_WORTH_BOUNDS = 64, 400
_LOOKS_AHEAD = 64


class Rule(NamedTuple):
    """Which cut wins."""

    criterion: int
    min_side: float  # the least weight on either side
    margin: float  # a later cut must cost this much less, so that ties go to the lowest
    look_ahead: bool  # skip cuts that a later one beats; sound if the margin is only rounding


class SweepScratch(NamedTuple):
    counts: Array
    phis: Array  # with two classes and no weights, all rows fewer than this are swept quickest


def sweep_scratch(n_rows: int, n_classes: int, phis: Array = PHI) -> SweepScratch:
    """What `best_cut` needs for up to so many rows."""
    return SweepScratch(np.empty((n_rows // _chunk_size(n_rows, n_classes) + 16, n_classes)), phis)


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


@inline
def tally(rows: Array, labels: Array, weights: Array, counts: Array) -> None:
    """Add the rows to `counts`."""
    # With two classes, sums stay in registers where counts would wait on memory.
    if counts.size != 2:
        for row in rows:
            counts[labels[row]] += row_weight(weights, row)
    elif weights.size:
        first = second = 0.0
        for row in rows:
            moved = weights[row] * labels[row]
            first, second = first + (weights[row] - moved), second + moved
        counts[0] += first
        counts[1] += second
    else:
        ones = 0
        for i in range(rows.size):
            ones += int(labels[rows[i]])
        counts[0] += rows.size - ones
        counts[1] += ones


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
def _differ(rows: Array, first: int, second: int, keys: Array) -> bool:
    """Empty `keys` say that no two rows have the same."""
    return second == rows.size or not keys.size or bool(keys[rows[first]] != keys[rows[second]])


@inline
def ends_value(rows: Array, position: int, keys: Array) -> bool:
    """Whether the next row has another value, so that a cut can lie between them."""
    return _differ(rows, position, position + 1, keys)


@inline
def _sweep_whole(
    rows: Array, stop: int, keys: Array, labels: Array, before: Array, total: Array, rule: Rule,
    best: float, phis: Array,
) -> tuple[float, int]:  # fmt: skip
    """`_sweep` in integers, for two classes without weights: most trees spend their time here."""
    n_left, a_left = int(before[0] + before[1]), int(before[1])
    n_all, a_all, found, to_beat = int(total[0] + total[1]), int(total[1]), -1, best - rule.margin
    for position in range(stop):
        n_left, a_left = n_left + 1, a_left + int(labels[rows[position]])
        n_right, a_right = n_all - n_left, a_all - a_left
        b_left, b_right = n_left - a_left, n_right - a_right
        if rule.criterion == ENTROPY:
            left = phis[np.uintp(n_left)] - phis[np.uintp(a_left)] - phis[np.uintp(b_left)]
            right = phis[np.uintp(n_right)] - phis[np.uintp(a_right)] - phis[np.uintp(b_right)]
        else:
            left = cost_from_terms(float(n_left), float(a_left**2 + b_left**2), GINI)
            right = cost_from_terms(float(n_right), float(a_right**2 + b_right**2), GINI)
        if (
            left + right < to_beat
            and sides_suffice(float(n_left), float(n_all), rule)
            and ends_value(rows, position, keys)
        ):
            best, found, to_beat = left + right, position, left + right - rule.margin
    return best, found


@helper
def _sweep(
    rows: Array, stop: int, keys: Array, labels: Array, weights: Array,
    before: Array, total: Array, rule: Rule, best: float, scratch: Array,
) -> tuple[float, int]:  # fmt: skip
    """Move the rows to the left one at a time. Only one class changes, so a step is O(1)."""
    left, terms = scratch[0], scratch[1]
    copy_counts(before, left)
    left_weight, weight, found = weight_of(left), weight_of(total), -1
    term_sum = left_squares = right_squares = 0.0
    for k in range(total.size):
        if rule.criterion == ENTROPY:
            terms[k] = phi(left[k]) + phi(total[k] - left[k])
            term_sum += terms[k]
        else:
            left_squares += left[k] ** 2
            right_squares += (total[k] - left[k]) ** 2
    # Once so little is left on the right, its running sum of squares is mostly rounding.
    faint = (weight - left_weight) / 100
    for position in range(stop):
        row = rows[position]
        label, moved = labels[row], row_weight(weights, row)
        left[label] += moved
        left_weight += moved
        if rule.criterion == ENTROPY:
            term = phi(left[label]) + phi(total[label] - left[label])
            term_sum += term - terms[label]
            terms[label] = term
            cost = phi(left_weight) + phi(weight - left_weight) - term_sum
        elif weight - left_weight > faint:
            left_squares += moved * (2 * left[label] - moved)
            right_squares -= moved * (2 * (total[label] - left[label]) + moved)
            cost = cost_from_terms(left_weight, left_squares, GINI)
            cost += cost_from_terms(weight - left_weight, right_squares, GINI)
        else:
            cost = cut_cost(left, total, GINI)
        if (
            cost < best - rule.margin
            and sides_suffice(left_weight, weight, rule)
            and ends_value(rows, position, keys)
        ):
            best, found = cost, position
    return best, found


@helper
def _sweep_chunks(
    rows: Array, stop: int, keys: Array, labels: Array, weights: Array,
    before: Array, total: Array, rule: Rule, best: float, scratch: SweepScratch, is_whole: bool,
) -> tuple[float, int]:  # fmt: skip
    """Count the rows in chunks, and sweep only those that bounds cannot rule out."""
    size = max(_chunk_size(stop, total.size), stop // (len(scratch.counts) - 3) + 1)
    n_chunks = (stop + size - 1) // size
    prefix = scratch.counts[2 : n_chunks + 3]
    copy_counts(before, prefix[0])
    for chunk in range(n_chunks):
        start, end = chunk * size, min((chunk + 1) * size, stop)
        copy_counts(prefix[chunk], prefix[chunk + 1])
        tally(rows[start:end], labels, weights, prefix[chunk + 1])

    ceiling, found = best, -1
    chunk = ahead = next_open(prefix, 0, total, rule.criterion, ceiling)
    while rule.look_ahead and ahead < n_chunks:
        if ends_value(rows, min((ahead + 1) * size, stop) - 1, keys):
            ceiling = lower_ceiling(prefix[ahead + 1], total, rule, ceiling)
        ahead = next_open(
            prefix, ahead + n_chunks // _LOOKS_AHEAD + 1, total, rule.criterion, ceiling
        )
    while chunk < n_chunks:
        start, end, position = chunk * size, min((chunk + 1) * size, stop), -1
        if not _differ(rows, start, end, keys):
            pass
        elif is_whole:
            best, position = _sweep_whole(
                rows[start:],
                end - start,
                keys,
                labels,
                prefix[chunk],
                total,
                rule,
                best,
                scratch.phis,
            )
        else:
            best, position = _sweep(
                rows[start:], end - start, keys, labels, weights,
                prefix[chunk], total, rule, best, scratch.counts,
            )  # fmt: skip
        if position >= 0:
            found = start + position
        chunk = next_open(prefix, chunk + 1, total, rule.criterion, min(ceiling, best))
    return best, found


@spliced
def best_cut(
    rows: Array, stop: int, keys: Array, labels: Array, weights: Array,
    before: Array, total: Array, rule: Rule, best: float, scratch: SweepScratch,
) -> tuple[float, int]:  # fmt: skip
    """The cheapest cut after one of `rows[:stop]`, as (cost, position), if it beats `best`.

    Otherwise (best, −1). `rows` are sorted by key, `before` counts the rows that precede them,
    and `total` counts everything.
    """
    is_whole = total.size == 2 and not weights.size
    is_whole &= rule.criterion == GINI or weight_of(total) < scratch.phis.size
    if is_whole and stop < _WHOLE_ROWS_WORTH_BOUNDS:
        return _sweep_whole(rows, stop, keys, labels, before, total, rule, best, scratch.phis)
    if stop < _ROWS_WORTH_BOUNDS:
        return _sweep(rows, stop, keys, labels, weights, before, total, rule, best, scratch.counts)
    return _sweep_chunks(
        rows, stop, keys, labels, weights, before, total, rule, best, scratch, is_whole
    )
