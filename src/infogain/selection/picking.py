"""Picking features one at a time, each for what it adds to those before it."""

from dataclasses import dataclass

import numpy as np

from infogain.arrays import Array
from infogain.data.dataset import Dataset
from infogain.kernels.impurity import TIE
from infogain.selection.tables import DenseTable, SparseTable, added_gains
from infogain.threads import Workers

JMI, MRMR = "jmi", "mrmr"


@dataclass(frozen=True)
class Picks:
    """All refer to the dataset's features, in their order."""

    order: Array  # the places of those picked, first pick first
    scores: Array
    identifiers: Array


def pick(dataset: Dataset, count: int, method: str, threads: int | None) -> Picks:
    """The greatest gain first. Then, with S for the features picked so far, the greatest

    jmi   Σ I(X; Y | s) over s in S (Yang and Moody, 1999)
    mrmr  I(X; Y) − the mean of I(X; s) over s in S (Peng, Long and Ding, 2005)
    """
    labels, names = dataset.labels, dataset.features
    with Workers(threads, len(labels) * len(names)) as workers:
        sparse = dataset.table.sparse is not None
        table = (
            SparseTable(dataset, names, None, workers) if sparse else DenseTable(dataset, workers)
        )
        merits = gains = table.gains(labels)
        order: list[int] = []
        is_free, summed = ~table.identifiers, np.zeros(len(names))
        while len(order) < count and is_free.any():
            if order and method == JMI:
                merits = summed = summed + added_gains(table, table.codes(order[-1]), labels)
            elif order:
                summed += table.gains(table.codes(order[-1]).as_classes(labels))
                merits = gains - summed / len(order)
            # A constant column repeats nothing, which mRMR would take for a merit.
            varying = is_free & ~table.constant
            merits = np.where(varying if varying.any() else is_free, merits, -np.inf)
            order.append(int((merits >= merits.max() - TIE).argmax()))
            is_free[order[-1]] = False
    return Picks(np.array(order, np.intp), gains, table.identifiers)
