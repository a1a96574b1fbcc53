"""The table that `infogain predict` writes, made from one block of rows at a time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
import polars as pl

from infogain.arrays import Array
from infogain.data.categories import UNSEEN
from infogain.data.identifiers import has_identifier_header
from infogain.data.roles import find_name
from infogain.data.scales import scalar
from infogain.data.tables import Header, Table
from infogain.files import Source
from infogain.files.source import match_names
from infogain.tree.evaluation import Evaluation, predicted_places
from infogain.tree.matching import from_file, with_kinds
from infogain.tree.model import Tree


@dataclass(frozen=True)
class Tally:
    """What is reported beside the predictions. The tallies of blocks add."""

    evaluation: Evaluation
    unseen: Counter[str] = field(default_factory=Counter)  # rows, by column

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.evaluation + other.evaluation, self.unseen + other.unseen)


@dataclass(frozen=True)
class PredictionJob:
    tree: Tree
    file: Source
    keep: Sequence[str] = ()
    probabilities: bool = False
    threads: int | None = None
    index: Sequence[str] = ()  # the columns that the file stores as a pandas index

    @property
    def source(self) -> Source:
        """The file, with the options that its blocks must be read with."""
        return with_kinds(self.tree, self.file, as_written=[*self._identifiers, *self.keep])

    def empty_tally(self) -> Tally:
        return Tally(Evaluation(self.tree.classes))

    def predict(self, block: pl.DataFrame) -> tuple[pl.DataFrame, Tally]:
        """Identifiers, kept columns, the prediction and perhaps probabilities, for each row."""
        tree = self.tree
        table = _converting_once(from_file(tree, block, self.file))
        places = predicted_places(tree, table, tree.classes, self.threads)
        columns = {name: block.get_column(name) for name in self._copied(block.columns)}
        answers = [("prediction", _as_series(tree.classes).gather(places))]
        if self.probabilities:
            shares = tree.predict_proba(table, threads=self.threads).T
            names = (f"probability_{name}" for name in _as_series(tree.classes))
            answers += zip(names, map(pl.Series, shares), strict=True)
        for name, cells in answers:
            while name in columns:
                name += "_"
            columns[name] = cells
        return pl.DataFrame(columns), self._tally(table, places)

    @property
    def _identifiers(self) -> list[str]:
        """Those that growing skipped, and those that the user had left out."""
        skipped, used = set(self.tree.identifiers), {f.name for f in self.tree.features}
        unused = (name for name in self.tree.inputs.names if name not in used)
        return [name for name in unused if name in skipped or has_identifier_header(name)]

    def _copied(self, names: Sequence[str]) -> list[str]:
        header = Header(names, any_case=True)
        identifiers = sorted(match_names([*self._identifiers, *self.index], names), key=names.index)
        return [*identifiers, *(find_name(name, header) for name in self.keep)]

    def _tally(self, table: Table, places: Array) -> Tally:
        tree, tally = self.tree, self.empty_tally()
        for feature in tree.predictor.tested:
            if feature.categories is not None:
                codes = feature.encode(table.column(feature.name))
                tally.unseen[feature.name] = int(np.count_nonzero(codes == UNSEEN))
        # Labels that were given beside a table may bear the name of one of its columns.
        if tree.target not in table.header.positions or tree.target in tree.inputs.positions:
            return tally
        evaluation = Evaluation.of(tree.classes, table.column(tree.target), places)
        return replace(tally, evaluation=evaluation)


def _converting_once(table: Table) -> Table:
    return replace(table, cells_at=cache(lambda at: table.column(table.header.names[at])))


def _as_series(classes: Array) -> pl.Series:
    """The classes in their own type where a table has one for them, otherwise as text."""
    if classes.dtype.kind in "Mm" and classes.dtype != "M8[D]":
        unit = "ns" if np.datetime_data(classes.dtype)[0] == "ns" else "us"
        return pl.Series(classes.astype(f"{classes.dtype.kind}8[{unit}]"))
    if classes.dtype == object:
        return pl.Series([str(scalar(name)) for name in classes], dtype=pl.String)
    return pl.Series(classes)
