"""Every reported measure of a split, from its table of class counts."""

import numpy as np

from infogain.arrays import Array
from infogain.kernels.impurity import (
    add_exactly,
    entropy_of,
    entropy_term,
    gini_of,
    remainder,
    weight_of,
)
from infogain.kernels.jit import Kernel, helper, inline

MEASURES = np.dtype(
    [
        (name, np.float64)
        for name in (
            "gain",  # known_share · known_gain (Zhou, equation 4.12)
            "split_information",  # unknown rows are one more branch
            "gain_ratio",
            "symmetrical_uncertainty",
            "conditional_entropy",  # this and the next two cover the rows in the branches
            "known_gain",
            "gini_index",
            "gini_gain",  # known_share · the fall in Gini on the rows in the branches
            "known_share",  # the share of rows in the branches: 1 if missing is a branch
            "missing_share",
            "missing_gain",  # what being missing or not tells about the class
        )
    ]
)


@inline
def _fall(before: float, after: float) -> float:
    """The fall in impurity; what is only rounding, of either sign, is exactly 0."""
    return before - after if before - after > 2e-15 * before else 0.0


@inline
def _ratio(part: float, whole: float) -> float:
    return min(part / whole, 1.0) if whole > 0.0 else 0.0


@helper
def _branch_sums(cells: Array, starts: Array, weight: float) -> tuple[float, float, float]:
    """Σ weight·Ent, Σ weight·Gini and the split information, over the branches."""
    entropy = entropy_lost = gini = gini_lost = split = split_lost = 0.0
    for branch in range(starts.size - 1):
        counts = cells[starts[branch] : starts[branch + 1]]
        size = weight_of(counts)
        entropy, entropy_lost = add_exactly(entropy, entropy_lost, size * entropy_of(counts))
        gini, gini_lost = add_exactly(gini, gini_lost, size * gini_of(counts))
        split, split_lost = add_exactly(split, split_lost, entropy_term(size / weight))
    return entropy + entropy_lost, gini + gini_lost, split + split_lost


@Kernel
def measure_splits(
    cells: Array, starts: Array, missing: Array, classes: Array, separate: bool, known: Array,
    out: Array,
) -> None:  # fmt: skip
    """Fill `out[i]` from the branches `cells[i, starts[b]:starts[b + 1]]` and `missing[i]`.

    A branch may leave out its empty classes. `classes` counts all rows; `known` is scratch.
    """
    class_entropy, class_gini = entropy_of(classes), gini_of(classes)
    for i in range(out.size):
        known_weight, missing_weight = weight_of(cells[i]), weight_of(missing[i])
        weight = known_weight + missing_weight
        entropy, gini, split = _branch_sums(cells[i], starts, weight)
        covered, known_entropy, known_gini, missing_gain = weight, class_entropy, class_gini, 0.0
        if missing_weight > 0.0:
            for k in range(classes.size):
                known[k] = remainder(classes[k], missing[i, k])
            missing_cost = missing_weight * entropy_of(missing[i])
            known_cost = known_weight * entropy_of(known)
            missing_gain = _fall(class_entropy, (known_cost + missing_cost) / weight)
            split += entropy_term(missing_weight / weight)
            if separate:
                entropy += missing_cost
                gini += missing_weight * gini_of(missing[i])
            else:
                covered, known_entropy, known_gini = known_weight, entropy_of(known), gini_of(known)
        if covered > 0.0:
            entropy, gini = entropy / covered, gini / covered
        known_gain = _fall(known_entropy, entropy)
        gain = min(covered / weight * known_gain, class_entropy)

        result = out[i]
        result["gain"] = gain
        result["split_information"] = split
        result["gain_ratio"] = _ratio(gain, split)
        result["symmetrical_uncertainty"] = _ratio(2 * gain, class_entropy + split)
        result["conditional_entropy"] = entropy if known_gain > 0.0 else known_entropy
        result["known_gain"] = known_gain
        result["gini_index"] = gini
        result["gini_gain"] = covered / weight * _fall(known_gini, gini)
        result["known_share"] = covered / weight
        result["missing_share"] = missing_weight / weight
        result["missing_gain"] = missing_gain
