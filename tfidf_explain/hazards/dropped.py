"""Rules for words that leave no trace in the matrix."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.tokenizers import lengths_of
from tfidf_explain.hazards.rule import NOTE, Claim, Hazard, quoted, rule
from tfidf_explain.hazards.subject import NO_HITS, DocumentBatch, Hits, Subject, tokens_of, words_in

_LETTER_WITH_PUNCTUATION = 4  # characters, as in "(a),"
# Nouns, verbs and adjectives that are, or once were, on scikit-learn's English stop list.
_CONTENT_WORDS = (
    "amount back bill bottom call computer cry describe detail empty fill find fire front full "
    "interest mill mine move name part serious show side sincere system thick thin top"
)
_KEEP_LETTERS = "If they mean something here, keep tokens of one letter."
_OFF_THE_LIST = "Take them off the stop list, or use none: idf already plays down common words."


@rule(
    "one-letter-words",
    NOTE,
    "Words of one letter are dropped.",
    "The C of vitamin C, the language R and the Vietnamese ở never become terms. Through the "
    "norm, that changes every other weight in their documents. Stop words are not counted.",
    _KEEP_LETTERS,
)
def one_letter_words(subject: Subject) -> Hazard | None:
    """Finds single letters that are dropped for being short."""
    if subject.counts_characters:
        return None
    return Hazard(partial(_spot_letters, subject.analyzer), partial(_claim_letters, subject))


def _stop_words(analyzer: Analyzer) -> tuple[str, ...]:
    listed = analyzer.value("stop_words")
    return listed.terms if listed else ()


def _spot_letters(analyzer: Analyzer, batch: DocumentBatch) -> Hits:
    places = np.flatnonzero(lengths_of(batch.pieces) <= _LETTER_WITH_PUNCTUATION)
    words = words_in(arrays.take(batch.pieces, places))
    stopped = set(_stop_words(analyzer))
    single = arrays.take(words.terms, np.flatnonzero(lengths_of(words.terms) == 1)).to_pylist()
    letters = [each for each in single if each.isalpha() and not {each, each.lower()} & stopped]
    lost = arrays.strings(_lost(letters, analyzer))
    is_lost = (arrays.find(words.terms, lost) >= 0)[words.ids]
    return replace(batch.in_pieces(places[arrays.rows_with(is_lost, words.offsets)]), words=lost)


def _lost(letters: list[str], analyzer: Analyzer) -> list[str]:
    """The letters that are dropped for being short, in that four in a row would be kept."""
    tokens = tokens_of([each * times for each in letters for times in (1, 4)], analyzer)
    sizes = np.diff(tokens.offsets).reshape(-1, 2).tolist() if tokens else []
    return [each for each, (one, four) in zip(letters, sizes, strict=False) if four and not one]


def _claim_letters(subject: Subject, letters: list[str], _: frozenset[str]) -> Claim:
    formula, parameters = subject.formula, dict[str, Any]()
    if formula.min_length > 1:
        parameters["min_length"] = 1
    if isinstance(pattern := subject.analyzer.cut.value, str):
        shorter = pattern.replace(r"\w\w+", r"\w+").replace("{2,}", "+")
        for candidate in (pattern, shorter, r"\w+"):
            if not _lost(
                letters, Analyzer.of(formula.replace(min_length=0, token_pattern=candidate))
            ):
                parameters |= {"token_pattern": candidate} if candidate != pattern else {}
                break
    letters = list({letter.lower(): letter for letter in letters}.values())
    message = f"words of one letter are dropped: {quoted(letters)}."
    return Claim(message, letters, _KEEP_LETTERS, parameters)


@rule(
    "content-stop-words",
    NOTE,
    "The stop list removes words that look like content.",
    "scikit-learn's English list holds fire, bill, interest, system and other words that may be "
    "just what a document is about. This rule knows those English words only.",
    _OFF_THE_LIST,
)
def content_stop_words(subject: Subject) -> Hazard | None:
    """Finds stop words in the corpus that may carry its meaning."""
    analyzer = subject.analyzer
    stopped = _stop_words(analyzer)
    listed = sorted(set(_CONTENT_WORDS.split()).intersection(stopped))
    if not listed:
        return None
    unstopped = analyzer.without("stop_words", "stem", "ngram_range")

    def spot(batch: DocumentBatch) -> Hits:
        is_stopped = len(batch.pieces) or subject.formula.stop_given_tokens
        return batch.in_terms(unstopped, arrays.strings(listed)) if is_stopped else NO_HITS

    def claim(words: list[str], _: frozenset[str]) -> Claim:
        message = f"the stop list removes words that look like content: {quoted(words)}."
        return Claim(message, words, _OFF_THE_LIST, {"stop_words": None})

    return Hazard(spot, claim)
