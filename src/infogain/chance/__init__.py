"""How much gain a column would show if the labels were shuffled, from its margins alone.

A *score* here is a gain in nats times the number of rows: half the G statistic.
"""

from infogain.chance.levels import chance_levels, conditional_chance
from infogain.chance.margins import Margins

__all__ = ["Margins", "chance_levels", "conditional_chance"]
