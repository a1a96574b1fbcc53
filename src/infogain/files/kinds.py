"""Decide from the findings on all rows whether a column holds numbers, dates or text."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

import polars as pl

from infogain.errors import InputError
from infogain.files import dates, durations, labels, numbers, spelling
from infogain.files.layout import TYPED
from infogain.files.source import (
    Convention,
    DecimalMark,
    ReadOptions,
    by_name,
    categorical_names,
    match_names,
    unused_names,
)
from infogain.files.survey import IN_UNIT, NUMBER_FORMS, Findings, Sighting

_OR_CATEGORICAL = "or name the column in categorical= (--categorical)"
_USUAL_MARKS = {",": ".", TYPED: ".", ";": ","}


@dataclass(frozen=True)
class Kind:
    """How the cells of one column become values."""

    dtype: pl.DataType = field(default_factory=pl.String)
    parse: Callable[[pl.Expr], pl.Expr] = lambda cells: cells
    note: str | None = None
    """What was inferred; columns with the same note are reported together."""
    convention: Convention | None = None


@dataclass(frozen=True)
class Context:
    """What the whole table says about each of its columns."""

    options: ReadOptions
    files: Sequence[str]
    separators: Sequence[str]
    """Of each file. Files that differ in it may come from different countries."""
    proven_marks: set[tuple[str, str]]
    """Each decimal mark that some column proves, after the separator of the file."""
    timed: set[str]
    """The columns whose cells a workbook formats as times."""
    percent: set[str]
    """And those that it formats as percentages."""
    trained: Mapping[str, Convention]

    def error(self, sighting: Sighting, name: str, problem: str) -> InputError:
        cell = repr(sighting.cell[:60]) if sighting.cell else "a number"
        place = f"{self.files[sighting.file]}: line {sighting.line}"
        return InputError(f"{place} has {cell} in column {name!r}, {problem}")


def proven_marks(found: Findings, separators: Sequence[str]) -> set[tuple[str, str]]:
    """What one column adds to `Context.proven_marks`."""
    marks = [mark for mark in ".," if found.counts[mark]]
    if len(marks) != 1 or found.counts["word"] or found.counts["clock"]:
        return set()
    return {(separator, marks[0]) for separator in _by_separator(found, marks, separators)}


def _by_separator(
    found: Findings, traits: Sequence[str], separators: Sequence[str]
) -> dict[str, Sighting]:
    """The first cell with one of the traits, in the files of each separator."""
    seen = [first[t] for first in found.first_by_file.values() for t in traits if t in first]
    return {separators[sighting.file]: sighting for sighting in sorted(seen, reverse=True)}


def decide_all(findings: Mapping[str, Findings], context: Context) -> dict[str, Kind]:
    options, names = context.options, list(findings)
    text, numeric = match_names(options.text, names), match_names(options.numeric, names)
    unused = unused_names(options, names)
    categorical = categorical_names(options, names)
    labelling = categorical | ({options.target(names)} - numeric)
    forgiven = unused | categorical | match_names(options.lenient, names)
    known = by_name(options.values, names)

    def kind_of(name: str, found: Findings) -> Kind:
        if name in known:
            if pl.Series(known[name], dtype=pl.String).str.contains(numbers.NUMBER_LIKE).all():
                return Kind(parse=_without_markers(found, options))
            return _text_kind(found, options, known[name])
        try:
            kind = Kind() if name in text else _decide(name, found, context, name in numeric)
        except InputError:
            if name not in forgiven:
                raise
            kind = _text_kind(found, options)
        if name in labelling and kind.dtype.is_numeric():
            kind = _label_kind(name, found, context, declared=name in categorical) or kind
        if name in unused:
            return Kind() if kind.dtype == pl.String else Kind(kind.dtype, kind.parse)
        return kind

    return {name: kind_of(name, found) for name, found in findings.items()}


def _decide(name: str, found: Findings, context: Context, numeric: bool) -> Kind:
    """The kind of a column. `numeric` rules out text."""
    counts = found.counts
    if counts["clock"] > counts["date"] + found.numbers and (numeric or name in context.timed):
        return _duration_kind(name, found, context)
    is_date = counts["date"] > found.numbers
    values = counts["date"] if is_date else found.numbers
    unit, other_units = (None, []) if is_date else _units(found)
    values -= sum(counts[form] for form in other_units)
    stray_forms = ["word", "clock", *(NUMBER_FORMS if is_date else ["date"]), *other_units]
    strays = sum(counts[form] for form in stray_forms)
    if not numeric:
        if not values:
            return _text_kind(found, context.options)
        if not is_date and _are_codes(found):
            return Kind(note="codes kept as text" if not strays else None)
    if not strays:
        kind = (_date_kind if is_date else _number_kind)(name, found, context)
        return replace(kind, note=f"unit {unit!r}") if unit and not kind.note else kind

    stray = min(found.first[form] for form in stray_forms if counts[form])
    if numeric or _is_measurement(found, values, strays) or _files_disagree(found):
        advice = _advice(stray)
        problem = f"which {'must hold' if numeric else 'otherwise holds'} "
        problem += (
            f"{'dates' if is_date else f'numbers in {unit}' if unit else 'numbers'}; {advice}"
        )
        raise context.error(stray, name, problem if numeric else f"{problem}, {_OR_CATEGORICAL}")
    text = _text_kind(found, context.options)
    note = f"text because of {stray.cell[:30]!r} (line {stray.line})" if values > strays else None
    return Kind(parse=text.parse, note=note or text.note)


def _units(found: Findings) -> tuple[str | None, list[str]]:
    """The column's commonest unit, and the traits of numbers that are in another."""
    counts = found.counts
    units = sorted(trait for trait in counts if trait.startswith(IN_UNIT))
    if not units:
        return None, []
    usual = max(units, key=counts.__getitem__)
    unit = usual.removeprefix(IN_UNIT)
    # 900 beside $1,200 is money too, but beside 1.2K it is on another scale.
    rivals = [*units, "percent", *([] if numbers.is_currency(unit) else ["bare"])]
    usual = max(rivals, key=counts.__getitem__)
    return unit if usual in units else None, [trait for trait in rivals if trait != usual]


def _text_kind(found: Findings, options: ReadOptions, known: Sequence[str] = ()) -> Kind:
    spellings, notes = dict(found.spellings or {}), []
    merged = spelling.merges(spellings, known, always=options.case == "merge")
    if merged:
        variant, usual = next(iter(merged.items()))
        more = f" and {len(merged) - 1} more" if len(merged) > 1 else ""
        notes.append(f"merged {variant!r} into {usual!r}{more}")
    if alike := spelling.merges({s: 1 for s in spellings if s not in merged}, (), always=True):
        notes.append("kept {!r} apart from {!r} (--case)".format(*next(iter(alike.items()))))
    # The book prints its missing values as dashes, but beside a plus a dash is a sign.
    mark = found.first.get("gap")
    if mark and not known and not found.counts["+"]:
        notes.append(f"{mark.cell!r} is a value, as --na does not name it,")
    note = ", ".join(notes) or None
    return Kind(parse=lambda cells: cells.replace(merged), note=note) if merged else Kind(note=note)


def _label_kind(name: str, found: Findings, context: Context, *, declared: bool) -> Kind | None:
    """Text, for numbers that are categories or classes and would lose something as values."""
    mark = _decimal_mark(name, found, context)
    parse = _without_markers(found, context.options)
    if declared and labels.are_codes(found, mark):
        return Kind(parse=parse, note="codes kept as text")
    return Kind(parse=parse) if labels.are_named_amounts(found, mark, declared=declared) else None


def _without_markers(found: Findings, options: ReadOptions) -> Callable[[pl.Expr], pl.Expr]:
    """NA is missing among numbers, also among those that are kept as text."""
    if not found.counts["marker"]:
        return lambda cells: cells
    return lambda cells: pl.when(~numbers.is_marker(cells, options.na)).then(cells)


def _advice(stray: Sighting) -> str:
    cell = stray.cell
    word = shlex.quote(cell) if cell.isprintable() and len(cell) <= 60 else "WORD"
    return f"correct it, or if it means missing say na= (--na {word})"


def _are_codes(found: Findings) -> bool:
    """Whether reading the cells as numbers would lose leading zeros or last digits."""
    counts = found.counts
    if counts["whole"] + counts["huge"] == found.numbers and not counts["percent"]:
        return bool(counts["padded"] or counts["huge"])
    return 20 * counts["padded"] > found.numbers


def _is_measurement(found: Findings, values: int, strays: int) -> bool:
    if values >= 19 * strays:
        return True
    # Under twenty rows one slip is already more than 5%. Decimals are seldom categories.
    decimals = any(found.counts[form] for form in (".", ",", ".?", ",?"))
    return (strays == 1 and values >= 7) or (decimals and values >= 3 * strays)


def _files_disagree(found: Findings) -> bool:
    """Whether the column holds only words in one file, and none in another."""
    words = {"word", "clock"}
    files = [
        forms
        for first in found.first_by_file.values()
        if (forms := first.keys() - {"marker", "gap", "+"})
    ]
    return any(forms <= words for forms in files) and any(not forms & words for forms in files)


def _number_kind(name: str, found: Findings, context: Context) -> Kind:
    counts = found.counts
    mark = _decimal_mark(name, found, context)
    if counts["percent"] and counts["bare"]:
        rarer = min(("percent", "bare"), key=counts.__getitem__)
        problem = f"where only some numbers have a percent sign; correct it, {_OR_CATEGORICAL}"
        raise context.error(found.first[rarer], name, problem)
    real = any(counts[trait] for trait in ("huge", "real", "percent", f"{mark}fraction"))
    dtype = pl.Float64() if real or not found.numbers else pl.Int64()

    def parse(cells: pl.Expr) -> pl.Expr:
        decorated, percent = bool(counts["decorated"]), bool(counts["percent"])
        return numbers.parse_numbers(cells, dtype, mark, decorated=decorated, percent=percent)

    kind = Kind(dtype, parse, convention=_number_convention(name, found, mark, context))
    if counts["percent"]:
        return replace(kind, note="percentages as fractions")
    if counts[",?" if mark == "." else ".?"]:
        return replace(kind, note="thousands separators")
    if mark == "," and counts[",fraction"] and not context.options.decimal:
        return replace(kind, note="decimal commas")
    return replace(kind, note="marks such as NA read as missing" if counts["marker"] else None)


def _number_convention(
    name: str, found: Findings, mark: str, context: Context
) -> Convention | None:
    if not found.numbers:
        return None
    # A cell that holds 0.05 and shows 5% matches either spelling.
    bare = None if name in context.percent else ""
    unit = "%" if found.counts["percent"] else _units(found)[0] or bare
    marks = {mark}
    if not (context.options.decimal or any(found.counts[f] for f in (".", ",", ".?", ",?"))):
        marks = {proven for _, proven in context.proven_marks}
    if TYPED in context.separators and marks != {","}:
        return Convention(unit=unit)  # Nobody chose that point.
    decimal = cast(DecimalMark, marks.pop()) if len(marks) == 1 else None
    return Convention(decimal, unit=unit, separator=context.separators[0])


def _decimal_mark(name: str, found: Findings, context: Context) -> str:
    counts = found.counts
    proven = sorted((mark for mark in ".," if counts[mark]), key=lambda mark: -counts[mark])
    mark = context.options.decimal or "".join(proven[:1])
    if others := [other for other in proven if other != mark]:
        problem = f"where the decimal mark is {mark!r}; correct it, {_OR_CATEGORICAL}"
        raise context.error(found.first[others[0]], name, problem)
    if context.options.decimal:
        return mark
    marks, settled = set(proven), _by_separator(found, proven, context.separators)
    for separator, doubt in _by_separator(found, (",?", ".?"), context.separators).items():
        if separator not in settled:
            implied = _implied_marks(name, found, separator, context)
            if len(marks := marks | implied) != 1 or not implied:
                advice = "name the decimal mark with decimal= (--decimal . or ,)"
                raise context.error(doubt, name, f"which can be read two ways; {advice}")
    return marks.pop() if marks else "."


def _implied_marks(name: str, found: Findings, separator: str, context: Context) -> set[str]:
    """What the other columns suggest, a model's training, and the users of this separator."""
    marks = {mark for other, mark in context.proven_marks if other == separator}
    trained = context.trained.get(name, Convention())
    if trained.decimal and (trained.decimal in marks or not marks):
        # A file of another make, such as a program's export, may well have the other mark.
        is_alike = separator != TYPED and (marks or separator == trained.separator)
        usual = trained.decimal if is_alike else _USUAL_MARKS.get(separator, trained.decimal)
        return {trained.decimal, usual}
    # 1.200 beside 950, here or in training, is what a German spreadsheet puts on the clipboard.
    has_whole = found.counts["whole"] or (trained.separator and not marks)
    plausible = separator != ";" and not (found.counts[",?"] or has_whole)
    return marks | {"."} if separator in (",", TYPED) or plausible else marks


def _date_kind(name: str, found: Findings, context: Context) -> Kind:
    counts, given = found.counts, context.options.date_order
    candidates = [given] if given else dates.ORDERS
    orders = [order for order in candidates if not counts[f"not {order}"]]
    if not orders:
        order = min(candidates, key=lambda order: counts[f"not {order}"])
        problem = f"where dates are in the order {order}; correct it, {_OR_CATEGORICAL}"
        raise context.error(found.first[f"not {order}"], name, problem)
    if (trained := context.trained.get(name, Convention()).date_order) in orders:
        orders = [trained]
    if len(orders) > 1 and counts["order matters"]:
        problem = (
            f"which can be read two ways; say date_order= (--date-order {' or '.join(orders)})"
        )
        raise context.error(found.first["order matters"], name, problem)
    decades = [decade for decade in range(10) if counts[f"short {decade} as {orders[0]}"]]
    turn = dates.FIRST_SHORT_YEAR % 100 // 10
    if {turn - 1, turn} <= set(decades):
        problem = f"whose century is unclear; write the years in full, {_OR_CATEGORICAL}"
        raise context.error(found.first[f"short {turn - 1} as {orders[0]}"], name, problem)
    dtype = pl.Datetime("us") if counts["timed"] else pl.Date()

    def parse(cells: pl.Expr) -> pl.Expr:
        return cells.map_batches(lambda text: dates.parse_dates(text, orders[0], dtype), dtype)

    notes = [f"dates in the order {orders[0]}"] if counts["order matters"] and not given else []
    if decades:
        notes.append(f"years from {dates.FIRST_SHORT_YEAR} to {dates.FIRST_SHORT_YEAR + 99}")
    convention = Convention(date_order=orders[0]) if len(orders) == 1 else None
    return Kind(dtype, parse, ", ".join(notes) or None, convention)


def _duration_kind(name: str, found: Findings, context: Context) -> Kind:
    if strays := [found.first[f] for f in ("word", "date", *NUMBER_FORMS) if found.counts[f]]:
        problem = f"which otherwise holds times; {_advice(min(strays))}"
        raise context.error(min(strays), name, problem)
    return Kind(durations.DTYPE, durations.parse_durations)
