"""Scores of very many columns, of which a ranking needs only the gains to begin with."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from infogain.arrays import Array
from infogain.chance import Margins
from infogain.data.columns import NUMERIC
from infogain.data.dataset import Summary
from infogain.data.scales import Threshold
from infogain.kernels.measures import MEASURES
from infogain.splits.scores import Scores


@dataclass(frozen=True)
class ScreenedScores(Scores):
    """`score(places)` gives those columns' full scores, in order, when they are first wanted."""

    kind: ClassVar[str] = NUMERIC
    gains: Array
    score: Callable[[Array], Sequence[Scores]]
    together: int  # so many neighbouring columns cost little more than one
    # A completed column's batch and its place there. Set in one step, as threads may share this.
    sources: dict[int, tuple[Scores, int]] = field(default_factory=dict)

    @classmethod
    def of(
        cls, names: Sequence[str], gains: Array, score: Callable[[Array], Sequence[Scores]],
        together: int = 1,
    ) -> Self:  # fmt: skip
        size = len(names)
        measures, identifiers = np.zeros(size, MEASURES), np.zeros(size, np.bool_)
        return cls(names, measures, identifiers, gains, score, together)

    def column(self, measure: str) -> Array:
        if measure == "gain":
            return self.gains
        self.complete(np.arange(len(self.names)))
        return self.measures[measure]

    def complete(self, places: Array) -> None:
        due = self._due(places.tolist())
        if due.size == 1:
            first = due[0] - due[0] % self.together
            due = self._due(range(first, min(first + self.together, len(self.names))))
        for batch in self.score(due) if due.size else ():
            done, due = np.split(due, [len(batch.names)])
            self.measures[done] = batch.measures
            self.sources.update({i: (batch, place) for place, i in enumerate(done.tolist())})

    def margins(self, i: int) -> Margins:
        batch, place = self.sources[i]
        return batch.margins(place)

    def threshold(self, i: int, criterion: int) -> Threshold | None:
        batch, place = self.sources[i]
        return batch.threshold(place, criterion)

    def neighbours(self, i: int, criterion: int) -> Array | None:
        batch, place = self.sources[i]
        return batch.neighbours(place, criterion)

    def thresholds(self, i: int, criterion: int) -> list[Threshold]:
        batch, place = self.sources[i]
        return batch.thresholds(place, criterion)

    def chance(self, places: Array, summary: Summary, missing: str) -> tuple[Array, Array]:
        self.complete(places)
        sources = [self.sources[i] for i in places.tolist()]
        owners, own_places = np.array([(id(b), place) for b, place in sources]).reshape(-1, 2).T
        figures = np.empty((2, len(places)))
        for owner, batch in {id(batch): batch for batch, _ in sources}.items():
            its = owners == owner
            figures[:, its] = batch.chance(own_places[its], summary, missing)
        return figures[0], figures[1]

    def _due(self, places: Iterable[int]) -> Array:
        return np.array([i for i in places if i not in self.sources], np.intp)
