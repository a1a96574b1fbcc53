"""Progress of long work. The library announces it; the command decides whether to show it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Listener = Callable[[str, float | None], None]

# Not a context variable: worker threads announce too.
_listeners: list[Listener] = []


def announce(activity: str, done: float | None = None) -> None:
    """Say what is being done now and, where it is known, the share that is finished."""
    for listener in _listeners:
        listener(activity, done)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)
