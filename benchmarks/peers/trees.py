"""Peers that grow one tree. Each starts from the user's container, as infogain does."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from benchmarks.data import Table


@dataclass(frozen=True)
class Grown:
    """What the checks ask of a peer's tree; nothing here is computed while it is timed."""

    predict: Callable[[Table], np.ndarray]
    model: Any


def scikit_learn(table: Table, depth: int | None) -> Grown:
    model = DecisionTreeClassifier(criterion="entropy", max_depth=depth, random_state=0)
    model.fit(table.X, table.y, sample_weight=table.weights)
    return Grown(lambda new: model.predict(new.X), model)


def ydf_cart(table: Table, depth: int | None) -> Grown:
    import ydf

    columns = table.columns() | {"y": table.y}
    if table.weights is not None:
        columns["weight"] = table.weights
    learner = ydf.CartLearner(
        label="y",
        weights=None if table.weights is None else "weight",
        max_depth=-1 if depth is None else depth + 1,  # YDF counts nodes, not edges
        min_examples=1,
        validation_ratio=0.0,  # no rows held out, no pruning
        num_threads=os.cpu_count(),
        max_vocab_count=-1,  # keep rare categories apart
        min_vocab_frequency=1,
    )
    model = learner.train(columns, verbose=0)
    return Grown(lambda new: model.predict_class(new.columns()).astype(int), model)


def xgboost_exact(table: Table, depth: int) -> Grown:
    """One unregularised tree on the logistic loss, for two classes."""
    import xgboost

    settings = {
        "tree_method": "exact",
        "objective": "binary:logistic",
        "max_depth": depth,
        "base_score": 0.5,
        "eta": 1,
        "lambda": 0,
        "min_child_weight": 0,
    }
    matrix = xgboost.DMatrix(table.X, table.y, weight=table.weights, nthread=-1)
    model = xgboost.train(settings, matrix, num_boost_round=1)
    return Grown(lambda new: model.inplace_predict(new.X) > 0.5, model)


def lightgbm_binned(table: Table, depth: int) -> Grown:
    """One tree on 255 bins a column. Beyond two classes, it can only grow a tree for each."""
    import lightgbm

    settings = {
        "objective": "binary",
        "max_depth": depth,
        "num_leaves": 2**depth,
        "learning_rate": 1,
        "min_data_in_leaf": 1,
        "force_col_wise": True,  # spares it the trial of both layouts
        "num_threads": os.cpu_count(),
        "verbose": -1,
    }
    if table.n_classes > 2:
        settings |= {"objective": "multiclass", "num_class": table.n_classes}
    data = lightgbm.Dataset(table.X, table.y, weight=table.weights)
    model = lightgbm.train(settings, data, num_boost_round=1)

    def predict(new: Table) -> np.ndarray:
        shares = model.predict(new.X)
        return shares > 0.5 if shares.ndim == 1 else shares.argmax(axis=1)

    return Grown(predict, model)


def scikit_learn_root(grown: Grown) -> tuple[int, float]:
    return grown.model.tree_.feature[0], grown.model.tree_.threshold[0]


def ydf_root(grown: Grown) -> tuple[int, float]:
    condition = grown.model.get_tree(0).root.condition
    name = grown.model.data_spec().columns[condition.attribute].name
    return int(name[1:]), condition.threshold


def scikit_learn_leaves(grown: Grown) -> int:
    return grown.model.get_n_leaves()


def ydf_leaves(grown: Grown) -> int:
    return (grown.model.num_nodes() + 1) // 2
