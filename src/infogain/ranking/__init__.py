"""Ranking a table's columns by what they tell about the class."""

from infogain.ranking.api import rank
from infogain.ranking.results import FeatureScore, Ranking

__all__ = ["FeatureScore", "Ranking", "rank"]
