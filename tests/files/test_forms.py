"""Every ordinary form of a table is read as the clean one."""

import csv
import gzip
import io
import json
import re
import sys
from datetime import date

import polars as pl
import pytest
import xlsxwriter
from polars.testing import assert_frame_equal

from infogain import InputError
from infogain.files import EXAMPLES, BlockReader, ReadOptions, Source, read, read_source
from tests.support import shared

TEXTBOOK = ["watermelon_3.0", "watermelon_2.0a", "loan", "weather_numeric", "restaurant"]
UCI = ["credit-a", "iris", "vote", "labor", "glass"]


@pytest.fixture(params=TEXTBOOK + UCI, scope="module")
def clean(request):
    if request.param in UCI:
        table = read(shared(f"uci/data/{request.param}.arff"))
        return table.with_columns(pl.col(pl.Enum).cast(pl.String))
    as_written = {"windy": pl.String} if request.param == "weather_numeric" else None
    return pl.read_csv(EXAMPLES[request.param].path, schema_overrides=as_written)


def text(table, separator=",", *, missing="", cell=str, **dialect):
    out = io.StringIO()
    writer = csv.writer(out, delimiter=separator, lineterminator="\n", **dialect)
    writer.writerow(table.columns)
    writer.writerows([missing if v is None else cell(v) for v in row] for row in table.rows())
    return out.getvalue()


def each_line(table, change, **options):
    return "".join(change(line) + "\n" for line in text(table, **options).splitlines())


def decimal_comma(value):
    return str(value).replace(".", ",") if isinstance(value, float) else str(value)


def markdown(table):
    header, *rows = each_line(table, lambda line: f"| {line.replace(',', ' | ')} |").splitlines()
    return "\n".join([header, "|" + ":---|" * table.width, *rows])


def workbook(table, top=0, left=0):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        if top:
            sheet.write(0, 0, "Homework 3")
        for number, row in enumerate([table.columns, *table.rows()]):
            sheet.write_row(top + number, left, row)
    return out.getvalue()


def parquet(table):
    table.write_parquet(out := io.BytesIO())
    return out.getvalue()


FORMS = {
    "plain": text,
    "tabs": lambda t: text(t, "\t"),
    "semicolons": lambda t: text(t, ";"),
    "decimal commas": lambda t: text(t, ";", cell=decimal_comma),
    "quoted decimal commas": lambda t: text(t, cell=decimal_comma),
    "full-width commas": lambda t: text(t, "，"),
    "one full-width comma": lambda t: "，".join(text(t).rsplit(",", 1)),
    "spaces": lambda t: text(t, " ", missing="?"),
    "aligned spaces": lambda t: (
        each_line(t, lambda s: " " + s.replace(",", " \t "), missing="?")
        if " " not in text(t)
        else text(t, " ", missing="?").replace("\n", "  \n")
    ),
    "markdown": markdown,
    "code fence": lambda t: f"```csv\n{text(t)}```\n",
    "all quoted": lambda t: text(t, quoting=csv.QUOTE_ALL),
    "spaces around cells": lambda t: text(t).replace(",", " , "),
    "spaces before quotes": lambda t: text(t, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "question marks": lambda t: text(t, missing="?"),
    "crlf": lambda t: text(t).replace("\n", "\r\n"),
    "cr": lambda t: text(t).replace("\n", "\r"),
    "no last line end": lambda t: text(t)[:-1],
    "blank lines": lambda t: "\n" + text(t).replace("\n", "\n\n"),
    "rows of separators": lambda t: text(t) + ("," * (t.width - 1) + "\n") * 3,
    "empty columns": lambda t: each_line(t, lambda line: f",{line.replace(',', ',,', 1)},"),
    "title": lambda t: "Table 4.1 The data\n" + text(t),
    "title in a spreadsheet": lambda t: (
        f"Data{',' * (t.width - 1)}\n{',' * (t.width - 1)}\n" + text(t)
    ),
    "title with commas": lambda t: "The data, from the book, page 76\n" + text(t),
    "title above spaces": lambda t: "Table 1\n" + text(t, " ", missing="?"),
    "enumeration commas": lambda t: text(t, "、"),
    "export details": lambda t: "Exported,2024-03-05\nBy,Li\n\n" + text(t),
    "comments": lambda t: "# made by hand, twice\n# and checked\n" + text(t),
    "sep line": lambda t: "sep=;\n" + text(t, ";"),
    "utf-8 with bom": lambda t: text(t).encode("utf-8-sig"),
    "utf-16": lambda t: text(t, "\t").replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda t: ("\ufeff" + text(t)).encode("utf-16-be"),
    "gbk": lambda t: text(t).encode("gbk"),
    "gzip": lambda t: gzip.compress(text(t).encode()),
    "json lines": lambda t: t.write_ndjson(),
    "json array": lambda t: json.dumps(t.to_dicts(), indent=1),
    "parquet": parquet,
    "excel": workbook,
    "excel with title and margin": lambda t: workbook(t, top=2, left=1),
}


@pytest.mark.parametrize("form", FORMS)
def test_form_gives_the_clean_table(clean, form, save):
    path = save(FORMS[form](clean))
    assert_frame_equal(read(path), clean, check_exact=True)
    blocks = BlockReader(Source(path), block_bytes=path.stat().st_size // 3)
    assert_frame_equal(pl.concat(blocks), clean, check_exact=True)


def test_no_header(clean, save):
    path = save(text(clean).split("\n", 1)[1])
    table = read(path, header=False)
    assert table.columns == [f"x{position}" for position in range(clean.width)]
    assert table.rows() == clean.rows()
    with pytest.raises(InputError, match=r"line 1 looks like data.*--no-header"):
        read(path)


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples_need_no_notes(name):
    assert read_source(Source(f"example:{name}")).notes == ()


def test_standard_input(monkeypatch):
    data = gzip.compress(EXAMPLES["loan"].path.read_bytes())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert_frame_equal(read("-"), read("example:loan"))


@pytest.mark.parametrize(
    ("encoding", "lang", "content"),
    [
        ("gbk", "zh", "色泽,好瓜\n青绿,是\n乌黑,否\n"),
        ("gbk", "en", "色泽,好瓜\n青绿,是\n乌黑,否\n"),
        ("big5", "zh", "色澤,根蒂,好瓜\n青綠,蜷縮,是\n烏黑,硬挺,否\n淺白,稍蜷,否\n"),
        ("cp1252", "en", "région,qualité\nBretagne,très bon\nCôte d'Azur,médiocre\n"),
        ("utf-8", "en", "name,class\n" + "Raë Fînô-Moçdînö,no\nrainy,yes\novercast,yes\n" * 5),
    ],
)
def test_encodings(encoding, lang, content, save):
    table = read(save(content.encode(encoding)), lang=lang)
    assert [table.columns, *map(list, table.rows())] == list(csv.reader(content.splitlines()))


def test_encoding_goes_by_the_first_text_that_is_not_ascii(save):
    rows = "city,y\n" + "Paris,a\n" * 20_000 + "北京,b\n上海,b\n"
    source = Source(save(rows.encode("gbk")), ReadOptions(lang="zh"))
    assert read_source(source).frame["city"][-2:].to_list() == ["北京", "上海"]
    assert read_source(source).notes == ("encoding gb18030",)


def test_encoding_can_be_named(save):
    path = save("город,y\nМосква,a\n".encode("koi8-r"))
    assert read(path, encoding="koi8-r").rows() == [("Москва", "a")]
    with pytest.raises(InputError, match=r"byte 0 is not utf-8 text.*--encoding"):
        read(path, encoding="utf8")
    with pytest.raises(InputError, match="no text encoding named 'zip'"):
        read(path, encoding="zip")


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        (",a,y\n0,u,p\n", ["", "a", "y"], [(0, "u", "p")]),
        ("a,a,,a_2,y\n1,2,3,4,p\n", ["a", "a_3", "x2", "a_2", "y"], [(1, 2, 3, 4, "p")]),
        ("a,,,y\nu,v,w,p\nu,v,w,q\n", ["a", "x1", "x2", "y"], [(*"uvwp",), (*"uvwq",)]),
        ("^a$,*\n1,p\n", ["^a$", "*"], [(1, "p")]),
        ('"a\nb",y\n"u\n\nv",p\n', ["a\nb", "y"], [("u\n\nv", "p")]),
        ('size,y\n5" nail,p\n7" nail,q\n', ["size", "y"], [('5" nail', "p"), ('7" nail', "q")]),
        ('"a" "y"\n"1" 5 "p"\n"2" 6 "q"\n', ["", "a", "y"], [(1, 5, "p"), (2, 6, "q")]),
        ("a y\n1,5 p\n2,5 q\n", ["a", "y"], [(1.5, "p"), (2.5, "q")]),
        ("w,h,y\nkg,m2,\n1,2,p\n3,4,q\n", ["w", "h", "y"], [(1, 2, "p"), (3, 4, "q")]),
        ("a,y\n-,-\n+,-\n+,+\n", ["a", "y"], [("-", "-"), ("+", "-"), ("+", "+")]),
        ("0,1,2\n5,3,1\n4,4,0\n", ["0", "1", "2"], [(5, 3, 1), (4, 4, 0)]),
        ("a,y\n好，很好,p\n差,q\n", ["a", "y"], [("好，很好", "p"), ("差", "q")]),
        ("a,y\ne\u0301,p\né,q\n", ["a", "y"], [("é", "p"), ("é", "q")]),
        ("y\np\nq\n", ["y"], [("p",), ("q",)]),
        ("city\nNew York\nSan Jose\n", ["city"], [("New York",), ("San Jose",)]),
        ("PAR1,y\n1,p\n", ["PAR1", "y"], [(1, "p")]),
        ("a,y\n", ["a", "y"], []),
    ],
)
def test_layouts(content, names, rows, save):
    table = read(save(content))
    assert (table.columns, table.rows()) == (names, rows)


def test_skip_and_separator_overrule_the_guess(save):
    assert read(save("3,1\n1,2\n3,4\n"), skip=0).columns == ["3", "1"]
    assert read(save("a:b\nu:v\nx:y\n1:2\n"), skip=2, separator=":").to_dicts() == [
        {"x": 1, "y": 2}
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        ("a,b,y\n1,2,p\n3,4,q\n5,6", "line 4 has 2 cells where the table has 3"),
        ("a,b,y\n1,2,p\n3,4,5,q\n5,6,p\n", "line 3 has 4 cells where the table has 3"),
        ('a,y\n"u\nv",p\nw\nx,q\n', "line 4 has 1 cell where"),
        ("a,y\n1,5,p\n2,5,q\n", "line 2 has 3 cells"),
        ('a,y\nu,p\n"v,q\nw,p\n', "line 3 opens a quote that is not closed"),
        ('a,y\nu,p\n"v,q\nw,p\n"x,q\n', "line 3 has a stray quote"),
        ("a,b,y\nu,1,p\nv,2,q\nTotal,3,\n", "line 4 holds totals"),
        ('{"a": 1}\n{"a": 2', "line 2 is not a whole JSON object"),
        ("a,y\nu,p\nv,q\na,y\nw,p\n", "line 4 repeats the header"),
        ("x\n1,5\n2,5\n", "line 2 looks like data"),
        ("<html><table>", "web page"),
        (bytes(range(32)) * 9, "binary"),
        (bytes(range(256)) * 9, "--encoding"),
        (gzip.compress(b"a,y\n1,p\n" * 99)[:-9], "gzip data is damaged or cut short"),
        (parquet(pl.DataFrame({"a": [1]}))[:-9], "Parquet data is damaged or cut short"),
        (workbook(pl.DataFrame({"a": [1]}))[:-99], "it is damaged"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_refusals_name_the_file_and_the_cause(content, message, save):
    path = save(content)
    with pytest.raises(InputError, match=f"{re.escape(str(path))}: .*{message}"):
        read(path)


def test_sheets_and_cell_types(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        book.add_worksheet("Blank")
        book.add_worksheet("First").write_row(0, 0, ["a", "b"])
        sheet = book.add_worksheet("Second")
        sheet.write_row(0, 0, ["x", "code", "day"])
        sheet.write_column(1, 0, [0.1234567890123, 1e-12])
        sheet.write_column(1, 1, ["007", "010"])
        days = [date(2024, 3, 5), date(2024, 3, 6)]
        sheet.write_column(1, 2, days, book.add_format({"num_format": "d/m/yy"}))
    first = read_source(Source(path))
    assert first.frame.columns == ["a", "b"]
    assert "'First'" in first.notes[0]
    expected = [(0.1234567890123, "007", days[0]), (1e-12, "010", days[1])]
    assert read(path, sheet="second").rows() == read(path, sheet=3).rows() == expected
    with pytest.raises(InputError, match="did you mean 'Second'"):
        read(path, sheet="Secnd")
