"""Finding the cells of a block whose keys lie in given ranges."""

from infogain.arrays import Array
from infogain.kernels.jit import Kernel


@Kernel
def find_in_ranges(
    keys: Array, buckets: Array, starts: Array, n_buckets: int, lows: Array, highs: Array,
    places: Array, owners: Array,
) -> int:  # fmt: skip
    """List the flat places and the ranges of those `keys[column, row]`, and return how many.

    The ranges in a column's bucket are `starts[b]:starts[b + 1]`, ascending, where b runs on from
    one column to the next. Of two, the later one holds.
    """
    n_found, n_rows = 0, keys.shape[1]
    for column in range(len(keys)):
        own_keys, own_buckets = keys[column], buckets[column]
        firsts, stops = starts[column * n_buckets :], starts[column * n_buckets + 1 :]
        for row in range(n_rows):
            first, stop = int(firsts[own_buckets[row]]), int(stops[own_buckets[row]])
            if first == stop:
                continue
            key, n_left = own_keys[row], stop - first
            while n_left > 1:
                half = n_left >> 1
                first, n_left = first + half * int(lows[first + half] <= key), n_left - half
            if lows[first] <= key <= highs[first]:
                places[n_found], owners[n_found] = column * n_rows + row, first
                n_found += 1
    return n_found
