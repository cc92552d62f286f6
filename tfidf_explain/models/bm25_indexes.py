"""A live rank_bm25 or bm25s index as a formula. A weight is the score of a one-word query."""

from __future__ import annotations

import copy
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.spelling import spell_call
from tfidf_explain.formula.values import Callback, StoredCounts, TermList, stop_list
from tfidf_explain.models.live import package_of
from tfidf_explain.models.runner import (
    Output,
    Runner,
    as_fitted,
    counted,
    matrix_from_rows,
    require_text,
)
from tfidf_explain.presets import find_preset
from tfidf_explain.weighting.sample import Sample

_VARIANTS = {"BM25Okapi": "okapi", "BM25L": "l", "BM25Plus": "plus"}
_BM25S_ARGUMENTS = ("method", "idf_method", "k1", "b", "delta")


class _IndexRunner(Runner):
    takes_tokens = True
    doubt = (
        ". The corpus must be what was indexed: give the same lists of tokens, or say how they "
        "were made, as in custom(index, stem='snowball')"
    )


@dataclass(frozen=True, eq=False)
class RankBm25Runner(_IndexRunner):
    """Runs `get_scores` on a copy of the index that holds only a sample's documents."""

    index: Any

    package = "rank_bm25"

    def outputs(self, formula: Formula, sample: Sample) -> Iterator[Output]:
        """A corpus of the index's size is taken to be its own; any other is scored as new."""
        part = copy.copy(self.index)
        if sample.evaluator.extent.documents == part.corpus_size:
            documents = [part.doc_freqs[number - 1] for number in sample.numbers]
        else:
            documents = counted(formula, sample)
        rows = []
        for counts in documents:
            part.corpus_size, part.doc_freqs, part.doc_len = 1, [counts], [sum(counts.values())]
            rows.append({term: part.get_scores([term])[0] for term in counts})
        yield sample, sample.matrix(formula), matrix_from_rows(rows)


@dataclass(frozen=True, eq=False)
class Bm25sRunner(_IndexRunner):
    """Reads the scores that a bm25s index has computed in advance."""

    index: Any
    terms: Sequence[str]

    package = "bm25s"

    def outputs(self, formula: Formula, sample: Sample) -> Iterator[Output]:
        """The index's rows for the sample's documents."""
        scores, n_docs = self.index.scores, sample.evaluator.extent.documents
        if scores["num_docs"] != n_docs:
            raise FormulaError(
                f"{formula} holds {scores['num_docs']:,} documents, and the corpus {n_docs:,}.",
                "give the documents that it indexed: bm25s keeps no average length to score others",
            )
        cells = np.flatnonzero(np.isin(scores["indices"], np.array(sample.numbers) - 1))
        columns = arrays.rows_at(cells, scores["indptr"])
        values, absent = scores["data"][cells], self.index.nonoccurrence_array
        values = values if absent is None else values + absent[columns]
        rows: dict[int, dict[str, float]] = {number: {} for number in sample.numbers}
        for row, column, value in zip(scores["indices"][cells], columns, values, strict=True):
            if term := self.terms[column]:  # the empty one stands in for an empty document
                rows[row + 1][term] = value
        yield sample, sample.matrix(formula), matrix_from_rows(list(rows.values()))


def formula_of(index: Any) -> Formula:
    """The formula of an index, with tokens cut in the plainest way that gives its terms."""
    return _of_bm25s(index) if package_of(index) == "bm25s" else _of_rank_bm25(index)


def _of_rank_bm25(index: Any) -> Formula:
    bases = [each.__name__ for each in type(index).__mro__ if each.__name__ in _VARIANTS]
    if not bases:
        raise FormulaError(f"{type(index).__name__} is not one of {', '.join(_VARIANTS)}.")
    names = ("k1", "b", "epsilon" if bases[0] == "BM25Okapi" else "delta")
    given = {"variant": _VARIANTS[bases[0]]} | {n: float(getattr(index, n)) for n in names}
    df, cf = Counter[str](), Counter[str]()
    for counts in index.doc_freqs:
        df.update(counts.keys())
        cf.update(counts)
    terms = require_text(df, index)
    totals = (np.array(list(each.values()), np.int64) for each in (df, cf))
    stored = StoredCounts.of(index.corpus_size, terms, *totals)
    formula = find_preset("rank_bm25").formula(given).replace(fit=(stored,))
    if index.tokenizer and index.tokenizer is not str.split:
        formula, notes = formula.replace(analyzer=Callback(index.tokenizer)), []
    elif " " in df and all(len(term) == 1 for term in terms):
        formula = formula.replace(analyzer="char")
        notes = ["The index was given strings, not tokens, so each character is a term."]
    else:
        formula, notes = _cut_as(terms, formula, r"\w+")
    return as_fitted(formula, index, RankBm25Runner(index), notes)


def _of_bm25s(index: Any) -> Formula:
    if not hasattr(index, "vocab_dict") or not hasattr(index, "scores"):
        raise FormulaError(
            f"this {type(index).__name__} is not a bm25s index with documents in it.",
            "give a BM25 after its index(...), or formula text such as bm25s(k1=1.2)",
        )
    columns = index.vocab_dict
    terms = require_text(sorted(columns, key=columns.__getitem__), index)
    given = {name: getattr(index, name) for name in _BM25S_ARGUMENTS}
    if not set(stop_list("bm25s_english").terms).isdisjoint(terms):
        given["stopwords"] = None
    formula = find_preset("bm25s").formula(given | {"dtype": np.dtype(index.dtype).name})
    words = tuple(filter(None, terms))
    pattern = str(formula.token_pattern) if min(map(len, words), default=2) > 1 else r"\w+"
    formula, notes = _cut_as(words, formula, pattern)
    formula = formula.replace(vocabulary=TermList(words, stored=True))
    return as_fitted(formula, index, Bm25sRunner(index, terms), notes)


def _cut_as(terms: Sequence[str], formula: Formula, pattern: str) -> tuple[Formula, list[str]]:
    """An index does not keep its tokenizer. Its own scores will show whether this one is right."""
    tokens = {
        "lowercase": all(term == term.lower() for term in terms),
        "token_pattern": pattern if all(map(re.compile(pattern).fullmatch, terms)) else r"\S+",
    }
    how = spell_call("", tokens)[1:-1]
    return formula.replace(**tokens), [f"Going by the index's terms, any text is cut with {how}."]
