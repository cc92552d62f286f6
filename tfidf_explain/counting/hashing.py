"""The hashing trick, with MurmurHash3. A column is a term whose text is the column's number."""

from __future__ import annotations

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.arrays import Ints, Strings
from tfidf_explain.formula.values import Hashing


def column_numbers(terms: Strings, hashing: Hashing) -> Ints:
    """The number of each term's column."""
    hashes = _hashes(terms, hashing.seed)
    # No hash reaches the limit, and a larger number of columns would not fit NumPy's integers.
    size = min(hashing.n_features, 2**62)
    numbers: Ints = (hashes if hashing.sign == "wrapped" else np.abs(hashes)) % size
    return numbers


def columns_of(terms: Strings, hashing: Hashing) -> tuple[Strings, Ints]:
    """The distinct columns of these terms, and which of them each term falls in."""
    return arrays.encode(arrays.strings(list(map(str, column_numbers(terms, hashing).tolist()))))


def signs_of(terms: Strings, hashing: Hashing) -> Ints | None:
    """What each term's count is multiplied by, 1 or -1. None where the hashing has no signs."""
    if hashing.sign != "alternate":
        return None
    return np.where(_hashes(terms, hashing.seed) < 0, -1, 1)


def _hashes(terms: Strings, seed: int) -> Ints:
    import mmh3

    return np.array([mmh3.hash(term, seed) for term in terms.to_pylist()], np.int64)
