"""The formats that a tree is exported in."""

from infogain.errors import check_choice
from infogain.language import resolve_language
from infogain.render.trees.text import tree_text
from infogain.tree.model import Tree

FORMATS = {"text": tree_text}


def export_tree(tree: Tree, format: str, lang: str | None) -> str:
    check_choice("format", format, FORMATS)
    return FORMATS[format](tree, resolve_language(lang))
