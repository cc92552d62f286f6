"""The part of a formula that decides what is counted."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass

from tfidf_explain.formula.model import DEFAULTS, TOKENS, Formula
from tfidf_explain.formula.values import Callback, Cut, TermList

_WORDS_ONLY = ("token_pattern", "min_length", "max_length", "length_unit", "stop_words")
_REPLACED_BY_PREPROCESSOR = {"lowercase": False, "strip_accents": None}


@dataclass(frozen=True)
class Analyzer:
    """Formulas with equal analyzers share one counting of the corpus."""

    unicode_form: str | None
    lowercase: bool | str
    lowercase_given_tokens: bool
    strip_accents: str | Callback | None
    preprocessor: Callback | None
    delete_pattern: str | None
    analyzer: str | Callback
    token_pattern: str | Cut | Callback
    min_length: int
    max_length: int | None
    length_unit: str
    stop_words: TermList | None
    stop_given_tokens: bool
    ngram_range: tuple[int, int]
    n_features: int | None

    @classmethod
    def of(cls, formula: Formula) -> Analyzer:
        values = formula.values(TOKENS)
        if formula.preprocessor:
            values |= _REPLACED_BY_PREPROCESSOR
        if formula.analyzer != "word":
            values |= {name: DEFAULTS[name] for name in _WORDS_ONLY}
        if isinstance(formula.analyzer, Callback):
            values |= _REPLACED_BY_PREPROCESSOR | {"preprocessor": None, "ngram_range": (1, 1)}
        return cls(**values, n_features=formula.n_features)

    @property
    def unhashed(self) -> Analyzer:
        return dataclasses.replace(self, n_features=None) if self.n_features else self

    @property
    def for_text(self) -> Analyzer:
        """Without what concerns only documents given as tokens."""
        return dataclasses.replace(self, stop_given_tokens=True, lowercase_given_tokens=False)

    @property
    def has_callbacks(self) -> bool:
        parts = (self.strip_accents, self.preprocessor, self.analyzer, self.token_pattern)
        return any(isinstance(part, Callback) for part in parts)
