"""Puts an account into words: its plainest formula, its slips, and the libraries that equal it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tfidf_explain.arrays import Floats
from tfidf_explain.commands.identify.accounts import Account
from tfidf_explain.commands.identify.implied import SHARDS
from tfidf_explain.commands.identify.own_tokens import OWN_TOKENS
from tfidf_explain.commands.identify.scores import ObservedScores
from tfidf_explain.commands.identify.search import Search
from tfidf_explain.commands.identify.slips import ADVICE
from tfidf_explain.commands.identify.weights import WholeMatrix
from tfidf_explain.compare.match import NONE, Match, Slip
from tfidf_explain.compare.proof import Proof, hybrid
from tfidf_explain.formula.model import SCORING, TOKENS, VOCABULARY, WEIGHTING, Formula
from tfidf_explain.presets import find_preset
from tfidf_explain.presets.arguments import by_switches, respelled
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.sample import Sample

_SAME = Tolerance()
_DOCUMENTS_TRIED = 100


class Speller:
    """Compares formulas on the observed values, and on a sample of the corpus."""

    def __init__(self, search: Search, best: Account) -> None:
        self._search, self.evidence = search, best.counted.evidence
        self._by_hand = best.counted if best.counted.by_hand else None
        self.is_scoring = isinstance(self.evidence, ObservedScores)
        self.sample = Sample.spread(
            search.evaluator, _DOCUMENTS_TRIED, self.evidence.sample.numbers
        )

    def seen(self, formula: Formula) -> Floats:
        """What a formula gives for the observed values; and last, how much else it has."""
        evidence = self.evidence
        if isinstance(evidence, WholeMatrix) and not self._by_hand:
            weighting, cells = evidence.weigh(formula)
            rest = np.abs(weighting.rows.members_only(weighting.weight)) > 1e-12
            rest[cells] = False
            return np.append(weighting.weight[cells], rest.sum())
        return np.append(evidence.predict(formula, self._by_hand), evidence.terms_gap(formula))

    def proof(self, a: Formula, b: Formula, to_digits: bool = False) -> Proof[Floats]:
        """The causes of a difference in the observed values; `to_digits`, of one that shows."""
        slack = np.append(self.evidence.units / 2, 0) * to_digits

        def same(x: Floats, y: Floats, float32: bool) -> bool:
            return not _SAME.for_float32(float32).differ(x, y, slack).any()

        return Proof(a, b, self.seen, same, self.is_scoring)

    def matrix(self, formula: Formula) -> Matrix:
        """The formula's weights for the sample."""
        return self.sample.matrix(formula.fitted_on_corpus() if self.is_scoring else formula)

    def are_alike(self, a: Formula, b: Formula) -> bool:
        """Whether two formulas give the sample the same weights, and score them the same way."""
        is_single = "float32" in (a.dtype, b.dtype)
        if self.is_scoring and (a.values(SCORING), a.fit) != (b.values(SCORING), b.fit):
            return False
        return _SAME.same_matrix(self.matrix(a), self.matrix(b), is_single)

    def formula_of(self, account: Account) -> Formula:
        """A plain formula is the expected one, with only the changes that matter in this corpus."""
        if not account.is_plain:
            return account.formula
        base, found = self._search.base, account.formula

        def same(a: Formula, b: Formula, _: bool) -> bool:
            return not _SAME.differ(self.seen(a), self.seen(b)).any() and (
                bool(self._by_hand) or self.are_alike(a, b)
            )

        if not self.sample.is_whole and self._counts_otherwise(base, found):
            base = base.replace(**found.values(TOKENS, VOCABULARY))
        needed = [
            cause.parameter
            for cause in Proof(base, found, lambda f: f, same, self.is_scoring).causes()
        ]
        needed += (
            found.values(TOKENS)
            if self._by_hand and self._by_hand.by_hand is not OWN_TOKENS
            else ()
        )
        changed = hybrid(base, found, needed, self.is_scoring)
        return by_switches(respelled(self._search.base, _values(changed, self._search.base)))

    def match(self, account: Account, others: Sequence[Account] = ()) -> Match:
        """`others` give the same weights, and name the libraries that do."""
        formula, expected = self.formula_of(account), self._search.expected
        slips = list(account.all_slips) if account.fit != NONE else []
        nearest = None
        if account.fit != NONE:
            departures = [cause.parameter for cause in self.proof(expected, formula).causes()]
            is_whole = isinstance(self.evidence, WholeMatrix) and not self.evidence.sample.is_whole
            unsampled = (
                formula.values(TOKENS, VOCABULARY)
                if is_whole and self._counts_otherwise(expected, formula)
                else {}
            )
            nearest = hybrid(expected, formula, [*departures, *unsampled], self.is_scoring)
            slips += ["no-idf"] * ("idf" in departures and formula.idf is None)
            slips += [SHARDS] * ("shards" in departures and formula.shards > 1)
            is_bare = formula.query in ("count", "binary") and formula.similarity == "cosine"
            slips += ["unweighted-query"] * (
                "query" in departures and is_bare and expected.query == "same"
            )
        libraries: dict[str, Formula] = {}
        for each in (
            other.formula for other in others if not other.is_plain and not other.all_slips
        ):
            if each.origin and not each.changes and each.text != formula.text:
                libraries.setdefault(each.origin.preset, each)
        return Match(
            formula=formula,
            fit=account.fit,
            max_error=self._largest_error(account),
            slips=tuple(Slip(name, ADVICE[name]) for name in dict.fromkeys(slips)),
            solved=account.solved,
            assumptions=account.counted.interpretation.assumptions,
            chance=account.chance,
            equals=tuple(libraries.values()),
            nearest_expected=nearest,
        )

    def weighting_of(self, formula: Formula) -> Formula:
        """The formula's weighting and limits alone, as text to run on documents that are tokens."""
        sklearn = find_preset("sklearn").default
        values = formula.values(WEIGHTING, *[SCORING] * self.is_scoring)
        values |= {
            name: v for name, v in formula.values(VOCABULARY).items() if name != "vocabulary"
        }
        return respelled(sklearn, _values(sklearn.replace(**values), sklearn))

    def _counts_otherwise(self, a: Formula, b: Formula) -> bool:
        """Whether their terms differ anywhere in the corpus, which a sample could miss."""
        evaluator = self._search.evaluator
        x, y = (evaluator.vocabulary(each.fitted_on_corpus()) for each in (a, b))
        return x.size != y.size or x.statistics.cf[x.kept].sum() != y.statistics.cf[y.kept].sum()

    def _largest_error(self, account: Account) -> float:
        if account.on_whole:
            return account.on_whole.max_gap
        errors = self.evidence.errors(self.evidence.predict(account.formula, account.counted))
        return float(errors.max(initial=0)) or self.evidence.terms_gap(account.formula)


def _values(formula: Formula, base: Formula) -> dict[str, object]:
    return {name: value for name, value in formula.values().items() if value != getattr(base, name)}
