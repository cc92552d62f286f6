"""Lucene's own arithmetic: how it stores a length, and how its BM25 rounds."""

from __future__ import annotations

import numpy as np

from tfidf_explain.arrays import Floats
from tfidf_explain.formula.expression import Expression, Name, Operation
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.arithmetic import Scope, evaluate

_EXACT_LENGTHS = 24
_LENGTH_BITS = 4


def in_one_byte(length: Floats) -> Floats:
    """Lucene's stored length: past 24, only the four highest bits of the excess survive."""
    excess = np.maximum(length - _EXACT_LENGTHS, 0)
    step = 2.0 ** np.maximum(np.frexp(excess)[1] - _LENGTH_BITS, 0)
    stored: Floats = length - excess % step
    return stored


def through_one_byte_norm(length: Floats) -> Floats:
    """The length that Lucene 4 gets back from its fieldNorm, 1/√length cut to three bits."""
    with np.errstate(divide="ignore"):
        fraction, exponent = np.frexp(1 / np.sqrt(length))
    stored: Floats = np.ldexp(np.floor(fraction * 8) / 8, exponent) ** -2.0
    return stored


STORED_LENGTHS = {"one_byte": in_one_byte, "one_byte_norm": through_one_byte_norm}


def by_subtraction(formula: Formula, scope: Scope, tf: Floats, idf: Floats) -> Floats:
    """tf × idf as Lucene's BM25 reaches it, w - w / (1 + odds), which rounds differently."""
    odds = tf / (1 - tf)
    # In a long document the subtraction magnifies the last bit of the odds, so for
    # count / (count + x) they are count × (1 / x), rounded at each step as in Lucene.
    match formula.tf.root:
        case Operation("/", (Name("count"), Operation("+", (Name("count"), rest)))):
            x = evaluate(Expression(rest), scope, formula.log_base, "float32")
            odds = scope("count").astype(np.float32) * (1 / x)
    boosted = np.float32(formula.boost) * idf
    product: Floats = boosted - boosted / (1 + odds.astype(np.float32))
    return product
