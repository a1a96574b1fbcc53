"""Format 1 of a saved model. Files in it must load, whole, in every later release.

The keys are spelled out here, so that renaming a field of a class cannot change the format.
"""

from types import NoneType
from typing import Any

import numpy as np

from infogain.data.dataset import Summary
from infogain.data.tables import Header
from infogain.files import Convention, ReadOptions
from infogain.limits import MAX_CLASSES
from infogain.tree.features import Feature
from infogain.tree.matching import conventions
from infogain.tree.model import Tree
from infogain.tree.settings import Settings
from infogain.tree.storage.nodes import read_nodes, read_weights, write_nodes
from infogain.tree.storage.values import (
    entries,
    list_of,
    read_value,
    read_values,
    require,
    write_values,
)

FORMAT, VERSION = "infogain-tree", 1

_Types = dict[str, type | tuple[type, ...]]
_NUMBER = (int, float)
_SETTINGS: _Types = {
    "algorithm": str, "criterion": str, "pruning": (str, NoneType), "max_depth": (int, NoneType),
    "min_leaf": _NUMBER, "min_gain": _NUMBER, "ccp_alpha": _NUMBER, "confidence": _NUMBER,
}  # fmt: skip
_TRAINING: _Types = {"rows": int, "unlabelled": int, "weighted": bool, "whole_weights": bool}
_CONVENTION: _Types = dict.fromkeys(("decimal", "date_order", "unit", "separator"), (str, NoneType))


def to_document(tree: Tree) -> dict[str, Any]:
    summary, na = tree.summary, tree.reading.na
    return {
        "format": FORMAT,
        "version": VERSION,
        "target": summary.target,
        "classes": write_values(summary.classes),
        "ties_by_sorted_class": tree.ties_by_sorted_class,
        "settings": {key: _plain(getattr(tree.settings, key)) for key in _SETTINGS},
        "training": {key: _plain(getattr(summary, key)) for key in _TRAINING}
        | {"totals": summary.totals.tolist()},
        "inputs": {"names": list(tree.inputs.names), "named": tree.inputs.named},
        "reading": {"na": None if na is None else list(na), "case": tree.reading.case},
        "conventions": {
            name: {key: getattr(convention, key) for key in _CONVENTION}
            for name, convention in conventions(tree).items()
        },
        "identifiers": list(tree.identifiers),
        "features": [_write_feature(feature) for feature in tree.features],
        "nodes": write_nodes(tree.nodes),
    }


def from_document(document: dict[str, Any]) -> Tree:
    """Raises ValueError or ArithmeticError for anything that `to_document` could not have made."""
    entries(
        document, "the file", format=str, version=int, target=str, classes=dict,
        ties_by_sorted_class=bool, settings=dict, training=dict, inputs=dict, identifiers=list,
        reading=dict, conventions=dict, features=list, nodes=dict,
    )  # fmt: skip
    require(document["version"] == VERSION, f"there is no format version {document['version']}")
    summary = _read_summary(document)
    features = [_read_feature(feature) for feature in document["features"]]
    inputs = entries(document["inputs"], "inputs", names=list, named=bool)
    names = _read_names(inputs["names"], "inputs")
    used = _read_names([f.name for f in features] + document["identifiers"], "features")
    require(set(used) <= set(names), "a feature is not among the inputs")
    return Tree(
        read_nodes(document["nodes"], features, len(summary.classes)),
        features,
        summary,
        Settings(**entries(document["settings"], "settings", **_SETTINGS)),
        Header(names, inputs["named"]),
        document["identifiers"],
        document["ties_by_sorted_class"],
        reading=_read_reading(document["reading"]),
    )


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    return value if isinstance(value, str | int | None) else float(value)


def _read_texts(items: list[Any], what: str) -> list[str]:
    return [read_value(item) for item in list_of(items, what, str)]


def _read_names(items: list[Any], what: str) -> list[str]:
    names = _read_texts(items, what)
    require(len(set(names)) == len(names), f"{what} has a name twice")
    return names


def _read_reading(document: Any) -> ReadOptions:
    na = entries(document, "reading", na=(list, NoneType), case=(str, NoneType))["na"]
    return ReadOptions(
        na=None if na is None else tuple(_read_texts(na, "na")), case=document["case"]
    )


def _read_summary(document: dict[str, Any]) -> Summary:
    classes = read_values(document["classes"], "classes")
    require(0 < len(classes) <= MAX_CLASSES, f"it must have from 1 to {MAX_CLASSES:,} classes")
    training = entries(document["training"], "training", totals=list, **_TRAINING)
    totals = read_weights(training["totals"], "totals", len(classes))
    require(training["rows"] > 0 <= training["unlabelled"], "a number of rows is impossible")
    written = {
        name: Convention(**entries(convention, "a convention", **_CONVENTION))
        for name, convention in document["conventions"].items()
    }
    facts = {key: training[key] for key in _TRAINING}
    return Summary(document["target"], classes, totals, conventions=written, **facts)


def _write_feature(feature: Feature) -> dict[str, Any]:
    lists = {"categories": feature.categories, "cuts": feature.cuts}
    return {"name": feature.name} | {
        key: None if values is None else write_values(values) for key, values in lists.items()
    }


def _read_feature(document: Any) -> Feature:
    entries(document, "a feature", name=str, categories=(dict, NoneType), cuts=(dict, NoneType))
    name = document["name"]
    categories, cuts = (
        None if document[key] is None else read_values(document[key], f"{key} of {name!r:.40}")
        for key in ("categories", "cuts")
    )
    if cuts is not None:
        is_ordered = cuts.dtype.kind in "iMm" or set(map(type, cuts)) <= {int}
        is_valid = categories is None and is_ordered and (cuts[:-1] < cuts[1:]).all()
        require(is_valid, f"the cuts of {name!r:.40} are not ascending dates or whole numbers")
    return Feature(name, categories, cuts)
