"""The benchmark's verdicts, and how it rewrites the performance page."""

import pytest

from benchmarks import page
from benchmarks.harness import Check, Job, Peer, Row, Timing, compare, faster, guarded

JOBS = [Job(name, "trees", 1, "", list) for name in ("tree", "tree-grown")]


def rewritten(text, **seconds):
    results = {name.replace("_", "-"): [Row("case", s)] for name, s in seconds.items()}
    return page.rewritten(text, JOBS, results)


@pytest.fixture
def full_page():
    blocks = (f"<!-- begin {name} -->\n<!-- end {name} -->\n" for name in ("machine", "trees"))
    return rewritten("Prose.\n" + "".join(blocks), tree=11, tree_grown=22)


def test_running_one_job_replaces_only_its_rows(full_page):
    assert rewritten(full_page, tree=33) == full_page.replace("11 s", "33 s")
    assert "22 s" in full_page


def test_rows_from_another_machine_are_dropped(full_page):
    foreign = full_page.replace(page.machine(), "Machine: an abacus.")
    assert "22 s" not in rewritten(foreign, tree=33)


@pytest.mark.parametrize(
    ("their_seconds", "their_answer", "verdict"),
    [(8, "a", "met"), (7.9, "a", "MISSED"), (100, "b", "WRONG")],
)
def test_verdicts(their_seconds, their_answer, verdict):
    same = Check("equal", lambda ours, theirs: ours == theirs)
    peer = Peer("peer", lambda: Timing(their_seconds, their_answer), same, faster(2))
    [row] = compare("case", lambda: Timing(4, "a"), peer)
    assert row.verdict == verdict


def test_a_job_that_raises_is_shown_as_failed():
    [row] = guarded("case", lambda: [1 / 0])
    assert "**FAILED**" in page.line(JOBS[0], row)
