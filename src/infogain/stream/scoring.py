"""Scoring the features of a table that is read in blocks: survey, count, refine."""

from typing import Any, NamedTuple

from infogain import limits
from infogain.data.dataset import Summary
from infogain.data.roles import Request
from infogain.errors import InputError
from infogain.splits.cuts import ANY_SIDE
from infogain.splits.scores import CRITERIA, CategoricalScores, NumericScores, Scores
from infogain.stream.blocks import open_blocks
from infogain.stream.counting import Counts
from infogain.stream.findings import Categories
from infogain.stream.memory import Memory
from infogain.stream.refining import Sought, find_cuts
from infogain.stream.rows import Groups, Passes
from infogain.stream.survey import Survey


class Scored(NamedTuple):
    summary: Summary
    features: list[str]
    scores: list[Scores]
    unscored: dict[str, str]


def score_stream(
    data: Any, request: Request, missing: str, memory: Memory, threads: int | None
) -> Scored:
    blocks, request = open_blocks(data, request, memory, threads)
    survey = Survey.of(blocks, request, memory)
    reason = f"more than {limits.MAX_STREAMED_VALUES:,} values, the limit for a streamed table"
    unscored = dict.fromkeys(survey.too_varied, reason)
    names = [name for name in survey.features if name not in unscored]
    if not names:
        raise InputError(f"no feature can be scored: each has {reason}")
    passes, totals = Passes(blocks, survey, names, memory), survey.summary.totals
    counts = Counts.of(passes, Groups(), "counting")
    sought = [Sought.of(counts, i, 0, CRITERIA, ANY_SIDE) for i in passes.numeric]
    cuts = dict(zip(passes.numeric, find_cuts(passes, counts, sought), strict=True))

    def score(i: int) -> Scores:
        name, found = names[i], passes.features[i]
        if isinstance(found, Categories):
            return CategoricalScores.of(
                name, found.values, counts.categories[i][0], totals, missing,
                may_be_identifier=survey.roles.may_be_identifier(name),
            )  # fmt: skip
        return NumericScores.of(
            [name], [found.scale], counts.buckets[i].table, [cuts[i][c] for c in CRITERIA], totals,
            missing, [survey.is_identifier(name)],
        )  # fmt: skip

    return Scored(survey.summary, names, list(map(score, range(len(names)))), unscored)
