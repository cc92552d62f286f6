"""How numbers are spelled, in a pattern that Python and Arrow read alike."""

from __future__ import annotations

import re

NUMERAL = r"[-+−]?(?:(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[-+−]?[0-9]{1,4})?|inf|infinity|nan)"
_NUMERAL = re.compile(NUMERAL, re.IGNORECASE | re.ASCII)


def is_numeral(text: str) -> bool:
    return _NUMERAL.fullmatch(text.strip()) is not None


def is_index(text: str) -> bool:
    """A whole number in plain digits, small enough to be a position."""
    return re.fullmatch(r"[0-9]{1,15}", text.strip()) is not None
