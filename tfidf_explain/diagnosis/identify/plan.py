"""Which ways of counting each wave of the search tries. A large corpus gets fewer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain

from tfidf_explain.diagnosis.identify import grounds
from tfidf_explain.diagnosis.identify.catalog import Family, catalog
from tfidf_explain.diagnosis.identify.grounds import Counting, Ground, grounds_of, modified
from tfidf_explain.diagnosis.identify.probe import Probe
from tfidf_explain.diagnosis.identify.substrings import substring_grounds
from tfidf_explain.formula.model import DEFAULTS, Formula
from tfidf_explain.formula.values import FitSource, is_opaque

_COMMONEST_BITS = 3.0
_ASSUMED_BITS = 4.0


def _is_commonest(family: Family) -> bool:
    return family.bits <= _COMMONEST_BITS


class Plan:
    def __init__(
        self, expected: Formula, fits: Sequence[tuple[FitSource, ...]], is_small: bool
    ) -> None:
        self._fits = list(dict.fromkeys([expected.fit, DEFAULTS["fit"], *fits]))
        self._is_small = is_small
        own = grounds.as_counting(expected.replace(fit=DEFAULTS["fit"]), -0.25)
        self._expected = [own] if own.changes and not is_opaque(expected.vocabulary) else []

    def commonest(self, probes: Iterable[Probe], insist: bool = False) -> list[Ground]:
        return self._grounds(probes, filter(_is_commonest, catalog().families), insist)

    def first(self, probes: Iterable[Probe]) -> list[Ground]:
        return (
            self._grounds(probes, catalog().families) if self._is_small else self.commonest(probes)
        )

    def rest(self, probes: Iterable[Probe]) -> list[Ground]:
        """What `first` left out: each library's own tokenizer, and the commonest one's switches."""
        families = catalog().families
        wanted = [
            family
            for family in families
            if not _is_commonest(family)
            and (not family.setting or family.preset is families[0].preset)
            and family.formula.ngram_range == (1, 1)
        ]
        return [] if self._is_small else self._grounds(probes, wanted)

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
