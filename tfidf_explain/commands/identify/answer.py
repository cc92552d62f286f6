"""The answer of `identify`: what was found, the walk to the expected formula, and what to try."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from tfidf_explain.commands.identify.evidence import Evidence
from tfidf_explain.commands.identify.finding import SearchResult, find
from tfidf_explain.commands.identify.partial import checked_values, terms_in_no_document
from tfidf_explain.commands.identify.result import (
    Identification,
    NextCell,
    Walk,
)
from tfidf_explain.commands.identify.search import Search
from tfidf_explain.commands.identify.spelling import Speller
from tfidf_explain.commands.identify.weights import ObservedWeights, WholeMatrix
from tfidf_explain.compare.fixes import Fix, fixes
from tfidf_explain.compare.marks import mark_up
from tfidf_explain.compare.match import NONE, Match
from tfidf_explain.compare.matrix_walk import walk_matrix
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.alignment import Alignment, Tolerance
from tfidf_explain.weighting.summary import CorpusSummary, notes_on


def identify(
    search: Search, readings: Sequence[Evidence], probed: SearchResult | None = None
) -> Identification:
    """The whole answer, with the walk from what was found to the expected formula."""
    found, evaluator, expected = find(search, readings, probed), search.evaluator, search.expected
    best, match, speller, evidence = found.best, found.match, found.speller, found.evidence
    is_thin = bool(best and best.fit != NONE and best.is_thin and not (probed and probed.match))
    departures, walk, advice = (
        _against(speller, match, expected, is_thin) if match and speller else ((), None, ())
    )
    is_telling = not match and (found.matches or not isinstance(evidence, WholeMatrix))
    unknown = (
        islice(terms_in_no_document(search, evidence), 3)
        if is_telling and isinstance(evidence, ObservedWeights)
        else ()
    )
    shown = [each.formula for each in found.matches[:1]]
    is_matrix = isinstance(evidence, WholeMatrix)
    return Identification(
        corpus=CorpusSummary.of(evaluator),
        verdict=match.fit if match else NONE,
        matches=found.matches,
        stages=found.stages,
        weighting=found.weighting,
        findings=found.findings,
        values=len(evidence.matrix.values)
        if isinstance(evidence, WholeMatrix)
        else len(evidence.values) or len(getattr(evidence, "vocabulary", ())),
        thin_evidence=is_thin,
        checked=checked_values(best) if best and found.matches else (),
        next_cell=_next_cell(speller, found.matches, is_thin)
        if speller and not is_matrix
        else None,
        documents_tried=len((speller or evidence).sample.documents),
        expected=expected,
        departures=departures,
        walk=walk,
        fixes=advice,
        notes=(*notes_on(evaluator, [search.counted_first]), *unknown),
        marked=mark_up(
            evaluator, evidence.sample.documents[:4], list(dict.fromkeys([*shown, expected]))
        )
        if isinstance(evidence, ObservedWeights)
        else (),
    )


def _next_cell(speller: Speller, matches: Sequence[Match], is_thin: bool) -> NextCell | None:
    """The cell that best tells the matches apart, or that would best test one thin match."""
    if (
        not matches
        or matches[0].fit == NONE
        or (len(matches) < 2 and not is_thin)
        or speller.is_scoring
    ):
        return None
    matrices = [speller.matrix(each.formula) for each in matches]
    documents = [list(matrix.documents()) for matrix in matrices]
    cells: dict[tuple[int, str], None] = {}
    for matrix in matrices[1:] or matrices:
        both = Alignment.of(matrices[0], matrix)
        gaps = np.nan_to_num(np.abs(both.a - both.b) if len(matrices) > 1 else np.abs(both.a))
        widest = np.argsort(-gaps, kind="stable")[:200]
        cells |= dict.fromkeys(
            zip(both.rows_of(widest).tolist(), both.terms_of(widest), strict=True)
        )

    def weights(cell: tuple[int, str]) -> list[float]:
        return [rows[cell[0]].get(cell[1], 0.0) + 0.0 for rows in documents]

    def telling(cell: tuple[int, str]) -> tuple[int, bool, bool, float]:
        first, *rest = values = np.nan_to_num(weights(cell))
        is_new = bool((np.abs(speller.evidence.values - first) > speller.evidence.allowance).all())
        return (
            len({f"{v:.3g}" for v in values}),
            is_new,
            cell[1].isalpha(),
            min((abs(v - first) for v in rest), default=abs(first)),
        )

    row, term = cell = max(cells, key=telling, default=(-1, ""))
    return NextCell(term, speller.sample.numbers[row], tuple(weights(cell))) if cells else None


def _against(
    speller: Speller, match: Match, expected: Formula, is_thin: bool
) -> tuple[tuple[str, ...], Walk | None, tuple[Fix, ...]]:
    """The parameters of the walk from the expected formula, the walk back to it, and the fix."""
    evidence, start = speller.evidence, match.nearest_expected
    assert start is not None
    proof = speller.proof(start, expected)
    causes, set_aside, advice = proof.causes(), proof.set_aside(), None
    if isinstance(evidence, WholeMatrix) and start.differences(expected) and not match.slips:
        whole = walk_matrix(
            evidence.evaluator, start, expected, Tolerance(), evidence.sample.numbers
        )
        causes, set_aside, advice = list(whole.causes), whole.set_aside, whole.fixes
    departures = tuple(
        cause.parameter for cause in speller.proof(expected, start, True).causes() or causes
    )
    if not causes or is_thin:
        return departures, None, ()
    has_weights = isinstance(evidence, ObservedWeights) and not evidence.is_idf.all()
    if advice is None:
        advice = (
            fixes(start, expected, [cause.parameter for cause in causes], speller.sample)
            if has_weights
            else ()
        )
    steps = np.stack([proof.value(each) for each in (start, *(cause.formula for cause in causes))])
    of, term, doc, cell = "terms", None, None, -1
    if len(evidence.values):
        moves = np.nan_to_num(np.abs(np.diff(steps[:, :-1], axis=0)))
        cell = int(np.lexsort((moves.sum(axis=0), (moves > 1e-12).sum(axis=0)))[-1])
        value = evidence.checked(cell, 0, True)
        of = "score" if speller.is_scoring else "weight" if value.doc else "idf"
        term = value.term
        doc = value.doc
    else:
        steps[:, -1] = [
            evidence.evaluator.vocabulary(f).size for f in (start, *(c.formula for c in causes))
        ]
    weighed = tuple(
        replace(c, weight=float(w)) for c, w in zip(causes, steps[1:, cell], strict=True)
    )
    return departures, Walk(of, term, doc, float(steps[0, cell]), weighed, set_aside), advice
