"""Runs analyzers on one batch. This is the one definition of what an analyzer does."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np
import pyarrow.compute as pc

from tfidf_explain import arrays
from tfidf_explain.analysis import patterns
from tfidf_explain.analysis import tokenizers as tokenizers
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.ngrams import by_first_document, ngrams
from tfidf_explain.analysis.pieces import Lines, SplitBatch, change_each, change_lines
from tfidf_explain.analysis.tokenizers import Tokenizer, Tokens
from tfidf_explain.analysis.transforms import Transform, transforms_of
from tfidf_explain.arrays import Ints, Mask, Strings
from tfidf_explain.counting.counts import Counts
from tfidf_explain.errors import FormulaError, TfidfExplainError
from tfidf_explain.formula.values import Callback
from tfidf_explain.read.corpus.documents import contents_of
from tfidf_explain.read.corpus.model import Batch

T = TypeVar("T")


class TermCounter:
    """Remembers each stage, so that analyzers which begin alike share the beginning."""

    def __init__(self, text: SplitBatch) -> None:
        self.text = text
        self._batch = text.batch
        self._by_text: dict[str, Lines] = {}
        self._done: dict[Hashable, tuple[object, Any]] = {}

    @classmethod
    def of_texts(cls, texts: list[str]) -> TermCounter:
        return cls(SplitBatch(Batch(arrays.strings(texts), np.arange(1, len(texts) + 1))))

    def counts(self, analyzer: Analyzer) -> Counts:
        if analyzer.unhashed in self.text.kept_counts:
            return cast(Counts, self.text.kept_counts[analyzer.unhashed])
        tokens = self.tokens(analyzer)
        ngram_range = (1, 1) if analyzer.analyzer == "char_wb" else analyzer.ngram_range
        joiner = "" if analyzer.analyzer == "char" else " "
        return self._once(tokens, ngram_range, lambda: self._tally(tokens, ngram_range, joiner))

    def tokens(self, analyzer: Analyzer) -> Tokens:
        """Each document's tokens in order, before n-grams are made of them."""
        if analyzer.has_callbacks:
            return self._once(None, analyzer, lambda: self._by_callbacks(analyzer))
        if self._batch.token_offsets is not None:
            return self._once(None, analyzer, lambda: self._as_given(analyzer))
        tokenizer = _tokenizer_of(analyzer)
        piecewise = self._is_piecewise(analyzer, tokenizer)
        cut = self._cut(analyzer, tokenizer, piecewise)
        filters = (analyzer.min_length, analyzer.max_length, analyzer.length_unit)
        kept = self._once(
            cut, (*filters, analyzer.stop_words), lambda: cut.keeping(_passes(cut.terms, analyzer))
        )
        return self._once(kept, "expand", lambda: self.text.expand(kept)) if piecewise else kept

    def rows_changed_by(self, unicode_form: str) -> Ints:
        if self._batch.token_offsets is None:
            before = self._changed_pieces([])
            after = self._changed_pieces([Transform("unicode_form", unicode_form)])
            if after is not before:
                pieces = self.text.pieces
                is_changed = arrays.to_numpy(pc.not_equal(before.strings, after.strings))
                return arrays.rows_with(is_changed[pieces.ids], pieces.offsets)
        return np.zeros(0, np.int64)

    def _changed_pieces(self, transforms: Sequence[Transform]) -> Lines:
        lines = self._once(None, "pieces", lambda: Lines(self.text.pieces.terms))
        for transform in transforms:
            lines = self._once(lines, transform, partial(lines.changed, transform))
            # Ways of lower-casing mostly agree, and then share all that follows.
            lines = self._by_text.setdefault(lines.text, lines)
        return lines

    def _once(self, source: object, stage: Hashable, compute: Callable[[], T]) -> T:
        key = (id(source), stage)
        if key not in self._done:
            self._done[key] = (source, compute())  # holding the source keeps its id unique
        result: T = self._done[key][1]
        return result

    def _is_piecewise(self, analyzer: Analyzer, tokenizer: Tokenizer) -> bool:
        if analyzer.delete_pattern and patterns.white_space_seen(analyzer.delete_pattern):
            return False
        seen = tokenizer.white_space_seen
        return " " not in seen and not self._once(
            None, seen, lambda: tokenizers.holds_any(self._batch.strings, seen)
        )

    def _cut(self, analyzer: Analyzer, tokenizer: Tokenizer, piecewise: bool) -> Tokens:
        apply = change_lines if piecewise else change_each
        transforms = transforms_of(analyzer)
        late = [each for each in transforms if each.follows_cutting]
        early = [each for each in transforms if each not in late]
        if piecewise:
            texts = self._changed_pieces(early).strings
        else:
            texts = self._batch.strings
            for transform in early:
                texts = self._once(texts, transform, partial(change_each, texts, transform))
        padded = analyzer.analyzer == "char_wb" and analyzer.ngram_range
        stage = (analyzer.analyzer, analyzer.token_pattern, padded)
        tokens = self._once(texts, stage, lambda: tokenizer.cut(texts))
        if not late:
            return tokens
        return self._once(tokens, late[0], lambda: tokens.respelled(apply(tokens.terms, late[0])))

    def _as_given(self, analyzer: Analyzer) -> Tokens:
        if analyzer.analyzer != "word":
            raise FormulaError(
                f"analyzer={analyzer.analyzer!r} needs text, and these documents are tokens."
            )
        tokens = self._once(None, "given", self._given_tokens)
        if analyzer.lowercase_given_tokens and self._batch.repeats is None:
            lowered = change_each(tokens.terms, Transform("lowercase", analyzer.lowercase))
            tokens = tokens.respelled(lowered)
        if analyzer.stop_words and analyzer.stop_given_tokens:
            return tokens.keeping(~_is_stop_word(tokens.terms, analyzer))
        return tokens

    def _given_tokens(self) -> Tokens:
        assert self._batch.token_offsets is not None
        return Tokens.of(self._batch.strings, self._batch.token_offsets)

    def _by_callbacks(self, analyzer: Analyzer) -> Tokens:
        """The user's functions get whole documents, one at a time, as scikit-learn gives them."""
        if self._batch.repeats is not None:
            raise FormulaError(
                "a vectorizer's own functions need documents, not a table of counts."
            )
        own = next(
            (x for x in (analyzer.analyzer, analyzer.token_pattern) if isinstance(x, Callback)),
            None,
        )
        documents: list[Any] = contents_of(self._batch, list)
        try:
            for transform in transforms_of(analyzer):
                if isinstance(transform.value, Callback) or self._batch.token_offsets is None:
                    documents = list(map(transform, documents))
            if own:
                tokens = tokenizers.cut_each(own.function, documents)
            else:
                tokens = _tokenizer_of(analyzer).cut(arrays.strings(documents))
        except TfidfExplainError:
            raise
        except Exception as error:
            raise FormulaError(
                f"the vectorizer's own function failed on this corpus: {error!r}.",
                "a preprocessor must return text, and a tokenizer or analyzer a list of strings",
            ) from error
        return tokens.keeping(_passes(tokens.terms, analyzer))

    def _tally(self, tokens: Tokens, ngram_range: tuple[int, int], joiner: str) -> Counts:
        repeats = self._batch.repeats
        if repeats is not None:
            if ngram_range != (1, 1):
                raise FormulaError(
                    "n-grams need the order of words, which a table of counts lacks."
                )
            given = self._once(None, "given", self._given_tokens)
            repeats = repeats[(arrays.find(given.terms, tokens.terms) >= 0)[given.ids]]
        terms, rows, ids = ngrams(tokens, ngram_range, joiner)
        if ngram_range != (1, 1) or not joiner:
            terms, ids = by_first_document(terms, rows, ids)
        return Counts.tally(terms, rows, ids, len(self._batch), repeats)


def _tokenizer_of(analyzer: Analyzer) -> Tokenizer:
    if analyzer.analyzer == "char":
        return tokenizers.CHARACTERS
    if analyzer.analyzer == "char_wb":
        return tokenizers.padded_ngram_tokenizer(analyzer.ngram_range)
    assert not isinstance(analyzer.token_pattern, Callback)
    return tokenizers.word_tokenizer(analyzer.token_pattern)


def _is_stop_word(terms: Strings, analyzer: Analyzer) -> Mask:
    stop_words = analyzer.stop_words.terms if analyzer.stop_words else ()
    return arrays.find(terms, arrays.strings(stop_words)) >= 0


def _passes(terms: Strings, analyzer: Analyzer) -> Mask:
    passes = np.ones(len(terms), np.bool_)
    if analyzer.min_length or analyzer.max_length:
        in_bytes = analyzer.length_unit == "bytes"
        lengths = arrays.byte_lengths(terms) if in_bytes else tokenizers.lengths_of(terms)
        passes &= lengths >= analyzer.min_length
        if analyzer.max_length:
            passes &= lengths <= analyzer.max_length
    if analyzer.stop_words:
        passes &= ~_is_stop_word(terms, analyzer)
    return passes
