"""The formats of a result that is a table, such as a ranking or bins."""

import json
import math
from collections.abc import Sequence
from typing import Any

from infogain.render.grids import Grid
from infogain.render.values import html_text, markdown_text, printable, value_text

FORMATS = ("table", "csv", "json", "markdown", "html")


def lay_out(blocks: Sequence[Grid | Sequence[str]], format: str) -> str:
    """Grids and runs of sentences, as "table", "markdown" or "html"."""
    return "\n\n".join(filter(None, (_block(block, format) for block in blocks))) + "\n"


def _block(block: Grid | Sequence[str], format: str) -> str:
    if isinstance(block, Grid):
        return {"table": block.text, "markdown": block.markdown, "html": block.html}[format]()
    if format == "table":
        return "\n".join(map(printable, block))
    if format == "markdown":
        return "\n\n".join(map(markdown_text, block))
    return "".join(f"<p>{html_text(line)}</p>" for line in block)


def json_text(document: Any) -> str:
    """Strict JSON: dates and infinities, which it lacks, become text."""
    return json.dumps(_plain(document), ensure_ascii=False, indent=2, default=value_text) + "\n"


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value_text(value) if isinstance(value, float) and not math.isfinite(value) else value
