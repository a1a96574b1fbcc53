"""Why one row got its class."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from infogain.data.categories import UNSEEN
from infogain.data.cells import is_instance
from infogain.data.scales import scalar
from infogain.data.tables import Table
from infogain.errors import InputError
from infogain.tree.branches import Branch, branches, root

if TYPE_CHECKING:
    from infogain.tree.model import Tree

# What the row does at a node.
GOES_ON, LEAF, MISSING, NEVER_SEEN, NO_BRANCH = "goes_on", "leaf", "missing", "unseen", "empty"


@dataclass(frozen=True)
class Step:
    """A node that the row reaches, by `branch`, with this `share` of its weight."""

    branch: Branch
    share: float
    outcome: str


@dataclass(frozen=True, repr=False)
class RowPath:
    """What `Tree.path` returns. Printing it tells the story."""

    target: str
    label: Any
    probabilities: dict[Any, float]
    values: dict[str, Any]  # the row's, of the features tested on its way; None if missing
    steps: list[Step]  # from the root; they fork where a value is missing

    def render(self, lang: str | None = None) -> str:
        from infogain.render.trees.paths import path_text

        return path_text(self, lang)

    def __repr__(self) -> str:
        return self.render().rstrip()


def find_path(tree: "Tree", row: Any) -> RowPath:
    table = tree.match(_as_rows(row))
    if table.n_rows != 1:
        raise InputError(f"path follows one row, but was given {table.n_rows}")
    ending = tree.predictor.collect(table, np.ones((1, 1)))[:, 0]
    reaching = tree.nodes.sum_subtrees(ending)
    steps, values, cells, waiting = [], {}, {}, [root(tree)]
    while waiting:
        branch, outcome = waiting.pop(), LEAF
        if feature := branch.tests:
            if feature.name not in values:
                values[feature.name] = _value(table, feature.name)
                [cells[feature.name]] = feature.encode(table.column(feature.name))
            cell = cells[feature.name]
            stop = NEVER_SEEN if cell == UNSEEN else NO_BRANCH
            outcome = MISSING if np.isnan(cell) else stop if ending[branch.node] else GOES_ON
        steps.append(Step(branch, float(reaching[branch.node]), outcome))
        waiting += [b for b in branches(tree, branch.node)[::-1] if b.node and reaching[b.node]]
    shares = zip(map(scalar, tree.classes), tree.predict_proba(table)[0].tolist(), strict=True)
    return RowPath(tree.target, scalar(tree.predict(table)[0]), dict(shares), values, steps)


def _as_rows(row: Any) -> Any:
    if is_instance(row, "pandas", "Series"):
        return [row.to_dict()]
    if isinstance(row, tuple) and hasattr(row, "_asdict"):
        return [row._asdict()]
    if isinstance(row, Mapping):
        return row if all(map(np.ndim, row.values())) else [row]
    if isinstance(row, list | tuple) and row and (np.ndim(row[0]) or isinstance(row[0], Mapping)):
        return row
    return [row] if isinstance(row, list | tuple) or getattr(row, "ndim", 2) == 1 else row


def _value(table: Table, name: str) -> Any:
    column = table.column(name).as_categorical()
    return None if column.codes[0] < 0 else scalar(column.categories[column.codes[0]])
