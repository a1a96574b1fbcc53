"""The CASE for rows without a NULL."""

from collections.abc import Iterator

from infogain.render.trees.sql.terms import Terms
from infogain.tree.model import Tree

# Parsers allow little nesting: SQLite's, before version 3.46, about fourteen CASEs.
_DEEPEST_AS_DRAWN = 6


class PlainCase:
    """A CASE goes on into its most deeply nested branch, and only the others open a new one.

    Nesting, and with it the recursion here, then grows as the logarithm of the number of leaves.
    """

    def __init__(self, tree: Tree, terms: Terms) -> None:
        self._nodes, self._terms = tree.nodes, terms
        self._is_shallow = tree.depth <= _DEEPEST_AS_DRAWN
        self._nesting = [0] * len(tree.nodes)
        for node in tree.nodes.n_children.nonzero()[0][::-1]:
            below = sorted([0, *(self._nesting[child] for child in tree.nodes.children(node))])
            self._nesting[node] = max(below[-1], below[-2] + 1)

    def lines(self, node: int, indent: str) -> Iterator[str]:
        terms, inner = self._terms, indent + "  "
        yield f"{indent}CASE"
        while children := self._nodes.children(node):
            is_numeric = terms.feature(node).categories is None
            onward: int | None = max(reversed(children), key=self._nesting.__getitem__)
            if not is_numeric and self._is_shallow:
                onward = None
            for child in children:
                if child != onward:
                    yield from self._when(child, inner)
            if onward is None:
                break
            if not is_numeric:
                yield f"{inner}WHEN NOT ({terms.condition(onward)}) THEN {terms.label(node)}"
            node = onward
        yield f"{inner}ELSE {terms.label(node)}"
        yield f"{indent}END"

    def _when(self, child: int, indent: str) -> Iterator[str]:
        when = f"{indent}WHEN {self._terms.condition(child)} THEN"
        if self._nodes.n_children[child]:
            yield when
            yield from self.lines(child, indent + "  ")
        else:
            yield f"{when} {self._terms.label(child)}"
