"""A tree as one SQL CASE expression that gives the class of `predict`.

Complete rows take a plain CASE. A row with a NULL follows several branches at once, so for it each
class has a sum over the whole tree, and the largest wins.
"""

from infogain.errors import InputError
from infogain.render.catalogue import Catalogue
from infogain.render.trees.sql.plain import PlainCase
from infogain.render.trees.sql.sums import largest_sum
from infogain.render.trees.sql.terms import Terms, joined
from infogain.render.trees.wording import heading, routing_notes
from infogain.render.values import printable
from infogain.tree.model import Tree

_SQLITE_MOST_BYTES = 10**9


def sql_text(tree: Tree, lang: str) -> str:
    terms, say = Terms(tree, complete=False), Catalogue("tree", lang)
    comments = [*heading(tree, lang), *routing_notes(tree, lang)]
    lines = ["CASE", *(f"  -- {printable(line)}" for line in comments)]
    if tree.predictor.tested:
        known = [f"{terms.column(feature)} IS NOT NULL" for feature in tree.predictor.tested]
        plain = PlainCase(tree, Terms(tree, complete=True))
        lines += [f"  WHEN {joined(known, ' AND ')} THEN", *plain.lines(0, "    ")]
        lines += [f"  -- {say('sql_key')}", "  ELSE", largest_sum(tree, terms, "    ")]
    else:
        lines.append(f"  WHEN 1 = 1 THEN {terms.label(0)}")
    text = "\n".join([*lines, "END\n"])
    if "\0" in text:
        raise InputError("a name or value holds the character NUL, which SQL cannot spell")
    if len(text.encode()) > _SQLITE_MOST_BYTES:
        raise InputError(f"the SQL is past SQLite's limit of {_SQLITE_MOST_BYTES:,} bytes")
    return text
