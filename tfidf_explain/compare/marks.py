"""A document's words, each marked as kept, changed or dropped under a formula."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.tokenizers import tokenizer_of
from tfidf_explain.analysis.trace import Content, chain_of
from tfidf_explain.formula.model import Formula
from tfidf_explain.read.corpus.documents import Document
from tfidf_explain.weighting.evaluator import Evaluator

_WORDS_MARKED = 200
_CHARACTERS_PER_WORD = 200
_CONTEXT_WORDS = 12  # room for an n-gram and the stop words inside it


@dataclass(frozen=True)
class Mark:
    """A word of a document, and the terms of the vocabulary that end in it."""

    word: str
    terms: tuple[str, ...]

    @property
    def outcome(self) -> str:
        """kept, changed or dropped."""
        return "kept" if self.terms == (self.word,) else "changed" if self.terms else "dropped"


@dataclass(frozen=True)
class MarkedDocument:
    """The first words of a document under one formula."""

    doc: int
    id: str | None
    formula: Formula
    marks: tuple[Mark, ...]
    is_cut_short: bool


def mark_up(
    evaluator: Evaluator, documents: Sequence[Document], formulas: Sequence[Formula]
) -> tuple[MarkedDocument, ...]:
    """Each of the documents under each of the formulas."""
    return tuple(_mark_up(evaluator, doc, formula) for doc in documents for formula in formulas)


def _mark_up(evaluator: Evaluator, document: Document, formula: Formula) -> MarkedDocument:
    content, analyzer = document.content, Analyzer.of(formula)
    found = (
        (word[0] for word in re.finditer(r"\S+", content)) if isinstance(content, str) else content
    )
    every = list(islice(found, _WORDS_MARKED + 1))
    words = [word[:_CHARACTERS_PER_WORD] for word in every[:_WORDS_MARKED]]
    joined: Callable[[list[str]], Content] = " ".join if isinstance(content, str) else tuple
    # A word's terms are those that it adds to the words before it, whatever the chain does.
    is_alone = not analyzer.has_callbacks and analyzer.value("ngram_range") is None
    is_alone = is_alone and " " not in tokenizer_of(analyzer.cut).white_space_seen
    context = [words[max(n - _CONTEXT_WORDS, 0) : n] * (not is_alone) for n in range(len(words))]
    texts = [*context, *([*before, word] for before, word in zip(context, words, strict=True))]
    marks = []
    if words:
        tokens = chain_of(
            [joined(text or [word]) for text, word in zip(texts, words * 2, strict=True)]
        ).terms(analyzer)
        is_real = arrays.find(tokens.terms, evaluator.counter_of([document]).counts(analyzer).terms)
        is_kept = evaluator.vocabulary(formula).term_stats(tokens.terms).kept
        lists = tokens.keeping(is_kept & (is_real >= 0)).lists()
        for n, word in enumerate(words):
            added = Counter(lists[len(words) + n]) - Counter(lists[n] if context[n] else ())
            marks.append(Mark(word, tuple(sorted(added.elements(), key=lambda t: t.count(" ")))))
    is_cut_short = len(every) > len(words)
    return MarkedDocument(document.number, document.id, formula, tuple(marks), is_cut_short)
