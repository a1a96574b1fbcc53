"""New data as the table that a tree expects: files read with its kinds, columns under its names."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from infogain.data.cells import is_instance
from infogain.data.tables import Header, Table, as_source, to_table
from infogain.errors import InputError, unknown_name
from infogain.files import Convention, Source
from infogain.files.layout import tidy_text
from infogain.files.source import name_key
from infogain.stream.memory import Memory, Size

if TYPE_CHECKING:
    from infogain.tree.model import Tree


def match(tree: "Tree", data: Any) -> Table:
    if (source := as_source(data)) is None:
        return renamed(tree, to_table(data))
    return from_file(tree, with_kinds(tree, source), source)


def match_blocks(tree: "Tree", data: Any, memory: Size) -> Iterator[Table]:
    """As `match`, but in blocks for a Dask frame, or for files that would exceed the budget."""
    source = as_source(data)
    for piece in Memory.of(memory).pieces(with_kinds(tree, source) if source else data):
        yield from_file(tree, piece, source) if source else renamed(tree, to_table(piece))


def from_file(tree: "Tree", rows: Any, source: Source) -> Table:
    """All or some of a file's rows. Its names match in any letter case, as they do in reading."""
    table = _respelled(to_table(rows), [*tree.inputs.names, tree.target])
    return renamed(tree, table, has_header=source.options.header)


def with_kinds(tree: "Tree", source: Source, as_written: Sequence[str] = ()) -> Source:
    """The file, to be read as the training table was, whatever its own few rows suggest."""
    used = [*tree.predictor.tested, tree.target_feature]
    names = {name_key(feature.name) for feature in used}
    words, numeric, lenient = {}, [], []
    for feature in used:
        known = feature.cuts if feature.categories is None else feature.categories
        if known is None or known.dtype.kind in "Mm":
            numeric.append(feature.name)
        elif text := [tidy_text(str(value)) for value in known if _is_word(value)]:
            words[feature.name] = text
        else:  # Numbers if they look it; otherwise text, which keeps every digit of a long one.
            lenient.append(feature.name)
    na = tree.reading.na if source.options.na is None else source.options.na
    if na is None and any("?" in text for text in words.values()):
        na = ()  # The tree knows it as a value.
    options = replace(
        source.options,
        na=na,
        keep_blank=True,
        case=source.options.case or tree.reading.case,
        values=words,
        numeric=tuple(numeric),
        lenient=tuple(lenient),
        text=tuple(name for name in as_written if name_key(name) not in names),
        only=tuple(feature.name for feature in used) if tree.inputs.named else None,
        trained=conventions(tree),
        orders=(tuple(tree.inputs.names), tuple(feature.name for feature in tree.features)),
    )
    return replace(source, options=options)


def _is_word(value: Any) -> bool:
    return isinstance(value, str) or is_instance(value, "pandas", "Period")


def conventions(tree: "Tree") -> dict[str, Convention]:
    """How the training file wrote the columns that prediction reads."""
    known, used = tree.summary.conventions, [*tree.predictor.tested, tree.target_feature]
    return {feature.name: known[feature.name] for feature in used if feature.name in known}


def renamed(tree: "Tree", table: Table, *, has_header: bool = True) -> Table:
    """Columns match by name, or by position if either side has no names."""
    names = table.header.names
    absent = [f.name for f in tree.features if f.name not in table.header.positions]
    if table.header.named and not absent:
        return table
    if table.header.named and has_header and tree.inputs.named:
        raise unknown_name("column", absent[0], names)
    inputs = [name for name in names if name != tree.target or not table.header.named]
    for expected in (tree.inputs.names, [feature.name for feature in tree.features]):
        if len(inputs) == len(expected):
            new_name = dict(zip(inputs, expected, strict=True))
            return replace(table, header=Header([new_name.get(name, name) for name in names]))
    raise InputError(
        f"data has {len(inputs)} columns, but the tree was grown on {len(tree.inputs.names)}"
    )


def _respelled(table: Table, wanted: Sequence[str]) -> Table:
    """The `wanted` spelling for each name that differs from just one of them, only in case."""
    names, known = table.header.names, set(wanted)
    absent = [name for name in dict.fromkeys(wanted) if name not in table.header.positions]
    spare = [name for name in names if name not in known]
    counts = [Counter(map(name_key, side)) for side in (absent, spare)]
    spelling = {name_key(n): n for n in absent if all(c[name_key(n)] == 1 for c in counts)}
    names = [name if name in known else spelling.get(name_key(name), name) for name in names]
    return replace(table, header=replace(table.header, names=names))
