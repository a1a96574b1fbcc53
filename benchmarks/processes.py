"""Whole commands, and calls whose peak memory is read in a process of their own (Linux only)."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import infogain as ig
from benchmarks.data import CACHE

# Some installers leave no bytecode, and recompiling it in every process would triple import times.
KEEP_BYTECODE = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(CACHE / "bytecode")}
ENTROPY_TREE = {"algorithm": "cart", "criterion": "entropy"}


def _output(*command: object, **environment: str) -> str:
    done = subprocess.run(
        [str(word) for word in command],
        env=os.environ | KEEP_BYTECODE | environment,
        cwd=Path(__file__).parents[1],
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr}")
    return done.stdout


def command(*arguments: object, **environment: str) -> str:
    program = shutil.which("infogain", path=sysconfig.get_path("scripts"))
    return _output(program, *arguments, **environment)


def python(code: str, *arguments: object) -> str:
    return _output(sys.executable, "-c", code, *arguments)


def import_once(*modules: str) -> None:
    """Leave their bytecode in the cache, so that a run that is not repeated does not pay for it."""
    python(f"import {', '.join(modules)}")


class Probe(NamedTuple):
    seconds: float
    before: float  # resident MB, with the code and the input loaded
    peak: float
    splits: list[tuple[str, float, float]]  # of a ranking: feature, threshold, gain


def probe(call: str, source: Path, warm_up: Path, **options: Any) -> Probe:
    """Run `ig.<call>` on an .npz file loaded beforehand, or on a path that it reads itself."""
    request = json.dumps([call, str(source), str(warm_up), options])
    return Probe(*json.loads(_output(sys.executable, "-m", __name__, request)))


def _megabytes(field: str) -> float:
    status = Path("/proc/self/status").read_text()
    return int(re.search(rf"{field}:\s*(\d+)", status)[1]) * 1024 / 1e6


def _arguments(source: str) -> tuple[Any, Any]:
    if not source.endswith(".npz"):
        return source, "y"
    with np.load(source) as arrays:
        return arrays["X"], arrays["y"]


def _probe_here(call: str, source: str, warm_up: str, options: dict[str, Any]) -> Probe:
    function = getattr(ig, call)
    # The warm-up loads the compiled kernels; a tight budget makes it load the streaming ones.
    function(*_arguments(warm_up), **options | ({"memory": "50MB"} if "memory" in options else {}))
    arguments = _arguments(source)
    Path("/proc/self/clear_refs").write_text("5")  # forgets this process's peak so far
    before, start = _megabytes("VmRSS"), time.perf_counter()
    result = function(*arguments, **options)
    seconds, peak = time.perf_counter() - start, _megabytes("VmHWM")
    splits = [(s.feature, s.threshold, s.gain) for s in result] if call == "rank" else []
    return Probe(seconds, before, peak, splits)


if __name__ == "__main__":
    print(json.dumps(_probe_here(*json.loads(sys.argv[1]))))
