"""Weight of evidence and information value, for a target with two classes."""

from typing import Any

import numpy as np

from infogain.arrays import Array
from infogain.data.dataset import Summary
from infogain.data.scales import scalar
from infogain.errors import InputError, unknown_name
from infogain.kernels.impurity import TIE

# A bin that lacks a class would have an infinite weight, so its empty cell counts as this.
EMPTY_CELL = 0.5


def event_class(summary: Summary, positive: Any) -> int | None:
    """The code of the class `positive`, by default the rarer one; None unless there are two."""
    if len(summary.classes) != 2:
        if positive is not None:
            raise InputError(
                f"positive= (--positive) needs two classes, but {summary.target} has "
                f"{len(summary.classes)}"
            )
        return None
    classes = [scalar(name) for name in summary.classes]
    if positive is None:
        if np.ptp(summary.totals) <= TIE * summary.totals.sum():
            # The order of the rows must not flip every sign: 1 of 0 and 1, "yes" of "no" and "yes".
            return int(str(classes[1]) > str(classes[0]))
        return int(summary.totals.argmin())
    for spelled in (lambda name: name, _as_typed):
        matches = [code for code, name in enumerate(classes) if spelled(name) == spelled(positive)]
        if len(matches) == 1:
            return matches[0]
    raise unknown_name("class", positive, map(str, classes))


def _as_typed(name: Any) -> str:
    return str(name).casefold().removesuffix(".0")


def weigh_evidence(counts: Array, event: int) -> tuple[Array, Array]:
    """Each bin's ln(share of non-events / share of events), and its part of the IV."""

    totals = counts.sum(axis=0)
    # Half a row of a rare class could outweigh a small bin, and turn its evidence around.
    expected = np.minimum((counts / totals)[:, ::-1] * totals, 1)
    shares = np.where(counts > 0, counts, EMPTY_CELL * expected) / totals
    others, events = shares[:, 1 - event], shares[:, event]
    woe = np.log(others / events)
    return woe, (others - events) * woe + 0.0
