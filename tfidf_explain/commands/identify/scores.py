"""Evidence that is scores or cosines, and the accounts that only they can have."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.pieces import SplitBatch
from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.commands.identify.countings import CHANGE_BITS
from tfidf_explain.commands.identify.evidence import SCREENED, Counted, Evidence, Interpretation
from tfidf_explain.commands.identify.result import CheckedValue
from tfidf_explain.commands.identify.stages import NORM, RARE_BITS, Option, Options, stages
from tfidf_explain.counting.counter import TermCounter
from tfidf_explain.counting.counts import Counts
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import TOKENS, Formula, read_parameters
from tfidf_explain.formula.values import Source
from tfidf_explain.presets import find_preset
from tfidf_explain.presets.arguments import respelled
from tfidf_explain.read.corpus.documents import batch_of
from tfidf_explain.read.matrix.model import ObservedMatrix
from tfidf_explain.scoring.query import Query
from tfidf_explain.scoring.scorer import Scorer
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.sweep import sweep

MOST_SIMILARITIES = 300
"""The most rows of a matrix of similarities."""
_PRODUCTS_SCREENED = 60
_PADDED = "The shorter list was padded with zeros."

Score = tuple[Query, int, float, float]
"""A query, a document's number, its score, and one in the score's last digit."""


class ObservedScores(Evidence):
    """Scores of documents for queries, which may be documents themselves."""

    scorings = tuple(
        {"query": query, "similarity": similarity}
        for query, similarity in [
            *(("same", "cosine"), ("count", "dot"), ("same", "dot")),
            *(("binary", "dot"), ("count", "cosine"), ("binary", "cosine")),
        ]
    )

    def __init__(
        self, evaluator: Evaluator, scores: Sequence[Score], interpretation: Interpretation
    ) -> None:
        self.scores = sorted(scores, key=lambda each: each[2] in (0, 1))  # these tell the least
        self.queries = list(dict.fromkeys(each[0] for each in self.scores))
        place = {query: n for n, query in enumerate(self.queries)}
        self._query = np.array([place[each[0]] for each in self.scores])
        numbers, self._row = np.unique([each[1] for each in self.scores], return_inverse=True)
        values, units = (np.array([each[n] for each in self.scores], float) for n in (2, 3))
        super().__init__(
            Sample.of_numbers(evaluator, numbers.tolist()), values, units, interpretation
        )
        both = [*self.sample.documents, *(query.document for query in self.queries)]
        self._counter = TermCounter(SplitBatch(batch_of(both)))
        self._products: dict[Analyzer, tuple[Counts, Ints]] = {}

    def cells_under(self, analyzer: Analyzer) -> tuple[Counts, Ints]:
        """The documents' rows and then the queries'. The cells are each product's in its document,
        and then each one's in its query, for as many values as can be screened."""
        if analyzer not in self._products:
            counts, rows, cells = self._counter.counts(analyzer), list[int](), list[int]()
            for row, query in zip(
                self._row[:SCREENED], self._query + len(self.sample.documents), strict=False
            ):
                own = np.arange(*counts.offsets[query : query + 2])
                if len(own) > _PRODUCTS_SCREENED // SCREENED:  # then only the terms that both have
                    own = own[np.isin(counts.columns[own], counts.columns[counts.rows == row])]
                rows, cells = [*rows, *[row] * len(own)], [*cells, *own]
            terms = arrays.take(counts.terms, counts.columns[cells]).to_pylist()
            both = np.array([*rows, *counts.rows[cells]], np.int64)
            self._products[analyzer] = counts.with_cells(both, terms * 2)
        return self._products[analyzer]

    def predict(self, formula: Formula, counted: Counted | None = None) -> Floats:
        """Each score."""
        if "unaligned-vectors" in self.interpretation.slips:
            return self._by_position(formula)
        scores: Floats = Scorer(self.evaluator, formula, self.queries).on_sample(self.sample)[
            self._query, self._row
        ]
        return scores

    def swept(self, counted: Counted, options: Options) -> Floats:
        """The first scores under every combination of stages and of `scorings`."""
        rows = counted.rows
        tfs, idfs, norms = counted.weigh((*options[:NORM], [*options[NORM], _unit_length()]))
        in_document, in_query = np.split(counted.cells, 2)
        queries = (self._query + len(self.sample.documents))[:SCREENED]
        belongs = (rows.counts.rows[in_document][:, None] == self._row[:SCREENED]) & (
            rows.counts.rows[in_query][:, None] == queries
        )
        if not len(in_document):
            return np.zeros((len(tfs), len(idfs), len(norms) - 1, len(self.scorings), len(queries)))
        # A long query would make the array too large, so each norm is swept and summed by itself.
        count = (rows.count * rows.member)[in_query]
        lengths = [
            np.sqrt(rows.total(each))[queries] for each in (rows.count**2.0, rows.member * 1.0)
        ]
        by_norm = []
        for norm in norms:
            document, query = np.split(sweep(counted.cells, tfs, idfs, [norm])[:, :, 0], 2, axis=-1)
            by_norm.append(
                [np.nan_to_num(document * each) @ belongs for each in (query, count, count > 0)]
            )
        same, by_count, binary = np.stack([np.stack(each) for each in by_norm[:-1]], axis=3)
        cosines = [
            by_norm[-1][0],
            *(np.nan_to_num(by_norm[-1][n + 1] / lengths[n]) for n in (0, 1)),
        ]
        cosine, count_cosine, binary_cosine = (
            np.broadcast_to(each[:, :, None], same.shape) for each in cosines
        )
        return np.stack([cosine, by_count, same, binary, count_cosine, binary_cosine], axis=3)

    def checked(self, place: int, predicted: float, fits: bool) -> CheckedValue:
        """One score beside its prediction."""
        query, doc, value, unit = self.scores[place]
        name = f"document {query.document.number}" if query.document.number else query.document.text
        if "distance-not-similarity" in self.interpretation.slips:
            value, predicted = 1 - value, 1 - predicted
        return CheckedValue(name, doc, value, predicted, fits, unit)

    def _by_position(self, formula: Formula) -> Floats:
        weighting = self.evaluator.weigh(formula, self._counter.counts(Analyzer.of(formula)))
        vectors = [
            np.array([row[term] for term in sorted(row)])
            for row in Matrix.of(weighting).documents()
        ]
        pairs = (
            (vectors[row], vectors[query])
            for row, query in zip(self._row, self._query + len(self.sample.documents), strict=True)
        )
        cosines = []
        for whole in pairs:
            a, b = (each[: min(map(len, whole))] for each in whole)
            measured = whole if _PADDED in self.interpretation.assumptions else (a, b)
            cosines.append(a @ b / np.prod([np.linalg.norm(each) for each in measured]))
        return np.array(cosines)


def _unit_length() -> Option:
    return stages().option(NORM, find_preset("sklearn").default)


def readings_of(evaluator: Evaluator, scores: Sequence[Score]) -> list[ObservedScores]:
    """The scores as they stand and, if they could be, as distances."""
    if not any(score[2] for score in scores):
        raise InputError(
            "every score is 0, as under nearly every formula.",
            "add one that is not, or run score to see why they are 0",
        )
    found = [ObservedScores(evaluator, scores, Interpretation())]
    if all(-1e-6 <= score[2] <= 2 for score in scores):
        distances = [
            (query, doc, 1 - value, max(unit, 1e-12)) for query, doc, value, unit in scores
        ]
        found.append(
            ObservedScores(
                evaluator, distances, Interpretation(CHANGE_BITS, ("distance-not-similarity",))
            )
        )
    if all(score[0].document.number for score in scores):
        for said in ((), (_PADDED,)):
            taken = Interpretation(RARE_BITS, ("unaligned-vectors",), said)
            found.append(ObservedScores(evaluator, scores, taken))
    return found


def looks_like_similarities(evaluator: Evaluator, matrix: ObservedMatrix) -> bool:
    """Whether it is documents by documents, symmetric, and all 0 or all 1 along its diagonal."""
    total, rows, columns = evaluator.extent.documents, matrix.row_axis, matrix.column_axis
    if not (rows.size == columns.size == total and total <= 10 * MOST_SIMILARITIES):
        return False
    table = _dense(matrix, matrix.values)
    is_even = set(np.diag(table).round(6).tolist()) in ({0}, {1})
    is_filled = bool(np.count_nonzero(table) > np.count_nonzero(np.diag(table)))
    return (
        columns.labels in (None, rows.labels)
        and is_even
        and is_filled
        and np.allclose(table, table.T)
    )


def similarities_in(evaluator: Evaluator, matrix: ObservedMatrix) -> list[Score]:
    """A square matrix's cells, each with its row's document as the query."""
    total, shape = evaluator.extent.documents, (matrix.row_axis.size, matrix.column_axis.size)
    if shape != (total, total) or not matrix.complete:
        raise InputError(
            f"{matrix.name} is not a whole table of {total:,} by {total:,}, one for each document.",
            "for one document's similarities, give --like DOC and --score DOC=VALUE",
        )
    if total > MOST_SIMILARITIES:
        raise InputError(
            f"similarities are limited to {MOST_SIMILARITIES:,} documents.",
            "give some with --like and --score",
        )
    numbers = list(range(1, total + 1))
    by_id = evaluator.numbers_of(matrix.row_axis.labels or ())
    rows = (
        [by_id[label] for label in matrix.row_axis.labels or ()] if len(by_id) == total else numbers
    )
    values, units = (_dense(matrix, each) for each in (matrix.values, matrix.units))
    units[values == 0] = matrix.units.min(initial=0)
    queries = list(map(Query, evaluator.documents(rows)))
    return [
        (
            queries[a],
            rows[b],
            float(values[a, b]),
            float(min(units[a, b], 1e-3 if values[a, b] in (0, 1) else 1)),
        )
        for a, b in product(range(total), repeat=2)
    ]


def _dense(matrix: ObservedMatrix, cells: Floats) -> Floats:
    table = np.zeros((matrix.row_axis.size or 0,) * 2)
    table[matrix.rows, matrix.columns] = cells
    return table


def other_scorings(formula: Formula, evidence: ObservedScores) -> Iterator[tuple[float, Formula]]:
    """Ways of scoring that a screen cannot try, as changes to a formula, each with its cost."""
    changes: list[dict[str, object]] = [{"match": "all"}] * bool(evidence.is_zero.any())
    if formula.stored_length != "exact":
        changes += [{"shards": shards} for shards in (3, 2, 5, 4)]
    elif formula.similarity == "cosine":
        changes += [{"fit": [Source.CORPUS, Source.QUERY]}, {"fit": Source.PAIR}]
    for place, change in enumerate(changes, 1):
        yield CHANGE_BITS + np.log2(place), respelled(formula, read_parameters(change))
    preset = find_preset(formula.origin.preset) if formula.origin else None
    name = {"smart": "letters", "gensim": "smartirs"}.get(preset.name if preset else "")
    for document, query in (
        product(("lnc", "ltc", "nnc"), ("ltc", "ltn", "ntc")) if preset and name else ()
    ):
        assert preset and name
        scoring = {"query": preset.formula({name: query}), "similarity": "dot"}
        halves = preset.formula({name: document}).replace(**formula.values(TOKENS), **scoring)
        yield RARE_BITS, preset.formula({name: f"{document}.{query}"}) if preset.is_book else halves
