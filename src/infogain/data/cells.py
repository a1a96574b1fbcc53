"""One column of any container as a typed column. None, NaN, NA, NaT and null all mean missing."""

import datetime as dt
import sys
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import polars as pl

from infogain.arrays import Array
from infogain.data.columns import CategoricalColumn, Column, NumericColumn, distinct, without_holes
from infogain.data.scales import WHOLE_NUMBERS, Scale
from infogain.errors import InputError
from infogain.kernels.counting import LARGEST_KEY, MISSING_KEY

_ROWS_WORTH_HASHING = 100_000
_TRUTH_VALUES = np.array([False, True])
_DATES, _DURATIONS = (dt.date, np.datetime64), (dt.timedelta, np.timedelta64)
_ORDERED_FAMILIES = (_DATES, _DURATIONS, (Real, Decimal), dt.time)


def is_instance(value: object, module: str, *names: str) -> bool:
    """`isinstance` for a library that we must not import: if it is not loaded, this is none."""
    library = sys.modules.get(module)
    return library is not None and isinstance(value, tuple(getattr(library, n) for n in names))


def to_column(name: str, cells: Any) -> Column:
    """Numbers and dates become numeric; text, truth values and categorical types categorical."""
    if isinstance(cells, np.ndarray):
        return _from_numpy(name, cells)
    if isinstance(cells, CategoricalColumn | NumericColumn):
        return cells
    if isinstance(cells, pl.Series):
        return _from_polars(name, cells)
    if is_instance(cells, "pandas", "Series", "Index", "Categorical") or is_instance(
        cells, "pandas.api.extensions", "ExtensionArray"
    ):
        return _from_pandas(name, cells)
    if is_instance(cells, "pyarrow", "Array", "ChunkedArray"):
        return _from_arrow(name, cells)
    if hasattr(cells, "__array__") and not np.isscalar(cells):
        return _from_numpy(name, np.asarray(cells))
    if isinstance(cells, str | bytes | Mapping | Set) or not isinstance(cells, Iterable):
        raise InputError(f"{name} must be a sequence with a value per row, not {cells!r:.40}")
    return _from_objects(name, cells if isinstance(cells, list) else list(cells))


def as_numeric(column: Column) -> NumericColumn:
    """The column as numbers, which needs categories that are numbers, dates or truth values."""
    if isinstance(column, NumericColumn):
        return column
    used = column.tidied()
    values = [int(v) if isinstance(v, bool | np.bool_) else v for v in used.categories]
    levels = _from_objects(column.name, [*values, None])  # code −1 takes the last
    if isinstance(levels, CategoricalColumn):
        word = next((value for value in values if isinstance(value, str)), None)
        kinds = {_ordered_family(type(value)): value for value in values}
        held = " and ".join(f"{v!r:.40}" for v in ([word] if word else kinds.values()))
        raise InputError(f"{column.name!r} cannot be numeric: it holds {held}")
    return levels.take(used.codes)


def _from_numpy(name: str, cells: Array) -> Column:
    if cells.ndim != 1:
        raise InputError(f"{name} must be one-dimensional, but has the shape {cells.shape}")
    if type(cells) is not np.ndarray and np.ma.isMaskedArray(cells):
        return _with_holes(_from_numpy(name, np.ma.getdata(cells)), np.ma.getmaskarray(cells))
    match cells.dtype.kind:
        case "f":
            return NumericColumn(name, cells.astype(np.float64, copy=False))
        case "i" | "u":
            return _from_integers(name, cells)
        case "M" | "m":
            unit, _ = np.datetime_data(cells.dtype)
            unit = "D" if unit in ("Y", "M", "W", "generic") else unit
            cells = cells.astype(f"{cells.dtype.kind}8[{unit}]", copy=False)
            return NumericColumn(name, cells.view(np.int64), Scale(cells.dtype))
        case "b":
            return CategoricalColumn(name, cells.astype(np.int8), _TRUTH_VALUES)
        case "U" if cells.itemsize:
            codes, first_rows = distinct(cells)
            return CategoricalColumn(name, codes, cells[first_rows].astype(object))
    return _from_objects(name, cells.tolist())


def _from_integers(name: str, cells: Array) -> NumericColumn:
    """`cells` has an integer dtype or holds Python's integers."""
    if (
        cells.itemsize < 8
        or not cells.size
        or (cells.dtype.kind == "i" and cells.min() > MISSING_KEY)
    ):
        return NumericColumn(name, cells.astype(np.int64, copy=False), WHOLE_NUMBERS)
    low, high = int(cells.min()), int(cells.max())
    if low > MISSING_KEY and high <= LARGEST_KEY:
        return NumericColumn(name, cells.astype(np.int64), WHOLE_NUMBERS)
    if high - low > 2 * LARGEST_KEY:
        raise InputError(f"{name!r} spans more than 64 bits; give it as text or as floats")
    offset = low + LARGEST_KEY
    keys = (cells.astype(object) - offset).astype(np.int64)
    return NumericColumn(name, keys, replace(WHOLE_NUMBERS, offset=offset))


def _with_holes(column: Column, is_hole: Array) -> Column:
    if isinstance(column, NumericColumn):
        return replace(column, cells=np.where(is_hole, column.hole, column.cells))
    return replace(column, codes=np.where(is_hole, -1, column.codes))


def _from_polars(name: str, cells: pl.Series) -> Column:
    dtype = cells.dtype
    if isinstance(dtype, pl.Enum):
        return CategoricalColumn(name, _codes(cells), dtype.categories.to_numpy(), declared=True)
    if dtype in (pl.String, pl.Categorical):
        return _from_text(name, cells)
    if dtype == pl.Time:
        return _from_polars(name, cells.to_physical().cast(pl.Duration("ns")))
    if dtype.is_float() or dtype.is_temporal():
        return _from_numpy(name, cells.to_numpy())
    if dtype == pl.Boolean or (dtype.is_integer() and dtype not in (pl.Int128, pl.UInt128)):
        if not cells.has_nulls():
            return _from_numpy(name, cells.to_numpy())
        # Not zero, from which the largest UInt64 lies one step further than keys reach.
        column = _from_numpy(name, cells.fill_null(strategy="one").to_numpy())
        return _with_holes(column, cells.is_null().to_numpy())
    return _from_objects(name, cells.to_list())


def _from_text(name: str, cells: pl.Series) -> CategoricalColumn:
    if len(cells) > _ROWS_WORTH_HASHING:
        # Coding the hashes and checking the outcome takes half the time of the cast below.
        codes, first_rows = distinct(cells.hash().to_numpy())
        words = cells.gather(pl.Series(first_rows))
        if words.gather(pl.Series(codes.view(np.uint32))).equals(cells):
            values = words.to_numpy()
            return without_holes(name, codes, values, np.equal(values, np.array(None)))
    # Categories of its own keep the codes dense, and the column out of the global pool.
    pool = pl.Categories.random()
    coded = cells.cast(pl.Categorical(pool))
    return CategoricalColumn(name, _codes(coded), pool.to_series().to_numpy())


def _codes(cells: pl.Series) -> Array:
    # Not fill_null or any other expression: in a forked process Polars' engine waits for ever.
    codes = cells.to_physical().cast(pl.Int32, wrap_numerical=True).to_numpy()
    return np.fmax(codes, -1).astype(np.int32) if cells.has_nulls() else codes


def _from_arrow(name: str, cells: Any) -> Column:
    import pyarrow as pa

    if pa.types.is_dictionary(cells.type):
        whole = _in_one_piece(cells)
        levels = to_column(name, whole.dictionary.to_numpy(zero_copy_only=False)).as_categorical()
        codes = np.append(levels.codes, -1).astype(np.int32).take(_arrow_codes(whole))
        return CategoricalColumn(name, codes, levels.categories, declared=cells.type.ordered)
    if pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type):
        coded = _in_one_piece(cells.dictionary_encode())
        words = coded.dictionary.to_numpy(zero_copy_only=False)
        return CategoricalColumn(name, _arrow_codes(coded), words)
    return _from_polars(name, pl.Series(cells))


def _in_one_piece(cells: Any) -> Any:
    if not is_instance(cells, "pyarrow", "ChunkedArray"):
        return cells
    return cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()


def _arrow_codes(cells: Any) -> Array:
    codes = cells.indices.cast("int32")
    return (codes.fill_null(-1) if codes.null_count else codes).to_numpy()


def _from_pandas(name: str, cells: Any) -> Column:
    import pandas as pd

    values, dtype = getattr(cells, "array", cells), cells.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return CategoricalColumn(name, values.codes, dtype.categories.to_numpy(), declared=True)
    if isinstance(values, pd.arrays.ArrowExtensionArray):
        return _from_arrow(name, values.__arrow_array__())
    if isinstance(dtype, pd.DatetimeTZDtype):
        return _from_numpy(name, values.tz_convert(None).to_numpy())
    if hasattr(dtype, "numpy_dtype") and dtype.kind in "biuf":
        return _with_holes(
            _from_numpy(name, values.to_numpy(dtype.numpy_dtype, na_value=1)), values.isna()
        )
    if dtype.kind == "O" and pd.api.types.infer_dtype(cells) == "string":
        codes, words = pd.factorize(np.asarray(cells))
        return CategoricalColumn(name, codes, words)
    return _from_numpy(name, np.asarray(cells))


def _is_hole(cell: Any) -> bool:
    return cell is None or type(cell).__name__ == "NAType" or bool(cell != cell)


def _from_objects(name: str, cells: list[Any]) -> Column:
    types = set(map(type, cells))
    if types <= {float, np.float64, type(None)}:
        return NumericColumn(name, pl.Series(cells, dtype=pl.Float64).to_numpy())
    if types <= {str, type(None)}:
        return _from_polars(name, pl.Series(cells, dtype=pl.String))
    if types == {int}:
        return _ordered_values(name, cells, types)
    try:
        code_of = {cell: code for code, cell in enumerate(dict.fromkeys(cells))}
    except TypeError:
        raise InputError(
            f"{name} must be one-dimensional, but its {len(cells)} rows hold lists or tables; "
            "to leave a column out, name it in ignore= (--ignore)"
        ) from None
    codes = np.fromiter(map(code_of.__getitem__, cells), np.int32, len(cells))
    values = np.fromiter(code_of, object, len(code_of))
    column = without_holes(name, codes, values, np.array([_is_hole(v) for v in values], bool))
    known = column.categories.tolist()
    types = set(map(type, known))
    if types and types <= {bool, np.bool_}:
        return replace(column, categories=column.categories.astype(bool))
    if len(families := set(map(_ordered_family, types))) > 1 or None in families:
        return column
    if not known:
        return NumericColumn(name, np.full(len(cells), np.nan))
    return _with_holes(_ordered_values(name, known, types).take(column.codes), column.is_missing())


def _ordered_family(kind: type) -> object:
    """The first that fits, as NumPy's durations also pass for whole numbers."""
    return next((family for family in _ORDERED_FAMILIES if issubclass(kind, family)), None)


def _ordered_values(name: str, values: Sequence[Any], types: set[type]) -> Column:
    """Known values of one family, in the narrowest type that holds them all."""
    first = values[0]
    if isinstance(first, dt.time):
        return _from_polars(name, pl.Series(values))
    if isinstance(first, _DATES + _DURATIONS):
        return _from_times(name, [_numpy_time(value) for value in values])
    if all(issubclass(found, Integral) for found in types):
        try:
            return _from_integers(name, np.fromiter(values, np.int64, len(values)))
        except OverflowError:
            return _from_integers(name, np.array([int(value) for value in values], object))
    if types == {Decimal} and all(value.as_tuple().exponent == 0 for value in values):
        return _ordered_values(name, [int(value) for value in values], {int})
    return NumericColumn(name, np.array(values, np.float64))


def _from_times(name: str, times: list[Any]) -> Column:
    """In the finest of their units, unless that is nanoseconds and one lies beyond their range."""
    finest = np.array(times)
    if np.datetime_data(finest.dtype)[0] != "ns":
        return _from_numpy(name, finest)
    coarser = np.array(times, f"{finest.dtype.kind}8[us]")
    if np.array_equal(finest.astype(coarser.dtype), coarser):
        return _from_numpy(name, finest)
    if any(time != rounded for time, rounded in zip(times, coarser, strict=True)):
        raise InputError(f"{name!r} spans too many years to count in nanoseconds; round it")
    return _from_numpy(name, coarser)


def _numpy_time(value: Any) -> Any:
    if hasattr(value, "to_numpy"):  # pandas' own, which may have nanoseconds
        return value.to_numpy()
    if getattr(value, "tzinfo", None):
        value = value.astimezone(dt.UTC).replace(tzinfo=None)
    return np.datetime64(value) if isinstance(value, _DATES) else np.timedelta64(value)
