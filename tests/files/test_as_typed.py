"""Tables as accountants export them, and as students paste them from the web."""

from datetime import date

import pytest
import xlsxwriter

import infogain as ig
from infogain import InputError
from infogain.files import Source, read_source


@pytest.fixture
def table_of(save):
    def read_cells(cells, separator=";"):
        rows = [f"x{separator}y", *(f"{cell}{separator}p" for cell in cells)]
        return read_source(Source(save("\n".join(rows))))

    return read_cells


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["(1,200.50)", "3.25", "($4)"], [-1200.5, 3.25, -4.0]),
        (["1.200,50-", "3,25"], [-1200.5, 3.25]),
        (["(1)", "(2)", "1-"], ["(1)", "(2)", "1-"]),
        (["12,50 EUR", "7 EUR", "3"], [12.5, 7.0, 3.0]),
        (["CHF 1'200.50", "CHF 3.25"], [1200.5, 3.25]),
        (["125K", "100K", "70K"], [125, 100, 70]),
        (["3000元", "800元"], [3000, 800]),
        (["25℃", "-3°C"], [25, -3]),
        (["900", "2K", "800", "3K"], ["900", "2K", "800", "3K"]),
        (["$5", "€5"], ["$5", "€5"]),
        (["1班", "2班"], ["1班", "2班"]),
        (["2023-01", "2023年2月", "Mar-2023", "04/2023"], [date(2023, m, 1) for m in (1, 2, 3, 4)]),
        (["2012-13", "Windows 2000"], ["2012-13", "Windows 2000"]),
        (["5. März 2024", "1. Okt. 2023"], [date(2024, 3, 5), date(2023, 10, 1)]),
        (["5 juil. 2024", "5 juin 2024"], [date(2024, 7, 5), date(2024, 6, 5)]),
        (["25/03/55", "19/05/01"], [date(1955, 3, 25), date(2001, 5, 19)]),
        (["青绿", "？"], ["青绿", None]),
        (["EU", "ＥＵ", "EU.", "Eu"], ["EU", "EU", "EU", "Eu"]),
    ],
)
def test_values(table_of, cells, values):
    assert table_of(cells).frame["x"].to_list() == values


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["25-Mar-38", "25-Mar-45"], "line 2 .* century is unclear"),
        ([*map(str, range(30)), "2K"], "line 32 has '2K' .* otherwise holds numbers;"),
        ([*["5kg"] * 30, "5cm"], "line 32 has '5cm' .* otherwise holds numbers in kg"),
        (["1.200", "950"], "line 2 .* can be read two ways"),
    ],
)
def test_doubtful_values(table_of, cells, message):
    with pytest.raises(InputError, match=message):
        table_of(cells, "\t")


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (["青绿", "-"], "'-' is a value, as --na does not name it, in 'x'"),
        (["Y", "y"], "kept 'y' apart from 'Y' (--case) in 'x'"),
        (["+", "-"], ""),
    ],
)
def test_what_is_kept_as_a_value_is_reported(table_of, cells, note):
    assert "".join(table_of(cells, ",").notes) == note


@pytest.mark.parametrize(
    "text",
    [
        "|根蒂|色泽|好瓜|\n|-|-|-|\n|蜷缩|青绿|是|\n|硬挺|乌黑|否|\n",
        "+---+---+---+\n|根蒂|色泽|好瓜|\n+---+---+---+\n|蜷缩|青绿|是|\n|硬挺|乌黑|否|\n+---+---+---+\n",
        "根蒂 色泽 好瓜\n==========\n蜷缩 青绿 是\n硬挺 乌黑 否\n",
        "表4.1 西瓜数据集2.0\n根蒂 色泽 好瓜\n蜷缩 青绿 是\n硬挺 乌黑 否\n",
        "表 4.1 西瓜数据集\n根蒂 色泽 好瓜\n蜷缩 青绿 是\n硬挺 乌黑 否\n",
        "根蒂\t色泽\t好瓜\n蜷缩 青绿 是\n硬挺\t乌黑 否\n",
    ],
)
def test_pasted_tables(save, text):
    assert ig.read(save(text)).to_dict(as_series=False) == {
        "根蒂": ["蜷缩", "硬挺"], "色泽": ["青绿", "乌黑"], "好瓜": ["是", "否"],
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0.697,0.760,1\n0.774,0.376,1\n0.634,0.264,0\n", "line 1 looks like data"),
        ("青年,否,一般,否\n青年,否,好,否\n中年,是,一般,是\n", "line 1 looks like data"),
        (
            "天气,温度,打球\nSky,Heat,Play\n" + "晴,高,否\n雨,低,是\n" * 2,
            "line 2 looks like column",
        ),
    ],
)
def test_a_row_is_never_taken_for_the_wrong_thing(save, text, message):
    with pytest.raises(InputError, match=message):
        ig.read(save(text))


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("cell", ["√", "×", "25℃以上", "да", "Łódź", "½"])
@pytest.mark.parametrize("rows", [2, 200])
def test_utf8_need_not_look_like_prose(save, lang, cell, rows):
    path = save("x,y\n" + f"{cell},0\n{cell}{cell},1\n" * (rows // 2))
    assert ig.read(path, lang=lang)["x"][0] == cell


def test_a_cover_sheet_is_passed_over(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["Sales", "Exported on Monday"])
        data = book.add_worksheet()
        data.write_column(0, 0, ["x", 1, 2])
        data.write_column(0, 1, ["y", "p", "q"])
    assert ig.read(tmp_path / "book.xlsx").rows() == [(1, "p"), (2, "q")]


def test_a_merged_cell_counts_for_each_of_its_rows(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        for name in ("plain", "merged"):
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["y", *"ppqqp"])
            sheet.write_column(0, 1, ["年龄", "青年", None, None, "中年", None])
        sheet.merge_range("B2:B3", "青年")
        sheet.merge_range("B5:B6", "中年")
    assert ig.read(path, sheet="merged")["年龄"].to_list() == ["青年", "青年", None, "中年", "中年"]
    assert ig.read(path)["年龄"].to_list() == ["青年", None, None, "中年", None]


@pytest.mark.parametrize(("name", "marked"), [("Kunden-Nr", 1), ("RowNumber", 1), ("snr", 0)])
def test_headers_that_name_rows(name, marked):
    data = {name: range(10), "x": [0, 1] * 5, "y": list("pq") * 5}
    assert ig.rank(data)[name].identifier == marked


@pytest.mark.parametrize(
    ("cells", "mark", "values"),
    [
        (["0,95", "2,45"], ",", [0.95, 2.45]),
        (["1", "2", "NA", "-1.200,5"], ",", [1, 2, None, -1200.5]),
        (["12,5 EUR", "7,25 EUR"], ",", [12.5, 7.25]),
        (["1,200", "950"], ".", [1200, 950]),
    ],
)
def test_one_column_of_numbers_with_commas(cells, mark, values, save):
    path = save("\n".join(["w", *cells]))
    assert ig.read(path, decimal=mark).to_dict(as_series=False) == {"w": values}
    with pytest.raises(InputError, match="--decimal"):
        ig.read(path)


def test_what_else_settles_one_column(save):
    assert ig.read(save("0,95\n2,45\n"), header=False, decimal=",").rows() == [(0.95,), (2.45,)]
    path = save("w\n0,95\n2,45\n")
    assert ig.grow({"w": [1, 2], "y": ["p", "q"]}).predict(path).tolist() == ["p", "q"]
    assert ig.read(path, header=False, separator=",").rows() == [(0, 95), (2, 45)]
