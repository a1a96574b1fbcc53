"""The columns in which pandas stores a frame's index, after all the others."""

import json
import re
from collections.abc import Iterable, Sequence

from infogain.files.layout import listed

_UNNAMED = re.compile(r"__index_level_[0-9]+__|__null_dask_index__")


def is_unnamed_index(name: str) -> bool:
    """These names outlive the metadata, which other libraries drop."""
    return _UNNAMED.fullmatch(name) is not None


def named_index(metadata: str | bytes | None, names: Iterable[str]) -> list[str]:
    """Those of `names` that the "pandas" entry of Arrow or Parquet metadata calls the index."""
    try:
        index = list(json.loads(metadata or "")["index_columns"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return []
    return [name for name in names if name in index and not is_unnamed_index(name)]


def index_notes(index: Sequence[str]) -> tuple[str, ...]:
    note = f"the pandas index {listed(index)} is a feature only if --features names it"
    return (note,) if index else ()
