"""The errors that users see, and the checks that many calls share."""

import difflib
import importlib
from collections.abc import Collection, Iterable
from numbers import Integral
from types import ModuleType


class InputError(ValueError):
    """The data or an argument cannot be used. The message is one line and names the cause."""


class UnknownFeatureError(InputError, KeyError):
    __str__ = InputError.__str__


class MissingExtraError(ImportError):
    """A call needs an optional dependency. The message has the install command."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that only the given extra installs."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs the extra '{extra}': in your copy of the infogain source, "
            f'run pip install ".[{extra}]"'
        ) from error


def unknown_name(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest one that does."""
    names = list(known)
    folded = {candidate.casefold(): candidate for candidate in names}
    if nearest := difflib.get_close_matches(str(name).casefold(), folded, n=1, cutoff=0.5):
        return InputError(f"no {what} named {name!r}; did you mean {folded[nearest[0]]!r}?")
    listed = ", ".join(map(repr, names[:12])) + (", ..." if len(names) > 12 else "")
    return InputError(f"no {what} named {name!r}; there are: {listed}")


def check_choice(argument: str, value: object, choices: Collection[object]) -> None:
    if value not in list(choices):
        raise InputError(f"{argument} must be one of {', '.join(map(str, choices))}, not {value!r}")


def check_whole(argument: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{argument} must be a whole number of at least {least}, not {value!r}")
