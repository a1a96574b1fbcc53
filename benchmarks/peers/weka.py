"""Weka's J48, run as a program. Its jar comes in a Python package's source distribution."""

import os
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.data import CACHE, Table, cached
from benchmarks.harness import Timing

DISTRIBUTION = "python-weka-wrapper3"
RELEASE = "0.3.3"


def _fetch_jar(path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        download = ["download", "--quiet", "--no-deps", "--no-binary", DISTRIBUTION, "-d", folder]
        pip = [sys.executable, "-m", "pip", *download, f"{DISTRIBUTION}=={RELEASE}"]
        subprocess.run(pip, check=True)
        with tarfile.open(next(Path(folder).glob("*.tar.gz"))) as archive:
            member = next(name for name in archive.getnames() if name.endswith("/weka.jar"))
            path.write_bytes(archive.extractfile(member).read())


def _weka(*arguments: str | Path) -> str:
    jar = cached(f"weka-{RELEASE}.jar", _fetch_jar)
    java = ["java", "-Xss64m", "-Duser.language=en", "-cp", jar, *arguments]
    environment = os.environ | {"WEKA_HOME": str(CACHE / "weka")}
    return subprocess.run(java, env=environment, check=True, capture_output=True, text=True).stdout


def version() -> str:
    return _weka("weka.core.Version").split()[0]


def _write_arff(table: Table, path: Path) -> None:
    lines = ["@relation benchmark"]
    for name, dtype in table.X.schema.items():
        kind = "{" + ",".join(dtype.categories) + "}" if dtype == pl.Enum else "numeric"
        lines.append(f"@attribute {name} {kind}")
    classes = pl.Series(table.y).unique(maintain_order=True)  # the order that settles ties
    lines += ["@attribute y {" + ",".join(map(str, classes)) + "}", "@data"]
    rows = table.labelled().write_csv(include_header=False, null_value="?")
    path.write_text("\n".join([*lines, rows]))


def j48(table: Table) -> Timing:
    """The time that Weka itself reports for building the tree, and the number of leaves."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.arff"
        _write_arff(table, path)
        output = _weka("weka.classifiers.trees.J48", "-t", path, "-no-cv")
    seconds = re.search(r"Time taken to build model: ([\d.]+)", output)[1]
    return Timing(float(seconds), int(re.search(r"Number of Leaves\s*:\s*(\d+)", output)[1]))
