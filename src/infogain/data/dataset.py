"""A table with its target: the rows that count, their labels and weights, and the features."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from infogain.arrays import Array
from infogain.data.categories import as_numbers
from infogain.data.cells import to_column
from infogain.data.columns import CATEGORICAL, NUMERIC, Column, NumericColumn
from infogain.data.identifiers import is_identifier
from infogain.data.labels import UNWEIGHTED, Labels, check_classes, check_weights, share_scale
from infogain.data.roles import Request, Roles, find_name
from infogain.data.scales import all_whole, scalar
from infogain.data.tables import Table, as_source, to_table
from infogain.errors import InputError
from infogain.files import Convention, Source

_MOST_SHUFFLED_ROWS = 1e15


@dataclass(frozen=True)
class Summary:
    """What every result says about the rows behind it."""

    target: str
    classes: Array  # in tie order
    totals: Array  # the weight of each class
    rows: int  # with a label and a positive weight
    unlabelled: int = 0
    weighted: bool = False
    whole_weights: bool = True
    notes: tuple[str, ...] = ()  # what was inferred in reading a file
    lightest: float = 1.0  # the least weight of a row
    conventions: Mapping[str, Convention] = field(default_factory=dict, repr=False)  # of a file

    @property
    def can_be_shuffled(self) -> bool:
        """Whether the weights count rows, and few enough for a float to tell each one."""
        return self.whole_weights and self.totals.sum() <= _MOST_SHUFFLED_ROWS

    def by_class(self, counts: Array) -> dict[Any, float]:
        """Counts under their classes' names; whole numbers unless the weights are fractional."""
        as_number = int if self.whole_weights else float
        return {scalar(c): as_number(n) for c, n in zip(self.classes, counts, strict=True)}


@dataclass(frozen=True)
class Dataset:
    table: Table
    roles: Roles
    labels: Labels
    summary: Summary
    kept: Array | None = field(default=None, repr=False)  # the table's rows in use, unless all are

    @property
    def features(self) -> list[str]:
        return self.roles.features

    @property
    def inputs(self) -> list[str]:
        """The table's columns but for the target and the weights, be they features or not."""
        roles = (self.roles.target, self.roles.weights)
        return [name for name in self.table.header.names if name not in roles]

    def column(self, name: str) -> Column:
        """Any column of the table, on the rows in use and of the kind asked for."""
        column = self.table.column(name)
        if self.kept is not None:
            column = column.take(self.kept)
        return of_kind(column, self.roles.kind_of(name))

    def with_features(self, names: list[str]) -> Self:
        return replace(self, roles=replace(self.roles, features=names))

    def with_only(self, feature: str | int) -> Self:
        """The dataset of one feature, which the user has named."""
        name = find_name(feature, self.table.header)
        if name not in self.features:
            roles = {self.roles.target: "the target", self.roles.weights: "the weights"}
            raise InputError(f"{name!r} is not a feature: it is {roles.get(name, 'left out')}")
        return self.with_features([name])

    def is_identifier(self, column: Column) -> bool:
        return self.roles.may_be_identifier(column.name) and is_identifier(column, self.labels)


def of_kind(column: Column, kind: str | None) -> Column:
    if kind == CATEGORICAL:
        return column.as_categorical()
    return as_numbers(column) if kind == NUMERIC else column


def check_features(roles: Roles, target: str) -> None:
    if not roles.features:
        raise InputError(f"there is no feature: {target!r} is the target, and no other is left")


def prepare(data: Any, request: Request, *, small_classes: bool = False) -> Dataset:
    """The dataset that `rank`, `explain` and `grow` work on.

    With `small_classes`, whole-number labels are classes however few rows each has.
    """
    if isinstance(data, Dataset):
        return data
    table = open_table(data, request)
    if not table.n_rows:
        raise InputError("data is empty: it has 0 rows")
    if _is_odd_name(request.target, table):
        request = replace(request, target=str(request.target))
    roles = request.roles(table.header)
    target, roles = _role_column(table, roles, roles.target, request.target, "target")
    weights = None
    if request.weights is not None:
        weights, roles = _role_column(table, roles, roles.weights, request.weights, "weights")
    check_features(roles, target.name)
    as_classes = roles.kind_of(target.name) == CATEGORICAL
    if small_classes and isinstance(target, NumericColumn):
        coded = target.as_categorical()
        target = coded if all_whole(coded.categories) else target
    labels, summary, kept = label_rows(target, weights, as_classes=as_classes, for_table=True)
    summary = replace(summary, notes=table.notes, conventions=table.conventions)
    return Dataset(table, roles, labels, summary, kept)


def _is_odd_name(target: Any, table: Table) -> bool:
    """pandas names columns by floats and tuples too."""
    may_be_name = isinstance(target, float) or (
        type(target) is tuple and len(target) != table.n_rows
    )
    return may_be_name and str(target) in table.header.positions


def open_table(data: Any, request: Request) -> Table:
    if (source := as_source(data)) is None:
        return to_table(data)
    table = to_table(request.inform(source))
    return replace(table, header=replace(table.header, any_case=isinstance(data, Source)))


def label_rows(
    target: Column, weights: Column | None, *, as_classes: bool = False, for_table: bool = False
) -> tuple[Labels, Summary, Array | None]:
    """Drop the rows that have no label or weigh nothing, and code the classes of the rest."""
    classes = target.as_categorical()
    kept, row_weights, unlabelled = counted_rows(classes, weights)
    if kept is not None:
        classes = classes.take(kept)
    check_counted(target.name, len(target), unlabelled, len(classes), for_table=for_table)
    if weights is not None:
        row_weights = _as_counts(row_weights)

    classes = classes.tidied()
    weight = float(row_weights.sum()) or len(classes)
    numeric = isinstance(target, NumericColumn) and not as_classes
    check_classes(classes, numeric=numeric, weight=weight if for_table else None)
    labels = Labels(classes.codes, len(classes.categories), row_weights)
    summary = Summary(
        target.name,
        classes.categories,
        labels.totals,
        rows=len(labels),
        unlabelled=unlabelled,
        weighted=bool(row_weights.size),
        lightest=float(row_weights.min()) if row_weights.size else 1.0,
        whole_weights=bool((row_weights == np.floor(row_weights)).all()),
    )
    return labels, summary, kept


def counted_rows(target: Column, weights: Column | None) -> tuple[Array | None, Array, int]:
    """The rows that count (None if all do), their weights, and how many have no label."""
    counted = ~target.is_missing()
    unlabelled = len(counted) - int(np.count_nonzero(counted))
    row_weights = UNWEIGHTED
    if weights is not None:
        row_weights = check_weights(weights)
        counted &= row_weights > 0
    if counted.all():
        return None, row_weights, unlabelled
    kept = np.flatnonzero(counted)
    return kept, row_weights if weights is None else row_weights[kept], unlabelled


def check_counted(
    target: str, n_rows: int, unlabelled: int, n_counted: int, *, for_table: bool = True
) -> None:
    if unlabelled == n_rows:
        advice = "; name the class's column in target= (--target)" if for_table else ""
        raise InputError(f"{target} is empty: it has {n_rows} rows, none with a label{advice}")
    if not n_counted:
        raise InputError("weights are zero for every row that has a label")


def _as_counts(weights: Array) -> Array:
    scale = share_scale(weights.min(), weights.max(), float(weights.sum()), len(weights))
    if scale is None:
        return UNWEIGHTED
    # Always a new array: results keep their labels, and the caller may change its own.
    return weights * max(scale, 1)


def _role_column(
    table: Table, roles: Roles, name: str | None, given: Any, argument: str
) -> tuple[Column, Roles]:
    """The target or the weights, from the table or beside it, and the roles that remain."""
    if name is not None:
        return table.column(name), roles
    column = to_column(argument, given)
    if len(column) != table.n_rows:
        raise InputError(f"data has {table.n_rows} rows, but {argument} has {len(column)}")
    own_name = getattr(given, "name", None)
    if own_name is None or str(own_name) == "":
        return column, roles
    column = replace(column, name=str(own_name))
    if column.name in roles.features and _same_values(column, table.column(column.name)):
        roles = replace(roles, features=[other for other in roles.features if other != column.name])
    return column, roles


def _same_values(first: Column, second: Column) -> bool:
    one, other = first.as_categorical().tidied(), second.as_categorical().tidied()
    code_in_one = {value: code for code, value in enumerate(one.categories.tolist())}
    translated = np.array(
        [*(code_in_one.get(value, -2) for value in other.categories.tolist()), -1]
    )
    return np.array_equal(one.codes, translated[other.codes])
