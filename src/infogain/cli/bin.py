"""`infogain bin`"""

from typing import Annotated

from cyclopts import Parameter

import infogain
from infogain.cli.options import Columns, Digits, File, Lang, MinBin, Output, Penalty, Threads
from infogain.cli.output import emit, note, pick_format, showing_progress
from infogain.cli.reading import Reading
from infogain.files import source_paths
from infogain.files.writing import PICTURE_FORMATS
from infogain.render.tables import FORMATS


def bin(
    file: File,
    /,
    *,
    penalty: Penalty = "rows",
    min_bin: MinBin = None,
    positive: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    format: Annotated[str | None, Parameter(choices=FORMATS)] = None,
    output: Output = None,
    digits: Digits = 3,
    lang: Lang = None,
    threads: Threads = None,
    columns: Columns = Columns(),
    reading: Reading = Reading(),
) -> None:
    """Cut numeric columns into entropy bins, and count the classes in every column's bins.

    Args:
        positive: Of two classes, the event for the weight of evidence. By default the rarer.
        format: By default a table. -o NAME.svg, .png or .pdf draws the cuts.
    """
    chosen = pick_format(format, output, (*FORMATS, *PICTURE_FORMATS))
    source = reading.source(file, lang)
    with showing_progress():
        binning = infogain.bins(
            source, penalty=penalty, min_bin=min_bin, positive=positive, threads=threads,
            **columns.keywords(),
        )  # fmt: skip
    note(*binning.summary.notes)
    if output and chosen in PICTURE_FORMATS:
        binning.plot(lang=lang, digits=digits).save(output, inputs=source_paths(source))
    else:
        emit(binning.render(chosen, lang=lang, digits=digits), output, source)
