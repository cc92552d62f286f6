"""The search, in waves from the simplest accounts to the most contrived."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from math import inf

from tfidf_explain.diagnosis.comparison import Gap, compare
from tfidf_explain.diagnosis.identify import grounds, judging, slips, solving
from tfidf_explain.diagnosis.identify.catalog import Options, catalog
from tfidf_explain.diagnosis.identify.evidence import FLOAT32_NOISE, NOISE, Evidence
from tfidf_explain.diagnosis.identify.grounds import Counting, Ground, grounds_of, modified
from tfidf_explain.diagnosis.identify.judging import Candidate, judge
from tfidf_explain.diagnosis.identify.naming import formula_of
from tfidf_explain.diagnosis.identify.probe import Probe
from tfidf_explain.diagnosis.identify.documents import wrong_shape
from tfidf_explain.diagnosis.identify.readings import Given, widened
from tfidf_explain.diagnosis.identify.result import APPROXIMATE, EXACT, NONE
from tfidf_explain.diagnosis.identify.screening import Hit, Screen
from tfidf_explain.diagnosis.identify.substrings import substring_grounds
from tfidf_explain.diagnosis.pairing import Tolerance
from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import DEFAULTS, Formula
from tfidf_explain.formula.values import FitSource, is_opaque
from tfidf_explain.weighting.evaluator import Evaluator

_SETTLED_BELOW = 1e-5
_FITTING_HITS = 90
_NEAR_HITS = 12
_TRIED_IN_DEPTH = 5
_FIRST_PRESETS = ("sklearn", "textbook", "gensim", "spark")
_WHOLE_COMPARISONS = 6
_WAVES = 6
_SIMPLER_THAN_A_LIMIT = (judging.SWITCHED, 6.0)
_WIDENINGS = 2


class Search:
    def __init__(
        self,
        evaluator: Evaluator,
        readings: Sequence[Evidence],
        expected: Formula,
        fits: Sequence[tuple[FitSource, ...]],
    ) -> None:
        self._evaluator = evaluator
        self._expected = expected
        self._fits = list(dict.fromkeys([expected.fit, DEFAULTS["fit"], *fits]))
        self._probes = [Probe(evaluator, evidence) for evidence in readings]
        self._is_small = evaluator.survey.corpus.size <= grounds.SMALL_BYTES
        self._candidates: dict[tuple[str, Probe], Candidate] = {}
        self._compared: dict[tuple[Formula, Probe], Candidate] = {}
        self.missed: dict[Evidence, tuple[Gap, ...]] = {}
        """Cells of a whole matrix that a formula got wrong although it fitted the sample."""

    def run(self) -> list[Candidate]:
        """All that were judged, best first."""
        for done, enough in enumerate(self._waves(), 1):
            self._evaluator.workers.progress("Searching", done / _WAVES)
            best = self._ranked()[0]
            is_sure = best.fit == EXACT and not best.is_loose and best.chance < _SETTLED_BELOW
            if is_sure and (best.tier, best.bits) <= enough:
                break
        return self._ranked()

    def _waves(self) -> Iterator[tuple[int, float]]:
        """Yields after each wave the tier and bits of an answer that later ones cannot beat."""
        plain = [probe for probe in self._probes if probe.evidence.reading.is_plain]
        everything, common = catalog().options, catalog().common
        first = self._probes[0]
        self._judge(
            [
                Candidate(
                    self._expected,
                    first,
                    0.5 + first.evidence.reading.bits,
                    first.evidence.reading.slips,
                )
            ]
        )
        roots = self._roots(plain, first_presets=None if self._is_small else True)
        self._screen(roots, everything)
        yield _SIMPLER_THAN_A_LIMIT
        if not self._is_small:
            others = self._roots(plain, first_presets=False)
            self._screen(others, everything)
            roots += others
            yield _SIMPLER_THAN_A_LIMIT
        self._screen(self._modified(plain, roots), common)
        yield judging.CUSTOM, inf
        likely = self._likeliest(roots, 3)
        self._screen([g for g in likely if not solving.can_solve(g, 2)], solving.usual_constants())
        for unknown, options in zip(
            solving.OF_LIBRARIES, solving.options_of_libraries(), strict=True
        ):
            self._judge(
                chain.from_iterable(solving.solve(each, unknown, options) for each in likely)
            )
        yield judging.CUSTOM, inf
        self._slips(likely)
        yield judging.SLIPPED, inf
        for ground in likely[:2]:
            self._judge(solving.solve_factor(ground, everything))
            for unknown in solving.OF_FORMULAS:
                self._judge(solving.solve(ground, unknown, solving.plain_options()))
        yield judging.SOLVED, inf

    def _countings(self, probe: Probe, first_presets: bool | None) -> list[Counting]:
        """The presets' own ways of counting: all of them, the commonest, or the others."""
        families = [
            family
            for family in catalog().families
            if first_presets is None
            or (
                first_presets == (family.preset.name in _FIRST_PRESETS and not family.setting)
                and (not family.setting or family.preset.name == _FIRST_PRESETS[0])
                and family.formula.ngram_range == (1, 1)
            )
        ]
        own = [grounds.as_counting(self._expected.replace(fit=DEFAULTS["fit"]), -0.25)]
        if is_opaque(self._expected.vocabulary):
            own = []
        if assumed := probe.evidence.reading.counting:
            own.append(
                grounds.as_counting(assumed, 4.0 * bool(assumed.text != assumed.origin.preset))
            )  # type: ignore[union-attr]
        countings = [
            *map(Counting, families),
            *(c for c in own if c.changes and first_presets is not False),
        ]
        return [
            counting.changed(rank, {"fit": fit}) if len(self._fits) > 1 else counting
            for rank, fit in enumerate(self._fits)
            for counting in countings
        ]

    def _roots(self, probes: Iterable[Probe], first_presets: bool | None) -> list[Ground]:
        found = []
        for probe in probes:
            groups = [[counting] for counting in self._countings(probe, first_presets)]
            found += grounds_of(probe, groups)
        return found

    def _likeliest(self, roots: Sequence[Ground], how_many: int) -> list[Ground]:
        return sorted(roots, key=lambda g: g.countings[0].bits + g.probe.evidence.reading.bits)[
            :how_many
        ]

    def _modified(self, probes: Sequence[Probe], roots: Sequence[Ground]) -> list[Ground]:
        """Stop lists, n-grams, hashing and limits, on the likeliest tokenizers."""
        found: list[Ground] = []
        for probe in probes:
            every = self._countings(probe, first_presets=True)
            bases = grounds_of(probe, [[counting] for counting in every], insist=True)
            bases = bases[: (3 if self._is_small else 1) * len(self._fits)]
            groups = [*modified(bases[0], grounds.character_ngrams(probe))]
            for base in bases:
                stops, ngrams = list(grounds.stop_lists(probe)), list(grounds.word_ngrams(probe))
                both = [(a + b, {**x, **y}) for a, x in stops[:1] for b, y in ngrams[:2]]
                groups += modified(base, [*stops, *ngrams, *both[: 2 * (base is bases[0])]])
            hashed = [
                c for c in self._countings(probe, None) if c.formula.n_features and not c.changes
            ]
            groups += [
                [c.changed(bits, change)]
                for c in hashed[:1]
                for bits, change in grounds.hash_sizes(probe)
            ]
            tokenized = grounds_of(probe, groups)
            own_roots = [ground for ground in roots if ground.probe is probe]
            unhashed = [g for g in tokenized if not g.countings[0].formula.n_features]
            limited = [
                *own_roots[: 3 if self._is_small else 1],
                *unhashed[: 2 if self._is_small else 1],
            ]
            changes = chain.from_iterable(
                modified(ground, [*grounds.limits(ground), *grounds.leftovers(ground)])
                for ground in limited
            )
            found += [*tokenized, *grounds_of(probe, changes)]
        return found

    def _slips(self, likely: Sequence[Ground]) -> None:
        evaluator, common = self._evaluator, catalog().common
        first = self._probes[0]
        others = [probe for probe in self._probes if not probe.evidence.reading.is_plain]
        misread = self._roots(others, first_presets=True)
        self._screen(
            [ground for ground in misread if not ground.probe.evidence.reading.n_docs], common
        )
        for ground in [*likely, *misread[:4]]:
            self._screen([ground], slips.slipped_idfs(evaluator, ground.probe.evidence))
        if not first.evidence.reading.is_plain or not len(first.evidence.terms):
            return
        for lowercase in (True, False):
            countings = [
                Counting(family)
                for family in catalog().families
                if family.formula.token_pattern == DEFAULTS["token_pattern"] and not family.setting
            ]
            changed = [c.changed(-grounds.NO_ARGUMENT_BITS, {"lowercase": True}) for c in countings]
            self._screen(
                substring_grounds(first, changed if lowercase else countings),
                solving.plain_options(),
            )
        for ground in likely[:2]:
            self._screen(substring_grounds(ground.probe, ground.countings), solving.plain_options())

    def _screen(self, among: Iterable[Ground], options: Options) -> None:
        hits = [hit for ground in among for hit in Screen(ground, options).hits()]
        hits.sort(key=lambda hit: (hit.misfit > 0, _bits(hit) + hit.misfit))
        fitting = [hit for hit in hits if not hit.misfit]
        near = {(hit.ground, *map(id, hit.options)): hit for hit in reversed(hits[len(fitting) :])}
        nearest = sorted(near.values(), key=lambda hit: _bits(hit) + hit.misfit)[:_NEAR_HITS]
        self._judge(_candidates(fitting[:_FITTING_HITS]))
        self._judge(_candidates(nearest), in_depth=_TRIED_IN_DEPTH)

    def _judge(self, candidates: Iterable[Candidate], in_depth: int = 0) -> None:
        for place, candidate in enumerate(candidates):
            key = (candidate.formula.text, candidate.probe)
            known = self._candidates.get(key)
            if (
                known is None
                or (known.fit == NONE and place < in_depth)
                or candidate.bits < known.bits - 8
            ):
                try:
                    self._candidates[key] = judge(candidate, place < in_depth)
                except FormulaError:
                    continue  # such as hashing a table of counts that comes with its own df

    def _ranked(self) -> list[Candidate]:
        while True:
            ranked = rank(
                [self._compared.get((c.formula, c.probe), c) for c in self._candidates.values()]
            )
            best = ranked[0]
            key = (best.formula, best.probe)
            if best.fit == NONE or best.probe.evidence.matrix is None or key in self._compared:
                return ranked
            self._compared[key] = self.on_whole_matrix(best)

    def on_whole_matrix(self, candidate: Candidate) -> Candidate:
        """A sample of cells found it; every cell must bear it out."""
        evidence, formula = candidate.probe.evidence, candidate.formula
        if evidence.matrix is None or formula.absent_terms == "scored":
            return candidate
        failures = sum(each.fit == NONE for each in self._compared.values())
        if failures >= _WHOLE_COMPARISONS * (10 if self._is_small else 1):
            return replace(candidate, fit=NONE)
        rtol = 2 * FLOAT32_NOISE if formula.dtype == "float32" else 100 * NOISE
        atol = 1.5 * candidate.max_error if candidate.fit == APPROXIMATE else 0
        tally = compare(
            self._evaluator, formula, evidence.matrix, Tolerance(rtol, atol + 1e-12), False
        )
        if tally.cells_differing:
            self.missed.setdefault(evidence, tally.worst)
        return replace(
            candidate, fit=NONE if tally.cells_differing else candidate.fit, max_error=tally.max_gap
        )


def search(
    evaluator: Evaluator, given: Given, expected: Formula, evidence: Sequence[Evidence]
) -> list[Candidate]:
    """Candidates for these readings of what was given, the best first."""
    for _ in range(_WIDENINGS):
        attempt = Search(evaluator, evidence, expected, given.fits)
        ranked = attempt.run()
        if (
            ranked[0].is_claimed and not ranked[0].probe.evidence.reading.is_last_resort
        ) or not attempt.missed:
            break
        evidence = [widened(e, attempt.missed[e]) if e in attempt.missed else e for e in evidence]
    if given.matrix and evidence[0].reading.n_docs and not ranked[0].is_claimed:
        raise wrong_shape(evaluator, given.matrix)
    if not ranked[0].is_claimed:
        ranked[0] = attempt.on_whole_matrix(ranked[0])
    return ranked


def rank(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Exact before approximate, unless luck would sooner give the exact one; then the nearest."""

    def claimed(fit: str) -> list[Candidate]:
        some = [each for each in candidates if each.fit == fit and each.is_claimed]
        return sorted(some, key=lambda each: (each.is_loose, each.tier, each.bits))

    groups = [claimed(EXACT), claimed(APPROXIMATE)]
    groups.sort(key=lambda group: min((each.chance for each in group), default=1))
    unsure = [each for each in candidates if each.fit != NONE and not each.is_claimed]
    misses = [each for each in candidates if each.fit == NONE]
    by_luck = sorted(unsure, key=lambda each: each.chance if each.chance < 1 else each.bits)
    by_nearness = sorted(misses, key=lambda each: each.bits + each.misfit)
    # One that fits only as luck would have it is no nearer than a simple one that almost fits.
    simple = [each for each in by_luck if each.tier <= judging.SWITCHED and each.fit == EXACT]
    return [*groups[0], *groups[1], *simple, *by_nearness, *by_luck]


def _bits(hit: Hit) -> float:
    return hit.bits + hit.ground.probe.evidence.reading.bits


def _candidates(hits: Iterable[Hit]) -> Iterator[Candidate]:
    for hit in hits:
        if formula := formula_of(hit):
            probe = hit.ground.probe
            made = (slip for option in hit.options for slip in option.slips)
            yield Candidate(formula, probe, _bits(hit), (*probe.evidence.reading.slips, *made))
