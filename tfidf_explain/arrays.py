"""Moves data between Python, NumPy and Arrow through raw buffers.

`pyarrow.array`, `pyarrow.scalar` and `Array.to_numpy` import pandas where it is installed, which
costs more than a whole small diagnosis. Nothing on a command's usual path may call them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt
import pyarrow as pa

Ints: TypeAlias = npt.NDArray[np.signedinteger[Any]]
Floats: TypeAlias = npt.NDArray[np.floating[Any]]
Mask: TypeAlias = npt.NDArray[np.bool_]
Strings: TypeAlias = Any  # a pyarrow.LargeStringArray without nulls

HUGE_VOCABULARY = 1_200_000
"""From this many terms, as with n-grams, memory is spared at some cost in time."""
_HASHED_AT_ONCE = 500_000


def offsets_of(lengths: npt.NDArray[Any]) -> Ints:
    """Where each run starts, and last where the final one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def rows_of(offsets: Ints) -> Ints:
    """For each item, the run that it is in."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def rows_at(items: Ints, offsets: Ints) -> Ints:
    """The same, for these items alone."""
    return np.searchsorted(offsets, items, side="right") - 1


def rows_with(items: Mask, offsets: Ints) -> Ints:
    """The runs that have a true item. Quickest where few are true."""
    return np.flatnonzero(np.diff(np.searchsorted(np.flatnonzero(items), offsets)))


def count_runs(counts: npt.NDArray[Any], offsets: Ints) -> Ints:
    """The exact sum of each run of integers or booleans."""
    return np.diff(offsets_of(counts)[offsets])


def cell_keys(rows: Ints, columns: Ints) -> Ints:
    """One number for each cell, which sorts by row and then by column."""
    return rows.astype(np.int64) << 32 | columns


def order_within_rows(keys: Ints, offsets: Ints) -> Ints:
    """The order that sorts cell keys which are already grouped by row."""
    place_bits = int(np.diff(offsets).max(initial=0)).bit_length()
    if len(offsets).bit_length() + place_bits > 31:
        return np.argsort(keys)
    # Sorting values is several times faster than sorting indexes, so each key carries its place.
    starts = np.repeat(offsets[:-1], np.diff(offsets))
    packed = keys << place_bits | (np.arange(len(keys)) - starts)
    packed.sort()
    order: Ints = (packed & ((1 << place_bits) - 1)) + starts
    return order


def reduce_runs(combine: np.ufunc, values: npt.NDArray[Any], offsets: Ints) -> Floats:
    """One float64 for each run, and 0 for an empty one."""
    filled = np.flatnonzero(np.diff(offsets))
    result = np.zeros(len(offsets) - 1)
    result[filled] = combine.reduceat(values, offsets[filled], dtype=np.float64)
    return result


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start .. start + length`, joined end to end."""
    offsets = offsets_of(lengths)
    joined = np.repeat(starts - offsets[:-1], lengths)
    joined += np.arange(offsets[-1])
    return joined


def selection(is_kept: Mask) -> Mask | slice:
    """An index that picks the same items as the mask, and makes no copy if that is all of them."""
    return slice(None) if is_kept.all() else is_kept


def strings_from(data: Any, offsets: Ints) -> Strings:
    """Strings over UTF-8 bytes that are already laid end to end. Nothing is validated."""
    return pa.LargeStringArray.from_buffers(
        len(offsets) - 1, pa.py_buffer(np.ascontiguousarray(offsets, np.int64)), pa.py_buffer(data)
    )


def strings(items: Sequence[str]) -> Strings:
    """Raises UnicodeEncodeError on a lone surrogate, and TypeError on an item that is not text."""
    if all(map(str.isascii, items)):
        data, sizes = "".join(items).encode(), map(len, items)
    else:
        encoded = list(map(str.encode, items))
        data, sizes = b"".join(encoded), map(len, encoded)
    return strings_from(data, offsets_of(np.fromiter(sizes, np.int64, len(items))))


def offsets_in(array: Any) -> Ints:
    """The offsets of an Arrow array of strings or of lists."""
    large = pa.types.is_large_string(array.type) or pa.types.is_large_list(array.type)
    if not len(array):
        return np.zeros(1, np.int64)
    offsets = np.frombuffer(array.buffers()[1], np.uint8)
    width = 8 if large else 4
    start = array.offset * width
    return offsets[start : start + (len(array) + 1) * width].view(f"i{width}")


def byte_lengths(array: Strings) -> Ints:
    """Each string's length in UTF-8 bytes."""
    return np.diff(offsets_in(array))


def bytes_in(array: Strings) -> npt.NDArray[np.uint8]:
    """The UTF-8 bytes of all the strings, end to end."""
    offsets = offsets_in(array)
    data = array.buffers()[2]
    return np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]]


def to_numpy(array: Any) -> npt.NDArray[Any]:
    """An Arrow array of integers or booleans. A null integer becomes -1."""
    size, start = len(array), array.offset

    def bits(buffer: Any) -> Mask:
        packed = np.frombuffer(buffer or b"", np.uint8)
        return np.unpackbits(packed, bitorder="little")[start : start + size].view(np.bool_)

    validity, data = array.buffers()
    if pa.types.is_boolean(array.type):
        return bits(data)
    values = np.frombuffer(data or b"", f"i{array.type.bit_width // 8}", size + start)[start:]
    return np.where(bits(validity), values, -1) if array.null_count else values


def to_arrow(values: Ints) -> Any:
    """An Arrow array over 32-bit or 64-bit integers."""
    kind = pa.int32() if values.itemsize == 4 else pa.int64()
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(kind, len(values), [None, buffer])


def take(array: Strings, indices: Ints) -> Strings:
    """The strings at these indexes."""
    return array.take(to_arrow(indices))


def encode(array: Strings) -> tuple[Strings, Ints]:
    """The distinct strings in order of first appearance, and each string's index among them."""
    encoded = array.dictionary_encode()
    return encoded.dictionary, to_numpy(encoded.indices)


def find(wanted: Strings, among: Strings) -> Ints:
    """The index of each wanted string among distinct ones, or -1."""
    import pyarrow.compute as pc

    if len(among) >= _HASHED_AT_ONCE and len(wanted) * 32 >= len(among):
        found = np.empty(len(wanted), np.int32)
        for ours, theirs in zip(_by_length(wanted), _by_length(among), strict=True):
            own = pc.index_in(take(wanted, ours), value_set=take(among, theirs))
            found[ours] = np.append(theirs, -1)[to_numpy(own)]
        return found
    if len(wanted) * 4 >= len(among):
        return to_numpy(pc.index_in(wanted, value_set=among))
    # The value set is the side that gets hashed, so it should be the small one.
    distinct, back = encode(wanted)
    hits = to_numpy(pc.index_in(among, value_set=distinct))
    found = np.full(len(distinct), -1, np.int32)
    places = np.flatnonzero(hits >= 0)
    found[hits[places]] = places
    return found[back]


def concat(parts: Sequence[Strings]) -> Strings:
    """The strings of all parts, end to end."""
    return pa.concat_arrays(list(parts)) if parts else strings([])


def unite(parts: Sequence[Strings]) -> tuple[Strings, list[Ints]]:
    """The distinct strings of all parts, and for each part its strings' indexes among them."""
    joined = concat(parts)
    distinct, indices = (encode if len(joined) < _HASHED_AT_ONCE else _encode_by_length)(joined)
    return distinct, np.split(indices, np.cumsum([len(part) for part in parts[:-1]], dtype=int))


def _by_length(array: Strings) -> Iterator[Ints]:
    """Indexes in groups that keep equal strings together. One hash table for millions of strings
    would dwarf them, and be slower than a small one for each group."""
    kinds = byte_lengths(array).astype(np.uint8) % 16
    return (np.flatnonzero(kinds == kind) for kind in range(16))


def _encode_by_length(array: Strings) -> tuple[Strings, Ints]:
    first = np.empty(len(array), np.int32)
    for places in _by_length(array):
        _, ids = encode(take(array, places))
        first[places] = places[np.diff(np.maximum.accumulate(ids), prepend=-1) > 0][ids]
    is_first = first == np.arange(len(array), dtype=np.int32)
    return take(array, np.flatnonzero(is_first)), (np.cumsum(is_first, dtype=np.int32) - 1)[first]


def release_memory() -> None:
    """Hands freed memory back to the system. Arrow's and NumPy's allocators each hoard it."""
    pa.default_memory_pool().release_unused()
    pa.system_memory_pool().release_unused()


def sort_order(array: Strings) -> Ints:
    """By UTF-8 bytes, which is also Python's order of strings."""
    import pyarrow.compute as pc

    return to_numpy(pc.sort_indices(array))
