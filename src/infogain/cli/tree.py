"""`infogain tree`"""

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

import infogain
from infogain.cli.cluster import Scale
from infogain.cli.explain import Notation, emit_solution
from infogain.cli.options import Columns, Digits, File, Flag, Lang, Output, Threads, split_names
from infogain.cli.output import emit, note, pick_format, showing_progress
from infogain.cli.reading import Reading
from infogain.data.dataset import Dataset, prepare
from infogain.data.roles import Request
from infogain.errors import InputError
from infogain.files import Source, source_paths
from infogain.files.writing import PICTURE_FORMATS
from infogain.render import solutions
from infogain.render.catalogue import Catalogue
from infogain.render.summaries import listing
from infogain.render.trees.formats import FORMATS
from infogain.render.values import printable
from infogain.splits.scores import MOST_CODES
from infogain.stream.memory import TO_GROW, Memory
from infogain.tree import Tree, cross_validate, grow, storage
from infogain.tree.settings import ALGORITHMS, CRITERIA

Format = Annotated[str | None, Parameter(choices=dict.fromkeys([*FORMATS, *solutions.FORMATS]))]
_GLANCE = 1000


@Parameter(name="*", group="Growing and pruning")
@dataclass(frozen=True, kw_only=True)
class Growing:
    algorithm: Annotated[str, Parameter(choices=("auto", *ALGORITHMS))] = "auto"
    """auto is id3 up to 50 rows, so that an exercise gives the book's tree, and c4.5 beyond."""
    criterion: Annotated[str | None, Parameter(choices=(*CRITERIA, "entropy"))] = None
    """By default the algorithm's own."""
    max_depth: int | None = None
    """The most tests on a path."""
    min_leaf: float | None = None
    """At least two branches of a test must have so many rows. By default 1, or 2 for c4.5."""
    min_gain: float = 0.0
    """A test must gain at least this, in bits or in Gini."""
    prune: Literal["auto", "none", "pre", "post"] = "auto"
    """auto is the algorithm's own, or post if there are validation rows."""
    validation: str | None = None
    """A table of other rows to prune by."""
    ccp_alpha: float = 0.0
    """Above 0, prune by cost-complexity with this price for a leaf."""
    confidence: float = 0.25
    """Of C4.5's pruning; less prunes more."""

    def keywords(self, validation: Source | None) -> dict[str, Any]:
        return vars(self) | {"validation": validation}


def tree(
    file: File,
    /,
    *,
    explain: Flag = False,
    cv: int | None = None,
    save: Path | None = None,
    format: Format = None,
    output: Output = None,
    depth: int | None = None,
    regions: list[str] | None = None,
    notation: Notation = "zhou",
    hide_rows: Flag = False,
    ignore_units: Flag = False,
    digits: Digits = 3,
    lang: Lang = None,
    threads: Threads = None,
    growing: Growing = Growing(),
    columns: Columns = Columns(),
    reading: Reading = Reading(),
    scale: Scale = Scale(),
) -> None:
    """Grow a decision tree.

    Args:
        explain: Work the tree node by node, as text, markdown, latex, html or docx.
        cv: Report the accuracy of cross-validation with so many folds.
        save: Save the model to this file, for infogain predict.
        format: By default text. json is the model file. -o NAME.svg, .png or .pdf draws the tree.
        depth: Draw the tree down to this depth. By default as far as fits a page.
        regions: Draw the decision regions on these two numeric columns, as A,B. The tree is grown
            on them, unless --features says otherwise.
        hide_rows: Leave row numbers and sorted values out of --explain.
        ignore_units: Take the numbers of --validation as they are, although their unit differs.
    """
    chosen = _pick_format(format, output, explain)
    plane = _plane(split_names(regions), depth, chosen)
    if plane and columns.features is None:
        columns = replace(columns, features=regions)
    source = reading.source(file, lang)
    held_out = replace(source.options, ignore_units=ignore_units)
    validation = None if growing.validation is None else Source(growing.validation, held_out)
    sources = [source, validation] if validation else [source]
    inputs = [path for each in sources for path in source_paths(each)]
    if save and output and save.resolve() == output.resolve():
        raise InputError("--save and --output name the same file")

    settings: dict[str, Any] = growing.keywords(validation) | {"threads": threads}
    budget = Memory.of(scale.memory)
    with showing_progress(), scale.placed(source) as data:
        if explain or plane or cv is not None:
            job = "--explain" if explain else "--regions" if plane else "--cv"
            budget.whole(data, TO_GROW, job, "without it, cart and id3 grow at any size")
        if budget.streams(data, TO_GROW):
            dataset, model = None, grow(data, memory=scale.memory, **settings, **columns.keywords())
        else:
            dataset = prepare(source, Request(**columns.keywords()))
            model = grow(dataset, **settings)
        score = "" if cv is None else cross_validate(dataset, cv=cv, **settings).render(lang)
    model = replace(model, reading=source.options)
    note(*model.summary.notes, *(_coded_note(model, dataset, lang) if dataset else ()))
    if save:
        storage.save(model, save, inputs)
    if explain:
        solution = model.explain(
            dataset, notation=notation, lang=lang, digits=digits, show_rows=not hide_rows,
            threads=threads,
        )  # fmt: skip
        emit_solution(replace(solution, inputs=tuple(inputs)), chosen, output)
    elif output and chosen in PICTURE_FORMATS:
        if plane:
            model.plot_regions(dataset, *plane, lang=lang).save(output, inputs=inputs)
        else:
            model.plot(depth, lang=lang).save(output, inputs=inputs)
    else:
        text = model.export(chosen, lang=lang)
        if score and chosen in ("text", "rules"):
            text, score = f"{text}\n{score}", ""
        if output is None and sys.stdout.isatty():  # SQL and JSON hold values just as they are
            text = "\n".join(map(printable, text.split("\n")))
        emit(text, output, *sources)
    note(*score.splitlines())


def _pick_format(format: str | None, output: Path | None, explain: bool) -> str:
    own = solutions.FORMATS if explain else (*FORMATS, *PICTURE_FORMATS)
    chosen = pick_format(
        format, output, dict.fromkeys([*own, *FORMATS, *PICTURE_FORMATS, *solutions.FORMATS])
    )
    if chosen not in own:
        problem = "is not a format of --explain, which" if explain else "needs --explain; a tree"
        raise InputError(f"{chosen} {problem} is written as {', '.join(own)}")
    return chosen


def _plane(regions: list[str] | None, depth: int | None, format: str) -> tuple[str, str] | None:
    if (regions or depth is not None) and format not in PICTURE_FORMATS:
        raise InputError(
            "--regions and --depth are for pictures: add -o NAME.svg, .png or .pdf, "
            "or limit the tree itself with --max-depth"
        )
    if regions and len(regions) != 2:
        raise InputError(f"--regions takes two columns, as A,B, not {len(regions)}")
    return (regions[0], regions[1]) if regions else None


def _coded_note(model: Tree, dataset: Dataset, lang: str | None) -> list[str]:
    """Point to --categorical if the tree cuts what look like codes."""

    def has_few_values(name: str) -> bool:
        first_rows = dataset.column(name).take(slice(_GLANCE))
        return len(first_rows.as_categorical().tidied().categories) <= MOST_CODES

    cut = [feature.name for feature in model.predictor.tested if feature.categories is None]
    few = [name for name in cut if not dataset.roles.kind_of(name) and has_few_values(name)]
    if not few:
        return []
    scores = infogain.rank(dataset.with_features(few))
    coded = [score.feature for score in scores if score.looks_coded]
    say = Catalogue("ranking", lang)
    return [say("codes", features=listing(coded, say.lang))] if coded else []
