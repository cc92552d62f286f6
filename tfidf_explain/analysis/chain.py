"""Runs analyzers on one batch of documents. This is the one definition of what each step does."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pyarrow.compute as pc

from tfidf_explain import arrays
from tfidf_explain.analysis import patterns, tokenizers
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.ngrams import ngrams
from tfidf_explain.analysis.pieces import (
    Lines,
    SplitBatch,
    change_each,
    change_lines,
    expand,
    pieces_of,
)
from tfidf_explain.analysis.stemmers import stems_of
from tfidf_explain.analysis.steps import Step
from tfidf_explain.analysis.tokenizers import Tokens, tokenizer_of
from tfidf_explain.analysis.transforms import changed
from tfidf_explain.arrays import Ints, Mask, Strings
from tfidf_explain.errors import FormulaError, TfidfExplainError
from tfidf_explain.read.corpus.documents import contents_of

T = TypeVar("T")
State = Any
"""Documents part way through a chain: text as Strings or Lines, the user's values, or Tokens."""


class Chain:
    """Remembers each step's output, so that analyzers which begin alike share the beginning."""

    def __init__(self, text: SplitBatch) -> None:
        self._text = text
        self._batch = text.batch
        self._done: dict[Hashable, Any] = {} if text.kept_steps is None else text.kept_steps

    def outputs(self, analyzer: Analyzer) -> Iterator[tuple[Step, State]]:
        """Each step, and the whole documents after it."""
        state, steps = self._start(analyzer)
        for step in steps:
            yield step, (state := self._after(state, step))

    def terms(self, analyzer: Analyzer) -> Tokens:
        """Each document's terms. From the first step that is blind to white space until n-grams
        need the order of words, only the distinct pieces between white space are analyzed."""
        state, steps = self._start(analyzer)
        pieces = None
        for place, step in enumerate(steps):
            if pieces is None and self._can_split(state, steps[place:]):
                pieces = self._pieces(state)
                state = self._lines(pieces)
            elif pieces is not None and step.parameter == "ngram_range":
                state, pieces = self._expanded(pieces, state), None
            state = self._after(state, step)
        return state if pieces is None else self._expanded(pieces, state)

    def rows_changed_by(self, step: Step) -> Ints:
        """The documents that a first step, which must be blind to white space, changes at all."""
        if self._batch.token_offsets is None:
            pieces = self._text.pieces
            before = self._lines(pieces)
            if (after := self._after(before, step)) is not before:
                is_changed = arrays.to_numpy(pc.not_equal(before.strings, after.strings))
                return arrays.rows_with(is_changed[pieces.ids], pieces.offsets)
        return np.zeros(0, np.int64)

    def _start(self, analyzer: Analyzer) -> tuple[State, Sequence[Step]]:
        batch, offsets = self._batch, self._batch.token_offsets
        if offsets is None:
            return batch.strings, analyzer.steps
        if batch.repeats is not None:
            analyzer = analyzer.without("lowercase")  # a table's df is of its terms as written
        if not analyzer.has_callbacks:
            given = partial(Tokens.of, batch.strings, offsets, batch.repeats)
            return self.once(batch, "given", given), analyzer.steps_for_tokens
        if batch.repeats is not None:
            raise FormulaError(
                "a vectorizer's own functions need documents, not a table of counts."
            )
        return contents_of(batch, list), analyzer.steps_for_tokens

    def _can_split(self, state: State, steps: Sequence[Step]) -> bool:
        """Whether no step up to the cut can tell a text from its pieces."""
        for step in () if isinstance(state, Tokens | list) else steps:
            if step.is_callback:
                break
            if step.cuts:
                seen = tokenizer_of(step).white_space_seen
                holds_seen = partial(tokenizers.holds_any, state, seen)
                return " " not in seen and not self.once(state, seen, holds_seen)
            if step.parameter == "delete_pattern" and patterns.white_space_seen(step.value):
                break
        return False

    def _pieces(self, texts: Strings) -> Tokens:
        if texts is self._batch.strings:
            return self._text.pieces
        return self.once(texts, "pieces", partial(pieces_of, texts))

    def _lines(self, pieces: Tokens) -> Lines:
        return self.once(pieces, "lines", partial(Lines, pieces.terms))

    def _expanded(self, pieces: Tokens, of_pieces: Tokens) -> Tokens:
        return self.once(of_pieces, id(pieces), partial(expand, pieces, of_pieces))

    def _after(self, state: State, step: Step) -> State:
        after = self.once(state, step, partial(_run, step, state))
        # Ways of lower-casing mostly agree, and then share all that follows.
        return self._done.setdefault(after.text, after) if isinstance(after, Lines) else after

    def once(self, source: object, stage: Hashable, compute: Callable[[], T]) -> T:
        """A result that follows from this very object, computed only the first time."""
        key = (id(source), stage)
        if key not in self._done:
            self._done[key] = (source, compute())  # holding the source keeps its id unique
        result: T = self._done[key][1]
        return result


def _run(step: Step, state: State) -> State:
    if isinstance(state, Tokens):
        return _on_tokens(step, state)
    if step.is_callback or isinstance(state, list):
        return _on_users_values(step, state if isinstance(state, list) else state.to_pylist())
    if step.cuts:
        return tokenizer_of(step).cut(state.strings if isinstance(state, Lines) else state)
    change = partial(changed, step)
    return state.changed(change) if isinstance(state, Lines) else change_each(state, change)


def _on_users_values(step: Step, documents: list[Any]) -> State:
    """The user's functions get whole documents, as scikit-learn gives them."""
    try:
        if not step.is_callback:
            return _run(step, arrays.strings(documents))
        if step.cuts:
            return tokenizers.cut_each(step.value.function, documents)
        results = step.value.on_each(documents)
        return arrays.strings(results) if all(isinstance(x, str) for x in results) else results
    except TfidfExplainError:
        raise
    except Exception as error:
        raise FormulaError(
            f"the vectorizer's own function failed on this corpus: {error!r}.",
            "a preprocessor must return text, and a tokenizer or analyzer a list of strings",
        ) from error


def _on_tokens(step: Step, tokens: Tokens) -> Tokens:
    if step.cuts:
        raise FormulaError(f"analyzer={step.value!r} needs text, and these documents are tokens.")
    if step.parameter == "ngram_range":
        if tokens.repeats is not None:
            raise FormulaError("n-grams need the order of words, which a table of counts lacks.")
        return ngrams(tokens, step.value, step.detail)
    if step.parameter == "stem":
        return tokens.respelled(stems_of(tokens.terms, step.value))
    if not step.changes_text:
        return tokens.keeping(_passes(step, tokens.terms))
    if step.is_callback:
        spellings = _on_users_values(step, tokens.terms.to_pylist())
    else:
        spellings = changed_by(step, tokens.terms)
    if spellings is tokens.terms:
        return tokens
    tokens = tokens.respelled(spellings)
    is_left = arrays.byte_lengths(tokens.terms) > 0
    return tokens if step.parameter == "lowercase" else tokens.keeping(is_left)


def _passes(step: Step, terms: Strings) -> Mask:
    if step.parameter == "stop_words":
        return arrays.find(terms, arrays.strings(step.value.terms)) < 0
    lengths = (arrays.byte_lengths if step.detail == "bytes" else tokenizers.lengths_of)(terms)
    is_kept: Mask = (
        lengths >= step.value if step.parameter == "min_length" else lengths <= step.value
    )
    return is_kept


def changed_by(step: Step, texts: Strings) -> Strings:
    """The texts after one of our own steps that changes text."""
    change = change_each if step.parameter == "delete_pattern" else change_lines
    return change(texts, partial(changed, step))
