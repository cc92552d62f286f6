"""The search, in waves from the simplest accounts to the most contrived."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf

from tfidf_explain.commands.identify import slips, solving
from tfidf_explain.commands.identify.catalog import Options, catalog
from tfidf_explain.commands.identify.evidence import Evidence
from tfidf_explain.commands.identify.grounds import SMALL_BYTES, Ground
from tfidf_explain.commands.identify.judging import CUSTOM, SLIPPED, SOLVED, SWITCHED, Candidate
from tfidf_explain.commands.identify.naming import formula_of
from tfidf_explain.commands.identify.plan import Plan
from tfidf_explain.commands.identify.probe import Probe
from tfidf_explain.commands.identify.ranking import Ranking
from tfidf_explain.commands.identify.readings import Given, widened
from tfidf_explain.commands.identify.screening import Hit, Screen
from tfidf_explain.compare.match import EXACT
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.evaluator import Evaluator

_SETTLED_BELOW = 1e-5
_SIMPLER_THAN_A_LIMIT = (SWITCHED, 6.0)
_EXPECTED_BITS = 0.5
_FITTING_HITS = 90
_NEAR_HITS = 12
_TRIED_IN_DEPTH = 5
_WAVES = 7


def search(
    evaluator: Evaluator, given: Given, expected: Formula, readings: Sequence[Evidence]
) -> list[Candidate]:
    """Candidates for these readings of what was given, the best first."""
    is_small = evaluator.corpus.size <= SMALL_BYTES
    plan = Plan(expected, given.fits, is_small)
    for is_last in (False, True):
        ranking = Ranking(most_failures=60 if is_small else 4)
        probes = [Probe(evaluator, evidence) for evidence in readings]
        for done, unbeatable in enumerate(_Waves(plan, probes, ranking).run(expected), 1):
            evaluator.workers.progress("Searching", done / _WAVES)
            best = ranking.ranked()[0]
            is_sure = best.fit == EXACT and best.chance < _SETTLED_BELOW
            if is_sure and (max(best.tier, CUSTOM * best.is_loose), best.bits) <= unbeatable:
                break
        if is_last or not ranking.missed or (best.is_claimed and best.probe.evidence.is_whole):
            break
        missed = ranking.missed
        readings = [widened(each, missed[each]) if each in missed else each for each in readings]
    doubt = readings[0].reading.doubt
    if doubt and (not best.is_claimed or best.probe.evidence.reading.is_last_resort):
        raise doubt
    if best.is_claimed:
        return ranking.ranked()
    return [ranking.on_whole(best), *ranking.ranked()[1:]]


class _Waves:
    def __init__(self, plan: Plan, probes: Sequence[Probe], ranking: Ranking) -> None:
        self._plan, self._probes, self._ranking = plan, probes, ranking

    def run(self, expected: Formula) -> Iterator[tuple[int, float]]:
        """Yields after each wave the tier and bits of an answer that later ones cannot beat."""
        plan, first = self._plan, self._probes[0]
        plain = [probe for probe in self._probes if probe.evidence.reading.is_plain]
        reading = first.evidence.reading
        self._ranking.add(
            [Candidate(expected, first, _EXPECTED_BITS + reading.bits, reading.slips)]
        )
        roots = self._screen(plan.first(plain), catalog().options)
        yield _SIMPLER_THAN_A_LIMIT
        roots += self._screen(plan.rest(plain, promising=True), catalog().options)
        yield _SIMPLER_THAN_A_LIMIT
        for probe in plain:
            tokenized = plan.tokenized(probe)
            self._screen([*tokenized, *plan.limited(probe, roots, tokenized)], catalog().common)
        yield CUSTOM, inf
        roots += self._screen(plan.rest(plain, promising=False), catalog().options)
        yield CUSTOM, inf
        roots.sort(key=lambda ground: ground.countings[0].bits + ground.probe.evidence.reading.bits)
        self._constants_of_libraries(roots)
        yield CUSTOM, inf
        self._slips(roots[:3])
        yield SLIPPED, inf
        for ground in roots[:2]:
            self._ranking.add(solving.solve_factor(ground, catalog().options))
            for unknown in solving.OF_FORMULAS:
                self._ranking.add(solving.solve(ground, unknown, solving.plain_options()))
        if not any(ground.countings[0].bits <= 1 for ground in roots):
            # Nothing will fit a term that is no token, but the rest still show what is nearest.
            self._screen(plan.commonest(plain, insist=True), catalog().common)
        yield SOLVED, inf

    def _constants_of_libraries(self, roots: Sequence[Ground]) -> None:
        """Under the tokenizers of the libraries that have them, and under the likeliest."""

        def grounds_for(is_in: Callable[[Formula], bool], stage: int) -> list[Ground]:
            options = catalog().options[stage]
            return [
                ground
                for ground in roots
                if ground is roots[0]
                or any(
                    is_in(options[index].formula)
                    for counting in ground.countings
                    if not counting.family.is_switched
                    for index in set(counting.family.stages[:, stage].tolist())
                )
            ]

        saturating = solving.OF_LIBRARIES[0]
        too_few = [
            g
            for g in grounds_for(saturating.is_in, saturating.stage)
            if not solving.can_solve(g, 2)
        ]
        self._screen(too_few, solving.usual_constants())
        for unknown, options in zip(
            solving.OF_LIBRARIES, solving.options_of_libraries(), strict=True
        ):
            for ground in grounds_for(unknown.is_in, unknown.stage):
                self._ranking.add(solving.solve(ground, unknown, options))

    def _slips(self, likely: Sequence[Ground]) -> None:
        first = self._probes[0]
        misread = self._plan.commonest(p for p in self._probes if not p.evidence.reading.is_plain)
        self._screen([g for g in misread if not g.probe.evidence.reading.n_docs], catalog().common)
        for ground in [*likely, *(g for g in misread if _needs_another_n(g))]:
            self._screen([ground], slips.slipped_idfs(first.evaluator, ground.probe.evidence))
        if first.evidence.reading.is_plain and first.evidence.terms:
            self._screen(self._plan.substrings(first, likely), solving.plain_options())

    def _screen(self, among: list[Ground], options: Options) -> list[Ground]:
        hits = [hit for ground in among for hit in Screen(ground, options).hits()]
        hits.sort(key=lambda hit: _bits(hit) + hit.misfit)
        near: dict[object, Hit] = {}
        for hit in hits:
            if hit.misfit and len(near) < _NEAR_HITS:
                near.setdefault((hit.ground, hit.options), hit)
        self._ranking.add(_candidates([hit for hit in hits if not hit.misfit][:_FITTING_HITS]))
        self._ranking.add(_candidates(near.values()), in_depth=_TRIED_IN_DEPTH)
        return among


def _needs_another_n(ground: Ground) -> bool:
    """A spare row beside a matrix that is right as it stands is no slip in N."""
    if not ground.probe.evidence.reading.n_docs:
        return False
    hits = Screen(ground, catalog().common).hits()
    return not any(
        hit.counting and not hit.misfit and hit.bits < 2 * slips.SLIP_BITS for hit in hits
    )


def _bits(hit: Hit) -> float:
    return hit.bits + hit.ground.probe.evidence.reading.bits


def _candidates(hits: Iterable[Hit]) -> Iterator[Candidate]:
    for hit in hits:
        if formula := formula_of(hit):
            probe = hit.ground.probe
            made = (slip for option in hit.options for slip in option.slips)
            yield Candidate(formula, probe, _bits(hit), (*probe.evidence.reading.slips, *made))
