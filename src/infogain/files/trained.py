"""Holding a new file to what a model knows of its training file."""

from collections.abc import Mapping
from dataclasses import replace

from infogain.errors import InputError
from infogain.files import numbers
from infogain.files.layout import Layout
from infogain.files.source import Columns, Convention, ReadOptions, by_name

_SAME_UNITS = {
    "万元": "万", "k": "K", "Kg": "kg", "公斤": "kg", "厘米": "cm", "米": "m", "歲": "岁",
    "¥": "元", "CNY": "元", "RMB": "元", "EUR": "€", "GBP": "£", "USD": "$", "US$": "$",
}  # fmt: skip


def by_position(options: ReadOptions, layout: Layout) -> ReadOptions:
    """The options under the names x0, x1, ... that a file without a header gives its columns."""
    if options.header or not options.orders or set(options.orders[-1]) <= set(layout.names):
        return options
    filled = {at for row in layout.head for at in row.filled}
    names = [
        name for at, name in enumerate(layout.names) if at in filled or name not in layout.unnamed
    ]
    order = next((order for order in options.orders if len(order) == len(names)), ())
    new = dict(zip(order, names, strict=False))

    def renamed(columns: Columns) -> Columns:
        return tuple(new[name] for name in map(str, columns) if name in new)

    return replace(
        options,
        numeric=renamed(options.numeric),
        lenient=renamed(options.lenient),
        only=options.only and renamed(options.only),
        values={new[name]: words for name, words in options.values.items() if name in new},
        trained={new[name]: usual for name, usual in options.trained.items() if name in new},
    )


def check_units(found: Mapping[str, Convention], options: ReadOptions) -> None:
    """Numbers are read without their units, so 50000元 would pass for more than 6万."""
    for name, usual in by_name(options.trained, list(found)).items():
        unit = found[name].unit
        if not (
            options.ignore_units or unit is None or usual.unit is None or _agree(unit, usual.unit)
        ):
            raise InputError(
                f"column {name!r} has numbers {_described(unit)}, but training had them "
                f"{_described(usual.unit)}; write them as in training or, if the scale is the same"
                f"{' (5% is 0.05)' * ('%' in (unit, usual.unit))}, pass ig.read(path) "
                "(--ignore-units)"
            )


def _agree(*units: str) -> bool:
    """As within a column, only a currency may be left off."""
    kinds = {_SAME_UNITS.get(unit, unit) for unit in units}
    return len(kinds) == 1 or ("" in kinds and numbers.is_currency(max(kinds)))


def _described(unit: str) -> str:
    return f"in {unit}" if unit else "without a unit"
