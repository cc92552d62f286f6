"""Numbers as text: their values, and how exact their digits make them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from tfidf_explain.arrays import Floats, Ints, Mask, Strings, encode, strings, take, to_numpy
from tfidf_explain.errors import InputError
from tfidf_explain.read.numerals import NUMERAL
from tfidf_explain.read.source import excerpt

_ABSENT = "|na|n/a|<na>|null|none|-|\\."
_MACHINE_DIGITS = 6
"""Nobody types this many digits for one value and rounds the next."""
_FLOAT32_DIGITS = (8, 9)
_FLOAT32_SAMPLE = 200


@dataclass(frozen=True)
class Printed:
    values: Floats
    decimals: Ints
    """The place of each last digit: 3 for 0.755, 0 for 3, and 8 for 1.25e-06."""

    def __getitem__(self, which: Mask | Ints) -> Printed:
        return Printed(self.values[which], self.decimals[which])

    @staticmethod
    def joined(parts: Sequence[Printed]) -> Printed:
        return Printed(
            np.concatenate([np.empty(0), *(part.values for part in parts)]),
            np.concatenate([np.empty(0, np.int64), *(part.decimals for part in parts)]),
        )


def parse_numbers(texts: Strings, place: Callable[[int], str], absent: bool = False) -> Printed:
    """`place` names where a text stands. With `absent`, an empty cell or NA is a zero."""
    distinct, back = encode(texts)
    plain = pc.ascii_lower(pc.utf8_trim_whitespace(distinct))
    for written, usual in (("−", "-"), (",", ".")):
        plain = pc.replace_substring(plain, written, usual)
    if absent:
        plain = pc.replace_substring_regex(plain, f"^(?:{_ABSENT})$", "0", max_replacements=1)
    valid = to_numpy(pc.match_substring_regex(plain, f"^{NUMERAL}$"))
    if not valid.all():
        first = int(np.flatnonzero(~valid[back])[0])
        raise InputError(
            f"{place(first)}: {excerpt(texts[first].as_py())} is not a number.",
            "write numbers as 0.755, 0,755 or 7.55e-01, with no thousands separator",
        )
    numbers = pc.utf8_ltrim(plain, "+").cast("float64")
    values = np.frombuffer(numbers.buffers()[1] or b"", np.float64, len(numbers))
    point, mark = (to_numpy(pc.find_substring(plain, sign)) for sign in ".e")
    digits_end = np.where(mark < 0, to_numpy(pc.binary_length(plain)), mark)
    decimals = np.where(point < 0, 0, digits_end - point - 1)
    scaled = np.flatnonzero(mark >= 0)
    exponents = pc.replace_substring_regex(take(plain, scaled), r".*e\+?", "")
    decimals[scaled] -= to_numpy(exponents.cast("int64"))
    return Printed(values, np.clip(decimals, -300, 300))[back]


def parse_number_list(texts: Sequence[str], place: str) -> Printed:
    return parse_numbers(strings(texts), lambda _: place)


def units_of(printed: Printed) -> Floats:
    """One in the last digit that the writer would have printed, had it kept trailing zeros.

    A writer rounds to so many decimals, or to so many significant digits. The longest values show
    how many, but not which of the two, so each value gets the coarser unit.
    """
    values, decimals = printed.values, printed.decimals
    units = 10.0**-decimals
    telling = np.isfinite(values) & (values != 0)
    if not telling.any():
        return np.where(np.isfinite(values), units, 0)
    sizes = np.abs(values[telling])
    leading = np.floor(np.log10(sizes)).astype(np.int64) + 1
    digits = leading + decimals[telling]
    places = np.minimum(decimals[telling].max(), digits.max() - leading)
    if digits.max() >= _MACHINE_DIGITS or _evenly_rounded(sizes, decimals[telling] == places):
        units[telling] = 10.0**-places
        units[values == 0] = 10.0 ** -decimals[telling].max()
    single = digits.max() in _FLOAT32_DIGITS and _prints_as_float32(sizes[:_FLOAT32_SAMPLE])
    # The shortest digits that identify a float can be further from it than their last place.
    units[telling] = np.maximum(units[telling], sizes * 2.0 ** (-23 if single else -52))
    return np.where(np.isfinite(values), units, 0)


def _evenly_rounded(sizes: Floats, full_length: Mask) -> bool:
    """Whether most values have all their digits. Those copied by hand may each have their own."""
    return len(np.unique(sizes[full_length])) * 2 > len(np.unique(sizes[sizes % 1 != 0]))


def _prints_as_float32(sizes: Floats) -> bool:
    return all(size < 1e38 and float(str(np.float32(size))) == size for size in sizes)
