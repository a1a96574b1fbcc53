"""Tables in files: read as people save them, and written so that spreadsheets open them."""

from infogain.files.examples import EXAMPLES, Example
from infogain.files.reader import BlockReader, FileTable, estimated_bytes, read, read_source
from infogain.files.source import Convention, ReadOptions, Source, source_paths

__all__ = [
    "EXAMPLES",
    "BlockReader",
    "Convention",
    "Example",
    "FileTable",
    "ReadOptions",
    "Source",
    "estimated_bytes",
    "read",
    "read_source",
    "source_paths",
]
