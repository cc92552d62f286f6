"""The rule for words that are cut apart at their combining marks."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis import patterns
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.tokenizers import word_tokenizer
from tfidf_explain.arrays import Mask, Strings
from tfidf_explain.hazards.characters import MARK, Characters, kind_of
from tfidf_explain.hazards.rule import ERROR, EXAMPLES, Claim, Hazard, quoted, rule
from tfidf_explain.hazards.subject import (
    NO_HITS,
    DocumentBatch,
    Hits,
    Subject,
    before_cut,
    kept,
    outside_ascii,
    token_lists,
    tokens_of,
    words_in,
)
from tfidf_explain.hazards.two_forms import COMPOSE, COMPOSED

_SURVIVES_NFC = "survives NFC"
_SCRIPT_SIZE = 128
_WITHOUT_SPACES = ("THAI", "LAO", "KHMER", "MYANMAR")


@rule(
    "cut-words",
    ERROR,
    "Words are cut apart at combining marks.",
    r"Python's \w matches no combining mark, so a pattern built on it ends a token at each "
    "accent of decomposed text, and at each vowel sign of Hindi, Tamil or Thai. The features are "
    "then fragments. Lower-casing does the same to the Turkish İ.",
    "Normalise decomposed text to NFC. For other scripts, let the pattern match the marks, or "
    "count character n-grams.",
)
def cut_words(subject: Subject) -> Hazard | None:
    """Finds words that the tokenizer breaks at a combining mark."""
    if subject.counts_characters:
        return None
    return Hazard(partial(_spot, subject.analyzer), partial(_claim, subject.analyzer))


def _spot(analyzer: Analyzer, batch: DocumentBatch) -> Hits:
    places, pieces = outside_ascii(batch.pieces)
    prepared = before_cut(pieces, analyzer)
    characters = Characters(prepared)
    marks = characters.marks_in_words()
    if not marks.any():
        return NO_HITS
    n_marks = characters.total(marks)
    is_cut = n_marks > 0
    is_cut[is_cut] = _loses_marks(analyzer, kept(prepared, is_cut), n_marks[is_cut])
    lost = characters.codes[marks & np.repeat(is_cut, np.diff(characters.offsets))]
    clues = set(map(chr, np.flatnonzero(np.bincount(lost)).tolist()))
    if not _may_compose(clues) or _have_marks_in_nfc(kept(pieces, is_cut), analyzer):
        clues.add(_SURVIVES_NFC)
    return replace(batch.in_pieces(places[is_cut]), clues=frozenset(clues))


def _loses_marks(analyzer: Analyzer, pieces: Strings, n_marks: arrays.Ints) -> Mask:
    if analyzer.has_callbacks:
        tokens = tokens_of(pieces.to_pylist(), analyzer)
    else:
        tokens = word_tokenizer(analyzer.cut.value).cut(pieces)
    if tokens is None:
        return np.zeros(len(pieces), np.bool_)
    characters = Characters(tokens.terms)
    in_tokens = characters.total(characters.marks_in_words())[tokens.ids]
    loses: Mask = arrays.reduce_runs(np.add, in_tokens, tokens.offsets) < n_marks
    if analyzer.cut.is_callback:
        # The user's own function may stem or compose a word, so only a real split counts.
        loses &= np.diff(tokens.offsets) > np.diff(words_in(pieces).offsets)
    return loses


def _may_compose(marks: Iterable[str]) -> bool:
    return all(unicodedata.name(mark, "").startswith("COMBINING") for mark in marks)


def _have_marks_in_nfc(pieces: Strings, analyzer: Analyzer) -> bool:
    return bool(Characters(before_cut(pieces, analyzer.in_form("NFC"))).marks_in_words().any())


def _claim(analyzer: Analyzer, pieces: list[str], clues: frozenset[str]) -> Claim:
    words = words_in(arrays.strings(pieces[:EXAMPLES])).terms.to_pylist()
    [fragments] = token_lists(words[:1], analyzer) or [[]]
    message = (
        f"words are cut apart at combining marks: {quoted(words[:1])} becomes "
        f"{quoted(fragments) or 'nothing'}."
    )
    marks = clues - {_SURVIVES_NFC}
    if _SURVIVES_NFC not in clues:
        return Claim(message, words, COMPOSE, COMPOSED)
    if any(unicodedata.name(mark, "").startswith(_WITHOUT_SPACES) for mark in marks):
        fix = "This script has no spaces between words: segment it, or count character n-grams."
        return Claim(message, words, fix, {"analyzer": "char_wb", "ngram_range": (2, 3)})
    run = isinstance(analyzer.cut.value, str) and patterns.as_run(analyzer.cut.value)
    repeat = f"{{{run.shortest},}}" if run and run.shortest > 1 else "+"
    pattern = rf"[\w{_ranges_around(marks)}]{repeat}"
    return Claim(message, words, "Let tokens hold the marks.", {"token_pattern": pattern})


def _ranges_around(marks: Iterable[str]) -> str:
    """Character-class ranges for every mark of these marks' scripts, without punctuation."""
    ranges: list[list[int]] = []
    for script in sorted({ord(mark) // _SCRIPT_SIZE for mark in marks}):
        is_open = False
        for code in range(script * _SCRIPT_SIZE, (script + 1) * _SCRIPT_SIZE):
            if kind_of(chr(code)) & MARK:
                ranges += [] if is_open else [[code, code]]
                ranges[-1][1], is_open = code, True
            elif unicodedata.category(chr(code))[0] in "PSZ":
                is_open = False
    return "".join("-".join(map(_escaped, sorted(set(ends)))) for ends in ranges)


def _escaped(code: int) -> str:
    return ascii(chr(code))[1:-1]
