"""Past a limit the refusal names it. Each case runs in a process with capped memory and time."""

import gzip
import io
import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

from infogain import limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps need Linux")

CAPPED_READ = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from infogain.files import read
try:
    print(read(sys.argv[1]).shape)
except ValueError as error:
    print(error)
"""


def wide(columns):
    return ",".join(f"c{n}" for n in range(columns)) + "\n" + ("1," * (columns - 1) + "p\n") * 3


def workbook(*cells):
    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for cell in cells:
            sheet.write(cell, 1)
    return out


def swollen_workbook():
    with zipfile.ZipFile(out := workbook("A1"), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/filler.xml", bytes(limits.EXPANSION_FLOOR_BYTES + 1))
    return out.getvalue()


CELL = "x" * limits.MAX_CELL_BYTES
EXPANDS = f"limit of {limits.MAX_EXPANSION} times its size"
SPARSE_HEADER = "@relation r\n" + "".join(f"@attribute a{n} real\n" for n in range(20_000))
CASES = {
    "wide": (lambda: wide(10_000), "(3, 10000)"),
    "too wide": (lambda: wide(limits.MAX_COLUMNS + 1), f"limit of {limits.MAX_COLUMNS:,}"),
    "long cell": (lambda: f"a,y\n{CELL},p\n", "(1, 2)"),
    "too long a cell": (
        lambda: f"a,y\n{CELL}x,p\n",
        "line 2 has an unclosed quote, or a cell past",
    ),
    "too long a late cell": (
        lambda: "a,y\n" + "u,p\n" * 300 + f"{CELL}x,p\n",
        "line 302 has a cell",
    ),
    "endless line": (lambda: "x" * (limits.MAX_LINE_BYTES + 1), "a line is longer than the limit"),
    "gzip bomb": (lambda: gzip.compress(b"1,p\n" * 2**22) * 500, EXPANDS),
    "swollen workbook": (swollen_workbook, EXPANDS),
    "far cell": (lambda: workbook("A1", "XFD1048576").getvalue(), EXPANDS),
    "sparse arff": (lambda: SPARSE_HEADER + "@data\n" + "{}\n" * 100_000, EXPANDS),
    "ever new keys": (lambda: "".join(f'{{"k{n}":1}}\n' for n in range(50_000)), EXPANDS),
    "deep json": (lambda: '{"a":' * 200_000, "nested too deeply"),
    "many words": (
        lambda: "a,y\n" + "".join(f"w{n},c{n % 999}\n" for n in range(10**6)),
        "(1000000, 2)",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_limit(case, save):
    make, expected = CASES[case]
    command = [sys.executable, "-c", CAPPED_READ, save(make())]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert expected in result.stdout, result.stderr
