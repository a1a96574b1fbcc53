"""The first pass: the classes, the weights and each column's kind, by the rules of `data`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from infogain import limits
from infogain.arrays import Array
from infogain.data.columns import CATEGORICAL, CategoricalColumn, Column, NumericColumn
from infogain.data.dataset import Summary, check_counted, check_features, counted_rows, of_kind
from infogain.data.identifiers import has_identifier_header, sizes_mark_identifier
from infogain.data.labels import WeightError, check_classes, share_scale
from infogain.data.roles import Request, Roles, is_name
from infogain.data.tables import Table
from infogain.errors import InputError
from infogain.stream.blocks import Blocks, Pass, add, unchanged
from infogain.stream.findings import Categories, Findings, Numbers
from infogain.stream.memory import Memory

_LEAST_SAMPLE, _MOST_SAMPLE = 64, 1 << 16


@dataclass(frozen=True)
class Survey:
    roles: Roles
    summary: Summary
    classes: Categories
    weight_scale: float | None  # None if every row counts once
    features: Mapping[str, Findings]  # in tie order

    @classmethod
    def of(cls, blocks: Blocks, request: Request, memory: Memory) -> Self:
        for argument, given in (("target", request.target), ("weights", request.weights)):
            if given is not None and not is_name(given):
                raise InputError(
                    f"this table is read in blocks, so {argument} must name one of its columns"
                )
        roles = request.roles(blocks.header)
        target = str(roles.target)
        check_features(roles, target)
        room = min(max(memory.counted_cells // len(roles.features), _LEAST_SAMPLE), _MOST_SAMPLE)
        tally = _look_at(blocks, roles, room)
        if tally is None:
            raise InputError("data is empty: it has 0 rows")
        if tally.bad_weight:
            raise WeightError(*tally.bad_weight)
        check_counted(target, tally.n_rows, tally.unlabelled, tally.n_counted)
        scale = tally.weights.scale(tally.n_counted)
        classes, *features = (_settled(found, scale, tally.weights) for found in tally.columns)
        assert isinstance(classes, Categories)
        _check_classes(classes, tally.numeric_target and roles.kind_of(target) != CATEGORICAL)
        summary = Summary(
            target, classes.values, classes.sizes, tally.n_counted, tally.unlabelled,
            weighted=scale is not None, notes=blocks.notes, conventions=blocks.conventions,
            whole_weights=scale is None or (scale == 1 and tally.weights.whole),
            lightest=1.0 if scale is None else scale * tally.weights.least,
        )  # fmt: skip
        by_name = {
            name: found or _without_values(name, is_text)
            for name, found, is_text in zip(roles.features, features, tally.is_text, strict=True)
        }
        return cls(roles, summary, classes, scale, by_name)

    @property
    def too_varied(self) -> list[str]:
        """The categorical features whose values are past the limit."""
        features = self.features.values()
        return [found.name for found in features if not getattr(found, "complete", True)]

    def is_identifier(self, name: str) -> bool:
        found = self.features[name]
        if not self.roles.may_be_identifier(name):
            return False
        if isinstance(found, Numbers):
            return found.numbered
        if not found.complete:
            return has_identifier_header(name)
        return sizes_mark_identifier(name, found.values, found.sizes)


def _look_at(blocks: Blocks, roles: Roles, room: int) -> "_Tally | None":
    """Of floats only a sample is needed, so most parts leave them unread if it serves."""
    work = Pass([*role_names(roles), *roles.features], unchanged, partial(_Tally.of, roles, room))
    floats = {
        name
        for name in set(blocks.floats) - set(role_names(roles))
        if roles.kind_of(name) != CATEGORICAL and not has_identifier_header(name)
    }
    tally: _Tally | None = blocks.total(replace(work, sampled=floats), "surveying")
    if tally is None or tally.bad_weight or not tally.has_unread:
        return tally
    samples = (f for n, f in zip(roles.features, tally.columns[1:], strict=True) if n in floats)
    if all(isinstance(found, Numbers) and found.stands_for(tally.n_counted) for found in samples):
        return tally
    return blocks.total(work, "surveying")


def role_names(roles: Roles) -> list[str]:
    return [name for name in dict.fromkeys((roles.target, roles.weights)) if name is not None]


@dataclass(frozen=True)
class Counted:
    """The rows of one block that have a label and weigh something."""

    table: Table
    roles: Roles
    kept: Array | None
    target: Column
    weights: Array
    unlabelled: int

    @classmethod
    def of(cls, table: Table, roles: Roles) -> Self:
        target = table.column(str(roles.target))
        weighing = None if roles.weights is None else table.column(roles.weights)
        kept, weights, unlabelled = counted_rows(target, weighing)
        target = target if kept is None else target.take(kept)
        return cls(table, roles, kept, target, weights, unlabelled)

    def column(self, name: str) -> Column:
        column = self.table.column(name)
        column = column if self.kept is None else column.take(self.kept)
        return of_kind(column, self.roles.kind_of(name))


@dataclass(frozen=True)
class _Weights:
    least: float = math.inf
    greatest: float = 0.0
    total: float = 0.0
    whole: bool = True

    @classmethod
    def of(cls, weights: Array) -> Self:
        if not weights.size:
            return cls()
        whole = bool((weights == np.floor(weights)).all())
        return cls(weights.min(), weights.max(), float(weights.sum()), whole)

    def __add__(self, other: Self) -> Self:
        ends = min(self.least, other.least), max(self.greatest, other.greatest)
        return type(self)(*ends, self.total + other.total, self.whole and other.whole)

    def scale(self, n_rows: int) -> float | None:
        return share_scale(self.least, self.greatest, self.total, n_rows) if self.total else None


@dataclass(frozen=True)
class _Tally:
    n_rows: int
    bad_weight: tuple[int, str] | None = None  # Only the sum knows the row's number in the table.
    unlabelled: int = 0
    n_counted: int = 0
    weights: _Weights = field(default_factory=_Weights)
    numeric_target: bool = False
    columns: tuple[Findings | None, ...] = ()  # the target, then the features; None without values
    is_text: tuple[bool, ...] = ()  # the kind of a feature that turns out to have no values
    has_unread: bool = False

    @classmethod
    def of(cls, roles: Roles, room: int, table: Table) -> Self:
        try:
            rows = Counted.of(table, roles)
        except WeightError as error:
            return cls(table.n_rows, error.args)
        findings: list[Findings | None] = [
            Categories.of(rows.target.as_categorical(), rows.weights)
        ]
        is_text = []
        for name in roles.features:
            column = rows.column(name) if name in table.header.positions else None
            is_text.append(isinstance(column, CategoricalColumn))
            if isinstance(column, NumericColumn):
                findings.append(Numbers.of(column, room))
            else:
                findings.append(None if column is None else Categories.of(column, rows.weights))
        n_counted = len(rows.target)
        return cls(
            table.n_rows, None, rows.unlabelled, n_counted, _Weights.of(rows.weights),
            n_counted > 0 and isinstance(rows.target, NumericColumn), (*findings,), (*is_text,),
            has_unread=not table.header.positions.keys() >= set(roles.features),
        )  # fmt: skip

    def __add__(self, other: Self) -> Self:
        if self.bad_weight:
            return self
        if other.bad_weight:
            row, found = other.bad_weight
            return replace(self, bad_weight=(self.n_rows + row, found))
        return type(self)(
            self.n_rows + other.n_rows, None, self.unlabelled + other.unlabelled,
            self.n_counted + other.n_counted, self.weights + other.weights,
            self.numeric_target or other.numeric_target, add(self.columns, other.columns),
            self.is_text, self.has_unread or other.has_unread,
        )  # fmt: skip


def _settled(found: Findings | None, scale: float | None, weights: _Weights) -> Findings | None:
    """Categories in tie order, with their weights as counts."""
    if not isinstance(found, Categories):
        return found
    sizes = found.sizes * (scale or 1)
    if scale is None and weights.total:
        sizes = np.rint(sizes / weights.least)
    return replace(found, sizes=sizes).in_tie_order()


def _without_values(name: str, is_text: bool) -> Findings:
    if is_text:
        return Categories(name, np.empty(0, object), np.empty(0), None, complete=True)
    nothing = NumericColumn(name, np.full(1, np.nan))
    return Numbers(nothing, nothing, 1, 1, numbered=False)


def _check_classes(classes: Categories, numeric: bool) -> None:
    column = CategoricalColumn(classes.name, np.empty(0, np.int32), classes.values)
    check_classes(column, numeric=numeric, weight=classes.sizes.sum() if classes.complete else 1e9)
    if not classes.complete:
        raise InputError(
            f"{classes.name} has more than {limits.MAX_STREAMED_VALUES:,} classes; the limit is "
            f"{limits.MAX_CLASSES:,}"
        )
