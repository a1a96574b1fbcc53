"""Scores of very many columns, of which a ranking needs only the gains to begin with."""

from collections.abc import Callable, Sequence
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
    sources: Array  # each column's batch among `batches`, or −1, and its place there
    batches: list[Scores] = field(default_factory=list)

    @classmethod
    def of(
        cls, names: Sequence[str], gains: Array, score: Callable[[Array], Sequence[Scores]],
        together: int = 1,
    ) -> Self:  # fmt: skip
        size = len(names)
        measures, identifiers = np.zeros(size, MEASURES), np.zeros(size, np.bool_)
        return cls(names, measures, identifiers, gains, score, together, np.full((2, size), -1))

    def column(self, measure: str) -> Array:
        if measure == "gain":
            return self.gains
        self.complete(np.arange(len(self.names)))
        return self.measures[measure]

    def complete(self, places: Array) -> None:
        due = places[self.sources[0, places] < 0]
        if due.size == 1:
            first = due[0] - due[0] % self.together
            due = first + np.flatnonzero(self.sources[0, first : first + self.together] < 0)
        for batch in self.score(due) if due.size else ():
            done, due = np.split(due, [len(batch.names)])
            self.measures[done], self.sources[1, done] = batch.measures, np.arange(done.size)
            self.batches.append(batch)
            self.sources[0, done] = len(self.batches) - 1

    def margins(self, i: int) -> Margins:
        batch, place = self._source(i)
        return batch.margins(place)

    def threshold(self, i: int, criterion: int) -> Threshold | None:
        batch, place = self._source(i)
        return batch.threshold(place, criterion)

    def neighbours(self, i: int, criterion: int) -> Array | None:
        batch, place = self._source(i)
        return batch.neighbours(place, criterion)

    def thresholds(self, i: int, criterion: int) -> list[Threshold]:
        batch, place = self._source(i)
        return batch.thresholds(place, criterion)

    def chance(self, places: Array, summary: Summary, missing: str) -> tuple[Array, Array]:
        self.complete(places)
        owners, own_places = self.sources[:, places]
        figures = np.empty((2, len(places)))
        for owner in np.unique(owners):
            its = owners == owner
            figures[:, its] = self.batches[owner].chance(own_places[its], summary, missing)
        return figures[0], figures[1]

    def _source(self, i: int) -> tuple[Scores, int]:
        return self.batches[self.sources[0, i]], int(self.sources[1, i])
