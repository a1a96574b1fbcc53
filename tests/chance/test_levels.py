import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from infogain.chance import Margins, chance_levels
from infogain.chance.levels import _table
from tests.chance.measure import agreement, class_totals, noise_columns, thin_columns


def floats(*numbers):
    return np.array(numbers, dtype=float)


def levels(classes, column, gain=0.0, separate=False):
    means, p_values = chance_levels(floats(*classes), [column], floats(gain), separate=separate)
    return means[0], p_values[0]


@pytest.mark.parametrize("rows", [17, 300, 20_000])
@pytest.mark.parametrize("values", [2, 12, 400])
@pytest.mark.parametrize("classes", [2, 5, 90])
def test_categorical_mean_is_the_expected_mutual_information(rows, values, classes):
    cluster = pytest.importorskip("sklearn.metrics.cluster")
    random = np.random.default_rng(rows + values + classes)
    feature, labels = ((n * random.random(rows) ** 2).astype(int) for n in (values, classes))
    table = cluster.contingency_matrix(feature, labels)
    expected = cluster.expected_mutual_information(table, rows) / np.log(2)
    mean, _ = levels(table.sum(axis=0), Margins(floats(*table.sum(axis=1)), ordered=False))
    assert mean == pytest.approx(expected, rel=0.002)


@pytest.mark.parametrize(
    ("rows", "shares"),
    [(30, [1, 1]), (100, [7, 2, 1]), (500, [9, 1]), (500, [1] * 5), (3000, [50, 25, 12, 8, 5])],
)
def test_noise_agrees_with_permutations(rows, shares):
    columns = [column for _, column in noise_columns(rows, np.random.default_rng(1))]
    errors, rates = agreement(class_totals(rows, shares), columns, draws=6000)
    assert np.abs(errors).max() < 0.05
    assert rates.max() <= 0.07
    assert rows < 500 or rates.min() >= 0.02


@pytest.mark.parametrize("separate", [False, True])
@pytest.mark.parametrize("unit", [1, 40])
def test_missing_rows_agree_with_permutations(unit, separate):
    columns = [
        Margins(unit * floats(10, 12, 8), ordered=False, missing=10 * unit),
        Margins(unit * floats(10, 20), ordered=True, missing=10 * unit),
        Margins(unit * floats(2, 5, 3, 4), ordered=True, missing=26 * unit),
        Margins(np.ones(30 * unit), ordered=True, missing=10 * unit),
        Margins(np.ones(30 * unit), ordered=False, missing=10 * unit),
    ]
    errors, rates = agreement(unit * floats(28, 12), columns, draws=6000, separate=separate)
    assert np.abs(errors).max() < 0.05
    assert rates.max() <= 0.07


def test_sparse_columns_agree_with_permutations():
    tails = [[1], [70, 20, 10], [300, 5], [1] * 100, [400, 90, 20, 6, 1]]
    columns = [Margins(floats(5000 - sum(tail), *tail), ordered=True) for tail in tails]
    columns.append(Margins(floats(3, 20, 4960, 15, 2), ordered=True))
    errors, rates = agreement(floats(4500, 500), columns, draws=8000)
    assert np.abs(errors).max() < 0.05
    assert rates.max() <= 0.07


@pytest.mark.parametrize("rare", [1, 3, 12])
def test_a_few_rare_rows_meeting_in_a_group_is_not_significant(rare):
    columns = [Margins(np.full(values, 2000 / values), False) for values in (10, 50, 500, 1000)]
    _, rates = agreement(floats(2000 - rare, rare), columns, draws=3000)
    assert rates.max() <= 0.07


@pytest.mark.parametrize("separate", [False, True])
@pytest.mark.parametrize("classes", [[999, 1], [995, 5], [991, 6, 3]])
def test_cuts_around_a_few_rare_rows_agree_with_permutations(classes, separate):
    columns = [
        Margins(np.full(5, 200.0), ordered=True),
        Margins(np.full(20, 40.0), ordered=True, missing=200),
        Margins(np.ones(1000), ordered=True),
        Margins(floats(200, 500, 200), True, np.array([True, False, True]), missing=100),
    ]
    errors, rates = agreement(floats(*classes), columns, draws=8000, separate=separate)
    assert np.abs(errors).max() < 0.05
    assert rates.max() <= 0.07


@pytest.mark.parametrize("separate", [False, True])
@pytest.mark.parametrize("classes", [[2980, 20], [2960, 10, 10, 10, 10], [1794, 1200, 2, 2, 2]])
def test_thin_columns_beside_rare_classes_agree_with_permutations(classes, separate):
    columns = [*thin_columns(3000, 300), *thin_columns(3000, 1000)]
    errors, rates = agreement(floats(*classes), columns, draws=8000, separate=separate)
    assert np.abs(errors).max() < 0.05
    assert rates.max() <= 0.07


def test_a_perfect_split_of_six_rows_happens_one_time_in_ten():
    for column in (Margins(floats(3, 3), ordered=False), Margins(np.ones(6), ordered=True)):
        assert levels([3, 3], column, gain=1.0)[1] == pytest.approx(2 / 20, abs=0.01)


def test_a_column_that_never_repeats_gains_only_by_chance():
    for rows in (10, 1_000_000):
        found = levels([rows / 2, rows / 2], Margins(np.ones(rows), ordered=False), gain=1.0)
        assert found == pytest.approx((1, 1))


@pytest.mark.parametrize("statistic", [0.5, 9.5, 60, 900])
def test_large_tables_get_the_g_test(statistic):
    stats = pytest.importorskip("scipy.stats")
    gain = statistic / (2 * 9e9 * np.log(2))
    _, p_value = levels([5e9, 3e9, 1e9], Margins(np.full(3, 3e9), ordered=False), gain)
    assert np.log(p_value) == pytest.approx(stats.chi2.logsf(statistic, 4), rel=0.001, abs=0.001)


def test_p_values_go_below_what_the_draws_can_show():
    assert 0 < levels([50, 50], Margins(np.ones(100), ordered=True), gain=0.5)[1] < 1e-12


@pytest.mark.parametrize("scale", [1, 100])
def test_results_do_not_depend_on_order_or_company(scale):
    sizes, classes = scale * floats(4, 9, 2, 15), scale * floats(7, 20, 3)
    others = [Margins(np.ones(30 * scale), ordered=True), Margins(floats(1, 30 * scale - 1), False)]
    gain = 0.1 / scale
    for ordered, rearranged in ((False, sizes[[2, 0, 3, 1]]), (True, sizes[::-1])):
        columns = [*others, Margins(rearranged, ordered)]
        means, p_values = chance_levels(classes[::-1], columns, np.full(3, gain), separate=False)
        _table.cache_clear()
        assert (means[2], p_values[2]) == levels(classes, Margins(sizes, ordered), gain)


def buckets_of(values, count):
    groups = np.array_split(np.unique(values), count)
    least, greatest = floats(*(g[0] for g in groups)), floats(*(g[-1] for g in groups))
    sizes = np.bincount(np.searchsorted(greatest, values)).astype(float)
    return Margins.of_buckets(sizes, least, greatest, 0)


@pytest.mark.parametrize("unit", [1e-9, 0.001, 0.01, 0.05])
@pytest.mark.parametrize("distribution", ["uniform", "normal", "exponential"])
def test_buckets_of_rounded_numbers_give_the_chance_of_the_values(distribution, unit):
    values = getattr(np.random.default_rng(2), distribution)(size=20_000)
    values = np.round(values / values.std() / unit) * unit
    exact = Margins(floats(*np.unique(values, return_counts=True)[1]), ordered=True)
    classes = [14_000, 6000]
    mean = levels(classes, buckets_of(values, 64))[0]
    assert mean == pytest.approx(levels(classes, exact)[0], rel=0.04)


def test_buckets_may_hold_infinities():
    values = np.concatenate([[-np.inf], np.arange(1998), [np.inf]])
    untied = Margins(np.ones(2000), ordered=True)
    assert levels([1000, 1000], buckets_of(values, 64)) == levels([1000, 1000], untied)


@pytest.mark.parametrize("ordered", [False, True])
def test_nothing_to_tell_means_no_chance(ordered):
    assert levels([9, 0], Margins(floats(4, 5), ordered)) == (0, 1)
    assert levels([4, 5], Margins(floats(9), ordered)) == (0, 1)
    assert levels([4, 5], Margins(floats(), ordered, missing=9), separate=True) == (0, 1)


def test_rounding_on_ten_billion_rows_leaves_a_tiny_chance_in_range():
    column = Margins(floats(1, 4, 4, 1e10), True, np.array([False, True, True, False]))
    assert 0 <= levels([3, 1e10 + 6], column)[0] < 1e-13


SIZES = st.one_of(st.integers(1, 4), st.integers(1, 300), st.integers(1, 10**10))


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    groups=st.lists(st.tuples(SIZES, st.booleans()), min_size=1, max_size=9),
    missing=st.one_of(st.just(0), SIZES),
    classes=st.lists(SIZES, min_size=1, max_size=30),
    ordered=st.booleans(),
    separate=st.booleans(),
)
def test_any_margins_give_sound_figures(groups, missing, classes, ordered, separate):
    sizes, mixed = (np.array(part) for part in zip(*groups, strict=True))
    rows = sizes.sum() + missing
    totals = np.diff(np.cumsum([0, *classes]).clip(max=rows), append=rows).astype(float)
    column = Margins(sizes.astype(float), ordered, mixed if ordered else None, missing)
    gains = np.append(0, np.geomspace(1e-3, 3000, 30)) / rows
    means, p_values = chance_levels(totals, [column] * 31, gains, separate=separate)
    shares = totals[totals > 0] / rows
    assert 0 <= means[0] <= 1.01 * -(shares @ np.log2(shares)) + 1e-12
    assert p_values[0] == 1
    assert p_values[-1] >= 0
    assert (np.diff(p_values) <= 1e-4).all()
