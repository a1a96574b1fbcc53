"""Loops that turn cells into keys, codes and counts."""

import numpy as np

from infogain.arrays import Array
from infogain.kernels.jit import Kernel, inline
from infogain.kernels.sweep import row_weight

MISSING_KEY = -(2**63)  # also NumPy's NaT
LARGEST_KEY = 2**63 - 1
_INFINITY = 0x7FF0 << 48


@Kernel
def float_keys(bits: Array, keys: Array) -> None:
    """Keys for float64 values seen as int64. Both zeros get the key 0."""
    for i in range(bits.size):
        magnitude = bits[i] & LARGEST_KEY
        key = magnitude if bits[i] >= 0 else -magnitude
        keys[i] = MISSING_KEY if magnitude > _INFINITY else key


@inline
def _same(words: Array, first: int, second: int) -> bool:
    # The first word stands apart here and below: most rows have only one, and need no loop.
    differs = words[first, 0] != words[second, 0]
    for j in range(1, words.shape[1]):
        differs |= words[first, j] != words[second, j]
    return not differs


@inline
def _stirred(digest: int, word: int) -> int:
    digest = ((digest + word + (word >> 32) * 0x9E3779B) & 0xFFFFFFFF) * 0x5BD1E995
    return (digest ^ (digest >> 29)) & 0xFFFFFFFF


@Kernel
def factorize(words: Array, slots: Array, codes: Array, first_rows: Array) -> int:
    """Number the distinct rows of int64 `words` as they appear, and return how many there are.

    `slots` is a zeroed hash table whose size is a power of two. If it gets half full: −1.
    """
    mask, n_codes = slots.size - 1, 0
    for row in range(len(words)):
        digest = _stirred(0, int(words[row, 0]))
        for j in range(1, words.shape[1]):
            digest = _stirred(digest, int(words[row, j]))
        slot = digest & mask
        code = slots[np.uintp(slot)]
        while code and not _same(words, row, first_rows[np.uintp(code - 1)]):
            slot = (slot + 1) & mask
            code = slots[np.uintp(slot)]
        if not code:
            if 2 * n_codes >= slots.size:
                return -1
            first_rows[n_codes] = row
            n_codes += 1
            code = slots[slot] = n_codes
        codes[row] = code - 1
    return n_codes


@Kernel
def codes_as_they_appear(codes: Array, seen: Array, order: Array) -> int:
    """List in `order` the codes that occur, earliest first, and return how many there are."""
    n_seen = 0
    for code in codes:
        if code >= 0 and not seen[code]:
            seen[code] = True
            order[n_seen] = code
            n_seen += 1
            if n_seen == seen.size:
                break
    return n_seen


@Kernel
def count_codes(codes: Array, labels: Array, weights: Array, counts: Array) -> None:
    """Add each row to `counts[code + 1]`, so that missing values, code −1, come first."""
    for row in range(codes.size):
        counts[np.uintp(int(codes[row]) + 1), labels[row]] += row_weight(weights, row)
