"""The sections on a tree: its rules of growth, each node, the pruning, and the result."""

from collections.abc import Callable, Sequence

from infogain.render.summaries import listing
from infogain.render.trees.rules import premise_texts
from infogain.render.values import percent, value_text
from infogain.render.working import formulas as f
from infogain.render.working.document import Bullets, Line
from infogain.render.working.impurity import write_impurities
from infogain.render.working.notation import D
from infogain.render.working.partitions import condition_line, group_line
from infogain.render.working.sheet import Column, Sheet, cut_text
from infogain.solution.steps import Step
from infogain.solution.tree_steps import (
    Child,
    Leaf,
    NodeStep,
    PruningStep,
    RootLeafStep,
    RulesStep,
    Test,
    TreeStep,
)
from infogain.tree.settings import C45, COST_COMPLEXITY, PESSIMISTIC

_LONGEST_PATH = 6


def write_tree_step(sheet: Sheet, step: Step, write: Callable[[Sheet, Step], None]) -> None:
    """`write` writes the steps on single features, which lie within a node's."""
    match step:
        case TreeStep():
            _write_method(sheet, step)
        case NodeStep():
            _write_node(sheet, step, write)
        case RootLeafStep(leaf):
            sheet.answer("root_leaf", leaf=_leaf_line(sheet, leaf))
        case PruningStep():
            _write_pruning(sheet, step)
        case RulesStep():
            _write_rules(sheet, step)


def _write_method(sheet: Sheet, step: TreeStep) -> None:
    settings = step.settings
    sheet.title, sheet.numbered = sheet.phrase("title_tree"), False
    sheet.say(f"algorithm_{settings.algorithm.replace('.', '')}", by=sheet.phrase(f"by_{sheet.by}"))
    if settings.max_depth is not None:
        sheet.add("max_depth", depth=int(settings.max_depth))
    if settings.min_leaf > 1:
        sheet.add("min_leaf", size=value_text(settings.min_leaf))
    if settings.min_gain:
        sheet.add("min_gain", gain=value_text(settings.min_gain))
    if settings.algorithm == C45:
        sheet.add("must_pay")
    sheet.add(f"pruning_{settings.pruning or 'none'}")
    if step.identifiers:
        sheet.add("skipped", features=listing(step.identifiers, sheet.lang))
    if step.record_lost:
        sheet.note("record_lost")
    if step.n_worked < step.n_nodes:
        sheet.note("top_nodes", count=step.n_nodes, worked=step.n_worked)
    if not step.every_feature:
        sheet.note("winner_only")


def _write_node(sheet: Sheet, step: NodeStep, write: Callable[[Sheet, Step], None]) -> None:
    sheet.section("node", number=step.number, path=_path_line(sheet, step.path))
    if step.path:
        rows = D if step.whole.rows is None else sheet.row_set(D, step.whole.rows)
        sheet.say("node_rows", rows=rows, counts=sheet.class_counts(step.whole))
        write_impurities(sheet, [D], [step.whole])
    if step.without_test:
        sheet.say("without_test", features=listing(step.without_test, sheet.lang))
    if step.unpaid:
        sheet.say("unpaid", features=listing(step.unpaid, sheet.lang))
    sheet.level += 1
    for inner in (*step.workings, *filter(None, [step.comparison])):
        write(sheet, inner)
    _write_children(sheet, step)
    sheet.level -= 1


def _write_pruning(sheet: Sheet, step: PruningStep) -> None:
    settings, verdicts = step.settings, step.verdicts
    sheet.section("pruning")
    columns: list[Column] = [
        (sheet.phrase("node_number"), "r", [verdict.number for verdict in verdicts]),
        (sheet.phrase("feature"), "l", [(verdict.feature,) for verdict in verdicts]),
    ]
    if settings.pruning == PESSIMISTIC:
        _define_pessimism(sheet, settings.confidence)
        for symbol, name in (("n", "size"), ("e", "errors")):
            counts = [getattr(verdict, name) for verdict in verdicts]
            cells = ["" if count is None else sheet.count(count).text for count in counts]
            columns.append((f.symbol(symbol), "r", cells))
    elif settings.pruning == COST_COMPLEXITY:
        sheet.say("judge_cost", alpha=value_text(settings.ccp_alpha))
    else:
        sheet.say(f"judge_{settings.pruning}", size=sheet.count(step.validation_size).text)

    def cell(figure: float | None) -> str:
        if figure is None or not step.validation_size:
            return "" if figure is None else sheet.figure(figure).text
        right = sheet.share(figure, step.validation_size).text
        return f"{right} = {percent(figure / step.validation_size)}"

    for name in ("as_leaf", "as_split", "raised"):
        columns.append((sheet.phrase(name), "r", [cell(getattr(v, name)) for v in verdicts]))
    results = [sheet.phrase(f"result_{verdict.result}") for verdict in verdicts]
    sheet.table([*columns, (sheet.phrase("result"), "l", results)])
    if any(verdict.size is None for verdict in verdicts):
        sheet.note("judged_again")
    if step.n_verdicts > len(verdicts):
        sheet.note("verdicts_left_out", count=step.n_verdicts - len(verdicts))


def _write_rules(sheet: Sheet, step: RulesStep) -> None:
    sheet.section("the_tree")
    sheet.answer("tree_size" if step.depth else "one_leaf", leaves=step.n_leaves, depth=step.depth)
    lines = []
    for path, label in step.rules:
        premises = sheet.joined([(text,) for text in premise_texts(path, sheet.lang)], "and")
        lines.append(sheet.phrase("rule", path=premises, label=value_text(label)))
    if lines:
        sheet.blocks.append(Bullets(lines))


def _write_children(sheet: Sheet, step: NodeStep) -> None:
    sheet.section("branches", number=step.number)
    if step.comparison is None or step.comparison.winners[0] != step.feature:
        sheet.note("raised_here", feature=step.feature)
    elif step.lowered:
        sheet.say("lowered", threshold=cut_text(step.lowered))
    if step.turned_down:
        sheet.note("turned_down")
    if step.unknown:
        shares = [sheet.share(c.known_size, step.known_size) for c in step.children if c.known_size]
        size = sheet.count(step.unknown.size).text
        sheet.say("shared_rows", feature=step.feature, size=size, shares=sheet.joined(shares))
    lines = [_child_line(sheet, step.feature, child) for child in step.children]
    if left_out := step.n_children - len(lines):
        lines.append(sheet.phrase("branches_left_out", count=left_out))
    sheet.blocks.append(Bullets(lines))


def _child_line(sheet: Sheet, feature: str, child: Child) -> Line:
    if child.leaf:
        fate = _leaf_line(sheet, child.leaf)
    else:
        fate = sheet.phrase("goes_on" if child.number else "not_worked", number=child.number or 0)
    if not child.group.size:
        return sheet.phrase(
            "empty", test=condition_line(sheet, feature, child.condition), fate=fate
        )
    rows = group_line(sheet, feature, child.condition, None, child.group)
    return sheet.phrase("child", rows=rows, fate=fate)


def _leaf_line(sheet: Sheet, leaf: Leaf) -> Line:
    line = sheet.phrase(f"leaf_{leaf.reason}", label=sheet.class_name(leaf.label))
    return (*line, *sheet.phrase("class_tie")) if leaf.tied else line


def _path_line(sheet: Sheet, path: Sequence[Test]) -> Line:
    if not path:
        return sheet.phrase("root")
    tests = [condition_line(sheet, test.feature, test.condition) for test in path[-_LONGEST_PATH:]]
    return ("… ",) * (len(path) > _LONGEST_PATH) + sheet.joined(tests, "and")


def _define_pessimism(sheet: Sheet, confidence: float) -> None:
    n, e, z, rate = map(f.symbol, "nezf")
    sheet.say("judge_pessimistic", n=n, e=e, z=z, confidence=value_text(confidence))
    estimate = f.Math(
        "n·(f + z²/(2n) + z·√(f·(1 − f)/n + z²/(4n²))) / (1 + z²/n)",
        r"n \frac{f + \frac{z^2}{2n} + z\sqrt{\frac{f(1-f)}{n} + \frac{z^2}{4n^2}}}"
        r"{1 + \frac{z^2}{n}}",
        width=32,
    )
    sheet.define(
        [f.call(f.symbol("U"), n, e), estimate],
        [rate, f.fraction(f.total([e, f.literal("0.5")]), n)],
    )
    flawless = f.Math("U(n, 0) = n·(1 − CF^(1/n))", r"U(n, 0) = n(1 - \mathrm{CF}^{1/n})", 24)
    sheet.say("choose_pessimistic", flawless=flawless)
