"""A tree as indented text, whole or shortened for a prompt."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from infogain.render.catalogue import Catalogue
from infogain.render.trees.wording import condition_text, heading, leaf_text, routing_notes
from infogain.render.values import html_text, printable
from infogain.tree.branches import walk
from infogain.tree.model import Tree

_PREVIEW_LINES, _PREVIEW_DEPTH = 60, 12


def tree_text(tree: Tree, lang: str) -> str:
    return _page(tree, list(_outline(tree, lang)), routing_notes(tree, lang), lang)


def preview_text(tree: Tree, lang: str) -> str:
    """The levels that fit on a screen."""
    deepest_that_fits = np.bincount(tree.nodes.depths).cumsum().searchsorted(_PREVIEW_LINES) - 1
    depth = int(np.clip(deepest_that_fits, 1, _PREVIEW_DEPTH))
    lines = list(islice(_outline(tree, lang, depth), 2 * _PREVIEW_LINES + 1))
    if is_cut_off := len(lines) > 2 * _PREVIEW_LINES:
        lines[-1] = "…"
    shortened = Catalogue("tree", lang)("shortened", count=tree.n_leaves)
    return _page(tree, lines, [shortened] if is_cut_off or depth < tree.depth else [], lang)


def preview_html(tree: Tree, lang: str) -> str:
    lines = "\n".join(map(html_text, preview_text(tree, lang).splitlines()))
    return f'<pre style="line-height:1.25">{lines}</pre>'


def _page(tree: Tree, outline: list[str], notes: list[str], lang: str) -> str:
    lines = [*heading(tree, lang), "", *outline, "", Catalogue("tree", lang)("leaf_key"), *notes]
    return "".join(f"{printable(line)}\n" for line in lines)


def _outline(tree: Tree, lang: str, max_depth: int | None = None) -> Iterator[str]:
    indents = ["", ""]  # by depth
    for branch in walk(tree, max_depth):
        if branch.condition is None:
            if not branch.tests:
                yield leaf_text(branch)
            continue
        indent = indents[branch.depth]
        indents[branch.depth + 1 :] = [indent + ("    " if branch.is_last else "│   ")]
        line = indent + ("└── " if branch.is_last else "├── ")
        line += condition_text(branch.condition, lang)
        if not branch.tests:
            yield f"{line}: {leaf_text(branch)}"
        else:
            yield f"{line} …" if branch.depth == max_depth else line
