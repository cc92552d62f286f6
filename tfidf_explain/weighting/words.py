"""The words of a document behind a term: how one of them became it, and which others do."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.pieces import folded
from tfidf_explain.analysis.tokenizers import word_tokenizer
from tfidf_explain.analysis.trace import Trace, chain_of, trace
from tfidf_explain.analysis.transforms import fold
from tfidf_explain.arrays import Strings
from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.values import Cut
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.terms import shows

_STRETCHES = 100
_WORDS_STEMMED = 5_000
_LONGEST_WORD = 200


class Words:
    """The words of a sample's documents, as a reader sees them and as an analyzer does."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self._sources: dict[Analyzer, dict[str, list[str]]] = {}

    def showing(self, term: str) -> list[str]:
        """The stretches of text in which a reader would see the term, the shortest first."""
        words, parts = self.sample.words, fold(term).split() or [term]
        is_text = isinstance(self.sample.documents[0].content, str)
        width = len(parts) if is_text else 1
        could_start = arrays.to_numpy(pc.match_substring(self._folded, parts[0]))
        if width == 1:
            stretches = arrays.take(words.terms, np.flatnonzero(could_start)).to_pylist()
        else:
            starts = np.flatnonzero(could_start[words.ids])[: _STRETCHES**2].tolist()
            runs = (arrays.take(words.terms, words.ids[at : at + width]) for at in starts)
            stretches = list(dict.fromkeys(" ".join(run.to_pylist()) for run in runs))
        shortest = sorted(stretches, key=len)[:_STRETCHES]
        return [stretch for stretch in shortest if shows(term, stretch)]

    def sources(self, analyzer: Analyzer, column: str) -> list[str]:
        """The words that an analyzer which may stem turns into this column."""
        if analyzer not in self._sources:
            found: dict[str, list[str]] = {}
            some = self.sample.words.terms[: _WORDS_STEMMED * analyzer.may_stem].to_pylist()
            some = [word for word in some if word]
            with suppress(FormulaError):
                terms = chain_of(self.sample.as_contents(some)).terms(analyzer).lists()
                for word, own in zip(some, terms, strict=True):
                    for term in own:
                        found.setdefault(term, []).append(word)
            self._sources[analyzer] = found
        return self._sources[analyzer].get(column, [])

    def trace_of(self, analyzer: Analyzer, term: str, column: str) -> Trace | None:
        """The way of the word that is counted in the column, or else of one that shows the term."""
        words = [*self.showing(term), *self.sources(analyzer, column)][:_STRETCHES]
        contents = self.sample.as_contents(word for word in words if len(word) <= _LONGEST_WORD)
        try:
            traces = trace(analyzer, contents) if contents else []
        except FormulaError:  # the user's own function takes only whole documents
            return None
        return min(traces, key=lambda t: (column not in t.terms, t.word != term), default=None)

    @cached_property
    def _folded(self) -> Strings:
        return folded(self.sample.words.terms)


def bare_words(stretches: list[str]) -> list[str]:
    """The different words among these, in lower case and without the punctuation around them."""
    words = word_tokenizer(Cut.WORDS).cut(arrays.strings(stretches)).terms.to_pylist()
    return list(dict.fromkeys(word.lower() for word in words))
