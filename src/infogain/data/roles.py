"""Which column is the target, which the weights, and which are features. Names only, no rows."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from infogain.data.columns import CATEGORICAL, NUMERIC
from infogain.data.tables import Header
from infogain.errors import InputError, unknown_name
from infogain.files import Source
from infogain.files.pandas_index import is_unnamed_index
from infogain.files.source import match_names

Names = Iterable[str | int] | str | None

ALL = "all"
_USUAL_TARGETS = {"class", "label", "target", "类别", "标签"}


@dataclass(frozen=True)
class Roles:
    target: str | None  # None if the labels came apart from the table; likewise the weights
    weights: str | None
    features: list[str]  # in tie order
    kinds: Mapping[str, str]  # the columns named in categorical= or numeric=
    all_categorical: bool

    def kind_of(self, name: str) -> str | None:
        """The kind that the user asks for, if any."""
        return self.kinds.get(name, CATEGORICAL if self.all_categorical else None)

    def may_be_identifier(self, name: str) -> bool:
        return name not in self.kinds and self.features != [name]


@dataclass(frozen=True)
class Request:
    """What the caller says about the columns. `target` and `weights` are names or values."""

    target: Any = None
    features: Names = None
    ignore: Names = None
    categorical: Names = None
    numeric: Names = None
    weights: Any = None

    def __post_init__(self) -> None:
        for argument in ("features", "ignore", "categorical", "numeric"):
            if (names := getattr(self, argument)) is not None:
                object.__setattr__(self, argument, (names,) if is_name(names) else tuple(names))

    def inform(self, source: Source) -> Source:
        """Tell a file's reader how its columns will be used."""
        used = None
        if self.features is not None and self.target is not None:
            roles = [role for role in (self.target, self.weights) if is_name(role)]
            used = (*self.features, *roles)
        options = replace(
            source.options,
            categorical=tuple(self.categorical or ()),
            numeric=tuple(self.numeric or ()),
            ignore=tuple(self.ignore or ()),
            only=used,
        )
        if self.target is None or is_name(self.target):
            options = replace(options, target=self._target_among)
        return replace(source, options=options)

    def _target_among(self, names: Sequence[str]) -> str | None:
        try:
            return self.roles(Header(names, any_case=True)).target
        except InputError:
            return None  # It is raised again once the table is read.

    def roles(self, header: Header) -> Roles:
        weights = find_name(self.weights, header) if is_name(self.weights) else None
        ignored = set(_find_names(self.ignore, header))
        index = {*header.index, *filter(is_unnamed_index, header.names)}
        target = None
        if is_name(self.target):
            target = find_name(self.target, header)
        elif self.target is None:
            target = _default_target(header, ignored | index | {weights})

        features = header.names if self.features is None else _find_names(self.features, header)
        if self.features is not None and target in features:
            raise InputError(f"{target!r} is the target, so it cannot also be a feature")
        unused = ignored | {target, weights} | (index if self.features is None else set())
        all_categorical = self.categorical == (ALL,)
        kinds = dict.fromkeys(_find_names(self.numeric, header), NUMERIC)
        for name in _find_names(None if all_categorical else self.categorical, header):
            if kinds.setdefault(name, CATEGORICAL) == NUMERIC:
                raise InputError(f"{name!r} is named as both categorical and numeric")
        return Roles(
            target, weights, [n for n in features if n not in unused], kinds, all_categorical
        )


def is_name(value: object) -> bool:
    return isinstance(value, str | Integral)


def find_name(name: str | int, header: Header) -> str:
    """The column that a name, or else a position, stands for."""
    if str(name) in header.positions:
        return str(name)
    if isinstance(name, bool | np.bool_):
        raise InputError("columns are chosen by name or by position, not by True and False")
    if isinstance(name, Integral) and -len(header.names) <= int(name) < len(header.names):
        return header.names[name]
    if header.any_case and (matched := match_names([str(name)], header.names)):
        return matched.pop()
    for whole in header.names if header.any_case else ():
        if str(name) in map(str.strip, re.split("[,，]", whole)):
            raise InputError(
                f"no column named {name!r}; a name with a comma needs double quotes of its own, "
                f"as in '\"{whole}\"'"
            )
    raise unknown_name("column", name, header.names)


def _find_names(names: Names, header: Header) -> list[str]:
    return list(dict.fromkeys(find_name(name, header) for name in names or ()))


def _default_target(header: Header, taken: set[str | None]) -> str:
    if not header.named:
        raise InputError("an array has no named columns, so target is needed: pass the labels")
    names = [name for name in header.names if name not in taken]
    if not names:
        raise InputError("data has no column left to be the target")
    usual = [name for name in names if name.casefold() in _USUAL_TARGETS]
    if usual and names[-1] not in usual:
        raise InputError(
            f"the target could be {usual[0]!r} or the last column, {names[-1]!r}: "
            "say which with target= (--target)"
        )
    return names[-1]
