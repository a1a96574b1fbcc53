"""`infogain examples`"""

from infogain.cli.options import Output
from infogain.cli.output import emit
from infogain.files import EXAMPLES, Source, source_paths


def examples(name: str | None = None, /, *, output: Output = None) -> None:
    """List the textbook tables that come with infogain, or print one as CSV.

    Args:
        name: The table to print.
    """
    if name is None:
        width = max(map(len, EXAMPLES))
        emit("".join(f"example:{e.name:{width}}  {e.source}\n" for e in EXAMPLES.values()), output)
    else:
        [path] = source_paths(Source(f"example:{name.removeprefix('example:')}"))
        emit(path.read_text("utf-8"), output)
