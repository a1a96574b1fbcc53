"""A ranking, and one feature's place in it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any, overload

import numpy as np
import polars as pl

from infogain.arrays import Array
from infogain.binning.mdl import MdlRule
from infogain.data.dataset import Summary
from infogain.data.scales import EXACT_IN_FLOAT, Threshold
from infogain.errors import InputError, UnknownFeatureError, unknown_name
from infogain.files.durations import duration_text
from infogain.kernels.impurity import ENTROPY, GINI, TIE, entropy_of, gini_of
from infogain.splits.ordering import best_first
from infogain.splits.scores import Scores

if TYPE_CHECKING:
    from infogain.plots.picture import Picture

# Each value of `by`, and the attribute that is greatest for the best feature.
ORDERS = {
    "gain": "gain",
    "gain_ratio": "gain_ratio",
    "gini": "gini_gain",
    "symmetrical_uncertainty": "symmetrical_uncertainty",
    "adjusted": "adjusted",
}
# The columns of a ranking as a table.
FIELDS = (
    "feature", "kind", "gain", "threshold", "gain_ratio", "gini_index", "symmetrical_uncertainty",
    "split_information", "conditional_entropy", "missing_share", "identifier", "chance", "adjusted",
    "p_value",
)  # fmt: skip
SIGNIFICANCE = 0.05
_READ_AHEAD = 8192


class _Measure:
    """An attribute of a `FeatureScore` that is one of the engine's measures."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, score: "FeatureScore | None", owner: type) -> float:
        return self if score is None else float(score.measures[self._name])  # type: ignore[return-value]


class FeatureScore:
    """One feature's scores, in bits. Each equals the function of its name, whatever `by` is.

    So the Gini index is taken where it is least, and all else where the gain is greatest.
    """

    gain = _Measure()
    gain_ratio = _Measure()
    gini_index = _Measure()
    gini_gain = _Measure()
    symmetrical_uncertainty = _Measure()
    split_information = _Measure()
    conditional_entropy = _Measure()
    missing_share = _Measure()
    missing_gain = _Measure()

    def __init__(self, ranking: "Ranking", index: int, batch: Scores, place: int) -> None:
        self._ranking, self.index, self.batch, self.place = ranking, index, batch, place
        self._criterion = GINI if ranking.by == "gini" else ENTROPY
        self.feature: str = batch.names[place]
        self.kind: str = batch.kind
        self.identifier = bool(batch.identifiers[place])
        self.measures = batch.measures[place]

    @cached_property
    def threshold(self) -> Threshold | None:
        """The best cut (by Gini, if the ranking is); None if the feature is not cut just once."""
        return self.batch.threshold(self.place, self._criterion)

    @property
    def cuts(self) -> list[Threshold]:
        """Every cut at which the feature was scored, ascending."""
        return self.batch.thresholds(self.place, self._criterion)

    @property
    def neighbours(self) -> Array | None:
        """The two values between which the threshold lies."""
        return self.batch.neighbours(self.place, self._criterion)

    @property
    def looks_coded(self) -> bool:
        """Whether numbers were cut that look like codes for categories."""
        return self.batch.looks_coded(self.place)

    @property
    def missing_tells_more(self) -> bool:
        """Whether being missing or not tells more about the class than the values do."""
        separate = self.measures["known_share"] == 1
        return self.missing_gain > self.gain - separate * self.missing_gain + TIE

    @property
    def chance(self) -> float | None:
        """The mean gain when the labels are shuffled. None for fractional weights."""
        return self._by_chance[0]

    @property
    def adjusted(self) -> float | None:
        """The gain beyond chance."""
        return None if self.chance is None else self.gain - self.chance

    @property
    def p_value(self) -> float | None:
        """How often shuffled labels would give as much gain."""
        return self._by_chance[1]

    @property
    def like_noise(self) -> bool:
        """Whether the gain cannot be told from that of shuffled labels."""
        return self.p_value is not None and self.p_value >= SIGNIFICANCE

    @cached_property
    def _by_chance(self) -> list[float | None]:
        figures = self._ranking.chance_figures([self.index])[:, 0]
        return [None if np.isnan(figure) else float(figure) for figure in figures]

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._ranking.fields}

    def __repr__(self) -> str:
        shown = ("feature", "kind", "gain", "threshold", "identifier")
        return f"FeatureScore({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"


class Ranking:
    """The features' scores, best first and identifiers last. Index it by name or by place."""

    def __init__(
        self, summary: Summary, features: Sequence[str], batches: Sequence[Scores], *, by: str,
        missing: str, unscored: Mapping[str, str] | None = None, rule: MdlRule | None = None,
        given: Sequence[str] = (), entropy_left: float | None = None,
    ) -> None:  # fmt: skip
        """`features` gives the order for ties, and `unscored` the reason for any left out.

        `rule` made the entropy bins, if any. `entropy_left` is the class's, once `given` are known.
        """
        self.rule, self.given, self.entropy_left = rule, list(given), entropy_left
        self.fields = (*FIELDS, "cuts") if rule or given else FIELDS
        self.summary, self.by, self.missing = summary, by, missing
        self.unscored = dict(unscored or {})
        self._features, self._batches = features, batches
        # A score's index counts through the batches.
        self._firsts = np.cumsum([0, *(len(batch.names) for batch in batches)])
        self._names = list(chain.from_iterable(batch.names for batch in batches))
        self._chance = np.full((2, len(self._names)), np.nan)
        if by == "adjusted" and not summary.can_be_shuffled:
            raise InputError(
                'by="adjusted" needs weights that are whole numbers, 1e15 at most in all'
            )
        self._order = self._best_first()

    @property
    def target(self) -> str:
        return self.summary.target

    @property
    def rows(self) -> int:
        """How many rows have a label and a positive weight."""
        return self.summary.rows

    @property
    def classes(self) -> dict[Any, float]:
        """Each class's count."""
        return self.summary.by_class(self.summary.totals)

    @property
    def entropy(self) -> float:
        """The entropy of the class, in bits."""
        return float(entropy_of(self.summary.totals))

    @property
    def gini(self) -> float:
        return float(gini_of(self.summary.totals))

    @property
    def features(self) -> list[str]:
        """The features' names, best first."""
        return [self._names[index] for index in self._order]

    def __len__(self) -> int:
        return len(self._names)

    def __iter__(self) -> Iterator[FeatureScore]:
        for first in range(0, len(self), _READ_AHEAD):
            yield from self[first : first + _READ_AHEAD]

    def __contains__(self, name: object) -> bool:
        return name in self._indices

    @overload
    def __getitem__(self, key: str | int) -> FeatureScore: ...
    @overload
    def __getitem__(self, key: slice) -> list[FeatureScore]: ...
    def __getitem__(self, key: str | int | slice) -> FeatureScore | list[FeatureScore]:
        if isinstance(key, slice):
            return self._scores(self._order[key])
        if not isinstance(key, str):
            return self._scores(self._order[[key]])[0]
        if key not in self._indices:
            raise UnknownFeatureError(*unknown_name("feature", key, self._names).args)
        return self._scores(np.array([self._indices[key]]))[0]

    def head(self, count: int | None = None) -> list[FeatureScore]:
        """The first scores, or all, with their chance figures worked out together."""
        self.chance_figures(self._order[:count])
        return self[:count]

    def column(self, measure: str) -> Array:
        """One measure of every feature, in the order of the table's columns."""
        return self._all(measure)[self._positions.argsort()]

    def order(self) -> Array:
        """The features' places in what `column` returns, best first."""
        return self._positions.argsort().argsort()[self._order]

    def chance_figures(self, indices: Iterable[int]) -> Array:
        """The chance gains and p-values of some scores, worked out on first use; NaN if none."""
        wanted = np.fromiter(indices, np.intp)
        due = wanted[np.isnan(self._chance[0, wanted])]
        if due.size and self.summary.can_be_shuffled:
            for batch, first, places in self._by_batch(due):
                self._chance[:, first + places] = batch.chance(places, self.summary, self.missing)
        return self._chance[:, wanted]

    def to_dict(self, top: int | None = None) -> dict[str, Any]:
        """What `infogain rank --format json` prints."""
        return {
            "target": self.target,
            "rows": self.rows,
            "entropy": self.entropy,
            "classes": [{"class": name, "count": n} for name, n in self.classes.items()],
            "unlabelled_rows": self.summary.unlabelled,
            "by": self.by,
            "missing": self.missing,
            **({"cuts": "mdl", **vars(self.rule)} if self.rule else {}),
            **({"given": self.given, "entropy_left": self.entropy_left} if self.given else {}),
            "features": [score.to_dict() for score in self.head(top)],
            "unscored": self.unscored,
        }

    def to_polars(self, top: int | None = None) -> pl.DataFrame:
        """A row for each feature. Thresholds are text if any is a date or too long for a float."""
        columns = self._as_columns(top)
        if not all(map(_fits_float, columns["threshold"])):
            columns["threshold"] = [
                None if t is None else _as_text(t) for t in columns["threshold"]
            ]
        if "cuts" in columns:
            fit = all(map(_fits_float, chain.from_iterable(columns["cuts"])))
            cuts = [list(map(float if fit else _as_text, own)) for own in columns["cuts"]]
            columns["cuts"] = pl.Series(cuts, dtype=pl.List(pl.Float64 if fit else pl.String))
        frame = pl.DataFrame(columns, strict=False)
        return frame.with_columns(pl.selectors.by_dtype(pl.Null).cast(pl.Float64))

    def to_pandas(self, top: int | None = None) -> Any:
        """A row for each feature."""
        import pandas as pd

        columns = self._as_columns(top)
        dtype = float if all(map(_fits_float, columns["threshold"])) else object
        return pd.DataFrame(columns | {"threshold": np.array(columns["threshold"], dtype)})

    def render(
        self, format: str = "table", *, top: int | None = None, lang: str | None = None,
        digits: int = 3,
    ) -> str:  # fmt: skip
        """The best features as "table", "markdown" or "html" (50), or "csv" or "json" (all)."""
        from infogain.render.ranking import render_ranking

        return render_ranking(self, format, lang=lang, digits=digits, top=top)

    def plot(
        self, top: int | None = None, *, lang: str | None = None, digits: int = 3
    ) -> "Picture":
        """The best features as bars, by default twenty."""
        from infogain.plots.ranking import plot_ranking

        return plot_ranking(self, top, lang, digits)

    def __repr__(self) -> str:
        return self.render().rstrip()

    def _repr_html_(self) -> str:
        return self.render("html")

    def _as_columns(self, top: int | None) -> dict[str, Any]:
        scores = self.head(top)
        return {name: [getattr(score, name) for score in scores] for name in self.fields}

    def _by_batch(self, indices: Array) -> Iterator[tuple[Scores, int, Array]]:
        """The batches that hold some scores, each with its first index and their places in it."""
        indices = np.sort(indices)
        owners = self._firsts.searchsorted(indices, side="right") - 1
        edges = np.flatnonzero(np.diff(owners, prepend=-1, append=-1))
        for start, stop in pairwise(edges):
            first = self._firsts[owners[start]]
            yield self._batches[owners[start]], first, indices[start:stop] - first

    def _scores(self, indices: Array) -> list[FeatureScore]:
        for batch, _, places in self._by_batch(indices):
            batch.complete(places)
        return [self._score(index) for index in indices.tolist()]

    def _score(self, index: int) -> FeatureScore:
        batch = int(self._firsts.searchsorted(index, side="right")) - 1
        return FeatureScore(self, index, self._batches[batch], index - int(self._firsts[batch]))

    def _all(self, measure: str) -> Array:
        if measure == "adjusted":
            return self._all("gain") - self._all("chance")
        if measure in ("chance", "p_value"):
            return self.chance_figures(range(len(self)))[int(measure == "p_value")]
        parts = (
            b.identifiers if measure == "identifier" else b.column(measure) for b in self._batches
        )
        return np.concatenate([np.empty(0, bool), *parts])

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self._names)}

    @cached_property
    def _positions(self) -> Array:
        """Each score's place among the table's columns."""
        if self._names == self._features:
            return np.arange(len(self))
        position = {name: place for place, name in enumerate(self._features)}
        return np.array([position[name] for name in self._names], np.intp)

    def _best_first(self) -> Array:
        return best_first(self._all(ORDERS[self.by]), self._positions, self._all("identifier"))


def _as_text(threshold: Threshold) -> str:
    return duration_text(threshold) if isinstance(threshold, np.timedelta64) else str(threshold)


def _fits_float(threshold: Threshold | None) -> bool:
    if isinstance(threshold, int):
        return abs(threshold) < EXACT_IN_FLOAT
    return threshold is None or isinstance(threshold, float)
