"""Proves which parameters make two formulas disagree, by recomputing."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import combinations
from typing import Generic, TypeVar

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.compare.advice.wordings import Wording, in_own_words
from tfidf_explain.formula.model import PARAMETERS, SCORING, TOKENS, Formula
from tfidf_explain.formula.spelling import describe

V = TypeVar("V")

_TOKEN_PARAMETERS_COUNTED_AHEAD = 2


@dataclass(frozen=True)
class Cause:
    """One step of a walk: a real formula, which differs from the last in this parameter."""

    parameter: str
    before: str
    after: str
    formula: Formula
    wordings: tuple[Wording, ...]
    """For each side that is a library, A first: what would give it the other side's value."""
    weight: float | None = None
    """For one cell, its value after this step."""
    share: float | None = None
    """For a matrix, the share of its cells that this step moves."""


@dataclass(frozen=True)
class SetAside:
    """A parameter that differs without being a cause."""

    parameter: str
    before: str
    after: str
    repeats: str | None
    """The cause that already does what this would."""
    cancelled_by: str | None
    """The cause without which this would matter."""


def hybrid(a: Formula, b: Formula, names: Collection[str], scoring: bool = False) -> Formula:
    """A, with B's values for these parameters and for the details that A never reads."""
    details = [name for name in PARAMETERS if not a.reads(name)]
    mixed = a.replace(**{name: getattr(b, name) for name in (*names, *details)})
    return b if (mixed if scoring else mixed.replace(**b.values(SCORING))) == b else mixed


def likely_hybrids(a: Formula, b: Formula) -> list[Formula]:
    """Formulas that a proof will ask about, which are cheap to count along with A and B."""
    names = [name for name in a.differences(b) if PARAMETERS[name].stage == TOKENS]
    # The statistics for a difference that ASCII text does not show are amended instead.
    plain = Analyzer.of(a).on_ascii
    names = [name for name in names if Analyzer.of(hybrid(a, b, [name])).on_ascii != plain]
    if len(names) > _TOKEN_PARAMETERS_COUNTED_AHEAD or a.fit != b.fit:
        return []
    return [hybrid(a, b, some) for n in range(1, len(names)) for some in combinations(names, n)]


class Hybrids:
    """The formulas between A and B, and their libraries' words, which many proofs can share."""

    def __init__(self, a: Formula, b: Formula, scoring: bool = False) -> None:
        self.differing = a.differences(b, scoring)
        self.taking = cache(partial(hybrid, a, b, scoring=scoring))
        """A, with B's values for a frozenset of parameters."""
        self.wordings = cache(lambda names: (in_own_words(a, b, names), in_own_words(b, a, names)))
        """For a tuple of causes, what A and then B would be told."""


class Proof(Generic[V]):
    """The smallest set of parameters that takes A's value to B's, found by recomputing.

    `value` gives any quantity of a formula: a cell, a matrix, scores or a ranking. `same` compares
    two, allowing for float32 if told to. With `scoring`, the scoring parameters take part too.
    """

    def __init__(
        self,
        a: Formula,
        b: Formula,
        value: Callable[[Formula], V],
        same: Callable[[V, V, bool], bool],
        scoring: bool = False,
        hybrids: Hybrids | None = None,
    ) -> None:
        self._a, self._b = a, b
        self._hybrids = hybrids or Hybrids(a, b, scoring)
        self._value: Callable[[Formula], V] = value
        self._same: Callable[[V, V, bool], bool] = same
        self._values: dict[Formula, V] = {}
        self._by_names: dict[frozenset[str], V] = {}
        self._differing = self._hybrids.differing
        self._causes = [] if self._agree([], self._differing) else self._narrow()

    def value(self, formula: Formula) -> V:
        """The quantity under a formula, computed once."""
        if formula not in self._values:
            self._values[formula] = self._value(formula)
        return self._values[formula]

    def causes(self) -> list[Cause]:
        """The steps from A to B, in pipeline order."""
        forth, back = self._hybrids.wordings(tuple(self._causes))
        back = {name: replace(wording, is_forward=False) for name, wording in back.items()}
        sides = [forth, self._with_needs(back)]
        return [
            Cause(
                name,
                *self._change(name),
                formula=self._hybrids.taking(frozenset(self._causes[:taken])),
                wordings=tuple(side[name] for side in sides if side),
            )
            for taken, name in enumerate(self._causes, 1)
        ]

    def set_aside(self) -> tuple[SetAside, ...]:
        """The parameters that differ without being causes."""
        idle = [name for name in self._differing if name not in self._causes]
        return tuple(SetAside(name, *self._change(name), *self._masking(name)) for name in idle)

    def _with_needs(self, wordings: dict[str, Wording]) -> dict[str, Wording]:
        """B's wordings undo the causes, which can uncover a difference that they had cancelled."""
        switched = [name for name in self._causes if wordings and wordings[name].has_switch]
        if len(switched) < len(self._causes) or not switched:
            return wordings
        idle = [name for name in self._differing if name not in self._causes]
        if self._agree(idle, []):
            return wordings
        harmless: list[str] = []
        for name in idle:
            if self._agree([*harmless, name], []):
                harmless.append(name)
        needs = tuple(name for name in idle if name not in harmless)
        return wordings | {switched[-1]: replace(wordings[switched[-1]], needs=needs)}

    def _change(self, name: str) -> tuple[str, str]:
        return describe(name, getattr(self._a, name)), describe(name, getattr(self._b, name))

    def _agree(self, some: Collection[str], others: Collection[str]) -> bool:
        both = frozenset(some), frozenset(others)
        for names in both:
            if names not in self._by_names:  # these hash much faster than formulas
                self._by_names[names] = self.value(self._hybrids.taking(names))
        both_single = all(self._hybrids.taking(names).dtype == "float32" for names in both)
        return self._same(self._by_names[both[0]], self._by_names[both[1]], both_single)

    def _narrow(self) -> list[str]:
        causes, size = self._differing, None
        while size != len(causes):
            size = len(causes)
            for name in reversed(causes):
                rest = [other for other in causes if other != name]
                if self._agree(rest, self._differing):
                    causes = rest
        return causes

    def _masking(self, idle: str) -> tuple[str | None, str | None]:
        cancelled_by = None
        for cause in reversed([name for name in self._causes if name != "dtype"]):
            rest = [name for name in self._causes if name != cause]
            if not self._agree(rest, [*rest, idle]):
                if self._agree([*rest, idle], self._differing):
                    return cause, None
                cancelled_by = cancelled_by or cause
        return None, cancelled_by
