"""A sparse matrix gives what its dense form gives."""

import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import sparse

import infogain as ig
from infogain.sklearn import GainSelector, gain_scores

VALUES = {
    "counts": lambda rng, shape: rng.geometric(0.5, shape),
    "large counts": lambda rng, shape: rng.geometric(0.2, shape).astype(np.float32),
    "floats": lambda rng, shape: rng.normal(size=shape),
    "signed": lambda rng, shape: rng.integers(-2, 9, shape).astype(np.int8),
    "holes": lambda rng, shape: rng.choice([1, 2, 2, 3, 1, 0.5, np.nan, np.inf], shape),
}
FIGURES = [
    "gain", "gain_ratio", "gini_index", "symmetrical_uncertainty", "conditional_entropy",
    "missing_share",
]  # fmt: skip


def table(values, rows=120, seed=0):
    """Columns from empty to full, some of which follow the class."""
    rng = np.random.default_rng(seed)
    y, shape = rng.integers(3, size=rows), (rows, 9)
    share = np.linspace(0, 1, 9) * np.where((y == 0)[:, None] & (np.arange(9) % 2 == 1), 0.1, 1)
    cells = VALUES[values](rng, shape)
    return np.where(rng.random(shape) < share, cells, np.zeros_like(cells)), y


def assert_same(ours, dense, figures=FIGURES):
    assert ours.features == dense.features
    assert ours.column("gain") == pytest.approx(dense.column("gain"), abs=1e-12)
    for one, other in zip(ours, dense, strict=True):
        assert (one.kind, one.threshold, one.cuts) == (other.kind, other.threshold, other.cuts)
        for name in figures:
            assert getattr(one, name) == pytest.approx(getattr(other, name), abs=1e-12), name


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.csc_array])
@pytest.mark.parametrize("values", VALUES)
def test_scores(values, form, engine):
    X, y = table(values)
    assert_same(ig.rank(form(X), y), ig.rank(X, y), [*FIGURES, "chance", "p_value"])


@pytest.mark.parametrize("values", VALUES)
@pytest.mark.parametrize(
    "options",
    [
        {"by": "gini"},
        {"by": "gain_ratio", "missing": "separate"},
        {"by": "adjusted"},
        {"cuts": "mdl", "penalty": "candidates", "min_bin": 5},
        {"given": ["x7"]},
        {"given": ["x3", "x5"], "missing": "separate", "cuts": "mdl"},
        {"features": ["x5", "x1", "x8"], "categorical": ["x1"]},
        {"weights": np.random.default_rng(1).integers(4, size=120)},
        {"weights": np.random.default_rng(1).random(120), "given": "x2"},
        {"weights": np.random.default_rng(1).random(120)},
    ],
    ids=lambda options: "-".join(options),
)
def test_options(values, options):
    X, y = table(values)
    assert_same(ig.rank(sparse.csr_array(X), y, **options), ig.rank(X, y, **options))


@pytest.mark.parametrize("values", VALUES)
@pytest.mark.parametrize("method", ["gain", "jmi", "mrmr"])
@pytest.mark.parametrize("categorical", [None, [4]])
def test_selectors(values, method, categorical, engine):
    X, y = table(values)
    selector = GainSelector("all", method=method, categorical=categorical)
    order, scores = selector.fit(X, y).selected_, selector.scores_
    selector.fit(sparse.csc_matrix(X), y)
    assert selector.selected_.tolist() == order.tolist()
    assert selector.scores_ == pytest.approx(scores, abs=1e-12)
    assert sparse.issparse(selector.transform(sparse.csr_matrix(X)))


@pytest.mark.parametrize("values", ["counts", "floats"])
def test_many_batches_and_threads(values):
    rng = np.random.default_rng(2)
    shape = (400, 5000)
    X, y = VALUES[values](rng, shape) * (rng.random(shape) < 0.05), rng.integers(4, size=400)
    dense, ours = ig.rank(X, y), ig.rank(sparse.csr_array(X), y, threads=2)
    assert ours["x4321"].threshold == dense["x4321"].threshold
    assert ours.features == dense.features
    assert ours.column("gini_index") == pytest.approx(dense.column("gini_index"), abs=1e-12)
    picks = [GainSelector(4, method="jmi").fit(m, y).selected_ for m in (X, sparse.csr_array(X))]
    assert picks[0].tolist() == picks[1].tolist()


def test_a_class_of_more_rows_than_two_bytes_count():
    y = np.arange(150_000) % 2
    assert ig.rank(sparse.csr_array(y[:, None]), y).column("gain") == pytest.approx([1])


def test_stored_zeros_and_duplicates_count_as_scipy_counts_them():
    X = sparse.csr_array(([1.0, 1, 0, 2, -2, 2], [0, 0, 0, 0, 0, 0], [0, 2, 3, 5, 6]), (4, 1))
    [score] = ig.rank(X, list("pqqp"))
    assert (score.gain, score.threshold) == (1, 1)
    assert X.nnz == 6


def test_other_formats_unlabelled_rows_and_no_entries():
    X, y = table("counts")
    labels = [None if i % 7 == 0 else label for i, label in enumerate(y)]
    for form in (sparse.coo_array, sparse.dok_array, sparse.csr_array, sparse.csc_array):
        assert_same(ig.rank(form(X), labels), ig.rank(X, labels))
    assert gain_scores(sparse.csr_array(X > 0), y) == pytest.approx(gain_scores(X > 0, y))
    empty = ig.rank(sparse.csr_array((4, 2)), list("ppqq"))
    assert [(score.gain, score.threshold) for score in empty] == [(0, None)] * 2


def test_an_independent_column_gains_exactly_nothing():
    X = sparse.csr_array(np.repeat([0, 1, 1], 3)[:, None])
    assert gain_scores(X, list("pqr") * 3).tolist() == [0.0]


def test_a_ranking_outlives_changes_to_the_matrix_and_pickles():
    X, y = table("floats")
    matrix = sparse.csc_array(X)
    ranking = ig.rank(matrix, y)
    matrix.data[:] = 1
    assert_same(pickle.loads(pickle.dumps(ranking)), ig.rank(X, y))


@pytest.mark.parametrize(
    "call",
    [
        lambda X, y: repr(ig.rank(X, y)),
        lambda X, y: ig.rank(X, y, cuts="mdl")[0],
        lambda X, y: ig.rank(X, y, given=[0])[0],
        lambda X, y: GainSelector(3, method="mrmr").fit_transform(X, y),
    ],
)
def test_never_made_dense(call):
    size = 20_000  # 400 MB at one byte a cell
    X = sparse.random_array((size, size), density=1e-4, format="csr", rng=0)
    y = np.arange(size) % 2
    call(X, y)
    tracemalloc.start()
    try:
        call(X, y)
        assert tracemalloc.get_traced_memory()[1] < 60e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("options", [{}, {"given": [0]}, {"cuts": "mdl"}])
@pytest.mark.parametrize("format", ["csr", "csc"])
@pytest.mark.parametrize(("weighted", "dtype"), [(False, bool), (False, np.uint8), (True, int)])
def test_a_ranking_outlives_changes_to_its_inputs(options, format, weighted, dtype):
    rng = np.random.default_rng(0)
    X = sparse.csr_array(rng.poisson(0.5, (200, 8)).astype(float)).asformat(format)
    y, weights = (np.arange(200) % 2).astype(dtype), np.arange(1.0, 201)
    options = options | {"weights": weights if weighted else None}
    expected, ranking = ig.rank(X, y, **options).to_dict(), ig.rank(X, y, **options)
    X.data[:], X.indices[:], y[:100], weights[:50] = -3, 0, 0, 9
    assert ranking.to_dict() == expected


def test_threads_may_share_a_ranking():
    X = sparse.random_array((60, 1500), density=0.3, rng=0)
    y, names = np.arange(60) % 2, [f"x{i}" for i in range(0, 1500, 50)]
    alone, ranking = ig.rank(X, y), ig.rank(X, y)
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda name: ranking[name].to_dict(), names))
    assert found == [alone[name].to_dict() for name in names]


@pytest.mark.parametrize("options", [{"cuts": "mdl"}, {"cuts": "mdl", "given": "x4"}])
def test_truth_values_are_not_binned_away(options):
    cells, y = table("counts")
    ours, dense = (ig.rank(form(cells > 0), y, **options) for form in (sparse.csr_array, np.array))
    assert ours.column("gain") == pytest.approx(dense.column("gain"), abs=1e-12)
