import datetime as dt

import polars as pl
import pytest

from infogain import InputError
from infogain.files import read
from infogain.files.writing import atomic_output, csv_text, write_table, write_text

TABLE = pl.DataFrame({"色泽": ["青绿", "乌黑"], "x": [-1.5, None]})


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "＝1"])
def test_formulas_are_escaped_in_cells_and_names(cell):
    for dtype in (pl.String, pl.Categorical):
        assert csv_text(pl.DataFrame({cell: [cell]}, {cell: dtype})) == f"'{cell}\n'{cell}\n"


def test_numbers_and_lone_signs_are_not_escaped():
    cells = ["+", "-", "-1.5", "+3", "-1e-3", "a=b"]
    assert csv_text(pl.DataFrame({"y": cells})).split() == ["y", *cells]


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out[1].parquet"])
def test_blocks_make_one_table(name, tmp_path):
    write_table(iter([TABLE, TABLE]), tmp_path / name)
    assert read(tmp_path / name).equals(pl.concat([TABLE, TABLE]))
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_only_files_get_a_byte_order_mark(tmp_path, capsys):
    write_table([TABLE], tmp_path / "out.csv")
    write_table([TABLE], None)
    expected = "色泽,x\n青绿,-1.5\n乌黑,\n"
    assert capsys.readouterr().out == expected
    assert (tmp_path / "out.csv").read_bytes() == expected.encode("utf-8-sig")


def test_an_input_is_never_overwritten(save, tmp_path):
    source = save("data")
    (tmp_path / "soft").symlink_to(source)
    (tmp_path / "hard").hardlink_to(source)
    for target in (source, tmp_path / "soft", tmp_path / "hard"):
        with pytest.raises(InputError, match="is an input"):
            write_text(target, "result", inputs=[source])
    assert source.read_text() == "data"


def test_a_failed_run_leaves_the_old_file_whole(save, tmp_path):
    def blocks():
        yield TABLE
        raise InputError("bad row")

    old = save("old")
    with pytest.raises(InputError, match="bad row"):
        write_table(blocks(), old)
    assert old.read_text() == "old"
    assert list(tmp_path.iterdir()) == [old]


def test_permissions_are_ordinary_or_kept(save, tmp_path):
    old = save("old")
    write_text(tmp_path / "new.txt", "new")
    assert (tmp_path / "new.txt").stat().st_mode == old.stat().st_mode
    old.chmod(0o600)
    write_text(old, "new")
    assert old.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("name", "message"), [("absent/out.csv", "no folder"), ("", "a folder")])
def test_places_that_cannot_be_written(name, message, tmp_path):
    with pytest.raises(InputError, match=message), atomic_output(tmp_path / name):
        pass


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (dt.timedelta(hours=39, seconds=1.5), "39:00:01.500"),
        (dt.timedelta(minutes=-90), "-01:30:00"),
        (b"\xff\x00", "ff00"),
        ([1, None], '"[1, null]"'),
        ({"色": [b"a"], "d": dt.date(2024, 3, 5)}, '"{""色"": [""61""], ""d"": ""2024-03-05""}"'),
    ],
)
def test_types_that_csv_lacks(value, text):
    assert csv_text(pl.DataFrame({"x": [value, None], "n": [1, 2]})) == f"x,n\n{text},1\n,2\n"
