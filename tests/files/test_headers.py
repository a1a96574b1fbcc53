"""No row of data is taken for header, and no row of the header for data."""

import re

import pytest
import xlsxwriter

import infogain as ig

SALES = "A,80,90,ja / B,70,60,nein / C,50,60,nein"
MELONS = ig.read("example:watermelon_2.0")


def lines(text):
    return text.replace(" / ", "\n") + "\n"


def workbook(path, rows, merged):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for place, text in merged.items():
            sheet.merge_range(place, text)
        for line, row in enumerate(rows):
            for at, cell in enumerate(row):
                if cell is not None:
                    sheet.write(line, at, cell)
    return path


@pytest.mark.parametrize("above", [[], [["西瓜"], []]])
@pytest.mark.parametrize(
    "merged",
    [{"K1:N6": "说明"}, {"K1:N6": ""}, {"I1:I18": "备注"}, {"J1:J30": "备注", "K1:K30": "说明"}],
)
def test_a_tall_cell_beside_the_table(merged, above, tmp_path):
    rows = [*above, MELONS.columns, *MELONS.rows()]
    assert ig.read(workbook(tmp_path / "a.xlsx", rows, merged))[MELONS.columns].equals(MELONS)


def test_one_name_merged_over_data_is_asked_about(tmp_path):
    rows = [["x", "y"], [1, "p"], [2, "q"], [3, "q", "late"]]
    path = workbook(tmp_path / "a.xlsx", rows, {"C1:C3": "note"})
    with pytest.raises(ig.InputError, match="line 2 may be data"):
        ig.read(path)
    assert ig.read(path, header_lines=1)["x"].to_list() == [1, 2, 3]


def test_merged_names_settle_the_doubt(tmp_path):
    rows = [[], [None, 1, 2], ["A", 8, 9, "p"], ["B", 7, 6, "q"]]
    table = ig.read(workbook(tmp_path / "a.xlsx", rows, {"A1:A2": "n", "B1:C1": "g", "D1:D2": "y"}))
    assert (table.columns, table.height) == (["n", "1", "2", "y"], 2)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Wohnort,,Typ / Anna,Köln,Nord, / Bob,Bonn,Süd,a / Carl,Ulm,West,b / Dora,Kiel,Ost,a",
        "name,age,outlook,play, / Anna,,foggy,maybe,check / Bob,3,sun,yes, / Carl,4,sun,no,",
        *(f"x,z / {mark},{mark} / 1,1 / 8,1" for mark in ("#N/A", "-", "--", "None", "无", "？")),
        "x / None / 1 / 8",
        "x,z / inf,inf / 1,1 / 8,1",
    ],
)
def test_a_first_row_of_data_is_kept(text, save):
    na = "无" if "无" in text else None
    assert ig.read(save(lines(text)), na=na).height == text.count(" / ")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"Kunde,Umsatz,,Klasse / ,2023,2024, / {SALES}", "Kunde 2023 2024 Klasse"),
        (f"姓名,销量,,结果 / ,1月,2月, / {SALES}", "姓名 1月 2月 结果"),
        (f"id,Blood,,y / ,%fat,pH, / {SALES}", "id %fat pH y"),
        (f"id,w,h,y / ,kg,-, / {SALES}", "id w h y"),
        (f"id,w,h,y / ,(Punkte),Zoll, / {SALES}", "id w h y"),
        ("g,,y / a,b, / 1,2,p / 3,4,q / 5,6,p", "a b y"),
        ("w,g,,y / kg,a,b, / 1,1,2,p / 2,3,4,q / 3,5,6,p", "w a b y"),
        (
            "姓名,成绩,,,,结果 / ,期中,,期末,, / ,语文,数学,语文,数学, / "
            "张,80,90,1,2,是 / 李,70,60,3,4,否 / 王,50,61,5,6,否",
            "姓名 语文 数学 语文_2 数学_2 结果",
        ),
    ],
)
@pytest.mark.parametrize("separator", ",;")
def test_a_header_of_several_lines(text, names, separator, save):
    text = lines(text).replace(",", separator)
    for table in (ig.read(save(text)), ig.read(save("Title\n" + text), skip=1)):
        assert (table.columns, table.height) == (names.split(), 3)


@pytest.mark.parametrize("title", ["", "Title / "])
@pytest.mark.parametrize(
    "text",
    [
        f"n,g,,y / ,1,2, / {SALES}",
        f"n,a,b,y / ,absent,absent, / {SALES}",
        "n,g,,y / ,1990,2020, / A,1985,2001,p / B,1970,2011,q / C,1999,2000,p",
        "town,,y / Köln,Nord, / Bonn,Süd,a / Ulm,Süd,b / Bonn,Ost,a",
        "n,name,,y / ,Anna,Kurz, / 2,Bob,Lang,p / 3,Carl,Roth,q / 4,Dora,Weiß,p",
        "n,g,,y / ,fever,cough, / 1,fever,no,p / 2,no,cough,q / 3,no,no,p",
    ],
)
def test_doubt_is_refused_with_flags_that_work(text, title, save, command):
    path = save(lines(title + text))
    status, _, err = command("rank", path)
    assert (status, f"line {2 + bool(title)} may be data" in err) == (2, True)
    for flags, height in zip(re.findall(r"\((--.*?)\)", err), (4, 3), strict=True):
        assert command("rank", path, *flags.split())[0] == 0
        assert ig.read(path, skip=int(bool(title)), header_lines=int(flags[-1])).height == height


def test_a_first_row_of_one_value_without_a_header(save):
    for first, height in [("1", 3), ("NA", 3), ("Sales", 2)]:
        assert ig.read(save(f"{first},\n8,p\n9,q\n"), header=False).height == height
    path = save("Anna,\nBob,p\nCarl,q\n")
    with pytest.raises(ig.InputError, match="line 1 may be data, or a title"):
        ig.read(path, header=False)
    assert [ig.read(path, header=False, skip=skip).height for skip in (0, 1)] == [3, 2]
