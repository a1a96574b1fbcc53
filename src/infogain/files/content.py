"""The bytes of one file, unpacked, and its text as UTF-8 with plain line ends."""

import codecs
import gzip
import io
import itertools
import math
import re
import sys
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar, cast

import numpy as np

from infogain import limits
from infogain.errors import InputError
from infogain.files.source import ReadOptions
from infogain.language import resolve_language

Item = TypeVar("Item")

HEAD_BYTES = 2**16
_NAME_THE_ENCODING = "name its encoding with encoding= (--encoding), such as gbk, big5 or cp1252"


def check_expansion(expanded: int, stored: int) -> None:
    if expanded > max(limits.EXPANSION_FLOOR_BYTES, limits.MAX_EXPANSION * stored):
        raise InputError(
            f"it expands past the limit of {limits.MAX_EXPANSION} times its size; "
            "save the table as plain CSV or Parquet"
        )


def check_width(columns: int) -> None:
    if columns > limits.MAX_COLUMNS:
        raise InputError(f"{columns:,} columns are more than the limit of {limits.MAX_COLUMNS:,}")


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Name the file in every error that arises from reading it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{name}: the gzip data is damaged or cut short") from error
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from error


def one_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """The items, none of them None, with the next one made in a thread meanwhile."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(lambda: next(items, None))
        while (item := coming.result()) is not None:
            coming = pool.submit(lambda: next(items, None))
            yield item


class Content:
    """A file that can be read any number of times. No path means standard input."""

    def __init__(self, path: Path | None, options: ReadOptions) -> None:
        self.path = path
        self.name = str(path or "standard input")
        self.encoding = options.encoding and _codec_name(options.encoding)
        self._options = options
        with blaming(self.name):
            if path is None:
                self._stored: Path | bytes = sys.stdin.buffer.read()
            else:  # A pipe can be read only once.
                self._stored = path.absolute() if path.is_file() else path.read_bytes()
            with self._open_stored() as file:
                self.packed = file.read(2) == b"\x1f\x8b"
                self.size = file.seek(0, io.SEEK_END)
            self.head = next(self._chunks(HEAD_BYTES), b"")
            if self.packed:  # Meet a decompression bomb before any of it is parsed.
                for _ in itertools.islice(self._chunks(limits.EXPANSION_FLOOR_BYTES // 32), 33):
                    pass

    @property
    def notes(self) -> list[str]:
        inferred = self._options.encoding is None and self.encoding not in (None, "utf-8")
        return [f"encoding {self.encoding}"] if inferred else []

    def path_or_bytes(self) -> Path | bytes:
        """The unpacked content, in a form that no library takes for a URL."""
        if self.packed:
            return b"".join(self._chunks(2**22))
        return self._stored

    def text(self) -> str:
        return b"".join(self.lines(2**23)).decode()

    def lines(self, size: int) -> Iterator[bytes]:
        """Whole lines in UTF-8, about `size` bytes at a time, each ending in a line feed."""
        unfinished = b""
        for chunk in self._utf8_chunks(size):
            chunk, held = unfinished + chunk, b""
            if b"\r" in chunk:
                if chunk.endswith(b"\r"):  # Its line feed may be in the next chunk.
                    chunk, held = chunk[:-1], b"\r"
                chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            end = chunk.rfind(b"\n") + 1
            unfinished = chunk[end:] + held
            if len(unfinished) > limits.MAX_LINE_BYTES:
                raise InputError(
                    f"a line is longer than the limit of {limits.MAX_LINE_BYTES:,} bytes"
                )
            if end:
                yield chunk[:end]
        if unfinished:
            yield unfinished.removesuffix(b"\r") + b"\n"

    def _open_stored(self) -> BinaryIO:
        return (
            self._stored.open("rb") if isinstance(self._stored, Path) else io.BytesIO(self._stored)
        )

    def _chunks(self, size: int, start: int = 0) -> Iterator[bytes]:
        with self._open_stored() as stored:
            file = cast(BinaryIO, gzip.GzipFile(fileobj=stored)) if self.packed else stored
            file.seek(start)
            while chunk := self._read_to_line_end(file, size):
                check_expansion(file.tell(), stored.tell())
                yield chunk

    def _read_to_line_end(self, file: BinaryIO, size: int) -> bytes:
        if self.packed:
            return file.read(size) + file.readline(2**22)
        # Looking ahead for the end saves a copy of the chunk.
        start = file.tell()
        file.seek(start + size)
        rest = file.readline(2**22)
        file.seek(start)
        return file.read(min(size, self.size) + len(rest))

    def _utf8_chunks(self, size: int) -> Iterator[bytes]:
        decoder, offset = None, 0
        for chunk in self._chunks(size):
            if self.encoding is None and not chunk.isascii():
                self.encoding = self._detect_encoding(chunk, offset)
            if self.encoding is None or (self.encoding == "utf-8" and chunk.isascii()):
                yield chunk
            else:
                decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                utf8 = self._recode(decoder, chunk, offset)
                yield utf8 if offset else utf8.removeprefix(codecs.BOM_UTF8)
            offset += len(chunk)
        if decoder:
            yield self._recode(decoder, b"", offset)

    def _recode(self, decoder: codecs.IncrementalDecoder, chunk: bytes, offset: int) -> bytes:
        try:
            text = decoder.decode(chunk, final=not chunk)
            return chunk if self.encoding == "utf-8" else text.encode()
        except UnicodeError as error:
            position = offset + getattr(error, "start", 0)
            raise InputError(
                f"byte {position:,} is not {self.encoding} text; {_NAME_THE_ENCODING}"
            ) from error

    def _detect_encoding(self, chunk: bytes, offset: int) -> str:
        """Judge by the text from the first line that is not ASCII."""
        from charset_normalizer import from_bytes

        first = int(np.argmax(np.frombuffer(chunk, np.uint8) > 127))
        sample = next(self._chunks(HEAD_BYTES, offset + chunk.rfind(b"\n", 0, first) + 1))
        if b"\0" in sample:  # UTF-16, whose line feed has two bytes.
            sample = sample[: len(sample) & ~1]
        chinese = resolve_language(self._options.lang) == "zh"
        legacy = ["gb18030", "big5"] if chinese else ["gb2312", "cp1252"]
        # Other encodings hardly ever pass for UTF-8, while UTF-8 often passes for them. So only
        # they must look like prose, which a table of √ and × does not.
        matches = [
            match
            for match in from_bytes(
                sample, cp_isolation=["utf_8", "utf_16", *legacy], threshold=math.inf
            )
            if match.encoding == "utf_8" or match.chaos < (0.6 if chinese else 0.2)
        ]
        if not matches:
            raise InputError(
                f"it is not text in a known encoding; if it is text, {_NAME_THE_ENCODING}"
            )
        return _codec_name(min(matches, key=lambda match: match.encoding != "utf_8").encoding)


def check_is_text(head: str) -> None:
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", head)) * 20 > len(head):
        raise InputError(f"it is binary, not a table; if it is text, {_NAME_THE_ENCODING}")


def _codec_name(encoding: str) -> str:
    try:
        "a".encode(encoding)  # Unlike codecs.lookup, this refuses codecs such as zip.
    except (LookupError, ValueError) as error:
        raise InputError(f"there is no text encoding named {encoding!r}") from error
    return codecs.lookup(encoding).name
