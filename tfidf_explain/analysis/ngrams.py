"""N-grams of tokens or of characters, made from their indexes rather than from their text."""

from __future__ import annotations

import numpy as np
import pyarrow.compute as pc

from tfidf_explain import arrays
from tfidf_explain.analysis.tokenizers import Tokens
from tfidf_explain.arrays import Ints, Strings


def ngrams(tokens: Tokens, ngram_range: tuple[int, int], joiner: str) -> tuple[Strings, Ints, Ints]:
    """The distinct n-grams, and the document and the index of each occurrence."""
    shortest, longest = ngram_range
    rows = arrays.rows_of(tokens.offsets)
    if longest == 1:
        return tokens.terms, rows, tokens.ids
    separator = arrays.strings([joiner])[0]
    width = max(len(tokens.terms), 1)
    room = tokens.offsets[1:][rows] - np.arange(len(rows))
    terms, ids, starts = tokens.terms, tokens.ids, np.arange(len(rows))
    all_terms: list[Strings] = []
    all_rows, all_ids = [], []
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
            all_ids.append(ids + sum(map(len, all_terms)))
            all_rows.append(rows[starts])
            all_terms.append(terms)
    terms, ids = arrays.concat(all_terms), np.concatenate(all_ids)
    if joiner and (arrays.bytes_in(tokens.terms) == ord(joiner)).any():
        terms, merged = arrays.encode(terms)  # "a b" + "c" and "a" + "b c" are one term
        ids = merged[ids]
    return terms, np.concatenate(all_rows), ids


def by_first_document(terms: Strings, rows: Ints, ids: Ints) -> tuple[Strings, Ints]:
    """Renumbers the terms, so that their order does not depend on where blocks end."""
    first = np.full(len(terms), np.iinfo(rows.dtype).max, rows.dtype)
    np.minimum.at(first, ids, rows)
    order = np.argsort(first, kind="stable")
    renumbered = np.empty(len(order), np.int32)
    renumbered[order] = np.arange(len(order))
    return arrays.take(terms, order), renumbered[ids]
