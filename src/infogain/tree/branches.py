"""A tree as the books draw it: branches with their conditions, the empty ones included."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from infogain.arrays import Array
from infogain.data.scales import scalar
from infogain.tree.features import Feature

if TYPE_CHECKING:
    from infogain.tree.model import Tree

AT_MOST, ABOVE, IS, IS_NOT, IN, NOT_IN = "<=", ">", "==", "!=", "in", "not in"
OTHER = "other"  # any category that has no branch of its own

# A node with more empty branches than this shows them as one.
_MOST_EMPTY = 30


@dataclass(frozen=True, slots=True)
class Condition:
    feature: Feature
    relation: str
    values: tuple[Any, ...]  # the threshold, or the categories; for OTHER, those it excludes


@dataclass(frozen=True, slots=True)
class Branch:
    """An edge and the node below it. The root is a branch without a condition."""

    node: int | None  # None if no training row came this way
    condition: Condition | None
    depth: int
    label: Any  # the class given here; an empty branch has its parent's
    counts: Array  # of `tree.summary.classes`
    weight: float
    correct: float  # the weight of `label`
    tests: Feature | None  # None at a leaf
    is_last: bool = True  # among its siblings


def root(tree: "Tree") -> Branch:
    return _branch(tree, 0, None, is_last=True)


def branches(tree: "Tree", node: int | None, *, fold: bool = True) -> list[Branch]:
    """The branches below a node, in order. `fold` turns very many empty ones into one OTHER."""
    if node is None or not tree.nodes.n_children[node]:
        return []
    edges = _edges(tree, node, fold)
    return [
        _empty(tree, node, condition, is_last=place == len(edges))
        if child is None
        else _branch(tree, child, condition, is_last=place == len(edges))
        for place, (child, condition) in enumerate(edges, 1)
    ]


def walk(tree: "Tree", max_depth: int | None = None, *, fold: bool = True) -> Iterator[Branch]:
    """Every branch down to `max_depth`, the root first, each followed by those below it."""
    waiting = [root(tree)]
    while waiting:
        yield (branch := waiting.pop())
        if branch.depth != max_depth:
            waiting += reversed(branches(tree, branch.node, fold=fold))


def as_dict(tree: "Tree") -> dict[str, Any]:
    trail: list[dict[str, Any]] = []
    for branch in walk(tree, fold=False):
        own: dict[str, Any] = {"label": branch.label}
        if branch.tests:
            own = {"feature": branch.tests.name, "branches": {}}
        own["counts"] = tree.summary.by_class(branch.counts) | _fractions(tree, branch.counts)
        trail[branch.depth :] = [own]
        if branch.condition:
            _attach(trail[-2], branch.condition, own)
    return trail[0]


def _fractions(tree: "Tree", counts: Array) -> dict[Any, float]:
    """The counts that hold parts of rows with missing values."""
    divided = np.flatnonzero(counts != np.floor(counts))
    return {scalar(tree.summary.classes[label]): float(counts[label]) for label in divided}


def _attach(parent: dict[str, Any], condition: Condition, child: dict[str, Any]) -> None:
    below = parent["branches"]
    if condition.relation == IS_NOT:
        # Only now is it clear that the first branch was one of two, and not one of many.
        [(parent["value"], first)] = below.items()
        parent["branches"] = below = {IS: first}
    elif condition.relation == IN:
        parent["values"] = list(condition.values)
    elif condition.relation == AT_MOST:
        [parent["threshold"]] = condition.values
    below[condition.values[0] if condition.relation == IS else condition.relation] = child


def _edges(tree: "Tree", node: int, fold: bool) -> list[tuple[int | None, Condition]]:
    nodes = tree.nodes
    feature, children = tree.features[nodes.feature[node]], nodes.children(node)
    if feature.categories is None:
        values, relations = (feature.threshold(nodes.threshold[node]),), (AT_MOST, ABOVE)
    elif (subset := nodes.subset(node)).size:
        values = tuple(map(scalar, feature.categories[subset]))
        relations = (IS, IS_NOT) if subset.size == 1 else (IN, NOT_IN)
    else:
        child_of = {int(nodes.value[child]): child for child in children}
        folded = fold and len(feature.categories) - len(child_of) > _MOST_EMPTY
        edges = [
            (child_of.get(code), Condition(feature, IS, (scalar(feature.categories[code]),)))
            for code in (child_of if folded else range(len(feature.categories)))
        ]
        taken = tuple(condition.values[0] for _, condition in edges)
        return [*edges, (None, Condition(feature, OTHER, taken))] if folded else edges
    return [(c, Condition(feature, r, values)) for c, r in zip(children, relations, strict=True)]


def _branch(tree: "Tree", node: int, condition: Condition | None, *, is_last: bool) -> Branch:
    nodes, label = tree.nodes, tree.predictor.node_classes[node]
    return Branch(
        node, condition, int(nodes.depths[node]), scalar(tree.summary.classes[label]),
        nodes.counts[node], float(nodes.weights[node]), float(nodes.counts[node, label]),
        tree.features[nodes.feature[node]] if nodes.n_children[node] else None, is_last,
    )  # fmt: skip


def _empty(tree: "Tree", parent: int, condition: Condition, *, is_last: bool) -> Branch:
    above = _branch(tree, parent, None, is_last=is_last)
    no_rows = np.zeros_like(above.counts)
    return Branch(None, condition, above.depth + 1, above.label, no_rows, 0.0, 0.0, None, is_last)
