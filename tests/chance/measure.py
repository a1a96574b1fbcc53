"""Compare chance levels with long permutation runs: `python -m tests.chance.measure [ROWS ...]`."""

import sys

import numpy as np

from infogain.chance import Margins, chance_levels
from tests.chance.permutations import shuffled_gains

ROWS = (30, 100, 200, 500, 2000, 10_000, 100_000)
CLASS_SHARES = ([1, 1], [7, 3], [9, 1], [1, 1, 1], [7, 2, 1], [1] * 5, [50, 25, 12, 8, 5])
RARE_CLASS_SHARES = ([98, 2], [92, 3, 2, 2, 1])
THIN_CLASSES = ([20], [100], [10] * 4, [50] * 4, [4000, 20, 20, 20], [4000] + [1] * 10)


def class_totals(rows, shares):
    totals = np.maximum(np.round(rows * np.divide(shares, sum(shares))), 1)
    totals[0] += rows - totals.sum()
    return totals


def noise_columns(rows, random):
    """Pairs of a kind and the margins of a column of that kind."""
    for values in (2, 3, 5, 10, 20, 50):
        for shares in (np.ones(values), 1 / np.arange(1, values + 1)):
            sizes = random.multinomial(rows, shares / shares.sum()).astype(float)
            yield "categorical", Margins(sizes[sizes > 0], ordered=False)
            yield "numeric, 2 to 50 values", Margins(sizes[sizes > 0], ordered=True)
    yield "continuous", Margins(np.ones(rows), ordered=True)
    yield "continuous", Margins(np.ones(rows // 2), ordered=True, missing=rows - rows // 2)
    yield "continuous", Margins(np.append(rows - rows // 3, np.ones(rows // 3)), ordered=True)


def thin_columns(rows, varied):
    """Numeric columns that are missing or zero in all but so many rows."""
    rest, ones = rows - varied, np.ones(varied)
    return [
        Margins(np.append(rest, ones), ordered=True),
        Margins(np.insert(ones, varied // 2, rest), ordered=True),
        Margins(np.array([rest, *(varied * np.array([60, 25, 10, 4, 1]) // 100)], float), True),
        Margins(ones, ordered=True, missing=rest),
        Margins(np.full(20, varied / 20), ordered=True, missing=rest),
        Margins(np.append(rest // 2, ones), ordered=True, missing=rest - rest // 2),
    ]


def agreement(classes, columns, *, draws, separate=False, seed=0):
    """Each column's relative error in the mean, and its share of shuffles with p < 0.05."""
    gains = shuffled_gains(classes, columns, separate=separate, draws=draws, seed=seed)
    errors, rates = [], []
    for column, shuffled in zip(columns, gains, strict=True):
        # A p-value never rises with the gain, so a thousand quantiles give the share.
        quantiles = np.quantile(shuffled, np.arange(0.0005, 1, 0.001), method="inverted_cdf")
        means, p_values = chance_levels(classes, [column] * 1000, quantiles, separate=separate)
        errors.append(means[0] / shuffled.mean() - 1)
        rates.append((p_values < 0.05).mean())
    return np.array(errors), np.array(rates)


def report(rows, mixes):
    draws = 20_000 if rows <= 2000 else 6000 if rows <= 10_000 else 2000
    kinds, errors, rates = [], [], []
    for seed, shares in enumerate(mixes, start=rows):
        names, columns = zip(*noise_columns(rows, np.random.default_rng(seed)), strict=True)
        error, rate = agreement(class_totals(rows, shares), columns, draws=draws, seed=seed)
        kinds.append(names)
        errors.append(100 * error)
        rates.append(100 * rate)
    for kind in dict.fromkeys(kinds[0]):
        error, rate = (np.array(found)[np.array(kinds) == kind] for found in (errors, rates))
        print(
            f"| {rows:,} | {kind} | {error.min():+.1f}% to {error.max():+.1f}% "
            f"| {rate.mean():.1f}% ({rate.min():.1f} to {rate.max():.1f}) |"
        )


def report_thin(rows=10_000):
    columns = [column for n in (100, 300, 1000, 3000) for column in thin_columns(rows, n)]
    for others in THIN_CLASSES:
        classes = np.array([rows - sum(others), *others], float)
        error, rate = (100 * found for found in agreement(classes, columns, draws=40_000))
        print(
            f"| {others} | {error.min():+.1f}% to {error.max():+.1f}% "
            f"| {rate.mean():.1f}% ({rate.min():.1f} to {rate.max():.1f}) |"
        )


if __name__ == "__main__":
    for title, mixes in (("Usual classes", CLASS_SHARES), ("Rare classes", RARE_CLASS_SHARES)):
        print(f"\n{title}\n| Rows | Columns | Error of the mean | p < 0.05 |\n|---|---|---|---|")
        for rows in map(int, sys.argv[1:] or ROWS):
            report(rows, mixes)
    print("\nThin columns\n| Other classes | Error of the mean | p < 0.05 |\n|---|---|---|")
    report_thin()
