"""A tree as the source of a diagram: Graphviz's DOT, or Mermaid."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from infogain.render.catalogue import Catalogue
from infogain.render.trees.wording import edge_text, heading, leaf_text, routing_notes
from infogain.render.values import printable
from infogain.tree.branches import walk
from infogain.tree.model import Tree

# Mermaid reads a label as Markdown and HTML, so punctuation is written by its number.
_MERMAID_SPECIAL = re.compile(r"[!-'*+:-@\[-`{-~]|[-.](?![0-9])|\)(?= )")


class _Box(NamedTuple):
    name: str
    text: str
    is_leaf: bool
    parent: str | None
    edge: str


def dot_text(tree: Tree, lang: str) -> str:
    caption = "".join(_dot_escaped(line) + r"\l" for line in _caption(tree, lang))
    lines = [f'graph [label="{caption}", labeljust=l, ordering=out];', "node [shape=box];"]
    for box in _boxes(tree, lang):
        shape = ", shape=ellipse" if box.is_leaf else ""
        lines.append(f'{box.name} [label="{_dot_escaped(box.text)}"{shape}];')
        if box.parent:
            lines.append(f'{box.parent} -> {box.name} [label="{_dot_escaped(box.edge)}"];')
    return "digraph tree {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def mermaid_text(tree: Tree, lang: str) -> str:
    # Even in a comment, %%{ starts a directive.
    lines = [f"%% {printable(line).replace('%{', '% {')}" for line in _caption(tree, lang)]
    for box in _boxes(tree, lang):
        text = _mermaid_label(box.text)
        arrow = f"{box.parent} -->|{_mermaid_label(box.edge)}| " if box.parent else ""
        lines.append(arrow + box.name + (f"([{text}])" if box.is_leaf else f"[{text}]"))
    return "flowchart TD\n" + "".join(f"  {line}\n" for line in lines)


def _caption(tree: Tree, lang: str) -> list[str]:
    return [*heading(tree, lang), Catalogue("tree", lang)("leaf_key"), *routing_notes(tree, lang)]


def _boxes(tree: Tree, lang: str) -> Iterator[_Box]:
    trail: list[str | None] = [None]
    for number, branch in enumerate(walk(tree)):
        trail[branch.depth + 1 :] = [f"n{number}"]
        text = branch.tests.name if branch.tests else leaf_text(branch)
        edge = edge_text(branch.condition, lang) if branch.condition else ""
        yield _Box(f"n{number}", text, not branch.tests, trail[-2], edge)


def _dot_escaped(text: str) -> str:
    return printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")


def _mermaid_label(text: str) -> str:
    escaped = _MERMAID_SPECIAL.sub(lambda mark: f"#{ord(mark[0])};", printable(text))
    return f'"{escaped or " "}"'
