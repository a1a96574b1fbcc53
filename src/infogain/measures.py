"""The measures of one feature, or of the labels alone, as plain floats.

Features and labels are lists, arrays or Series. The keywords mean the same throughout:

weights  a count for each row: weight k equals k copies of it
base     of the logarithm; 2 gives bits
kind     "categorical" splits by value, "numeric" at the best threshold; None goes by the values
missing  "discount" scales the gain on the known rows by their share; "separate" makes missing
         a value of its own
"""

import math
from numbers import Real
from typing import Any

import numpy as np

from infogain.data.categories import as_numbers
from infogain.data.cells import to_column
from infogain.data.columns import CATEGORICAL, NUMERIC, CategoricalColumn, Column
from infogain.data.dataset import Summary, label_rows
from infogain.data.labels import Labels
from infogain.data.scales import all_whole
from infogain.errors import InputError, check_choice
from infogain.kernels.impurity import entropy_of, gini_of
from infogain.splits.measuring import DISCOUNT, check_missing
from infogain.splits.scores import LEAST_ROWS_PER_CODE, MOST_CODES, NumericScores
from infogain.splits.scoring import score_categories

_GLANCE = 1000


def entropy(labels: Any, *, weights: Any = None, base: float = 2) -> float:
    """H(D), the entropy of the labels."""
    return float(entropy_of(_class_totals(labels, weights))) / bits_per_unit(base)


def gini(labels: Any, *, weights: Any = None) -> float:
    """Gini(D), the chance that two rows drawn at random differ in class."""
    return float(gini_of(_class_totals(labels, weights)))


def conditional_entropy(
    feature: Any, labels: Any, *, weights: Any = None, base: float = 2, kind: str | None = None,
    missing: str = DISCOUNT,
) -> float:  # fmt: skip
    """H(D|A), the entropy left once the feature is known. "discount" covers the known rows."""
    bits = _measure("conditional_entropy", feature, labels, weights, kind, missing)
    return bits / bits_per_unit(base)


def information_gain(
    feature: Any, labels: Any, *, weights: Any = None, base: float = 2, kind: str | None = None,
    missing: str = DISCOUNT,
) -> float:  # fmt: skip
    """g(D,A) = H(D) − H(D|A), what the feature tells about the class."""
    return _measure("gain", feature, labels, weights, kind, missing) / bits_per_unit(base)


def split_information(
    feature: Any, labels: Any = None, *, weights: Any = None, base: float = 2,
    kind: str | None = None, missing: str = DISCOUNT,
) -> float:  # fmt: skip
    """The entropy of the branch sizes, with the rows that lack a value as one more branch.

    A feature that is cut needs the labels, which decide where.
    """
    if labels is None:
        feature = to_column("feature", feature)
        if not len(feature):
            raise InputError("feature is empty: it has 0 rows")
        labels = np.zeros(len(feature), bool)
        if _with_kind(*pair_up(feature, labels, weights)[:2], kind).kind == NUMERIC:
            raise InputError(
                "feature is numeric, and its cut depends on the labels: pass them too, "
                'or kind="categorical"'
            )
    bits = _measure("split_information", feature, labels, weights, kind, missing)
    return bits / bits_per_unit(base)


def gain_ratio(
    feature: Any, labels: Any, *, weights: Any = None, base: float = 2, kind: str | None = None,
    missing: str = DISCOUNT,
) -> float:  # fmt: skip
    """The gain over the split information, or 0 if there is only one branch. No base changes it."""
    bits_per_unit(base)
    return _measure("gain_ratio", feature, labels, weights, kind, missing)


def symmetrical_uncertainty(
    feature: Any, labels: Any, *, weights: Any = None, base: float = 2, kind: str | None = None,
    missing: str = DISCOUNT,
) -> float:  # fmt: skip
    """2·gain / (H(D) + split information), between 0 and 1. No base changes it."""
    bits_per_unit(base)
    return _measure("symmetrical_uncertainty", feature, labels, weights, kind, missing)


def gini_index(
    feature: Any, labels: Any, *, weights: Any = None, kind: str | None = None,
    missing: str = DISCOUNT,
) -> float:  # fmt: skip
    """The branches' weighted Gini; lower is better. "discount" covers the known rows.

    A numeric feature is cut where the index is least.
    """
    return _measure("gini_index", feature, labels, weights, kind, missing)


def bits_per_unit(base: float) -> float:
    if not isinstance(base, Real) or not 1 < base < math.inf:
        raise InputError(f"base must be a number above 1, not {base!r}")
    return math.log2(base)


def pair_up(feature: Any, labels: Any, weights: Any) -> tuple[Column, Labels, Summary]:
    """One feature and its labels, on the rows that count."""
    column, target = to_column("feature", feature), to_column("labels", labels)
    if len(column) != len(target):
        raise InputError(f"feature has {len(column)} rows, but labels has {len(target)}")
    coded, summary, kept = label_rows(target, _weights_for(target, weights))
    return column if kept is None else column.take(kept), coded, summary


def _weights_for(target: Column, weights: Any) -> Column | None:
    if weights is None:
        return None
    column = to_column("weights", weights)
    if len(column) != len(target):
        raise InputError(f"labels has {len(target)} rows, but weights has {len(column)}")
    return column


def _class_totals(labels: Any, weights: Any) -> Any:
    target = to_column("labels", labels)
    return label_rows(target, _weights_for(target, weights))[0].totals


def _measure(
    name: str, feature: Any, labels: Any, weights: Any, kind: str | None, missing: str
) -> float:
    check_missing(missing)
    column, coded, _ = pair_up(feature, labels, weights)
    column = _with_kind(column, coded, kind)
    if isinstance(column, CategoricalColumn):
        return float(score_categories(column, coded, missing).measures[name][0])
    return float(NumericScores.of_columns([column], coded, missing, [False]).measures[name][0])


def _with_kind(column: Column, labels: Labels, kind: str | None) -> Column:
    """The column as the kind asked for, or else as the kind that its values suggest."""
    if kind is not None:
        check_choice("kind", kind, (CATEGORICAL, NUMERIC))
        return as_numbers(column) if kind == NUMERIC else column.as_categorical()
    if isinstance(column, CategoricalColumn):
        return column
    known = ~column.is_missing()
    # A glance at the first rows settles most columns without a pass over the rest.
    for rows in (slice(_GLANCE), slice(None)):
        if column.cells.dtype.kind == "f" and not all_whole(column.cells[rows][known[rows]]):
            return column
    if column.scale.dtype.kind in "Mm":
        return column
    by_value = column.as_categorical().tidied()
    n_values = len(by_value.categories)
    weight = labels.weights[known].sum() if labels.weights.size else np.count_nonzero(known)
    if n_values <= 2 or n_values <= min(MOST_CODES, weight / LEAST_ROWS_PER_CODE):
        return by_value
    raise InputError(
        f"feature holds {n_values} different whole numbers in {weight:g} rows, which could be "
        'measurements or codes: pass kind="numeric" or kind="categorical"'
    )
