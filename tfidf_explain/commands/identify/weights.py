"""Evidence that is weights or idfs: typed values, a part of a matrix, or a whole one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.transforms import fold
from tfidf_explain.arrays import Floats, Ints, Mask, Strings
from tfidf_explain.commands.identify.evidence import SCREENED, Counted, Evidence, Interpretation
from tfidf_explain.commands.identify.result import CheckedValue
from tfidf_explain.commands.identify.stages import Options
from tfidf_explain.counting.counts import Counts
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.stages import Weighting
from tfidf_explain.weighting.sweep import sweep
from tfidf_explain.weighting.terms import spellings_of

NO_DOCUMENT = -1
"""The document number of an idf, which belongs to none."""
_ROWS_SAMPLED = 60

Value = tuple[str, int, float, float]
"""A term, its document's number, the value, and one in its last digit."""


class ObservedWeights(Evidence):
    """Values of single cells. Of the others, nothing is known."""

    def __init__(
        self,
        evaluator: Evaluator,
        cells: Sequence[Value],
        interpretation: Interpretation,
        are_labels: bool = False,
        vocabulary: Strings | None = None,
    ) -> None:
        self.cells = cells
        self.terms = [cell[0] for cell in cells]
        self.docs = np.array([cell[1] for cell in cells], np.int64)
        self.is_idf: Mask = self.docs == NO_DOCUMENT
        self.are_labels = are_labels
        """Whether the terms are a program's own labels, rather than typed by a person."""
        self.vocabulary = vocabulary
        """All the terms of the user's vocabulary, if that was given."""
        numbers, self.rows = np.unique(np.maximum(self.docs, 1), return_inverse=True)
        values, units = (np.array([cell[n] for cell in cells], float) for n in (2, 3))
        sample = Sample.of_numbers(evaluator, numbers.tolist() or [1])
        super().__init__(sample, values, units, interpretation)
        self._located: dict[Analyzer, tuple[Counts, Ints]] = {}

    def locate(self, analyzer: Analyzer) -> tuple[Counts, Ints] | None:
        """None if a term that was seen with a weight is not a token of its document."""
        counts, cells = self.cells_under(analyzer)
        return (counts, cells) if counts.counts[cells[~self.is_zero & ~self.is_idf]].all() else None

    def cells_under(self, analyzer: Analyzer) -> tuple[Counts, Ints]:
        """The observed documents' counts, and where each observed cell is in them."""
        analyzer = analyzer.unhashed
        if analyzer not in self._located:
            counts = self.sample.counts(analyzer)
            terms = self.terms if self.are_labels else self._as_spelled(analyzer, counts)
            self._located[analyzer] = counts.with_cells(self.rows, terms)
        return self._located[analyzer]

    def weigh(self, formula: Formula, counted: Counted | None = None) -> tuple[Weighting, Ints]:
        """Every stage of the formula on the observed documents, and the observed cells."""
        if counted and (counted.by_hand or not formula.uses("avg_l2")):
            return Weighting(formula, counted.rows), counted.cells
        counts, cells = self.cells_under(Analyzer.of(formula))
        return self.evaluator.weigh(formula, counts), cells

    def predict(self, formula: Formula, counted: Counted | None = None) -> Floats:
        """Each cell's weight, or each term's idf."""
        weighting, cells = self.weigh(formula, counted)
        if not self.is_idf.any():
            return weighting.weight[cells].astype(float)
        idf = np.where(weighting.rows.kept[cells], weighting.idf[cells], 0)
        return np.where(self.is_idf, idf, weighting.weight[cells]).astype(float)

    def swept(self, counted: Counted, options: Options) -> Floats:
        """The first values under every combination of stages."""
        cells, (tfs, idfs, norms) = counted.cells[:SCREENED], counted.weigh(options)
        if not len(cells):
            return np.zeros((len(tfs), len(idfs), len(norms), 1, 0))
        weights, is_idf = sweep(cells, tfs, idfs, norms), self.is_idf[:SCREENED]
        if is_idf.any():
            idf = np.stack([each.idf[cells[is_idf]] for each in idfs])
            weights[..., is_idf] = np.where(counted.rows.kept[cells[is_idf]], idf, 0)[:, None, :]
        return weights[..., None, :]

    def may_be(self, counted: Counted) -> bool:
        """Whether the vocabulary has every term that was seen with a value."""
        return bool(counted.rows.kept[counted.cells[~self.is_zero]].all())

    def terms_gap(self, formula: Formula) -> float:
        """Of the terms in either the user's vocabulary or the formula's, the share not in both."""
        if self.vocabulary is None:
            return 0.0
        ours = self.evaluator.vocabulary(formula)
        stats = ours.term_stats(self.vocabulary)
        shared = int(np.count_nonzero(stats.kept & ((stats.df > 0) | bool(formula.vocabulary))))
        return 1 - shared / max(len(self.vocabulary) + ours.size - shared, 1)

    def independent(self, counted: Counted) -> int:
        """The distinct values, and each term of a vocabulary.

        A multiple of another value counts only if it is not that multiple of the other's count.
        """
        counts = np.maximum(counted.rows.count[counted.cells], 1)
        per_count = np.sort((self.sizes / counts)[~self.is_zero & ~self.is_idf])
        unlike = 1 + np.count_nonzero(np.diff(per_count) > 2 * self.allowance.max(initial=0))
        values = max(len(self.distinct), int(unlike) * bool(len(per_count)))
        return values + (0 if self.vocabulary is None else len(self.vocabulary))

    def chance(self, bits: float, allowed: Floats, solved: int) -> float:
        """Each term of a vocabulary is two bits of evidence too."""
        known = 0 if self.vocabulary is None else 2 * len(self.vocabulary)
        return super().chance(bits - known, allowed, solved)

    def checked(self, place: int, predicted: float, fits: bool) -> CheckedValue:
        """One cell beside its prediction."""
        term, doc, value, unit = self.cells[place]
        return CheckedValue(term, None if doc == NO_DOCUMENT else doc, value, predicted, fits, unit)

    def _as_spelled(self, analyzer: Analyzer, counts: Counts) -> list[str]:
        """A term seen with a weight must be in its document, so there any letter case will do."""
        listed = arrays.take(counts.terms, counts.columns).to_pylist()
        own = set(zip(counts.rows.tolist(), listed, strict=True))
        folded = {(row, fold(term)): term for row, term in sorted(own)}
        are_words = analyzer.value("analyzer") is None
        typed = [(term.strip() or term) if are_words else term for term in self.terms]
        terms = []
        for forms, row, is_zero in zip(
            spellings_of(typed, analyzer, analyzer.may_stem),
            self.rows.tolist(),
            self.is_zero,
            strict=True,
        ):
            variant = forms[0] if is_zero else folded.get((row, fold(forms[0])), forms[0])
            terms.append(next((form for form in forms if (row, form) in own), variant))
        return terms


class WholeMatrix(ObservedWeights):
    """A matrix with a row for every document. Its cells here are those of a sample of its rows."""

    def __init__(
        self,
        evaluator: Evaluator,
        matrix: Matrix,
        interpretation: Interpretation,
        including: Sequence[int] = (),
    ) -> None:
        self.matrix = matrix
        sample = Sample.spread(evaluator, _ROWS_SAMPLED, including)
        picked = matrix.pick(np.array(sample.numbers) - 1)
        units = np.zeros(len(picked.values)) if picked.units is None else picked.units
        rows = arrays.rows_of(picked.offsets)
        # Different values first, and among them the extremes, which have the odd counts and dfs.
        order = np.random.default_rng(0).permutation(len(rows))
        varied = order[np.sort(np.unique(picked.values[order], return_index=True)[1])]
        by_size = varied[np.argsort(np.abs(picked.values[varied]))]
        order = np.array(
            list(dict.fromkeys([*by_size[:2], *by_size[-2:], *varied, *order])), np.int64
        )
        terms = arrays.take(picked.terms, picked.columns[order]).to_pylist()
        docs = np.array(sample.numbers)[rows[order]].tolist()
        cells = zip(terms, docs, picked.values[order].tolist(), units[order].tolist(), strict=True)
        super().__init__(evaluator, list(cells), interpretation, are_labels=True)
        self.sample, self.rows = sample, rows[order]

    def locate(self, analyzer: Analyzer) -> tuple[Counts, Ints]:
        """Every analyzer is tried, since a stray cell must not hide that the rest fit."""
        return self.cells_under(analyzer)

    def may_be(self, counted: Counted) -> bool:
        """Every vocabulary is tried, for the same reason."""
        return True

    def unobserved(self, formula: Formula, counted: Counted) -> float:
        """The share of cells that the formula weighs and the matrix leaves at 0."""
        weighting, cells = self.weigh(formula, counted)
        is_weighed = weighting.rows.listed & ~(
            np.abs(weighting.weight) <= self.matrix.zero_unit / 2 + 1e-12
        )
        is_weighed[cells] = False
        surplus = int(np.count_nonzero(is_weighed))
        return surplus / max(surplus + len(cells), 1)

    def independent(self, counted: Counted) -> int:
        """Cells are alike if they share their document, count and df."""
        rows, cells = counted.rows, counted.cells
        kinds = np.stack([rows.counts.rows[cells], rows.count[cells], rows.of_terms("df")[cells]])
        return len(set(map(tuple, kinds.T.tolist())))

    def chance(self, bits: float, allowed: Floats, solved: int) -> float:
        """That each cell is there at all is a bit of evidence too."""
        return super().chance(bits - len(self.values), allowed, solved)

    @cached_property
    def empty_columns(self) -> Strings:
        """The terms that the matrix names without giving any a weight."""
        filled = np.bincount(self.matrix.columns, minlength=len(self.matrix.terms))
        return arrays.take(self.matrix.terms, np.flatnonzero(filled == 0))
