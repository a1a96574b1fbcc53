"""The formulas and the hot loops: plain functions over arrays, compiled when that pays.

Words used throughout:

key      an int64 that sorts as the value does; `MISSING_KEY` where there is none
counts   the weight of each class among some rows
cost     the rows' weight times their impurity, summed over the branches; gain is a fall in cost
bucket   a run of neighbouring values
prefix   row b holds the counts of all the buckets before b

Kernels allocate nothing, and an empty `weights` means that every row weighs 1. They also run
uncompiled, so arithmetic on a narrow integer from an array needs `int()` first.
"""
