"""Between a tree and the bytes of its file."""

import json
import os
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any, NoReturn

import numpy as np

from infogain import limits
from infogain.errors import InputError
from infogain.files.writing import AnyPath, atomic_output
from infogain.tree.model import Tree
from infogain.tree.storage.document import FORMAT, VERSION, from_document, to_document

_CHUNK_BYTES = 2**20
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def model_text(tree: Tree) -> str:
    """One line for each entry, so that the head of the file can be read by eye."""
    entries = (
        f'"{key}":{json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))}'
        for key, value in to_document(tree).items()
    )
    text = "{\n" + ",\n".join(entries) + "\n}\n"
    _check_size(len(text.encode()))  # what cannot be loaded must not be saved
    return text


def save(tree: Tree, path: AnyPath, inputs: Iterable[AnyPath] = ()) -> None:
    with atomic_output(path, inputs=inputs) as draft:
        draft.write_bytes(model_text(tree).encode())


def load(path: AnyPath) -> Tree:
    """The tree that `Tree.save` wrote, in this or any earlier release. The file is only data."""
    try:
        return _parse(_read(os.path.expanduser(path)))
    except OSError as error:
        raise InputError(f"cannot load {path}: {error.strerror or error}") from error
    except InputError as error:
        raise InputError(f"cannot load {path}: {error}") from None


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        _check_size(os.fstat(file.fileno()).st_size)
        head = file.read(_CHUNK_BYTES).removeprefix(b"\xef\xbb\xbf")
        if not head.lstrip().startswith(b"{"):
            raise _not_a_model()
        # A pipe has no size to ask for.
        chunks = iter(lambda: file.read(_CHUNK_BYTES), b"")
        content = b"".join([head, *islice(chunks, limits.MAX_MODEL_BYTES // _CHUNK_BYTES + 1)])
    _check_size(len(content))
    return content


def _parse(content: bytes) -> Tree:
    _check_nesting(content)
    try:
        document = json.loads(content.decode(), object_pairs_hook=_unique, parse_constant=_refuse)
    except ValueError as error:
        raise InputError(f"it is not valid JSON: {error}") from None
    if document.get("format") != FORMAT:
        raise _not_a_model()
    if type(version := document.get("version")) is int and version > VERSION:
        raise InputError(
            f"it has format version {version}, and this release reads up to {VERSION}: "
            "load it with a newer infogain"
        )
    try:
        return from_document(document)
    except (ValueError, ArithmeticError) as error:
        raise InputError(f"the model is damaged: {error!s:.200}") from None


def _not_a_model() -> InputError:
    return InputError("it is not a model; tree.save() and infogain tree --save write one")


def _check_size(n_bytes: int) -> None:
    if n_bytes > limits.MAX_MODEL_BYTES:
        raise InputError(f"the model is past the limit of {limits.MAX_MODEL_BYTES:,} bytes")


def _check_nesting(content: bytes) -> None:
    """Before the JSON parser, which recurses."""
    brackets = np.frombuffer(_STRING.sub(b"", content).translate(None, _NOT_BRACKETS), np.uint8)
    opens = (brackets == ord("[")) | (brackets == ord("{"))
    # One byte suffices: a depth passes the limit before it can wrap.
    depths = (2 * opens.view(np.int8) - 1).cumsum(dtype=np.int8)
    if depths.max(initial=0) > limits.MAX_MODEL_NESTING:
        raise InputError(f"it is nested past the limit of {limits.MAX_MODEL_NESTING} levels")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(entries := dict(pairs)) < len(pairs):
        raise ValueError("an object has the same key twice")
    return entries


def _refuse(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number")
