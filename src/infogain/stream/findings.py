"""What the first pass learns about one column. The findings of blocks add, in row order."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from infogain import limits
from infogain.arrays import Array
from infogain.data.cells import to_column
from infogain.data.columns import CategoricalColumn, Column, NumericColumn
from infogain.data.identifiers import has_identifier_header
from infogain.data.labels import UNWEIGHTED, Labels
from infogain.data.scales import FLOATS, Scale, all_whole
from infogain.errors import InputError
from infogain.kernels.counting import MISSING_KEY
from infogain.stream.blocks import changed

_BLOCKS_TO_FILL_SAMPLE = 2
_LEAST_SHARE_SAMPLED = 1 / 20


@dataclass(frozen=True)
class Numbers:
    """A numeric column's scale, and a sample to place its buckets by."""

    ends: NumericColumn  # values that need the widest scale that any do
    sample: NumericColumn
    step: int  # the sample has every so many-th row
    room: int  # and at most so many
    numbered: bool  # whole numbers under an identifier's header

    @classmethod
    def of(cls, column: NumericColumn, room: int) -> Self | None:
        step = 1 << (_BLOCKS_TO_FILL_SAMPLE * len(column) // room).bit_length()
        sample, suspect = (
            column.take(slice(0, None, step)).copy(),
            has_identifier_header(column.name),
        )
        # All floats share one scale, so any of them will do.
        seen = sample if column.scale == FLOATS and not suspect else column
        seen = column if seen.is_missing().all() else seen
        if not len(known := seen.take(~seen.is_missing())):
            return None
        return cls(_ends(known), sample, step, room, suspect and all_whole(_values(known)))

    def __add__(self, other: "Numbers | Categories") -> Self:
        if not isinstance(other, Numbers):
            raise _disagreement(self, other)
        ends: Column = _joined(self.ends, other.ends)
        if self.scale != other.scale:
            ends = to_column(self.name, [*_values(self.ends), *_values(other.ends)])
        if not isinstance(ends, NumericColumn):
            raise _disagreement(self, other)
        step = max(self.step, other.step)
        if sum(len(part.sample) * part.step for part in (self, other)) > self.room * step:
            step *= 2
        samples = (part.sample.take(slice(0, None, step // part.step)) for part in (self, other))
        sample = _joined(*(rescaled(sample, ends.scale) for sample in samples))
        return type(self)(_ends(ends), sample, step, self.room, self.numbered and other.numbered)

    @property
    def name(self) -> str:
        return self.ends.name

    @property
    def scale(self) -> Scale:
        return self.ends.scale

    @property
    def example(self) -> Any:
        return _values(self.ends)[0]

    def stands_for(self, n_rows: int) -> bool:
        """Whether these are floats, from enough of the rows, and show no drift along them."""
        if self.scale != FLOATS or len(self.sample) * self.step < _LEAST_SHARE_SAMPLED * n_rows:
            return False
        known = self.sample.cells[~self.sample.is_missing()]
        if not (quarter := len(known) // 4):
            return False
        first, last = np.sort(known[:quarter]), np.sort(known[-quarter:])
        low, high = quarter // 4, -1 - quarter // 4
        return bool(first[low] <= last[high] and last[low] <= first[high])

    def without_sample(self) -> Self:
        return replace(self, sample=self.ends)

    def encode(self, column: Column, out: Array) -> None:
        if isinstance(column, NumericColumn) and _is_time(column.scale) == _is_time(self.scale):
            rescaled(column, self.scale).keys(out)
        elif (found := Categories.of(column.as_categorical(), UNWEIGHTED)) is not None:
            raise _disagreement(self, found)
        else:  # A block without values may come as any type.
            out[:] = MISSING_KEY


@dataclass(frozen=True)
class Categories:
    """A categorical column's values as they first appear, and the weight of each."""

    name: str
    values: Array
    sizes: Array
    declared: Array | None  # the user's order, if every block has one
    complete: bool  # False past the limit, where the rest are dropped

    @classmethod
    def of(cls, column: CategoricalColumn, weights: Array) -> Self | None:
        used = replace(column, declared=False).tidied()
        if not (n_values := len(used.categories)):
            return None
        one_class = Labels(np.zeros(len(used), np.uint8), 1, weights)
        sizes = one_class.count(used.codes, n_values)[1:, 0]
        declared = column.categories if column.declared else None
        return cls(column.name, used.categories, sizes, declared, True)._limited()

    def __add__(self, other: "Numbers | Categories") -> Self:
        if not isinstance(other, Categories):
            raise _disagreement(self, other)
        if not self.complete:
            return self
        values, places = _union(self.values, other.values)
        sizes = np.pad(self.sizes, (0, len(values) - len(self.values)))
        sizes[places] += other.sizes
        declared = None
        if self.declared is not None and other.declared is not None:
            declared, _ = _union(self.declared, other.declared)
        return type(self)(self.name, values, sizes, declared, other.complete)._limited()

    @property
    def example(self) -> Any:
        return self.values[0]

    def in_tie_order(self) -> Self:
        if self.declared is None or not self.complete:
            return self
        order = _union(self.declared, self.values)[1].argsort()
        return replace(self, values=self.values[order], sizes=self.sizes[order], declared=None)

    def encode(self, column: Column, out: Array) -> None:
        coded = column.as_categorical()
        # Unused categories are not in the whole table's list.
        codes = np.array([*(self._codes.get(v, -2) for v in _hashable(coded.categories)), -1])
        codes.take(coded.codes, out=out, mode="wrap")
        if codes.min() < -1 and out.min(initial=0) < -1:
            raise changed()

    @cached_property
    def _codes(self) -> dict[Any, int]:
        return _positions(self.values)

    def _limited(self) -> Self:
        if self.complete and len(self.values) <= limits.MAX_STREAMED_VALUES:
            return self
        few = slice(100)  # enough to tell measurements from labels
        return type(self)(self.name, self.values[few].copy(), self.sizes[few].copy(), None, False)


Findings = Numbers | Categories


def rescaled(column: NumericColumn, scale: Scale) -> NumericColumn:
    """A block's column on the whole table's scale, such as whole numbers as floats."""
    if column.scale == scale:
        return column
    known = ~column.is_missing()
    empty = NumericColumn(column.name, column.cells, scale)
    cells, values = np.full(len(column), empty.hole), _values(column.take(known))
    if values.size:
        values = (values.astype(object) - scale.offset if scale.offset else values).astype(
            scale.dtype
        )
        cells[known] = values.view(cells.dtype)
    return replace(empty, cells=cells)


def _is_time(scale: Scale) -> bool:
    return scale.dtype.kind in "Mm"


def _values(known: NumericColumn) -> Array:
    return known.scale.values(known.keys())


def _ends(known: NumericColumn) -> NumericColumn:
    return known.take(np.array([known.cells.argmin(), known.cells.argmax()]))


def _joined(first: NumericColumn, second: NumericColumn) -> NumericColumn:
    return replace(first, cells=np.concatenate([first.cells, second.cells]))


def _hashable(values: Array) -> list[Any]:
    return list(values) if values.dtype.kind in "Mm" else values.tolist()


def _positions(values: Array) -> dict[Any, int]:
    return {value: place for place, value in enumerate(_hashable(values))}


def _union(first: Array, second: Array) -> tuple[Array, Array]:
    """The first values followed by the new ones, and the places of the second among them."""
    place_of = _positions(first)
    places = np.array([place_of.setdefault(v, len(place_of)) for v in _hashable(second)], np.intp)
    kinds = {first.dtype.kind, second.dtype.kind}
    dtype = None if len(kinds) == 1 or kinds <= set("iuf") else object
    return np.concatenate([first, second[places >= len(first)]], dtype=dtype), places


def _disagreement(first: Findings, second: Findings) -> InputError:
    one, other = (f"{str(p.example)!r:.40} ({type(p.example).__name__})" for p in (first, second))
    return InputError(
        f"column {first.name!r} is of two kinds: one partition holds {one} and another {other}; "
        "give it one type, or name it in categorical= (--categorical)"
    )
