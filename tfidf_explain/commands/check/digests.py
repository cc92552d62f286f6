"""Digests of terms, documents and parameters. Baselines hold them, so they must never change."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

from tfidf_explain import arrays
from tfidf_explain.arrays import Strings
from tfidf_explain.formula.model import DEFAULTS, TOKENS, VOCABULARY, WEIGHTING, Formula
from tfidf_explain.formula.spelling import spell_parameter
from tfidf_explain.formula.values import FitSource, Source, StoredCounts, StoredIdf, TermList
from tfidf_explain.read.corpus.model import Batch
from tfidf_explain.weighting.evaluator import Evaluator

Keys: TypeAlias = npt.NDArray[np.uint64]

_DIGITS = 16


def digest(data: bytes) -> str:
    """The first 64 bits of the data's SHA-256, in hexadecimal."""
    return hashlib.sha256(data).hexdigest()[:_DIGITS]


def term_keys(terms: Strings) -> Keys:
    """A hash of 48 bits for each term."""
    import mmh3

    keys = (mmh3.hash64(term, signed=False)[0] >> 16 for term in terms.to_pylist())
    return np.fromiter(keys, np.uint64, len(terms))


def mixed(keys: Keys, salts: Any) -> Keys:
    """A 64-bit hash of both inputs, by SplitMix64's finaliser."""
    bits = keys + (np.atleast_1d(salts).astype(np.uint64) + 1) * 0x9E3779B97F4A7C15
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB
    return np.asarray(bits ^ bits >> 31, np.uint64)


def documents_digest(batches: Iterable[Batch]) -> str:
    """A digest of the documents alone, whatever their file's name, format, line ends or ids."""
    text, *shape = streams = [hashlib.sha256() for _ in range(4)]
    for batch in batches:
        text.update(arrays.bytes_in(batch.strings).data)
        sizes = None if batch.token_offsets is None else np.diff(batch.token_offsets)
        parts = (arrays.byte_lengths(batch.strings), sizes, batch.repeats)
        for stream, numbers in zip(shape, parts, strict=True):
            stream.update(b"" if numbers is None else numbers.astype("<i8").tobytes())
    return digest(b"".join(stream.digest() for stream in streams))


def _fit_digest(evaluator: Evaluator, source: FitSource) -> str:
    if isinstance(source, StoredCounts):
        counts = zip(source.terms, source.df.tolist(), source.cf.tolist(), strict=True)
        return digest(json.dumps([len(source.items), sorted(counts)]).encode())
    return source.name if source is Source.CORPUS else documents_digest(evaluator.batches(source))


def parameters_of(evaluator: Evaluator, formula: Formula) -> dict[str, str]:
    """The parameters of the weights that are not at their defaults; terms and paths as digests."""

    def spelled(name: str, value: Any) -> str:
        if name == "fit":
            return ", ".join(_fit_digest(evaluator, each) for each in value)
        if isinstance(value, TermList):
            return value.name or digest(json.dumps(value.terms).encode())
        if isinstance(value, StoredIdf):
            return digest(value.values.astype("<f4").tobytes())
        text = spell_parameter(name, value)
        return text if text.isprintable() else ascii(text)

    values = formula.values(TOKENS, VOCABULARY, WEIGHTING).items()
    return {name: spelled(name, value) for name, value in values if value != DEFAULTS[name]}
