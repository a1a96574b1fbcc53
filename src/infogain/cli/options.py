"""The arguments that several commands share, so that each means the same everywhere."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

# Commas of either width part names, except in double quotes or, as in 收入（万元，税前）, brackets.
_NAME = re.compile(
    r'(?:^|[,，])\s*(?:"((?:[^"]|"")*)"\s*(?![^,，])|((?:[(（][^()（）]*[)）]|[^,，])*))'
)

File = Annotated[
    str,
    Parameter(
        allow_leading_hyphen=True,
        help="A table, a folder or glob of tables, - for standard input, or example:NAME.",
    ),
]
Output = Annotated[
    Path | None,
    Parameter(name=["--output", "-o"], help="Write to this file, whose suffix picks the format."),
]
Lang = Annotated[
    Literal["en", "zh"] | None, Parameter(help="English or Chinese. By default the locale's.")
]
Flag = Annotated[bool, Parameter(show_default=False)]
Digits = Annotated[int, Parameter(help="How many decimals to show.")]
Missing = Annotated[
    Literal["discount", "separate"],
    Parameter(help="Scale scores by the share of known rows, or count missing as a value."),
]
Penalty = Annotated[
    Literal["rows", "candidates"],
    Parameter(help="What an entropy cut is chosen among, which sets the cost of naming it."),
]
MinBin = Annotated[
    float | None, Parameter(help="The least size of an entropy bin: rows or, below 1, a share.")
]
Threads = Annotated[int | None, Parameter(help="How many to use. By default one for each core.")]


@Parameter(name="*", group="Choosing columns")
@dataclass(frozen=True, kw_only=True)
class Columns:
    target: str | None = None
    """The class column. By default the last."""
    features: list[str] | None = None
    """Use only these columns, in this order for ties. Separate names with commas."""
    ignore: list[str] | None = None
    """Leave these columns out."""
    categorical: list[str] | None = None
    """Split these columns by value although they hold numbers, or: all."""
    numeric: list[str] | None = None
    """Cut these columns at a threshold, whatever they look like."""
    weights: str | None = None
    """The column that says how many times each row counts."""

    def keywords(self) -> dict[str, Any]:
        """The same choices, as the library's calls take them."""
        lists = ("features", "ignore", "categorical", "numeric")
        return vars(self) | {name: split_names(getattr(self, name)) for name in lists}


def split_names(arguments: list[str] | None) -> list[str] | None:
    """Names from a repeated flag, each use of which may hold several."""
    if arguments is None:
        return None
    found = (name for text in arguments if text for name in _NAME.findall(text))
    return [(quoted.replace('""', '"') or bare).strip() for quoted, bare in found]
