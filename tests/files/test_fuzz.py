"""Damaged files end in a table or in InputError, and blocks change nothing."""

import gzip
import io
import random

import polars as pl
import pytest

from infogain import InputError
from infogain.files import EXAMPLES, BlockReader, Source, read

TEXT = EXAMPLES["weather_numeric"].path.read_bytes()
PIECES = [
    *(bytes([byte]) for byte in b'""\',,;\t \n\n\r\0\xff0.-%?{}\\@|e:/'),
    *(piece.encode() for piece in ["，", "NA", "1e999", "2024-02-30", "9" * 25, "\ufeff", "٣"]),
]


def written(method):
    getattr(pl.read_csv(TEXT), method)(out := io.BytesIO())
    return out.getvalue()


SEEDS = {
    "csv": lambda: TEXT,
    "quoted": lambda: b'a,"b c",y\n' + b'1.5,"u\n""v""",p\n2.25,"w,x",q\n' * 4,
    "european": lambda: (
        b"Titel\n\nTag;Wert;y\n" + b"25.03.2024 10:30;1.234,5;ja\n1.4.2024;2,5;Ja\n" * 4
    ),
    "spaces": lambda: EXAMPLES["watermelon_3.0a"].path.read_bytes().replace(b",", b" "),
    "arff": lambda: (
        b"@relation r\n@attribute a {u,'v w'}\n@attribute b real\n"
        b"@attribute d date yyyy-MM-dd\n@data\nu,1,2024-03-05\n'v w',?,?\n{1 2}\n"
    ),
    "json": lambda: written("write_ndjson"),
    "gzip": lambda: gzip.compress(TEXT, mtime=0),
    "parquet": lambda: written("write_parquet"),
    "excel": lambda: written("write_excel"),
}


def damaged(data, rng):
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        data = (
            data[:at] + rng.choice([b"", *PIECES]) + data[at + rng.choice([0, 0, 1, 1, 5, 999]) :]
        )
    return data


def outcome(reading):
    try:
        return reading()
    except InputError as error:
        return str(error)


@pytest.mark.parametrize("seed", SEEDS)
def test_damaged_files(seed, save):
    rng, data = random.Random(seed), SEEDS[seed]()
    for _ in range(60):
        path = save(damaged(data, rng))
        whole = outcome(lambda path=path: read(path).rows())
        blocks = outcome(
            lambda path=path: [
                row for block in BlockReader(Source(path), 90) for row in block.rows()
            ]
        )
        if isinstance(whole, str):
            assert "\n" not in whole
            assert isinstance(blocks, str), path.read_bytes()
        else:
            assert blocks == whole, path.read_bytes()
