"""Everything that a report is written from."""

from dataclasses import dataclass
from functools import cached_property

from infogain.data.dataset import Dataset
from infogain.plots.style import ClassGroups
from infogain.ranking.results import FeatureScore, Ranking
from infogain.render.catalogue import Catalogue
from infogain.reporting.privacy import shows_rows
from infogain.tree.evaluation import Evaluation
from infogain.tree.model import Tree


@dataclass(frozen=True)
class Findings:
    name: str | None  # of the file, without its folder
    dataset: Dataset
    ranking: Ranking
    leading: list[FeatureScore]
    tree: Tree
    validation: Evaluation | None
    say: Catalogue
    notation: str
    digits: int
    threads: int | None

    @property
    def lang(self) -> str:
        return self.say.lang

    @property
    def shows_rows(self) -> bool:
        return shows_rows(self.dataset)

    @cached_property
    def groups(self) -> ClassGroups:
        return ClassGroups.of(self.dataset.summary, self.lang)
