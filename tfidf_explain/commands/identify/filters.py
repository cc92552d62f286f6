"""The limits on a vocabulary that would keep every term which was seen."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.arrays import Strings
from tfidf_explain.commands.identify.countings import CHANGE_BITS, ranked
from tfidf_explain.commands.identify.evidence import Counted
from tfidf_explain.commands.identify.weights import ObservedWeights
from tfidf_explain.weighting.vocabulary import Vocabulary

ENGLISH_STOP_LISTS = (
    "english",
    "nltk",
    "lucene",
    "tm",
    "bm25s_english_plus",
    "gensim",
    "quanteda",
    "natural",
)
_ROUND_SIZES = [size * 10**power for power in range(5) for size in (5, 10, 15, 20, 30)]
_SHARES = (0.5, 0.95, 0.9, 0.8, 0.7, 0.85, 0.75, 0.6, 0.99, 0.4, 0.3, 0.25, 0.2, 0.1)
_TIES = ("numpy", "ascending", "descending", "first_seen")

Change = tuple[float, dict[str, Any]]
"""A cost in bits, and parameters as formula text writes them."""


def limits_for(counted: Counted) -> Iterator[Change]:
    """For a few values, or a vocabulary: the usual limits that leave all their terms in."""
    evidence, vocabulary = counted.evidence, counted.rows.vocabulary
    if isinstance(evidence, ObservedWeights) and evidence.vocabulary is not None:
        yield from limits_around(vocabulary, evidence.vocabulary)
        return
    seen = (
        counted.cells[~evidence.is_zero]
        if isinstance(evidence, ObservedWeights)
        else counted.cells[:0]
    )
    seen = seen[counted.rows.of_terms("cf")[seen] > 0]  # not Keras's column for all other terms
    df, cf = (counted.rows.of_terms(name)[seen] for name in ("df", "cf"))
    low, high = (int(df.min()), int(df.max())) if len(df) else (2, 1)
    lows = list(ranked("min_df", [n for n in (2, 3, 5, 10, 4, 20, low) if 1 < n <= low]))
    highs = list(ranked("max_df", _upper_limits(vocabulary, high)))
    yield from (*lows, *highs)
    yield from ((a + b, x | y) for a, x in lows[:3] for b, y in highs[:3])
    needed = int(np.count_nonzero(vocabulary.statistics.cf > cf.min(initial=1 << 62)))
    every = range(vocabulary.size) if vocabulary.size <= 24 and len(df) else ()
    sizes = [size for size in (*_ROUND_SIZES, *every) if needed < size < vocabulary.size]
    for more, ties in enumerate(_TIES[: None if vocabulary.size <= 1000 else 1]):
        yield from (
            (bits + more, change) for bits, change in ranked("max_features", sizes, ties=ties)
        )


def limits_around(vocabulary: Vocabulary, terms: Strings) -> Iterator[Change]:
    """For all the terms that were kept: the tightest limits that leave them in."""
    df, every = vocabulary.term_stats(terms).df, vocabulary.statistics.df
    if not (df > 0).any():
        return
    low, high = int(df[df > 0].min()), int(df.max())
    lows: list[Change] = [(CHANGE_BITS + 1, {"min_df": low})] * bool(low > every.min())
    tightest = [
        x
        for x in _upper_limits(vocabulary, high)
        if _documents(x, vocabulary) < every[every > high].min()
    ]
    highs: list[Change] = [(CHANGE_BITS + 2, {"max_df": limit}) for limit in tightest[:1]]
    limits = [*lows, *highs, *((a + b, x | y) for a, x in lows for b, y in highs)]
    yield from limits
    size = int(np.count_nonzero(df))
    cost = CHANGE_BITS + 2 * (1 + (size not in _ROUND_SIZES))
    for more, ties in enumerate(_TIES) if size < vocabulary.size else ():
        top = {"max_features": size, "ties": ties}
        yield from (
            (cost + more + bits, top | change)
            for bits, change in [(0, {}), *limits][: None if not more else 1]
        )


def missing_from(vocabulary: Vocabulary, terms: Strings) -> Strings:
    """The vocabulary's terms that are not among these."""
    lacking = vocabulary.kept & (arrays.find(vocabulary.statistics.terms, terms) < 0)
    return arrays.take(vocabulary.statistics.terms, np.flatnonzero(lacking))


def _documents(limit: float, vocabulary: Vocabulary) -> int:
    return int(limit * vocabulary.n_docs if isinstance(limit, float) else limit)


def _upper_limits(vocabulary: Vocabulary, high: int) -> list[float]:
    """Values of max_df that keep a df of `high` and drop something, one for each effect."""
    limits: list[float] = [*[1] * (high == 1), *_SHARES, high, high + 1, high + 2]
    by_effect: dict[int, float] = {}
    for limit in limits:
        if high <= _documents(limit, vocabulary) < vocabulary.statistics.df.max(initial=0):
            by_effect.setdefault(_documents(limit, vocabulary), limit)
    return list(by_effect.values())
