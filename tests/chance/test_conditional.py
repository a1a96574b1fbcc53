import numpy as np
import pytest

from infogain.chance import Margins, conditional_chance
from tests.chance.permutations import shuffled_gains


def filled(counts):
    return counts[counts > 0].astype(float)


@pytest.mark.parametrize(
    ("count", "rows", "classes", "values"),
    [(3, 6, 2, 3), (2, 400, 2, 2), (60, 3, 2, 2), (40, 12, 3, 4), (5, 100, 5, 20)],
)
def test_strata_agree_with_permutations(count, rows, classes, values):
    random = np.random.default_rng(count)
    strata = [
        tuple(filled(np.bincount(random.integers(n, size=rows))) for n in (classes, values))
        for _ in range(count)
    ]
    runs = [
        shuffled_gains(totals, [Margins(sizes, ordered=False)], draws=3000, seed=seed)[0]
        for seed, (totals, sizes) in enumerate(strata)
    ]
    gains = np.sort(np.mean(runs, axis=0))
    mean, _ = conditional_chance(strata, 0.0, count * rows)
    assert mean == pytest.approx(gains.mean(), rel=0.04)
    assert conditional_chance(strata, gains[int(0.93 * 3000)], count * rows)[1] >= 0.05
    assert conditional_chance(strata, gains[int(0.99 * 3000)], count * rows)[1] < 0.05


def test_many_strata_are_the_sum_of_their_parts():
    random = np.random.default_rng(0)
    strata = [
        (filled(random.multinomial(40, [0.7, 0.3])), random.multinomial(40, [0.2] * 5))
        for _ in range(600)
    ]
    parts = [conditional_chance(strata[i : i + 50], 0, 24_000)[0] for i in range(0, 600, 50)]
    assert conditional_chance(strata, 0, 24_000)[0] == pytest.approx(sum(parts))


def test_strata_with_nothing_to_tell():
    one, none = np.array([5.0]), np.array([])
    assert conditional_chance([], 0, 5) == (0, 1)
    assert conditional_chance([(none, none)], 0, 5) == (0, 1)
    assert conditional_chance([(one, np.array([2.0, 3.0])), (none, none)], 0, 5) == (0, 1)
