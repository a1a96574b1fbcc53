"""The `infogain` command. Results go to standard output, notes and progress to standard error."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Sequence

# A command is the function of its name in the module of its name, imported only when it runs.
_COMMANDS = {
    "rank": "Rank a table's columns by what they tell about the class.",
    "explain": "Show how each score comes about, step by step.",
    "tree": "Grow a decision tree.",
    "predict": "Give each row of a table its class, by a saved tree.",
    "bin": "Cut numeric columns into entropy bins, with class counts, WoE and IV.",
    "report": "Write one web page with the ranking, the leading features and the tree.",
    "examples": "List the textbook tables that come with infogain.",
}
_BAD_INPUT, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        # Looking for cycles among the libraries' objects, as they load and again as the process
        # ends, would add a fifth of a second.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    try:
        status = _run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    return status


def _run(arguments: Sequence[str] | None) -> int:
    from cyclopts import App, CycloptsError, Parameter

    import infogain
    from infogain.cli.output import note, use_utf8
    from infogain.errors import InputError, MissingExtraError

    use_utf8()
    if sys.platform != "win32":
        # Polars' own handler would let a read from standard input carry on after Ctrl-C.
        signal.siginterrupt(signal.SIGINT, True)
    app = App(
        name="infogain",
        help="How much does each column of a table tell about its class, and where is it best cut?",
        version=infogain.__version__,
        default_parameter=Parameter(negative=()),
    )
    for place, (name, summary) in enumerate(_COMMANDS.items()):
        app.command(f"infogain.cli.{name}:{name}", name=name, help=summary, sort_key=place)
    try:
        command, bound, _ = app.parse_args(arguments, exit_on_error=False, print_error=False)
        command(*bound.args, **bound.kwargs)
    except (CycloptsError, InputError, MissingExtraError) as error:
        note(f"infogain: {error}")
        return _BAD_INPUT
    return 0
