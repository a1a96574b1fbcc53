"""Exact entropy and information gain, worked solutions, and the trees that follow."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from infogain.binning import Binning as Binning
    from infogain.binning import FeatureBins as FeatureBins
    from infogain.binning import bins as bins
    from infogain.binning import mdl_cuts as mdl_cuts
    from infogain.errors import InputError as InputError
    from infogain.files import read as read
    from infogain.measures import conditional_entropy as conditional_entropy
    from infogain.measures import entropy as entropy
    from infogain.measures import gain_ratio as gain_ratio
    from infogain.measures import gini as gini
    from infogain.measures import gini_index as gini_index
    from infogain.measures import information_gain as information_gain
    from infogain.measures import split_information as split_information
    from infogain.measures import symmetrical_uncertainty as symmetrical_uncertainty
    from infogain.ranking import FeatureScore as FeatureScore
    from infogain.ranking import Ranking as Ranking
    from infogain.ranking import rank as rank
    from infogain.reporting import Report as Report
    from infogain.reporting import report as report
    from infogain.solution import Solution as Solution
    from infogain.solution import explain as explain
    from infogain.thresholds import GainCurve as GainCurve
    from infogain.thresholds import Split as Split
    from infogain.thresholds import best_split as best_split
    from infogain.thresholds import gain_curve as gain_curve
    from infogain.tree import Evaluation as Evaluation
    from infogain.tree import RowPath as RowPath
    from infogain.tree import Tree as Tree
    from infogain.tree import cross_validate as cross_validate
    from infogain.tree import grow as grow
    from infogain.tree import load as load

__version__ = "0.1.0"

# A name's module is imported on first use, so that no call waits for another's libraries.
_NAMES_BY_MODULE = {
    "binning": ["Binning", "FeatureBins", "bins", "mdl_cuts"],
    "errors": ["InputError"],
    "files": ["read"],
    "measures": [
        "conditional_entropy",
        "entropy",
        "gain_ratio",
        "gini",
        "gini_index",
        "information_gain",
        "split_information",
        "symmetrical_uncertainty",
    ],
    "ranking": ["FeatureScore", "Ranking", "rank"],
    "reporting": ["Report", "report"],
    "solution": ["Solution", "explain"],
    "thresholds": ["GainCurve", "Split", "best_split", "gain_curve"],
    "tree": ["Evaluation", "RowPath", "Tree", "cross_validate", "grow", "load"],
}
_MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
