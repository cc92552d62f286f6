"""The part of a formula that decides what is counted."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from operator import attrgetter
from typing import Any

from tfidf_explain.analysis.steps import Step, steps_of
from tfidf_explain.formula.model import TOKENS, Formula
from tfidf_explain.formula.values import Hashing

_TOKEN_PARAMETERS = tuple(Formula().values(TOKENS))
_TOKEN_VALUES = attrgetter(*_TOKEN_PARAMETERS)


@dataclass(frozen=True)
class Analyzer:
    """A chain of steps from a document to its terms. Equal analyzers share one counting."""

    steps: tuple[Step, ...]
    steps_for_tokens: tuple[Step, ...] = ()
    """The chain for documents that were given as tokens."""
    hashing: Hashing | None = None

    @staticmethod
    def of(formula: Formula) -> Analyzer:
        """The analyzer that a formula's parameters spell."""
        return _analyzer(_TOKEN_VALUES(formula), formula.hashing)

    @property
    def unhashed(self) -> Analyzer:
        """The same chain, with terms for columns."""
        return replace(self, hashing=None) if self.hashing else self

    @property
    def for_text(self) -> Analyzer:
        """The same chain, without what concerns only documents given as tokens."""
        return replace(self, steps_for_tokens=())

    @property
    def has_callbacks(self) -> bool:
        """Whether any step is a function of the user's own."""
        return any(step.is_callback for step in self.steps)

    @property
    def may_stem(self) -> bool:
        """Whether a term may be another word than the text has, and not only another spelling."""
        return self.has_callbacks or self.value("stem") is not None

    @property
    def cut(self) -> Step:
        """The step that turns text into tokens."""
        return next(step for step in self.steps if step.cuts)

    def value(self, parameter: str) -> Any:
        """The value of a step, or None if the chain lacks it."""
        return next((step.value for step in self.steps if step.parameter == parameter), None)

    def without(self, *parameters: str) -> Analyzer:
        """The chain with these steps taken out."""
        chains = (self.steps, self.steps_for_tokens)
        text, tokens = (tuple(s for s in each if s.parameter not in parameters) for each in chains)
        return Analyzer(text, tokens, self.hashing)

    @property
    def on_ascii(self) -> Analyzer:
        """The plainest chain that does the same to ASCII text."""
        if self.has_callbacks:
            return self
        steps = self.without("unicode_form", "strip_accents").steps
        lower = Step("lowercase", True)
        return Analyzer(
            tuple(lower if s.parameter == "lowercase" else s for s in steps), (), self.hashing
        )

    def in_form(self, unicode_form: str | None) -> Analyzer:
        """The chain with this Unicode normalisation, or none, as its first step."""
        first = [Step("unicode_form", unicode_form)] * bool(unicode_form)
        return replace(self, steps=(*first, *self.without("unicode_form").steps))


@lru_cache(maxsize=512)
def _analyzer(token_values: tuple[Any, ...], hashing: Hashing | None) -> Analyzer:
    values = dict(zip(_TOKEN_PARAMETERS, token_values, strict=True))
    steps = steps_of(values)
    if any(step.is_callback for step in steps):  # the user's functions get the lists of tokens
        for_tokens = [step for step in steps if step.is_callback or not step.changes_text]
    else:
        applies = {
            "lowercase": values["lowercase_given_tokens"],
            "stop_words": values["stop_given_tokens"],
            **dict.fromkeys(["analyzer", "stem", "ngram_range"], True),
        }
        for_tokens = [step for step in steps if applies.get(step.parameter)]
    return Analyzer(steps, tuple(for_tokens), hashing)
