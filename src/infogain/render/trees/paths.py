"""One row's way through a tree, in words."""

from infogain.render.catalogue import Catalogue
from infogain.render.summaries import listing
from infogain.render.trees.wording import category_text, condition_text, leaf_text
from infogain.render.values import percent, printable
from infogain.tree.branches import IS
from infogain.tree.paths import GOES_ON, LEAF, MISSING, RowPath, Step


def path_text(path: RowPath, lang: str | None) -> str:
    say = Catalogue("tree", lang)
    lines: list[str] = []
    forks: list[bool] = []  # for each node above the step
    for step in path.steps:
        del forks[step.branch.depth :]
        indent = "  " * sum(forks)
        if forks and forks[-1]:
            lines.append(f"{indent[2:]}• {_arrival(path, step, say)}")
            lines[-1] += say("path_part", share=percent(step.share))
        elif forks or step.outcome == LEAF:
            lines.append(indent + _arrival(path, step, say))
        if step.outcome not in (GOES_ON, LEAF):
            lines.append(indent + _departure(path, step, say))
        forks.append(step.outcome == MISSING)
    likeliest = sorted(path.probabilities.items(), key=lambda item: -item[1])
    shares = listing(
        [f"{category_text(name)} {percent(p)}" for name, p in likeliest if p], say.lang
    )
    lines.append(
        say("path_result", target=path.target, label=category_text(path.label), shares=shares)
    )
    return "".join(f"{printable(line)}\n" for line in lines)


def _arrival(path: RowPath, step: Step, say: Catalogue) -> str:
    if (condition := step.branch.condition) is None:
        return leaf_text(step.branch)
    text, value = condition_text(condition, say.lang), path.values[condition.feature.name]
    if value is not None and condition.relation != IS:
        text += say("path_value", value=category_text(value))
    return f"{text}: {leaf_text(step.branch)}" if step.outcome == LEAF else text


def _departure(path: RowPath, step: Step, say: Catalogue) -> str:
    assert step.branch.tests
    name = step.branch.tests.name
    text = say(f"path_{step.outcome}", feature=name, value=category_text(path.values[name]))
    return text if step.outcome == MISSING else f"{text}: {leaf_text(step.branch)}"
