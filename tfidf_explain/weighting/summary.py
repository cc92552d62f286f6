"""What every result says about its input."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import readable_names
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.weighting.evaluator import Evaluator


@dataclass(frozen=True)
class CorpusSummary:
    """What was read, and how."""

    name: str
    documents: int
    skipped: int
    notes: tuple[str, ...]
    line_word: str
    """What a document's place in its file is counted in: line, row or item."""
    path: str | None
    """The file or folder as it was typed, if the documents came from one."""
    options: ReadOptions
    is_counts: bool
    given_n_docs: int | None
    given_avg_length: float | None
    texts: tuple[str, ...]
    """The documents, if they were given with `--text`."""

    @classmethod
    def of(cls, evaluator: Evaluator) -> CorpusSummary:
        """The summary of an evaluator's corpus."""
        corpus, extent = evaluator.corpus, evaluator.extent
        name = readable_names(corpus.name)
        return cls(
            name,
            extent.documents,
            extent.skipped,
            tuple(map(readable_names, corpus.notes)),
            corpus.line_word,
            corpus.path and name,
            corpus.options,
            corpus.is_counts,
            corpus.given_n_docs,
            corpus.given_avg_length,
            corpus.texts,
        )


def notes_on(evaluator: Evaluator, formulas: Iterable[Formula]) -> tuple[str, ...]:
    """The formulas' own notes, and one for each whose vocabulary is empty."""
    notes: list[str] = []
    for formula in formulas:
        notes += formula.origin.notes if formula.origin else ()
        if not evaluator.vocabulary(formula).size:
            notes.append(f"{formula} leaves an empty vocabulary, so every weight is 0.")
    return tuple(dict.fromkeys(notes))
