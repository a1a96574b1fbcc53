"""Which scores a ranking gets: by best cut or entropy bins, alone or given others."""

from dataclasses import dataclass, replace
from typing import Self

from infogain.binning.mdl import MdlRule
from infogain.binning.scores import score_binned, score_sparse_binned
from infogain.data.dataset import Dataset, prepare
from infogain.data.roles import Names, Request, find_name
from infogain.errors import InputError, check_choice
from infogain.ranking.results import Ranking
from infogain.selection.conditional import Given
from infogain.splits.measuring import check_missing
from infogain.splits.scores import Scores
from infogain.splits.scoring import score_dataset
from infogain.splits.sparse import part_by_kind, score_sparse

BEST, MDL = "best", "mdl"
CUTS = (BEST, MDL)


@dataclass(frozen=True)
class Scoring:
    missing: str
    rule: MdlRule | None  # None for the best single cut
    given: tuple[str | int, ...]

    @classmethod
    def of(cls, missing: str, cuts: str, rule: MdlRule, given: Names) -> Self:
        check_missing(missing)
        check_choice("cuts", cuts, CUTS)
        if cuts == BEST and rule.min_bin is not None:
            raise InputError('min_bin= (--min-bin) needs cuts="mdl" (--cuts mdl)')
        names = Request(features=given).features  # which also takes a lone name
        return cls(missing, rule if cuts == MDL else None, tuple(names or ()))

    def rank(self, data: object, request: Request, by: str, threads: int | None) -> Ranking:
        if request.features is not None:
            request = replace(request, features=[*request.features, *self.given])
        dataset = prepare(data, request)
        sparse = dataset.table.sparse
        # Truth values are categories, which entropy bins leave as they are.
        scoring = replace(self, rule=None) if sparse and sparse.is_boolean else self
        given = scoring._given(dataset) if self.given else None
        if given is not None:
            others = [name for name in dataset.features if name not in given.names]
            dataset = dataset.with_features(others)
        if sparse is None:
            scores = self._score_columns(dataset, given, threads)
        else:
            names, categorical = part_by_kind(dataset)
            scores = self._score_columns(categorical, given, threads)
            scores += scoring._score_sparse(dataset, names, given, threads) if names else []
        return Ranking(
            dataset.summary, dataset.features, scores, by=by, missing=self.missing, rule=self.rule,
            given=given.names if given else (), entropy_left=given.entropy_left if given else None,
        )  # fmt: skip

    def _given(self, dataset: Dataset) -> Given:
        names = list(dict.fromkeys(find_name(name, dataset.table.header) for name in self.given))
        for name in names:
            if name not in dataset.features:
                raise InputError(
                    f"{name!r} cannot be in given= (--given): it is the target, the weights, or "
                    "ignored"
                )
        if len(names) == len(dataset.features):
            raise InputError("every feature is in given= (--given), so none is left to score")
        return Given.of(dataset, names, self.rule, self.missing)

    def _score_columns(
        self, dataset: Dataset, given: Given | None, threads: int | None
    ) -> list[Scores]:
        if given is not None:
            return given.score_all(dataset.features, threads)
        if self.rule is not None:
            return score_binned(dataset, self.rule, self.missing, threads)
        return score_dataset(dataset, self.missing, threads)

    def _score_sparse(
        self, dataset: Dataset, names: list[str], given: Given | None, threads: int | None
    ) -> list[Scores]:
        if given is not None:
            return [given.screen(names, threads)]
        if self.rule is not None:
            return score_sparse_binned(dataset, names, self.rule, self.missing, threads)
        return [score_sparse(dataset, names, self.missing, threads)]
