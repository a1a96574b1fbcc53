"""Decision trees. ID3, C4.5 and CART are settings of one grower, and a tree is flat arrays."""

from infogain.tree.api import grow
from infogain.tree.model import Tree

__all__ = ["Tree", "grow"]
