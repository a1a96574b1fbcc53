"""A new file's numbers and dates are read as the training file wrote them."""

import json
from pathlib import Path

import polars as pl
import pytest

import infogain as ig

GERMAN = "x;y\n0,5;p\n950;p\n1.100;p\n1.900;q\n2.000;q\n"
DATES = "x,y\n03/01/2024,p\n20/03/2024,p\n03/09/2024,q\n20/12/2024,q\n"


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(text, name="new.csv"):
    Path(name).write_text(text, "utf-8")
    return name


def saved(text, **options):
    ig.grow(written(text, "train.csv"), **options).save("m.json")
    return ig.load("m.json")


def amounts(low, high):
    return f"x,y\n{low},p\n{high},q\n"


@pytest.mark.parametrize(
    ("train", "new", "classes"),
    [
        (GERMAN, "x\n1.000\n2.400\n", "pq"),
        (GERMAN, "X\tn\n1.000\ta\n2.400\ta\n", "pq"),
        (GERMAN, "x;n\n1.000;a\n2.400;a\n", "pq"),
        (GERMAN, "x\n2,400\n0,95\n", "pp"),
        (GERMAN, "x\n2.400\n2.5\n", "pp"),
        (GERMAN, "x\tn\n2.400\t0.5\n", "p"),
        ("x;z;y\n900;0,5;p\n2000;0,5;q\n", "x;z\n2.400;1\n", "q"),
        ('x,y\n"0,5",p\n"2,5",q\n', 'x,n\n"1,100",a\n', "p"),
        ("x,y\n0.5,p\n2000,q\n", "x\n2,400\n", "q"),
        (DATES, "x\n01/10/2024\n11/02/2024\n", "qp"),
        (DATES, "x\n01/10/2024\n11/22/2024\n", "pq"),
        (amounts("5万", "55万"), "x\n6万元\n", "p"),
        (amounts("€5", "€55"), "x\n50 EUR\n", "q"),
        (amounts("$5", "$55"), "x\n50\n", "q"),
        (amounts("5%", "55%"), "x\n6%\n", "p"),
        (amounts("5%", "55%"), "x\nNA\n", "p"),
    ],
)
def test_training_settles_what_the_file_leaves_open(train, new, classes):
    assert "".join(saved(train).predict(written(new))) == classes


@pytest.mark.parametrize(
    ("train", "new"),
    [
        (GERMAN, "x,n\n2.400,a\n"),
        (GERMAN, '{"x": 2.125}'),
        ("x,y\n0.5,p\n2000,q\n", "x;n\n2,400;a\n"),
        ("x;y\n900;p\n2000;q\n", "x\n2.400\n"),
    ],
)
def test_a_file_of_another_make_is_asked_about(train, new):
    with pytest.raises(ig.InputError, match="--decimal"):
        saved(train).predict(written(new))


def test_options_are_remembered_and_win(command):
    written("x;y\n950;p\n1.100;p\n1.900;q\n", "train.csv")
    command("tree", "train.csv", "--decimal", ",", "--save", "m.json")
    assert json.loads(Path("m.json").read_text())["conventions"] == {
        "x": {"decimal": ",", "date_order": None, "unit": "", "separator": ";"}
    }
    assert command("predict", "m.json", written("x\n2.400\n"))[1] == "prediction\nq\n"
    assert command("predict", "m.json", "new.csv", "--decimal", ".")[1] == "prediction\np\n"
    assert command("predict", "m.json", written("2.400\n"), "--no-header")[1] == "prediction\nq\n"


@pytest.mark.parametrize(
    ("low", "high", "new"),
    [
        ("5万", "55万", "50000元"),
        ("5万", "55万", "50000"),
        ("5%", "55%", "5"),
        ("5", "55", "5%"),
        ("$5", "$55", "€5"),
        ("5kg", "55kg", "10斤"),
    ],
)
def test_another_unit_is_refused(low, high, new, command):
    tree = saved(amounts(low, high))
    with pytest.raises(ig.InputError, match=r"new\.csv: column 'x' .*--ignore-units"):
        tree.predict(written(f"x\n{new}\n"))
    assert len(tree.predict(ig.read("new.csv"))) == 1
    assert command("predict", "m.json", "new.csv", "--ignore-units")[0] == 0


def test_parquet_numbers_have_no_unit():
    pl.DataFrame({"x": [5, 55], "y": ["p", "q"]}).write_parquet("bare.parquet")
    with pytest.raises(ig.InputError, match="without a unit, but training had them in %"):
        saved(amounts("5%", "55%")).predict("bare.parquet")
    with pytest.raises(ig.InputError, match="in 万, but training had them without"):
        ig.grow("bare.parquet").predict(written("x\n5万\n"))


@pytest.mark.parametrize("memory", [None, 10_000])
def test_validation_and_streams(memory):
    train = GERMAN + GERMAN.partition("\n")[2] * 200
    validation = written("x\ty\n1.000\tp\n2.400\tq\n", "held.csv")
    tree = saved(train, algorithm="id3", validation=validation, memory=memory)
    assert tree.n_leaves == 2
    assert set(tree.predict(written("x\n" + "2.400\n" * 2000), memory=memory)) == {"q"}
    assert (
        ig.cross_validate("train.csv", cv=2, algorithm="id3", validation=validation).accuracy == 1
    )
    with pytest.raises(ig.InputError, match="in %"):
        saved(train, algorithm="id3", validation=written("x,y\n5%,p\n"), memory=memory)


def test_regions_read_a_file_as_prediction_does():
    tree = saved("a,b,y\n" + "1,2,2K\n3,4,4K\n" * 3)
    tree.plot_regions("train.csv", "a", "b").save("regions.svg")
    assert "4K" in Path("regions.svg").read_text("utf-8")


@pytest.mark.parametrize("memory", [None, 10_000])
def test_blank_rows_hide_no_totals(memory):
    new = written("id,x,c\nr,1,a\ns,8,b\nTotal,9,\n" + ",,\n" * 3000)
    with pytest.raises(ig.InputError, match="line 4 holds totals"):
        saved(amounts(1, 8)).predict(new, memory=memory)


@pytest.mark.parametrize(
    ("header", "new", "classes"),
    [
        ("x,z,y\n", "1,\n8,\n", "pq"),
        ("x,z,y\n", ",8\n,8\n", "pp"),
        ("x,z,y\n", "1,\n8,1\n8,1\n", "pqq"),
        ("x,z,y\n", ",1,1,\n,8,1,\n", "pq"),
        ("", "1,\n8,\n", "pq"),
        ("", "1,,p\n8,,q\n", "pq"),
    ],
)
def test_an_empty_column_keeps_its_place_without_a_header(header, new, classes, command):
    written(header + "1,1,p\n2,1,p\n3,1,p\n8,1,q\n9,1,q\n", "train.csv")
    command("tree", "train.csv", "--save", "m.json", *([] if header else ["--no-header"]))
    out = command("predict", "m.json", written(new), "--no-header")[1]
    assert out.split() == ["prediction", *classes]


def formatted(number_format):
    frame = pl.DataFrame({"x": [0.05, 0.55], "y": ["p", "q"]})
    frame.write_excel("book.xlsx", column_formats={"x": number_format})
    return "book.xlsx"


@pytest.mark.parametrize("number_format", ["0%", "0.0%;[Red]-0.0%"])
@pytest.mark.parametrize("cells", [("5%", "55%"), (0.05, 0.55)])
def test_percent_cells_match_both_spellings(cells, number_format):
    assert saved(amounts(*cells)).predict(formatted(number_format)).tolist() == ["p", "q"]
    assert ig.grow("book.xlsx").predict("train.csv").tolist() == ["p", "q"]


@pytest.mark.parametrize("number_format", ["0.00", '0.00"%"'])
def test_validation_in_another_unit(number_format, command):
    job = ("tree", written(amounts("5%", "55%")), "--validation", formatted(number_format))
    assert "(--ignore-units)" in command(*job)[2]
    assert command(*job, "--ignore-units")[0] == 0


@pytest.mark.parametrize(
    ("known", "new"),
    [
        (("1.50", "3.00"), ("1.5", "3")),
        (("1.50", "3.00"), ("1,50", "3,00")),
        (("1,50", "2,25"), ("1.5", "2.250")),
        (("1,50", "3,00"), (1.5, 3)),
        (("5%", "0.7%"), ("5.0%", "0,7 %")),
        (("5%", "0.7%"), (0.05, 0.007)),
        (("2K", "4K"), ("2.0K", "4.0K")),
    ],
)
def test_categories_match_by_amount(known, new):
    tree = saved("x;y\n{};p\n{};q\n".format(*known), categorical="x")
    frame = pl.DataFrame({"x": new, "n": 1}, strict=False)
    frame.write_excel("new.xlsx")
    frame.write_csv("new.csv", separator=";")
    for data in (frame, "new.xlsx", "new.csv"):
        assert tree.predict_proba(data).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("known", "other"),
    [
        (("3.1", "3.10"), "3.100"),
        (("1.50", "3.00"), "03"),
        (("1.20", "3.00"), "1,200"),
        (("2K", "4K"), "2"),
        (("5%", "10%"), "5"),
        (("9007199254740993", "1.50"), "9007199254740992"),
    ],
)
def test_codes_and_other_amounts_stay_unseen(known, other):
    tree = ig.grow({"x": known}, ["p", "q"], algorithm="id3")
    assert tree.predict_proba({"x": [other]}).tolist() == [[0.5, 0.5]]


def test_classes_match_by_amount(command):
    saved("x,y\n1,5%\n2,10%\n")
    frame = pl.DataFrame({"x": [1, 2], "y": [0.05, 0.1]})
    frame.write_excel("new.xlsx", column_formats={"y": "0%"})
    for new in ("new.xlsx", written("x,y\n1,5.0%\n2,10.0%\n")):
        assert "100.0%" in "".join(command("predict", "m.json", new)[1:])
