"""The exported SQL gives the class of `predict`, in SQLite and in DuckDB."""

import datetime as dt
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import polars as pl
import pytest

import infogain as ig
from infogain.render.trees.sql import literals
from tests.solution.awkward import TABLE
from tests.support import UCI_TABLES, shared
from tests.tree.tables import ALGORITHMS, deep_tree, random_table


def in_sqlite(sql, names, rows):
    def stored(cell):
        return str(cell) if isinstance(cell, dt.date | dt.time) else cell

    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE TABLE t ({', '.join(map(literals.identifier, names))})")
        marks = ", ".join("?" * len(names))
        db.executemany(f"INSERT INTO t VALUES ({marks})", [[*map(stored, row)] for row in rows])
        return [label for (label,) in db.execute(f"SELECT {sql} FROM t ORDER BY rowid")]


def in_duckdb(sql, frame, zone="UTC"):
    with duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False}) as db:
        db.execute("SET timezone = ?", [zone])
        db.register("t", frame.with_row_index("row number").to_arrow())
        return [
            row[0] for row in db.execute(f'SELECT {sql} FROM t ORDER BY "row number"').fetchall()
        ]


def assert_as_predict(tree, frame):
    sql, expected = tree.export("sql"), tree.predict(frame).tolist()
    assert sql.startswith("CASE")
    assert in_sqlite(sql, frame.columns, frame.rows()) == expected
    assert in_duckdb(sql, frame) == expected


@pytest.mark.parametrize("name", UCI_TABLES)
def test_uci_tables(name):
    frame = ig.read(shared(f"uci/data/{name}.arff"))
    rng = np.random.default_rng(0)
    holed = frame.head(200).select(
        pl.when(pl.Series(rng.random(len(column)) > 0.3)).then(column) for column in frame.head(200)
    )
    tree = ig.grow(frame, frame.columns[-1], algorithm="c4.5")
    assert_as_predict(tree, pl.concat([frame, holed]))
    assert len(tree.export("sql")) < 1500 * tree.n_leaves + 2000


@pytest.mark.parametrize("classes", [2, 3, 7])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_kind_with_holes_ties_and_unseen_values(algorithm, classes):
    train = random_table(classes, rows=70, classes=classes, holes=0.03)
    fresh = [random_table(9, holes=holes, words="abcdez") for holes in (0, 0.2, 0.8)]
    assert_as_predict(ig.grow(train, algorithm=algorithm), pl.concat([train, *fresh]))


@pytest.mark.parametrize("name", ["whole", "huge", "single", "day", "moment", "truth"])
def test_any_kind_as_categories(name):
    tree = ig.grow(random_table(1), features=[name], categorical=name, algorithm="cart")
    assert_as_predict(tree, random_table(2))


@pytest.mark.parametrize("labels", ["pq", "qp", "pqr", "rqp"])
def test_class_ties(labels):
    frame = pl.DataFrame({"x": [*"abc"[: len(labels)], None, "z"], "y": [*labels, None, None]})
    tree = ig.grow(frame)
    assert tree.predict(frame)[-2:].tolist() == [labels[0]] * 2
    assert_as_predict(tree, frame)


@pytest.mark.parametrize(
    "x",
    [
        [2**53, 2**53, 2**53 + 1, 2**53 + 1],
        [1e-9, 2e-9, 3e-9, 4e-9],
        [1.0000000000000002] * 2 + [1.0000000000000004] * 2,
        [1e308, 1.2e308, 1.6e308, 1.7e308],
        [1.0, 2.0, np.inf, np.inf],
        [-np.inf, -np.inf, 1.0, 2.0],
        [-np.inf, -np.inf, np.finfo(float).min, 2.0],
        [dt.time(1), dt.time(2), dt.time(2, 0, 1), dt.time(23)],
        ["it's", "it's", 'a"<b>&c\\', "x\n-- y"],
    ],
)
@pytest.mark.parametrize("algorithm", ["id3", "c4.5"])
def test_hard_values(x, algorithm):
    frame = pl.DataFrame({"x": [*x, None], "true": 0, "y": [True, True, False, False, None]})
    assert_as_predict(ig.grow(frame, algorithm=algorithm, min_leaf=1), frame)


def test_nan_is_missing_in_duckdb():
    frame = pl.DataFrame({"x": [1.0, 1.0, 2.0, np.nan], "y": ["p", "p", "q", None]})
    for categorical in (None, "x"):
        assert_as_predict(ig.grow(frame, categorical=categorical), frame)


def test_sqlite_reads_floats_exactly():
    values = np.random.default_rng(0).random(20_000).round(6).tolist()
    rows = ", ".join(f"({literals.literal(value)})" for value in values)
    with closing(sqlite3.connect(":memory:")) as db:
        assert [value for (value,) in db.execute(f"VALUES {rows}")] == values


def test_time_zones_and_durations_in_duckdb():
    moments = [dt.datetime(2024, 1, 1, hour, tzinfo=dt.UTC) for hour in range(4)]
    spans = [dt.timedelta(days) for days in range(4)]
    for x in (
        moments,
        spans,
        pl.Series(moments).dt.replace_time_zone(None).dt.cast_time_unit("ns"),
    ):
        frame = pl.DataFrame({"x": x, "y": list("ppqq")})
        assert in_duckdb(ig.grow(frame).export("sql"), frame) == list("ppqq")


def test_awkward_names():
    frame = pl.DataFrame(TABLE, strict=False)
    for name in frame.columns[:-1]:
        assert_as_predict(ig.grow(frame, features=[name]), frame)


@pytest.mark.parametrize("x", [[1, "1", 1, "1"], [1, "a", 1, "a"]])
def test_numbers_beside_text(x):
    sql = ig.grow({"x": x, "y": list("pqpq")}).export("sql")
    assert in_sqlite(sql, ["x"], [[cell] for cell in x]) == list("pqpq")


def test_one_leaf():
    frame = pl.DataFrame({"x": [1, 2], "y": [7, 7]})
    assert_as_predict(ig.grow(frame), frame)


def test_many_values_and_classes():
    rng = np.random.default_rng(0)
    columns = {"sum_0": rng.integers(0, 300, 900), "x": rng.random(900)}
    frame = pl.DataFrame(columns | {"y": columns["sum_0"] % 60 + (columns["x"] > 0.95)})
    tree = ig.grow(frame, algorithm="id3", categorical="sum_0")
    assert_as_predict(tree, pl.concat([frame.head(50), frame.head(20).with_columns(sum_0=None)]))


def test_deep_tree():
    tree, table = deep_tree()
    rows = [[x] for x in [*table["x"], None]]
    assert in_sqlite(tree.export("sql"), ["x"], rows) == tree.predict(rows).tolist()


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"x": ["a\0", "b"], "y": list("pq")}, "NUL"),
        ({"x": list("aabb"), "X": list("abab"), "y": list("pqqp")}, "letter case"),
    ],
)
def test_what_sql_cannot_say_is_refused(table, cause):
    with pytest.raises(ig.InputError, match=cause):
        ig.grow(table).export("sql")


def test_bytes_are_refused_and_not_compared_with_their_repr():
    tree = ig.grow(pl.DataFrame({"x": [b"a", b"a", b"b", b"b"], "y": list("ppqq")}))
    with pytest.raises(ig.InputError, match="decode them to text"):
        tree.export("sql")


@pytest.mark.parametrize("zone", [None, "UTC", "America/Lima"])
@pytest.mark.parametrize("algorithm", ["id3", "cart"])
def test_moments_as_categories_match_in_any_session_zone(zone, algorithm):
    moments = [dt.datetime(2024, 1, 1) + dt.timedelta(hours=8 * (i % 4)) for i in range(12)]
    column = pl.Series([*moments, None]).dt.replace_time_zone(zone)
    frame = pl.DataFrame({"at": column, "y": list("pqrs" * 3 + "q")})
    tree = ig.grow(frame, algorithm=algorithm, categorical="at")
    assert in_duckdb(tree.export("sql"), frame, "Asia/Shanghai") == tree.predict(frame).tolist()
    assert (
        zone or in_sqlite(tree.export("sql"), frame.columns, frame.rows()) == frame["y"].to_list()
    )
