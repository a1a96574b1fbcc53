"""Decision trees. ID3, C4.5 and CART are settings of one grower, and a tree is flat arrays."""

from infogain.tree.api import grow
from infogain.tree.evaluation import Evaluation, cross_validate
from infogain.tree.model import Tree
from infogain.tree.paths import RowPath
from infogain.tree.storage import load

__all__ = ["Evaluation", "RowPath", "Tree", "cross_validate", "grow", "load"]
