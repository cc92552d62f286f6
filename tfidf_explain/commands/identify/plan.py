"""Which ways of counting each wave of the search tries. A large corpus gets fewer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.tokenizers import word_tokenizer
from tfidf_explain.commands.identify import grounds
from tfidf_explain.commands.identify.catalog import Family, catalog
from tfidf_explain.commands.identify.evidence import SCREENED
from tfidf_explain.commands.identify.grounds import Counting, Ground, grounds_of, modified
from tfidf_explain.commands.identify.probe import Probe
from tfidf_explain.commands.identify.screening import Screen
from tfidf_explain.commands.identify.substrings import substring_grounds
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.errors import FormulaError, MissingExtraError
from tfidf_explain.formula.model import DEFAULTS, Formula
from tfidf_explain.formula.values import Callback, FitSource, is_opaque
from tfidf_explain.weighting.rows import CountedRows
from tfidf_explain.weighting.vocabulary import Vocabulary

_COMMONEST_BITS = 3.0
_ASSUMED_BITS = 4.0
_PROMISING, _NEAR = 0.1, 0.25


def _is_commonest(family: Family) -> bool:
    return family.bits <= _COMMONEST_BITS


def _roughly_off_by(probe: Probe, family: Family) -> float:
    """Without counting the corpus for it: with the commonest tokenizer's df, the relative error
    within which one of the family's own weightings has two thirds of the values."""
    formula, evidence = family.formula, probe.evidence
    try:
        counts, places = probe.locate(Analyzer.of(formula))
    except (FormulaError, MissingExtraError):
        return np.inf
    borrowed = probe.evaluator.vocabulary(catalog().families[0].formula)
    term_stats, n_docs = borrowed.term_stats(counts.terms), borrowed.n_docs
    cells = np.flatnonzero(
        (~evidence.is_zero & (term_stats.df[counts.columns[places]] > 0))[SCREENED]
    )
    if not len(cells):
        return _NEAR
    df, cf = np.maximum(term_stats.df, 1), np.maximum(term_stats.cf, 1)
    # One more term stands for all the others, so that the average length comes out right.
    terms = arrays.concat([counts.terms, arrays.strings(["\n"])])
    others = max(borrowed.statistics.cf.sum() - cf.sum(), 1)
    rough = Statistics(terms, np.append(df, 1), np.append(cf, others), n_docs, 0)
    rows = CountedRows(counts, Vocabulary(Formula(), rough), "drop")
    ground = Ground(probe, rows, places, [Counting(family)])
    own = Screen(ground, catalog().options).weights[tuple(family.stages.T)][:, cells]
    errors = np.nan_to_num(np.abs(own / evidence.values[cells] - 1), nan=np.inf, posinf=np.inf)
    return float(np.sort(errors)[:, (2 * len(cells) - 1) // 3].min())


class Plan:
    def __init__(
        self, expected: Formula, fits: Sequence[tuple[FitSource, ...]], is_small: bool
    ) -> None:
        self._fits = list(dict.fromkeys([expected.fit, DEFAULTS["fit"], *fits]))
        self._is_small = is_small
        self._roughly_off_by = cache(_roughly_off_by)  # both lots of `rest` ask
        own = grounds.as_counting(expected.replace(fit=DEFAULTS["fit"]), -0.25)
        self._expected = [own] if own.changes and not is_opaque(expected.vocabulary) else []

    def commonest(self, probes: Iterable[Probe], insist: bool = False) -> list[Ground]:
        return self._grounds(probes, filter(_is_commonest, catalog().families), insist)

    def first(self, probes: Iterable[Probe]) -> list[Ground]:
        return (
            self._grounds(probes, catalog().families) if self._is_small else self.commonest(probes)
        )

    def rest(self, probes: Iterable[Probe], promising: bool) -> list[Ground]:
        """What `first` left out, in two lots: each library's own tokenizer, and the commonest
        one's switches. A slow tokenizer is counted only if its library comes near."""
        families = [] if self._is_small else catalog().families
        left = [
            family
            for family in families
            if not _is_commonest(family)
            and (not family.is_switched or family.preset is families[0].preset)
            and family.formula.ngram_range == (1, 1)
        ]

        def is_wanted(probe: Probe, family: Family) -> bool:
            error, pattern = self._roughly_off_by(probe, family), family.formula.token_pattern
            if promising or error <= _PROMISING:
                return promising and error <= _PROMISING
            return (
                error <= _NEAR
                or isinstance(pattern, Callback)
                or not word_tokenizer(pattern).is_slow
            )

        return [
            ground
            for probe in (probes if left else ())
            for ground in self._grounds([probe], [each for each in left if is_wanted(probe, each)])
        ]

    def tokenized(self, probe: Probe) -> list[Ground]:
        """Stop lists, n-grams and hashing, on the likeliest tokenizers."""
        bases = self.commonest([probe], insist=True)[
            : (3 if self._is_small else 1) * len(self._fits)
        ]
        stops, ngrams = list(grounds.stop_lists(probe)), list(grounds.word_ngrams(probe))
        both = [(a + b, {**x, **y}) for a, x in stops[:1] for b, y in ngrams[:2]]
        groups = list(chain.from_iterable(modified(base, [*stops, *ngrams]) for base in bases))
        groups += modified(bases[0], [*both, *grounds.character_ngrams(probe)])
        hashed = next(Counting(each) for each in catalog().families if each.formula.n_features)
        groups += [[hashed.changed(*change)] for change in grounds.hash_sizes(probe)]
        return grounds_of(probe, groups)

    def limited(
        self, probe: Probe, roots: Iterable[Ground], tokenized: list[Ground]
    ) -> list[Ground]:
        """Limits on df and on the vocabulary's size."""
        plain = [ground for ground in roots if ground.probe is probe]
        others = [ground for ground in tokenized if not ground.countings[0].formula.n_features]
        groups = (
            modified(ground, [*grounds.limits(ground), *grounds.leftovers(ground)])
            for ground in (
                [*plain[:3], *others[:2]] if self._is_small else [*plain[:1], *others[:1]]
            )
        )
        return grounds_of(probe, chain.from_iterable(groups))

    def substrings(self, probe: Probe, likely: Sequence[Ground]) -> list[Ground]:
        """On words split at white space, as they are and in lower case, and on the likeliest."""
        split = [
            Counting(family)
            for family in catalog().families
            if family.formula.token_pattern == DEFAULTS["token_pattern"]
            and not (family.setting or family.formula.lowercase)
        ]
        lowered = [
            each.changed(-grounds.NO_ARGUMENT_BITS + 1, {"lowercase": True}) for each in split
        ]
        own = [
            ground.countings for ground in likely[:2] if ground.probe is probe and self._is_small
        ]
        return [each for some in (split, lowered, *own) for each in substring_grounds(probe, some)]

    def _grounds(
        self, probes: Iterable[Probe], families: Iterable[Family], insist: bool = False
    ) -> list[Ground]:
        found, usual = [], [*map(Counting, families), *self._expected]
        for probe in probes:
            assumed = probe.evidence.reading.counting
            countings = [*usual, grounds.as_counting(assumed, _ASSUMED_BITS)] if assumed else usual
            if len(self._fits) > 1:
                fitted = enumerate(self._fits)
                countings = [
                    each.changed(n, {"fit": fit}) for n, fit in fitted for each in countings
                ]
            found += grounds_of(probe, ([counting] for counting in countings), insist)
        return found
