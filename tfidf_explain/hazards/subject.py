"""What a rule looks at: a formula, and the documents a batch at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
import pyarrow.compute as pc

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.chain import changed_by
from tfidf_explain.analysis.pieces import SplitBatch
from tfidf_explain.analysis.tokenizers import Tokens, word_tokenizer
from tfidf_explain.analysis.trace import chain_of
from tfidf_explain.arrays import Floats, Ints, Mask, Strings
from tfidf_explain.counting.counter import TermCounter
from tfidf_explain.counting.counts import Counts
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import Cut
from tfidf_explain.read.corpus.documents import Document, batch_of
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.stages import Weighting
from tfidf_explain.weighting.vocabulary import TermStats, Vocabulary

R = TypeVar("R")


@dataclass(frozen=True)
class Hits:
    """What a rule found in a batch."""

    rows: Ints
    """The documents touched, in order, each once."""
    words: Strings
    size: int = 0
    """The bytes of text touched."""
    clues: frozenset[str] = frozenset()
    """Anything more that the rule needs in order to choose its fix."""


NO_HITS = Hits(np.zeros(0, np.int64), arrays.strings([]))


class DocumentBatch:
    """Consecutive documents, whose counts and weights all rules share."""

    def __init__(self, text: SplitBatch, first_row: int = 0) -> None:
        self.text = text
        self.first_row = first_row
        self.counts: Callable[[Analyzer], Counts] = TermCounter(text).counts
        self.weightings: dict[Formula, Weighting] = {}

    @classmethod
    def of(cls, documents: Sequence[Document]) -> DocumentBatch:
        """A batch of just these documents."""
        return cls(SplitBatch(batch_of(documents)))

    @property
    def pieces(self) -> Strings:
        """The distinct runs between white space. There are none in documents given as tokens."""
        is_text = self.text.batch.token_offsets is None
        return self.text.pieces.terms if is_text else NO_HITS.words

    def in_pieces(self, which: Ints) -> Hits:
        """The hits of the pieces at these indexes."""
        if not len(which):
            return NO_HITS
        pieces = self.text.pieces
        is_hit = np.zeros(len(pieces.terms), np.bool_)
        is_hit[which] = True
        hit = is_hit[pieces.ids]
        size = int(arrays.byte_lengths(pieces.terms)[pieces.ids[hit]].sum())
        return Hits(arrays.rows_with(hit, pieces.offsets), arrays.take(pieces.terms, which), size)

    def in_terms(self, analyzer: Analyzer, terms: Strings) -> Hits:
        """The hits of these terms, as the analyzer counts them."""
        counts = self.counts(analyzer)
        is_hit = arrays.find(counts.terms, terms) >= 0
        return Hits(
            arrays.rows_with(is_hit[counts.columns], counts.offsets), kept(counts.terms, is_hit)
        )


@dataclass(frozen=True)
class Subject:
    """What a rule inspects: a formula on a corpus, with its vocabulary and statistics."""

    evaluator: Evaluator
    formula: Formula
    only: DocumentBatch | None = None
    """Documents to look at in place of the whole corpus."""

    @property
    def analyzer(self) -> Analyzer:
        """The formula's analyzer, before any hashing."""
        return Analyzer.of(self.formula).unhashed

    @property
    def counts_characters(self) -> bool:
        """Whether the terms are character n-grams."""
        return self.formula.analyzer in ("char", "char_wb")

    @property
    def vocabulary(self) -> Vocabulary:
        """What the formula has learned from the documents that it is fitted on."""
        return self.evaluator.vocabulary(self.formula)

    @property
    def statistics(self) -> Statistics:
        """The statistics of the corpus in hand, whatever the formula was fitted on."""
        return self.evaluator.statistics(self.analyzer)

    @property
    def term_stats(self) -> TermStats:
        """What the vocabulary knows of each of `statistics.terms`."""
        return self.vocabulary.term_stats(self.statistics.terms)

    @cached_property
    def idf(self) -> Floats:
        """The idf of each of `statistics.terms`."""
        return self.evaluator.weigh(self.formula, Counts.one_of_each(self.statistics.terms)).idf

    @property
    def has_given_vocabulary(self) -> bool:
        """Whether the vocabulary is one that was typed or passed in, rather than learned."""
        formula = self.formula
        was_given = formula.origin is not None and "vocabulary" in formula.origin.arguments
        return formula.vocabulary is not None and (was_given or not formula.vocabulary.stored)

    def weigh(self, batch: DocumentBatch) -> Weighting:
        """The formula on a batch, worked out once for all the rules that ask."""
        if self.formula not in batch.weightings:
            counts = batch.counts(self.analyzer)
            batch.weightings[self.formula] = self.evaluator.weigh(self.formula, counts)
        return batch.weightings[self.formula]

    def over_batches(self, job: Callable[[DocumentBatch], R]) -> Iterator[R]:
        """Calls the job on each batch, and yields in order."""
        if self.only:
            return iter([job(self.only)])
        return self.evaluator.over_texts(
            lambda first_row, text: job(DocumentBatch(text, first_row)), "Checking", [self.analyzer]
        )


def kept(strings: Strings, mask: Mask) -> Strings:
    """The strings for which the mask is true."""
    return strings if mask.all() else arrays.take(strings, np.flatnonzero(mask))


def outside_ascii(strings: Strings) -> tuple[Ints, Strings]:
    """Where the strings that are not plain ASCII are, and those strings."""
    mask = ~arrays.to_numpy(pc.string_is_ascii(strings))
    return np.flatnonzero(mask), kept(strings, mask)


def words_in(pieces: Strings) -> Tokens:
    """The words in each piece, without the punctuation around them."""
    return word_tokenizer(Cut.WORDS).cut(pieces)


def tokens_of(words: Sequence[str], analyzer: Analyzer) -> Tokens | None:
    """What each word is cut into on its own. None if the user's function cannot take one."""
    try:
        return chain_of(words).terms(analyzer.without("stop_words", "stem", "ngram_range"))
    except FormulaError:
        return None


def token_lists(words: Sequence[str], analyzer: Analyzer) -> list[list[str]]:
    """Each word's tokens as a list. There are none if the user's function fails."""
    tokens = tokens_of(words, analyzer)
    return tokens.lists() if tokens else []


def before_cut(pieces: Strings, analyzer: Analyzer) -> Strings:
    """The pieces as our own steps hand them to the tokenizer."""
    for step in analyzer.steps[: analyzer.steps.index(analyzer.cut)]:
        if not step.is_callback:
            pieces = changed_by(step, pieces)
    return pieces
