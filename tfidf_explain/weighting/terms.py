"""Finds the column that the user means by a term, and near spellings of one that is not there."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.pieces import SplitBatch, change_each, change_lines
from tfidf_explain.analysis.tokenizers import lengths_of
from tfidf_explain.analysis.transforms import Transform, fold, respell
from tfidf_explain.arrays import Strings
from tfidf_explain.counting.counts import Counts
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.errors import InputError
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.vocabulary import POOL

_WITHOUT_ACCENTS = Transform("strip_accents", "unicode")
_CANDIDATES = 3_000


def check_term(term: object) -> str:
    if not isinstance(term, str) or re.search("[\ud800-\udfff]", term):
        raise InputError(f"a term must be text, not {term!r}.")
    return term


def holds(terms: Strings, term: str) -> bool:
    return bool(arrays.find(arrays.strings([term]), terms)[0] >= 0)


def _folded(terms: Strings) -> Strings:
    has_line_feed = (arrays.bytes_in(terms) == ord("\n")).any()
    return (change_each if has_line_feed else change_lines)(terms, fold)


def variant_of(term: str, source: Counts | Statistics) -> str | None:
    """The commonest term that differs from this one only in letter case or Unicode form."""
    alike = np.flatnonzero(arrays.find(_folded(source.terms), arrays.strings([fold(term)])) >= 0)
    if not len(alike):
        return None
    if isinstance(source, Counts):
        source = Statistics.of(source)
    return str(source.terms[int(alike[source.cf[alike].argmax()])].as_py())


def column_for(term: str, analyzer: Analyzer, evaluator: Evaluator, row: Counts | None) -> str:
    """The analyzer's own spelling if the corpus has it, and else the nearest that it does have."""
    spelled = term if term == POOL else respell(term, analyzer)
    if row and holds(row.terms, spelled):
        return spelled
    statistics = evaluator.statistics(analyzer.unhashed)
    if statistics.find(arrays.strings([spelled]))[0] >= 0 or term == POOL:
        return spelled
    return (row and variant_of(spelled, row)) or variant_of(spelled, statistics) or spelled


def near_spellings(term: str, statistics: Statistics) -> tuple[str, ...]:
    bare = _WITHOUT_ACCENTS(fold(term))[:100]
    terms = statistics.terms
    if not bare or not len(terms):
        return ()
    ends = {end for text in (bare, fold(term), term) for end in (text[0], text[-1])}
    shares_an_end = np.zeros(len(terms), np.bool_)
    for end in ends:
        for test in (pc.starts_with, pc.ends_with):
            shares_an_end |= arrays.to_numpy(test(terms, pattern=end))
    likely = np.flatnonzero(shares_an_end & (np.abs(lengths_of(terms) - len(bare)) <= 2))
    likely = likely[np.argsort(-statistics.df[likely], kind="stable")[:_CANDIDATES]]
    by_bare: dict[str, str] = {}
    for candidate in arrays.take(terms, likely).to_pylist():
        by_bare.setdefault(_WITHOUT_ACCENTS(fold(candidate)), candidate)
    near = difflib.get_close_matches(bare, by_bare, n=3, cutoff=0.72)
    # Two letters swapped leave too little of a short word for difflib.
    near = near or [each for each in by_bare if sorted(each) == sorted(bare)][:3]
    return tuple(by_bare[each] for each in near)


def _joins_words(character: str) -> bool:
    """False in scripts written without spaces, where a word can stand inside a longer run."""
    is_unspaced = unicodedata.east_asian_width(character) == "W" or "\u0e00" <= character < "\u0f00"
    return unicodedata.category(character)[0] in "LMN" and not is_unspaced


def stretches_with(term: str, text: str) -> Iterator[str]:
    """The stretches between white space in which a reader would see the term as a word."""
    wanted, width = fold(" ".join(term.split())), len(term.split())
    if not wanted or wanted.split()[0] not in fold(text):
        return
    pieces = text.split()
    for start in range(len(pieces) - width + 1):
        stretch = " ".join(pieces[start : start + width])
        padded = f" {fold(stretch)} "
        if wanted in padded and any(
            not _joins_words(padded[hit.start() - 1]) and not _joins_words(padded[hit.end()])
            for hit in re.finditer(re.escape(wanted), padded)
        ):
            yield stretch


def documents_showing(term: str, evaluator: Evaluator, at_most: int) -> list[int]:
    """For a term that no formula keeps as a token: where a reader would still find it."""
    forms = {unicodedata.normalize(form, term) for form in ("NFC", "NFD")}

    def search(first_row: int, text: SplitBatch) -> list[int]:
        batch, found = text.batch, []
        hits = np.zeros(len(batch.strings), np.bool_)
        for form in forms:
            first_word = "".join(form.split()[:1])
            hits |= arrays.to_numpy(pc.match_substring(batch.strings, first_word, ignore_case=True))
        for index in np.flatnonzero(hits).tolist():
            if any(stretches_with(term, batch.strings[index].as_py())):
                if batch.token_offsets is not None:
                    index = int(np.searchsorted(batch.token_offsets, index, side="right")) - 1
                found.append(first_row + index + 1)
                if len(set(found)) == at_most:
                    break
        return found

    numbers: list[int] = []
    for found in evaluator.over_texts(search, "Searching"):
        numbers = list(dict.fromkeys([*numbers, *found]))
        if len(numbers) >= at_most:
            break
    return numbers[:at_most]
