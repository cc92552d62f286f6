"""A formula: one frozen choice for each named parameter, in pipeline order."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any

from tfidf_explain.errors import FormulaError, suggest
from tfidf_explain.formula import readers, variables
from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.readers import Reader, boolean, number, one_of, optional, or_callback
from tfidf_explain.formula.spelling import spell_call
from tfidf_explain.formula.values import (
    Callback,
    Cut,
    DfLimit,
    FitSource,
    Hashing,
    Source,
    StoredIdf,
    TermList,
)

TOKENS, VOCABULARY, WEIGHTING, SCORING = STAGES = ("tokens", "vocabulary", "weighting", "scoring")
QUERY_WEIGHTINGS = ("same", "count", "binary")


@dataclass(frozen=True)
class Parameter:
    """What one parameter means, and which values it takes."""

    stage: str
    meaning: str
    reader: Reader
    default: Any
    matters_if: Callable[[Formula], bool] | None = None
    """For a detail of another parameter, such as `k1` of `tf`: whether anything reads it."""


def _parameter(
    stage: str,
    meaning: str,
    reader: Reader,
    default: object,
    matters_if: Callable[[Formula], bool] | None = None,
) -> Any:
    value = reader(default)
    return field(
        default=value, metadata={"parameter": Parameter(stage, meaning, reader, value, matters_if)}
    )


def _constant(name: str, default: float) -> Any:
    meaning = variables.CONSTANTS[name]
    return _parameter(WEIGHTING, meaning, number(), default, lambda formula: formula.uses(name))


def _query(value: object) -> object:
    is_named = isinstance(value, str) and value in QUERY_WEIGHTINGS
    if not is_named and not isinstance(value, Formula):
        raise readers.Expected("'same', 'count', 'binary' or a formula")
    return value


@dataclass(frozen=True)
class Origin:
    """Where a formula came from, which decides how it is printed and what its library refuses."""

    preset: str
    text: str
    values: Mapping[str, Any]
    """The parameters that `text` stands for."""
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """As given to the preset: the library's own, and ours."""
    refusals: Mapping[str, str] = field(default_factory=dict)
    """For each condition of the corpus on which the library raises, the message."""
    notes: tuple[str, ...] = ()
    model: Any = None
    """The live, fitted object, if there is one."""
    fault: str | None = None
    """How that object's own `transform` departs from its settings."""
    runner: Any = None
    """What runs the live object, fitted or not, to verify our numbers."""
    column: str | int | None = None
    """The column of a table that the live object reads: its name, or its position from 0."""


@dataclass(frozen=True, repr=False)
class Formula:
    """One way to compute tf-idf: a value for each parameter, from the text to the weight."""

    cleaner: Callback | None = _parameter(
        TOKENS, "a pipeline's own steps before its vectorizer", or_callback(one_of(None)), None
    )
    unicode_form: str | None = _parameter(
        TOKENS, "Unicode normalisation", one_of(None, "NFC", "NFD", "NFKC", "NFKD"), None
    )
    lowercase: bool | str = _parameter(
        TOKENS,
        "letter case",
        one_of(True, False, "ascii", "per_character", "fold", "each_token"),
        True,
    )
    lowercase_given_tokens: bool = _parameter(
        TOKENS,
        "whether documents given as tokens are lower-cased too",
        boolean,
        False,
        lambda formula: bool(formula.lowercase),
    )
    strip_accents: str | Callback | None = _parameter(
        TOKENS,
        "accent stripping",
        or_callback(
            one_of(None, "unicode", "ascii", "unicode_first", "marks", "latin", "latin_all")
        ),
        None,
    )
    preprocessor: Callback | None = _parameter(
        TOKENS, "the user's own preprocessor", or_callback(one_of(None)), None
    )
    delete_pattern: str | None = _parameter(
        TOKENS, "characters deleted before cutting", optional(readers.pattern), None
    )
    analyzer: str | Callback = _parameter(
        TOKENS, "words or characters", or_callback(one_of("word", "char", "char_wb")), "word"
    )
    token_pattern: str | Cut | Callback = _parameter(
        TOKENS, "how the text is cut into tokens", or_callback(readers.token_pattern), r"\S+"
    )
    min_length: int = _parameter(TOKENS, "the shortest token kept", readers.whole(0), 0)
    max_length: int | None = _parameter(
        TOKENS, "the longest token kept", optional(readers.whole(1)), None
    )
    length_unit: str = _parameter(
        TOKENS,
        "what a token's length counts",
        one_of("characters", "bytes"),
        "characters",
        lambda formula: formula.min_length > 1 or formula.max_length is not None,
    )
    stop_words: TermList | None = _parameter(
        TOKENS, "the stop list", optional(readers.stop_words), None
    )
    stop_given_tokens: bool = _parameter(
        TOKENS,
        "whether the stop list applies to documents given as tokens",
        boolean,
        True,
        lambda formula: formula.stop_words is not None,
    )
    stem: str | None = _parameter(TOKENS, "the stemmer", optional(readers.stemmer), None)
    ngram_range: tuple[int, int] = _parameter(TOKENS, "n-grams", readers.ngram_range, (1, 1))
    order: tuple[str, ...] = _parameter(TOKENS, "the order of steps", readers.order, ())

    n_features: int | None = _parameter(
        VOCABULARY, "hashing into this many columns", optional(readers.whole(1)), None
    )
    hash_seed: int = _parameter(
        VOCABULARY,
        "the seed of the hash function",
        readers.whole(0, 2**32 - 1),
        42,
        lambda formula: formula.n_features is not None,
    )
    hash_sign: str = _parameter(
        VOCABULARY,
        "whether a negative hash wraps round, loses its sign, or passes it to the count",
        one_of("wrapped", "dropped", "alternate"),
        "wrapped",
        lambda formula: formula.n_features is not None,
    )
    fit: tuple[FitSource, ...] = _parameter(
        VOCABULARY, "which documents supply the vocabulary, N and df", readers.fit, Source.CORPUS
    )
    count_empty_documents: bool = _parameter(
        VOCABULARY, "whether documents without tokens count in N", boolean, True
    )
    n_docs: int | None = _parameter(
        VOCABULARY, "N, where it is not the documents' number", optional(readers.whole(1)), None
    )
    vocabulary: TermList | None = _parameter(
        VOCABULARY, "a fixed vocabulary", optional(readers.vocabulary), None
    )
    min_df: DfLimit = _parameter(VOCABULARY, "the lowest df kept", readers.df_limit, 1)
    floor_min_df: bool = _parameter(
        VOCABULARY,
        "whether a share for min_df is rounded down to whole documents",
        boolean,
        False,
        lambda formula: formula.min_df.is_share,
    )
    max_df: DfLimit = _parameter(VOCABULARY, "the highest df kept", readers.df_limit, 1.0)
    min_cf: int = _parameter(VOCABULARY, "the lowest total count kept", readers.whole(1), 1)
    keep_terms: TermList | None = _parameter(
        VOCABULARY, "terms that the df limits spare", optional(readers.vocabulary), None
    )
    max_features: int | None = _parameter(
        VOCABULARY, "how many terms are kept", optional(readers.whole(0)), None
    )
    rank_by: str = _parameter(
        VOCABULARY,
        "what max_features ranks terms by",
        one_of("cf", "df"),
        "cf",
        lambda formula: formula.max_features is not None,
    )
    ties: str = _parameter(
        VOCABULARY,
        "which tied terms max_features keeps",
        one_of(
            "numpy",
            "numpy_integer",
            "numpy_first_seen",
            "ascending",
            "descending",
            "first_seen",
            "first_seen_document",
            "all",
        ),
        "numpy",
        lambda formula: formula.max_features is not None,
    )
    unseen: str = _parameter(
        VOCABULARY,
        "what becomes of terms outside the vocabulary",
        one_of("drop", "keep", "zero", "pool"),
        "drop",
    )

    tf: Expression = _parameter(
        WEIGHTING, "term frequency", readers.expression(variables.IN_TF), "count"
    )
    k1: float = _constant("k1", 1.2)
    b: float = _constant("b", 0.75)
    delta: float = _constant("delta", 0.5)
    stored_length: str = _parameter(
        WEIGHTING,
        "how exactly a document's length is stored",
        one_of("exact", "one_byte", "one_byte_norm"),
        "exact",
        lambda formula: formula.uses("length"),
    )
    absent_terms: str = _parameter(
        WEIGHTING, "whether tf applies to a count of 0", one_of("zero", "scored"), "zero"
    )
    boost: float = _parameter(WEIGHTING, "a constant factor on tf", number(), 1)
    log_base: float = _parameter(WEIGHTING, "the base of log", readers.log_base, math.e)
    idf: Expression | StoredIdf | None = _parameter(
        WEIGHTING,
        "inverse document frequency",
        optional(readers.expression(variables.IN_IDF)),
        "log(N/df)",
    )
    idf_offset: float = _parameter(WEIGHTING, "what is added to the idf", number(), 0)
    idf_floor: Expression | None = _parameter(
        WEIGHTING,
        "what replaces a negative idf",
        optional(readers.expression(variables.IN_IDF_FLOOR)),
        None,
    )
    epsilon: float = _constant("epsilon", 0.25)
    floor_zero_idf: bool = _parameter(
        WEIGHTING,
        "whether the floor also replaces an idf of 0",
        boolean,
        False,
        lambda formula: formula.idf_floor is not None,
    )
    idf_min_df: int = _parameter(WEIGHTING, "the df below which idf is 0", readers.whole(0), 0)
    norm: Expression | None = _parameter(
        WEIGHTING,
        "what a document's weights are divided by",
        optional(readers.expression(variables.IN_NORM)),
        None,
    )
    pivot: float = _constant("pivot", 1)
    slope: float = _constant("slope", 0.25)
    norm_before_idf: bool = _parameter(
        WEIGHTING,
        "whether the norm measures tf alone",
        boolean,
        False,
        lambda formula: any(map(formula.uses, variables.OF_VECTOR)),
    )
    dtype: str = _parameter(WEIGHTING, "precision", one_of("float64", "float32"), "float64")
    rounding: str = _parameter(
        WEIGHTING,
        "where float32 rounds",
        one_of("every_operation", "every_stage", "by_subtraction"),
        "every_operation",
        lambda formula: formula.dtype == "float32",
    )

    shards: int = _parameter(
        SCORING,
        "how many shards have their own N, df and average length",
        readers.whole(1, 1024),
        1,
    )
    query: str | Formula = _parameter(SCORING, "how a query's terms are weighted", _query, "same")
    query_norm: bool = _parameter(
        SCORING,
        "whether each query word is weighted by its idf over the length of them all",
        boolean,
        False,
    )
    similarity: str = _parameter(
        SCORING,
        "whether a score is divided by both vectors' lengths",
        one_of("cosine", "dot"),
        "cosine",
    )
    coord: bool = _parameter(
        SCORING, "whether a score is scaled by the share of query words found", boolean, False
    )
    match: str = _parameter(
        SCORING,
        "whether a document needs any or all of the query's words",
        one_of("any", "all"),
        "any",
    )

    origin: Origin | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        # A detail that nothing reads must not make two formulas unequal.
        state = vars(self)
        for name, default in _DETAIL_DEFAULTS.items():
            if state[name] is not default and not self.reads(name):
                state[name] = default

    def __hash__(self) -> int:
        return self._hash

    def __getstate__(self) -> dict[str, Any]:
        return {**self.values(), "origin": self.origin}  # a hash holds in one process only

    @cached_property
    def _hash(self) -> int:
        return hash(_ALL_VALUES(self))

    @property
    def hashing(self) -> Hashing | None:
        """How terms are hashed into columns, if they are."""
        return Hashing(self.n_features, self.hash_seed, self.hash_sign) if self.n_features else None

    def uses(self, variable: str) -> bool:
        """Whether any of its expressions has this variable."""
        expressions = (self.tf, self.idf, self.idf_floor, self.norm)
        return any(isinstance(each, Expression) and variable in each.names for each in expressions)

    def reads(self, name: str) -> bool:
        """Whether this parameter can have an effect, given the others."""
        matters_if = PARAMETERS[name].matters_if
        return matters_if is None or matters_if(self)

    def values(self, *stages: str) -> dict[str, Any]:
        """The parameters of these stages, or of all."""
        state = vars(self)
        return {name: state[name] for stage in stages or STAGES for name in _NAMES_IN[stage]}

    def replace(self, **values: Any) -> Formula:
        """The same formula with other values, which are already in the form that it holds."""
        copy = object.__new__(Formula)  # a search makes thousands, and `__init__` is slow
        state = vars(copy)
        state.update(vars(self), **values)
        for cached in ("changes", "text", "_hash"):
            state.pop(cached, None)
        assert len(state) == len(PARAMETERS) + 1, "not a parameter"
        copy.__post_init__()
        return copy

    def fitted_on_corpus(self) -> Formula:
        """The same formula, with N and df taken from the whole corpus and from nothing else."""
        return self.replace(fit=DEFAULTS["fit"], shards=1)

    def custom(self, **written: Any) -> Formula:
        """The same formula with other values, given as they are written in formula text."""
        values = read_parameters(written)
        changed = self.replace(**values)
        for name in values:
            if not changed.reads(name):
                raise FormulaError(
                    f"{name} ({PARAMETERS[name].meaning}) would have no effect: "
                    "nothing else in this formula uses it.",
                    f"leave {name} out",
                )
        return changed

    def differences(self, other: Formula, scoring: bool = False) -> list[str]:
        """The parameters that both formulas read and that differ, in pipeline order.

        Those that concern only the score of a query are left out, unless `scoring`.
        """
        return [
            name
            for name, ours, theirs in zip(
                PARAMETERS, _ALL_VALUES(self), _ALL_VALUES(other), strict=True
            )
            if ours is not theirs
            and ours != theirs
            and self.reads(name)
            and other.reads(name)
            and (scoring or PARAMETERS[name].stage != SCORING)
        ]

    @cached_property
    def changes(self) -> dict[str, Any]:
        """The parameters that were changed after the formula was made from its preset or model."""
        before = self.origin.values if self.origin else DEFAULTS
        return {
            name: value
            for name, value in self.values().items()
            if value != before[name] and self.reads(name)
        }

    @cached_property
    def text(self) -> str:
        """The formula text that reads back as this formula."""
        base = [self.origin.text] if self.origin else []
        return base[0] if base and not self.changes else spell_call("custom", self.changes, base)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"formula({self.text!r})"


PARAMETERS: dict[str, Parameter] = {
    each.name: each.metadata["parameter"] for each in dataclasses.fields(Formula) if each.metadata
}
_NAMES_IN = {stage: [n for n, p in PARAMETERS.items() if p.stage == stage] for stage in STAGES}
_ALL_VALUES = attrgetter(*PARAMETERS)
DEFAULTS = {name: parameter.default for name, parameter in PARAMETERS.items()}
_DETAIL_DEFAULTS = {name: p.default for name, p in PARAMETERS.items() if p.matters_if}


def read_parameters(written: Mapping[str, Any]) -> dict[str, Any]:
    """Checks values as formula text has them, and gives them as a formula holds them."""
    for name in written:
        if name not in PARAMETERS:
            raise FormulaError(f"there is no parameter called {name}.", suggest(name, PARAMETERS))
    return {name: readers.read(name, v, PARAMETERS[name].reader) for name, v in written.items()}
