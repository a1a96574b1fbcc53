"""scikit-learn estimators and score functions. They take raw frames, with text and holes."""

# ruff: noqa: E402

from infogain.errors import import_extra

import_extra("sklearn", "sklearn")

from infogain.sklearn.discretizer import MDLDiscretizer
from infogain.sklearn.selection import GainSelector, gain_scores
from infogain.sklearn.tree import TreeClassifier

__all__ = ["GainSelector", "MDLDiscretizer", "TreeClassifier", "gain_scores"]
