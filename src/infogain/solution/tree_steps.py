"""What the working of a tree is made of, beside the steps for single features."""

from dataclasses import dataclass
from typing import Any, Literal

from infogain.solution.steps import ComparisonStep, Condition, Cut, Group, Step
from infogain.tree import branches
from infogain.tree.settings import Settings

# "untried" is a branch of a test that pre-pruning turns down.
Reason = Literal[
    "pure", "empty", "depth", "small", "no_test", "no_gain", "collapsed", "pruned", "untried"
]


@dataclass(frozen=True)
class Test:
    feature: str
    condition: Condition


@dataclass(frozen=True)
class Leaf:
    reason: Reason
    label: int  # the class's place in the summary
    tied: bool  # with another class


@dataclass(frozen=True)
class Child:
    """A branch. It leads to a leaf, to a numbered node, or to a subtree that is not worked."""

    condition: Condition
    group: Group
    known_size: float  # of the rows that took the branch by their own value
    leaf: Leaf | None
    number: int | None


@dataclass(frozen=True)
class Verdict:
    """One pruning decision: see `tree.pruning.History`."""

    number: int
    feature: str
    size: float | None  # None when the node is judged again, on the rows of a raised subtree
    errors: float | None
    as_leaf: float
    as_split: float
    raised: float | None
    result: Literal["kept", "made_leaf", "raised"]


@dataclass(frozen=True)
class TreeStep(Step):
    """How the tree was grown."""

    settings: Settings
    identifiers: tuple[str, ...]
    n_nodes: int  # with a test
    n_worked: int
    every_feature: bool  # is worked at each node, and not only the one chosen
    record_lost: bool  # the tree was pruned, but no longer knows how


@dataclass(frozen=True)
class NodeStep(Step):
    number: int
    path: tuple[Test, ...]
    whole: Group
    workings: tuple[Step, ...]
    comparison: ComparisonStep | None
    without_test: tuple[str, ...]  # the features that offer none
    unpaid: tuple[str, ...]  # those that vary, but have no cut which C4.5 allows
    feature: str
    lowered: Cut | None  # where C4.5 moved the threshold to
    unknown: Group | None  # the rows that go down every branch
    known_size: float
    children: tuple[Child, ...]
    n_children: int
    turned_down: bool  # by pre-pruning


@dataclass(frozen=True)
class RootLeafStep(Step):
    leaf: Leaf


@dataclass(frozen=True)
class PruningStep(Step):
    settings: Settings
    verdicts: tuple[Verdict, ...]  # on the nodes that are worked
    n_verdicts: int
    validation_size: float


@dataclass(frozen=True)
class RulesStep(Step):
    """The finished tree."""

    n_leaves: int
    depth: int
    # Each leaf's path and class, if they are few.
    rules: tuple[tuple[tuple[branches.Condition, ...], Any], ...]
