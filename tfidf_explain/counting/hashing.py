"""The hashing trick as Spark does it. A column is a term whose text is the column's number."""

from __future__ import annotations

from tfidf_explain import arrays
from tfidf_explain.arrays import Ints, Strings

_SEED = 42


def columns_of(terms: Strings, n_features: int) -> tuple[Strings, Ints]:
    """The distinct columns of these terms, and which of them each term falls in."""
    import mmh3

    names = [str(mmh3.hash(term, _SEED) % n_features) for term in terms.to_pylist()]
    return arrays.encode(arrays.strings(names))
