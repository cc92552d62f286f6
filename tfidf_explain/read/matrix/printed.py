"""Numbers as text: their values, and how exact their digits make them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from tfidf_explain.arrays import (
    Floats,
    Ints,
    Mask,
    Strings,
    byte_lengths,
    bytes_in,
    encode,
    offsets_in,
    rows_at,
    selection,
    strings,
    take,
    to_numpy,
)
from tfidf_explain.errors import InputError
from tfidf_explain.read.numerals import NUMERAL
from tfidf_explain.read.source import excerpt

_BLANK = "^(?:|na|n/a|<na>|null|none)$"
_MOST_DECIMALS = 300
_UNITS = 10.0 ** -np.arange(-_MOST_DECIMALS, _MOST_DECIMALS + 1)
_MACHINE_DIGITS = 6
"""Nobody types this many digits for one value and rounds the next."""
_FLOAT32_DIGITS = (8, 9)
_FLOAT32_SAMPLE = 200


@dataclass(frozen=True)
class Printed:
    """Numbers that were read from text."""

    values: Floats
    decimals: Ints
    """The place of each last digit: 3 for 0.755, 0 for 3, and 8 for 1.25e-06."""
    blank: Mask
    """Which cells were empty or NA. Their value is NaN."""

    def __getitem__(self, which: Mask | Ints) -> Printed:
        return Printed(self.values[which], self.decimals[which], self.blank[which])

    @staticmethod
    def joined(parts: Sequence[Printed]) -> Printed:
        """The numbers of one part or more, end to end."""
        return Printed(
            *map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True))
        )

    def with_nan_as_blank(self) -> Printed:
        """The same numbers, from a writer that prints NaN where a cell is empty."""
        return Printed(self.values, self.decimals, np.isnan(self.values))


def parse_numbers(texts: Strings, place: Callable[[int], str], absent: bool = False) -> Printed:
    """Stops at a text that is no number, at the `place` of its index. `absent` allows blanks."""
    # Most are digits and a point, which Arrow converts as they are.
    offsets, codes = offsets_in(texts), bytes_in(texts)
    is_odd = offsets[1:] == offsets[:-1]
    is_odd[rows_at(np.flatnonzero(codes - ord("-") > 12) + offsets[0], offsets)] = True
    odd = np.flatnonzero(is_odd)
    usual = take(texts, np.flatnonzero(~is_odd)) if len(odd) else texts
    try:
        values = _floats(usual)
    except ValueError:
        return _parse_any(texts, place, absent)
    point = to_numpy(pc.find_substring(usual, "."))
    decimals = np.where(point < 0, 0, np.minimum(byte_lengths(usual) - point - 1, _MOST_DECIMALS))
    plain = Printed(values, decimals.astype(np.int16), np.zeros(len(values), bool))
    if not len(odd):
        return plain
    others = _parse_any(take(texts, odd), lambda index: place(int(odd[index])), absent)
    order = np.where(is_odd, np.cumsum(is_odd) + len(values), np.cumsum(~is_odd)) - 1
    return Printed.joined([plain, others])[order]


def _parse_any(texts: Strings, place: Callable[[int], str], absent: bool) -> Printed:
    distinct, back = encode(texts)
    plain = pc.ascii_lower(pc.utf8_trim_whitespace(distinct))
    for written, usual in (("−", "-"), (",", ".")):
        plain = pc.replace_substring(plain, written, usual)
    blank = to_numpy(pc.match_substring_regex(plain, _BLANK)) & absent
    for written, usual in ((_BLANK, "nan"), ("^[-.]$", "0")) if absent else ():
        plain = pc.replace_substring_regex(plain, written, usual, max_replacements=1)
    valid = to_numpy(pc.match_substring_regex(plain, f"^{NUMERAL}$"))
    if not valid.all():
        first = int(np.flatnonzero(~valid[back])[0])
        raise InputError(
            f"{place(first)}: {excerpt(texts[first].as_py())} is not a number.",
            "write numbers as 0.755, 0,755 or 7.55e-01, with no thousands separator",
        )
    point, mark = (to_numpy(pc.find_substring(plain, sign)) for sign in ".e")
    digits_end = np.where(mark < 0, byte_lengths(plain), mark)
    decimals = np.where(point < 0, 0, digits_end - point - 1)
    scaled = np.flatnonzero(mark >= 0)
    exponents = pc.replace_substring_regex(take(plain, scaled), r".*e\+?", "")
    decimals[scaled] -= to_numpy(exponents.cast("int64"))
    decimals = np.clip(decimals, -_MOST_DECIMALS, _MOST_DECIMALS).astype(np.int16)
    return Printed(_floats(pc.utf8_ltrim(plain, "+")), decimals, blank)[back]


def _floats(texts: Strings) -> Floats:
    numbers = texts.cast("float64")
    return np.frombuffer(numbers.buffers()[1] or b"", np.float64, len(numbers))


def parse_number_list(texts: Sequence[str], place: str) -> Printed:
    """Parses texts that all stand in one place."""
    return parse_numbers(strings(texts), lambda _: place)


def units_of(printed: Printed) -> Floats:
    """One in the last digit that the writer would have printed, had it kept trailing zeros.

    A writer rounds to so many decimals, or to so many significant digits. The longest values show
    how many, but not which of the two, so each value gets the coarser unit. A long value keeps its
    own, as R gives each column its own number of digits.
    """
    values, decimals = printed.values, printed.decimals
    is_finite = np.isfinite(values)
    is_telling = is_finite & (values != 0)
    if not is_telling.any():
        return np.where(is_finite, _unit(decimals), 0)
    telling = selection(is_telling)
    sizes, places = np.abs(values[telling]), decimals[telling]
    logs = np.log10(sizes)
    leading = np.floor(logs, out=logs).astype(np.int16) + 1
    del logs
    digits = leading + places
    longest, finest = digits.max(), places.max()
    implied = np.minimum(finest, longest - leading)
    if longest >= _MACHINE_DIGITS or _evenly_rounded(sizes, places == implied):
        decimals = np.where(is_telling, decimals, finest)
        decimals[telling] = np.where(digits < _MACHINE_DIGITS, implied, places)
    single = longest in _FLOAT32_DIGITS and _prints_as_float32(sizes[:_FLOAT32_SAMPLE])
    units = _unit(decimals)
    # The shortest digits that identify a float can be further from it than their last place.
    sizes *= 2.0 ** (-23 if single else -52)
    units[telling] = np.maximum(units[telling], sizes, out=sizes)
    units[~is_finite] = 0
    return units


def _unit(decimals: Ints) -> Floats:
    return _UNITS[np.clip(decimals + _MOST_DECIMALS, 0, 2 * _MOST_DECIMALS)]


def _evenly_rounded(sizes: Floats, full_length: Mask) -> bool:
    """Whether most values have all their digits. Those copied by hand may each have their own."""
    return len(np.unique(sizes[full_length])) * 2 > len(np.unique(sizes[sizes % 1 != 0]))


def _prints_as_float32(sizes: Floats) -> bool:
    return all(size < 1e38 and float(str(np.float32(size))) == size for size in sizes)
