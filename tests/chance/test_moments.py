import itertools

import numpy as np
import pytest

from infogain.chance.gamma import gamma_tail
from infogain.chance.moments import column_moments, tally


def score(table):
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return np.sum(table[table > 0] * np.log(table[table > 0] / expected[table > 0]))


@pytest.mark.parametrize("sizes", [[4, 4], [1, 2, 5], [2, 2, 2, 2], [3, 2], [1, 1, 1]])
@pytest.mark.parametrize("classes", [[4, 4], [1, 2, 5]])
def test_moments_equal_those_of_every_permutation(classes, sizes):
    groups = np.repeat(np.arange(len(sizes)), sizes)
    scores = []
    for labels in set(itertools.permutations(np.repeat(np.arange(len(classes)), classes))):
        table = np.zeros((len(sizes), len(classes)))
        np.add.at(table, (groups, labels[: len(groups)]), 1)
        scores.append(score(table))
    found = column_moments(tally(np.array(classes, float)), np.array(sizes, float))
    assert found == pytest.approx((np.mean(scores), np.var(scores)), abs=1e-9)


@pytest.mark.parametrize("shape", [1e-3, 0.1, 0.5, 0.99, 1, 2, 30, 1e6])
def test_gamma_tail_equals_scipys(shape):
    special = pytest.importorskip("scipy.special")
    x = np.append(shape + np.sqrt(shape) * np.linspace(-4, 20, 100), [1e-6, shape + 300]).clip(0)
    assert gamma_tail(np.array(shape), x) == pytest.approx(special.gammaincc(shape, x), 1e-3, 0)
