"""The mean and variance of the score of a table of counts with fixed margins.

The score is the sum over cells of x log(x/μ) - (x - μ), where the count x is hypergeometric
with mean μ; that gives its mean. For its variance each term is expanded in the orthonormal
polynomials of x. Polynomials of different degrees are uncorrelated, even between cells, and at
degree k the correlation of two cells is that of their groups times that of their classes: 1 for
the same one, and (-1)^k u u' for two different ones, with u as in `_coupling`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from infogain.chance.margins import Floats

_DEGREES = 6
_SIGNS = (-1.0) ** np.arange(1, _DEGREES + 1)
_SMOOTH = 16.0  # From this variance of a count on, a series replaces the sum over its values.
_CELLS_AT_ONCE = 2048
_MOST_SIZES = 64


class Tally(NamedTuple):
    """Sizes, and how many groups (or classes) have each."""

    sizes: Floats
    repeats: Floats


def tally(sizes: Floats) -> Tally:
    """Count equal sizes. When many differ, those within 5% of each other share their mean."""
    distinct, counts = np.unique(sizes, return_counts=True)
    repeats = counts.astype(np.float64)
    if len(distinct) <= _MOST_SIZES:
        return Tally(distinct, repeats)
    _, starts = np.unique(np.floor(np.log(distinct) / 0.05), return_index=True)
    pooled = np.add.reduceat(repeats, starts)
    return Tally(np.add.reduceat(distinct * repeats, starts) / pooled, pooled)


def column_moments(classes: Tally, sizes: Floats, missing: float) -> tuple[float, float]:
    """Mean and variance for one branch per group, when `missing` further rows are left out."""
    groups, known = tally(sizes), sizes.sum()
    rows = known + missing
    # The score on the known rows is the groups' terms less the term of their union.
    with_union = np.append(groups.sizes, known)[:, None]
    means, terms, rest = _cell_terms(with_union, classes.sizes, rows)
    mean = np.append(groups.repeats, -1) @ means @ classes.repeats
    links = _coupling(with_union[:, 0], rows)
    class_links = _coupling(classes.sizes, rows)[:, None]

    def covariance(a: Floats, b: Floats) -> Floats:
        return _across_classes(a, b, class_links, classes.repeats)

    union, terms = terms[:, -1:], terms[:, :-1]
    union_link, links = links[:, -1:], links[:, :-1]
    linked = ((groups.repeats * links)[..., None] * terms).sum(axis=1, keepdims=True)
    variance = (
        (groups.repeats * (1 - _SIGNS[:, None] * links**2) * covariance(terms, terms)).sum()
        + (_SIGNS[:, None] * covariance(linked, linked)).sum()
        + covariance(union, union).sum()
        - 2 * (covariance(union, linked) / np.where(union_link > 0, union_link, np.inf)).sum()
        + groups.repeats @ rest[:-1] @ classes.repeats
    )
    return max(float(mean), 0.0), max(float(variance), 0.0)


def table_moments(classes: Tally, groups: Tally, table: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """Means and variances of many tables at once.

    `classes` has a line for each table; `table` is ascending and says whose each group is.
    """
    starts = np.flatnonzero(np.diff(table, prepend=-1))
    rows = np.add.reduceat(groups.sizes * groups.repeats, starts).round()
    means, terms, rest = _cell_terms(groups.sizes[:, None], classes.sizes[table], rows[table, None])
    links = _coupling(groups.sizes, rows[table])
    class_links = _coupling(classes.sizes, rows[:, None])
    repeats = classes.repeats[table]
    own = _across_classes(terms, terms, class_links[:, table], repeats)
    own = ((1 - _SIGNS[:, None] * links**2) * own).sum(axis=0) + (rest * repeats).sum(axis=1)
    linked = np.add.reduceat((groups.repeats * links)[..., None] * terms, starts, axis=1)
    shared = _SIGNS @ _across_classes(linked, linked, class_links, classes.repeats)
    mean = np.add.reduceat(groups.repeats * (means * repeats).sum(axis=1), starts)
    return mean, np.maximum(np.add.reduceat(groups.repeats * own, starts) + shared, 0)


def _across_classes(a: Floats, b: Floats, links: Floats, repeats: Floats) -> Floats:
    """The covariance of two sums over one group's cells. Axes: degree, group, class."""
    same = (repeats * a * b).sum(axis=-1)
    a, b = a * links, b * links
    pairs = (repeats * a).sum(axis=-1) * (repeats * b).sum(axis=-1) - (repeats * a * b).sum(axis=-1)
    return np.asarray(same + _SIGNS[:, None] * pairs)


def _coupling(size: Floats, rows: Floats | float) -> Floats:
    """√(C(size, k) / C(rows - size, k)) for each degree k, along a new first axis."""
    below = np.arange(_DEGREES).reshape(-1, *[1] * size.ndim)
    inside, outside = np.maximum(size - below, 0), rows - size - below
    ratio = np.cumprod(np.where(outside > 0.5, inside / np.maximum(outside, 0.5), 0), axis=0)
    # Beyond the cap a term is too small to matter, and its rounding error would be magnified.
    return np.sqrt(np.minimum(ratio, 1e8))


def _cell_terms(group: Floats, label: Floats, rows: Floats | float) -> tuple[Floats, ...]:
    """Each cell's mean, its coefficients by degree, and the variance that these leave out."""
    group, label, rows = np.broadcast_arrays(group, label, rows)
    expected = np.maximum(group * label / rows, 1e-300)
    dispersion = (1 - group / rows) * (rows - label) / np.maximum(rows - 1, 1)
    skew = (1 - 2 * group / rows) * (1 - 2 * label / rows)
    spread = expected * dispersion
    smooth = spread >= _SMOOTH
    series = dispersion / 2 + dispersion * (dispersion / 4 - skew / 6) / np.maximum(expected, 1)
    found = np.zeros((_DEGREES + 2, *expected.shape))
    found[0] = series * smooth
    found[2] = np.sqrt(2) * found[0]
    rough = ~smooth & (spread > 1e-200)
    if rough.any():
        found[:, rough] = _distinct_terms(np.stack([group[rough], label[rough], rows[rough]]))
    return found[0], found[1:-1], found[-1]


def _distinct_terms(cells: Floats) -> Floats:
    """`_summed_terms` in bounded memory, once for each distinct cell."""
    if cells.shape[1] <= _CELLS_AT_ONCE:
        return _summed_terms(cells)
    order = np.lexsort(cells)
    first = np.diff(cells[:, order], prepend=-1).any(axis=0)
    distinct = cells[:, order[first]]
    parts = np.array_split(distinct, 1 + distinct.shape[1] // _CELLS_AT_ONCE, axis=1)
    found = np.concatenate([_summed_terms(part) for part in parts], axis=1)
    return np.asarray(found[:, (np.cumsum(first) - 1)[np.argsort(order)]])


def _summed_terms(cells: Floats) -> Floats:
    """The figures of `_cell_terms`, stacked, by summing over the values of each count."""
    group, label, rows = cells.round()
    counts, chances = hypergeometric(group, label, rows)
    expected = group * label / rows
    excess = counts - expected
    term = counts * np.log1p(np.where(counts > 0, excess / expected, 0)) - excess
    found = np.empty((_DEGREES + 2, len(group)))
    found[0] = (chances * term).sum(axis=0)
    top_degree = np.min([group, label, rows - group, rows - label], axis=0)
    # Polynomials are held times √chance, so that a plain dot product is an expectation.
    polynomial, previous = np.sqrt(chances), np.zeros_like(chances)
    norm = np.zeros_like(expected)
    residue = (term - found[0]) * polynomial
    for degree in range(1, _DEGREES + 1):
        raised = excess * polynomial
        raised -= np.vecdot(raised, polynomial, axis=0) * polynomial + norm * previous
        norm = np.sqrt(np.vecdot(raised, raised, axis=0))
        previous, polynomial = polynomial, raised * ((degree <= top_degree) / (norm + 1e-150))
        found[degree] = np.vecdot(residue, polynomial, axis=0)
        residue -= found[degree] * polynomial
    found[-1] = np.vecdot(residue, residue, axis=0)
    return found


def hypergeometric(group: Floats, label: Floats, rows: Floats) -> tuple[Floats, Floats]:
    """The likely counts of each cell, along a new first axis, and their probabilities."""
    expected = group * label / rows
    reach = 5 * np.sqrt(expected * (1 - group / rows) * (1 - label / rows)) + 7
    least = np.maximum(np.maximum(group + label - rows, 0), np.floor(expected - reach))
    most = np.minimum(np.minimum(group, label), np.ceil(expected + reach))
    counts = least + np.arange((most - least).max() + 1)[:, None]
    x = counts[:-1]
    ratios = (group - x) * (label - x) / ((x + 1) * (rows - group - label + x + 1))
    chances = np.ones_like(counts)
    np.cumprod(ratios, axis=0, out=chances[1:])
    return counts, chances / chances.sum(axis=0)
