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


@helper
def _rank_rows(packed: Array, keys: Array, row_bits: int, order: Array, ranks: Array) -> int:
    """Rank by the leading bits and, where those tie, by `keys` unless it is empty."""
    rank, previous = -1, 0
    for i in range(packed.size):
        lead = packed[i] >> row_bits
        is_new = lead != previous
        if keys.size and not is_new and lead:
            is_new = keys[order[i]] != keys[order[i - 1]]
        rank, previous = rank + int(is_new), lead
        ranks[order[i]] = rank
    return rank


@inline
def _ranks_are_exact(keys: Array, ranks: Array, examples: Array) -> bool:
    """Whether rows of one rank have one key. In row order, which is quick if ranks are few."""
    for rank in range(examples.size):
        examples[rank] = MISSING_KEY
    for row in range(keys.size):
        if examples[ranks[row] + 1] != keys[row]:
            if examples[ranks[row] + 1] != MISSING_KEY:
                return False
            examples[ranks[row] + 1] = keys[row]
    return True


@inline
def _sort_runs(packed: Array, keys: Array, row_bits: int, order: Array) -> None:
    """Sort the rows whose leading bits tie."""
    start = 0
    while start < packed.size:
        lead, stop, mixed = packed[start] >> row_bits, start + 1, False
        while stop < packed.size and packed[stop] >> row_bits == lead:
            mixed |= lead > 0 and keys[order[stop]] != keys[order[start]]
            stop += 1
        if mixed:
            sort_by(order[start:stop], keys)
        start = stop


@Kernel
def unpack(
    packed: Array, keys: Array, row_bits: int, lossy: bool, examples: Array, order: Array,
    ranks: Array,
) -> int:  # fmt: skip
    """From sorted `packed`: the rows in order, missing first, and their ranks. Returns the last."""
    mask, n_runs = (1 << row_bits) - 1, 0
    for i in range(packed.size):
        order[i] = packed[i] & mask
        n_runs += int(i == 0 or packed[i] >> row_bits != packed[i - 1] >> row_bits)
    if not lossy or n_runs < examples.size:
        top = _rank_rows(packed, keys[:0], row_bits, order, ranks)
        if not lossy or _ranks_are_exact(keys, ranks, examples[: top + 2]):
            return top
    _sort_runs(packed, keys, row_bits, order)
    return _rank_rows(packed, keys, row_bits, order, ranks)
