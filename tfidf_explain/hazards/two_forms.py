"""The rule for a word that is written in two Unicode forms, and counted as two."""

from __future__ import annotations

import unicodedata
from collections import Counter
from functools import partial

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.pieces import change_lines
from tfidf_explain.arrays import Ints, Strings
from tfidf_explain.hazards.characters import UNSTABLE, Characters
from tfidf_explain.hazards.rule import ERROR, EXAMPLES, LONGEST_EXAMPLE, Claim, Hazard, quoted, rule
from tfidf_explain.hazards.subject import (
    DocumentBatch,
    Hits,
    Subject,
    kept,
    outside_ascii,
    token_lists,
    words_in,
)

COMPOSE = "Pass each document through unicodedata.normalize('NFC', text) first."
COMPOSED = {"unicode_form": "NFC"}

_LONGEST_WORD_BYTES = 100  # a longer piece is a clause of a script without spaces

_nfc = partial(unicodedata.normalize, "NFC")


@rule(
    "two-forms",
    ERROR,
    "One word is written in two Unicode forms.",
    "é can be one code point, or an e and a combining accent. The two look alike and are "
    "different terms, so the word's count and df are split between them. The documents touched "
    "are those with the rarer spelling. Compatibility forms such as ﬁ and ｆ are not counted.",
    COMPOSE,
)
def two_forms(subject: Subject) -> Hazard | None:
    """Finds words that the corpus has in two Unicode forms, which become two terms."""
    analyzer = subject.analyzer
    if subject.formula.unicode_form or subject.counts_characters:
        return None
    odd = set[str]().union(*subject.over_batches(partial(_not_in_nfc, analyzer)))
    if not odd:
        return None
    spellings = arrays.strings(sorted(odd | set(map(_nfc, odd))))
    uses = sum(subject.over_batches(partial(_uses, analyzer, spellings)), np.zeros(len(spellings)))
    usual = _usual_spellings(Counter(dict(zip(spellings.to_pylist(), uses, strict=True))), analyzer)
    if not usual:
        return None
    rarer = arrays.strings(list(usual))

    def spot(batch: DocumentBatch) -> Hits:
        pieces, which = _occurrences(analyzer, rarer, batch)
        hits = batch.in_pieces(pieces)
        return Hits(hits.rows, arrays.take(rarer, which), hits.size)

    return Hazard(spot, lambda words, _: _claim(list(dict.fromkeys(words)), usual))


def _candidates(batch: DocumentBatch) -> tuple[Ints, Strings]:
    places, pieces = outside_ascii(batch.pieces)
    is_word = arrays.byte_lengths(pieces) <= _LONGEST_WORD_BYTES
    return places[is_word], kept(pieces, is_word)


def _in_case(words: Strings, analyzer: Analyzer) -> Strings:
    return change_lines(words, str.lower) if analyzer.value("lowercase") else words


def _not_in_nfc(analyzer: Analyzer, batch: DocumentBatch) -> set[str]:
    _, pieces = _candidates(batch)
    characters = Characters(pieces)
    doubtful = kept(pieces, characters.total(characters.are(UNSTABLE)) > 0).to_pylist()
    odd = arrays.strings([piece for piece in doubtful if piece != _nfc(piece)])
    words = _in_case(words_in(odd).terms, analyzer).to_pylist()
    return {word for word in words if word != _nfc(word)}


def _occurrences(analyzer: Analyzer, spellings: Strings, batch: DocumentBatch) -> tuple[Ints, Ints]:
    """The pieces that hold one of the spellings, and which one each holds."""
    places, pieces = _candidates(batch)
    words = words_in(pieces)
    which = arrays.find(_in_case(words.terms, analyzer), spellings)[words.ids]
    return places[arrays.rows_of(words.offsets)[which >= 0]], which[which >= 0]


def _uses(analyzer: Analyzer, spellings: Strings, batch: DocumentBatch) -> arrays.Floats:
    pieces, which = _occurrences(analyzer, spellings, batch)
    if not len(pieces):
        return np.zeros(len(spellings))
    times = np.bincount(batch.text.pieces.ids)[pieces]
    return np.bincount(which, times, len(spellings)).astype(np.float64)


def _usual_spellings(uses: Counter[str], analyzer: Analyzer) -> dict[str, str]:
    """From each rarer spelling to the word's usual one, where their tokens differ."""
    by_word: dict[str, list[str]] = {}
    for spelling in sorted(+uses, key=lambda each: (-uses[each], each != _nfc(each), each)):
        by_word.setdefault(_nfc(spelling), []).append(spelling)
    pairs = [(rarer, usual) for usual, *others in by_word.values() for rarer in others]
    tokens = token_lists([spelling for pair in pairs for spelling in pair], analyzer)
    return dict(p for p, a, b in zip(pairs, tokens[::2], tokens[1::2], strict=False) if a != b)


def _claim(words: list[str], usual: dict[str, str]) -> Claim:
    one, other = (ascii(each[:LONGEST_EXAMPLE]) for each in (usual[words[0]], words[0]))
    message = (
        f"{quoted([_nfc(words[0])])} is written in two Unicode forms that give different terms: "
        f"{one} and {other}."
    )
    return Claim(message, words[:EXAMPLES], COMPOSE, COMPOSED)
