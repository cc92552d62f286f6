"""Reads df and counts off a matrix whose tokens no formula can say."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.transforms import fold, without_accents
from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.commands.identify.countings import Counting
from tfidf_explain.commands.identify.evidence import Counted, Interpretation
from tfidf_explain.commands.identify.stages import RARE_BITS, TF, stages
from tfidf_explain.commands.identify.weights import WholeMatrix
from tfidf_explain.counting.counts import Counts
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.arithmetic import evaluate
from tfidf_explain.weighting.rows import CountedRows
from tfidf_explain.weighting.vocabulary import Vocabulary

OWN_TOKENS = Interpretation(RARE_BITS)
"""Marks counts that were read off the matrix itself."""
_LARGEST_COUNT, _LEAST_COUNT_AT_MOST = 60, 6
_ROUNDS, _TABLES = 4, 4
_TEXT_WEIGHT = 0.01


def own_counts(evidence: WholeMatrix) -> Iterator[Counted]:
    """Tables of counts that could lie behind the matrix, with df as the rows that have a term.

    One is estimated from the text. In the others, each count is the small whole number that
    brings one shape of tf nearest to the cell, and the screen then says whether all cells agree.
    """
    for rows, terms in _cells(evidence):
        estimate = _from_text(evidence, rows, terms)
        table = _Table(evidence, rows, terms, estimate)
        tables = {counts.tobytes(): counts for counts in (*table.inverted(), estimate)}
        for counts in tables.values():
            # Counts of 1 throughout would fit a binary tf too, so the text must bear them out.
            unlike = np.count_nonzero(counts != estimate) / max(
                int(np.count_nonzero((counts > 1) | (estimate > 1))), 1
            )
            yield table.counted(counts, 2 * RARE_BITS * unlike)


def _cells(evidence: WholeMatrix) -> Iterator[tuple[Ints, list[str]]]:
    """The cells with a weight; and those with the terms that may be everywhere and weigh 0."""
    rows = evidence.rows
    terms = evidence.terms
    texts = [d.text.lower() for d in evidence.sample.documents]
    words = [set(re.findall(r"\w+", text)) for text in texts]
    # A term that is listed with zeros was a token, so its zeros must be accounted for.
    common = sorted(set().union(*words) & set(evidence.empty_columns.to_pylist()))
    if not common:
        yield rows, terms
        unlisted = sorted(set().union(*words) - set(terms))
        common = [t for t in unlisted if sum(t in each for each in words) >= len(words) - 1]
    extra = [(row, term) for term in common for row, each in enumerate(words) if term in each]
    if extra:
        yield np.append(rows, [row for row, _ in extra]), [*terms, *(term for _, term in extra)]


def _from_text(evidence: WholeMatrix, rows: Ints, terms: list[str]) -> Ints:
    """Each word counts for the longest term of its row that it could be shortened to."""
    counts = np.zeros(len(terms), np.int64)
    for row, document in enumerate(evidence.sample.documents):
        own = {
            without_accents(fold(terms[cell])): cell
            for cell in np.flatnonzero(rows == row).tolist()
        }
        by_start: dict[str, list[str]] = {}
        for term in own:
            by_start.setdefault(term[:1], []).append(term)
        for piece in without_accents(fold(document.text)).split():
            for word in [piece] if piece in own else re.findall(r"\w+", piece):
                near = [t for t in by_start.get(word[:1], ()) if _is_shortened(word, t)]
                if near:
                    counts[
                        own[
                            word
                            if word in own
                            else max(near, key=lambda t: (word.startswith(t), len(t)))
                        ]
                    ] += 1
    return np.maximum(counts, 1)


def _is_shortened(word: str, term: str) -> bool:
    """Whether the word has the term's letters in order. A stemmer may have changed the last."""
    letters = iter(word)
    return all(letter in letters for letter in term[: max(len(term) - 1, 3)])


class _Table:
    """The sampled cells of a matrix, which become counted rows once each has a count."""

    def __init__(self, evidence: WholeMatrix, rows: Ints, terms: list[str], estimate: Ints) -> None:
        self._estimate = estimate
        self._evidence, self._rows, matrix = evidence, rows, evidence.matrix
        self._terms, self._columns = arrays.encode(arrays.strings(terms))
        filled = np.append(np.bincount(matrix.columns, minlength=len(matrix.terms)), 0)
        self._scale = matrix.n_rows / len(evidence.sample.documents)
        df = filled[arrays.find(self._terms, matrix.terms)]
        self._df = np.where(df > 0, df, np.round(np.bincount(self._columns) * self._scale)).astype(
            np.int64
        )

    def counted(self, counts: Ints, bits: float = 0) -> Counted:
        evidence, n_rows = self._evidence, len(self._evidence.sample.documents)
        table = Counts.tally(self._terms, self._rows, self._columns, n_rows, counts)
        cf = np.round(np.bincount(self._columns, counts) * self._scale).astype(np.int64)
        statistics = Statistics(self._terms, self._df, cf, evidence.matrix.n_rows, 0)
        cells = np.searchsorted(table.keys(), arrays.cell_keys(self._rows, self._columns))
        rows = CountedRows(table, Vocabulary(Formula(), statistics), "drop")
        return Counted(
            evidence, rows, cells[: len(evidence.values)], [Counting(Formula(), bits)], OWN_TOKENS
        )

    def inverted(self) -> list[Ints]:
        """The counts under those shapes of tf that leave them nearest to whole numbers."""
        found: list[tuple[float, Ints]] = []
        for option in stages().listed[TF]:
            counts, gap = self._estimate, np.inf
            # tf can depend on the row's length, which the counts then change.
            for _ in range(_ROUNDS if len(option.formula.tf.names) > 1 else 1):
                (counts, gap), before = self._nearest(option.formula, counts), counts
                if gap > 0.1 or np.array_equal(counts, before):
                    break
            found.append((round(gap, 4), counts))
        distinct = {counts.tobytes(): counts for _, counts in sorted(found, key=lambda x: x[0])}
        return list(distinct.values())[:_TABLES]

    @cached_property
    def _relative(self) -> Floats:
        """Each value over the commonest among its row's rarest terms that seem to occur once."""
        values, df = self._evidence.values, self._df[self._columns]
        relative = np.full(len(self._rows), np.nan)
        for row in range(len(self._evidence.sample.documents)):
            cells = np.flatnonzero(self._rows[: len(values)] == row)
            if len(rarest := values[cells[(df[cells] == df.min()) & (self._estimate[cells] == 1)]]):
                kinds, times = np.unique(rarest.astype(np.float32), return_counts=True)
                relative[cells] = values[cells] / kinds[np.lexsort((np.abs(kinds), -times))[0]]
        return relative

    def _nearest(self, formula: Formula, counts: Ints) -> tuple[Ints, float]:
        """Each cell's count under one tf, and how far they are from whole numbers on average.

        Cells of one df share an idf, which follows from the count supposed for one of them.
        """
        rows, every = self.counted(counts).rows, np.arange(1, _LARGEST_COUNT + 1)[:, None]
        cells = np.flatnonzero(np.isfinite(self._relative))

        def scope(name: str) -> object:
            return every if name == "count" else rows.of_rows(name)[self._rows[cells]]

        tf = evaluate(formula.tf, scope, formula.log_base) + np.zeros((len(every), len(cells)))
        if not (len(cells) and np.isfinite(tf).all() and tf[0].all() and np.diff(tf, axis=0).all()):
            return counts, np.inf
        tf, relative, df = tf / tf[0], self._relative[cells], self._df[self._columns[cells]]
        order = np.lexsort((counts[cells], df))
        dfs, first = np.unique(df[order], return_index=True)
        group, anchor = np.searchsorted(dfs, df), order[first]
        idf = relative[anchor] / tf[:_LEAST_COUNT_AT_MOST, anchor]
        idf[:, 0] = 1
        gaps = np.abs(tf - (relative / idf[:, group])[:, None]) / np.abs(np.gradient(tf, axis=0))
        least = np.minimum(gaps.min(axis=1), 0.5)
        # Multiples of the right counts fit too, so the text decides between equals.
        unlike = (1 + gaps.argmin(axis=1) != self._estimate[cells]) * _TEXT_WEIGHT
        best = np.argmin([np.bincount(group, each) for each in least + unlike], axis=0)[group]
        found, places = counts.copy(), np.arange(len(cells))
        found[cells] = 1 + gaps.argmin(axis=1)[best, places]
        return found, float(least[best, places].mean())
