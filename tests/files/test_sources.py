"""Folders, globs and blocks."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from infogain import InputError
from infogain.files import BlockReader, Source, estimated_bytes, read


def test_files_are_joined_in_order_by_column_name(save, tmp_path):
    save("y,x\nQuiet,2.5\n", "parts/b.csv")
    save("x,y\n1,quiet\n", "parts/a.csv")
    save("x,y\n", "parts/c.csv")
    save("", "parts/d.csv")
    save("not a table", "parts/_SUCCESS")
    for location in (tmp_path / "parts", tmp_path / "parts/*.csv"):
        assert read(location).to_dict(as_series=False) == {"x": [1, 2.5], "y": ["quiet"] * 2}


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("x,z\n1,p\n", "b.csv: it lacks the column 'y'"),
        ("x,y,z\n1,p,2\n", "b.csv: it has a column 'z'"),
        ("x,y\nlow,p\nhigh,q\n", "b.csv: line 2 has 'low' in column 'x'"),
    ],
)
def test_files_that_disagree(second, message, save, tmp_path):
    save("x,y\n1,p\n", "a.csv")
    save(second, "b.csv")
    with pytest.raises(InputError, match=message):
        read(tmp_path)


def test_parquet_files(tmp_path):
    pl.DataFrame({"x": [1], "y": ["p"]}).write_parquet(tmp_path / "a.parquet")
    pl.DataFrame({"y": ["P", None], "x": [2.5, np.nan]}).write_parquet(tmp_path / "b.parquet")
    assert read(tmp_path).rows() == [(1, "p"), (2.5, "P"), (None, None)]
    pl.DataFrame({"x": ["low"], "y": ["p"]}).write_parquet(tmp_path / "c.parquet")
    with pytest.raises(InputError, match=r"c\.parquet: column 'x' is String"):
        read(tmp_path)


def test_partition_columns_come_from_folder_names(tmp_path):
    table = pl.DataFrame({"x": [0.5, 1.5], "year": [2023, 2024], "y": ["a b", None]})
    table.write_parquet(tmp_path / "run=1", partition_by=["year", "y"])
    assert_frame_equal(read(tmp_path / "run=1"), table)
    for path in tmp_path.rglob("*.parquet"):
        pl.read_parquet(path, columns=["x"]).write_parquet(path)
    assert_frame_equal(read(tmp_path / "run=1"), table)


def test_a_name_is_neither_a_pattern_nor_a_url(save, tmp_path):
    save("x\n2\n", "a1.csv")
    assert read(save("x\n1\n", "a[1].csv")).item() == 1
    pl.DataFrame({"x": [3]}).write_parquet(tmp_path / "b[1].parquet")
    assert read(tmp_path / "b[1].parquet").item() == 3
    with pytest.raises(InputError, match="not a local file"):
        read("scheme://bucket/a.parquet")
    with pytest.raises(InputError, match="no file named"):
        read(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="did you mean 'loan'"):
        read("example:lone")


@pytest.mark.parametrize("writer", ["write_csv", "write_parquet"])
def test_blocks_add_up_to_the_table(writer, tmp_path):
    rng = np.random.default_rng(0)
    notes = rng.choice(["one", 'two\n"lines"', "a, b"], 3000)
    table = pl.DataFrame({"x": rng.normal(size=3000), "note": notes, "y": rng.integers(0, 3, 3000)})
    getattr(table, writer)(path := tmp_path / "table")
    reader = BlockReader(Source(path), block_bytes=5000)
    assert (reader.schema, reader.rows) == (table.schema, 3000)
    assert max(block.height for block in reader) < 300
    assert_frame_equal(pl.concat(reader), table, check_exact=True)
    assert_frame_equal(pl.concat(reader.blocks(["y", "x"])), table["y", "x"], check_exact=True)
    assert 1 / 3 < estimated_bytes(Source(path)) / table.estimated_size() < 3


def test_line_numbers_hold_across_blocks(save):
    path = save("x,note\n" + '1,"two\nlines"\n\n' * 500 + "oops,one\n")
    for size in (200, 10**6):
        with pytest.raises(InputError, match="line 1502 has 'oops'"):
            BlockReader(Source(path), size)


def test_a_damaged_parquet_page_never_loses_rows(tmp_path):
    path = tmp_path / "table.parquet"
    pl.DataFrame({"x": ["sunny", "overcast", "rainy"] * 4 + ["sunny"] * 2}).write_parquet(path)
    # In the page's header, the count of 14 values becomes 17.
    path.write_bytes(path.read_bytes().replace(b",\x15\x1c\x15\x10", b",\x15\x22\x15\x10"))
    with pytest.raises(InputError, match="damaged"):
        list(BlockReader(Source(path)))


@pytest.mark.parametrize("names", ["ab", "ba"])
@pytest.mark.parametrize("first", ["800,1", "0.5,1", "800,0.5"])
def test_a_file_does_not_settle_the_decimal_mark_of_another_kind(first, names, save, tmp_path):
    save(f"x,z\n{first}\n", f"{names[0]}.csv")
    save("x;z\n900;1\n1.200;1\n", f"{names[1]}.csv")
    with pytest.raises(InputError, match=rf"{names[1]}.csv: line 3 has '1.200'.*--decimal"):
        read(tmp_path)


def test_files_of_one_kind_settle_the_decimal_mark(save, tmp_path):
    save("x,z\n800,1\n", "a.csv")
    save("x;z\n1.200;1\n", "b.csv")
    assert read(tmp_path, decimal=",")["x"].to_list() == [800, 1200]
    save("x;z\n5;0,5\n", "c.csv")
    assert read(tmp_path)["x"].to_list() == [800, 1200, 5]
