"""What a solution is made of. Nothing here is rounded, worded or formatted."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Generic, Self, TypeVar

from infogain.arrays import Array
from infogain.data.scales import Threshold

Item = TypeVar("Item")

# How a branch's rows are chosen.
AMONG, OUTSIDE, UNKNOWN = "among", "outside", "unknown"
AT_MOST, ABOVE, WITHIN = "at_most", "above", "within"


@dataclass(frozen=True)
class Excerpt(Generic[Item]):
    """The two ends of a list. A short list is all in `first`."""

    first: tuple[Item, ...]
    left_out: int = 0
    last: tuple[Item, ...] = ()

    def __len__(self) -> int:
        return len(self.first) + self.left_out + len(self.last)


@dataclass(frozen=True)
class Row:
    name: Any
    weight: float


@dataclass(frozen=True)
class Term:
    """One class's part in an entropy."""

    label: int  # the class's place in the summary
    count: float
    entropy: float  # −p·log₂p


@dataclass(frozen=True)
class Remainder:
    """The classes or branches that are too many to show, and what they add to each sum."""

    number: int
    size: float
    entropy: float
    gini: float = 0.0


@dataclass(frozen=True)
class Group:
    """Some rows, and how mixed their classes are."""

    size: float
    terms: tuple[Term, ...]
    other_classes: Remainder | None
    entropy: float
    gini: float
    rows: Excerpt[Row] | None  # None if rows are not to be shown


@dataclass(frozen=True)
class Cut:
    threshold: Threshold
    neighbours: Array | None = None  # the values between which it lies


@dataclass(frozen=True)
class Condition:
    relation: str
    values: tuple[Any, ...] = ()
    cut: Cut | None = None
    lower: Cut | None = None  # WITHIN is (lower, cut], and either end may be open


@dataclass(frozen=True)
class Branch:
    condition: Condition
    group: Group
    entropy_part: float  # the branch's share of the rows times its entropy
    gini_part: float


@dataclass(frozen=True)
class Measures:
    """The engine's record for one split: see `kernels.measures`."""

    gain: float
    split_information: float
    gain_ratio: float
    conditional_entropy: float
    known_gain: float
    gini_index: float
    gini_gain: float
    known_share: float

    @classmethod
    def of(cls, record: Any) -> Self:
        return cls(*(float(record[field.name]) for field in fields(cls)))


@dataclass(frozen=True)
class Known:
    """The rows that have a value, where the others are set aside (Zhou, equation 4.12)."""

    group: Group
    unknown: Group
    share: float


@dataclass(frozen=True)
class Partition:
    """One way to split some rows by a feature."""

    branches: tuple[Branch, ...]
    other_branches: Remainder | None
    measures: Measures
    cut: Cut | None = None


@dataclass(frozen=True)
class Penalty:
    """C4.5 charges a numeric feature for the choice among its thresholds."""

    n_cuts: int
    measures: Measures  # with the gain, and so the ratio, that remain


@dataclass(frozen=True)
class Candidate:
    number: int  # from 1, in ascending order
    cut: Cut
    sizes: tuple[float, float]  # of the two sides
    measures: Measures
    best: bool
    tied: bool  # with the best, which is lower
    allowed: bool  # both sides are large enough


class Step:
    """One section of a solution."""


@dataclass(frozen=True)
class ClassStep(Step):
    """The entropy of the class."""

    whole: Group
    identifier: str | None  # the column that names the rows


@dataclass(frozen=True)
class ValueStep(Step):
    """A feature with a branch for each value, or a numeric one that has no cut."""

    feature: str
    kind: str
    whole: Group
    known: Known | None
    partition: Partition
    grouped: bool = False  # the values are in two groups, as CART has them


@dataclass(frozen=True)
class CutStep(Step):
    """A numeric feature: its candidate thresholds, some of them worked, and the best."""

    feature: str
    whole: Group
    known: Known | None
    values: Excerpt[Any] | None  # distinct and ascending; None if they are not to be shown
    cuts: Excerpt[Cut]
    worked: tuple[Partition, ...]
    candidates: tuple[Candidate, ...]  # all, or a selection that includes the best
    asked: Threshold | None = None  # a threshold that was given, and is not itself a candidate
    least_side: float = 0.0
    penalty: Penalty | None = None

    @property
    def best(self) -> Candidate:
        return next(candidate for candidate in self.candidates if candidate.best)


@dataclass(frozen=True)
class Trial:
    """An interval's best cut, and Fayyad and Irani's test of it."""

    cut: Cut
    sides: tuple[Group, Group]
    n_classes: tuple[int, int, int]  # in the interval, and in each side
    gain: float
    choices: float
    delta: float
    bound: float


@dataclass(frozen=True)
class Interval:
    condition: Condition
    group: Group
    outcome: str  # see `binning.decisions.Outcome`
    trial: Trial | None


@dataclass(frozen=True)
class BinStep(Step):
    """A numeric feature, cut for as long as that pays, and then scored by its bins."""

    feature: str
    whole: Group
    known: Known | None
    penalty: str
    least_bin: float | None
    intervals: tuple[Interval, ...]  # each before its parts
    n_intervals: int
    cuts: Excerpt[Cut]
    partition: Partition


@dataclass(frozen=True)
class Result:
    """One feature's line in a comparison."""

    feature: str
    kind: str
    measures: Measures
    cut: Cut | None
    identifier: bool = False
    below_average: bool = False  # C4.5 passes such a feature over


@dataclass(frozen=True)
class ComparisonStep(Step):
    results: tuple[Result, ...]  # best first
    n_features: int
    n_worked: int
    winners: Sequence[str]  # the best feature and those that tie with it; empty if none gains
    average_gain: float | None = None  # C4.5's
