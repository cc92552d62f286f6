"""Rules for what fitting does to the vocabulary and the idf."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.arrays import Mask
from tfidf_explain.formula.values import DfLimit, Source
from tfidf_explain.hazards.rule import ERROR, EXAMPLES, NOTE, Claim, Hazard, quoted, rule
from tfidf_explain.hazards.subject import Subject, kept
from tfidf_explain.weighting.vocabulary import DROPPED_BY

_AS_SHARE = "Write 1.0, which is a share and keeps every term."
_MOVE_THE_CUT = "Move the cut to a place where the counts differ."
_POSITIVE_IDF = "If these terms should count, use an idf that stays positive."
_NO_HASHING = "Hash into more columns, which makes it rarer, or use a vocabulary."
_FIT_AGAIN = "If they should count, fit on these documents too."


def _of_terms(
    subject: Subject,
    which: Mask,
    message: Callable[[str], str],
    fix: str,
    parameters: Mapping[str, Any],
    is_in_settings: bool = False,
) -> Hazard | None:
    """A hazard to some of the corpus's terms. `message` is given the ones to name."""
    if not which.any() and not is_in_settings:
        return None
    terms = kept(subject.statistics.terms, which)

    def claim(words: list[str], _: frozenset[str]) -> Claim:
        df = subject.statistics.df[arrays.find(arrays.strings(words), subject.statistics.terms)]
        commonest = [words[place] for place in np.argsort(-df, kind="stable")[:EXAMPLES]]
        more = f" and {len(terms) - len(commonest):,} more" * (len(terms) > len(commonest))
        return Claim(
            message(quoted(commonest) + more if words else "none here"), commonest, fix, parameters
        )

    return Hazard(lambda batch: batch.in_terms(subject.analyzer, terms), claim, is_in_settings)


def _is_stored(subject: Subject) -> bool:
    """Whether the vocabulary is one that a live model learned, rather than one it was given."""
    return subject.formula.vocabulary is not None and not subject.has_given_vocabulary


@rule(
    "max-df-one",
    ERROR,
    "max_df=1 keeps only the terms of one document.",
    "A whole number is a count of documents, and a decimal is a share of them. So max_df=1 drops "
    "every term that two documents have in common, and no two rows overlap.",
    _AS_SHARE,
)
def max_df_one(subject: Subject) -> Hazard | None:
    """Finds the terms that a max_df of one document drops."""
    if subject.formula.max_df != DfLimit(1, is_share=False):
        return None
    term_stats = subject.term_stats
    if _is_stored(subject):
        dropped = ~term_stats.kept
    elif subject.formula.vocabulary or subject.vocabulary.statistics.df.max(initial=0) <= 1:
        return None
    else:
        dropped = term_stats.dropped_by == DROPPED_BY.index("max_df")
    message = "max_df=1 means one document, so every term in two or more is dropped: {}."
    return _of_terms(subject, dropped, message.format, _AS_SHARE, {"max_df": 1.0}, True)


@rule(
    "max-features-tie",
    ERROR,
    "Terms tie at the max_features cut.",
    "Where terms with the same count straddle the cut, an unstable sort in NumPy picks among "
    "them, and its order differs between processors. The same code then has other columns on "
    "another machine. A library that defines the order of ties is not affected.",
    _MOVE_THE_CUT,
)
def max_features_tie(subject: Subject) -> Hazard | None:
    """Finds the terms among which an unstable sort chooses."""
    formula = subject.formula
    if not formula.max_features or not formula.ties.startswith("numpy"):
        return None
    if not (tie := subject.vocabulary.tie):
        return None
    below, above = formula.max_features - len(tie.kept), formula.max_features + len(tie.dropped)
    nearest = below if below and len(tie.kept) < len(tie.dropped) else above
    tied = arrays.find(subject.statistics.terms, arrays.strings(tie.kept + tie.dropped)) >= 0
    message = (
        f"max_features={formula.max_features} has room for {len(tie.kept):,} of "
        f"{above - below:,} terms that tie at {tie.value:,}, and which are kept differs between "
        "processors: {}."
    )
    return _of_terms(subject, tied, message.format, _MOVE_THE_CUT, {"max_features": nearest}, True)


@rule(
    "nonpositive-idf",
    NOTE,
    "Terms have an idf of zero or less.",
    "Under log(N/df), a term in every document weighs 0. Under log(N/(df+1)) and the original "
    "BM25, a common term weighs less than 0, so that holding it lowers a document's score.",
    _POSITIVE_IDF,
)
def nonpositive_idf(subject: Subject) -> Hazard | None:
    """Finds the kept terms whose idf is 0 or negative."""
    formula, idf = subject.formula, subject.idf
    parameters: dict[str, Any] = {"idf": "log(1 + N/df)"}
    parameters |= {name: 0 for name in ("idf_offset", "idf_min_df") if getattr(formula, name)}
    which = (idf <= 0) & subject.term_stats.kept & (subject.term_stats.df > 0)
    message = f"these terms have an idf of 0{' or less' * bool((idf[which] < 0).any())}: {{}}."
    return _of_terms(subject, which, message.format, _POSITIVE_IDF, parameters)


@rule(
    "hash-collisions",
    NOTE,
    "Different terms share a hashed column.",
    "Their counts are added up and they have one df, so a rare term can take a common one's idf.",
    _NO_HASHING,
)
def hash_collisions(subject: Subject) -> Hazard | None:
    """Finds the terms that hash to the same column as another."""
    column = subject.term_stats.column
    if column is None:
        return None
    collides = np.bincount(column)[column] > 1
    message = "these terms share a column with another: {}."
    return _of_terms(subject, collides, message.format, _NO_HASHING, {"n_features": None})


@rule(
    "unseen-terms",
    NOTE,
    "Terms were not seen at fit.",
    "The formula was fitted on other documents, so it has no df for these terms, and most "
    "libraries drop them without a word. Many of them suggest that the model is out of date.",
    _FIT_AGAIN,
)
def unseen_terms(subject: Subject) -> Hazard | None:
    """Finds the corpus's terms that the fitted documents lack."""
    formula = subject.formula
    if _is_stored(subject):
        unseen = ~subject.term_stats.kept
    elif Source.CORPUS in formula.fit or formula.vocabulary:
        return None
    else:
        unseen = subject.term_stats.df == 0
    message = "these terms are not among those that were fitted: {}."
    parameters = {"fit": [*formula.fit, Source.CORPUS]}
    return _of_terms(subject, unseen, message.format, _FIT_AGAIN, parameters)
