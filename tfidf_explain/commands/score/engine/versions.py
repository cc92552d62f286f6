"""What no explanation states but its numbers show: k1 + 1, and how lengths are stored."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from tfidf_explain.commands.score.engine.terms import Term, true_lengths
from tfidf_explain.presets import bm25
from tfidf_explain.weighting.lucene import STORED_LENGTHS

_TYPED_DIGITS = 4
"""A boost with more significant digits than this is taken to be computed, not typed."""


def with_versions(groups: Sequence[Sequence[Term]]) -> list[Term]:
    """Settles both for each group of terms that one engine weighed.

    A group whose own numbers leave it open follows the other terms that are worded alike.
    """
    everyone = [term for group in groups for term in group]
    usually_scaled = _is_scaled(everyone)
    alike = defaultdict[object, list[Term]](list)
    for term in everyone:
        alike[_wording(term)].append(term)
    usual_storage = {wording: _storage(terms) for wording, terms in alike.items()}
    settled = []
    for group in groups:
        own, storage = _is_scaled(group), _storage(group)
        is_scaled = usually_scaled if own is None else own
        for term in group:
            scale = _scale(term) if is_scaled else None
            ways = usual_storage[_wording(term)] if storage[1:] else storage
            settled.append(replace(term, boost_scale=scale or 1.0, storage=ways))
    return settled


def _wording(term: Term) -> object:
    return term.operation("tf"), term.counts_every_document


def _storage(terms: Sequence[Term]) -> tuple[str, ...]:
    """Lucene 7 changed how it stores lengths but not how it words them, so the lengths decide."""
    nodes = [node for term in terms for node in term.node.nodes()]
    if any(n.rule.name == "queryNorm" or (n.rule.name == "idf" and n.rule.inline) for n in nodes):
        return ("one_byte_norm",)
    if any(
        n.rule.operation == bm25.SATURATION or n.stated.description == "fieldNorm" for n in nodes
    ):
        return ("one_byte",)
    lengths = {term.length for term in terms if term.length}
    fitting = [way for way in STORED_LENGTHS if all(true_lengths(n, way) for n in lengths)]
    return tuple(fitting) or ("one_byte",)


def _scale(term: Term) -> float | None:
    """k1 + 1, for a term whose tf lacks that factor."""
    return term.values("k1")[0] + 1 if term.operation("tf") == bm25.SATURATION else None


def _is_scaled(terms: Sequence[Term]) -> bool | None:
    """Whether the boosts look typed only once k1 + 1 is divided out. None if they never do."""
    digits = [
        (_digits(term.boost), _digits(term.boost / scale))
        for term in terms
        if (scale := _scale(term)) and scale > 1 and term.boost
    ]
    if any(_scale(term) and term.boost == 1 for term in terms):
        return False
    if any(shown < _TYPED_DIGITS < divided for shown, divided in digits):
        return False
    return any(divided <= min(shown, _TYPED_DIGITS) for shown, divided in digits) or None


def _digits(value: float) -> int:
    """The significant digits that a float32 needs."""
    close = (n for n in range(1, 8) if math.isclose(float(f"{value:.{n}g}"), value, rel_tol=3e-7))
    return next(close, 8)
