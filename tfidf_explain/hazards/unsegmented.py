"""The rule for Chinese and Japanese whose clauses are taken for words."""

from __future__ import annotations

from functools import partial

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.arrays import Ints, Strings
from tfidf_explain.hazards.characters import HAN, HIRAGANA, KATAKANA, Characters
from tfidf_explain.hazards.rule import ERROR, Claim, Hazard, quoted, rule
from tfidf_explain.hazards.subject import NO_HITS, DocumentBatch, Hits, Subject, outside_ascii

# Few words reach five Han characters. Kana say less each, and loanwords in katakana run long.
_WORTH = {HAN: 4, HIRAGANA: 3, KATAKANA: 1}
_CLAUSE = 5 * _WORTH[HAN]
_WORTH_BY_KIND = np.array(
    [sum(worth for kind, worth in _WORTH.items() if kinds & kind) for kinds in range(256)], np.int8
)
_BYTES_PER_CHARACTER = 3
_FIRST_BYTE_OF_KANA = 0xE3  # in UTF-8; that of Han is no lower
_FIX = "Segment the text first, as with jieba or MeCab, or count character n-grams."


@rule(
    "unsegmented",
    ERROR,
    "Chinese or Japanese is not cut into words.",
    "These scripts put no spaces between words, so each clause becomes one term that no other "
    "document shares. A document is touched when most of its Chinese or Japanese is in tokens "
    "as long as five Han characters. Korean, which has spaces, is not affected.",
    _FIX,
)
def unsegmented(subject: Subject) -> Hazard | None:
    """Finds Chinese or Japanese clauses that become one token."""
    return None if subject.counts_characters else Hazard(partial(_spot, subject.analyzer), _claim)


def _spot(analyzer: Analyzer, batch: DocumentBatch) -> Hits:
    if arrays.bytes_in(batch.pieces).max(initial=0) < _FIRST_BYTE_OF_KANA:
        return NO_HITS
    counts = batch.counts(analyzer.without("ngram_range"))
    places, terms = outside_ascii(counts.terms)
    in_script, in_clauses = np.zeros((2, len(counts.terms)), np.int64)
    in_script[places], in_clauses[places] = _lengths(terms)
    if not in_clauses.any():
        return NO_HITS
    of_script, of_clauses = (
        arrays.reduce_runs(np.add, each[counts.columns] * counts.counts, counts.offsets)
        for each in (in_script, in_clauses)
    )
    rows = np.flatnonzero(of_clauses * 2 > of_script)
    size = int(of_clauses[rows].sum()) * _BYTES_PER_CHARACTER
    return Hits(rows, arrays.take(counts.terms, np.flatnonzero(in_clauses)), size)


def _lengths(terms: Strings) -> tuple[Ints, Ints]:
    """Each term's Chinese and Japanese characters, and how many are in runs too long for a word."""
    characters = Characters(terms)
    in_script = characters.are(HAN | HIRAGANA | KATAKANA)
    if not in_script.any():
        return characters.total(in_script), characters.total(in_script)
    starts = np.flatnonzero(in_script & ~characters.follow(in_script))
    worth = np.add.reduceat(_WORTH_BY_KIND.take(characters.kinds), starts, dtype=np.int32)
    lengths = np.add.reduceat(in_script, starts, dtype=np.int32)
    runs = np.searchsorted(starts, characters.offsets)
    return arrays.count_runs(lengths, runs), arrays.count_runs(lengths * (worth >= _CLAUSE), runs)


def _claim(terms: list[str], _: frozenset[str]) -> Claim:
    message = f"Chinese or Japanese is left unsegmented: {quoted(terms[:1])} is one term."
    return Claim(message, terms, _FIX, {"analyzer": "char_wb", "ngram_range": (1, 2)})
