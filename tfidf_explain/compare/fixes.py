"""Finds the one change that best makes a library give the other side's numbers."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from tfidf_explain.compare.advice import library_called
from tfidf_explain.compare.advice.library import keywords
from tfidf_explain.compare.advice.wordings import NO_SWITCH, in_own_words
from tfidf_explain.compare.proof import hybrid
from tfidf_explain.formula.model import PARAMETERS, SCORING, WEIGHTING, Formula
from tfidf_explain.formula.values import Cut, is_opaque
from tfidf_explain.presets.arguments import (
    Call,
    counting_differences,
    library_of,
    nearest_calls,
    settings_towards,
)
from tfidf_explain.weighting.alignment import Alignment, Tolerance
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.stages import Weighting

FIX_DOCUMENTS = 100
"""How many documents a fix is tried on, so that it does not fit by luck."""
_CHEAP_TO_COUNT = 200_000  # bytes of corpus, up to which other tokenizers are tried on it
# No change to the input brings these about.
_BEYOND_PREPARING = {"n_features", "hash_seed", "hash_sign", "n_docs", "unseen"}


@dataclass(frozen=True)
class Fix:
    """What makes `side` give the numbers of `target`, or comes nearest. It may be nothing."""

    library: str
    side: Formula
    target: Formula
    formula: Formula | None = None
    """A formula that gave the target's numbers on every document tried."""
    arguments: str | None = None
    """The library's arguments that change, as formula text has them."""
    provided: tuple[str, ...] = ()
    """Parameters that no plain argument sets, such as tokens or what is fitted."""
    code: str | None = None
    """The snippet, where the library is scikit-learn and arguments are not enough."""
    no_switch: tuple[str, ...] = ()
    """The causes for which the library is known to have no argument."""
    documents_tried: int = 0
    snippet: str | None = None
    """What to paste, in the library's language: a program, or else the arguments that change."""
    language: str | None = None
    left_to_do: tuple[str, ...] = ()
    """Parameters that the snippet leaves different."""
    terms_missed: tuple[str, ...] = ()
    """For a snippet that mends only the causes in hand, the terms whose weights still differ."""


def fixes(
    a: Formula, b: Formula, causes: Collection[str], evidence: Sample, keep_a: bool = False
) -> tuple[Fix, ...]:
    """The most useful fix, on B if both sides are as good. If there is none, an empty one for each
    library. With `keep_a`, A is not changed, as when several formulas are compared with it."""
    if all(PARAMETERS[name].stage == SCORING for name in causes):
        return ()
    found = []
    for side, target in [(b, a), (a, b)][: 1 if keep_a else 2]:
        if library_of(side):
            found.append(_Search(side, target, causes, evidence).fix())
            if not any(_effort(found[-1])):
                break
    real = [fix for fix in found if fix.formula or fix.snippet]
    return (min(real, key=_effort),) if real else tuple(found)


def _effort(fix: Fix) -> tuple[bool, ...]:
    """Orders fixes: plain arguments, then functions, then code by hand, then those that leave
    something undone."""
    return (
        bool(fix.terms_missed) or not (fix.formula or fix.snippet),
        bool(fix.left_to_do),
        bool(fix.code and not fix.formula),
        bool(fix.provided),
        not fix.arguments,
    )


class _Search:
    """The search for a way to make one library give a target's numbers."""

    def __init__(
        self, side: Formula, target: Formula, causes: Collection[str], evidence: Sample
    ) -> None:
        self._side, self._target, self._causes, self._evidence = side, target, causes, evidence
        self._start = Call.of(side)
        self._library = library_called(self._start.preset.name)
        self._aim = _without_idle_limit(target, side, evidence.evaluator)
        self._is_small = evidence.evaluator.extent.size <= _CHEAP_TO_COUNT

    def fix(self) -> Fix:
        """By arguments, or else by code, or else for the causes in hand alone."""
        side, target, aim, evidence = self._side, self._target, self._aim, self._evidence
        wordings = in_own_words(side, target, list(self._causes))
        lacking = tuple(name for name in self._causes if wordings[name].setting == NO_SWITCH)
        nothing = Fix(self._start.preset.library, side, target, no_switch=lacking)
        is_stored = any(map(is_opaque, (target.idf, target.vocabulary)))
        if is_stored or not evidence.evaluator.vocabulary(aim).size:
            return nothing
        calls = nearest_calls(side, aim)
        tried = replace(
            nothing, documents_tried=len(evidence.documents), language=self._library.language
        )
        fix = self._by_arguments(tried, calls) or self._by_code(tried, calls)
        fix = fix or self._for_causes(tried, calls)
        if fix is None:
            return nothing
        scoring = [name for name in self._causes if PARAMETERS[name].stage == SCORING]
        return replace(fix, left_to_do=(*fix.left_to_do, *scoring))

    def _by_arguments(self, fix: Fix, calls: list[Call]) -> Fix | None:
        call = next(self._weighing_alike(calls), None)
        if call is None:
            return None
        call, provided = self._still_needed(call, call.formula, narrow=True)
        if not _BEYOND_PREPARING.isdisjoint(provided):
            return None
        values = hybrid(call.formula, self._aim, provided).values()
        formula, changes = call.formula.replace(**values), call.changes_from(self._start)
        program = self._program(call, self._aim.replace(**values))
        left = [] if program else list(provided)
        is_fitted = self._side.origin is not None and self._side.origin.model is not None
        if "fit" not in provided and (self._side.fit != formula.fit or is_fitted):
            provided.append("fit")
        is_code = call.preset.name == "sklearn" and bool(set(provided) - {"fit"})
        return replace(
            fix,
            formula=formula,
            arguments=", ".join(keywords(changes)) or None,
            provided=tuple(provided),
            code=program if is_code else None,
            snippet=program or (self._as_it_is(call) if changes else None),
            left_to_do=tuple(left),
        )

    def _by_code(self, fix: Fix, calls: list[Call]) -> Fix | None:
        aim = self._aim
        call = min(calls, key=lambda each: len(counting_differences(each.formula, aim)))
        reweighted = call.formula.replace(**aim.values(WEIGHTING))
        if not self._evidence.matrix(aim).is_finite or not self._program(call, reweighted):
            return None
        call, provided = self._still_needed(call, reweighted, narrow=self._is_small)
        reweighted = call.formula.replace(**aim.values(WEIGHTING))
        program = self._program(call, aim.replace(**hybrid(reweighted, aim, provided).values()))
        if program is None:
            return None
        code = program if call.preset.name == "sklearn" else None
        return replace(fix, code=code, snippet=program, provided=tuple(provided))

    def _for_causes(self, fix: Fix, calls: list[Call]) -> Fix | None:
        """Arguments that remove the causes of the cells in hand, though other cells have more."""
        aim, evidence, causes = self._aim, self._evidence, set(self._causes)
        call = next((c for c in calls if causes.isdisjoint(c.formula.differences(aim))), None)
        if call is None or not call.changes_from(self._start):
            return None
        cells = Alignment.of(evidence.matrix(call.formula), evidence.matrix(aim))
        differing = np.flatnonzero(cells.differing(_tolerance(call.formula, aim)))
        if not 0 < len(differing) <= len(cells.a) / 2:
            return None
        left = call.formula.differences(aim)
        return replace(
            fix,
            snippet=self._as_it_is(call),
            left_to_do=tuple(n for n in left if not self._agrees(call.formula, {*left} - {n})),
            terms_missed=tuple(dict.fromkeys(cells.terms_of(differing))),
        )

    def _program(self, call: Call, wanted: Formula) -> str | None:
        evidence = self._evidence
        is_text = isinstance(evidence.documents[0].content, str)
        if evidence.evaluator.corpus.is_counts or not is_text:
            return None
        if any(map(is_opaque, wanted.values().values())):
            return None
        return self._library.program(call, wanted)

    def _as_it_is(self, call: Call) -> str:
        program = self._program(call, call.formula)
        return program or self._library.spell(call.changes_from(self._start), call)

    def _weighing_alike(self, calls: list[Call]) -> Iterator[Call]:
        """The calls that give the target's numbers on its own counts. They need not be the same on
        paper: a log base, or a document's length, cancels in a norm."""
        aim, wanted = self._aim, self._evidence.weigh(self._aim)
        for call in calls:
            tried = aim.replace(**call.formula.values(WEIGHTING))
            if tried.uses("avg_l2"):
                weights = self._evidence.weigh(tried).weight
            else:
                weights = Weighting(tried, wanted.rows).weight
            if not _tolerance(tried, aim).differ(weights, wanted.weight)[wanted.rows.listed].any():
                yield call

    def _still_needed(self, call: Call, formula: Formula, narrow: bool) -> tuple[Call, list[str]]:
        """The differences in tokens and vocabulary that no argument removed and that matter here.

        A pattern may cut this corpus as a named tokenizer does, and the call is then given it.
        """
        needed = counting_differences(formula, self._aim)
        if needed and self._agrees(formula, []):
            return call, []
        for name in reversed(needed if narrow else []):
            if self._agrees(formula, rest := [other for other in needed if other != name]):
                needed = rest
        is_named = isinstance(self._aim.token_pattern, Cut)
        if needed == ["token_pattern"] and is_named and self._is_small:
            settings = reversed(settings_towards(call.preset, self._aim))  # the plainest are last
            for tried in filter(None, map(call.setting, settings)):
                if tried.formula.differences(call.formula) == needed and self._agrees(
                    formula.replace(token_pattern=tried.formula.token_pattern), []
                ):
                    return tried, []
        return call, needed

    def _agrees(self, formula: Formula, taken: Collection[str]) -> bool:
        """Whether the formula gives the target's numbers, once it has these of its parameters."""
        aim, matrix = self._aim, self._evidence.matrix
        return _tolerance(formula, aim).same_matrix(
            matrix(hybrid(formula, aim, taken)), matrix(aim)
        )


def _without_idle_limit(target: Formula, side: Formula, evaluator: Evaluator) -> Formula:
    """A cap on the vocabulary that neither side reaches is not worth anyone's typing."""
    sizes = [
        (f.max_features, len(evaluator.vocabulary(f).statistics.terms)) for f in (target, side)
    ]
    if all(cap is None or cap >= max(size for _, size in sizes) for cap, _ in sizes):
        return target.replace(max_features=side.max_features, rank_by=side.rank_by, ties=side.ties)
    return target


def _tolerance(formula: Formula, target: Formula) -> Tolerance:
    """No argument turns a library's float32 into float64, so that much may remain."""
    return Tolerance().for_float32("float32" in (formula.dtype, target.dtype))
