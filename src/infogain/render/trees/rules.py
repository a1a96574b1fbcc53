"""A tree as if-then rules: one for each leaf, with all tests of a feature merged into one."""

from collections.abc import Iterable
from dataclasses import replace

from infogain.render.catalogue import Catalogue
from infogain.render.trees.wording import category_text, condition_text, heading, routing_notes
from infogain.render.values import count_text, percent, printable, value_text
from infogain.tree.branches import (
    ABOVE,
    AT_MOST,
    IN,
    IS,
    IS_NOT,
    NOT_IN,
    Branch,
    Condition,
    walk,
)  # fmt: skip
from infogain.tree.model import Tree

# What is known of one feature: a condition on its categories, or a lower and an upper bound.
Known = dict[str, Condition]
_CATEGORIES = "categories"


def rules_text(tree: Tree, lang: str) -> str:
    say = Catalogue("tree", lang)
    trail: list[dict[str, tuple[Known, str]]] = []  # by depth, then by feature, with its text
    rules = []
    for branch in walk(tree):
        premises = {}
        if condition := branch.condition:
            above, name = trail[branch.depth - 1], condition.feature.name
            known = _narrowed(above[name][0] if name in above else {}, condition)
            premises = above | {name: (known, _premise_text(known, lang))}
        trail[branch.depth :] = [premises]
        if not branch.tests:
            rules.append(_rule(tree, branch, [text for _, text in premises.values()], say))
    lines = [*heading(tree, lang), "", *rules, "", say("rules_key"), *routing_notes(tree, lang)]
    return "".join(f"{printable(line)}\n" for line in lines)


def premise_texts(path: Iterable[Condition], lang: str) -> list[str]:
    """A path's conditions, with all tests of a feature merged into one."""
    known: dict[str, Known] = {}
    for condition in path:
        name = condition.feature.name
        known[name] = _narrowed(known.get(name, {}), condition)
    return [_premise_text(each, lang) for each in known.values()]


def _rule(tree: Tree, leaf: Branch, premises: list[str], say: Catalogue) -> str:
    rule = say(
        "rule" if premises else "only_rule",
        conditions=say("and").join(premises),
        target=tree.target,
        label=category_text(leaf.label),
    )
    if not leaf.weight:
        return rule + say("no_support")
    accuracy = percent(leaf.correct / leaf.weight)
    return rule + say("support", support=count_text(leaf.weight), accuracy=accuracy)


def _narrowed(known: Known, new: Condition) -> Known:
    if new.relation not in (AT_MOST, ABOVE):
        return {_CATEGORIES: _both(known.get(_CATEGORIES, Condition(new.feature, NOT_IN, ())), new)}
    tighter = min if new.relation == AT_MOST else max
    return known | {
        new.relation: tighter(known.get(new.relation, new), new, key=lambda c: c.values)
    }


def _both(old: Condition, new: Condition) -> Condition:
    """The condition on categories that holds where both do."""
    listing, other = (old, new) if old.relation in (IS, IN) else (new, old)
    if listing.relation not in (IS, IN):
        values = tuple(dict.fromkeys(old.values + new.values))
        return replace(new, relation=IS_NOT if len(values) == 1 else NOT_IN, values=values)
    named, must_be_named = set(other.values), other.relation in (IS, IN)
    values = tuple(value for value in listing.values if (value in named) == must_be_named)
    return replace(new, relation=IS if len(values) == 1 else IN, values=values)


def _premise_text(known: Known, lang: str) -> str:
    if len(known) == 2:
        return f"{value_text(known[ABOVE].values[0])} < {condition_text(known[AT_MOST], lang)}"
    [condition] = known.values()
    return condition_text(condition, lang)
