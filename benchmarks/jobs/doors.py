"""Each feature through each interface and container, and on shapes that nothing was tuned on."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import joblib
import numpy as np
import polars as pl
import scipy.stats
from sklearn.feature_selection import SelectKBest, mutual_info_classif
from sklearn.metrics import mutual_info_score

import infogain as ig
from benchmarks import checks, data
from benchmarks.containers import COLUMNS, ESTIMATOR_INPUTS, TABLES, Container
from benchmarks.data import ROWS, Table, scaled
from benchmarks.harness import SLOW_PEER, Check, Job, Peer, Row, compare, faster, guarded, measure
from benchmarks.jobs import ranking, trees
from benchmarks.jobs.commands import printed_gains
from benchmarks.page import figure
from benchmarks.peers import scripts
from benchmarks.peers.ranking import (
    argsort_cumsum,
    gain_of_codes,
    mutual_information,
    numbers_and_text,
    orange_mdl,
)
from benchmarks.peers.trees import scikit_learn, scikit_learn_root
from benchmarks.processes import ENTROPY_TREE, command, import_once, python

WIDTH = 6
DEPTH_8 = {**ENTROPY_TREE, "max_depth": 8}


class Rival(NamedTuple):
    name: str
    call: Callable[[Table], Any]
    check: str
    holds: Callable[[Any, Any, Table], Any]  # our numbers, its answer, the table
    most_rows: int = ROWS  # beyond, its time is scaled up in step with the rows


class Door(NamedTuple):
    name: str
    call: Callable[[Any, Any], Any]
    rival: Rival
    containers: list[Container]
    numbers: Callable[[Any, Table], Any] = lambda answer, _: answer  # untimed, for the checks
    table: Callable[[int], Table] = lambda rows: data.reference(rows, WIDTH)


def _equal(ours: Any, theirs: Any, _table: Table) -> bool:
    return checks.close(ours, theirs)


def _same_best_gain(gains: Any, stump: Any, table: Table) -> bool:
    index, threshold = scikit_learn_root(stump)
    return abs(np.max(gains) - gain_of_codes(table.X[:, index] > threshold, table)) < 1e-5


def _as_accurate(ours: Any, theirs: Any, table: Table) -> bool:
    return checks.as_accurate(ours, theirs, table, points=0.1)


@cache
def _fitted() -> tuple[Any, Any]:
    table = data.reference(100_000, WIDTH, seed=1)
    return ig.grow(table.X, table.y, **DEPTH_8), scikit_learn(table, 8).model


def _estimators() -> Any:
    return import_module("infogain.sklearn")


def _one_column(rows: int) -> Table:
    return data.reference(rows, 1)


def _ten_codes(rows: int) -> Table:
    table = _one_column(rows)
    return Table((table.X * 2).clip(-4, 5).astype(np.int64), table.y)


def _predictions(tree: Any, table: Table) -> Any:
    return tree.predict(table.polars())


ENTROPY = Rival(
    "`np.unique` + SciPy",
    lambda table: scipy.stats.entropy(np.unique(table.y, return_counts=True)[1], base=2),
    "equal to 1e-9",
    _equal,
)
COUNTED = Rival(
    "`mutual_info_score`",
    lambda table: mutual_info_score(table.X[:, 0], table.y) / np.log(2),
    "equal to 1e-9",
    _equal,
)
STUMP = Rival(
    "scikit-learn stump", partial(scikit_learn, depth=1), "best gain to 1e-5", _same_best_gain
)
ORANGE = Rival(
    "Orange `EntropyMDL`",
    lambda table: orange_mdl(table)(),
    "as many bins",
    lambda bins, cuts, _: list(bins) == [len(own) + 1 for own in cuts],
    most_rows=100_000,
)
ESTIMATE = Rival(
    "`mutual_info_classif`",
    lambda table: mutual_information(table.X, table.y, discrete=False),
    "it estimates; our gains equal NumPy's to 1e-9",
    lambda gains, _, table: checks.close(gains, argsort_cumsum(table)),
    most_rows=20_000,
)
K_BEST = Rival(
    "`SelectKBest(mutual_info_classif)`",
    lambda table: SelectKBest(mutual_info_classif, k=3).fit(table.X, table.y),
    "it estimates; we keep the column of greatest gain",
    lambda kept, _, table: kept[np.argmax(argsort_cumsum(table))],
    most_rows=20_000,
)
TREE = Rival(
    "scikit-learn",
    partial(scikit_learn, depth=8),
    "accuracy within 0.1%",
    lambda ours, grown, table: _as_accurate(ours, grown.predict(table), table),
    most_rows=100_000,
)
PREDICT = Rival(
    "scikit-learn", lambda t: _fitted()[1].predict(t.X), "accuracy within 0.1%", _as_accurate
)

FUNCTIONS = [
    Door("entropy", lambda _, y: ig.entropy(y), ENTROPY, COLUMNS, table=_one_column),
    Door(
        "information_gain",
        lambda x, y: ig.information_gain(x, y, kind="categorical"),
        COUNTED,
        COLUMNS,
        table=_ten_codes,
    ),
    Door("best_split", lambda x, y: ig.best_split(x, y).gain, STUMP, COLUMNS, table=_one_column),
    Door("gain_curve", lambda x, y: ig.gain_curve(x, y).gains, STUMP, COLUMNS, table=_one_column),
    Door("mdl_cuts", lambda x, y: [len(ig.mdl_cuts(x, y)) + 1], ORANGE, COLUMNS, table=_one_column),
    Door("rank", lambda X, y: checks.gains(ig.rank(X, y)), STUMP, TABLES),
    Door("grow", lambda X, y: ig.grow(X, y, **DEPTH_8), TREE, TABLES, _predictions),
    Door("tree.predict", lambda X, _: _fitted()[0].predict(X), PREDICT, TABLES),
]
ESTIMATORS = [
    Door(
        "gain_scores",
        lambda X, y: np.atleast_2d(_estimators().gain_scores(X, y))[0],
        ESTIMATE,
        ESTIMATOR_INPUTS,
    ),
    Door(
        "GainSelector",
        lambda X, y: _estimators().GainSelector(k=3).fit(X, y).get_support(),
        K_BEST,
        ESTIMATOR_INPUTS,
    ),
    Door(
        "MDLDiscretizer",
        lambda X, y: _estimators().MDLDiscretizer().fit_transform(X, y),
        ORANGE,
        ESTIMATOR_INPUTS,
        lambda bins, _: [len(np.unique(column)) for column in np.asarray(bins).T],
    ),
    Door(
        "TreeClassifier",
        lambda X, y: _estimators().TreeClassifier(**DEPTH_8).fit(X, y),
        TREE,
        ESTIMATOR_INPUTS,
        lambda model, table: model.predict(
            table.polars() if hasattr(model, "feature_names_in_") else table.X
        ),
    ),
]


def _sizes(scale: float) -> list[int]:
    return [17, scaled(10_000, scale), scaled(ROWS, scale)]


def _rival(door: Door, rows: int) -> tuple[float, bool]:
    """Its seconds from NumPy arrays, and whether it agrees with us on the rows it is given."""
    table = door.table(given := min(rows, door.rival.most_rows))
    seconds, theirs = measure(partial(door.rival.call, table), enough=SLOW_PEER)
    ours = door.numbers(door.call(door.containers[1].features(table), table.y), table)
    return seconds * rows / given, bool(door.rival.holds(ours, theirs, table))


def _through_each_container(door: Door, rows: int) -> Iterator[Row]:
    """One row: every container's time, judged by the one that fares worst beside the rival."""
    rival_seconds, right = _rival(door, rows)
    table = door.table(rows)
    ours, theirs, answers = {}, {}, []
    for container in door.containers:
        X, y = container.features(table), container.labels(table.y)
        ours[container.name], answer = measure(partial(door.call, X, y))
        answers.append(door.numbers(answer, table))
        conversions = partial(container.to_numpy, X), partial(np.asarray, y)
        theirs[container.name] = rival_seconds + sum(measure(c).seconds for c in conversions)
    right &= all(checks.close(answers[0], other) for other in answers)
    worst = min(ours, key=lambda name: theirs[name] / ours[name])
    times = ", ".join(f"{name} {figure(seconds, 's')}" for name, seconds in ours.items())
    case = f"`{door.name}`, {table.shape}: **{worst}**<br>{times}"
    rival = door.rival
    name = rival.name + (
        f", scaled from {rival.most_rows:,} rows" if rows > rival.most_rows else ""
    )
    yield Row(case, ours[worst], name, theirs[worst], faster(1), rival.check, right)


def doors(matrix: list[Door], scale: float) -> Iterator[Row]:
    # Until Numba is loaded, small calls run as plain Python; these rows time a warm process.
    ig.best_split(*(warming := _one_column(ROWS)).X.T, warming.y)
    for door in matrix:
        for rows in _sizes(scale):
            yield from guarded(f"`{door.name}`, {rows:,} rows", _through_each_container, door, rows)


def _commands(rows: int, folder: Path) -> Iterator[Row]:
    table = data.reference(rows, WIDTH)
    path, model, out = folder / "table.csv", folder / "model.json", folder / "ours.csv"
    their_model, their_out = folder / "model.joblib", folder / "theirs.csv"
    table.labelled().write_csv(path)

    def same_trees(*_: str) -> bool:
        ours, theirs = ig.load(model), joblib.load(their_model)
        return _as_accurate(_predictions(ours, table), theirs.predict(table.X), table)

    exact = Check(
        "gains equal NumPy's to 1e-9",
        lambda output, _: checks.close(printed_gains(output), argsort_cumsum(table)),
    )
    similar = Check("accuracy within 0.1%", same_trees)
    every_row = Check("a line for each row", lambda *_: len(pl.read_csv(out)) == rows)
    settings = ["--algorithm", "cart", "--criterion", "entropy", "--max-depth", 8]
    for arguments, name, script, check in (
        (["rank", path, "--format", "json"], "scikit-learn stump", scripts.STUMP, exact),
        (["bin", path], "Orange", scripts.BIN, None),
        (["tree", path, *settings, "--save", model], "scikit-learn", scripts.TREE, similar),
        (["predict", model, path, "-o", out], "scikit-learn", scripts.PREDICT, every_row),
    ):
        call = partial(python, script, path, their_model, their_out)
        peer = Peer(f"a script: Polars + {name}", call, check, faster(1))
        case = f"`infogain {arguments[0]}`, {table.shape}"
        yield from guarded(case, compare, case, partial(command, *arguments), peer)


def commands(scale: float) -> Iterator[Row]:
    import_once("polars", "sklearn.tree", "Orange.preprocess")
    for rows in _sizes(scale):
        with TemporaryDirectory() as folder:
            yield from _commands(rows, Path(folder))


def shapes(scale: float) -> Iterator[Row]:
    for name, make in data.SHAPES.items():
        table = make(scaled(ROWS, scale))
        script = partial(numbers_and_text, table)
        by_hand = Peer("NumPy by hand, threaded", script, checks.same_gains(), faster(1))
        ydf = trees.ydf(table, 8, faster(1))
        if not isinstance(table.X, np.ndarray):
            ydf = replace(ydf, check=checks.fits_as_well(table, 1))
        for call, ours, peer in (
            ("`rank`", ranking.rank(table), by_hand),
            ("`grow`, depth 8", trees.grow(table, 8), ydf),
        ):
            case = f"{call}, {table.shape}, {name}"
            yield from guarded(case, compare, case, ours, peer)


JOBS = [
    Job("doors-functions", "doors", 60, "functions × containers", partial(doors, FUNCTIONS)),
    Job("doors-sklearn", "doors", 50, "estimators × containers", partial(doors, ESTIMATORS)),
    Job("doors-commands", "doors", 75, "commands beside scripts", commands),
    Job("shapes", "shapes", 60, "shapes that nothing was tuned on", shapes),
]
