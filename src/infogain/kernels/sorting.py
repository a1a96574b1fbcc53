"""Sorting and searching inside kernels, and the loops around NumPy's sort."""

import numpy as np

from infogain.arrays import Array
from infogain.kernels.counting import LARGEST_KEY, MISSING_KEY
from infogain.kernels.jit import Kernel, helper, inline

_LONGEST_SHORT_LIST = 2000


@helper
def sort_by(items: Array, keys: Array) -> None:
    """Sort by `keys[item]`, then by item: Shell's method, for lists that are usually short."""
    gap = 1
    while gap < items.size // 3:
        gap = 3 * gap + 1
    while gap:
        for start in range(gap, items.size):
            item, place = items[start], start
            while place >= gap and (keys[items[place - gap]], items[place - gap]) > (
                keys[item],
                item,
            ):
                items[place] = items[place - gap]
                place -= gap
            items[place] = item
        gap //= 3


@inline
def find_code(ascending: Array, start: int, stop: int, code: int) -> int:
    """Where the code is in `ascending[start:stop]`, or −1."""
    if start + code < stop and ascending[start + code] == code:
        return start + code
    low, high = start, stop
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if ascending[middle] < code else (low, middle)
    return low if low < stop and ascending[low] == code else -1


@Kernel
def pack(keys: Array, row_bits: int, packed: Array) -> bool:
    """Put each key's leading bits above its row number, and say whether bits were lost."""
    low, high = LARGEST_KEY, MISSING_KEY
    for i in range(keys.size):
        low = min(low, LARGEST_KEY if keys[i] == MISSING_KEY else int(keys[i]))
        high = max(high, int(keys[i]))
    shift = 0
    while ((high >> 1) - (low >> 1)) >> shift >= 1 << (61 - row_bits):
        shift += 1
    for row in range(keys.size):
        key = int(keys[row])
        lead = 0 if key == MISSING_KEY else (key >> shift) - (low >> shift) + 1
        packed[row] = (lead << row_bits) | row
    return shift > 0


@Kernel
def unpack(packed: Array, row_bits: int, order: Array) -> int:
    """List the rows of sorted `packed`, and count the runs whose leading bits are the same."""
    n_runs = 1
    for i in range(packed.size):
        order[i] = packed[i] & ((1 << row_bits) - 1)
    for i in range(1, packed.size):
        n_runs += int(packed[i] >> row_bits != packed[i - 1] >> row_bits)
    return n_runs


@Kernel
def sort_runs(packed: Array, row_bits: int, keys: Array, order: Array) -> bool:
    """Sort the rows whose leading bits are the same. False if too many need it at once."""
    start = 0
    while start < packed.size:
        lead, stop, mixed = packed[start] >> row_bits, start + 1, False
        while stop < packed.size and packed[stop] >> row_bits == lead:
            mixed |= lead > 0 and keys[order[stop]] != keys[order[start]]
            stop += 1
        if mixed:
            if stop - start > _LONGEST_SHORT_LIST:
                return False
            sort_by(order[start:stop], keys)
        start = stop
    return True


@Kernel
def rank_rows(packed: Array, row_bits: int, keys: Array, order: Array, ranks: Array) -> int:
    """Rank by leading bits, then by `keys` unless it is empty. Returns the number of ranks."""
    rank, previous = -1, 0
    for i in range(packed.size):
        lead = packed[i] >> row_bits
        is_new = lead != previous
        if keys.size and not is_new and lead:
            is_new = keys[order[i]] != keys[order[i - 1]]
        rank, previous = rank + int(is_new), lead
        ranks[order[i]] = rank
    return rank + 1


@Kernel
def ranks_are_exact(keys: Array, ranks: Array, examples: Array) -> bool:
    """Whether the rows of each rank have one key. `examples` starts as all `MISSING_KEY`."""
    for row in range(keys.size):
        place = np.uintp(ranks[row] + 1)
        if examples[place] != keys[row]:
            if examples[place] != MISSING_KEY:
                return False
            examples[place] = keys[row]
    return True
