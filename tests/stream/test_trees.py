"""Trees that grow a level at a time are those that grow in memory."""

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


def test_a_level_takes_two_passes(tmp_path, passes):
    frame = untidy(0, 100_000, holes=0).drop("huge")
    tree = streamed(frame, tmp_path, "18MB", algorithm="cart", max_depth=3)
    assert [name for name in passes if name != "refining"] == [
        "surveying",
        *(f"counting at depth {depth}" for depth in range(tree.depth)),
    ]
    assert len(passes) <= 1 + 2 * tree.depth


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
