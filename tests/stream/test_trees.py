"""Trees that grow a level at a time are those that grow in memory."""

import re

import numpy as np
import polars as pl
import pytest

import infogain as ig
from infogain import limits
from tests.stream.tables import assert_same_tree, uneven, untidy, write_parts


def streamed(frame, tmp_path, memory, **options):
    tree = ig.grow(write_parts(uneven(frame), tmp_path), memory=memory, **options)
    assert_same_tree(tree, ig.grow(frame, **options))
    return tree


@pytest.mark.parametrize(
    ("seed", "holes", "options"),
    [
        (0, 0, {"algorithm": "cart"}),
        (1, 0.1, {"algorithm": "id3", "max_depth": 7}),
        (2, 0.2, {"algorithm": "cart", "min_leaf": 40, "weights": "w"}),
        (3, 0.1, {"algorithm": "id3", "criterion": "gain_ratio", "max_depth": 3}),
        (4, 0.3, {"algorithm": "id3", "categorical": "rounded", "max_depth": 3}),
        (5, 0.1, {"algorithm": "cart", "categorical": "rounded", "min_gain": 0.01}),
        (6, 0, {"ccp_alpha": 0.003}),
        (7, 0.1, {"algorithm": "cart", "max_depth": 0}),
    ],
)
def test_untidy_files(tmp_path, passes, seed, holes, options):
    frame = untidy(seed, 4000, n_classes=2 + seed % 3, holes=holes).sort("y" if seed % 2 else "day")
    streamed(frame, tmp_path, "1MB", **options)
    assert passes


@pytest.mark.parametrize("algorithm", ["id3", "cart"])
@pytest.mark.parametrize("seed", range(3))
def test_ties_break_as_in_memory(tmp_path, monkeypatch, algorithm, seed):
    monkeypatch.setattr("infogain.tree.levels.growth.rows_that_fit", lambda _: 0)
    cells = np.random.default_rng(seed).integers(0, 4, (5, 60))
    frame = pl.DataFrame(dict(zip("abcdy", cells, strict=True)))
    frame = frame.with_columns(pl.when(pl.col("b") > seed - 1).then("b"), twin="a")
    monkeypatch.setattr("infogain.stream.memory.Memory.holds", lambda *_: False)
    streamed(frame, tmp_path, "50MB", target="y", algorithm=algorithm, categorical="c")


def test_uncompiled_kernels_agree(tmp_path, engine):
    streamed(untidy(0, 200), tmp_path, "60kB", algorithm="cart", max_depth=3)


def test_a_level_is_counted_once_and_refined_in_at_most_two_passes(tmp_path, passes):
    frame = untidy(0, 200_000, holes=0).drop("huge")
    tree = streamed(frame, tmp_path, "10MB", algorithm="cart", max_depth=3)
    levels = "".join(
        f" counting at depth {d}( narrowing| refining)?( refining)?" for d in range(tree.depth)
    )
    assert re.fullmatch(f"surveying{levels}", " ".join(passes))


def test_identifiers_and_validation(tmp_path):
    frame = untidy(0, 4000).insert_column(0, pl.int_range(4000).alias("id"))
    options = {"algorithm": "cart", "max_depth": 4, "validation": untidy(1, 500)}
    assert streamed(frame, tmp_path, "1MB", **options).identifiers == ["id"]


@pytest.mark.parametrize("algorithm", ["auto", "c4.5"])
def test_c45_is_refused_before_any_pass(tmp_path, passes, algorithm):
    with pytest.raises(ig.InputError, match=r"c4\.5 needs the whole table.*--algorithm cart"):
        ig.grow(write_parts([untidy(0)], tmp_path), algorithm=algorithm, memory="1MB")
    assert not passes


def test_a_column_with_too_many_values_is_not_dropped_silently(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STREAMED_VALUES", 6)
    with pytest.raises(ig.InputError, match=r"'word' has more than 6 values.*--ignore"):
        ig.grow(write_parts([untidy(0)], tmp_path), algorithm="cart", memory="1MB")


def test_predictions_in_blocks(tmp_path):
    tree, rows = ig.grow(untidy(0, 1000), algorithm="cart"), untidy(1)
    folder = write_parts(uneven(rows), tmp_path)
    np.testing.assert_array_equal(tree.predict(folder, memory="100kB"), tree.predict(rows))
    np.testing.assert_array_equal(
        tree.predict_proba(folder, memory="100kB"), tree.predict_proba(rows)
    )


def test_the_commands_print_what_they_print_in_memory(tmp_path, command, passes):
    folder, model = write_parts(uneven(untidy(2, 3000)), tmp_path / "parts", "csv"), tmp_path / "m"
    growing = ("tree", folder, "--algorithm", "cart", "--max-depth", 3, "--ignore", "w")
    assert command(*growing, "--memory", "1MB", "--save", model) == command(*growing)
    assert passes
    predicting = ("predict", model, folder, "--proba", "--keep", "word")
    status, text, error = command(*predicting, "--memory", "200kB")
    assert (status, text.count("\n")) == (0, 3001)
    assert (status, text, error) == command(*predicting)


def test_no_prediction_is_printed_if_a_later_file_is_damaged(tmp_path, command):
    folder, model = write_parts([untidy(0), untidy(1)], tmp_path / "parts"), tmp_path / "model"
    ig.grow(untidy(0, 100)).save(model)
    with (folder / "part-1.parquet").open("r+b") as file:
        file.write(b"PAR1" + b"\x15" * 2000)
    status, text, error = command("predict", model, folder, "--memory", "200kB")
    assert (status, text, "part-1.parquet" in error) == (2, "", True)


@pytest.mark.parametrize("flags", [("--cv", 3), ("--explain",)])
def test_flags_that_need_all_rows_are_refused(tmp_path, command, flags):
    folder = write_parts([untidy(0)], tmp_path)
    status, text, error = command("tree", folder, "--algorithm=id3", "--memory=1MB", *flags)
    assert (status, text) == (2, "")
    assert f"{flags[0]} needs the whole table in memory" in error


@pytest.mark.parametrize("call", ["explain", "bins", "cross_validate"])
def test_calls_that_need_all_rows_are_refused_past_the_free_memory(tmp_path, monkeypatch, call):
    monkeypatch.setattr("infogain.stream.memory._ALWAYS_FITS", 0)
    monkeypatch.setattr("infogain.stream.memory._available_bytes", lambda: 10**5)
    with pytest.raises(ig.InputError, match=r"more than the free memory allows.*rank and grow"):
        getattr(ig, call)(write_parts([untidy(0)], tmp_path))
