"""The class of a row with a NULL: each branch counts by 1, 0 or its share of the training rows."""

from collections.abc import Sequence

from infogain.errors import InputError
from infogain.render.trees.sql.literals import double
from infogain.render.trees.sql.terms import Terms, joined
from infogain.tree.model import Tree

# Parsers allow little nesting. A deeper tree opens a bracket only every few levels, and repeats
# the factors between.
_MOST_BRACKETS = 8
# Past this size the sums get names in a subquery, so that each is written once.
_MOST_REPEATED_BYTES = 2**13
_SQLITE_MOST_COLUMNS = 2000


def largest_sum(tree: Tree, terms: Terms, indent: str) -> str:
    order, tolerance = tree.predictor.tie_order.tolist(), tree.settings.tolerance
    classes = [terms.classes[label] for label in order]
    if len(order) > _SQLITE_MOST_COLUMNS:
        raise InputError(
            f"SQL needs a column for each of the {len(order):,} classes, "
            f"and SQLite's limit is {_SQLITE_MOST_COLUMNS:,}"
        )
    if len(order) == 2:  # The two sums add up to 1.
        second = _ClassSum(tree, terms, order[1]).text(0, indent + "  ")
        wins = f"{second} > {double(0.5 + tolerance / 2)}"
        return f"{indent}CASE WHEN {wins} THEN {classes[1]} ELSE {classes[0]} END"
    sums = [_ClassSum(tree, terms, label).text(0, indent + "    ") for label in order]
    if sum(map(len, sums)) * (len(sums) - 1) <= _MOST_REPEATED_BYTES:
        return _first_largest(sums, classes, tolerance, indent)
    names = _unused_names(len(sums), [feature.name for feature in tree.features])
    named = f",\n{indent}  ".join(f"{s} AS {name}" for s, name in zip(sums, names, strict=True))
    choice = _first_largest(names, classes, tolerance, indent + "  ")
    return f"{indent}(SELECT\n{choice}\n{indent}FROM (SELECT\n{indent}  {named}) AS sums)"


def _first_largest(
    sums: Sequence[str], classes: Sequence[str], tolerance: float, indent: str
) -> str:
    lines = ["CASE"]
    for place, own in enumerate(sums[:-1]):
        unbeaten = [f"{own} + {double(tolerance)} >= {other}" for other in sums[place + 1 :]]
        lines.append(f"  WHEN {joined(unbeaten, ' AND ')} THEN {classes[place]}")
    return "\n".join(indent + line for line in [*lines, f"  ELSE {classes[-1]}", "END"])


def _unused_names(count: int, columns: Sequence[str]) -> list[str]:
    prefix = "sum_"
    while any(column.lower().startswith(prefix) for column in columns):
        prefix += "_"
    return [f"{prefix}{place}" for place in range(count)]


class _ClassSum:
    """One class's probability. Subtrees without a row of the class are left out."""

    def __init__(self, tree: Tree, terms: Terms, label: int) -> None:
        self._nodes, self._terms = tree.nodes, terms
        self._chances = tree.predictor.node_shares[:, label]
        self._stride = -(-tree.depth // _MOST_BRACKETS)

    def text(self, top: int, indent: str) -> str:
        """The probability for a row at `top`. This recurses once for each level of brackets."""
        addends: list[str] = []
        waiting: list[tuple[int, list[str]]] = [(top, [])]
        while waiting:
            node, factors = waiting.pop()
            if len(factors) == self._stride:
                addends.append(_product(self.text(node, indent + "  "), factors))
                continue
            if ending := self._ending(node):
                addends.append(_product(ending, factors))
            for child in reversed(self._nodes.children(node)):
                if self._nodes.n_children[child] and self._chances[child]:
                    waiting.append((child, [*factors, self._factor(child)]))
        return "(" + (joined(addends, f"\n{indent}+ ") or "0") + ")"

    def _factor(self, child: int) -> str:
        share = double(float(self._nodes.shares[child]))
        return f"COALESCE(CAST({self._terms.condition(child)} AS INTEGER), {share})"

    def _ending(self, node: int) -> str | None:
        """What the row gets from the leaves just below a test, or from stopping at it."""
        nodes, terms, chances = self._nodes, self._terms, self._chances
        feature, children = terms.feature(node), nodes.children(node)
        given = {child: 0.0 if nodes.n_children[child] else chances[child] for child in children}
        otherwise = 0.0 if feature.categories is None else chances[node]
        if not otherwise and not any(given.values()):
            return None
        blend = sum(nodes.shares[child] * chance for child, chance in given.items())
        cases = [(f"{terms.column(feature)} IS NULL", blend)]
        cases += [
            (terms.condition(c), chance) for c, chance in given.items() if chance != otherwise
        ]
        whens = " ".join(f"WHEN {test} THEN {double(float(chance))}" for test, chance in cases)
        return f"CASE {whens} ELSE {double(float(otherwise))} END"


def _product(operand: str, factors: Sequence[str]) -> str:
    if len(factors) > 1:
        return f"{operand} * ({joined(factors, ' * ')})"
    return " * ".join([operand, *factors])
