"""Finds the column that the user means by a term, and near spellings of one that is not there."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
import pyarrow.compute as pc

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.pieces import SplitBatch
from tfidf_explain.analysis.tokenizers import lengths_of
from tfidf_explain.analysis.trace import Trace, trace
from tfidf_explain.analysis.transforms import fold, without_accents
from tfidf_explain.arrays import Strings
from tfidf_explain.counting.counts import Counts
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.errors import FormulaError, InputError
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.pooling import POOL

_CANDIDATES = 3_000


def check_term(term: object) -> str:
    """The term, unless it is not valid text."""
    if not isinstance(term, str) or re.search("[\ud800-\udfff]", term):
        raise InputError(f"a term must be text, not {term!r}.")
    return term


def holds(terms: Strings, term: str) -> bool:
    """Whether a term is among some distinct ones."""
    return bool(arrays.find(arrays.strings([term]), terms)[0] >= 0)


def variant_of(term: str, source: Counts | Statistics) -> str | None:
    """The commonest term that differs from this one only in letter case or Unicode form."""
    statistics = Statistics.of(source) if isinstance(source, Counts) else source
    alike = np.flatnonzero(arrays.find(statistics.folded_terms, arrays.strings([fold(term)])) >= 0)
    if not len(alike):
        return None
    return str(statistics.terms[int(alike[statistics.cf[alike].argmax()])].as_py())


def spellings_of(terms: Sequence[str], analyzer: Analyzer, follow: bool) -> list[list[str]]:
    """For each typed term, how the analyzer may have written it, the likeliest first.

    With `follow`, a word goes on through a tokenizer that changes it, as it must to reach a stem.
    """
    try:
        traces = trace(analyzer, terms) if terms else []
    except FormulaError:  # the user's own function takes lists of tokens, or only whole documents
        traces = [Trace(term, ()) for term in terms]
    found = [
        _forms(each, follow and analyzer.cut.value not in ("char", "char_wb")) for each in traces
    ]
    if analyzer.may_stem and terms:
        with suppress(FormulaError):
            for forms, each in zip(found, trace(analyzer, [(t,) for t in terms]), strict=True):
                forms += [term for term in each.terms if len(each.terms) == 1]
    return [[t] if t == POOL else list(dict.fromkeys(f)) for t, f in zip(terms, found, strict=True)]


def _forms(word: Trace, follow: bool) -> list[str]:
    """The word after its last step, and then before any stemming, for one typed as a stem."""
    forms, size, is_cut = [word.word], len(word.word.split()), False
    for output in word.outputs:
        tokens, is_cut = output.tokens, is_cut or output.step.cuts
        whole = [token for token in tokens if len(token.split()) == size]
        if is_cut and len(tokens) == size:
            whole = [" ".join(tokens)]
        form = tokens[0] if tokens and not is_cut else whole[0] if len(whole) == 1 else None
        if form is None or (output.step.cuts and form != forms[0] and not follow):
            break
        is_spelling = output.step.changes_text and not output.step.is_callback
        forms = [form, *forms[is_spelling:]]
    return forms


def column_for(spellings: Sequence[str], *places: Callable[[], Counts | Statistics]) -> str:
    """The first spelling that is found, or else a term that differs only in case or Unicode form.

    `places` give where to look, in order: a document's counts, then the corpus's statistics.
    """
    wanted = arrays.strings(spellings)
    for place in places:
        source = place()
        found = (
            source.find(wanted)
            if isinstance(source, Statistics)
            else arrays.find(wanted, source.terms)
        )
        if (found >= 0).any():
            return spellings[int((found >= 0).argmax())]
    variants = (variant_of(spellings[0], place()) for place in places if spellings[0] != POOL)
    return next(filter(None, variants), spellings[0])


def near_spellings(term: str, statistics: Statistics) -> tuple[str, ...]:
    """Up to three terms of the corpus that the user may have meant."""
    bare = without_accents(fold(term))[:100]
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
        by_bare.setdefault(without_accents(fold(candidate)), candidate)
    near = difflib.get_close_matches(bare, by_bare, n=3, cutoff=0.72)
    # Two letters swapped leave too little of a short word for difflib.
    near = near or [each for each in by_bare if sorted(each) == sorted(bare)][:3]
    return tuple(by_bare[each] for each in near)


def _joins_words(character: str) -> bool:
    """False in scripts written without spaces, where a word can stand inside a longer run."""
    is_unspaced = unicodedata.east_asian_width(character) == "W" or "\u0e00" <= character < "\u0f00"
    return unicodedata.category(character)[0] in "LMN" and not is_unspaced


def shows(term: str, stretch: str) -> bool:
    """Whether a reader would see the term as a word, or as words in a row, in this text."""
    wanted, padded = fold(" ".join(term.split())), f" {fold(' '.join(stretch.split()))} "
    return bool(wanted) and any(
        not _joins_words(padded[hit.start() - 1]) and not _joins_words(padded[hit.end()])
        for hit in re.finditer(re.escape(wanted), padded)
    )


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
            if shows(term, batch.strings[index].as_py()):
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
