"""Loops over runs: each column's known rows in ascending order, one column after another.

Column c's rows are `order[starts[c]:starts[c + 1]]`. `marks[p]` says that a bin begins at
`order[p]`.
"""

import math

from infogain.arrays import Array
from infogain.kernels.impurity import ENTROPY, TIE, branch_cost, entropy_of, weight_of
from infogain.kernels.jit import Kernel, helper, spliced
from infogain.kernels.sweep import (
    Rule,
    SweepScratch,
    best_cut,
    clear_counts,
    copy_counts,
    ends_value,
    row_weight,
    tally,
)

# The rows of the `counts` in which an interval is cut.
LEFT, RIGHT, WHOLE = range(3)


@helper
def _recount(rows: Array, labels: Array, weights: Array, counts: Array) -> None:
    clear_counts(counts)
    tally(rows, labels, weights, counts)


@Kernel
def count_stretches(
    order: Array, edges: Array, labels: Array, weights: Array, counts: Array
) -> None:
    for stretch in range(len(counts)):
        tally(order[edges[stretch] : edges[stretch + 1]], labels, weights, counts[stretch])


@spliced
def _rows_left_of_best(
    rows: Array, keys: Array, labels: Array, weights: Array, criterion: int, min_side: float,
    ceiling: float, counts: Array, scratch: SweepScratch,
) -> int:  # fmt: skip
    """0 if no cut costs less than `ceiling`. `counts[WHOLE]` holds the rows' counts."""
    whole = counts[WHOLE]
    rule = Rule(criterion, min_side, TIE * weight_of(whole), True)
    clear_counts(counts[LEFT])
    _, last = best_cut(
        rows, rows.size - 1, keys, labels, weights, counts[LEFT], whole, rule, ceiling, scratch
    )
    return last + 1


@Kernel
def mark_best(
    order: Array, starts: Array, keys: Array, labels: Array, weights: Array, criterion: int,
    min_side: float, counts: Array, scratch: SweepScratch, marks: Array,
) -> None:  # fmt: skip
    for column in range(starts.size - 1):
        rows = order[starts[column] : starts[column + 1]]
        _recount(rows, labels, weights, counts[WHOLE])
        n_left = _rows_left_of_best(
            rows, keys, labels, weights, criterion, min_side, math.inf, counts, scratch
        )
        if n_left:
            marks[starts[column] + n_left] = True


@helper
def classes_present(counts: Array) -> int:
    present = 0
    for count in counts:
        present += int(count > 0.0)
    return present


@helper
def _naming(choices: float) -> float:
    return math.log2(max(choices, 1.0))


@helper
def _least_delta(whole: Array) -> float:
    """log₂(3ᵏ − 2) − k·H(S), in a form that many classes do not overflow."""
    k = classes_present(whole)
    return k * math.log2(3) + math.log2(1 - 2 / 3.0 ** min(k, 100)) - k * entropy_of(whole)


@helper
def mdl_terms(counts: Array, choices: float) -> tuple[float, float, float]:
    """A cut's gain, and the bits that name it and that describe its sides' classes.

    Fayyad and Irani (1993) accept it if n·gain exceeds the sum of those bits.
    """
    whole, left, right = counts[WHOLE], counts[LEFT], counts[RIGHT]
    on_left, on_right = entropy_of(left), entropy_of(right)
    after = (weight_of(left) * on_left + weight_of(right) * on_right) / weight_of(whole)
    gain = entropy_of(whole) - after
    sides = classes_present(left) * on_left + classes_present(right) * on_right
    return gain if gain > TIE else 0.0, _naming(choices), _least_delta(whole) + sides


@helper
def _count_candidates(rows: Array, keys: Array) -> int:
    count = 0
    for position in range(rows.size - 1):
        count += int(keys[rows[position]] != keys[rows[position + 1]])
    return count


@helper
def _judge(
    rows: Array, keys: Array, labels: Array, weights: Array, by_candidates: bool, min_side: float,
    even_hopeless: bool, counts: Array, scratch: SweepScratch,
) -> tuple[int, float, bool]:  # fmt: skip
    """An interval's best cut: the rows left of it (0 if there is none), T, and whether it pays.

    `counts[WHOLE]` holds the rows' counts; those of the two sides are filled in.
    """
    whole = counts[WHOLE]
    weight = weight_of(whole)
    if classes_present(whole) < 2:
        return 0, 0.0, False
    choices = float(_count_candidates(rows, keys)) if by_candidates else weight - 1
    ceiling = math.inf
    if not even_hopeless:
        # In noise, bounds rule out nearly every cut against this, and hardly any against the best.
        saving = _naming(choices) + _least_delta(whole)
        ceiling = branch_cost(whole, ENTROPY) - saving + 4 * TIE * weight
    n_left = _rows_left_of_best(
        rows, keys, labels, weights, ENTROPY, min_side, ceiling, counts, scratch
    )
    if not n_left:
        return 0, 0.0, False
    # Whole counts subtract exactly, so the shorter side is enough. With weights both are counted.
    left_is_short = 2 * n_left < rows.size
    short, long = (LEFT, RIGHT) if left_is_short else (RIGHT, LEFT)
    _recount(rows[:n_left] if left_is_short else rows[n_left:], labels, weights, counts[short])
    if weights.size:
        _recount(rows[n_left:] if left_is_short else rows[:n_left], labels, weights, counts[long])
    else:
        for k in range(whole.size):
            counts[long, k] = whole[k] - counts[short, k]
    gain, naming, delta = mdl_terms(counts, choices)
    return n_left, choices, gain > 0.0 and weight * gain > naming + delta


judge = Kernel(_judge)


@Kernel
def mark_mdl(
    order: Array, starts: Array, keys: Array, labels: Array, weights: Array, by_candidates: bool,
    min_side: float, once: bool, counts: Array, scratch: SweepScratch, marks: Array,
) -> None:  # fmt: skip
    """Cut each run, and unless `once` its parts in turn, for as long as that pays."""
    for column in range(starts.size - 1):
        start, stop, end = starts[column], starts[column + 1], starts[column + 1]
        pays = False
        while start < end:
            rows = order[start:stop]
            if pays:
                copy_counts(counts[LEFT], counts[WHOLE])
            else:
                _recount(rows, labels, weights, counts[WHOLE])
            n_left, _, pays = _judge(
                rows, keys, labels, weights, by_candidates, min_side, False, counts, scratch
            )
            if pays:
                stop = start + n_left
                marks[stop] = True
            if once:
                break
            if not pays:
                # The marks are the stack: the next interval reaches up to the next one.
                start, stop = stop, stop + 1
                while stop < end and not marks[stop]:
                    stop += 1


@Kernel
def mark_even(
    order: Array, starts: Array, keys: Array, weights: Array, run_weights: Array, few: Array,
    n_bins: int, by_sign: bool, marks: Array,
) -> None:  # fmt: skip
    """Cut each run nearest to its `n_bins`-quantiles, or at all of at most `few[c]` values.

    With `by_sign`, a run that has both signs is also cut wherever the sign changes.
    """
    for column in range(starts.size - 1):
        first, rows = starts[column], order[starts[column] : starts[column + 1]]
        n_values = 0
        for position in range(rows.size):
            n_values += int(ends_value(rows, position, keys))
            if n_values > few[column]:
                break
        signed = by_sign and rows.size > 0 and keys[rows[0]] < 0 < keys[rows[-1]]
        step, quantile = run_weights[column] / n_bins, 1
        below, previous, below_previous = 0.0, -1, -math.inf
        for position in range(rows.size - 1):
            below += row_weight(weights, rows[position])
            if not ends_value(rows, position, keys):
                continue
            cut = first + position + 1
            turns = signed and keys[rows[position]] <= 0 <= keys[rows[position + 1]]
            if turns or n_values <= few[column]:
                marks[cut] = True
            while quantile < n_bins and quantile * step <= below:
                lower_is_nearer = 2 * quantile * step <= (below + below_previous) * (1 + TIE)
                marks[previous if lower_is_nearer else cut] = True
                quantile += 1
            previous, below_previous = cut, below
        if quantile < n_bins and previous >= 0:
            marks[previous] = True
