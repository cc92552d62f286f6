"""How two formulas, or a formula and a matrix, differ over a corpus, and whether it matters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.arrays import Strings
from tfidf_explain.compare.cells import Gap, Tally, compare
from tfidf_explain.compare.fixes import Fix
from tfidf_explain.compare.marks import MarkedDocument, mark_up
from tfidf_explain.compare.match import OUTSIDE_THE_FORMULA, Match
from tfidf_explain.compare.matrix_walk import (
    SAMPLE_DOCUMENTS,
    MatrixWalk,
    walk_matrix,
)
from tfidf_explain.compare.neighbours import Neighbours, compare_neighbours
from tfidf_explain.compare.proof import Cause, SetAside, likely_hybrids
from tfidf_explain.compare.rankings import RankingChanges
from tfidf_explain.compare.side import Side
from tfidf_explain.compare.terms import TermDiff, TermLines, compare_terms, term_lines
from tfidf_explain.formula.model import Formula
from tfidf_explain.hazards.mentions import Mention, mentions
from tfidf_explain.models.idf_moves import IdfMove, idf_moves
from tfidf_explain.models.verification import Verification, verify_models
from tfidf_explain.weighting.alignment import Alignment, Tolerance
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.refusals import refuse_as_library
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.summary import CorpusSummary, notes_on

_EXAMPLES = 20
_POINTS = 2_000
_DOCUMENTS_MARKED = 4


@dataclass(frozen=True)
class OneSided:
    """Terms that only one side has."""

    count: int
    examples: tuple[str, ...]


@dataclass(frozen=True)
class Impact:
    """What a difference does to the things that weights are used for."""

    factor: float | None
    """The one number by which B is A multiplied, if there is one."""
    rescaled_by_document: bool
    """Whether each document of B is its A multiplied by a positive number."""
    top_term_changes: int
    neighbours: Neighbours

    @property
    def matters(self) -> bool:
        """Whether any document has another top term or another nearest neighbour."""
        has_changes = self.top_term_changes or self.neighbours.changed
        return bool(has_changes) and not self.rescaled_by_document


@dataclass(frozen=True)
class Identified:
    """The formula behind a side that was given as a matrix. None where there is none."""

    side: str
    match: Match | None
    findings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Diff:
    """What `diff` answers: where two sides differ, why, and what that changes."""

    corpus: CorpusSummary
    a: Formula | str
    b: Formula | str
    equal: bool
    rtol: float
    atol: float
    cells_compared: int
    """Those that either side lists. The rest are 0 on both."""
    cells_differing: int
    documents_differing: int
    max_gap: float
    max_relative_gap: float
    has_nan: bool
    """Whether a cell of either side is NaN. Two NaNs do not count as differing."""
    worst: tuple[Gap, ...]
    only_in_a: OneSided
    only_in_b: OneSided
    causes: tuple[Cause, ...]
    set_aside: tuple[SetAside, ...]
    documents_sampled: int
    """How many documents the causes were proved on."""
    identified: tuple[Identified, ...]
    impact: Impact | None
    rankings: RankingChanges | None
    fixes: tuple[Fix, ...]
    verifications: tuple[Verification, ...]
    hazards: tuple[Mention, ...]
    notes: tuple[str, ...]
    largest_cause: str | None = None
    """Of several causes, the one whose step moves the weights furthest in all."""
    terms: tuple[TermDiff, ...] = ()
    """The words that were asked for."""
    by_term: TermLines | None = None
    """The terms of the sampled documents, where the sides differ."""
    worst_walk: tuple[float, ...] = ()
    """The worst cell's weight under A, and then after each cause."""
    worst_label: str | None = None
    """What `--doc` takes to find the worst cell's document."""
    points: tuple[tuple[float, float], ...] = ()
    """A sample of cells, as (a, b)."""
    marked: tuple[MarkedDocument, ...] = ()
    idf_moves: tuple[IdfMove, ...] = ()
    """Where a side is a fitted model, the terms whose idf differs most."""


def prepare(evaluator: Evaluator, formulas: Sequence[Formula]) -> None:
    """Counts in one pass what a diff of these formulas will need, and refuses as they would."""
    hybrids = likely_hybrids(*formulas) if len(formulas) == 2 else []
    evaluator.prepare([*formulas, *hybrids], all_rows=True)
    for formula in formulas:
        refuse_as_library(evaluator, formula)


def diff(
    evaluator: Evaluator,
    first: Side,
    second: Side,
    tolerance: Tolerance,
    rankings: RankingChanges | None = None,
    terms: Sequence[str] = (),
) -> Diff:
    """Compares every cell of two sides, and proves the causes where both have a formula."""
    formulas = [side.numbers for side in (first, second) if isinstance(side.numbers, Formula)]
    given = [side for side in (first, second) if isinstance(side.numbers, Matrix)]
    known = first.agreement or second.agreement
    tally = known or compare(evaluator, first.numbers, second.numbers, tolerance)
    worst_docs = list(dict.fromkeys(gap.doc for gap in tally.worst))
    sample = Sample.spread(evaluator, SAMPLE_DOCUMENTS)
    on_sample = first.matrix(sample), second.matrix(sample)
    walk = MatrixWalk()
    if tally.cells_differing and first.formula and second.formula:
        walk = walk_matrix(evaluator, first.formula, second.formula, tolerance, worst_docs)
    worst_documents = evaluator.documents(worst_docs)
    shown = Sample(evaluator, worst_documents)
    verifications = verify_models(formulas, sample)
    terms_a, terms_b = first.terms(evaluator), second.terms(evaluator)
    return Diff(
        corpus=CorpusSummary.of(evaluator),
        a=first.name,
        b=second.name,
        equal=not (tally.cells_differing or (rankings and rankings.changed))
        and all(each.is_modelled for each in verifications),
        rtol=tolerance.rtol,
        atol=tolerance.atol,
        cells_compared=tally.cells,
        cells_differing=tally.cells_differing,
        documents_differing=tally.documents_differing,
        max_gap=tally.max_gap,
        max_relative_gap=tally.max_relative_gap,
        has_nan=tally.has_nan,
        worst=tally.worst,
        only_in_a=_one_sided(terms_a, terms_b),
        only_in_b=_one_sided(terms_b, terms_a),
        causes=(*_slips_of(first), *walk.causes, *_slips_of(second))
        if tally.cells_differing
        else (),
        set_aside=walk.set_aside,
        documents_sampled=walk.documents_sampled,
        identified=tuple(Identified(str(side.name), side.match, side.findings) for side in given),
        impact=_impact(tally, *on_sample, sample) if tally.cells_differing else None,
        rankings=rankings,
        fixes=walk.fixes,
        verifications=verifications,
        hazards=mentions(formulas, shown) if worst_docs else (),
        notes=(*first.notes, *second.notes, *notes_on(evaluator, formulas)),
        largest_cause=walk.largest_cause,
        terms=compare_terms(evaluator, (first, second), terms, tolerance),
        by_term=_by_term(
            first, second, Sample.spread(evaluator, SAMPLE_DOCUMENTS, worst_docs), tolerance
        )
        if worst_docs
        else None,
        worst_walk=_worst_walk(tally, walk, shown),
        worst_label=worst_documents[0].label if worst_documents else None,
        points=_points(Alignment.of(*on_sample)),
        marked=mark_up(evaluator, worst_documents[:_DOCUMENTS_MARKED], formulas),
        idf_moves=idf_moves(evaluator, *formulas) if walk.causes and len(formulas) == 2 else (),
    )


def _slips_of(side: Side) -> Iterator[Cause]:
    """The slips that no parameter can say, so that the walk does not show them."""
    for slip in side.match.slips if side.match else ():
        if side.formula and slip.name in OUTSIDE_THE_FORMULA:
            yield Cause(slip.name, "as made", "as meant", side.formula, (), share=None)


def _by_term(first: Side, second: Side, sample: Sample, tolerance: Tolerance) -> TermLines:
    alignment = Alignment.of(first.matrix(sample), second.matrix(sample))
    return term_lines(alignment, sample.numbers, tolerance)


def _one_sided(ours: Strings, theirs: Strings) -> OneSided:
    lacking = np.flatnonzero(arrays.find(ours, theirs) < 0)
    return OneSided(len(lacking), tuple(arrays.take(ours, lacking[:_EXAMPLES]).to_pylist()))


def _impact(tally: Tally, a: Matrix, b: Matrix, sample: Sample) -> Impact:
    is_rescaled = not tally.documents_not_rescaled
    return Impact(
        tally.factor, is_rescaled, tally.top_term_changes, compare_neighbours(a, b, sample.numbers)
    )


def _worst_walk(tally: Tally, walk: MatrixWalk, shown: Sample) -> tuple[float, ...]:
    if not walk.causes:
        return ()
    worst = tally.worst[0]
    alone = Sample(shown.evaluator, shown.documents[:1])
    rows = (next(alone.matrix(cause.formula).documents()) for cause in walk.causes)
    return (worst.a, *(row.get(worst.term, 0.0) for row in rows))


def _points(alignment: Alignment) -> tuple[tuple[float, float], ...]:
    finite = np.isfinite(alignment.a) & np.isfinite(alignment.b)
    cells = np.unique(alignment.a[finite] + 1j * alignment.b[finite])
    cells = cells[:: len(cells) // _POINTS + 1]
    return tuple(zip(cells.real.tolist(), cells.imag.tolist(), strict=True))
