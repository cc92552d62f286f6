"""Puts the search's candidates together as an answer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.transforms import fold
from tfidf_explain.arrays import Floats
from tfidf_explain.commands.identify.evidence import SCREENED, Evidence
from tfidf_explain.commands.identify.grounds import SMALL_BYTES
from tfidf_explain.commands.identify.judging import Candidate
from tfidf_explain.commands.identify.readings import Given, readings
from tfidf_explain.commands.identify.result import CheckedValue, Identification, NextCell, Walk
from tfidf_explain.commands.identify.search import search
from tfidf_explain.commands.identify.slips import ADVICE
from tfidf_explain.compare.fixes import Fix, fixes
from tfidf_explain.compare.marks import mark_up
from tfidf_explain.compare.match import NONE, Match, Slip
from tfidf_explain.compare.matrix_walk import walk_matrix
from tfidf_explain.compare.proof import Proof
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.alignment import Alignment, Tolerance
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.summary import CorpusSummary, notes_on
from tfidf_explain.weighting.terms import documents_showing, near_spellings, spellings_of

_THIN_ABOVE = 0.002
_STRANGERS_NAMED = 3
_MATCHES = 4
_COMPARED = 60
_RIVAL_BITS = 14
_VALUES_SHOWN = 12
_SAME = Tolerance()


@dataclass(frozen=True)
class _Account:
    """Candidates that give the same matrix, the simplest first."""

    candidates: list[Candidate]
    matrix: Matrix


def identify(evaluator: Evaluator, given: Given, expected: Formula) -> Identification:
    ranked = search(evaluator, given, expected, readings(evaluator, given, expected))
    best = ranked[0]
    evidence = best.probe.evidence
    observed_docs = [document.number for document in best.probe.sample.documents]
    sample = Sample.spread(evaluator, 100, observed_docs)
    accounts = _accounts(ranked, sample)
    walk, departures, advice = (
        _against(best, expected, sample) if best.is_claimed else (None, (), ())
    )
    is_thin = best.chance > _THIN_ABOVE or (len(evidence.distinct) < 2 and not evidence.is_whole)
    notes = notes_on(evaluator, [expected])
    if not best.is_claimed and given.fit is None:
        notes += tuple(_strangers(best))
    if not best.is_claimed and evaluator.corpus.size > SMALL_BYTES:
        notes += ("In a corpus this large, small hash sizes and rarer switches are not tried.",)
    return Identification(
        corpus=CorpusSummary.of(evaluator),
        verdict=best.fit if best.is_claimed else NONE,
        matches=tuple(match_of(each.candidates, expected) for each in accounts),
        values=_how_many(given, evidence),
        thin_evidence=is_thin and best.fit != NONE,
        checked=_checked(best),
        next_cell=_next_cell(accounts, sample),
        documents_tried=len(sample.documents),
        expected=expected,
        departures=departures,
        walk=walk,
        fixes=advice,
        notes=notes,
        marked=mark_up(
            evaluator,
            best.probe.sample.documents[:4],
            list(dict.fromkeys([best.formula, expected])),
        ),
    )


def match_of(candidates: Sequence[Candidate], expected: Formula | None) -> Match:
    """From candidates that give the same matrix."""
    first, formula = candidates[0], candidates[0].formula
    slips = list(first.slips)
    if first.fit != NONE and expected is not None and len(first.probe.evidence.distinct):
        slips += ["no-idf"] * (formula.idf is None and expected.idf is not None)
    by_preset: dict[str, Formula] = {}
    for each in candidates:
        if each.formula.origin and not each.formula.changes:
            by_preset.setdefault(each.formula.origin.preset, each.formula)
    return Match(
        formula=formula,
        fit=first.fit,
        max_error=first.max_error,
        slips=tuple(Slip(name, ADVICE[name]) for name in dict.fromkeys(slips)),
        solved=first.solved,
        assumptions=first.probe.evidence.reading.assumptions,
        chance=1.0 if first.fit == NONE else first.chance,
        equals=tuple(each for each in by_preset.values() if each is not formula),
    )


def _strangers(best: Candidate) -> Iterator[str]:
    """Terms seen with a value that the corpus does not have, which no formula can explain."""
    evaluator, evidence = best.probe.evaluator, best.probe.evidence
    analyzer = Analyzer.of(best.formula).unhashed
    statistics = evaluator.statistics(analyzer)
    seen = [term for term, zero in zip(evidence.terms, evidence.is_zero, strict=True) if not zero]
    terms = list(dict.fromkeys(seen))
    unknown = (
        statistics.find(
            arrays.strings([spellings_of([term], analyzer, False)[0][0] for term in terms])
        )
        < 0
    )
    for term in islice(compress(terms, unknown.tolist()), _STRANGERS_NAMED):
        if not documents_showing(term, evaluator, at_most=1):
            near = " or ".join(near_spellings(term, statistics))
            yield f'"{term}" is in no document.' + f" Did you mean {near}?" * bool(near)


def _how_many(given: Given, evidence: Evidence) -> int:
    if given.matrix is not None:
        return len(given.matrix.values)
    return len(evidence.values) or len(given.vocabulary or ())


def _accounts(ranked: Sequence[Candidate], sample: Sample) -> list[_Account]:
    best = ranked[0]
    accounts = [_Account([best], sample.matrix(best.formula))]
    rivals = [
        each
        for each in ranked[1:]
        if (each.fit, each.probe, each.is_claimed) == (best.fit, best.probe, best.is_claimed)
        and best.fit != NONE
        and each is not best
        and _spells_as_seen(each)
    ]
    # A whole matrix leaves no cell to look up: a rival that differs from it is wrong.
    most = 1 if best.probe.evidence.is_whole else _MATCHES
    for rival in rivals[:_COMPARED]:
        matrix = sample.matrix(rival.formula)
        is_single = "float32" in (rival.formula.dtype, best.formula.dtype)
        same = next((a for a in accounts if _SAME.same_matrix(a.matrix, matrix, is_single)), None)
        if same:
            same.candidates.append(rival)
        elif len(accounts) < most and rival.bits <= best.bits + _RIVAL_BITS:
            accounts.append(_Account([rival], matrix))
    return accounts


def _spells_as_seen(candidate: Candidate) -> bool:
    """One that strips accents could not have shown the user a term that has them."""
    analyzer, evidence = Analyzer.of(candidate.formula), candidate.probe.evidence
    terms = compress(evidence.terms[SCREENED], (~evidence.is_zero).tolist())
    return all(fold(spellings_of([term], analyzer, False)[0][0]) == fold(term) for term in terms)


def _next_cell(accounts: Sequence[_Account], sample: Sample) -> NextCell | None:
    """The cell that takes the most different values, and then the one that parts them furthest."""
    if len(accounts) < 2:
        return None
    cells: dict[tuple[int, str], None] = {}
    for account in accounts[1:]:
        alignment = Alignment.of(accounts[0].matrix, account.matrix)
        widest = np.argsort(-np.nan_to_num(np.abs(alignment.a - alignment.b)), kind="stable")[:200]
        cells |= dict.fromkeys(
            zip(alignment.rows_of(widest).tolist(), alignment.terms_of(widest), strict=True)
        )
    documents = [list(account.matrix.documents()) for account in accounts]

    def weights(cell: tuple[int, str]) -> list[float]:
        return [rows[cell[0]].get(cell[1], 0.0) + 0.0 for rows in documents]

    def telling(cell: tuple[int, str]) -> tuple[int, bool, float]:
        first, *rest = values = weights(cell)
        gap = min(abs(value - first) for value in rest)
        return (
            len({f"{value:.3g}" for value in values}),
            cell[1].isalpha(),
            gap if gap == gap else 0,
        )

    row, term = cell = max(cells, key=telling)
    return NextCell(term, sample.documents[row].number, tuple(weights(cell)))


def _checked(best: Candidate) -> tuple[CheckedValue, ...]:
    evidence = best.probe.evidence
    predicted = best.probe.predict(best.formula)
    allowance = evidence.loose_allowance if best.is_loose else evidence.allowance
    errors = evidence.errors(predicted)
    fits = errors <= allowance
    order = np.argsort(np.where(fits, 0, -errors), kind="stable")
    if evidence.matrix is not None:
        order = order[~(fits & evidence.is_zero)[order]][: _VALUES_SHOWN // 2]
    return tuple(
        CheckedValue(
            evidence.terms[cell],
            int(evidence.docs[cell]) or None,
            float(evidence.values[cell]),
            float(predicted[cell]) + 0.0,
            bool(fits[cell]),
            float(evidence.units[cell]),
        )
        for cell in order[:_VALUES_SHOWN].tolist()
    )


def _against(
    best: Candidate, expected: Formula, sample: Sample
) -> tuple[Walk | None, tuple[str, ...], tuple[Fix, ...]]:
    """The walk to the expected formula, the parameters of the walk back, and the fix."""
    probe, evidence, evaluator = best.probe, best.probe.evidence, sample.evaluator

    def seen(formula: Formula) -> Floats:
        size = evaluator.vocabulary(formula).size * evidence.columns_are_all
        return np.append(probe.predict(formula), [probe.vocabulary_gap(formula), size])

    def same(a: Floats, b: Floats, float32: bool) -> bool:
        return not _SAME.for_float32(float32).differ(a, b).any()

    def look_the_same(a: Floats, b: Floats, float32: bool) -> bool:
        return (
            not _SAME.for_float32(float32).differ(a, b, np.append(evidence.units / 2, [0, 0])).any()
        )

    proof = Proof(best.formula, expected, seen, same)
    back = Proof(expected, best.formula, proof.value, look_the_same).causes()
    if evidence.is_whole and best.formula != expected:
        whole = walk_matrix(evaluator, best.formula, expected, _SAME, evidence.docs.tolist())
        causes, set_aside, advice = list(whole.causes), whole.set_aside, whole.fixes
    else:
        causes, set_aside = proof.causes(), proof.set_aside()
        advice = fixes(best.formula, expected, [cause.parameter for cause in causes], sample)
    if not causes:
        return None, (), ()
    if evidence.is_idf.all():  # no weight was seen, so the rest of the weighting is unknown
        set_aside, advice = (), ()
    steps = np.stack([proof.value(f) for f in (best.formula, *(cause.formula for cause in causes))])
    moves = np.nan_to_num(np.abs(np.diff(steps[:, : len(evidence.values)], axis=0)))
    of, term, doc, cell = "terms", None, None, -1
    if len(evidence.values):
        cell = int(np.lexsort((moves.sum(axis=0), (moves > _SAME.atol).sum(axis=0)))[-1])
        of, term = "idf" if evidence.is_idf[cell] else "weight", evidence.terms[cell]
        doc = int(evidence.docs[cell]) or None
    weighed = tuple(
        replace(c, weight=float(w)) for c, w in zip(causes, steps[1:, cell], strict=True)
    )
    departures = tuple(cause.parameter for cause in back or causes)
    return Walk(of, term, doc, float(steps[0, cell]), weighed, set_aside), departures, advice
