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
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_lock = threading.Lock()
_helper_options: dict[Any, dict[str, Any]] = {}


class Budget:
    """The seconds that kernels may still run uncompiled in this process."""

    seconds = 0.4


def helper(function: Function) -> Function:
    """Mark a function that kernels call. It stays an ordinary function too."""
    _helper_options[function] = {}
    return function


def inline(function: Function) -> Function:
    """Mark a `helper` that is called once per row."""
    _helper_options[function] = {"forceinline": True}
    return function


def spliced(function: Function) -> Function:
    """Mark a `helper` that is a large part of its caller, and is compiled only as such.

    Numba optimises a function anew with every caller, so each level of calls adds seconds.
    """
    _helper_options[function] = {"inline": "always"}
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
    njit, twin = _load_numba().njit, _twin(function)
    # Numba's cache watches only the kernel's own file, so what it imports goes into the name.
    twin.__qualname__ = f"{function.__name__}_{_fingerprint(function.__module__)}"
    try:
        return njit(twin, nogil=True, cache=True, **_OPTIONS)
    except RuntimeError:  # No cache folder is writable.
        return njit(twin, nogil=True, **_OPTIONS)


@cache
def _compile_helper(function: Any) -> Any:
    numba, options = _load_numba(), _OPTIONS | _helper_options[function]
    compiled = numba.njit(_twin(function), no_cpython_wrapper=True, **options)
    # Left alone, Numba compiles a helper once more for each constant that it is called with.
    template, plain_type = compiled.get_call_template, numba.types.unliteral
    compiled.get_call_template = lambda args, kws: template([*map(plain_type, args)], kws)
    return compiled


def _twin(function: Any) -> Any:
    """A copy of the function that calls the compiled helpers."""
    names = dict(function.__globals__)
    for name in function.__code__.co_names:
        if isinstance(callee := names.get(name), types.FunctionType) and callee in _helper_options:
            names[name] = _compile_helper(callee)
    return types.FunctionType(function.__code__, names)


@cache
def _load_numba() -> Any:
    import numba.core.event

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
