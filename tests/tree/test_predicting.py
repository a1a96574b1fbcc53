"""Matching new data to a tree, cross-validation, and the two commands."""

import datetime as dt
import io
import json

import numpy as np
import polars as pl
import pytest

import infogain as ig
from infogain.files import Source, read_source
from infogain.tree.outputs import PredictionJob
from tests.support import UCI_TABLES, shared
from tests.tree.tables import random_table

DAYS = [dt.date(2024, 3, 5), dt.date(2024, 3, 25)]


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(text, name="new.csv"):
    with open(name, "w", encoding="utf-8") as file:
        file.write(text)
    return name


def test_unseen_value_gets_the_nodes_classes():
    tree = ig.grow({"x": list("aaabb"), "y": list("qqqpp")})
    assert tree.predict_proba({"x": ["z", "w"]}).tolist() == [[0.4, 0.6]] * 2


def test_columns_match_by_name_or_else_by_position():
    tree = ig.grow({"u": [1, 2, 3, 4], "v": [0, 0, 0, 0], "y": [1, 1, 0, 0]})
    assert tree.predict({"v": [9], "u": [1]}).tolist() == [1]
    assert tree.predict_proba([[1, 9]]).tolist() == [[0, 1]]
    for call in (
        tree.predict,
        tree.path,
        lambda rows: ig.grow("example:weather_numeric", validation=rows),
    ):
        with pytest.raises(ig.InputError, match="no column named"):
            call({"v": [1], "y": [0]})
    unnamed = ig.grow(np.array([[1.0], [2.0]]), ["p", "q"])
    assert unnamed.predict(written("size,target\n2,q\n1,p\n")).tolist() == ["q", "p"]


@pytest.mark.parametrize(
    ("trained", "cells"),
    [
        ([True, False], ["TRUE", "false", "NA"]),
        ([True, False], ["1", "0", "?"]),
        ([True, False], ["yes", "no", "?"]),
        ([1, 2], ["1.0", "2.0", "NA"]),
        ([1, 2], ["01", "02", "NA"]),
        ([0.5, 1.5], ['"0,5"', '"1,5"', "?"]),
        ([2**70, 2**70 + 1], [2**70, 2**70 + 1, "?"]),
        (DAYS, ["05/03/2024", "25/03/2024", "?"]),
        (["1", "3+"], ["1", "3+", "?"]),
        (["1", "01"], ["1", "01", "?"]),
        (["sunny", "rain"], ["Sunny", "RAIN", "?"]),
        ([" Private", " State-gov"], ["Private", " State-gov", "?"]),
        (["?", "a"], ["?", "a", ""]),
        ([1, "many"], ["1", "many", "?"]),
    ],
)
def test_a_file_is_read_with_the_models_kinds(trained, cells):
    tree = ig.grow({"x": trained, "y": ["p", "q"]}, categorical="x")
    file = written("n,x\n" + "".join(f"0,{cell}\n" for cell in cells))
    assert tree.predict_proba(file).tolist() == [[1, 0], [0, 1], [0.5, 0.5]]
    assert tree.path(written(f"n,x\n0,{cells[2]}\n")).steps[0].outcome == "missing"


@pytest.mark.parametrize("x", [[2**62, 2**62 + 1], [2**70, 2**70 + 1], DAYS, [7, 9]])
def test_numbers_in_a_file_keep_every_digit(x):
    tree = ig.grow({"x": x, "y": ["p", "q"]})
    assert tree.predict(written(f"n,x\n0,{x[0]}\n0,{x[1]}\n")).tolist() == ["p", "q"]


def test_a_model_from_a_file_takes_typed_frames():
    tree = ig.grow(written("a,b,y\nTrue,1,p\nFalse,1,q\nFalse,2,r\nFalse,3+,s\n"))
    assert tree.predict({"a": [True, False, False], "b": [1, 1, 2]}).tolist() == list("pqr")


def test_what_cannot_match_is_refused():
    words, numbers = (ig.grow({"x": x, "y": ["p", "q"]}) for x in (["a", "b"], [1.5, 2.5]))
    with pytest.raises(ig.InputError, match="code it as in training"):
        words.predict({"x": [0, 1]})
    with pytest.warns(UserWarning, match="none matches"):
        words.predict({"x": ["A", "B"] * 10})
    with pytest.raises(ig.InputError, match=r"line 3.*--na"):
        numbers.predict(written("n,x\n0,1.5\n0,tall\n"))


def test_validation_file_is_read_with_the_models_kinds():
    table = {"x": [True, False, False], "y": [False, True, True]}
    assert ig.grow(table, validation=written("x,y\ntrue,false\nfalse,true\n")).n_leaves == 2
    assert ig.grow(table, validation=written("x,y\ntrue,true\nfalse,true\n")).n_leaves == 1


@pytest.mark.parametrize("name", UCI_TABLES)
def test_cross_validation_equals_j48(name):
    expected = json.loads(shared(f"uci/expected/{name}.json").read_text())
    nominal = [feature["name"] for feature in expected["features"] if feature["type"] == "nominal"]
    result = ig.cross_validate(
        shared(f"uci/data/{name}.arff"), expected["target"], categorical=nominal
    )
    j48 = expected["corrected"].get("cv", expected["cv"])["j48"]
    assert [fold.correct for fold in result.folds] == j48["fold_correct"]
    assert result.confusion.trace() == result.correct == sum(j48["fold_correct"])


def test_cross_validation_settles_algorithm_and_identifiers_once():
    # A fold alone would be an exercise for id3, and would take "pair" for an identifier.
    frame = random_table(0, rows=63).with_columns(pair=pl.Series([f"v{n // 3}" for n in range(63)]))
    weights, labels = np.ones(63), frame["y"].to_numpy()
    weights[5] = 2
    confusion = np.zeros((3, 3))
    for fold in range(2):
        out = np.arange(63) % 2 == fold
        tree = ig.grow(
            frame.filter(~out), "y", algorithm="c4.5", categorical="pair", weights=weights[~out]
        )
        pairs = tree.classes.searchsorted([labels[out], tree.predict(frame.filter(out))])
        np.add.at(confusion, tuple(pairs), weights[out])
    result = ig.cross_validate(frame.drop("y"), labels, cv=2, weights=weights)
    assert np.array_equal(result.confusion, confusion)
    for folds in (1, 64):
        with pytest.raises(ig.InputError, match="--cv"):
            ig.cross_validate(frame, "y", cv=folds)


def test_predict_command(command):
    written("id,x,y\n1,a,=p\n2,a,=p\n3,b,q\n4,b,q\n", "train.csv")
    assert command("tree", "train.csv", "--save", "m.json")[0] == 0
    written("y,prediction,x,id\nq,1.50,b,007\nq,2,a,008\nr,3,z,009\n,4,?,010\n")
    status, out, err = command("predict", "m.json", "new.csv", "--keep", "Prediction", "--proba")
    assert (status, out.splitlines()) == (0, [
        "id,prediction,prediction_,probability_=p,probability_q",
        "007,1.50,q,0.0,1.0",
        "008,2,'=p,1.0,0.0",
        "009,3,'=p,0.5,0.5",
        "010,4,'=p,0.5,0.5",
    ])  # fmt: skip
    assert "never saw: x (1)" in err
    assert "Accuracy 33.3%: 1 of 3 rows" in err
    assert [line.split()[-2:] for line in err.splitlines()[-3:]] == [
        ["0", "0"], ["1", "1"], ["1", "0"],
    ]  # fmt: skip
    assert command("predict", "m.json", written("n,x\n")) == (0, "prediction\n", "")


@pytest.mark.parametrize("labels", [[True, False], [4, 2], DAYS, ["是", "否"]])
def test_parquet_output_has_the_labels_type(command, labels):
    frame = pl.DataFrame({"x": [1.0, 2.0], "y": labels})
    ig.grow(frame).save("m.json")
    frame.write_csv("new.csv")
    assert "Accuracy 100.0%" in command("predict", "m.json", "new.csv", "-o", "out.parquet")[2]
    assert pl.read_parquet("out.parquet").equals(frame.select(prediction="y"))


def test_the_model_remembers_what_marked_a_missing_value(command):
    train = written("x,y\n1,p\n5,q\n6,q\n-999,q\n", "train.csv")
    command("tree", train, "--na", "-999", "--save", "m.json")
    assert command("predict", "m.json", written("n,x\n0,-999\n"))[1] == "prediction\nq\n"
    assert command("predict", "m.json", "new.csv", "--na", "?")[1] == "prediction\np\n"


def test_blocks_add_up_to_the_whole():
    tree = ig.grow(random_table(0))
    random_table(1, words="abz").write_csv("new.csv")
    job = PredictionJob(tree, Source("new.csv"), probabilities=True)
    table = read_source(job.source).frame
    whole, tally = job.predict(table)
    frames, tallies = zip(*map(job.predict, table.iter_slices(40)), strict=True)
    total = sum(tallies, job.empty_tally())
    assert pl.concat(frames).equals(whole)
    assert whole["prediction"].to_list() == tree.predict(random_table(1, words="abz")).tolist()
    assert (total.evaluation.pairs, +total.unseen) == (tally.evaluation.pairs, +tally.unseen)


def test_no_command_overwrites_an_input(command):
    text = "x,y\na,p\nb,q\n"
    train, held_out = written(text, "t.csv"), written(text, "v.txt")
    command("tree", train, "--save", "m.txt")
    for arguments in [
        ("tree", train, "--save", train),
        ("tree", train, "--validation", held_out, "-o", held_out),
        ("tree", held_out, "--explain", "-o", held_out),
        ("tree", train, "--save", "same.txt", "-o", "same.txt"),
        ("predict", "m.txt", train, "-o", train),
        ("predict", "m.txt", train, "-o", "m.txt"),
    ]:
        status, _, err = command(*arguments)
        assert (status, "overwritten" in err or "same file" in err) == (2, True)


def test_tree_command_reads_a_pipe_once(command, monkeypatch):
    table = ig.read("example:watermelon_2.0").write_csv().encode()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(table)))
    status, out, err = command("tree", "-", "--explain", "--cv", "3")
    assert (status, "0.381" in out, "3-fold cross-validation" in err) == (0, True, True)


def test_tree_command_options(command):
    book = ("tree", "example:watermelon_2.0")
    assert (
        "c4.5 by gain ratio, unpruned"
        in command(*book, "--algorithm", "c4.5", "--prune", "none")[1]
    )
    assert "actual \\ predicted" in command(*book, "--cv", "5")[1]
    assert command(*book, "--cv", "5", "--format", "sql")[1].endswith("END\n")
    assert "needs --explain" in command(*book, "-o", "tree.tex")[2]
    assert command(*book, "-o", "tree.json")[0] == 0
    assert ig.load("tree.json").n_leaves == 9
    codes = written("x,y\n" + "1,p\n2,q\n3,p\n" * 2)
    assert "--categorical" in command("tree", codes)[2]
    assert not command("tree", codes, "--numeric", "x")[2]


def test_a_files_names_match_in_any_case(command, tmp_path):
    table = pl.DataFrame({"id": [7, 8, 9, 10], "sky": list("aabb"), "play": list("ppqq")})
    tree = ig.grow(table)
    tree.save(tmp_path / "m.json")
    table.rename(str.upper).write_csv(tmp_path / "new.csv")
    status, out, err = command("predict", tmp_path / "m.json", tmp_path / "new.csv")
    assert (status, out.split()) == (0, ["ID,prediction", "7,p", "8,p", "9,q", "10,q"])
    assert "4 of 4 rows" in err
    assert tree.predict(tmp_path / "new.csv").tolist() == list("ppqq")
    (tmp_path / "two.csv").write_text("SKY,Sky\na,b\n")
    with pytest.raises(ig.InputError, match="no column named 'sky'"):
        tree.predict(tmp_path / "two.csv")


def test_prune_is_spelt_as_in_the_command():
    assert ig.grow("example:loan", algorithm="c4.5", prune="none").settings.pruning is None


def test_counts_are_grouped_like_the_rows():
    text = ig.grow({"x": [0] * 3000, "y": list("ppq") * 1000}).export(lang="en")
    assert "3,000 rows: p (2,000), q (1,000)" in text
    assert "p (3,000/1,000)" in text


def test_folds_read_a_validation_array_by_the_whole_tables_columns():
    X = np.random.default_rng(0).integers(2, size=(60, 3))
    for features in ([2, 0], [2, 1, 0]):
        options = {"features": features, "algorithm": "id3", "validation": (X, X[:, 2])}
        assert ig.cross_validate(X, X[:, 2], cv=3, **options).accuracy == 1


@pytest.mark.parametrize(
    ("text", "classes"),
    [
        ("x,z\n1,a\n,\n9,b\n", "prq"),
        ("x,z\n,\n\n1,a\n\n , \n9,b\n,\n\n", "rprqr"),
        ('x;"z\nz"\n"";""\n1;a\n', "rp"),
        ("x,z\n,\n", "r"),
        ("x\n1\n\n9\n", "prq"),
        ("x\n\n\n1\n9\n\n", "rrpqr"),
        ("x\n\n", "r"),
        ('x\n""\n1\n \n "9"\n', "rprq"),
        ("x\n" + "\n\n1\n" * 3000, "rrp" * 3000),
        ('{"x": 1}\n{"x": null}\n\n{}\n', "prr"),
    ],
    ids=range(10),
)
def test_a_blank_row_gets_a_prediction(text, classes, command):
    tree = ig.grow({"x": [1, 5, 5, 9], "y": list("prrq")})
    tree.save("m.json")
    for memory in (None, 10_000):
        assert "".join(tree.predict(written(text), memory=memory)) == classes
    assert command("predict", "m.json", "new.csv")[1].split() == ["prediction", *classes]


@pytest.mark.parametrize("prune", ["pre", "post"])
@pytest.mark.parametrize(("weight", "leaves"), [(1, 1), (50, 2)])
def test_validation_rows_count_by_their_weights(prune, weight, leaves):
    training = {"x": list("aabb"), "w": [5] * 4, "y": list("ppqq")}
    file = written(f"x,y,w\nb,p,1\nb,p,1\nb,q,{weight}\n")
    shares = {"x": list("bbb"), "y": list("ppq"), "w": [1e-12, 1e-12, weight * 1e-12]}
    for validation in (file, shares):
        options = {"weights": "w", "validation": validation, "prune": prune}
        assert ig.grow(training, "y", **options).n_leaves == leaves
        assert ig.cross_validate(training, "y", cv=2, **options).accuracy == leaves / 2
