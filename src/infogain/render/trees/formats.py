"""The formats that a tree is exported in."""

from collections.abc import Callable

from infogain.errors import check_choice
from infogain.language import resolve_language
from infogain.render.trees.graphs import dot_text, mermaid_text
from infogain.render.trees.rules import rules_text
from infogain.render.trees.sql import sql_text
from infogain.render.trees.text import tree_text
from infogain.tree.model import Tree
from infogain.tree.storage import model_text

FORMATS: dict[str, Callable[[Tree, str], str]] = {
    "text": tree_text,
    "rules": rules_text,
    "sql": sql_text,
    "dot": dot_text,
    "mermaid": mermaid_text,
    "json": lambda tree, _: model_text(tree),
}


def export_tree(tree: Tree, format: str, lang: str | None) -> str:
    check_choice("format", format, FORMATS)
    return FORMATS[format](tree, resolve_language(lang))
