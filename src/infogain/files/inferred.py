"""One table from files that do not declare their kinds: survey all rows, decide, then convert."""

import itertools
from collections.abc import Iterator, Sequence
from copy import copy
from typing import Self

import polars as pl

from infogain.files import kinds, numbers
from infogain.files.content import Content, blaming
from infogain.files.layout import Block, Grid, Row, check_not_totals, check_one_header, listed
from infogain.files.source import ReadOptions, by_name, categorical_names, match_names
from infogain.files.survey import Survey, plain_form, plain_type, tidy
from infogain.progress import announce


class InferredTable:
    """With `keep`, the surveyed blocks stay in memory, so that the files are read only once.

    Until the very end a column goes by a key, "0", "1", ..., as Polars takes some names for
    patterns.
    """

    index: Sequence[str] = ()

    def __init__(
        self, files: Sequence[tuple[Content, Grid]], options: ReadOptions, size: int, *, keep: bool
    ) -> None:
        self._files, self._options, self._size = files, options, size
        names = dict.fromkeys(name for _, grid in files for name in grid.layout.names)
        self._keys = {name: str(position) for position, name in enumerate(names)}
        self._plain = [self._plain_columns(grid) for _, grid in files]
        self._survey = Survey(self._keys.values(), options)
        self._kept: list[pl.DataFrame] | None = [] if keep else None
        self.rows = 0
        for index in range(len(files)):
            self._survey_file(index)
        self._kinds = self._decide()
        self.schema = pl.Schema({name: kind.dtype for name, kind in self._kinds.items()})
        self.conventions = {n: k.convention for n, k in self._kinds.items() if k.convention}
        # Numbers that were cast too soon have lost their spelling, and must be read again.
        text = {self._keys[name] for name, dtype in self.schema.items() if not dtype.is_numeric()}
        if any(text & plain.keys() for plain in self._plain):
            self._kept = None
            self._plain = [
                {key: plain[key] for key in plain.keys() - text} for plain in self._plain
            ]

    @property
    def notes(self) -> list[str]:
        of_files = [note for file, grid in self._files for note in file.notes + grid.layout.notes]
        by_note: dict[str, list[str]] = {}
        for name, kind in self._kinds.items():
            if kind.note:
                by_note.setdefault(kind.note, []).append(name)
        of_columns = [f"{note} in {listed(names)}" for note, names in by_note.items()]
        if len(of_columns) > 4:
            of_columns[4:] = [f"and {len(of_columns) - 4} more of the kind"]
        return ["; ".join(dict.fromkeys(notes)) for notes in (of_files, of_columns) if notes]

    def parts(self, size: int) -> Iterator[Self]:
        """The files, whatever their size: only reading from the top shows where rows start."""
        for file, plain in zip(self._files, self._plain, strict=True):
            part = copy(self)
            part._files, part._plain = [file], [plain]
            yield part

    def blocks(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        alike = itertools.groupby(self._kept or (), key=lambda cells: cells.dtypes)
        joined = (pl.concat(blocks) for _, blocks in alike)
        for cells in self._read_again() if self._kept is None else joined:
            schema = cells.schema
            values = cells.select(self._values(name, schema) for name in names)
            values.columns = list(names)
            yield values

    def _values(self, name: str, schema: pl.Schema) -> pl.Expr:
        key, kind = self._keys[name], self._kinds[name]
        found = self._survey.findings[key]
        values = (
            kind.parse(pl.col(key)) if schema[key] == pl.String else pl.col(key).cast(kind.dtype)
        )
        if kind.dtype.is_numeric() and (self._options.na or found.counts["marker"]):
            values = numbers.without_markers(values, kind.dtype, self._options.na)
        return values.alias(key)

    def _read_again(self) -> Iterator[pl.DataFrame]:
        for index, (content, _) in enumerate(self._files):
            with blaming(content.name):
                yield from (block.cells for block in self._tidy_blocks(index))

    def _plain_columns(self, grid: Grid) -> dict[str, str]:
        """The form of each column that starts with plain numbers, by key."""
        names, options = grid.layout.names, self._options
        as_text = match_names([*options.text, *options.values], names)
        rows = (row.cells for row in grid.layout.head if len(row.cells) == len(names))
        forms = {
            self._keys[name]: plain_form(set(cells) - set(options.na or ()))
            for name, cells in zip(names, zip(*rows, strict=True), strict=False)
            if name not in as_text
        }
        usable = ("whole", *(options.decimal or ".,"))
        # As a category, 3.10 needs its spelling.
        codes = {self._keys[name] for name in categorical_names(options, names)}
        return {
            key: form
            for key, form in forms.items()
            if form is not None and form in usable and (form == "whole" or key not in codes)
        }

    def _tidy_blocks(self, index: int) -> Iterator[Block]:
        (_, grid), plain = self._files[index], self._plain[index]
        keys = [self._keys[name] for name in grid.layout.names]
        expected = {str(at): plain_type(plain[key]) for at, key in enumerate(keys) if key in plain}
        if any(map(plain_form, ([word] for word in self._options.na or ()))):
            expected = {}  # A marker such as -999 must be seen as it is written.
        all_keys = list(self._keys.values())
        absent = [pl.lit(None, pl.String).alias(key) for key in set(all_keys) - set(keys)]
        # Each column of each block has a fixed cost, so wide tables take larger blocks.
        size = self._size if self._kept is None else max(self._size, len(keys) * 2**15)
        for block in grid.blocks(size, expected):
            cells, lines = tidy(block, self._options)
            if cells.height:
                cells = cells.clone()
                cells.columns = keys
                if keys != all_keys:
                    cells = cells.with_columns(absent).select(all_keys)
                yield Block(cells, lines)

    def _survey_file(self, index: int) -> None:
        content, grid = self._files[index]
        with blaming(content.name):
            last = None
            for block in self._tidy_blocks(index):
                if self._options.skip is None:
                    check_one_header(block, grid.layout)
                cells = self._survey.add(block, index, self._plain[index])
                if self._kept is not None:
                    self._kept.append(cells)
                self.rows += cells.height
                announce(f"Reading: {self.rows:,} rows")
                last = _last_filled_row(block) or last
            if last is not None:
                check_not_totals(last, grid.layout)

    def _decide(self) -> dict[str, kinds.Kind]:
        options = self._options
        findings = {name: self._survey.findings[key] for name, key in self._keys.items()}
        unnamed = set.union(*(grid.layout.unnamed for _, grid in self._files))
        names = [
            name for name, found in findings.items()
            if found.counts or name not in unnamed or not (self.rows or options.header)
        ]  # fmt: skip
        separators = [grid.separator for _, grid in self._files]
        context = kinds.Context(
            options,
            [content.name for content, _ in self._files],
            separators,
            {mark for found in findings.values() for mark in kinds.proven_marks(found, separators)},
            {name for _, grid in self._files for name in grid.layout.timed},
            {name for _, grid in self._files for name in grid.layout.percent},
            by_name(options.trained, names),
        )
        return kinds.decide_all({name: findings[name] for name in names}, context)


def _last_filled_row(block: Block) -> Row | None:
    at = -1
    if all(cell is None for cell in block.cells.row(at)):
        filled = block.cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
        if not filled.any():
            return None
        at = filled.arg_true()[-1]
    cells = ["" if cell is None else str(cell) for cell in block.cells.row(at)]
    return Row(int(block.lines[at]), cells)
