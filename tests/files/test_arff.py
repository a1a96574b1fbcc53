import json
from datetime import datetime

import polars as pl
import pytest

from infogain import InputError
from infogain.files import read
from tests.support import UCI_TABLES, shared

HEADER = """% A comment
@RELATION 'the weather'
@attribute 'out look' { rainy, 'it\\'s, sunny', Rainy, '?'} % another
@attribute heat REAL
@data
"""


@pytest.mark.parametrize("name", UCI_TABLES)
def test_uci_tables_have_the_classes_that_weka_counts(name):
    expected = json.loads(shared(f"uci/expected/{name}.json").read_text())
    labels = read(shared(f"uci/data/{name}.arff"))[:, -1]
    assert labels.dtype.categories.to_list() == expected["classes"]
    assert [(labels == label).sum() for label in expected["classes"]] == expected["class_counts"]


def test_dense_and_sparse_rows(save):
    table = read(save(HEADER + "'it\\'s, sunny', 1.5\n?,?\n'?',2\n\n{1 3}\n{0 Rainy}\n{}\n"))
    assert table.schema == {
        "out look": pl.Enum(["rainy", "it's, sunny", "Rainy", "?"]),
        "heat": pl.Float64,
    }
    assert table.rows() == [
        ("it's, sunny", 1.5), (None, None), ("?", 2), ("rainy", 3), ("Rainy", 0), ("rainy", 0),
    ]  # fmt: skip


def test_dates_and_strings(save):
    content = '@relation r\n@attribute d date "dd/MM/yyyy HH:mm"\n@attribute s string\n@data\n'
    table = read(save(content + '"05/03/2024 14:30",007\n'))
    assert table.rows() == [(datetime(2024, 3, 5, 14, 30), "007")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "rainy\n", "line 6 should have 2 values, as declared, but has 1"),
        (HEADER + "rainy,1\nfoggy,2\n", "line 7: 'foggy' in 'out look' is not among"),
        (HEADER + "rainy,hot\n", "line 6: 'hot' in 'heat' is not a number"),
        (HEADER + "rainy,1,{2}\n", "line 6 ends with a weight"),
        (HEADER + "{5 1}\n", "no attribute number '5'"),
        (HEADER.removesuffix("@data\n"), "without @data"),
        ("@relation r\n@attribute bag relational\n", "line 2: the type of 'bag'"),
    ],
)
def test_refusals(content, message, save):
    with pytest.raises(InputError, match=message):
        read(save(content))
