"""`infogain predict`"""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import polars as pl
from cyclopts import Parameter

from infogain.cli.cluster import MemorySize
from infogain.cli.options import File, Flag, Lang, Threads, split_names
from infogain.cli.output import note, showing_progress
from infogain.cli.reading import Reading
from infogain.data.categories import UnseenValuesWarning
from infogain.files import BlockReader, FileTable, Source, read_source, source_paths
from infogain.files.writing import write_table
from infogain.render.catalogue import Catalogue
from infogain.render.summaries import listing
from infogain.stream.memory import TO_RANK, Memory, announced
from infogain.tree.outputs import PredictionJob, Tally
from infogain.tree.storage import load


def predict(
    model: Path,
    file: File,
    /,
    *,
    keep: list[str] | None = None,
    probabilities: Annotated[
        bool, Parameter(name=["--probabilities", "--proba"], show_default=False)
    ] = False,
    ignore_units: Flag = False,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    lang: Lang = None,
    threads: Threads = None,
    memory: MemorySize = None,
    reading: Reading = Reading(),
) -> None:
    """Give each row of a table its class, by a saved tree.

    If the table has the class column, the accuracy and the confusion matrix go to standard error.

    Args:
        model: A file that infogain tree --save wrote.
        keep: Columns to copy to the output, beside the identifiers. Separate names with commas.
        probabilities: Add a column for each class.
        ignore_units: Take numbers as they are, although training had another unit or none.
        output: Write to this .csv, .tsv or .parquet file.
    """
    source = Source(file, replace(reading.source(file, lang).options, ignore_units=ignore_units))
    job = PredictionJob(load(model), source, split_names(keep) or (), probabilities, threads)
    tally = job.empty_tally()

    def predicted(blocks: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        nonlocal tally
        for block in blocks:
            with warnings.catch_warnings(action="ignore", category=UnseenValuesWarning):
                frame, found = job.predict(block)  # The report counts them.
            tally += found
            yield frame

    with showing_progress():
        blocks, table = _read(job.source, Memory.of(memory), printing=output is None)
    job = replace(job, index=table.index)
    # The one note on an indexed file is about choosing features, which is long done.
    note(*(() if table.index else table.notes))
    # Rows that are printed show their own progress.
    with showing_progress("Predicting") if output else nullcontext():
        write_table(predicted(blocks), output, [model, *source_paths(source)])
    _report(tally, lang)


def _read(
    source: Source, memory: Memory, *, printing: bool
) -> tuple[Iterable[pl.DataFrame], BlockReader | FileTable]:
    if memory.streams(source, TO_RANK):
        reader = BlockReader(source, memory.block_bytes)
        if printing:  # What is printed cannot be taken back.
            reader.check()
        return announced(reader, "Predicting"), reader
    table = read_source(source)
    return [table.frame], table


def _report(tally: Tally, lang: str | None) -> None:
    say = Catalogue("tree", lang)
    if unseen := [f"{name} ({count:,})" for name, count in tally.unseen.items()]:
        note(say("unseen_values", columns=listing(unseen, say.lang)))
    if tally.evaluation.pairs:
        note(*tally.evaluation.render(lang).splitlines())
