"""One source, run as plain Python until compiling it pays.

Loading Numba takes about half a second, which a textbook table should not wait for.
"""

import hashlib
import inspect
import re
import sys
import threading
import time
import types
from collections.abc import Callable
from functools import cache
from typing import Any, Generic, ParamSpec, TypeVar

from infogain.progress import announce

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

_SECONDS_PER_PLAIN_STEP = 1e-6
# Without Numba's runtime there is no reference counting, and no allocation, inside kernels.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}

_lock = threading.Lock()
_unregistered: list[tuple[Callable[..., Any], bool]] = []


class Budget:
    """The seconds that kernels may still run uncompiled in this process."""

    seconds = 0.4


def helper(function: Function) -> Function:
    """Mark a function that kernels call. It stays an ordinary function too."""
    _unregistered.append((function, False))
    return function


def inline(function: Function) -> Function:
    """Mark a `helper` that is called once per row."""
    _unregistered.append((function, True))
    return function


class Kernel(Generic[Parameters, Result]):
    """A loop that Python calls, as `function.sized(steps)(arguments)`."""

    def __init__(self, function: Callable[Parameters, Result]) -> None:
        self._plain = function
        self._compiled: Callable[Parameters, Result] | None = None

    def sized(self, steps: float) -> Callable[Parameters, Result]:
        """The quicker form for a call that takes about so many loop steps."""
        if steps * _SECONDS_PER_PLAIN_STEP < Budget.seconds:
            return self._run_plain
        Budget.seconds = 0.0
        if self._compiled is None:
            with _lock:
                self._compiled = self._compiled or _compile(self._plain)
        return self._compiled

    def _run_plain(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        started = time.thread_time()
        result = self._plain(*args, **kwargs)
        Budget.seconds -= time.thread_time() - started
        return result


def _compile(function: Any) -> Any:
    numba = _load_numba()
    while _unregistered:
        callee, inlined = _unregistered.pop()
        numba.extending.register_jitable(forceinline=inlined, **_OPTIONS)(callee)
    # Numba's cache watches only the kernel's own file, so what it imports goes into the name.
    renamed = types.FunctionType(function.__code__, function.__globals__)
    renamed.__qualname__ = f"{function.__name__}_{_fingerprint(function.__module__)}"
    try:
        return numba.njit(renamed, nogil=True, cache=True, **_OPTIONS)
    except RuntimeError:  # No cache folder is writable.
        return numba.njit(renamed, nogil=True, **_OPTIONS)


@cache
def _load_numba() -> Any:
    import numba.core.event
    import numba.extending

    class Announcer(numba.core.event.Listener):  # type: ignore[misc]
        def on_start(self, event: Any) -> None:
            if event.data["dispatcher"].py_func.__module__.startswith(__package__):
                announce("Compiling, once per install")

        def on_end(self, event: Any) -> None:
            pass

    numba.core.event.register("numba:compile", Announcer())
    return numba


@cache
def _fingerprint(module: str) -> str:
    source = inspect.getsource(sys.modules[module])
    imported = re.findall(rf"^from ({__package__}\S+) import", source, re.MULTILINE)
    return hashlib.sha256("".join([source, *map(_fingerprint, imported)]).encode()).hexdigest()[:10]
