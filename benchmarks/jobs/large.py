"""Peak memory, streaming and Dask."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

import infogain as ig
from benchmarks import checks, data
from benchmarks.data import ROWS, cached, scaled
from benchmarks.harness import Check, Job, Peer, Row, compare, faster, under, within
from benchmarks.peers import spark
from benchmarks.peers.ranking import gain_of
from benchmarks.processes import ENTROPY_TREE, Probe, probe
from infogain.progress import listening

WORKERS = 2
RECOUNTED = "each cut's gain recounted by Polars, to 1e-9"


def _arrays(rows: int) -> Path:
    table = data.reference(rows)
    return cached(f"reference-{rows}.npz", lambda path: np.savez(path, X=table.X, y=table.y))


def memory(scale: float) -> Iterator[Row]:
    rows = scaled(ROWS, scale)
    column = rows * 8 / 1e6
    cases = {
        "rank": ("rank", {}, 5 * column),
        "tree, depth 8": ("grow", {**ENTROPY_TREE, "max_depth": 8}, 30 * column),
        "tree, grown out": ("grow", ENTROPY_TREE, 30 * column),
        "C4.5": ("grow", {"algorithm": "c4.5"}, 30 * column),
    }
    for name, (call, options, limit) in cases.items():
        used = probe(call, _arrays(rows), _arrays(scaled(100_000, scale)), **options)
        case = f"{name}, beyond an input of {20 * column:.0f} MB"
        yield Row(case, used.peak - used.before, target=under(limit, "MB"), unit="MB")


def _recounts(folder: Path, splits: list[tuple[str, float, float]]) -> bool:
    sides = [(pl.col(name) <= threshold).sum() for name, threshold, _ in splits]
    counts = pl.scan_parquet(folder).group_by("y").agg(pl.len(), *sides).collect(engine="streaming")
    recounted = [
        gain_of(np.array([counts[name], counts["len"] - counts[name]], float))
        for name, *_ in splits
    ]
    return checks.close([gain for *_, gain in splits], recounted)


def _whole_process(case: str, used: Probe) -> Row:
    return Row(f"{case}: the process's peak", used.peak, target=under(1000, "MB"), unit="MB")


def _first_file(folder: Path) -> Path:
    return min(folder.iterdir())


def _read_each(folder: Path) -> None:
    for path in folder.iterdir():
        pl.read_parquet(path)


def streaming(scale: float) -> Iterator[Row]:
    folder = data.parquet_folder(data.reference, rows := scaled(ROWS, scale), files=10)
    budget = f"{max(500 * scale, 50):.0f}MB"
    bare = Peer("one bare Parquet pass", partial(_read_each, folder)).timing.seconds
    for name, call, options in (
        ("rank", "rank", {}),
        ("tree, depth 8", "grow", {**ENTROPY_TREE, "max_depth": 8}),
    ):
        used = probe(call, folder, _first_file(folder), memory=budget, **options)
        case = f'{name}, {10 * rows:,} × 20, `memory="{budget}"`'
        check, right = (RECOUNTED, _recounts(folder, used.splits)) if used.splits else ("", True)
        yield Row(case, used.seconds, "one bare Parquet pass", bare, None, check, right)
        yield _whole_process(name, used)


def hundred_million(scale: float) -> Iterator[Row]:
    rows = scaled(ROWS, scale)
    budget = (
        f"{max(200 * scale, 50):.0f}MB"  # less than the smaller table, so that both are streamed
    )
    small, large = (data.parquet_folder(data.awkward, rows, files) for files in (10, 100))
    tenth, whole = (probe("rank", f, _first_file(f), memory=budget) for f in (small, large))
    case = f'rank, {100 * rows:,} × 3, `memory="{budget}"`'
    right = _recounts(small, tenth.splits) and _recounts(large, whole.splits)
    beside = "a tenth of the rows"
    yield Row(case, whole.seconds, beside, tenth.seconds, within(12.5), RECOUNTED, right)
    yield _whole_process(f"{10 * rows:,} rows", tenth)
    yield _whole_process(f"{100 * rows:,} rows", whole)


@contextmanager
def local_cluster() -> Iterator[None]:
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=WORKERS,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )
    with cluster, Client(cluster):
        yield


def cluster(scale: float) -> Iterator[Row]:
    import dask.dataframe as dd

    folder = data.parquet_folder(data.reference, rows := scaled(ROWS, scale), files=10)
    shape = f"{10 * rows:,} × 20"
    with local_cluster(), spark.session(WORKERS) as session:
        warm_up = data.parquet_folder(data.reference, scaled(20_000, scale), files=1)
        spark.tree(session, warm_up, 8)

        def same_column(ranking, stump) -> bool:
            splits = [(score.feature, score.threshold, score.gain) for score in ranking]
            best = stump.model.featureImportances.toArray().argmax()
            return ranking[0].feature == f"x{best}" and _recounts(folder, splits)

        same = Check(f"best column; {RECOUNTED}", same_column)
        stump = partial(spark.tree, session, folder, 1)
        yield from compare(
            f"rank, {shape}",
            lambda: ig.rank(dd.read_parquet(folder), "y"),
            Peer("Spark MLlib, one split (32 bins)", stump, same, faster(5)),
        )
        similar = checks.as_good_on(data.reference(scaled(100_000, scale), seed=10))
        deep = partial(spark.tree, session, folder, 8)
        yield from compare(
            f"tree, depth 8, {shape}",
            lambda: ig.grow(dd.read_parquet(folder), "y", max_depth=8, **ENTROPY_TREE),
            Peer("Spark MLlib (32 bins)", deep, similar, faster(2)),
        )


def passes(scale: float) -> Iterator[Row]:
    """What docs/large-tables.md works its estimate from."""
    import dask.dataframe as dd

    folder = data.parquet_folder(data.reference, rows := scaled(ROWS, scale), files=10)
    starts: list[tuple[str, float]] = []

    def note(activity: str, _: float | None) -> None:
        if activity.endswith(": 0 rows"):
            starts.append((activity.partition(":")[0].lower(), time.perf_counter()))

    with local_cluster():
        ig.rank(dd.read_parquet(folder), "y")
        with listening(note):
            ig.rank(dd.read_parquet(folder), "y")
        starts.append(("end", time.perf_counter()))
    for (name, start), (_, end) in pairwise(starts):
        yield Row(f"rank, {name}: one worker, {rows:,} × 20", (end - start) * WORKERS / 10)


JOBS = [
    Job("memory", "memory", 20, "peak memory of ranking and trees", memory),
    Job("stream", "large", 45, "stream 10 million rows beside one Parquet pass", streaming),
    Job("stream-100m", "large", 35, "stream 100 million rows", hundred_million),
    Job("dask-passes", "large", 20, "the cost of each pass for one partition", passes),
    Job("dask", "large", 130, "two Dask workers beside Spark", cluster),
]
