"""Accuracy and the confusion matrix, as text."""

from infogain.render.catalogue import Catalogue
from infogain.render.grids import Grid
from infogain.render.trees.wording import category_text
from infogain.render.values import count_text, percent
from infogain.tree.evaluation import Evaluation

_MOST_CLASSES_SHOWN = 30


def evaluation_text(evaluation: Evaluation, lang: str | None) -> str:
    say = Catalogue("tree", lang)
    if not evaluation.pairs:
        return say("no_labels") + "\n"
    line = say("cross_validated", folds=len(evaluation.folds)) if evaluation.folds else ""
    line += say(
        "accuracy",
        accuracy=percent(evaluation.accuracy),
        correct=count_text(evaluation.correct),
        total=count_text(evaluation.total),
    )
    if len(evaluation.classes) > _MOST_CLASSES_SHOWN:
        return f"{line}\n{say('confusion_left_out', count=len(evaluation.classes))}\n"
    names = [category_text(name) for name in evaluation.classes]
    actual = zip([*names, say("unknown_class")], evaluation.confusion, strict=False)
    rows = [[name, *map(count_text, counts)] for name, counts in actual]
    grid = Grid([say("confusion_corner"), *names], rows, "l" + "r" * len(names))
    return f"{line}\n\n{grid.text()}\n"
