"""The grower against a plain one, against scikit-learn, and on any number of threads."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import infogain as ig
from tests.tree.reference import Grower

SETTINGS = [
    ("id3", "gain", 1), ("id3", "gain_ratio", 1), ("id3", "gini", 4),
    ("cart", "gini", 1), ("cart", "gain", 3),
    ("c4.5", "gain_ratio", 2), ("c4.5", "gain", 1),
]  # fmt: skip


def random_table(seed, n_rows, n_classes, holes):
    random = np.random.default_rng(seed)
    signal = random.normal(size=(5, n_rows))
    noisy = signal[0] + signal[1] * signal[2] + signal[3] + random.normal(size=n_rows) / 2
    labels = np.digitize(noisy, np.linspace(-2, 2, n_classes + 1)[1:-1])
    columns = {
        "real": signal[0],
        "colour": np.array(list("abcde"))[np.digitize(signal[1], [-1, 0, 0.3, 1])],
        "rounded": np.round(signal[2] * 2),
        "flag": np.where(signal[3] > 0, "yes", "no"),
        "skewed": np.exp(signal[4]),
    }
    return labels, {
        name: np.where(random.random(n_rows) < holes, None, cells.astype(object)).tolist()
        for name, cells in columns.items()
    }


def assert_same(tree, expected, node=0):
    nodes = tree.nodes
    counts = [expected["counts"].get(name, 0) for name in tree.summary.classes]
    assert nodes.counts[node] == pytest.approx(counts, abs=1e-9)
    assert nodes.n_children[node] == len(expected.get("children", ()))
    if "children" not in expected:
        return
    feature, test, branches = tree.features[nodes.feature[node]], expected["test"], [0, 1]
    assert feature.name == expected["feature"]
    if test is None:
        branches = feature.categories[nodes.value[nodes.children(node)]]
    elif isinstance(test, set):
        branches = [0, 1] if set(feature.categories[nodes.subset(node)]) == test else [1, 0]
    else:
        assert nodes.threshold[node] == pytest.approx(test, rel=1e-15)
    for branch, child in zip(branches, nodes.children(node), strict=True):
        assert_same(tree, expected["children"][branch], child)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("algorithm", "criterion", "min_leaf"), SETTINGS)
def test_equals_the_plain_grower(engine, algorithm, criterion, min_leaf, seed):
    labels, columns = random_table(seed, 90, 2 + seed % 3, holes=0.15 * (seed % 2))
    random = np.random.default_rng(seed)
    # Equally good sets of categories may be found in any order; uneven weights rule such ties out.
    weights = (
        1 + random.random(90) if algorithm == "cart" else random.integers(1, 2 + seed // 3, 90)
    )
    rows = [
        ({name: cells[i] for name, cells in columns.items()}, labels[i], weights[i])
        for i in range(90)
    ]
    plain = Grower(rows, algorithm, criterion, min_leaf, max_depth=5)
    expected = plain.grow(rows)
    if algorithm == "c4.5":
        expected = plain.refill(plain.collapse(expected), rows, plain.prune)
    options = {"algorithm": algorithm, "criterion": criterion, "min_leaf": min_leaf, "max_depth": 5}
    assert_same(ig.grow(columns, labels, weights=weights, **options), expected)


def arrays(tree):
    nodes = tree.nodes
    return [nodes.feature, nodes.value, nodes.threshold, nodes.subset_codes, nodes.counts]


@pytest.mark.parametrize("holes", [0, 0.05])
@pytest.mark.parametrize(("algorithm", "criterion", "min_leaf"), SETTINGS)
def test_threads_change_nothing(algorithm, criterion, min_leaf, holes):
    labels, columns = random_table(0, 30_000, 2 + min_leaf % 2, holes)
    options = {
        "algorithm": algorithm,
        "criterion": criterion,
        "min_leaf": min_leaf,
        "max_depth": 14,
    }
    one, *others = (ig.grow(columns, labels, threads=n, **options) for n in (1, 2, 5))
    for other in others:
        np.testing.assert_equal(arrays(other), arrays(one))


@pytest.mark.parametrize("algorithm", ["id3", "cart", "c4.5"])
def test_weights_are_copies(algorithm):
    labels, columns = random_table(1, 3000, 2, holes=0)
    copies = np.random.default_rng(0).integers(0, 4, 3000)
    repeated = {name: np.repeat(cells, copies) for name, cells in columns.items()}
    np.testing.assert_equal(
        arrays(ig.grow(columns, labels, weights=copies, algorithm=algorithm)),
        arrays(ig.grow(repeated, labels.repeat(copies), algorithm=algorithm)),
    )


@pytest.mark.parametrize("ccp_alpha", [0, 0.002])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_cart_equals_scikit_learn(criterion, n_classes, weighted, ccp_alpha):
    random = np.random.default_rng(n_classes)
    cells = np.column_stack([random.permutation(20_000) for _ in range(5)]) // [1, 1, 500, 1, 7]
    noisy = (cells / cells.max(axis=0))[:, :3].sum(axis=1) + random.normal(size=20_000) / 3
    labels = np.digitize(noisy, np.linspace(0.5, 2.5, n_classes + 1)[1:-1])
    weights = 1 + random.random(20_000) if weighted else None
    options = {"criterion": criterion, "max_depth": 5, "ccp_alpha": ccp_alpha}
    ours = ig.grow(cells, labels, algorithm="cart", weights=weights, **options)
    theirs = DecisionTreeClassifier(**options, random_state=0).fit(cells, labels, weights)
    assert (ours.n_leaves, ours.depth) == (theirs.get_n_leaves(), theirs.get_depth())
    np.testing.assert_allclose(ours.predict_proba(cells), theirs.predict_proba(cells), atol=1e-12)
    np.testing.assert_allclose(
        list(ours.importances.values()), theirs.feature_importances_, atol=1e-9
    )


def test_values_that_differ_only_in_their_last_bits_stay_in_order(engine):
    steps = np.random.default_rng(0).permutation(600) // 2
    values = np.append(1 + steps * 2.0**-52, [-1e300, 1e300])
    labels = np.append(steps // 100, [0, 2])
    tree = ig.grow({"x": values}, labels, algorithm="id3")
    assert tree.n_leaves == 3
    assert (tree.predict({"x": values}) == labels).all()


def test_many_categories_and_two_classes_give_the_best_subset():
    random = np.random.default_rng(0)
    values = random.integers(0, 13, 400)
    labels = random.random(400) < random.random(13)[values]
    subsets = ((members >> values) & 1 for members in range(1, 2**12))
    least = min(ig.gini_index(side, labels) for side in subsets)
    tree = ig.grow({"x": values}, labels, algorithm="cart", categorical="all", max_depth=1)
    in_subset = np.isin(values, tree.features[0].categories[tree.nodes.subset(0)])
    assert ig.gini_index(in_subset, labels) == pytest.approx(least, abs=1e-12)


def test_zero_gain_is_split_unless_min_gain_says_otherwise():
    columns, labels = {"a": list("aabb"), "b": list("abab")}, list("pqqp")
    assert ig.grow(columns, labels).predict(columns).tolist() == labels
    assert ig.grow(columns, labels, min_gain=0.01).n_leaves == 1


def test_light_rows_are_sorted_out_like_any_others():
    random = np.random.default_rng(0)
    cells, labels = random.normal(size=(1000, 3)), random.integers(0, 2, 1000)
    tree = ig.grow(cells, labels, algorithm="cart", weights=random.random(1000) ** 3)
    assert (tree.predict(cells) == labels).all()


def test_a_large_table_does_not_split_nodes_lighter_than_a_row():
    labels, columns = random_table(0, 1000, 2, holes=0.3)
    nodes = ig.grow(columns, labels, algorithm="cart").nodes
    assert nodes.weights[nodes.n_children > 0].min() > 0.999 > nodes.weights.min()


def test_auto_is_id3_for_an_exercise_and_c45_beyond():
    chosen = [
        ig.grow({"x": np.arange(n) / 2}, np.arange(n) % 2).settings.algorithm for n in (50, 51)
    ]
    assert chosen == ["id3", "c4.5"]


def test_only_identifiers_give_one_leaf():
    columns = {"id": range(8), "name": list("abcdefgh")}
    for algorithm in ("id3", "c4.5"):
        tree = ig.grow(columns, list("pqqqqqqq"), algorithm=algorithm)
        assert (tree.n_leaves, set(tree.predict(columns))) == (1, {"q"})


def test_a_tree_past_the_memory_limit_is_refused(monkeypatch):
    monkeypatch.setattr("infogain.tree.drafts.MAX_TREE_ARRAY_BYTES", 10_000)
    labels, columns = random_table(0, 2000, 2, holes=0.3)
    with pytest.raises(ig.InputError, match="max_depth"):
        ig.grow(columns, labels, algorithm="id3")
