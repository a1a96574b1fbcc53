"""Saved models: what is saved comes back whole, and nothing else gets in."""

import copy
import datetime as dt
import json
import random
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import infogain as ig
from infogain import limits
from infogain.render.trees.formats import FORMATS
from tests.support import UCI_TABLES, shared
from tests.tree.tables import ALGORITHMS, random_table

# Written by release 0.1.0. Never write these files again: users hold others like them.
FORMAT_1 = Path(__file__).parent / "format_1"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


def reloaded(tree, path):
    tree.save(path)
    loaded = ig.load(path)
    assert loaded.export("json") == path.read_text("utf-8")
    assert loaded.export("text") == tree.export("text")
    return loaded


@pytest.mark.parametrize("name", ["multiway", "binary"])
def test_format_1_opens_whole(name):
    tree = ig.load(FORMAT_1 / f"{name}.json")
    expected = json.loads((FORMAT_1 / "expected.json").read_text("utf-8"))[name]
    rows = FORMAT_1 / "rows.csv"
    assert tree.predict(rows).tolist() == expected["predictions"]
    assert tree.predict_proba(rows) == pytest.approx(np.array(expected["probabilities"]), abs=1e-12)
    assert tree.importances == pytest.approx(expected["importances"])
    facts = [tree.target, tree.settings.algorithm, tree.settings.pruning, tree.identifiers]
    assert [*facts, tree.n_leaves, tree.depth] == expected["facts"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(3))
def test_random_trees_come_back(path, seed, algorithm):
    weights = np.random.default_rng(seed).lognormal(0, 4, 60) if seed else None
    tree = ig.grow(
        random_table(seed, 60), algorithm=algorithm, weights=weights, max_depth=np.int64(9)
    )
    loaded, rows = reloaded(tree, path), random_table(7, words="abz")
    assert np.array_equal(loaded.predict_proba(rows), tree.predict_proba(rows))
    assert loaded.importances == tree.importances


@pytest.mark.parametrize("name", UCI_TABLES)
def test_uci_trees_come_back(path, name):
    frame = ig.read(shared(f"uci/data/{name}.arff"))
    tree = ig.grow(frame, frame.columns[-1], algorithm="c4.5")
    assert np.array_equal(reloaded(tree, path).predict_proba(frame), tree.predict_proba(frame))


@pytest.mark.parametrize(
    "values",
    [
        [True, False],
        [3, -1],
        [1.0, np.inf],
        [2**70, 2**70 + 1],
        np.array([2**63, 2**63 + 1], np.uint64),
        [1, "1"],
        [2.5, "含糖率\n"],
        [dt.date(2024, 1, 1), dt.date(2024, 1, 2)],
        np.array([0, 1], "M8[ns]"),
        [dt.timedelta(1), dt.timedelta(2)],
        [dt.datetime(2024, 1, 1, 5), "never"],
        [dt.date(2024, 1, 1), Decimal("1.5")],
        [dt.time(3), dt.timedelta(1)],
        [b"\xff", b"b"],
        pd.Categorical(np.array([1, 2], np.int8)),
    ],
    ids=repr,
)
def test_types_are_kept(path, values):
    tree = ig.grow({"x": values, "y": values}, categorical="all")
    loaded = reloaded(tree, path)
    for own, other in [
        (loaded.classes, tree.classes),
        (loaded.features[0].categories, tree.features[0].categories),
        (loaded.predict({"x": values}), tree.summary.classes),
    ]:
        assert (own.dtype, repr(own)) == (other.dtype, repr(other))


@pytest.mark.parametrize(
    "x",
    [
        [-np.inf, np.finfo(float).min],
        [2**53, 2**53 + 1],
        [2**70, 2**70 + 1],
        np.array([0, 1], "M8[ns]"),
        pd.cut([1, 9], [0, 5, 10]),
        pd.Categorical(pd.to_datetime(["2024-01-01", "2024-01-02"]).tz_localize("Asia/Shanghai")),
    ],
    ids=repr,
)
def test_hard_features_still_route(path, x):
    tree = ig.grow({"x": x, "y": list("pq")})
    assert reloaded(tree, path).predict({"x": x}).tolist() == list("pq")


def test_a_failed_save_leaves_the_old_file(path, monkeypatch):
    path.write_text("old")
    monkeypatch.setattr(limits, "MAX_MODEL_BYTES", 100)
    with pytest.raises(ig.InputError, match="limit of 100 bytes"):
        ig.grow("example:watermelon_3.0").save(path)
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a model"),
        (b"a,b\n1,2\n", "not a model"),
        (b"\x80\x04K\x01.", "not a model"),
        (b'{"a": 1}', "not a model"),
        (b'{"format": "infogain-tree", "version": 2, "forest": []}', "version 2.*newer infogain"),
        (b'{"format": "infogain-tree", "version": 1}', "damaged.*lacks"),
        (b'{"format": "infogain-tree", "vers', "not valid JSON.*line 1"),
        (b'{"a": NaN}', "not valid JSON"),
        (b'{"a": 1, "a": 2}', "twice"),
        (b'{"a": ' + b"[" * 10**6, "nested past the limit of 16"),
        (b'{"a": "' + b'\\"' * 10**6, "not valid JSON"),
        (b'{"a": ' + b"9" * 10**6 + b"}", "not valid JSON"),
    ],
    ids=range(12),
)
def test_other_files_are_refused(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(ig.InputError, match=cause):
        ig.load(path)


def test_an_absent_or_oversized_file_is_refused_unread(path):
    with pytest.raises(ig.InputError, match="cannot load"):
        ig.load(path)
    with path.open("wb") as file:
        file.truncate(limits.MAX_MODEL_BYTES + 1)
    with pytest.raises(ig.InputError, match="past the limit"):
        ig.load(path)


CAPPED_LOAD = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
sys.setrecursionlimit(10**8)
import infogain
for path in sys.argv[1:]:
    try:
        infogain.load(path)
    except infogain.InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps need Linux")
def test_limits_under_a_cap_on_memory_and_time(tmp_path):
    large, nested = tmp_path / "large.json", tmp_path / "nested.json"
    nested.write_bytes(b'{"a":' + b"[" * 10**7)
    with large.open("wb") as file:
        file.truncate(10 * limits.MAX_MODEL_BYTES)
    arguments = [sys.executable, "-c", CAPPED_LOAD, large, nested]
    printed = subprocess.run(arguments, capture_output=True, text=True, check=True).stdout
    assert printed.count("past the limit") == 2


ODD = [
    None,
    True,
    -1,
    0,
    1,
    2,
    3,
    2**31 - 1,
    2**63,
    10**400,
    0.5,
    1e308,
    "",
    "real",
    "\ud800",
    [],
    {},
]
ODD += [
    "bool",
    "int8",
    "object",
    "datetime64[D]",
    {"float": "nan"},
    {"float": "inf"},
    {"date": "x"},
]


def mutated(document, rng):
    document = holder = copy.deepcopy(document)
    if rng.random() < 0.6:
        holder = document["nodes"]
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key]) or rng.random() < 0.05:
            break
        holder = holder[key]
    if (dice := rng.random()) < 0.1:
        del holder[key]
    elif dice < 0.4 and isinstance(holder, list):
        other = rng.randrange(len(holder))
        holder[key], holder[other] = holder[other], holder[key]
    else:
        holder[key] = rng.choice(ODD)
    return json.dumps(document).encode()


@pytest.mark.parametrize("name", ["multiway", "binary"])
def test_damage_ends_in_a_working_tree_or_an_input_error(path, name, monkeypatch):
    # As plain Python, a kernel raises where its compiled form would read past an array.
    monkeypatch.setattr("infogain.kernels.jit.Budget.seconds", np.inf)
    content, rng = (FORMAT_1 / f"{name}.json").read_bytes(), random.Random(0)
    document, rows, refused = json.loads(content), pl.DataFrame(ig.read(FORMAT_1 / "rows.csv")), 0
    for attempt in range(500):
        at = rng.randrange(len(content))
        flipped = content[:at] + bytes([rng.randrange(256)]) + content[at + 1 :]
        path.write_bytes(mutated(document, rng) if attempt % 5 else flipped)
        try:
            tree = ig.load(path)
            assert tree.export(rng.choice(list(FORMATS)))
            assert tree.predict_proba(rows).sum(axis=1) == pytest.approx(1)
        except ig.InputError:
            refused += 1
    assert 250 < refused < 500
