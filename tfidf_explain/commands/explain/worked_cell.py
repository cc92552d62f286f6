"""One cell under one formula: its word's way through the steps, its counts and its derivation."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.trace import Trace
from tfidf_explain.compare.proof import Cause, SetAside
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.absence import Absence, why_zero
from tfidf_explain.weighting.cell import Cell
from tfidf_explain.weighting.derivation import Derivation
from tfidf_explain.weighting.stages import Weighting
from tfidf_explain.weighting.weight_derivation import CellDerivations
from tfidf_explain.weighting.words import Words, bare_words

_OTHER_WORDS = 8


@dataclass(frozen=True)
class WorkedCell:
    """A cell's value at each stage of one formula."""

    formula: Formula
    column: str
    """The term as this formula spells it."""
    trace: Trace | None
    """A word of the document on its way to the column, if a step changed or dropped it."""
    same_stem: tuple[str, ...]
    """Other words of the corpus that are counted in the same column."""
    count: int
    df: int | None
    """Unknown where a fitted model stores only an idf that does not give it away."""
    n_docs: int | None
    tf: float
    idf: float
    raw: float
    norm: float
    weight: float
    stages: dict[str, Derivation]
    """The working of each of those five, by its name."""
    collides_with: tuple[str, ...]
    absence: Absence | None
    df_documents: tuple[int, ...] = ()
    """The documents that make up the df, if they are few."""
    causes: tuple[Cause, ...] = ()
    set_aside: tuple[SetAside, ...] = ()
    largest_cause: str | None = None
    """Of several causes, the one whose step moves the weight most."""


def work_out(cell: Cell, formula: Formula, in_document: Words, in_corpus: Words) -> WorkedCell:
    """The cell under the formula. `in_corpus` is where to look for words with the same stem."""
    weighting, index = cell.weigh(formula)
    rows, analyzer, column = weighting.rows, Analyzer.of(formula), cell.locate(formula).column
    each = CellDerivations(weighting, index)
    stages = {d.name: d for d in (each.tf(), each.idf(), each.raw(), each.norm(), each.weight())}
    is_of_words = analyzer.cut.value not in ("char", "char_wb") and cell.document.repeats is None
    trace = in_document.trace_of(analyzer, cell.term, column) if is_of_words else None
    sources = [w for words in (in_document, in_corpus) for w in words.sources(analyzer, column)]
    own = bare_words([trace.word] if trace else [])
    others = [word for word in bare_words(sources) if word not in own] if is_of_words else []
    return WorkedCell(
        formula=formula,
        column=column,
        trace=trace if trace and trace.changes else None,
        same_stem=tuple(others[:_OTHER_WORDS]),
        count=int(rows.count[index]),
        df=weighting.fitted_df(index),
        n_docs=weighting.fitted_n_docs,
        tf=stages["tf"].value,
        idf=stages["idf"].value,
        raw=stages["raw"].value,
        norm=stages["norm"].value,
        weight=stages["weight"].value,
        stages=stages,
        collides_with=_collisions(weighting, index),
        absence=None if stages["weight"].value else why_zero(cell, formula, in_document),
    )


def _collisions(weighting: Weighting, index: int) -> tuple[str, ...]:
    rows = weighting.rows
    if rows.term_stats.column is None:
        return ()
    columns = rows.term_stats.column[rows.counts.columns]
    others = [each for each in np.flatnonzero(columns == columns[index]) if each != index]
    return tuple(arrays.take(rows.counts.terms, rows.counts.columns[others[:6]]).to_pylist())
