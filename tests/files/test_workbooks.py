"""What only a spreadsheet has: merged headers, and cells formatted as times."""

from datetime import date, timedelta

import pytest
import xlsxwriter

import infogain as ig

NAMES = ["编号", "色泽", "根蒂", "好瓜"]
WORDS = [(1, "青绿", "蜷缩", "是"), (2, "乌黑", "硬挺", "否"), (3, "青绿", "蜷缩", "是")]
NUMBERS = [(1, 0.5, 7, "是"), (2, 0.25, 8, "否"), (3, 0.75, 9, "是")]
HEADERS = {
    "a group": {"A2:A3": "编号", "B2:C2": "特征", "B3": "色泽", "C3": "根蒂", "D2:D3": "好瓜"},
    "a title too": {
        "A1:D1": "西瓜", "A2:A3": "编号", "B2:C2": "特征", "B3": "色泽", "C3": "根蒂",
        "D2:D3": "好瓜",
    },
    "three rows": {
        "A1:A3": "编号", "B1:D1": "西瓜", "B2:C2": "特征", "B3": "色泽", "C3": "根蒂",
        "D2:D3": "好瓜",
    },
    "a wide group": {"A2:A3": "编号", "B2:D2": "西瓜", "B3": "色泽", "C3": "根蒂", "D3": "好瓜"},
    "units": {"A2:A3": "编号", "B2": "色泽", "B3": "kg", "C2:C3": "根蒂", "D2:D3": "好瓜"},
    "tall names": {f"{at}2:{at}3": name for at, name in zip("ABCD", NAMES, strict=True)},
    "not merged": {"A2": "编号", "B2": "特征", "B3": "色泽", "C3": "根蒂", "D2": "好瓜"},
}  # fmt: skip


@pytest.mark.parametrize("rows", [WORDS, WORDS * 4, NUMBERS])
@pytest.mark.parametrize("header", HEADERS)
def test_a_header_of_several_rows(header, rows, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for place, name in HEADERS[header].items():
            (sheet.merge_range if ":" in place else sheet.write)(place, name)
        for line, row in enumerate(rows, start=3):
            sheet.write_row(line, 0, row)
    table = ig.read(path)
    assert (table.columns, table.rows()) == (NAMES, rows)


@pytest.mark.parametrize("rows", [WORDS, NUMBERS])
def test_such_a_header_saved_as_csv(rows, save):
    body = "".join(",".join(map(str, row)) + "\n" for row in rows)
    table = ig.read(save("编号,特征,,好瓜\n,色泽,根蒂,\n" + body))
    assert (table.columns, table.rows()) == (NAMES, rows)


def test_a_first_row_with_holes_is_data(save):
    assert ig.read(save("n,a,,y\n,u,v,p\n1,u,w,q\n2,t,v,p\n")).height == 3


def formatted(path, cells, number_format, **book_options):
    with xlsxwriter.Workbook(path, book_options) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 1, "Shifts")
        sheet.write_row(2, 1, ["x", "y"])
        sheet.write_column(3, 1, cells, book.add_format({"num_format": number_format}))
        sheet.write_column(3, 2, ["p", *["q"] * (len(cells) - 1)])
    return path


@pytest.mark.parametrize("date_1904", [False, True])
@pytest.mark.parametrize(
    ("number_format", "hours"),
    [
        ("hh:mm", [0, 14.5]),
        ("[h]:mm", [6, 39]),
        ("[h]:mm:ss", [-1.5, 5000]),
        ("mm:ss.0", [0.001, 1]),
    ],
)
def test_times_are_durations(number_format, hours, date_1904, tmp_path):
    cells = [*(hour / 24 for hour in hours), "NA"]
    path = formatted(tmp_path / "book.xlsx", cells, number_format, date_1904=date_1904)
    assert ig.read(path)["x"].to_list() == [*(timedelta(hours=hour) for hour in hours), None]


def test_early_dates_stay_dates(tmp_path):
    days = [date(1900, 6, 1), date(1905, 3, 25)]
    assert ig.read(formatted(tmp_path / "book.xlsx", days, "d/m/yyyy"))["x"].to_list() == days


def test_a_word_among_times_is_named(tmp_path):
    with pytest.raises(ig.InputError, match=r"line 6 has 'late'.*--na late"):
        ig.read(formatted(tmp_path / "book.xlsx", [0.25, 0.5, "late"], "hh:mm"))


def test_a_tree_on_times_reads_them_in_text(tmp_path, save):
    tree = ig.grow(formatted(tmp_path / "book.xlsx", [0.25, 1.5], "[h]:mm"))
    assert tree.predict(save("x\n7:00\n39:00:00\n")).tolist() == ["p", "q"]
