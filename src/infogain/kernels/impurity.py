"""Entropy and the Gini index of class counts: the values we report, and the costs we search by."""

import math

import numpy as np

from infogain.arrays import Array
from infogain.kernels.jit import helper, inline, spliced

ENTROPY, GINI = 0, 1

# Scores this close are equal but for rounding.
TIE = 1e-12


def phi_table(size: int) -> Array:
    """`phi` of the whole numbers below `size`."""
    counts = np.arange(size, dtype=float)
    counts[1:] *= np.log2(counts[1:])
    return counts


PHI_SIZE = 1 << 13
PHI = phi_table(PHI_SIZE)


@inline
def weight_of(counts: Array) -> float:
    total = 0.0
    for count in counts:
        total += count
    return total


@inline
def remainder(whole: float, part: float) -> float:
    """whole − part, and exactly 0 where they are the same weights added in another order."""
    return whole - part if whole - part > 1e-13 * whole else 0.0


@inline
def add_exactly(total: float, lost: float, term: float) -> tuple[float, float]:
    """One step of a sum that keeps what rounding loses, so that order does not change it."""
    new_total = total + term
    part = new_total - total
    return new_total, lost + ((total - (new_total - part)) + (term - part))


@inline
def entropy_term(share: float) -> float:
    """−p·log₂p, which is 0 at both ends."""
    return -share * math.log2(share) if 0.0 < share < 1.0 else 0.0


@helper
def entropy_of(counts: Array) -> float:
    """Ent(D) in bits (Zhou, equation 4.1)."""
    weight = weight_of(counts)
    total = lost = 0.0
    for count in counts:
        if count > 0.0:
            total, lost = add_exactly(total, lost, entropy_term(count / weight))
    return total + lost


@helper
def gini_of(counts: Array) -> float:
    """Gini(D) (Zhou, equation 4.5)."""
    weight = weight_of(counts)
    total = lost = 0.0
    for count in counts:
        total, lost = add_exactly(total, lost, count * (weight - count))
    return (total + lost) / weight / weight if weight > 0.0 else 0.0


@inline
def phi(count: float) -> float:
    """x·log₂x. Rows of weight n cost φ(n) − Σφ(counts) in entropy, with no division."""
    if count <= 0.0:
        return 0.0
    if count < PHI_SIZE and int(count) == count:
        return PHI[np.uintp(count)]
    return count * math.log2(count)


@inline
def cost_term(count: float, criterion: int) -> float:
    return phi(count) if criterion == ENTROPY else count * count


@inline
def cost_from_terms(weight: float, terms: float, criterion: int) -> float:
    """The cost of one branch, from its weight and the sum of `cost_term` over its classes."""
    if criterion == ENTROPY:
        return phi(weight) - terms
    return weight - terms / weight if weight > 0.0 else 0.0


@helper
def branch_cost(counts: Array, criterion: int) -> float:
    terms = 0.0
    for count in counts:
        terms += cost_term(count, criterion)
    return cost_from_terms(weight_of(counts), terms, criterion)


@helper
def cut_cost(left: Array, total: Array, criterion: int) -> float:
    """The cost of two branches: `left`, and the rest of `total`."""
    left_weight = right_weight = left_terms = right_terms = 0.0
    for k in range(total.size):
        right = max(total[k] - left[k], 0.0)
        left_weight += left[k]
        right_weight += right
        left_terms += cost_term(left[k], criterion)
        right_terms += cost_term(right, criterion)
    left_cost = cost_from_terms(left_weight, left_terms, criterion)
    return left_cost + cost_from_terms(right_weight, right_terms, criterion)


@helper
def cost_floor(before: Array, after: Array, total: Array, criterion: int) -> float:
    """A cost that no cut can go below whose left counts lie between `before` and `after`."""
    if criterion == ENTROPY:
        return _entropy_floor(before, after, total)
    return _gini_floor(before, after, total)


@spliced
def _entropy_floor(before: Array, after: Array, total: Array) -> float:
    # The sides' φ(weight) terms are convex, so their tangent at the middle lies below them.
    # What remains is concave in each class's count, hence least at one of its two ends.
    left = (weight_of(before) + weight_of(after)) / 2
    right = weight_of(total) - left
    if left <= 0.0 or right <= 0.0:
        return -math.inf
    log_left, log_right = math.log2(left), math.log2(right)
    floor = left * log_left + right * log_right
    for k in range(total.size):
        rise = (log_left - log_right) * (after[k] - before[k]) / 2
        floor -= max(
            phi(before[k]) + phi(total[k] - before[k]) + rise,
            phi(after[k]) + phi(total[k] - after[k]) - rise,
        )
    return floor


@spliced
def _gini_floor(before: Array, after: Array, total: Array) -> float:
    # A cut saves N·Σd²/(left·right), where d is a class's excess on the left over its share.
    # 1/(left·right) is convex, so its chord lies above it; Σd² is a linear part and a small rest.
    weight, least, most = weight_of(total), weight_of(before), weight_of(after)
    if least <= 0.0 or most >= weight or most <= least:
        return -math.inf
    first, last = 1 / (least * (weight - least)), 1 / (most * (weight - most))
    middle = min(max(weight / 2, least), most)
    lowest, highest = 1 / (middle * (weight - middle)), max(first, last)
    squares = drift = 0.0
    for k in range(total.size):
        excess = before[k] - total[k] / weight * least
        squares += excess * excess
        drift += excess * total[k] / weight
    saved, tilt = squares * first, squares * (last - first) / (most - least)
    for k in range(total.size):
        share, moved = total[k] / weight, after[k] - before[k]
        slope = 2 * (before[k] - share * least - drift)
        rest = max(moved * (1 - share), share * (most - least - moved))
        saved += moved * max(tilt + slope * (highest if slope > 0 else lowest), 0.0)
        saved += rest * rest * highest
    return branch_cost(total, GINI) - weight * saved
