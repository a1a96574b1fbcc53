"""What the cells of each column look like. The findings of blocks add up."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from infogain import limits
from infogain.errors import InputError
from infogain.files import dates, durations, numbers, spelling
from infogain.files.layout import PADDING, Block
from infogain.files.source import ReadOptions

NUMBER_FORMS = ("whole", "huge", "real", ".", ",", ".?", ",?")
IN_UNIT = "in "
MOST_AMOUNTS = 1000
_QUESTION_MARKS = ("?", "？")

_PLAIN = {mark: rf"[+-]?(?:0|[1-9][0-9]*)(?:[{mark}][0-9]+)?(?:[eE][+-]?[0-9]+)?" for mark in ".,"}
# Most cells need no trimming or normalising, and matching costs far less than either.
_TIDY = "^[!-~一-龥]+(?: +[!-~一-龥]+)*$"
_WHOLE = re.compile(r"[+-]?(?:0|[1-9][0-9]{0,17})")
_COULD_BE_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}(?:[eE].*)?|[^.,]*")
_CASED_MARKERS = [
    cased for word in numbers.MARKERS for cased in (word, word.upper(), word.title())
] + ["NaN"]


class Sighting(NamedTuple):
    file: int
    line: int
    cell: str


@dataclass
class Findings:
    """How many cells of a column have each trait, and the first cell that has it.

    Every known cell has one form: one of `NUMBER_FORMS`, "date", "clock", "marker" or "word".
    Numbers are also "percent", "bare" or, say, "in kg"; they may be "padded" or "decorated", and
    have a ".fraction" or ",fraction", which may end in an idle ".zero" or ",zero". Dates may be
    "timed", "not dmy" and so on, "order matters", or, say, "short 3 as dmy" if their year is then
    30 to 39. Other cells may look like a "gap", or be a "+".
    """

    counts: Counter[str] = field(default_factory=Counter)
    first: dict[str, Sighting] = field(default_factory=dict)
    first_by_file: dict[int, dict[str, Sighting]] = field(default_factory=dict)
    spellings: Counter[str] | None = field(default_factory=Counter)
    """The words in order of appearance; None if there are too many to be categories."""
    amounts: set[str] = field(default_factory=set)
    """The numbers with a unit or a percent sign, until there are more than `MOST_AMOUNTS`."""

    def add(self, traits: Iterable[str], count: int, sighting: Sighting) -> None:
        in_file = self.first_by_file.setdefault(sighting.file, {})
        for trait in traits:
            self.counts[trait] += count
            self.first[trait] = min(self.first.get(trait, sighting), sighting)
            in_file[trait] = min(in_file.get(trait, sighting), sighting)

    @property
    def numbers(self) -> int:
        return sum(self.counts[form] for form in NUMBER_FORMS)


def plain_form(cells: Iterable[str]) -> str | None:
    """The form of a column's first cells, if they are numbers that leave no doubt about it.

    Blocks of such a column are cast at once, and inspected cell by cell only if that fails.
    """
    known = [cell for cell in set(cells) if cell not in ("", *_QUESTION_MARKS, *_CASED_MARKERS)]
    if known and all(map(_WHOLE.fullmatch, known)):
        return "whole"
    if not all(map(_COULD_BE_GROUPED.fullmatch, known)):
        for mark, pattern in _PLAIN.items():
            if all(map(re.compile(pattern).fullmatch, known)):
                return mark
    return None


def plain_type(form: str) -> pl.DataType:
    return pl.Int64() if form == "whole" else pl.Float64()


def tidy(block: Block, options: ReadOptions) -> Block:
    """Trim the text, leave out blank rows, and turn missing values into nulls."""
    cells, text = block.cells, pl.col(pl.String)
    if pl.String in cells.dtypes:
        _check_cell_sizes(block)
        tidy_already = cells.select(text.str.contains(_TIDY).all()).row(0, named=True)
        if keys := [key for key, is_tidy in tidy_already.items() if not is_tidy]:
            untidy = pl.col(keys)
            cells = cells.with_columns(untidy.str.strip_chars(PADDING).str.normalize("NFC"))
            cells = cells.with_columns(pl.when(untidy != "").then(untidy).name.keep())
    lines = block.lines
    if all(cells.null_count().row(0)) and not options.keep_blank:
        filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
        cells, lines = cells.filter(filled), lines[filled.to_numpy()]
    missing = list(_QUESTION_MARKS if options.na is None else options.na)
    if missing and pl.String in cells.dtypes:
        cells = cells.with_columns(pl.when(~text.is_in(missing)).then(text).name.keep())
    return Block(cells, lines)


def _check_cell_sizes(block: Block) -> None:
    if block.cells.estimated_size() <= limits.MAX_CELL_BYTES:
        return
    too_long = pl.col(pl.String).str.len_bytes() > limits.MAX_CELL_BYTES
    rows = block.cells.select(pl.any_horizontal(too_long)).to_series().arg_true()
    if len(rows):
        raise InputError(
            f"line {block.lines[rows[0]]} has a cell past the limit of "
            f"{limits.MAX_CELL_BYTES:,} bytes"
        )


class Survey:
    def __init__(self, keys: Iterable[str], options: ReadOptions) -> None:
        self.findings = {key: Findings() for key in keys}
        self._options = options

    def add(self, block: Block, file: int, plain: Mapping[str, str]) -> pl.DataFrame:
        """Take in a tidy block, and return its cells with the `plain` numbers cast."""
        cells = self._cast_plain(block, plain)
        text = [key for key, dtype in cells.schema.items() if dtype == pl.String]
        if len(text) < cells.width:
            self._count_plain(block, cells.drop(text), file, plain)
        if text:
            self._inspect(cells.select(text).with_columns(line=pl.Series(block.lines)), file)
        return cells

    def _count_plain(
        self, block: Block, cast: pl.DataFrame, file: int, plain: Mapping[str, str]
    ) -> None:
        empty = block.cells.null_count().row(0, named=True)
        known = cast.select(pl.all().is_not_nan().sum()).row(0, named=True)
        sighting = Sighting(file, int(block.lines[0]), "")
        for key, count in known.items():
            form = plain[key]
            fraction = [] if form == "whole" else [f"{form}fraction"]
            if count:
                self.findings[key].add([form, "bare", *fraction], count, sighting)
            if markers := cast.height - empty[key] - count:
                self.findings[key].add(["marker"], markers, sighting)

    def _cast_plain(self, block: Block, plain: Mapping[str, str]) -> pl.DataFrame:
        schema = block.cells.schema
        forms = {key: form for key, form in plain.items() if schema.get(key) == pl.String}
        if not forms:
            return block.cells
        markers = _CASED_MARKERS if self._options.na is None else []
        patterns = {"whole": _WHOLE.pattern} | _PLAIN
        fits = block.cells.select(
            (pl.col(key).str.contains(f"^{patterns[form]}$") | pl.col(key).is_in(markers)).all()
            for key, form in forms.items()
        ).row(0, named=True)
        return block.cells.with_columns(
            pl.col(key).str.replace(",", ".", literal=True).cast(plain_type(form), strict=False)
            for key, form in forms.items()
            if fits[key]
        )

    def _inspect(self, cells: pl.DataFrame, file: int) -> None:
        """Classify each distinct cell once, for all columns together."""
        distinct = (
            cells.unpivot(index="line", variable_name="key", value_name="cell")
            .drop_nulls("cell")
            .group_by("key", "cell")
            .agg(pl.col("line").min(), count=pl.len())
        )
        if self._options.case != "keep":
            self._count_spellings(distinct)
        for classified in _classify(distinct, self._options):
            summary = classified.group_by("key", "traits").agg(
                pl.col("count").sum(), pl.col("line").min(), pl.col("cell").min_by("line")
            )
            for key, traits, count, line, cell in summary.iter_rows():
                self.findings[key].add(traits.split("|"), count, Sighting(file, line, cell))
            amounts = classified.filter(pl.col("traits").str.contains(rf"\|(?:percent|{IN_UNIT})"))
            for (key,), own in amounts.group_by("key"):
                if len(known := self.findings[key].amounts) <= MOST_AMOUNTS:
                    known.update(own["cell"].head(MOST_AMOUNTS + 1))

    def _count_spellings(self, distinct: pl.DataFrame) -> None:
        always = self._options.case == "merge"
        words = (
            distinct if always else distinct.filter(pl.col("cell").str.contains(spelling.WORD_LIKE))
        )
        if not always and words.height > limits.MAX_SPELLINGS:
            sizes = words["key"].value_counts()
            for key in sizes.filter(pl.col("count") > limits.MAX_SPELLINGS)["key"]:
                self.findings[key].spellings = None
        if given_up := [key for key, found in self.findings.items() if found.spellings is None]:
            words = words.filter(~pl.col("key").is_in(given_up))
        for key, cell, _, count in words.sort("line").iter_rows():
            found = self.findings[key]
            if found.spellings is not None:
                found.spellings[cell] += count
                if len(found.spellings) > limits.MAX_SPELLINGS and not always:
                    found.spellings = None


def _classify(distinct: pl.DataFrame, options: ReadOptions) -> Iterable[pl.DataFrame]:
    """The distinct cells in parts, each with its traits joined by "|" in a new column."""
    cell = pl.col("cell")
    digits, rest = _split(distinct, cell.str.contains(numbers.NUMBER_LIKE))
    if digits.height:
        found, others = _split(_with_number_traits(digits), pl.col("traits").is_not_null())
        yield found
        rest = pl.concat([rest, others.select(rest.columns)])
    days, rest = _split(rest, cell.str.contains(dates.DATE_LIKE))
    if days.height:
        yield _with_date_traits(days)
    marker = numbers.is_marker(cell, options.na)
    clock = pl.when(durations.is_duration(cell)).then(pl.lit("clock"))
    form = pl.when(marker).then(pl.lit("marker")).otherwise(clock.otherwise(pl.lit("word")))
    gap = (marker & (cell.str.to_lowercase() != "none")) | (cell == "?")
    hint = pl.when(gap).then(pl.lit("|gap")).when(cell == "+").then(pl.lit("|+"))
    yield rest.with_columns(traits=form + hint.otherwise(pl.lit("")))


def _split(frame: pl.DataFrame, test: pl.Expr) -> tuple[pl.DataFrame, pl.DataFrame]:
    passes = frame.select(test).to_series()
    return frame.filter(passes), frame.filter(~passes)


def _with_number_traits(digits: pl.DataFrame) -> pl.DataFrame:
    cell, text, unit = pl.col("cell"), pl.col("text"), pl.col("unit")
    tests = {
        "padded": numbers.is_padded(text),
        "percent": numbers.is_percentage(cell),
        "bare": ~numbers.is_percentage(cell) & unit.is_null(),
        "decorated": text != cell,
        ".fraction": numbers.has_fraction(text, "."),
        ",fraction": numbers.has_fraction(text, ","),
        ".zero": numbers.has_idle_zero(text, "."),
        ",zero": numbers.has_idle_zero(text, ","),
    }
    traits = [
        pl.when(test).then(pl.lit(f"|{name}")).otherwise(pl.lit("")) for name, test in tests.items()
    ]
    traits.append((f"|{IN_UNIT}" + unit).fill_null(""))
    digits = digits.with_columns(text=numbers.undecorated(cell), unit=numbers.unit(cell))
    return digits.with_columns(traits=pl.concat_str(numbers.number_form(text), *traits))


def _with_date_traits(days: pl.DataFrame) -> pl.DataFrame:
    parts = dates.day_part(days["cell"])
    traits = {day: _day_traits(day) for day in parts.unique()}
    of_day, time = pl.col("traits"), pl.col("time")
    days = days.with_columns(
        traits=parts.replace_strict(traits), time=dates.time_of_day(days["cell"])
    )
    return days.with_columns(
        traits=pl.when(time.is_null() | (of_day == "word"))
        .then(pl.lit("word"))
        .when(time != pl.duration(minutes=0))
        .then(of_day + "|timed")
        .otherwise(of_day)
    )


def _day_traits(day: str) -> str:
    if not (readings := dates.readings(day)):
        return "word"
    traits = ["date", *(f"not {order}" for order in dates.ORDERS if order not in readings)]
    traits += [
        f"short {value.year % 100 // 10} as {order}"
        for order, value in readings.items()
        if str(value.year) not in day
    ]
    return "|".join(traits + ["order matters"] * (len(set(readings.values())) > 1))
