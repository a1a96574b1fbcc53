"""Sorting a column's rows. NumPy sorts bare integers three times faster than it finds an order."""

from infogain.arrays import Array
from infogain.kernels.counting import LARGEST_KEY, MISSING_KEY
from infogain.kernels.jit import Kernel, helper, inline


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
def unpack(
    packed: Array, keys: Array, row_bits: int, lossy: bool, order: Array, ranks: Array
) -> None:
    """From sorted `packed`: the rows in order, missing values first, and each row's rank."""
    mask, start, rank = (1 << row_bits) - 1, 0, -1
    while start < packed.size:
        lead, first = packed[start] >> row_bits, packed[start] & mask
        rank += int(lead > 0)
        order[start], ranks[first] = first, rank
        stop, mixed = start + 1, False
        while stop < packed.size and packed[stop] >> row_bits == lead:
            row = packed[stop] & mask
            order[stop], ranks[row] = row, rank
            if lossy:
                mixed |= keys[row] != keys[first]
            stop += 1
        if mixed:
            sort_by(order[start:stop], keys)
            for i in range(start, stop):
                rank += int(i > start and keys[order[i]] != keys[order[i - 1]])
                ranks[order[i]] = rank
        start = stop
