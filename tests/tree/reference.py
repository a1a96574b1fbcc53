"""A plain grower that follows the textbooks' pseudocode (Zhou, figure 4.2; Quinlan, 1993).

A row is (cells, label, weight). A node is {"counts", and if it has a test "feature", "test",
"children"}; a test is a threshold, a set of categories, or None for a branch for each category.
"""

import math
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist, fmean

from tests.reference import TIE, every_cut, first_best, group, measures, split_known, weight

EPSILON = 1e-6


def branch_of(cell, test):
    if test is None:
        return cell
    return int(cell not in test if isinstance(test, set) else cell > test)


def errors(counts):
    return sum(counts.values()) - max(counts.values())


def leaves(node):
    children = node.get("children", {}).values()
    return [leaf for child in children for leaf in leaves(child)] or [node]


@dataclass
class Grower:
    table: list
    algorithm: str
    criterion: str
    min_leaf: float
    max_depth: float = math.inf

    def __post_init__(self):
        self.quinlan = self.algorithm == "c4.5"
        self.least = self.min_leaf if self.quinlan or self.min_leaf > 1 else 0
        self.fall = "gini_gain" if self.criterion == "gini" else "gain"

    def grow(self, rows, depth=0):
        node = self.leaf(rows)
        if depth >= self.max_depth or errors(node["counts"]) <= EPSILON * self.quinlan:
            return node
        offers = [
            offer | {"feature": f} for f in self.table[0][0] if (offer := self.offer(rows, f))
        ]
        if best := self.choose(offers):
            node |= {"feature": best["feature"], "test": best["test"]}
            node["children"] = {
                b: self.grow(part, depth + 1) for b, part in self.route(rows, node).items()
            }
        return node

    def leaf(self, rows):
        return {"counts": {part[0][1]: weight(part) for part in group(rows, lambda row: row[1])}}

    def values(self, feature):
        return {cells[feature] for cells, _, _ in self.table} - {None}

    def offer(self, rows, feature):
        column = [(cells[feature], label, w) for cells, label, w in rows]
        known, unknown = split_known(column)
        if not known or not isinstance(known[0][0], str):
            return self.offer_cut(column, feature)
        values = sorted({row[0] for row in known})
        tests = [None]
        if self.algorithm == "cart":
            tests = [set(c) for size in range(1, len(values)) for c in combinations(values, size)]
        options = []
        for test in tests:
            branches = group(known, lambda row, test=test: branch_of(row[0], test))
            if sum(weight(rows) >= self.least - EPSILON for rows in branches) >= 2:
                options.append(measures(branches, unknown, "discount") | {"test": test})
        return options and first_best(options, self.fall)

    def offer_cut(self, column, feature):
        known, least = split_known(column)[0], self.least
        if self.quinlan:
            wanted = 0.1 * weight(known) / len({row[1] for row in self.table})
            least = least if wanted <= least else min(wanted, 25)
        cuts = []
        for cut in every_cut(column):
            middle = sum(cut["neighbours"]) / 2
            if min(map(weight, group(known, lambda row, t=middle: row[0] <= t))) >= least - EPSILON:
                cuts.append(cut | {"test": middle})
        if not self.quinlan:
            return cuts and first_best(cuts, self.fall)
        if not (best := scan(cuts, "gain")):
            return None
        gain = best["gain"] - math.log2(len(cuts)) / weight(column)
        lowered = max(value for value in self.values(feature) if value <= best["test"])
        return gain > EPSILON and {
            "gain": gain,
            "gain_ratio": gain / best["split_information"],
            "test": lowered,
        }

    def choose(self, offers):
        score = "gain_ratio" if self.criterion == "gain_ratio" else self.fall
        if not self.quinlan or not offers:
            return offers and first_best(offers, score)
        average = fmean(offer["gain"] for offer in offers)
        return scan([offer for offer in offers if offer["gain"] >= average - 1e-3], score)

    def route(self, rows, node):
        feature = node["feature"]
        known, parts = [row for row in rows if row[0][feature] is not None], {}
        for row in known:
            parts.setdefault(branch_of(row[0][feature], node["test"]), []).append(row)
        for part in parts.values():
            if (share := weight(part) / weight(known)) > EPSILON * self.quinlan:
                part += [
                    (cells, label, w * share) for cells, label, w in rows if cells[feature] is None
                ]
        return parts

    def collapse(self, node):
        if sum(errors(leaf["counts"]) for leaf in leaves(node)) >= errors(node["counts"]) - 1e-3:
            return {"counts": node["counts"]}
        return node | {
            "children": {b: self.collapse(child) for b, child in node["children"].items()}
        }

    def refill(self, node, rows, finish=lambda node, rows: node):
        """The node's tests with these rows' counts, each inner node passed through `finish`."""
        if "children" not in node:
            return self.leaf(rows)
        parts = self.route(rows, node).items()
        children = {b: self.refill(node["children"].get(b, {}), part, finish) for b, part in parts}
        return finish(node | self.leaf(rows) | {"children": children}, rows)

    def prune(self, node, rows):
        """Judge a node whose children are pruned."""
        order = sorted(node["children"], key=self.first_row(node))
        heaviest = max(
            reversed(order), key=lambda b: round(sum(node["children"][b]["counts"].values()), 6)
        )
        raised = self.refill(node["children"][heaviest], rows)
        if estimate(self.leaf(rows)) <= min(estimate(node), estimate(raised)) + 0.1 + EPSILON:
            return self.leaf(rows)
        if estimate(raised) <= estimate(node) + 0.1 + EPSILON:
            return self.refill(raised, rows, self.prune)
        return node

    def first_row(self, node):
        cells = [row[0][node["feature"]] for row in self.table]
        return cells.index if node["test"] is None else int


def scan(options, name):
    leader = None
    for option in options:
        if option[name] > (leader[name] if leader else 0) + EPSILON + TIE:
            leader = option
    return leader


def estimate(node):
    return sum(
        upper_limit(sum(leaf["counts"].values()), errors(leaf["counts"])) for leaf in leaves(node)
    )


def upper_limit(n, e):
    if e == 0:
        return n * (1 - 0.25 ** (1 / n))
    if e < 1:
        return (1 - e) * upper_limit(n, 0) + e * upper_limit(n, 1)
    if e + 0.5 >= n:
        return max(n, e)
    f, z = (e + 0.5) / n, NormalDist().inv_cdf(0.75)
    return (
        n
        * (f + z * z / (2 * n) + z * math.sqrt(f * (1 - f) / n + z * z / (4 * n * n)))
        / (1 + z * z / n)
    )
