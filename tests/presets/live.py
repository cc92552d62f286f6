"""Seeded corpora for comparing a preset with its library, and ways to spell and read the result."""

import random

import pytest

import tfidf_explain

_WORDS = [
    *("the", "The", "THE", "a", "of", "is", "not", "und", "der", "river", "mill", "stone", "x"),
    *("it's", "e-mail", "$3.50", "ab12cd", "_private", "1_x", "snake_case", "C++", "...", "2019"),
    *("Café", "cafe\u0301", "naïve", "İstanbul", "Straße", "ΟΔΟΣ", "οδός", "Москва", "и", "ﬁne"),
    *(
        "không",
        "Việt",
        "हिन्दी",
        "東京",
        "的",
        "한국어",
        "مرحبا",
        "x²",
        "🙂",
        "antidisestablishmentarian",
    ),
]
_GAPS = [*[" "] * 12, "  ", "\t", "\n", "\r\n", "\xa0", "\u3000", "\x1c", ", ", ". "]


def generate(seed, empty=True):
    """Zipf-like, so that there are rare terms, repeats, and terms in most documents or in all."""
    rng = random.Random(seed)
    words = rng.sample(_WORDS, len(_WORDS))
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    documents = []
    for _ in range(rng.randint(6, 12)):
        drawn = ["common", *rng.choices(words, weights, k=rng.randint(1, 25))]
        documents.append("".join(word + rng.choice(_GAPS) for word in drawn))
    if empty:
        documents.insert(rng.randrange(len(documents)), "")
        documents.append(" \t")
    return documents


def split(documents):
    return [document.split() for document in documents]


def call(name, **arguments):
    return f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"


def assert_cell(documents, formula, term, doc, expected, rtol=1e-9):
    """For cells that `weights` does not list."""
    result = tfidf_explain.explain(documents, terms=[term], docs=[doc], formulas=[formula])
    weight = result.to_dict()["cells"][0]["derivations"][0]["weight"]
    assert weight == pytest.approx(expected, rel=rtol), (term, doc)


def scores_of(tokens, score):
    """The terms of each document, with their scores as one-word queries."""
    by_term = {term: score([term]) for term in {term for document in tokens for term in document}}
    return [{term: by_term[term][row] for term in document} for row, document in enumerate(tokens)]
