"""What the user asks of a tree, checked, with each algorithm's defaults filled in."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Self

from infogain.data.dataset import Summary
from infogain.errors import InputError, check_choice, check_whole
from infogain.kernels.impurity import ENTROPY, GINI, TIE
from infogain.kernels.trees.choosing import EPSILON, Policy

ID3, C45, CART = "id3", "c4.5", "cart"
ALGORITHMS = (ID3, C45, CART)
CRITERIA = ("gain", "gain_ratio", "gini")
PESSIMISTIC, COST_COMPLEXITY, PRE, POST = "pessimistic", "cost_complexity", "pre", "post"
PRUNINGS = (None, PESSIMISTIC, COST_COMPLEXITY, PRE, POST)

EXERCISE_ROWS = 50
# Missing values multiply a table's rows into fragments. Past this many rows, sorting out nodes
# that weigh less than one row would take millions of leaves.
FRAGMENT_ROWS = 200
_OWN_CRITERION = {ID3: "gain", C45: "gain_ratio", CART: "gini"}
OWN_MIN_LEAF = {ID3: 1, C45: 2, CART: 1}
_NO_DEPTH_LIMIT = 2**31


@dataclass(frozen=True)
class Settings:
    algorithm: str
    criterion: str
    pruning: str | None
    max_depth: int | None
    min_leaf: float
    min_gain: float
    ccp_alpha: float
    confidence: float

    def __post_init__(self) -> None:
        check_choice("algorithm", self.algorithm, ALGORITHMS)
        check_choice("criterion", self.criterion, CRITERIA)
        check_choice("pruning", self.pruning, PRUNINGS)
        if self.max_depth is not None:
            check_whole("max_depth", self.max_depth, least=0)
        for name, least in (("min_leaf", 1), ("min_gain", 0), ("ccp_alpha", 0)):
            value = getattr(self, name)
            if not isinstance(value, Real) or not least <= float(value) < math.inf:
                raise InputError(f"{name} must be a number of at least {least}, not {value!r}")
        if not isinstance(self.confidence, Real) or not 1e-9 <= float(self.confidence) <= 0.5:
            raise InputError(f"confidence must be above 0 and at most 0.5, not {self.confidence!r}")
        if (self.algorithm, self.criterion) == (C45, "gini"):
            raise InputError("c4.5 works with gain or gain_ratio; for gini choose cart or id3")

    @classmethod
    def resolve(
        cls, weight: float, *, algorithm: str, criterion: str | None, prune: str | None,
        validated: bool, max_depth: int | None, min_leaf: float | None, min_gain: float,
        ccp_alpha: float, confidence: float,
    ) -> Self:  # fmt: skip
        """From the arguments of `grow`, for a table whose rows weigh so much."""
        check_choice("algorithm", algorithm, ("auto", *ALGORITHMS))
        prune = None if prune == "none" else prune  # as on the command line
        check_choice("prune", prune, ("auto", None, PRE, POST))
        if algorithm == "auto":
            beyond = CART if criterion == "gini" or ccp_alpha else C45
            algorithm = ID3 if round(weight, 6) <= EXERCISE_ROWS else beyond
        return cls(
            algorithm,
            "gain" if criterion == "entropy" else criterion or _OWN_CRITERION[algorithm],
            _pruning(algorithm, prune, validated, bool(ccp_alpha)),
            max_depth,
            OWN_MIN_LEAF[algorithm] if min_leaf is None else min_leaf,
            min_gain,
            ccp_alpha,
            confidence,
        )

    def policy(self, table: Summary) -> Policy:
        """The grower's rules for this table."""
        quinlan = self.algorithm == C45
        # Zhou's figure 4.9 has branches that hold only a fraction of one row.
        min_leaf = float(self.min_leaf) if quinlan or self.min_leaf > 1 else 0.0
        one_row = min(table.lightest, 1.0)
        depth = _NO_DEPTH_LIMIT if self.max_depth is None else min(self.max_depth, _NO_DEPTH_LIMIT)
        return Policy(
            criterion=self.impurity,
            by_ratio=self.criterion == "gain_ratio",
            subsets=self.algorithm == CART,
            quinlan=quinlan,
            min_leaf=min_leaf,
            min_node=max(2 * min_leaf, one_row if table.totals.sum() > FRAGMENT_ROWS else 0.0),
            min_gain=float(self.min_gain),
            max_depth=int(depth),
        )

    @property
    def impurity(self) -> int:
        return GINI if self.criterion == "gini" else ENTROPY

    @property
    def tolerance(self) -> float:
        """Class shares this close are tied."""
        return EPSILON if self.algorithm == C45 else TIE


def _pruning(algorithm: str, prune: str | None, validated: bool, has_alpha: bool) -> str | None:
    if has_alpha:
        if validated or prune not in ("auto", POST):
            raise InputError("ccp_alpha is a pruning of its own: leave out prune and validation")
        return COST_COMPLEXITY
    if validated:
        return POST if prune == "auto" else prune
    if algorithm == C45 and prune in ("auto", POST):
        return PESSIMISTIC
    if prune in (PRE, POST):
        raise InputError(f"{prune}-pruning needs rows to judge by: pass validation= (--validation)")
    return None
