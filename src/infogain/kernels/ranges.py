"""Finding the cells of a block whose keys lie in given ranges."""

from infogain.arrays import Array
from infogain.kernels.jit import Kernel


@Kernel
def find_in_ranges(
    keys: Array, buckets: Array, starts: Array, lows: Array, highs: Array,
    places: Array, owners: Array,
) -> int:  # fmt: skip
    """List those cells' places and ranges, and return how many there are.

    The ranges in bucket b are `starts[b]:starts[b + 1]`, ascending. Of two, the later one holds.
    """
    n_found = 0
    for place in range(keys.size):
        first, stop = starts[buckets[place]], starts[buckets[place] + 1]
        if first == stop:
            continue
        key = keys[place]
        while stop - first > 1:
            middle = (first + stop) // 2
            first, stop = (middle, stop) if lows[middle] <= key else (first, middle)
        if lows[first] <= key <= highs[first]:
            places[n_found], owners[n_found] = place, first
            n_found += 1
    return n_found
