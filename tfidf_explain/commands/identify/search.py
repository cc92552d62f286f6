"""Holds the accounts that were tried on some numbers, and puts the best first."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.arrays import Ints
from tfidf_explain.commands.identify.accounts import NEAR, Account, judge
from tfidf_explain.commands.identify.countings import (
    CHANGE_BITS,
    SMALL_BYTES,
    Counting,
    counting_of,
    library_countings,
    rebuilt,
    variants_under,
)
from tfidf_explain.commands.identify.evidence import DOUBLE_NOISE, SINGLE_NOISE, Counted, Evidence
from tfidf_explain.commands.identify.screen import Candidate, Screen, with_libraries
from tfidf_explain.commands.identify.stages import RARE_BITS, Options, stages
from tfidf_explain.commands.identify.weights import WholeMatrix
from tfidf_explain.compare.cells import compare
from tfidf_explain.compare.match import APPROXIMATE, EXACT, NONE
from tfidf_explain.counting.counts import Counts
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.errors import FormulaError, MissingExtraError
from tfidf_explain.formula.model import DEFAULTS, Formula
from tfidf_explain.formula.values import FitSource, Source, is_opaque
from tfidf_explain.presets import find_preset
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.rows import CountedRows
from tfidf_explain.weighting.vocabulary import Vocabulary

USUAL_BITS = 3.6
"""Options up to this cost are the usual ones, which are tried with every way of counting."""
_FITTING_JUDGED, _NEAR_JUDGED = 60, 10
_PASSES = 3  # over a large corpus: ways of counting in one go, and matrices checked in full
ROUGHLY = 0.25


class Search:
    """The accounts of one set of numbers. `expected` and its near neighbours are the likeliest."""

    def __init__(
        self, evaluator: Evaluator, expected: Formula, fits: Sequence[tuple[FitSource, ...]] = ()
    ) -> None:
        self.evaluator, self.expected = evaluator, expected
        is_live = any(map(is_opaque, expected.values().values())) or expected.origin is None
        self.base = find_preset("sklearn").default if is_live else expected
        """The expected formula, if text can say it: plain answers are spelled as changes to it."""
        self.fits = list(dict.fromkeys([expected.fit, DEFAULTS["fit"], *fits]))
        self.counted_first = self.base.fitted_on_corpus()
        self.is_small = evaluator.corpus.size <= SMALL_BYTES
        self._accounts: dict[Hashable, Account] = {}
        self._nearest = math.inf
        self._whole_passes = math.inf if self.is_small else _PASSES

    def own_countings(self, evidence: Evidence) -> list[Counting]:
        """The expected formula's, any that the columns point to, and every library's."""
        taken = evidence.interpretation
        favoured = [self.base.origin.preset] if self.base.origin else []
        favoured += taken.column_order[1] if taken.column_order else []
        own = [counting_of(self.counted_first, 0)]
        own += [counting_of(taken.counting, CHANGE_BITS)] if taken.counting else []
        return [*own, *library_countings(favoured)]

    def fitted(self, countings: Iterable[Counting]) -> list[Counting]:
        """Each way of counting under each set of documents that may have supplied N and df."""
        fits = [fit for fit in self.fits if Source.QUERY not in fit and Source.PAIR not in fit]
        return [each.changed(n, fit=list(fit)) for each in countings for n, fit in enumerate(fits)]

    def count(
        self, evidence: Evidence, countings: Iterable[Counting], insist: bool = False
    ) -> list[Counted]:
        """Counts the corpus in those ways that could fit, and groups the ways that end alike.

        Where that is costly, only the few that come near on borrowed statistics are counted.
        """
        possible, costly = [], []
        # Beside a sure answer, only its own library's other settings are worth a slow stemmer.
        answer = self.best() if not insist and self.is_settled() else None
        for counting in countings:
            with suppress(FormulaError, MissingExtraError):  # such as n-grams of a table of counts
                if not insist and self._is_costly(counting.formula):
                    if answer is None or (
                        self.is_small
                        and counting.library
                        and counting.library.name == _preset(answer.formula)
                    ):
                        costly.append((self._roughly_off_by(evidence, counting), counting))
                elif self._locate(evidence, counting):
                    possible.append(counting)
        near = [
            each
            for error, each in sorted(costly, key=lambda x: (x[0] > NEAR, x[1].bits))
            if error <= ROUGHLY
        ]
        passes = list(dict.fromkeys(Analyzer.of(each.formula) for each in near))
        affordable = passes if self.is_small else passes[:_PASSES]
        possible += [each for each in near if Analyzer.of(each.formula) in affordable]
        with suppress(FormulaError, MissingExtraError):  # the one at fault is passed over below
            self.evaluator.prepare([each.formula for each in possible])
        found: dict[Hashable, Counted] = {}
        for counting in sorted(possible, key=lambda each: each.bits):
            with suppress(FormulaError, MissingExtraError):
                if located := self._locate(evidence, counting):
                    rows = self.evaluator.rows(counting.formula, located[0])
                    counted = Counted(evidence, rows, located[1], [])
                    if evidence.may_be(counted):
                        key = counted.signature, evidence.terms_gap(counting.formula)
                        found.setdefault(key, counted).countings.append(counting)
        return list(found.values())

    def screen(
        self,
        among: Sequence[Counted],
        options: Options | None = None,
        in_full: int = 0,
        more_bits: float = 0,
    ) -> None:
        """Tries these options or, by default, the usual ones; and all on the first `in_full`.

        `more_bits` is the cost of a choice that went into the options.
        """
        candidates: list[Candidate] = []
        for place, counted in enumerate(among):
            listed = stages().listed if place < in_full else stages().up_to(USUAL_BITS)
            most_bits = math.inf if in_full else RARE_BITS
            tried = options or with_libraries(listed, counted, self.base, most_bits)
            found = Screen(counted, tried, self.base).candidates()
            candidates += (
                [replace(h, bits=h.bits + more_bits, choices=h.choices + 1) for h in found]
                if more_bits
                else found
            )
            self.add(self._unscreened(counted) if in_full else ())
        candidates.sort(key=lambda each: each.bits + each.counted.interpretation.bits + each.misfit)
        fitting = [each for each in candidates if not each.misfit]
        self.add(each.account() for each in fitting[:_FITTING_JUDGED])
        near: dict[Hashable, Candidate] = {}
        for each in candidates:
            cost = each.bits + each.misfit
            self._nearest = min(self._nearest, cost)
            if each.misfit and cost <= self._nearest + 2 * RARE_BITS:
                near.setdefault((each.counted, each.options), each)
        self.add((each.account() for each in near.values()), _NEAR_JUDGED)

    def add(self, accounts: Iterable[Account | None], near_misses: int | None = None) -> None:
        """Judges accounts. Given a number of `near_misses`, only so many, and in depth."""
        for _, account in zip(range(near_misses or 1 << 30), filter(None, accounts), strict=False):
            counted = account.counted
            key = (
                account.formula,
                account.formula.text * (not account.is_plain),
                counted.evidence,
                counted.by_hand and counted,
            )
            if key not in self._accounts or account.bits < self._accounts[key].bits - CHANGE_BITS:
                with suppress(FormulaError):
                    self._accounts[key] = judge(account, in_depth=bool(near_misses))

    def forget_miscounts(self) -> None:
        """Drops the accounts whose counts are not a formula's."""
        self._accounts = {k: a for k, a in self._accounts.items() if not a.counted.by_hand}

    def try_formula(
        self, evidence: Evidence, formula: Formula, bits: float = 0, choices: int = 0
    ) -> None:
        """Judges one formula as it stands, whether or not its tokens have every term."""
        plain = formula.fitted_on_corpus() if len(evidence.scorings) > 1 else formula
        with suppress(FormulaError, MissingExtraError):
            counts, cells = evidence.cells_under(Analyzer.of(formula))
            counted = Counted(evidence, self.evaluator.rows(plain, counts), cells, [])
            taken = evidence.interpretation
            self.add([Account(formula, counted, bits + taken.bits, choices + len(taken.slips))], 1)

    def ranked(self) -> list[Account]:
        """The best first. For a whole matrix, the best has been tried on every cell."""
        while True:
            keys = sorted(self._accounts, key=lambda key: _rank(self._accounts[key]))
            best = self._accounts[keys[0]] if keys else None
            evidence = best and best.counted.evidence
            if (
                not (best and isinstance(evidence, WholeMatrix))
                or best.on_whole
                or best.counted.by_hand
                or not best.is_near
            ):
                return [self._accounts[key] for key in keys]
            self._whole_passes -= 1
            if self._whole_passes < 0:
                del self._accounts[keys[0]]
            else:
                self._accounts[keys[0]] = self._on_whole(best, evidence)

    def best(self) -> Account | None:
        """The first of the ranked accounts, if there is any."""
        return next(iter(self.ranked()), None)

    def is_settled(self, bits: float = math.inf) -> bool:
        """Whether there is a sure answer that costs no more than this."""
        best = self.best()
        return bool(
            best
            and best.fit == EXACT
            and best.is_claimed
            and not best.is_thin
            and best.bits <= bits
        )

    def _on_whole(self, account: Account, evidence: WholeMatrix) -> Account:
        formula = account.formula
        errors = evidence.errors(evidence.predict(account.formula, account.counted))
        rtol = 2 * SINGLE_NOISE if formula.dtype == "float32" else 100 * DOUBLE_NOISE
        atol = 1e-12 + (1.5 * float(errors.max(initial=0)) if account.fit == APPROXIMATE else 0)
        tally = compare(
            self.evaluator, formula, evidence.matrix, Tolerance(rtol, atol), in_depth=False
        )
        if not tally.cells_differing:
            return replace(account, on_whole=tally)
        slips = tuple(slip for slip in account.slips if slip != "rounding")
        return replace(
            account,
            fit=NONE,
            slips=slips,
            on_whole=tally,
            share_off=tally.cells_differing / tally.cells,
        )

    def _locate(self, evidence: Evidence, counting: Counting) -> tuple[Counts, Ints] | None:
        formula = counting.formula
        analyzer, variants = Analyzer.of(formula), variants_under(counting)
        weighs_absent = formula.unseen == "pool" or any(
            v.formula.absent_terms == "scored" for v in variants
        )
        return evidence.cells_under(analyzer) if weighs_absent else evidence.locate(analyzer)

    def _unscreened(self, counted: Counted) -> Iterable[Account | None]:
        """Weightings that divide by an average over the corpus, which a screen cannot know."""
        for counting in counted.countings if self.is_small else ():
            for variant in variants_under(counting):
                if variant.formula.uses("avg_l2") and (formula := rebuilt(counting, variant)):
                    yield Account(
                        formula.replace(**counting.changes),
                        counted,
                        counting.bits + variant.bits,
                        2,
                    )

    def _is_costly(self, formula: Formula) -> bool:
        """Whether it takes a new pass over a large corpus, or a stemmer that is slow to load."""
        if self.is_small:
            return formula.stem is not None and not formula.stem.startswith("snowball")
        return not self.evaluator.has_counted(formula)

    def _roughly_off_by(self, evidence: Evidence, counting: Counting) -> float:
        """How near its usual weightings come, given a quick stemmer and dfs already counted."""
        formula = counting.formula.replace(stem=counting.formula.stem and "snowball")
        located = evidence.cells_under(Analyzer.of(formula))
        if self.is_small:
            rows = self.evaluator.rows(formula, located[0])
        elif evidence.locate(Analyzer.of(formula)) is None:
            return math.inf
        else:
            known = self.evaluator.vocabulary(self.counted_first)
            stats = known.term_stats(located[0].terms)
            # One more term stands for all the others, so that the average length comes out right.
            terms = arrays.concat([located[0].terms, arrays.strings(["\n"])])
            df = np.append(np.maximum(stats.df, 1), 1)
            cf = np.append(np.maximum(stats.cf, 1), known.statistics.cf.sum() - stats.cf.sum())
            rough = Vocabulary(Formula(), Statistics(terms, df, cf, known.n_docs, 0))
            rows = CountedRows(located[0], rough, "drop")
        counted = Counted(evidence, rows, located[1], [counting])
        options = with_libraries(
            stages().up_to(0 if counting.library else 2), counted, self.base, RARE_BITS
        )
        return roughly_off_by(counted, options)


def roughly_off_by(counted: Counted, options: Options) -> float:
    """The relative error within which the best of these options has two thirds of the values."""
    evidence = counted.evidence
    predicted = evidence.swept(counted, options)
    seen = np.flatnonzero(evidence.sizes[: predicted.shape[-1]])
    errors = np.sort(evidence.errors(predicted)[..., seen] / evidence.sizes[seen])
    return float(errors[..., (2 * len(seen) - 1) // 3].min()) if len(seen) else 0.0


def _preset(formula: Formula) -> str | None:
    return formula.origin.preset if formula.origin else None


def _rank(account: Account) -> tuple[int, float]:
    """Claimed accounts by their cost, with rounding dearer the more it allows; then the nearest."""
    if account.is_claimed:
        evidence = account.counted.evidence
        assert account.allowed is not None
        looser = (
            np.log2(account.allowed / evidence.single_allowance)[evidence.distinct].clip(0).sum()
        )
        return 0, account.bits + float(looser)
    if account.fit != NONE and account.is_near:
        return 1, account.bits
    return 2 + (not account.is_near), account.bits + account.misfit + 200 * account.share_off
