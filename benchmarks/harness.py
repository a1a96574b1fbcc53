"""Time a call beside its peers, check the answers, and judge the result against its target."""

import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

REPEATS = 3
SHORTEST = 0.05  # seconds: quick calls are repeated for at least this long
LONGEST = 2.0  # seconds: no new repeat starts after this
SLOW_PEER = 3.0  # seconds: warming up is lost in such a run, so it is not repeated


class Timing(NamedTuple):
    """A call that holds its own clock returns one of these."""

    seconds: float
    answer: Any


class Target(NamedTuple):
    text: str
    met: Callable[[float, Any], bool]  # our figure, the peer's


class Check(NamedTuple):
    text: str
    holds: Callable[[Any, Any], Any]  # our answer, the peer's


def faster(times: float) -> Target:
    text = "no slower" if times == 1 else f"{times:g}× faster"
    return Target(text, lambda ours, theirs: ours * times <= theirs)


def within(times: float) -> Target:
    return Target(f"at most {times:g}× as long", lambda ours, theirs: ours <= theirs * times)


def at_most_more(seconds: float) -> Target:
    return Target(f"at most {seconds:g} s more", lambda ours, theirs: ours <= theirs + seconds)


def under(limit: float, unit: str) -> Target:
    return Target(f"under {limit:,.0f} {unit}", lambda ours, _: ours < limit)


def once(call: Callable[[], Any]) -> Timing:
    start = time.perf_counter()
    answer = call()
    seconds = time.perf_counter() - start
    return answer if isinstance(answer, Timing) else Timing(seconds, answer)


def measure(call: Callable[[], Any], enough: float = float("inf")) -> Timing:
    """The best time of a first call and its repeats; a first call over `enough` stands alone."""
    best, answer = once(call)
    if best > enough:
        return Timing(best, answer)
    start, repeats, spent = time.perf_counter(), 0, 0.0
    while spent < LONGEST and (repeats < REPEATS or spent < SHORTEST):
        seconds, answer = once(call)
        best = min(best, seconds)
        repeats, spent = repeats + 1, time.perf_counter() - start
    return Timing(best, answer)


@dataclass(frozen=True)
class Peer:
    name: str
    call: Callable[[], Any]
    check: Check | None = None
    target: Target | None = None

    @cached_property
    def timing(self) -> Timing:
        return measure(self.call, enough=SLOW_PEER)


@dataclass(frozen=True)
class Row:
    """One line of the performance page."""

    case: str
    ours: float | None
    peer: str = ""
    theirs: float | None = None
    target: Target | None = None
    check: str = ""
    right: bool = True
    unit: str = "s"

    @property
    def verdict(self) -> str:
        if self.ours is None:
            return "FAILED"
        if not self.right:
            return "WRONG"
        if self.target is None:
            return ""
        return "met" if self.target.met(self.ours, self.theirs) else "MISSED"


class Job(NamedTuple):
    name: str
    section: str  # the table of the page that gets its rows
    seconds: int  # roughly, at full size on two cores
    about: str
    run: Callable[[float], Iterable[Row]]  # takes the scale


def compare(case: str, ours: Callable[[], Any], *peers: Peer) -> Iterator[Row]:
    seconds, answer = measure(ours)
    for peer in peers:
        theirs = peer.timing
        right = peer.check is None or bool(peer.check.holds(answer, theirs.answer))
        check = peer.check.text if peer.check else ""
        yield Row(case, seconds, peer.name, theirs.seconds, peer.target, check, right)


def guarded(case: str, run: Callable[..., Iterable[Row]], *arguments: Any) -> Iterator[Row]:
    """What raises gets a row that says so, and the run goes on."""
    try:
        yield from run(*arguments)
    except Exception as error:
        traceback.print_exc()
        yield Row(f"{case}: stopped by {type(error).__name__}", None)
