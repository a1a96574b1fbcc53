import pytest

from infogain.kernels.jit import Budget
from infogain.progress import listening


@pytest.fixture(autouse=True)
def _compiled(monkeypatch):
    monkeypatch.setattr(Budget, "seconds", 0.0)


@pytest.fixture
def passes():
    """What each pass that is announced does, in order."""
    found = []

    def note(activity, _):
        if activity.startswith("Pass ") and activity.endswith(": 0 rows"):
            found.append(activity.partition(", ")[2].partition(":")[0])

    with listening(note):
        yield found
