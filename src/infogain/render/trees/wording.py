"""The pieces of text that every view of a tree shares. They are raw: each format escapes them."""

from typing import Any

from infogain.render.catalogue import Catalogue
from infogain.render.summaries import listing, summary_line
from infogain.render.values import count_text, value_text
from infogain.tree.branches import ABOVE, AT_MOST, IN, IS, IS_NOT, NOT_IN, OTHER, Branch, Condition
from infogain.tree.model import Tree
from infogain.tree.settings import OWN_MIN_LEAF

_SIGNS = {AT_MOST: "≤", ABOVE: ">", IS: "=", IS_NOT: "≠", IN: "∈", NOT_IN: "∉", OTHER: "="}


def heading(tree: Tree, lang: str) -> list[str]:
    """The lines that name the target, classes, algorithm, pruning and skipped identifiers."""
    say, settings = Catalogue("tree", lang), tree.settings
    pruning = say(
        settings.pruning or "unpruned",
        confidence=value_text(settings.confidence),
        alpha=value_text(settings.ccp_alpha),
    )
    usual = {"max_depth": None, "min_leaf": OWN_MIN_LEAF[settings.algorithm], "min_gain": 0}
    limits = [f"{k}={value_text(v)}" for k in usual if (v := getattr(settings, k)) != usual[k]]
    grown = say(
        "algorithm",
        algorithm=settings.algorithm,
        criterion=say(settings.criterion),
        limits=say("limits", limits=", ".join(limits)) if limits else "",
        pruning=pruning,
        leaves=say("leaves" if tree.n_leaves > 1 else "one_leaf", count=tree.n_leaves),
        depth=tree.depth,
    )
    skipped = (
        [say("identifiers", names=listing(tree.identifiers, lang))] if tree.identifiers else []
    )
    return [summary_line(tree.summary, lang), grown, *skipped]


def routing_notes(tree: Tree, lang: str) -> list[str]:
    """What becomes of the rows that no printed condition describes."""
    say, tested = Catalogue("tree", lang), tree.predictor.tested
    notes = [say("holes")] if tested else []
    return [*notes, say("unseen")] if any(f.categories is not None for f in tested) else notes


def condition_text(condition: Condition, lang: str) -> str:
    """Such as `密度 ≤ 0.3815`."""
    name, sign = condition.feature.name, _SIGNS[condition.relation]
    return f"{name} {sign} {_operand(condition, lang)}"


def edge_text(condition: Condition, lang: str) -> str:
    """A condition below a node that already names the feature, such as `≤ 0.3815` or `清晰`."""
    sign = "" if condition.relation in (IS, OTHER) else f"{_SIGNS[condition.relation]} "
    return sign + _operand(condition, lang)


def leaf_text(branch: Branch) -> str:
    """Such as `yes (12/1)`: the class, the training rows, and those of another class."""
    wrong = count_text(branch.weight - branch.correct)
    rows = count_text(branch.weight) + (f"/{wrong}" if wrong.strip("0.") else "")
    return f"{category_text(branch.label)} ({rows})"


def category_text(value: Any, *, in_set: bool = False, mixed: bool = False) -> str:
    """Quoted only where it would be unclear where the value ends, or that it is text."""
    text = value_text(value)
    unclear = not text or text != text.strip() or (in_set and "," in text)
    return f'"{text}"' if unclear or (mixed and isinstance(value, str)) else text


def _operand(condition: Condition, lang: str) -> str:
    if condition.relation == OTHER:
        return f"({Catalogue('tree', lang)('other')})"
    in_set = condition.relation in (IN, NOT_IN)
    mixed = condition.feature.categories is not None and condition.feature.lookup.is_mixed
    text = ", ".join(category_text(v, in_set=in_set, mixed=mixed) for v in condition.values)
    return f"{{{text}}}" if in_set else text
