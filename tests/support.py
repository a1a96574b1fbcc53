"""Things outside the project that some tests need. They may be absent anywhere but in CI."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
UCI_TABLES = [
    "anneal-orig", "autos", "breast-cancer", "credit-a", "credit-g", "diabetes", "glass",
    "heart-c", "hypothyroid", "ionosphere", "iris", "labor", "mushroom", "segment", "soybean",
    "splice", "vehicle", "vote",
]  # fmt: skip


def absent(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def shared(relative):
    """A path in the folder of right answers that lies beside the checkout."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        absent(f"../shared/{relative}")
    return path


def program(name):
    return shutil.which(name) or absent(f"the program {name}")
