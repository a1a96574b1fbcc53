"""The report's tree: its picture, its branches to fold, its rules and its accuracy."""

from functools import cache, partial

import numpy as np

from infogain.plots.lettering import name_text, rows_text
from infogain.plots.outline import Shown, top_levels
from infogain.plots.trees import plot_tree
from infogain.render.catalogue import Catalogue
from infogain.render.trees.rules import premise_texts
from infogain.render.trees.wording import category_text, condition_text, heading, routing_notes
from infogain.render.values import percent
from infogain.reporting.findings import Findings
from infogain.reporting.markup import Markup, drawing, joined, notes, share_bar, table, tag
from infogain.tree.branches import Branch, branches, root
from infogain.tree.evaluation import Evaluation
from infogain.tree.model import Tree

_MOST_ENDS, _MOST_BRANCHES, _DEEPEST = 250, 40, 16
_OPEN_LINES, _MOST_RULES, _MOST_CONFUSED = 30, 30, 10
_CONDITION_CELLS = 160


def tree_section(found: Findings) -> Markup:
    say, tree = found.say, found.tree
    picture = drawing(plot_tree(tree, None, say.lang, framed=False), say("tree"))
    parts = [
        tag("p", heading(tree, say.lang)[1]),
        tag("div", picture, class_="tree-picture scrolls"),
    ]
    if found.validation:
        parts += [tag("h3", say("accuracy")), _accuracy(found, found.validation)]
    if tree.depth:
        parts += [
            tag("h3", say("branches")),
            _outline(found),
            tag("h3", say("rules")),
            _rules(found),
        ]
    return joined(parts)


def _outline(found: Findings) -> Markup:
    say, tree = found.say, found.tree
    levels = top_levels(tree, None, _MOST_ENDS, _MOST_BRANCHES)
    if len(levels) - 1 > _DEEPEST:
        levels = top_levels(tree, _DEEPEST, _MOST_ENDS, _MOST_BRANCHES)
    open_depth = np.cumsum([len(level) for level in levels]).searchsorted(_OPEN_LINES, "right") - 1
    sizes = Catalogue("pictures", say.lang)

    def item(node: Shown) -> Markup:
        line = tag(
            "span", tag("span", *_words(node, sizes)), tag("small", node.size_text(sizes)),
            share_bar(node.branch.counts, found.groups), class_="branch",
        )  # fmt: skip
        if not node.children:
            return line
        below = tag("div", *map(item, node.children))
        return tag(
            "details", tag("summary", line), below, open=bool(node.branch.depth < open_depth)
        )

    buttons = (
        tag("button", say(f"{way}_all"), type="button", data_fold=way) for way in ("open", "close")
    )
    cut = [say("outline_cut", depth=len(levels) - 1, full=tree.depth)]
    return joined([
        tag("div", *buttons, class_="folds"),
        tag("div", tag("div", *map(item, levels[1]), class_="outline"), class_="scrolls"),
        notes(cut * (len(levels) - 1 < tree.depth)),
    ])  # fmt: skip


def _words(node: Shown, say: Catalogue) -> list[str]:
    if not (condition := node.condition):
        return [say("more_branches", count=node.pooled)]
    words = name_text(condition_text(condition, say.lang), _CONDITION_CELLS)
    if node.is_leaf:
        return [f"{words} → ", tag("b", category_text(node.branch.label))]
    return [words + " …" * node.is_cut_off]


def _rules(found: Findings) -> Markup:
    say, terms, tree = found.say, Catalogue("tree", found.lang), found.tree
    paths, rows = _largest_paths(tree), []
    for path in paths:
        leaf, conditions = path[-1], filter(None, (branch.condition for branch in path))
        premises = [name_text(t, _CONDITION_CELLS) for t in premise_texts(conditions, say.lang)]
        both = tag("span", terms("and"), class_="and")
        cells = [
            tag("td", *[part for premise in premises for part in (both, premise)][1:]),
            tag("td", tag("b", category_text(leaf.label))),
            tag("td", rows_text(leaf.weight), class_="number"),
            tag("td", percent(leaf.correct / leaf.weight), class_="number"),
        ]
        rows.append(tag("tr", *cells))
    header = [tag("th", say("if")), tag("th", say("then"))]
    header += [tag("th", say(key), class_="number") for key in ("rows", "right")]
    covered = percent(min(sum(path[-1].weight for path in paths) / tree.nodes.weights[0], 1))
    has_more = len(paths) < int(np.count_nonzero(tree.nodes.n_children == 0))
    some = say("some_rules", shown=len(paths), count=tree.n_leaves, share=covered) * has_more
    remarks = [some + say("rules_key"), *routing_notes(tree, say.lang)]
    return joined([table(header, rows, class_="rules"), notes(remarks)])


def _largest_paths(tree: Tree) -> list[list[Branch]]:
    """The branches from the root to each of the leaves with the most rows."""
    nodes, below = tree.nodes, cache(partial(branches, tree))
    leaves = np.flatnonzero(nodes.n_children == 0)
    paths = []
    for node in leaves[np.argsort(-nodes.weights[leaves], kind="stable")[:_MOST_RULES]].tolist():
        path = []
        while node:
            parent = int(nodes.parents[node])
            path.append(next(branch for branch in below(parent) if branch.node == node))
            node = parent
        paths.append([root(tree), *reversed(path)])
    return paths


def _accuracy(found: Findings, validation: Evaluation) -> Markup:
    say = found.say
    text = say(
        "validated", folds=len(validation.folds), accuracy=percent(validation.accuracy),
        correct=rows_text(validation.correct), total=rows_text(validation.total),
    )  # fmt: skip
    if len(validation.classes) > _MOST_CONFUSED:
        return tag("p", text)
    names = [name_text(name) for name in validation.classes]
    header = [tag("th", Catalogue("tree", say.lang)("confusion_corner"))]
    header += [tag("th", name, class_="number") for name in names]
    rows = []
    for actual, (name, counts) in enumerate(zip(names, validation.confusion, strict=False)):
        cells = (
            tag("td", rows_text(count), class_="number right" if given == actual else "number")
            for given, count in enumerate(counts)
        )
        rows.append(tag("tr", tag("td", name), *cells))
    return joined([tag("p", text), table(header, rows, class_="confusion")])
