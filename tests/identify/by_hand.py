"""tf-idf as people write it for themselves, slips and all."""

import math
import random

from tests.support import corpus

PLAIN = corpus("plain")
NESTED = [
    "the cat sat on the category mat with another cat",
    "a scatter of mats and the other mat",
    "then the format changed on and on",
    "cat and dog and other animals",
    "nothing else matters here",
]


def by_hand(documents, tf=None, idf=None, norm=None):
    """`tf(term, text)` and `idf(term)` default to the count and to ln(N / df)."""
    tf = tf or (lambda term, text: text.split().count(term))
    idf = idf or (lambda term: math.log(len(documents) / df(documents, term)))
    rows = [{t: tf(t, text) * idf(t) for t in dict.fromkeys(text.split())} for text in documents]
    sizes = [(norm(row) if norm else 1) or 1 for row in rows]
    return [{t: w / size for t, w in row.items()} for row, size in zip(rows, sizes, strict=True)]


def df(documents, term):
    return sum(term in text.split() for text in documents)


def l2(row):
    return math.hypot(*row.values())


def typed_values(rows, how_many=10, decimals=5, first=1, seed=0):
    cells = [(t, doc, w) for doc, row in enumerate(rows, first) for t, w in row.items()]
    some = random.Random(seed).sample(cells, min(how_many, len(cells)))
    return [f"{term}@{doc}={weight:.{decimals}f}" for term, doc, weight in some]


def rows_of(vectorizer, documents, fit=None):
    matrix = vectorizer.fit(fit or documents).transform(documents).toarray()
    terms = vectorizer.get_feature_names_out()
    return [{t: w for t, w in zip(terms, row, strict=True) if w} for row in matrix]


def slips_of(result):
    return [slip.name for slip in result.matches[0].slips]
