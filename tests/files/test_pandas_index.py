"""A stored pandas index plays no more part than it did in its frame."""

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import infogain as ig

FRAME = pd.DataFrame({"x": [0.5, 1.5] * 20, "y": list("p" * 20 + "q" * 20)})
SHUFFLED = FRAME.sample(frac=1, random_state=0)
INDEXED = {
    "unnamed": SHUFFLED,
    "repeating": pd.concat([SHUFFLED, SHUFFLED]),
    "named": SHUFFLED.rename_axis("customer"),
    "two levels": SHUFFLED.set_index(pd.Index(["a", "b"] * 20, name="shop"), append=True),
}


@pytest.mark.parametrize("kind", INDEXED)
def test_an_index_is_neither_feature_nor_target(kind, tmp_path):
    INDEXED[kind].to_parquet(path := tmp_path / "table.parquet")
    for data in (path, pa.Table.from_pandas(INDEXED[kind])):
        ranking = ig.rank(data)
        assert (ranking.summary.target, [score.feature for score in ranking]) == ("y", ["x"])
    assert ig.read(path).columns[-2:] == ["x", "y"]


def test_streamed_files_with_and_without_an_index(tmp_path):
    large = pd.concat([SHUFFLED] * 50)
    large.to_parquet(tmp_path / "a.parquet")
    FRAME.to_parquet(tmp_path / "b.parquet")
    large.rename_axis("customer").to_parquet(tmp_path / "named.pq")
    for name in ("*.parquet", "named.pq"):
        assert [score.feature for score in ig.rank(tmp_path / name, memory=10_000)] == ["x"]


def test_a_named_index_can_be_asked_for(tmp_path):
    INDEXED["named"].to_parquet(path := tmp_path / "table.parquet")
    assert "pandas index 'customer'" in ig.rank(path).summary.notes[0]
    assert ig.rank(path, features="customer")["customer"].gain == 1
    FRAME.set_index("y").to_parquet(path)
    assert ig.rank(path, "y").summary.target == "y"


def test_an_unnamed_index_is_known_without_metadata():
    frame = pl.from_arrow(pa.Table.from_pandas(SHUFFLED))
    assert [score.feature for score in ig.rank(frame)] == ["x"]


@pytest.mark.parametrize("flags", [[], ["--memory", "10KB"], ["--keep", "customer"]])
def test_predictions_carry_a_named_index(flags, command, tmp_path):
    frame = pd.concat([INDEXED["named"]] * 20)
    frame.to_parquet(path := tmp_path / "table.parquet")
    ig.grow(path).save(model := tmp_path / "model.json")
    out = command("predict", model, path, *flags)[1].split()
    assert out[0] == "customer,prediction"
    assert [line.split(",")[0] for line in out[1:]] == list(map(str, frame.index))
