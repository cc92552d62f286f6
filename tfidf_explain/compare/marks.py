"""A document's words, each marked as kept, changed or dropped under a formula."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.pieces import SplitBatch
from tfidf_explain.counting.counter import TermCounter
from tfidf_explain.formula.model import Formula
from tfidf_explain.read.corpus.documents import Document, batch_of
from tfidf_explain.weighting.evaluator import Evaluator

_WORDS_MARKED = 200
_CHARACTERS_PER_WORD = 200
_TOKENS_PER_WORD = 12


@dataclass(frozen=True)
class Mark:
    word: str
    fate: str
    """kept, changed or dropped."""
    tokens: tuple[str, ...]


@dataclass(frozen=True)
class MarkedDocument:
    doc: int
    id: str | None
    formula: Formula
    marks: tuple[Mark, ...]
    is_cut_short: bool


def mark_up(
    evaluator: Evaluator, documents: Sequence[Document], formulas: Sequence[Formula]
) -> tuple[MarkedDocument, ...]:
    return tuple(_mark_up(evaluator, doc, formula) for doc in documents for formula in formulas)


def _mark_up(evaluator: Evaluator, document: Document, formula: Formula) -> MarkedDocument:
    content = document.content
    every = content.split(maxsplit=_WORDS_MARKED) if isinstance(content, str) else content
    words = [word[:_CHARACTERS_PER_WORD] for word in every[:_WORDS_MARKED]]
    marks = []
    if words:
        alone = [
            dataclasses.replace(
                document, content=w if isinstance(content, str) else (w,), repeats=None
            )
            for w in words
        ]
        tokens = TermCounter(SplitBatch(batch_of(alone))).tokens(Analyzer.of(formula))
        kept = evaluator.vocabulary(formula).term_stats(tokens.terms).kept
        if formula.ngram_range[0] == 1 or formula.analyzer == "char_wb":
            tokens = tokens.keeping(kept)
        made = arrays.take(tokens.terms, tokens.ids).to_pylist()
        for word, (start, stop) in zip(words, pairwise(tokens.offsets.tolist()), strict=True):
            own = tuple(made[start:stop][:_TOKENS_PER_WORD])
            fate = "kept" if own == (word,) else "changed" if own else "dropped"
            marks.append(Mark(word, fate, own))
    is_cut_short = len(every) > len(words)
    return MarkedDocument(document.number, document.id, formula, tuple(marks), is_cut_short)
