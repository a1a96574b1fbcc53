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
_FULL_CELL = 50  # Expected rows.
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


def column_moments(classes: Tally, sizes: Floats) -> tuple[float, float]:
    """Mean and variance for one branch per group. Rows in no group are left out of the score."""
    rows, known = classes.sizes @ classes.repeats, sizes.sum()
    if sizes.min() * classes.sizes.min() >= _FULL_CELL * rows:
        # With every cell well filled: chi-squared, and Williams's correction for its size.
        freedom = (len(sizes) - 1) * (classes.repeats.sum() - 1)
        rarity = rows * (classes.repeats / classes.sizes).sum() - 1
        stretch = 1 + ((1 / sizes).sum() - 1 / known) * rarity / (6 * freedom)
        return float(freedom / 2 * stretch), float(freedom / 2 * stretch**2)
    groups = tally(sizes)
    mean, variance = table_moments(classes, groups, np.zeros(len(groups.sizes), dtype=np.intp))
    return float(mean[0]), float(variance[0])


def table_moments(classes: Tally, groups: Tally, table: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """Means and variances of many tables at once.

    `table` is ascending and says whose each group is. `classes` is common to all the tables, or
    has a line for each. A table's score is its groups' terms less the term of their union, which
    is zero unless some rows are in no group.
    """
    starts = np.flatnonzero(np.diff(table, prepend=-1))
    unions = np.add.reduceat(groups.sizes * groups.repeats, starts).round()
    labels, repeats = (np.broadcast_to(part, (len(starts), part.shape[-1])) for part in classes)
    rows = np.vecdot(labels, repeats).round()
    sizes, owner = np.append(groups.sizes, unions), np.append(table, np.arange(len(starts)))
    means, terms, rest = _cell_terms(sizes[:, None], labels[owner], rows[owner, None])
    means, rest = np.vecdot(means, repeats[owner]), np.vecdot(rest, repeats[owner])
    links, class_links = _coupling(sizes, rows[owner]), _coupling(labels, rows[:, None])
    own = _across_classes(terms, terms, class_links[:, owner], repeats[owner])
    group, union = slice(len(table)), slice(len(table), None)

    linked = (groups.repeats * links[:, group])[..., None] * terms[:, group]
    linked = np.add.reduceat(linked, starts, axis=1)
    between_groups = _SIGNS @ _across_classes(linked, linked, class_links, repeats)
    with_union = _across_classes(linked, terms[:, union], class_links, repeats)
    with_union /= np.where(links[:, union] > 0, links[:, union], np.inf)
    alone = ((1 - _SIGNS[:, None] * links**2) * own).sum(axis=0) + rest
    variance = np.add.reduceat(groups.repeats * alone[group], starts) + between_groups
    variance += (own[:, union] - 2 * with_union).sum(axis=0)
    mean = np.add.reduceat(groups.repeats * means[group], starts) - means[union]
    return np.maximum(mean, 0), np.maximum(variance, 0)


def _across_classes(a: Floats, b: Floats, links: Floats, repeats: Floats) -> Floats:
    """The covariance of two sums over one group's cells. Axes: degree, group, class."""
    same = (repeats * a * b).sum(axis=-1)
    a, b = a * links, b * links
    pairs = (repeats * a).sum(axis=-1) * (repeats * b).sum(axis=-1) - (repeats * a * b).sum(axis=-1)
    return np.asarray(same + _SIGNS[:, None] * pairs)


def _coupling(size: Floats, rows: Floats) -> Floats:
    """√(C(size, k) / C(rows - size, k)) for each degree k, along a new first axis."""
    below = np.arange(_DEGREES).reshape(-1, *[1] * size.ndim)
    inside, outside = np.maximum(size - below, 0), rows - size - below
    ratio = np.cumprod(np.where(outside > 0.5, inside / np.maximum(outside, 0.5), 0), axis=0)
    # Beyond the cap a term is too small to matter, and its rounding error would be magnified.
    return np.sqrt(np.minimum(ratio, 1e8))


def _cell_terms(group: Floats, label: Floats, rows: Floats) -> tuple[Floats, ...]:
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
        raised -= np.vecdot(raised.T, polynomial.T) * polynomial + norm * previous
        norm = np.sqrt(np.vecdot(raised.T, raised.T))
        previous, polynomial = polynomial, raised * ((degree <= top_degree) / (norm + 1e-150))
        found[degree] = np.vecdot(residue.T, polynomial.T)
        residue -= found[degree] * polynomial
    found[-1] = np.vecdot(residue.T, residue.T)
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
