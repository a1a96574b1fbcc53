"""Where a table is, and what the user says about reading it."""

import glob
import os
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Literal, TypeVar, get_args

from infogain.errors import InputError, check_choice, check_whole, unknown_name
from infogain.files.examples import EXAMPLES

Case = Literal["keep", "merge"]
DecimalMark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy", "ymd"]
Columns = tuple[str | int, ...]  # names, or else positions
Value = TypeVar("Value")

STANDARD_INPUT = "-"
_EXAMPLE_PREFIX = "example:"


@dataclass(frozen=True)
class Convention:
    """How a column's numbers or dates were written. None is what its file did not show."""

    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    unit: str | None = None
    """Such as "kg" or "%"; empty for bare numbers."""
    separator: str | None = None

    def __post_init__(self) -> None:
        _check_choices(self, decimal=DecimalMark, date_order=DateOrder)


def _check_choices(options: object, **literals: object) -> None:
    for name, choices in literals.items():
        if (value := getattr(options, name)) is not None:
            check_choice(name, value, get_args(choices))


def _no_target(names: Sequence[str]) -> None:
    return None


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. What is None is inferred; `read` describes the public options.

    Those from `categorical` on name columns, and say what the caller will do with those columns.
    Names that the file lacks are passed over.
    """

    sheet: str | int | None = None
    encoding: str | None = None
    header: bool = True
    na: Sequence[str] | None = None
    case: Case | None = None
    lang: str | None = None
    separator: str | None = None
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    skip: int | None = None
    header_lines: int | None = None
    keep_blank: bool = False
    """Whether a row of empty cells is a row, as it is where each row gets an answer."""
    ignore_units: bool = False
    """Whether a column's unit may differ from that in `trained`."""

    categorical: Columns = ()
    """Used as categories: text if numbers would not tell them apart. May be ("all",)."""
    lenient: Columns = ()
    """Numbers if they can be, and otherwise text and no error."""
    target: Callable[[Sequence[str]], str | None] = field(default=_no_target, compare=False)
    """Finds the class column among a table's names."""
    numeric: Columns = ()
    """Must be numbers or dates; leading zeros are allowed."""
    text: tuple[str, ...] = ()
    """Kept as the text that is written."""
    values: Mapping[str, Sequence[str]] = field(default_factory=dict, hash=False)
    """Text columns with known values, as a model has them: Sunny is read as its sunny."""
    ignore: Columns = ()
    """Not used, so never the cause of an error. These columns stay in the table."""
    only: Columns | None = None
    """If given, all other columns are as those of `ignore`."""
    trained: Mapping[str, Convention] = field(default_factory=dict, hash=False)
    """How a model's training file wrote each column, which settles what this one leaves open."""
    orders: tuple[tuple[str, ...], ...] = ()
    """The columns that a file without a header may have. The last are those that it must have."""

    def __post_init__(self) -> None:
        _check_choices(self, case=Case, decimal=DecimalMark, date_order=DateOrder)
        if self.skip is not None:
            check_whole("skip", self.skip, 0)
        if self.header_lines is not None:
            check_whole("header_lines (--header-lines)", self.header_lines, 1)
            if not self.header:
                raise InputError("header_lines= (--header-lines) needs a header; leave either out")


@dataclass(frozen=True)
class Source:
    """A path, a folder, a glob, `example:NAME`, or `-` for standard input."""

    location: str | os.PathLike[str]
    options: ReadOptions = ReadOptions()


def source_paths(source: Source) -> list[Path]:
    """The local files of a source, in reading order. Standard input has none."""
    location = os.fspath(source.location)
    if location == STANDARD_INPUT:
        return []
    if location.startswith(_EXAMPLE_PREFIX):
        name = location.removeprefix(_EXAMPLE_PREFIX).removesuffix(".csv")
        if name not in EXAMPLES:
            raise unknown_name("example", name, EXAMPLES)
        return [EXAMPLES[name].path]
    location = os.path.expanduser(location)
    if os.path.isdir(location):
        return _folder_paths(Path(location))
    if os.path.exists(location):
        return [Path(location)]
    if matches := [Path(m) for m in glob.glob(location, recursive=True) if os.path.isfile(m)]:
        return sorted(matches)
    if "://" in location:
        raise InputError(f"{location} is not a local file; download it first")
    raise InputError(f"no file {'matches' if glob.has_magic(location) else 'named'} {location!r}")


def _folder_paths(folder: Path) -> list[Path]:
    # Spark leaves _SUCCESS and .crc files beside its data, and Excel a lock named ~$book.xlsx.
    paths = [
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part.startswith(("_", ".", "~$")) for part in path.relative_to(folder).parts)
    ]
    if not paths:
        raise InputError(f"the folder {folder} holds no files")
    return sorted(paths)


def unused_names(options: ReadOptions, names: Sequence[str]) -> set[str]:
    used = set(names) if options.only is None else match_names(options.only, names)
    return set(names) - used | match_names(options.ignore, names)


def categorical_names(options: ReadOptions, names: Sequence[str]) -> set[str]:
    everything = tuple(options.categorical) == ("all",)
    named = set(names) if everything else match_names(options.categorical, names)
    return named - match_names(options.numeric, names)


def by_name(given: Mapping[str, Value], names: Sequence[str]) -> dict[str, Value]:
    """The entries under the table's own spelling of their names."""
    matched = match_names(given, names)
    folded = {name_key(wanted): value for wanted, value in given.items()}
    return {n: given.get(n, folded[name_key(n)]) for n in names if n in matched}


def name_key(name: str) -> str:
    """What a name keeps however it is typed: a frame's may have spaces that a file's loses."""
    return unicodedata.normalize("NFC", name.strip()).casefold()


def match_names(wanted: Iterable[str | int], names: Sequence[str]) -> set[str]:
    """The names that are wanted, in any letter case where only one name can be meant."""
    by_fold: dict[str, list[str]] = {}
    for name in names:
        by_fold.setdefault(name_key(name), []).append(name)
    matched = set()
    for given in wanted:
        name = str(given)
        candidates = by_fold.get(name_key(name), [])
        if name in candidates:
            matched.add(name)
        elif len(candidates) == 1:
            matched.add(candidates[0])
        elif isinstance(given, Integral) and -len(names) <= int(given) < len(names):
            matched.add(names[int(given)])
    return matched
