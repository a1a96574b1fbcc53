"""Containers, targets, identifiers and bad input."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import infogain as ig

PPQQ = list("ppqq")


def scores(ranking):
    return [(s.feature, s.kind, s.gain, s.threshold, s.identifier) for s in ranking]


@pytest.mark.parametrize(
    "convert",
    [
        pl.DataFrame.lazy,
        pl.DataFrame.to_pandas,
        pl.DataFrame.to_arrow,
        pl.DataFrame.to_dicts,
        lambda frame: frame.to_pandas(use_pyarrow_extension_array=True),
        lambda frame: frame.to_pandas().astype(object),
        lambda frame: frame.to_dict(as_series=False),
        lambda frame: frame.to_numpy(structured=True),
    ],
)
def test_every_container_gives_the_same_ranking(convert):
    frame = ig.read("example:watermelon_3.0")
    assert scores(ig.rank(convert(frame))) == scores(ig.rank(frame))


def test_files_and_arrays(tmp_path):
    frame = ig.read("example:watermelon_3.0").drop("编号")
    frame.write_parquet(tmp_path / "melons.parquet")
    assert scores(ig.rank(tmp_path / "melons.parquet")) == scores(ig.rank(frame))
    unnamed = frame.drop("好瓜").rename(lambda name: f"x{frame.columns.index(name)}")
    expected = scores(ig.rank(unnamed, frame["好瓜"]))
    for cells in (unnamed.rows(), np.array(unnamed.rows(), object)):
        assert scores(ig.rank(cells, frame["好瓜"].to_list())) == expected


def test_long_text_columns():
    random = np.random.default_rng(0)
    codes, labels = random.integers(0, 50, 120_000), random.integers(0, 3, 120_000)
    words = np.array([None, *(f"a long name for value {code}" for code in range(49))])[codes]
    expected = ig.information_gain(np.where(codes, codes, np.nan), labels, kind="categorical")
    for cells in (pl.Series(words.tolist()), pd.Series(words, dtype="str"), words):
        assert ig.information_gain(cells, labels) == expected


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.DataFrame])
def test_labels_from_the_table_are_not_also_a_feature(convert):
    frame = convert({"y": PPQQ, "x": list("abab")})
    assert ig.rank(frame, frame["y"]).features == ["x"]
    assert ig.rank(frame, convert({"y": list("pqqq")})["y"]).features == ["y", "x"]


def test_rows_without_a_label_are_dropped_and_counted():
    ranking = ig.rank({"x": list("aabbb"), "y": [*PPQQ, None]})
    assert (ranking.rows, ranking["x"].gain, ranking.to_dict()["unlabelled_rows"]) == (4, 1, 1)
    assert "no label: 1" in str(ranking)


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        *(
            (name, range(6), True)
            for name in ("id", "RID", "user_id", "PassengerId", "No.", "编号", "序号", "学号", "")
        ),
        *((name, range(6), False) for name in ("paid", "width", "no_claims", "age")),
        ("id", [1, 2, 3, 4, 5, 5], False),
        ("id", [0.5, 1, 2, 3, 4, 5], False),
        ("name", list("abcdefg"), False),
        ("name", list("abcdefgh"), True),
        ("name", [f"v{i // 2}" for i in range(38)], False),
        ("name", [f"v{i // 2}" for i in range(40)], True),
        ("name", [f"v{i // 3}" for i in range(60)], False),
    ],
)
def test_identifiers(name, values, expected):
    columns, labels = {name: values, "other": ["a"] * len(values)}, (PPQQ * 20)[: len(values)]
    assert ig.rank(columns, labels)[name].identifier is expected
    assert ig.grow(columns, labels).identifiers == [name] * expected
    assert not ig.rank(columns, labels, categorical=[name])[name].identifier
    assert not ig.rank(columns, labels, features=[name])[name].identifier


def test_identifiers_count_rows_by_weight():
    columns = {"name": list("abcdefgh"), "id": range(8)}
    assert not any(s.identifier for s in ig.rank(columns, PPQQ * 2, weights=[2] * 8))


def test_classes_keep_their_declared_order_or_else_the_order_they_appear_in():
    assert list(ig.rank({"x": PPQQ}, [3, 3, 1, 2]).classes) == [3, 1, 2]
    assert list(ig.rank({"x": PPQQ}, pd.Categorical(PPQQ, list("zqp"))).classes) == ["q", "p"]


def test_a_ranking_as_frames():
    ranking = ig.rank("example:watermelon_3.0")
    for frame in (ranking.to_polars(), pl.from_pandas(ranking.to_pandas())):
        assert frame["feature"].to_list() == ranking.features
        assert frame["gain"].to_list() == [score.gain for score in ranking]
        assert frame["threshold"].to_list()[:2] == [None, 0.126]


X = {"colour": list("aabb"), "size": [1.5, 2.5, 3.5, 4.5], "y": PPQQ}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ig.entropy([]), "labels is empty: it has 0 rows"),
        (lambda: ig.entropy([None, None]), "none with a label$"),
        (lambda: ig.rank({"x": [1], "y": ["a"], "notes": [None]}), "notes is empty.*--target"),
        (lambda: ig.entropy("ppqq"), "labels must be a sequence"),
        (lambda: ig.entropy(np.zeros((2, 3))), r"labels must be one-dimensional.*\(2, 3\)"),
        (lambda: ig.entropy([[0, 1], [1, 0]]), "labels must be one-dimensional.*2 rows"),
        (lambda: ig.entropy(pd.DataFrame(X)), r"labels must be one-dimensional.*\(4, 3\)"),
        (lambda: ig.entropy(PPQQ, base=1), "base"),
        (lambda: ig.entropy(PPQQ, weights=[0] * 4), "weights are zero"),
        (lambda: ig.entropy(PPQQ, weights=[1, -1, 1, 1]), "row 2 is -1"),
        (lambda: ig.entropy(PPQQ, weights=[1, 1, np.nan, 1]), "row 3 is missing"),
        (lambda: ig.entropy(PPQQ, weights=[1, 1, 1, None]), "row 4 is missing"),
        (lambda: ig.entropy(PPQQ, weights=[1, 1]), "4 rows, but weights has 2"),
        (lambda: ig.information_gain([1, 2], PPQQ), "feature has 2 rows, but labels has 4"),
        (lambda: ig.information_gain(PPQQ, PPQQ, missing="drop"), "missing must be one of"),
        (lambda: ig.split_information([0.5, 1.5, 2.5]), "depends on the labels"),
        (lambda: ig.best_split(PPQQ, PPQQ), "cannot be numeric: it holds 'p'"),
        (lambda: ig.rank({"x": [], "y": []}), "empty"),
        (lambda: ig.rank({"y": PPQQ}), "no feature"),
        (lambda: ig.rank({"x": [1], "y": PPQQ}), "'x' has 1 rows, but 'y' has 4"),
        (lambda: ig.rank(X, "color"), "did you mean 'colour'"),
        (lambda: ig.rank(X, ignore=["sise"]), "did you mean 'size'"),
        (lambda: ig.rank(X)["Size"], "did you mean 'size'"),
        (lambda: ig.rank(X, "size"), "continuous"),
        (lambda: ig.rank(X, [1, 2]), "data has 4 rows, but target has 2"),
        (lambda: ig.rank(X, by="luck"), "by must be one of"),
        (lambda: ig.rank(X, threads=0), "threads"),
        (lambda: ig.rank(X, categorical="size", numeric="size"), "both"),
        (lambda: ig.rank({"x": range(99), "y": range(99)}), "99 values in 99 rows"),
        (lambda: ig.rank({"Class": PPQQ, "x": PPQQ}), "'Class' or the last column, 'x'"),
        (lambda: ig.rank(np.zeros((4, 2))), "target is needed"),
        (lambda: ig.rank(np.zeros(4), PPQQ), "two-dimensional"),
        (
            lambda: ig.rank(pd.DataFrame([[1, 2, 3]], columns=list("aay"))),
            "several columns named 'a'",
        ),
        (lambda: ig.rank("nowhere.csv"), "no file named"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ig.InputError, match=message):
        call()


def test_categorical_makes_numbers_classes():
    assert len(ig.rank(X, "size", categorical=["size"]).classes) == 4


@pytest.mark.parametrize("names", [[("a", "x"), ("a", "y")], [0.5, 1.5]])
def test_a_target_named_by_a_tuple_or_a_float_is_no_feature(names):
    frame = pd.DataFrame(dict(zip(names, [[1, 2, 1, 2], PPQQ], strict=True)))
    for target in (frame[names[1]], names[1]):
        assert ig.rank(frame, target).features == [str(names[0])]


def test_numbers_held_as_text_can_be_asked_for_as_numbers():
    cells = ["9", "10", "11", "100", "NA"]
    score = ig.rank({"x": cells, "y": [*PPQQ, "q"]}, numeric="x")["x"]
    assert (score.threshold, score.missing_share) == (10.5, pytest.approx(0.2))
    assert ig.best_split(cells[:4], PPQQ).threshold == 10.5


@pytest.mark.parametrize(
    "column", [lambda v: pd.array(v, "UInt64"), lambda v: pl.Series(v, dtype=pl.UInt64)]
)
def test_the_largest_whole_numbers_may_have_holes(column):
    cells = column([2**64 - 2, 2**64 - 2, 2**64 - 1, None])
    assert ig.best_split(cells, PPQQ).threshold == 2**64 - 2
