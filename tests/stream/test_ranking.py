"""Files that are read in blocks give the ranking of the table in memory."""

import json

import numpy as np
import polars as pl
import pytest

import infogain as ig
from infogain import limits
from infogain.progress import listening
from infogain.stream.memory import Memory
from tests.stream.tables import assert_same_ranking, assert_same_tree, uneven, untidy, write_parts

TIGHT = "400kB"


def streamed(frame, tmp_path, memory=TIGHT, **options):
    folder = write_parts(uneven(frame), tmp_path / "parts")
    assert Memory.of(memory).streams(folder, 1.5)
    ranking = ig.rank(folder, memory=memory, **options)
    assert_same_ranking(ranking, ig.rank(frame, **options))
    return ranking


@pytest.mark.parametrize(
    ("seed", "order", "options"),
    [
        (0, None, {}),
        (1, "y", {"by": "gini", "threads": 1}),
        (2, "normal", {"missing": "separate", "weights": "w"}),
        (3, "word", {"categorical": ["rounded", "day"], "numeric": "flag", "by": "gain_ratio"}),
        (4, "day", {"features": ["word", "huge"], "target": "flag"}),
    ],
)
def test_untidy_files(tmp_path, seed, order, options):
    frame = untidy(seed, n_classes=2 + 2 * seed)
    streamed(frame.sort(order) if order else frame, tmp_path, **options)


def test_uncompiled_kernels_agree(tmp_path, engine):
    streamed(untidy(0, 300), tmp_path, memory="20kB")


def test_text_files_get_their_kinds_from_all_rows(tmp_path):
    folder = write_parts(uneven(untidy(5, 3000).sort("normal")), tmp_path, "csv")
    assert_same_ranking(ig.rank(folder / "*.csv", memory="300kB"), ig.rank(folder))


@pytest.mark.parametrize("weights", [pl.col("w") / 7, pl.col("w") * 1.3, pl.lit(0.1)])
def test_shares_scale_by_the_whole_tables_mean(tmp_path, weights):
    streamed(untidy(6).sort("w").with_columns(w=weights), tmp_path, weights="w")


def test_ordinary_columns_take_three_passes(tmp_path, passes):
    streamed(untidy(7, 100_000), tmp_path, memory="12MB", ignore="huge")
    assert passes == ["surveying", "counting", "refining"]


@pytest.mark.parametrize(
    ("change", "n_surveys"),
    [
        (pl.col("normal"), 1),
        (pl.when(pl.int_range(pl.len()).is_between(2000, 4000)).then(99).otherwise("normal"), 1),
        (pl.when(pl.int_range(pl.len()).is_between(2000, 4000)).then("normal"), 2),
        (pl.col("normal").sort(), 2),
    ],
    ids=["alike", "a value in the middle only", "values in the middle only", "sorted"],
)
def test_floats_are_surveyed_in_a_few_files_if_those_stand_for_all(
    tmp_path, passes, change, n_surveys
):
    frame = untidy(7).with_columns(normal=change)
    folder = write_parts(frame.iter_slices(750), tmp_path)
    assert_same_ranking(ig.rank(folder, memory=TIGHT), ig.rank(frame))
    assert passes.count("surveying") == n_surveys


@pytest.mark.parametrize("weights", [None, "w"])
def test_a_wide_table_goes_in_batches_of_columns(tmp_path, weights):
    tables = [untidy(seed, 1200).drop("w", "y").rename(f"{{}} {seed}".format) for seed in range(9)]
    frame = untidy(0, 1200).select("w", "y").hstack([c for t in tables[::-1] for c in t])
    streamed(frame, tmp_path, memory="900kB", target="y", weights=weights)
    options = {"target": "y", "weights": weights, "algorithm": "cart", "max_depth": 3}
    assert_same_tree(
        ig.grow(tmp_path / "parts", memory="900kB", **options), ig.grow(frame, **options)
    )


def test_noise_is_narrowed_even_where_the_first_buckets_rule_out_nothing(tmp_path, passes):
    rng = np.random.default_rng(0)
    frame = pl.DataFrame(rng.random((100_000, 40))).with_columns(y=rng.integers(0, 2, 100_000))
    ranking = ig.rank(write_parts([frame], tmp_path), memory="8MB")
    assert_same_ranking(ranking, ig.rank(frame))
    # Gathering every value would take 128 passes.
    assert len(passes) < 40


def hard_columns(n_rows):
    rng, rows = np.random.default_rng(0), np.arange(n_rows)
    y = rng.integers(0, 2, n_rows)
    near = 2**62 + rng.integers(-3, 4, n_rows) * (rng.random(n_rows) < 0.1) * (1 + y)
    return {
        "flat curve": (rows // 2, rows % 2),
        "frequent value with neighbours": (near, y),
        "clusters in clusters": (np.where(rows % 50, 2**62 + rows + 9 * y, 2 ** (rows % 61)), y),
        "all of int64": (np.where(rows % 2, 2**63 - 1 - rows, rows - (2**63 - 1)), y),
        "infinities": (np.where(rows % 3, rng.random(n_rows), np.inf * (y - 0.5)), y),
    }


@pytest.mark.parametrize("case", hard_columns(2))
def test_no_pass_gathers_more_than_the_budget(tmp_path, monkeypatch, case):
    from infogain.splits.cuts import CutSearch

    x, y = hard_columns(12_000)[case]
    frame, sizes, finish = pl.DataFrame({"x": x, "y": y}), [], CutSearch.finish
    expected = ig.rank(frame)
    monkeypatch.setattr(CutSearch, "finish", lambda s, g: sizes.append(g.keys.size) or finish(s, g))
    assert_same_ranking(ig.rank(write_parts([frame], tmp_path), memory="280kB"), expected)
    assert max(sizes) <= Memory.of("280kB").gathered_cells


def test_identifiers_empty_columns_and_declared_order(tmp_path):
    rows = pl.int_range(pl.len())
    frame = untidy(8).select(
        "normal",
        user_id=rows,
        name=rows.cast(pl.String),
        no_numbers=pl.lit(None, pl.Float64),
        no_words=pl.lit(None, pl.String),
        unsigned=(rows.cast(pl.UInt64) * 2**51),
        y=pl.when(rows > 900).then("y").cast(pl.Enum(list("zsrqp"))),
    )
    ranking = streamed(frame, tmp_path)
    assert [score.feature for score in ranking if score.identifier] == ["name", "user_id"]
    assert (list(ranking.classes), ranking.summary.unlabelled) == (list("sqp"), 901)


def test_a_column_with_too_many_values_is_listed_unscored(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STREAMED_VALUES", 6)
    frame = untidy(9).sort("word")
    ranking = ig.rank(write_parts([frame], tmp_path), memory=TIGHT)
    assert_same_ranking(ranking, ig.rank(frame, ignore="word"))
    assert "Not scored: word (more than 6 values" in ranking.render()
    with pytest.raises(ig.InputError, match="no feature can be scored"):
        ig.rank(tmp_path, "y", features="word", memory=TIGHT)


@pytest.mark.parametrize(
    ("change", "options"),
    [
        ({"w": pl.when(pl.int_range(pl.len()) != 4321).then("w")}, {"weights": "w"}),
        ({"w": 0}, {"weights": "w"}),
        ({"y": pl.lit(None, pl.String)}, {}),
        ({}, {"target": "normal"}),
        ({}, {"target": "huge"}),
        ({}, {"target": "lable"}),
        ({}, {"features": []}),
    ],
)
def test_errors_are_those_of_the_table_in_memory(tmp_path, change, options):
    frame = untidy(0).with_columns(**change)
    with pytest.raises(ig.InputError) as expected:
        ig.rank(frame, **options)
    with pytest.raises(ig.InputError) as found:
        ig.rank(write_parts(uneven(frame), tmp_path), memory=TIGHT, **options)
    assert str(found.value) == str(expected.value)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cuts": "mdl"}, "mdl.* needs the whole table in memory.*without it"),
        ({"given": "word"}, "given.* needs the whole table in memory"),
        ({"target": np.zeros(6000)}, "target must name one of its columns"),
        ({"memory": "lots"}, 'must be a size such as "500MB"'),
        ({"memory": 500}, "must be a size"),
    ],
)
def test_refusals(tmp_path, options, message):
    with pytest.raises(ig.InputError, match=message):
        ig.rank(write_parts([untidy(0)], tmp_path), **{"memory": TIGHT} | options)


def test_files_that_disagree_are_named(tmp_path):
    frame = untidy(0)
    write_parts([frame, frame.with_columns(normal=pl.lit("high"))], tmp_path)
    with pytest.raises(ig.InputError, match=r"part-1\.parquet: column 'normal'"):
        ig.rank(tmp_path, memory=TIGHT)


def test_a_file_that_changes_between_passes_is_noticed(tmp_path):
    def rewrite(activity, _):
        if activity.endswith("refining: 0 rows"):
            write_parts([untidy(1)], tmp_path, "csv")

    write_parts([untidy(0)], tmp_path, "csv")
    with listening(rewrite), pytest.raises(ig.InputError, match="changed between two passes"):
        ig.rank(tmp_path, memory="1MB")


def test_the_default_budget_follows_the_free_memory(tmp_path, monkeypatch, passes):
    monkeypatch.setattr("infogain.stream.memory._ALWAYS_FITS", 0)
    expected = ig.rank(write_parts([untidy(0)], tmp_path))
    assert not passes
    monkeypatch.setattr("infogain.stream.memory._available_bytes", lambda: 10**6)
    assert_same_ranking(ig.rank(tmp_path), expected)
    assert passes


def test_the_command_writes_nothing_if_a_file_is_damaged(tmp_path, command, passes):
    folder, output = write_parts(uneven(untidy(0)), tmp_path / "parts"), tmp_path / "out.json"
    status, text, _ = command("rank", folder, "--memory", TIGHT, "--target", "Y", "--format=json")
    assert (status, json.loads(text)["rows"], passes[0]) == (0, 6000, "surveying")
    stored = bytearray((folder / "part-5.parquet").read_bytes())
    stored[4:2000] = b"\x15" * 1996
    (folder / "part-5.parquet").write_bytes(stored)
    status, text, error = command("rank", folder, "--memory", TIGHT, "-o", output)
    assert (status, text, output.exists()) == (2, "", False)
    assert "part-5.parquet: the Parquet data is damaged" in error
