"""Gains under shuffled labels, straight from the definition."""

import numpy as np


def disorder(counts):
    """Rows times entropy in bits, over the last axis."""
    rows = counts.sum(axis=-1)
    return rows * np.log2(np.maximum(rows, 1)) - (counts * np.log2(np.maximum(counts, 1))).sum(-1)


def gains_of(counts, ordered, separate):
    """Axes of `counts`: shuffle, group (the last holds the missing rows), class."""
    whole, groups = counts.sum(axis=1), counts[:, :-1]
    known = groups.sum(axis=1)
    if ordered:
        left = groups.cumsum(axis=1)
        after = (disorder(left) + disorder(known[:, None] - left)).min(axis=1)
    else:
        after = disorder(groups).sum(axis=1)
    before = disorder(whole) - disorder(counts[:, -1]) if separate else disorder(known)
    return (before - after) / whole.sum(axis=1)


def shuffled_gains(classes, sizes, *, ordered, missing=0, separate=False, draws=4000, seed=0):
    random = np.random.default_rng(seed)
    labels = np.repeat(np.arange(len(classes)), np.asarray(classes, dtype=int))
    groups = np.repeat(np.arange(len(sizes) + 1), np.append(sizes, missing).astype(int))
    cells = (len(sizes) + 1) * len(classes)
    batch = min(draws, max(1, 100_000 // max(len(labels), cells)))
    offsets = np.arange(batch)[:, None] * cells + groups * len(classes)
    found = []
    for _ in range(-(-draws // batch)):
        shuffled = random.permuted(np.tile(labels, (batch, 1)), axis=1)
        counts = np.bincount((offsets + shuffled).ravel(), minlength=batch * cells)
        found.append(gains_of(counts.reshape(batch, -1, len(classes)), ordered, separate))
    return np.concatenate(found)[:draws]
