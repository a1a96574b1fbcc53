"""Dask frames and files on a cluster. Every scheduler here is the test's own, on 127.0.0.1."""

import json
import os
import signal
import socket

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client

import infogain as ig
from infogain.progress import listening
from infogain.stream import cluster
from tests.stream.tables import assert_same_ranking, assert_same_tree, uneven, untidy, write_parts

CART = {"algorithm": "cart", "max_depth": 5}


def partitioned(parts):
    """A frame whose partitions keep their own types."""
    with dask.config.set({"dataframe.convert-string": False}):
        return dd.from_delayed([*map(dask.delayed, parts)], parts[0][:0], verify_meta=False)


def as_dask(frame):
    return partitioned([part.to_pandas(use_pyarrow_extension_array=True) for part in uneven(frame)])


class TestWithoutAClient:
    def test_partitions_of_different_types(self):
        rng = np.random.default_rng(0)

        def part(**columns):
            return pd.DataFrame(columns | {"y": rng.choice(list("pq"), 40)})

        days = rng.integers(0, 99, 40).astype("M8[D]")
        numbers, words = rng.integers(0, 9, 40), rng.choice(list("cba"), 40)
        parts = [
            part(n=numbers, t=days.astype("M8[s]"), s=[None] * 40, c=pd.Categorical(words)),
            part(
                t=days.astype("M8[ns]") + np.timedelta64(1, "ns"),
                n=numbers / 2,
                s=words,
                c=pd.Categorical(["A"] * 40),
            ),
            part(n=[None] * 40, t=pd.NaT, s=np.nan, c=pd.Categorical(words, list("zabc"))),
        ]
        whole = pd.concat(parts).astype({"n": float, "t": "M8[ns]"})
        whole["c"] = pd.Categorical(whole["c"], list("abcAz"))
        assert_same_ranking(ig.rank(partitioned(parts)), ig.rank(whole))
        assert_same_tree(ig.grow(partitioned(parts), **CART), ig.grow(whole, **CART))

    def test_a_column_of_two_kinds_is_named(self):
        parts = [pd.DataFrame({"x": x, "y": ["p", "q"]}) for x in ([1, 2], ["low", "high"])]
        with pytest.raises(ig.InputError, match=r"column 'x' is of two kinds.*'1'.*'low'"):
            ig.rank(partitioned(parts))
        assert ig.rank(partitioned(parts), categorical="x")["x"].gain == 1

    @pytest.mark.parametrize("odd", [["low", "high"], np.array([1, 2], "M8[s]"), [True, False]])
    def test_a_partition_that_is_not_sampled_cannot_pass_for_floats(self, odd):
        floats = [0.5, 1.5] * 8
        cells = (floats, np.tile(odd, 8), floats)
        parts = [pd.DataFrame({"x": x, "y": ["p", "q"] * 8}) for x in cells]
        with pytest.raises(ig.InputError, match="column 'x' is of two kinds"):
            ig.rank(partitioned(parts))

    def test_whole_numbers_where_floats_are_declared(self):
        cells = ([1, 2] * 8, [1.5, 1.75] * 8, [1, 2] * 8)
        parts = [pd.DataFrame({"x": x, "y": ["p", "q"] * 8}) for x in cells]
        frame = dd.from_delayed([*map(dask.delayed, parts)], parts[1][:0], verify_meta=False)
        assert_same_ranking(ig.rank(frame), ig.rank(pd.concat(parts)))

    def test_labels_may_be_a_column_of_the_frame(self):
        frame = untidy(0, 500).drop("w")
        data = as_dask(frame)
        assert_same_ranking(ig.rank(data, data["y"]), ig.rank(frame))
        assert_same_ranking(ig.rank(data.drop(columns="y"), data["y"]), ig.rank(frame))
        whole = data.compute()
        expected = ig.rank(whole.assign(target=whole["y"] == "p"), "target")
        assert_same_ranking(ig.rank(data, data["y"] == "p"), expected)
        with pytest.raises(ig.InputError, match="make target a column"):
            ig.rank(data, (data["y"] == "p").repartition(npartitions=1))

    def test_what_needs_all_rows_gets_them_if_they_fit(self):
        frame = untidy(0, 500)
        assert_same_tree(ig.grow(as_dask(frame)), ig.grow(frame))
        assert_same_ranking(ig.rank(as_dask(frame), cuts="mdl"), ig.rank(frame, cuts="mdl"))
        with pytest.raises(ig.InputError, match=r"c4\.5 needs the whole table"):
            ig.grow(as_dask(frame), memory="20kB")

    def test_predicting_and_validating_match_columns_by_name(self):
        frame, other = untidy(0, 500), untidy(1, 200)
        shuffled = as_dask(other.select(other.columns[::-1]))
        tree = ig.grow(frame, validation=shuffled, **CART)
        assert_same_tree(tree, ig.grow(frame, validation=other, **CART))
        np.testing.assert_array_equal(tree.predict_proba(shuffled), tree.predict_proba(other))

    def test_an_empty_frame(self):
        with pytest.raises(ig.InputError, match="data is empty"):
            ig.rank(partitioned([pd.DataFrame({"x": [], "y": []})]))


class TestOnWorkers:
    @pytest.fixture(scope="class")
    @classmethod
    def client(cls):
        with cluster.local_cluster(2) as workers, Client(workers) as client:
            yield client

    def test_nothing_listens_beyond_loopback(self, client):
        processes = [psutil.Process(), *map(psutil.Process, client.run(os.getpid).values())]
        sockets = [found for process in processes for found in process.net_connections()]
        assert {found.laddr.ip for found in sockets if found.status == "LISTEN"} == {"127.0.0.1"}

    @pytest.mark.parametrize("share", [0.4, 0], ids=["kept", "read again"])
    def test_a_frame_gives_the_same_answers(self, client, monkeypatch, share):
        monkeypatch.setattr(cluster, "_SHARE_TO_KEEP", share)
        memory = "1.5MB"
        frame = untidy(1).sort("y")
        ranking = ig.rank(as_dask(frame), weights="w", memory=memory)
        assert_same_ranking(ranking, ig.rank(frame, weights="w"))
        options = CART | {"max_depth": None if share else 2}
        assert_same_tree(
            ig.grow(as_dask(frame), memory=memory, **options), ig.grow(frame, **options)
        )

    @pytest.mark.parametrize("suffix", ["parquet", "csv"])
    def test_the_commands_join_a_scheduler(self, client, tmp_path, command, suffix):
        folder = write_parts(uneven(untidy(2)), tmp_path, suffix)
        joined = ("--scheduler", client.scheduler.address)
        for job in (("rank", "--digits", 9), ("tree", "--algorithm", "cart", "--max-depth", 3)):
            assert command(*job, folder, *joined) == command(*job, folder)
        status, _, error = command("tree", folder, *joined)
        assert (status, "--algorithm cart" in error) == (2, True)

    def test_workers_of_another_version_are_named(self, client, monkeypatch):
        monkeypatch.setattr(ig, "__version__", "0.0.1")
        with pytest.raises(ig.InputError, match=r"worker at tcp://127\S+ lacks infogain 0\.0\.1"):
            ig.rank(as_dask(untidy(0, 100)))

    def test_a_damaged_file(self, client, tmp_path):
        write_parts([untidy(3), untidy(4), untidy(5)], tmp_path)
        frame = dd.read_parquet(tmp_path)
        with (tmp_path / "part-2.parquet").open("r+b") as file:
            file.write(b"PAR1" + b"\x15" * 2000)
        with pytest.raises(ig.InputError, match="Dask cannot read the data"):
            ig.rank(frame)

    def test_a_killed_worker_changes_nothing(self, client):
        frame, killed = untidy(6), []

        def kill(activity, done):
            if "counting at depth 0" in activity and 0 < (done or 0) < 1 and not killed:
                holders = {worker for worker, keys in client.has_what().items() if keys}
                killed.append(client.run(os.getpid)[min(holders)])
                os.kill(killed[0], signal.SIGKILL)

        with listening(kill):
            tree = ig.grow(as_dask(frame), memory="1MB", **CART)
        assert killed
        assert_same_tree(tree, ig.grow(frame, **CART))


def test_the_command_starts_and_stops_its_own_workers(tmp_path, command):
    folder = write_parts(uneven(untidy(7, 1000)), tmp_path)
    status, text, error = command("rank", folder, "--workers", 1, "--format", "json")
    found = [(score["feature"], score["gain"]) for score in json.loads(text)["features"]]
    assert found == [(s.feature, pytest.approx(s.gain, abs=1e-12)) for s in ig.rank(folder)]
    assert (status, error) == (0, "")
    assert not [child for child in psutil.Process().children() if child.net_connections()]


def test_an_unreachable_scheduler(tmp_path, command, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        status, text, error = command(
            "rank", "example:watermelon_3.0", "--scheduler", address, "-o", tmp_path / "out.csv"
        )
    assert (status, text, list(tmp_path.iterdir())) == (2, "", [])
    assert error.startswith(f"infogain: cannot reach a Dask scheduler at {address}")


@pytest.mark.parametrize(
    "flags", [("--workers", 0), ("--workers", 1, "--scheduler", "127.0.0.1:1"), ("--memory", "2")]
)
def test_bad_flags(command, flags):
    status, _, error = command("rank", "example:watermelon_3.0", *flags)
    assert (status, flags[0] in error) == (2, True)


def test_weights_may_be_worked_out_from_a_column():
    frame = pd.DataFrame({"k": [0, 1, 2, 3, 0, 5], "y": list("ppqpqq")})
    parts = dd.from_pandas(frame, npartitions=2)
    found, expected = (ig.rank(table, "y", weights=table.k + 1) for table in (parts, frame))
    assert_same_ranking(found, expected)
