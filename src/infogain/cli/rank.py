"""`infogain rank`"""

from functools import partial
from typing import Annotated

from cyclopts import Parameter

import infogain
from infogain.cli.cluster import Scale
from infogain.cli.options import (
    Columns,
    Digits,
    File,
    Lang,
    MinBin,
    Missing,
    Output,
    Penalty,
    Threads,
    split_names,
)
from infogain.cli.output import emit, note, pick_format, showing_progress
from infogain.cli.reading import Reading
from infogain.files import source_paths
from infogain.files.writing import PICTURE_FORMATS
from infogain.ranking.results import ORDERS
from infogain.ranking.scoring import CUTS
from infogain.render.tables import FORMATS


def rank(
    file: File,
    /,
    *,
    by: Annotated[str, Parameter(choices=ORDERS)] = "gain",
    cuts: Annotated[str, Parameter(choices=CUTS)] = "best",
    penalty: Penalty = "rows",
    min_bin: MinBin = None,
    missing: Missing = "discount",
    given: list[str] | None = None,
    top: int | None = None,
    format: Annotated[str | None, Parameter(choices=FORMATS)] = None,
    output: Output = None,
    digits: Digits = 3,
    lang: Lang = None,
    threads: Threads = None,
    columns: Columns = Columns(),
    reading: Reading = Reading(),
    scale: Scale = Scale(),
) -> None:
    """Rank a table's columns by what they tell about the class.

    Args:
        by: The score to rank by; adjusted is the gain beyond chance.
        cuts: Cut a numeric column once where it is best, or into entropy bins.
        given: Columns already chosen: score what each other column adds to them.
        top: Show so many features. By default 50, 20 in a picture, or all in CSV and JSON.
        format: By default a table. -o NAME.svg, .png or .pdf draws bars.
    """
    chosen = pick_format(format, output, (*FORMATS, *PICTURE_FORMATS))
    source = reading.source(file, lang)
    with showing_progress(), scale.placed(source) as data:
        ranking = infogain.rank(
            data, by=by, cuts=cuts, penalty=penalty, min_bin=min_bin, missing=missing,
            given=split_names(given), threads=threads, memory=scale.memory, **columns.keywords(),
        )  # fmt: skip
        if output and chosen in PICTURE_FORMATS:
            picture = ranking.plot(top, lang=lang, digits=digits)
            write = partial(picture.save, output, inputs=source_paths(source))
        else:
            text = ranking.render(chosen, top=top, lang=lang, digits=digits)
            write = partial(emit, text, output, source)
    note(*ranking.summary.notes)
    write()
