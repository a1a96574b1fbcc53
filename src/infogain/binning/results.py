"""The bins of a table's features, with their class counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from infogain.arrays import Array
from infogain.binning.applying import categories_of, intervals_of
from infogain.binning.evidence import weigh_evidence
from infogain.binning.mdl import MdlRule
from infogain.data.cells import to_column
from infogain.data.columns import NUMERIC, NumericColumn
from infogain.data.dataset import Summary
from infogain.data.labels import Labels
from infogain.data.scales import Threshold, scalar
from infogain.errors import InputError, UnknownFeatureError, unknown_name

if TYPE_CHECKING:
    from infogain.plots.picture import Picture


@dataclass(frozen=True)
class Bin:
    """The interval (lower, upper] with None for an open end, a category, or the missing values."""

    lower: Threshold | None
    upper: Threshold | None
    category: Any
    missing: bool
    counts: dict[Any, float]  # of each class
    woe: float | None
    iv: float | None

    @property
    def rows(self) -> float:
        return sum(self.counts.values())


class _Shown:
    def render(self, format: str = "table", *, lang: str | None = None, digits: int = 3) -> str:
        """The bins as "table", "markdown", "html", "csv" or "json"."""
        from infogain.render.bins import render_bins

        return render_bins(self._as_binning(), format, lang=lang, digits=digits)

    def to_polars(self) -> pl.DataFrame:
        """A row for each bin."""
        from infogain.render.bins import bins_frame

        return bins_frame(self._as_binning())

    def to_pandas(self) -> Any:
        """A row for each bin."""
        import pandas as pd

        return pd.DataFrame({column.name: column.to_numpy() for column in self.to_polars()})

    def plot(
        self, top: int | None = None, *, lang: str | None = None, digits: int = 3
    ) -> "Picture":
        """The best features that were cut, by default six; if none was, the best of any kind."""
        from infogain.plots.bins import plot_bins

        return plot_bins(list(self._as_binning()), top, lang, digits)

    def __repr__(self) -> str:
        return self.render().rstrip()

    def _repr_html_(self) -> str:
        return self.render("html")

    def _as_binning(self) -> "Binning":
        raise NotImplementedError


@dataclass(frozen=True, eq=False, repr=False)
class FeatureBins(_Shown):
    """One feature's bins. Iterating gives each `Bin`, the missing values last."""

    feature: str
    kind: str
    identifier: bool
    gain: float  # in bits, with the missing values as a bin
    cuts: list[Threshold]
    neighbours: Array  # the two values between which each cut lies
    categories: Array
    counts: Array  # [bin, class]
    has_missing: bool
    summary: Summary
    rule: MdlRule
    event: int | None  # the positive class's place in `summary.classes`
    source: tuple[NumericColumn, Labels] | None  # what was cut, for `plot`

    @property
    def woe(self) -> Array | None:
        """Each bin's weight of evidence; None unless there are two classes."""
        return None if self.event is None else weigh_evidence(self.counts, self.event)[0]

    @cached_property
    def iv(self) -> float | None:
        """The information value; None unless there are two classes."""
        if self.event is None:
            return None
        return float(weigh_evidence(self.counts, self.event)[1].sum())

    def codes_of(self, values: Any) -> Array:
        """Each value's bin, from 0. Missing values and new categories get the next number."""
        places = self._places(values)
        n_known = len(self.cuts) + 1 if self.kind == NUMERIC else len(self.categories)
        return np.where(places < 0, n_known, places)

    def woe_of(self, values: Any) -> Array:
        """The weight of evidence of each value's bin; 0, no evidence, if it has none."""
        if (woe := self.woe) is None:
            raise InputError("weights of evidence need a target with two classes")
        known, missing = (woe[:-1], woe[-1]) if self.has_missing else (woe, 0.0)
        # The places of missing values and of new categories count from the end.
        return np.array([*known, missing, 0.0]).take(self._places(values))

    def _places(self, values: Any) -> Array:
        column = to_column(self.feature, values)
        if self.kind == NUMERIC and len(self) > self.has_missing:
            return intervals_of(column, self.cuts)
        return categories_of(column, self.categories)

    def __len__(self) -> int:
        return len(self.counts)

    def __iter__(self) -> Iterator[Bin]:
        ends = [None, *self.cuts, None]
        evidence = None if self.event is None else weigh_evidence(self.counts, self.event)
        for i, counts in enumerate(self.counts):
            missing = self.has_missing and i == len(self) - 1
            is_interval = self.kind == NUMERIC and not missing
            lower, upper = ends[i : i + 2] if is_interval else (None, None)
            category = None if is_interval or missing else scalar(self.categories[i])
            woe, iv = (float(figures[i]) for figures in evidence) if evidence else (None, None)
            yield Bin(lower, upper, category, missing, self.summary.by_class(counts), woe, iv)

    def to_dict(self) -> dict[str, Any]:
        names = ("feature", "kind", "identifier", "gain", "iv", "cuts")
        bins = [vars(one) | {"rows": one.rows, "counts": [*one.counts.values()]} for one in self]
        return {name: getattr(self, name) for name in names} | {"bins": bins}

    def _as_binning(self) -> "Binning":
        return Binning([self], self.summary, self.rule, self.event)


class Binning(_Shown):
    """Each feature's bins, by falling gain and identifiers last. Index it by name or by place."""

    def __init__(
        self, features: Sequence[FeatureBins], summary: Summary, rule: MdlRule, event: int | None
    ) -> None:
        self._features = list(features)
        self._by_name = {bins.feature: bins for bins in features}
        self.summary, self.rule, self.event = summary, rule, event

    def without_rows(self) -> "Binning":
        """What a saved model may hold: no training values, and no identifiers."""
        features = [replace(bins, source=None) for bins in self if not bins.identifier]
        return Binning(features, self.summary, self.rule, self.event)

    @property
    def features(self) -> list[str]:
        return list(self._by_name)

    @property
    def positive(self) -> Any:
        """The class that counts as the event; None unless there are two."""
        return None if self.event is None else scalar(self.summary.classes[self.event])

    def __len__(self) -> int:
        return len(self._features)

    def __iter__(self) -> Iterator[FeatureBins]:
        return iter(self._features)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, key: str | int) -> FeatureBins:
        if isinstance(key, int | np.integer):
            return self._features[key]
        if key not in self._by_name:
            raise UnknownFeatureError(*unknown_name("feature", key, self._by_name).args)
        return self._by_name[key]

    def to_dict(self) -> dict[str, Any]:
        """What `infogain bin --format json` prints. A bin's `counts` follow `classes`."""
        summary = self.summary
        classes = summary.by_class(summary.totals)
        return {
            "target": summary.target,
            "rows": summary.rows,
            "classes": [{"class": name, "count": n} for name, n in classes.items()],
            "unlabelled_rows": summary.unlabelled,
            "positive": self.positive,
            **vars(self.rule),
            "features": [bins.to_dict() for bins in self],
        }

    def _as_binning(self) -> "Binning":
        return self
