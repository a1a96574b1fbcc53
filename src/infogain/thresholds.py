"""Where to cut one numeric feature (Zhou, equation 4.8)."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from infogain.arrays import Array
from infogain.data.categories import as_numbers
from infogain.data.columns import NumericColumn
from infogain.data.dataset import Summary
from infogain.data.labels import Labels
from infogain.data.scales import Threshold
from infogain.errors import check_choice
from infogain.kernels.impurity import ENTROPY, GINI
from infogain.measures import bits_per_unit, pair_up
from infogain.splits.blocks import Block, stack_keys
from infogain.splits.candidates import Candidates
from infogain.splits.cuts import search_block
from infogain.splits.measuring import DISCOUNT, check_missing, measure

if TYPE_CHECKING:
    from infogain.plots.picture import Picture

_CRITERIA = {"gain": ENTROPY, "gini": GINI}


@dataclass(frozen=True)
class Split:
    """A cut. `left` (≤), `right` (>) and `unknown` (no value) map each class to its count."""

    threshold: Threshold | None
    gain: float
    gain_ratio: float
    gini_index: float
    left: dict[Any, float]
    right: dict[Any, float]
    unknown: dict[Any, float]


@dataclass(frozen=True, eq=False)
class GainCurve:
    """Every candidate threshold, ascending, with its gain."""

    thresholds: Array
    gains: Array
    best: Split
    feature: str = field(repr=False)
    base: float = field(repr=False)
    summary: Summary = field(repr=False)
    candidates: Candidates = field(repr=False)

    def __len__(self) -> int:
        return len(self.gains)

    def plot(self, *, lang: str | None = None, digits: int = 3) -> "Picture":
        """The curve with its best cut, above the rows of each class."""
        from infogain.plots.cuts import plot_curve

        return plot_curve(self, lang, digits)


def best_split(
    feature: Any, labels: Any, *, weights: Any = None, base: float = 2, missing: str = DISCOUNT,
    by: str = "gain",
) -> Split:  # fmt: skip
    """The cut with the greatest gain or, with `by="gini"`, the least Gini index.

    Ties go to the lowest threshold. With fewer than two different values `threshold` is None.
    """
    check_choice("by", by, _CRITERIA)
    column, coded, summary = pair_up(feature, labels, weights)
    return _best(as_numbers(column), coded, summary, _CRITERIA[by], missing, base)


def gain_curve(
    feature: Any, labels: Any, *, weights: Any = None, base: float = 2, missing: str = DISCOUNT
) -> GainCurve:
    """The gain at every midpoint between neighbouring values."""
    column, coded, summary = pair_up(feature, labels, weights)
    name = str(getattr(feature, "name", None) or column.name)
    summary = replace(summary, target=str(getattr(labels, "name", None) or summary.target))
    return curve_of(replace(as_numbers(column), name=name), coded, summary, missing, base)


def curve_of(
    numbers: NumericColumn, coded: Labels, summary: Summary, missing: str, base: float = 2
) -> GainCurve:
    best = _best(numbers, coded, summary, ENTROPY, missing, base)
    candidates = Candidates.of(numbers, coded)
    gains = candidates.measure(missing=missing)["gain"] / bits_per_unit(base)
    return GainCurve(candidates.thresholds, gains, best, numbers.name, base, summary, candidates)


def _best(
    column: NumericColumn, labels: Labels, summary: Summary, criterion: int, missing: str,
    base: float,
) -> Split:  # fmt: skip
    check_missing(missing)
    counts, [cuts] = search_block(Block.whole(stack_keys([column]), labels), [criterion])
    [measures] = measure(cuts.sides, counts.unknown, labels.totals, missing)
    return Split(
        cuts.threshold(0, column.scale),
        float(measures["gain"]) / bits_per_unit(base),
        float(measures["gain_ratio"]),
        float(measures["gini_index"]),
        *(summary.by_class(side) for side in (*cuts.sides[0], counts.unknown[0])),
    )
