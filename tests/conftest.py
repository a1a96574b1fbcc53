import math
import os

import pytest
from hypothesis import HealthCheck, settings

from infogain.kernels.jit import Budget

# Otherwise scikit-learn skips one of its estimator checks.
os.environ.setdefault("SCIPY_ARRAY_API", "1")

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _english(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


@pytest.fixture(params=["plain", "compiled"])
def engine(request, monkeypatch):
    """Run the test twice: with the kernels as plain Python, and compiled."""
    monkeypatch.setattr(Budget, "seconds", math.inf if request.param == "plain" else 0.0)
    return request.param


@pytest.fixture
def command(capsys):
    """Run `infogain ARGUMENTS` in this process, for (status, standard output, standard error)."""
    from infogain.cli import main

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
