"""Worked solutions: the engine's own counts and unrounded results, as frozen steps."""

from infogain.solution.api import explain
from infogain.solution.result import Solution

__all__ = ["Solution", "explain"]
