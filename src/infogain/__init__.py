"""Exact entropy and information gain, worked solutions, and the trees that follow."""

from infogain.errors import InputError

__version__ = "0.1.0"
__all__ = ["InputError"]
