"""Sending the training rows down a tree, and making a step of each node that they reach."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from infogain.arrays import Array
from infogain.data.columns import Column
from infogain.data.labels import Labels
from infogain.errors import InputError
from infogain.kernels.trees.choosing import EPSILON, Policy, error_of, is_final
from infogain.solution.contests import Contest
from infogain.solution.samples import ALL_BRANCHES, LARGEST_BRANCHES, Sample, largest
from infogain.solution.steps import ABOVE, AMONG, AT_MOST, OUTSIDE, Condition, Cut, Step
from infogain.solution.tree_steps import Child, Leaf, NodeStep, Reason, RootLeafStep, Test
from infogain.tree import branches
from infogain.tree.features import Feature
from infogain.tree.model import Tree
from infogain.tree.nodes import Nodes
from infogain.tree.training import has_many_values

_RELATIONS = {
    branches.AT_MOST: AT_MOST, branches.ABOVE: ABOVE, branches.IS: AMONG, branches.IN: AMONG,
    branches.IS_NOT: OUTSIDE, branches.NOT_IN: OUTSIDE,
}  # fmt: skip


def not_the_training_rows(cause: str) -> InputError:
    return InputError(f"a tree is explained on the rows that it was grown from, but {cause}")


def _as_test(branch: branches.Branch) -> Test:
    """What a branch other than the root asks of a row."""
    assert branch.condition is not None
    relation, values = _RELATIONS[branch.condition.relation], branch.condition.values
    is_cut = relation in (AT_MOST, ABOVE)
    condition = Condition(relation, cut=Cut(values[0])) if is_cut else Condition(relation, values)
    return Test(branch.condition.feature.name, condition)


@dataclass(frozen=True)
class _Visit:
    node: int
    path: tuple[Test, ...]
    rows: Array  # places among the training rows
    sample: Sample


@dataclass(frozen=True)
class NodeWalk:
    tree: Tree  # as grown
    training: Sample
    columns: Sequence[Column]
    numbers: Mapping[int, int]  # of the nodes to work
    turned_down: Sequence[int]  # the nodes whose test pre-pruning does not accept
    every_feature: bool
    record_lost: bool

    @property
    def nodes(self) -> Nodes:
        return self.tree.nodes

    def steps(self) -> Iterator[Step]:
        """Breadth first, as the nodes are numbered."""
        root = self._checked(_Visit(0, (), np.arange(len(self.training.labels)), self.training))
        waiting = [root] if self.numbers else []
        if not waiting:
            yield RootLeafStep(self._leaf(root.node, self._why_leaf(root)))
        while waiting:
            step, below = self._work(waiting.pop(0))
            waiting += [visit for visit in below if visit.node in self.numbers]
            yield step

    def _work(self, visit: _Visit) -> tuple[NodeStep, list[_Visit]]:
        contest, tested = self._contest(visit), int(self.nodes.feature[visit.node])
        feature, sample = self.tree.features[tested], visit.sample
        edges = branches.branches(self.tree, visit.node, fold=False)
        tests = [(_as_test(edge), edge.node) for edge in self._shown(edges)]
        offered, lowered = contest.cut(tested), tests[0][0].condition.cut
        if offered and lowered and offered.threshold == lowered.threshold:
            # With its neighbours the threshold is printed as in the working.
            tests = [(Test(t.feature, replace(t.condition, cut=offered)), n) for t, n in tests]
            lowered = None
        ends = self._ends(visit.node, feature, contest.columns[tested])
        known = sample.known(ends < 0)
        children, below = [], []
        for test, node in tests:
            child = self._descend(visit, test, node, ends)
            children.append(self._child(visit.node, test.condition, child, ends, sample))
            below += [child] if child else []
        worked = [f for f in contest.offers if self.every_feature or f == contest.winner]
        idle = [c for f, c in enumerate(contest.columns) if f not in contest.offers]
        step = NodeStep(
            self.numbers[visit.node], visit.path, sample.whole,
            tuple(map(contest.working, worked)), contest.comparison(),
            tuple(c.name for c in idle if not contest.is_unpaid(c)),
            tuple(c.name for c in idle if contest.is_unpaid(c)),
            feature.name, lowered, known.unknown if known else None,
            (known.group if known else sample.whole).size, tuple(children), len(edges),
            visit.node in self.turned_down,
        )  # fmt: skip
        return step, below

    def _shown(self, edges: list[branches.Branch]) -> list[branches.Branch]:
        """All branches or, of many, the largest and those that are worked further."""
        if len(edges) <= ALL_BRANCHES:
            return edges
        heavy = largest(np.array([edge.weight for edge in edges]), LARGEST_BRANCHES).tolist()
        return [e for place, e in enumerate(edges) if place in heavy or e.node in self.numbers]

    def _ends(self, node: int, feature: Feature, column: Column) -> Array:
        """The child that each row's value leads to; −1 without a value."""
        cells, first = feature.encode(column), self.nodes.first_child[node]
        if feature.categories is None:
            branch = cells > self.nodes.threshold[node]
        elif (subset := self.nodes.subset(node)).size:
            branch = ~np.isin(cells, subset)
        else:
            branch = self.nodes.value[self.nodes.children(node)].searchsorted(cells)
        return np.where(np.isnan(cells), -1, first + branch)

    def _descend(self, visit: _Visit, test: Test, node: int | None, ends: Array) -> _Visit | None:
        if node is None:
            return None
        members = (ends == node) | (ends < 0)
        labels, rows = visit.sample.labels.take(members), visit.rows[members]
        if (unknown := ends[members] < 0).any():
            weights = labels.row_weights() * np.where(unknown, self.nodes.shares[node], 1.0)
            labels = Labels(labels.codes, labels.n_classes, weights)
        in_table = rows if self.training.rows is None else self.training.rows[rows]
        sample = replace(self.training, labels=labels, rows=in_table)
        return self._checked(_Visit(node, (*visit.path, test), rows, sample))

    def _checked(self, visit: _Visit) -> _Visit:
        if not np.allclose(visit.sample.labels.totals, self.nodes.counts[visit.node], atol=1e-4):
            raise not_the_training_rows("these give other class counts than the tree holds")
        return visit

    def _child(
        self, parent: int, condition: Condition, child: _Visit | None, ends: Array, above: Sample
    ) -> Child:
        if child is None:
            nothing = above.group(np.zeros(above.labels.n_classes), np.zeros(0, np.bool_))
            return Child(condition, nothing, 0.0, self._leaf(parent, "empty"), None)
        leaf = None
        if not self.nodes.n_children[child.node]:
            leaf = self._leaf(child.node, self._why_leaf(child))
        elif parent in self.turned_down:
            leaf = self._leaf(child.node, "untried")
        known_size = float(above.labels.take(ends == child.node).totals.sum())
        return Child(condition, child.sample.whole, known_size, leaf, self.numbers.get(child.node))

    def _leaf(self, node: int, reason: Reason) -> Leaf:
        predictor = self.tree.predictor
        shares, label = predictor.node_shares[node], int(predictor.node_classes[node])
        n_largest = np.count_nonzero(shares >= shares.max() - predictor.tolerance)
        return Leaf(reason, label, bool(n_largest > 1))

    def _why_leaf(self, visit: _Visit) -> Reason:
        counts, policy, depth = self.nodes.counts[visit.node], self._policy, len(visit.path)
        if error_of(counts) <= EPSILON * policy.quinlan:
            return "pure"
        if is_final(counts, depth, policy):
            return "depth" if depth >= policy.max_depth else "small"
        contest = self._contest(visit)
        if contest.winner is None:
            return "no_gain" if contest.offers else "no_test"
        return "pruned" if self.record_lost else "collapsed"

    def _contest(self, visit: _Visit) -> Contest:
        columns = [column.take(visit.rows) for column in self.columns]
        by = self.tree.settings.criterion
        return Contest(visit.sample, columns, self._policy, by, self._many_valued)

    @cached_property
    def _policy(self) -> Policy:
        return self.tree.settings.policy(self.tree.summary)

    @cached_property
    def _many_valued(self) -> Array:
        return has_many_values(self.columns, self.training.labels)
