"""A tree's nodes as JSON. The compiled code trusts its indices, so reading checks every one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from infogain.arrays import Array
from infogain.kernels.trees.routing import LEAF
from infogain.tree.features import Feature
from infogain.tree.nodes import Nodes
from infogain.tree.storage.values import entries, list_of, read_value, require, write_value

_LARGEST_WEIGHT = 1e150  # its square is finite
_ROUNDING = 1e-6


def write_nodes(nodes: Nodes) -> dict[str, Any]:
    counts = nodes.counts.ravel().tolist()
    return {
        "feature": nodes.feature.tolist(),
        "children": nodes.n_children.tolist(),
        "value": nodes.value.tolist(),
        "threshold": [write_value(t) if t == t else None for t in nodes.threshold.tolist()],
        "subset_size": np.diff(nodes.subset_starts).tolist(),
        "subset_codes": nodes.subset_codes.tolist(),
        "counts": [int(n) if n.is_integer() and n < 2**53 else n for n in counts],
    }


def read_nodes(document: Any, features: Sequence[Feature], n_classes: int) -> Nodes:
    whole = ("feature", "children", "value", "subset_size", "subset_codes")
    entries(document, "nodes", threshold=list, counts=list, **dict.fromkeys(whole, list))
    feature, children, value, sizes, codes = (
        np.array(list_of(document[key], key, int), np.int32) for key in whole
    )
    thresholds = [np.nan if t is None else read_value(t) for t in document["threshold"]]
    threshold = np.array(list_of(thresholds, "threshold", int, float), float)
    lengths = set(map(len, (feature, children, value, sizes, threshold)))
    require(len(lengths) == 1 and len(feature), "the lists of nodes differ in length")
    require(sizes.min() >= 0 and sizes.sum() == len(codes), "the subsets do not add up")
    counts = read_weights(document["counts"], "counts", len(feature) * n_classes)
    starts = np.append(0, sizes.cumsum(dtype=np.int64))
    nodes = Nodes(feature, children, value, threshold, starts, codes, counts.reshape(-1, n_classes))
    _check_shape(nodes, len(features))
    _check_tests(nodes, features)
    _check_weights(nodes)
    return nodes


def read_weights(items: list[Any], what: str, length: int) -> Array:
    weights = np.array(list_of(items, what, int, float), float)
    require(len(weights) == length, f"{what} has {len(weights)} numbers in place of {length}")
    require(((weights >= 0) & (weights <= _LARGEST_WEIGHT)).all(), f"{what} are out of range")
    return weights


def _check_shape(nodes: Nodes, n_features: int) -> None:
    """Every node but the root is the child of one before it, so no walk can loop or stray."""
    born = nodes.n_children.cumsum(dtype=np.int64)
    is_tree = nodes.n_children.min() >= 0 and born[-1] == len(nodes) - 1
    require(is_tree and (born[:-1] > np.arange(len(nodes) - 1)).all(), "the nodes are not a tree")
    known = (nodes.feature >= 0) & (nodes.feature < n_features)
    is_right = np.where(nodes.n_children > 0, known, nodes.feature == LEAF)
    require(is_right.all(), "a node tests a feature that does not exist")


def _check_tests(nodes: Nodes, features: Sequence[Feature]) -> None:
    def by_node(lists: list[Array | None]) -> Array:
        """The length of the list of each node's feature; −1 without one, and at a leaf."""
        return np.array([*(-1 if v is None else len(v) for v in lists), -1])[nodes.feature]

    n_values, n_cuts = (
        by_node([f.categories for f in features]),
        by_node([f.cuts for f in features]),
    )
    sizes, tested = np.diff(nodes.subset_starts), nodes.n_children > 0
    by_threshold, by_subset = tested & (n_values < 0), sizes > 0
    require((np.isnan(nodes.threshold) != by_threshold).all(), "a threshold is absent or astray")
    require((n_values[by_subset] > 0).all(), "a subset is astray")
    require((nodes.n_children[by_threshold | by_subset] == 2).all(), "a test lacks two branches")

    places, limits = nodes.threshold[n_cuts >= 0], n_cuts[n_cuts >= 0]
    is_cut = (places >= 0) & (places < limits) & (places == np.floor(places))
    require(is_cut.all(), "a threshold is not among its feature's cuts")
    _check_codes(nodes.subset_codes, np.arange(len(nodes)).repeat(sizes), n_values)
    is_by_value = (tested & ~by_threshold & ~by_subset)[nodes.parents[1:]]
    _check_codes(nodes.value[1:][is_by_value], nodes.parents[1:][is_by_value], n_values)


def _check_codes(codes: Array, owners: Array, n_values: Array) -> None:
    require(((codes >= 0) & (codes < n_values[owners])).all(), "a category does not exist")
    ascend = (np.diff(codes) > 0) | (np.diff(owners) > 0)
    require(ascend.all(), "a node's categories are out of order")


def _check_weights(nodes: Nodes) -> None:
    require((nodes.weights > 0).all(), "a node has no rows")
    lost = np.abs(nodes.weights - nodes.sum_children(nodes.weights))[nodes.n_children > 0]
    require((lost <= _ROUNDING * nodes.weights[0]).all(), "the counts do not add up")
