"""N-grams of tokens or of characters, made from their indexes rather than from their text."""

from __future__ import annotations

import numpy as np
import pyarrow.compute as pc

from tfidf_explain import arrays
from tfidf_explain.analysis.tokenizers import Tokens
from tfidf_explain.arrays import Strings


def ngrams(tokens: Tokens, ngram_range: tuple[int, int], joiner: str) -> Tokens:
    """Each document's n-grams, by where they start and then by length."""
    shortest, longest = ngram_range
    separator, width = arrays.strings([joiner])[0], max(len(tokens.terms), 1)
    sizes = np.diff(tokens.offsets)
    starts = np.arange(len(tokens.ids), dtype=np.int32)
    room = np.repeat(tokens.offsets[1:].astype(np.int32), sizes) - starts
    by_start = np.full((len(starts), longest - shortest + 1), -1, np.int32)
    terms, ids, parts = tokens.terms, tokens.ids, list[Strings]()
    for n in range(1, longest + 1):
        if n > 1:
            fits = room[starts] >= n
            starts = starts[fits]
            pairs = ids[fits].astype(np.int64) * width + tokens.ids[starts + (n - 1)]
            distinct, ids = arrays.encode(arrays.to_arrow(pairs))
            heads, tails = np.divmod(arrays.to_numpy(distinct), width)
            terms = pc.binary_join_element_wise(
                arrays.take(terms, heads), arrays.take(tokens.terms, tails), separator
            )
        if n >= shortest:
            by_start[starts, n - shortest] = ids + sum(map(len, parts))
            parts.append(terms)
    made = np.sum([np.maximum(sizes - n + 1, 0) for n in range(shortest, longest + 1)], axis=0)
    grams = Tokens(arrays.concat(parts), by_start[by_start >= 0], arrays.offsets_of(made))
    if joiner and (arrays.bytes_in(tokens.terms) == ord(joiner)).any():
        grams = grams.respelled(grams.terms)  # "a b" + "c" and "a" + "b c" are one term
    return _by_first_appearance(grams)


def _by_first_appearance(tokens: Tokens) -> Tokens:
    """Renumbers the terms, so that their order does not depend on where blocks end."""
    first = np.full(len(tokens.terms), len(tokens.ids), np.int32)
    np.minimum.at(first, tokens.ids, np.arange(len(tokens.ids), dtype=np.int32))
    is_first = np.zeros(len(tokens.ids), np.bool_)
    is_first[first] = True
    order = tokens.ids[is_first]
    renumbered = np.empty(len(order), np.int32)
    renumbered[order] = np.arange(len(order))
    return Tokens(arrays.take(tokens.terms, order), renumbered[tokens.ids], tokens.offsets)
