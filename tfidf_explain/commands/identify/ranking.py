"""Holds the candidates that were judged, and puts the best first."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.commands.identify.evidence import FLOAT32_NOISE, NOISE, Evidence
from tfidf_explain.commands.identify.judging import CUSTOM, SWITCHED, Candidate, judge
from tfidf_explain.commands.identify.probe import Probe
from tfidf_explain.compare.cells import Gap, compare
from tfidf_explain.compare.match import APPROXIMATE, EXACT, NONE
from tfidf_explain.errors import FormulaError
from tfidf_explain.weighting.alignment import Tolerance


class Ranking:
    def __init__(self, most_failures: int) -> None:
        self._candidates: dict[tuple[str, Probe], Candidate] = {}
        self._on_whole: dict[Candidate, Candidate] = {}
        self._most_failures = most_failures
        self.missed: dict[Evidence, tuple[Gap, ...]] = {}
        """Cells of a whole matrix that a formula got wrong although it fitted the sample."""

    def add(self, candidates: Iterable[Candidate], in_depth: int = 0) -> None:
        """The first few `in_depth`."""
        for place, candidate in enumerate(candidates):
            key = (candidate.formula.text, candidate.probe)
            known = self._candidates.get(key)
            if known is None or (known.fit == NONE and place < in_depth):
                try:
                    self._candidates[key] = judge(candidate, place < in_depth)
                except FormulaError:
                    continue  # such as hashing a table of counts that comes with its own df

    def ranked(self) -> list[Candidate]:
        """A sample of cells finds the best; every cell of a matrix must then bear it out."""
        while True:
            ranked = _rank([self._on_whole.get(each, each) for each in self._candidates.values()])
            best = ranked[0]
            if best.fit == NONE or best in self._on_whole.values():
                return ranked
            failures = sum(each.fit == NONE for each in self._on_whole.values())
            is_hopeless = failures >= self._most_failures
            self._on_whole[best] = replace(best, fit=NONE) if is_hopeless else self.on_whole(best)

    def on_whole(self, candidate: Candidate) -> Candidate:
        evidence, formula = candidate.probe.evidence, candidate.formula
        evaluator, matrix = candidate.probe.evaluator, evidence.matrix
        if matrix is None or formula.absent_terms == "scored":
            return candidate
        if evidence.reading.is_last_resort and np.diff(matrix.offsets).all():
            lacking = arrays.find(evaluator.listed_terms(formula), matrix.terms) < 0
            if not lacking.any():  # so it is not a part of the matrix, after all
                return replace(candidate, fit=NONE, misfit=np.inf)
        rtol = 2 * FLOAT32_NOISE if formula.dtype == "float32" else 100 * NOISE
        atol = 1e-12 + (1.5 * candidate.max_error if candidate.fit == APPROXIMATE else 0)
        tally = compare(evaluator, formula, matrix, Tolerance(rtol, atol), in_depth=False)
        if not tally.cells_differing:
            return replace(candidate, max_error=tally.max_gap) if evidence.is_whole else candidate
        self.missed.setdefault(evidence, tally.worst)
        return replace(candidate, fit=NONE, max_error=tally.worst[0].gap)


def _rank(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Exact before approximate, unless luck would sooner give the exact one; then the nearest."""

    def claimed(fit: str) -> list[Candidate]:
        some = [each for each in candidates if each.fit == fit and each.is_claimed]
        return sorted(
            some, key=lambda each: (each.tier > CUSTOM, each.is_loose, each.tier, each.bits)
        )

    groups = [claimed(EXACT), claimed(APPROXIMATE)]
    groups.sort(key=lambda group: min((each.chance for each in group), default=1))
    rest = [each for each in candidates if not each.is_claimed]
    # A library that fits too little evidence is worth naming. A contrived formula that does is not.
    rest.sort(key=lambda c: (c.fit != EXACT or c.tier > SWITCHED, c.bits + c.misfit))
    return [*groups[0], *groups[1], *rest]
