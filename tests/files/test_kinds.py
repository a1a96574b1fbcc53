"""Numbers, dates, codes, missing values and spellings."""

from datetime import date, datetime

import polars as pl
import pytest

import infogain as ig
from infogain import InputError
from infogain.files import BlockReader, ReadOptions, Source, read, read_source

MARCH_5, MARCH_25 = date(2024, 3, 5), date(2024, 3, 25)


@pytest.fixture
def column(save):
    """Read cells as column x, checking that small blocks give the same."""

    def read_column(cells, separator=",", **options):
        lines = [f'"{cell}"{separator}p\n' for cell in cells]
        path = save(f"x{separator}y\n" + "".join(lines))
        source = Source(path, ReadOptions(skip=0, **options))
        whole = read_source(source)
        blocks = BlockReader(source, path.stat().st_size // 4)
        assert pl.concat(blocks).equals(whole.frame)
        assert (blocks.schema, blocks.notes) == (whole.frame.schema, whole.notes)
        return whole.frame["x"].to_list()

    return read_column


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "+2", "-3"], [1, 2, -3]),
        (["9007199254740993", "9007199254740992"], [2**53 + 1, 2**53]),
        (["1", "2.5", "1e-3", ".5", "-inf"], [1.0, 2.5, 0.001, 0.5, -float("inf")]),
        (["1.234", "5.678"], [1.234, 5.678]),
        (["1,234", "950", "1,234,567"], [1234, 950, 1234567]),
        (["1,234.5", "12,34,567.25"], [1234.5, 1234567.25]),
        (["1.234,5", "2,25", "1.000"], [1234.5, 2.25, 1000.0]),
        (["1 234,5", "1\xa0000"], [1234.5, 1000.0]),
        (["1'234.5"], [1234.5]),
        (["0.7%", "12 %"], [0.007, 0.12]),
        (["$1,200", "-$5", "$30"], [1200, -5, 30]),
        (["１２", "−3"], [12, -3]),
        (["1", "NA", "NaN", "null", "-", "?", "", "#N/A"], [1, *[None] * 7]),
        (["1.5", "NaN"], [1.5, None]),
        (["2024-03-05", "2024/3/25", "NA"], [MARCH_5, MARCH_25, None]),
        (["2024年3月5日", "2024.03.25"], [MARCH_5, MARCH_25]),
        (["05/03/2024", "25.03.2024"], [MARCH_5, MARCH_25]),
        (["3/5/24", "3/25/24"], [MARCH_5, MARCH_25]),
        (["5 Mar 2024", "March 25th, 2024", "05-MAR-24"], [MARCH_5, MARCH_25, MARCH_5]),
        (["2024-03-05 00:00:00"], [MARCH_5]),
        (
            ["2024-03-05T14:30:01.5Z", "3/25/2024 2:30 PM", "2024-03-05 08:00+05:30", "2024-03-05"],
            [
                datetime(2024, 3, 5, 14, 30, 1, 500_000),
                datetime(2024, 3, 25, 14, 30),
                datetime(2024, 3, 5, 2, 30),
                datetime(2024, 3, 5),
            ],
        ),
    ],
)
def test_values(cells, values, column):
    found = column(cells)
    assert found == values
    assert list(map(type, found)) == list(map(type, values))


@pytest.mark.parametrize(
    "cells",
    [
        ["NA", "NA", "None", "None", "EU", "EU"],
        ["01", "01", "1", "001"],
        ["038.9", "250.01", "38.9"],
        ["12345678901234567890", "12345678901234567891"],
        ["true", "false"],
        ["+", "-"],
        ["$", "$$"],
        ["0-10", "10-30", ">60"],
        ["2", "3", "4", "5more"] * 3,
        ["1.2.10", "1.3.0"],
        ["AA", "Aa", "aa"],
        ["AaBb", "AABB", "aabb", "Aabb"],
        ["Aaa", "AAA"],
        ["m", "M"],
        ["abc", "ABC", "aBc"],
    ],
)
def test_text_stays_as_written(cells, column):
    assert column(cells) == cells


def test_the_kind_comes_from_all_rows(column):
    many = [str(number) for number in range(1, 9000)]
    assert column([*many, "007"])[-2:] == ["8999", "007"]
    assert column([*many, "0.5"])[-2:] == [8999.0, 0.5]
    assert column(["1.50", *["038.9"] * 300][::-1])[-1] == "1.50"
    assert column([*["1.50"] * 300, *["038.9"] * 300])[0] == "1.50"
    with pytest.raises(InputError, match=r"line 9001 has 'oops' in column 'x'.*--na oops"):
        column([*many, "oops"])
    assert column([*many, "oops"], na=["oops"])[-2:] == [8999, None]
    for options in ({"categorical": ("X",)}, {"categorical": ("all",)}, {"ignore": ("x",)}):
        assert column([*many, "oops"], **options)[-2:] == ["8999", "oops"]
    assert column([*many, "oops"], only=("y",))[-1] == "oops"


@pytest.mark.parametrize(
    ("cells", "separator", "message", "option", "values"),
    [
        (["1.234", "5.678"], ";", "--decimal", {"decimal": ","}, [1234, 5678]),
        (["1,234", "5,678"], ";", "--decimal", {"decimal": ","}, [1.234, 5.678]),
        (["1,234", "5,678"], "\t", "--decimal", {"decimal": "."}, [1234, 5678]),
        (["05/03/2024"], ",", "--date-order dmy or mdy", {"date_order": "dmy"}, [MARCH_5]),
        (["24/03/05"], ",", "--date-order", {"date_order": "ymd"}, [MARCH_5]),
        (["1.5", "2,5", "3.5"], ";", "line 3 has '2,5'", {"text": ("x",)}, ["1.5", "2,5", "3.5"]),
        (["5%", "6%", "7"], ",", "line 4 has '7'", {"categorical": ("x",)}, ["5%", "6%", "7"]),
    ],
)
def test_doubt_is_an_error_that_an_option_settles(
    cells, separator, message, option, values, column
):
    with pytest.raises(InputError, match=message):
        column(cells, separator)
    assert column(cells, separator, **option) == values


def test_other_columns_settle_the_decimal_mark(save):
    assert read(save("a;b\n1.234;0,5\n")).row(0) == (1234, 0.5)
    assert read(save("a;b\n1.234;0.5\n")).row(0) == (1.234, 0.5)


def test_one_slip_in_a_small_table_is_named(column):
    with pytest.raises(InputError, match="line 15 has '8O'"):
        column([*range(70, 83), "8O"])


def test_numeric_columns(column):
    assert column(["01", "002"], numeric=("x",)) == [1, 2]
    assert column(["NA", ""], numeric=("x",)) == [None, None]
    with pytest.raises(InputError, match="line 2 has 'low' in column 'x', which must hold numbers"):
        column(["low", "high"], numeric=("x",))


def test_na_replaces_the_usual_markers(column):
    assert column(["NA", "?", "EU", ""], na=["NA"]) == [None, "?", "EU", None]
    assert column(["1.5", "-999", "-999.0"], na=["-999"]) == [1.5, None, None]


def test_casings_of_a_word_are_one_value(column, save):
    assert column(["Sunny", "sunny", "SUNNY", "sunny", "rainy"]) == [*["sunny"] * 4, "rainy"]
    assert column(["no", "No", "yes"]) == ["no", "no", "yes"]
    assert column(["no", "No"], case="keep") == column(["no", "No"], text=("x",)) == ["no", "No"]
    assert column(["AA", "Aa", "aa"], case="merge") == ["AA"] * 3
    notes = read_source(Source(save("x,y\nno,p\nNo,q\n"))).notes
    assert notes == ("merged 'No' into 'no' in 'x'",)


def test_known_values_keep_their_spelling(column):
    known = {"X": ["sunny", "1", "No", "no"]}
    cells = ["Sunny", "Sunny", "1", "No", "no"]
    assert column(cells, values=known) == ["sunny", "sunny", "1", "No", "no"]


@pytest.mark.parametrize(
    ("cells", "labels", "gain"),
    [("NA NA None None EU EU", "ppqqpq", 2 / 3), ("01 01 1 001", "ppqq", 1)],
)
def test_gains_of_values_that_other_readers_lose(cells, labels, gain, save):
    rows = "".join(f"{cell},{label}\n" for cell, label in zip(cells.split(), labels, strict=True))
    score = ig.rank(save("x,y\n" + rows))["x"]
    assert (score.kind, score.gain) == ("categorical", pytest.approx(gain, abs=1e-12))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["3.1", "3.10", "NA"], ["3.1", "3.10", None]),
        (["3,1", "3,10"], ["3,1", "3,10"]),
        ([*["2024.1"] * 300, "2024.10"], [*["2024.1"] * 300, "2024.10"]),
        ([*["7"] * 300, "7.1", "7.10"], [*["7"] * 300, "7.1", "7.10"]),
        ([*["38.9"] * 30, "038.9"], [*["38.9"] * 30, "038.9"]),
        (["1E3", "10E2"], ["1E3", "10E2"]),
        (["5%", "7.5%"], ["5%", "7.5%"]),
        (["2K", "4K"], ["2K", "4K"]),
        (["1", "1.0", "1.00", "2.5"], [1, 1, 1, 2.5]),
        (["5%", "5.0%"], [0.05, 0.05]),
        (["1,200", "1200"], [1200, 1200]),
    ],
)
def test_categories_that_look_like_numbers(cells, values, column):
    for named in ("x", "all", 0):
        assert column(cells, categorical=(named,)) == values


def test_codes_are_told_apart_in_features_and_classes(save):
    path = save("x,y\n" + "3.1,1.1\n3.10,1.10\n" * 3)
    assert ig.rank(path, categorical="all")["x"].gain == 1
    tree = ig.grow(path, categorical=["x", "y"])
    assert tree.predict_proba(save("x\n3.10\n3.1\nNA\n")).tolist() == [[0, 1], [1, 0], [0.5, 0.5]]
    assert "1.10" in tree.explain(path).render("text")


@pytest.mark.parametrize("classes", [["2K", "4K"], ["10%", "5%"], ["$10", "$20"]])
@pytest.mark.parametrize("memory", [None, 10_000])
def test_classes_keep_their_text(classes, memory, save):
    path = save("x,y,w\n" + f"1,{classes[0]},1\n2,{classes[1]},1\n" * 500)
    for roles in ({"weights": "w"}, {"target": "y"}, {"target": 1, "categorical": "y"}):
        tree = ig.grow(path, algorithm="id3", memory=memory, **roles)
        assert tree.predict(path)[:2].tolist() == classes


def test_amounts_that_are_measured_are_no_classes(save):
    for amounts in (range(30), [1.5, 2.5]):
        with pytest.raises(InputError, match="continuous"):
            ig.rank(save("x,y\n" + "".join(f"1,{amount}kg\n" for amount in amounts)))
