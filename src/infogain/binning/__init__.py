"""Entropy bins: Fayyad and Irani's cuts, the reasons for them, and weights of evidence."""

from infogain.binning.api import bins, mdl_cuts
from infogain.binning.results import Bin, Binning, FeatureBins

__all__ = ["Bin", "Binning", "FeatureBins", "bins", "mdl_cuts"]
