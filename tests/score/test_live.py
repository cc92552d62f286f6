"""Scores equal those of the installed libraries, on generated corpora and queries."""

import random
import sqlite3

import numpy as np
import pytest

from tests.support import zipf_documents
from tfidf_explain import score

pytestmark = pytest.mark.parametrize("seed", range(3))


def generated(seed):
    rng, documents = random.Random(seed), zipf_documents(25, seed, n_words=40)
    documents.insert(rng.randrange(25), "")
    words = [*" ".join(documents).split(), "zeppelin"]
    return documents, ["", "zeppelin", *(" ".join(rng.choices(words, k=k)) for k in (1, 3, 8))]


def assert_scores(documents, query, formula, expected, rel=1e-9):
    [ranking] = score(
        documents, query, formulas=formula, top=len(documents), block_size=300
    ).rankings
    ours = [hit.score for hit in sorted(ranking.hits, key=lambda hit: hit.doc)]
    assert ours == pytest.approx(np.ravel(expected).tolist(), rel=rel, abs=rel)


def test_scikit_learn(seed):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics.pairwise import cosine_similarity, linear_kernel

    documents, queries = generated(seed)
    real = TfidfVectorizer(norm="l1", sublinear_tf=True, ngram_range=(1, 2), min_df=2).fit(
        documents
    )
    text = "sklearn(norm='l1', sublinear_tf=True, ngram_range=(1, 2), min_df=2, similarity='dot')"
    for query in queries:
        vectors = real.transform([query]), real.transform(documents)
        assert_scores(documents, query, real, cosine_similarity(*vectors))
        assert_scores(documents, query, text, linear_kernel(*vectors))


def test_gensim(seed):
    from gensim import corpora, models, similarities

    documents, queries = generated(seed)
    dictionary = corpora.Dictionary(text.split() for text in documents)
    model = models.TfidfModel(dictionary=dictionary)
    vectors = [model[dictionary.doc2bow(text.split())] for text in documents]
    index = similarities.MatrixSimilarity(vectors, num_features=len(dictionary))
    for query in queries:
        assert_scores(
            documents, query, "gensim", index[model[dictionary.doc2bow(query.split())]], 2e-6
        )


@pytest.mark.parametrize(
    ("variant", "name"), [("okapi", "BM25Okapi"), ("l", "BM25L"), ("plus", "BM25Plus")]
)
def test_rank_bm25(seed, variant, name):
    import rank_bm25

    documents, queries = generated(seed)
    tokens = [text.split() for text in documents]
    real = getattr(rank_bm25, name)(tokens)
    for query in queries:
        for corpus in (documents, tokens):
            assert_scores(
                corpus, query, f"rank_bm25(variant={variant!r})", real.get_scores(query.split())
            )


@pytest.mark.parametrize("method", ["lucene", "robertson", "bm25l", "bm25+"])
def test_bm25s(seed, method):
    import bm25s

    documents, queries = generated(seed)
    real = bm25s.BM25(method=method)
    real.index(
        bm25s.tokenize(documents, return_ids=False, show_progress=False), show_progress=False
    )
    for query in queries:
        [tokens] = bm25s.tokenize(query, return_ids=False, show_progress=False)
        expected = real.get_scores(tokens) if tokens else np.zeros(len(documents))
        assert_scores(documents, query, f"bm25s(method={method!r})", expected, 2e-6)


@pytest.mark.parametrize(("match", "joiner"), [("any", " OR "), ("all", " AND ")])
def test_sqlite(seed, match, joiner):
    documents, queries = generated(seed)
    database = sqlite3.connect(":memory:")
    database.execute("create virtual table t using fts5(x)")
    database.executemany("insert into t values (?)", [(text,) for text in documents])
    for query in queries:
        words = [word for word in query.split() if word.isalnum()] or ["the", "a"]
        sought = joiner.join(f'"{word}"' for word in words)
        rows = dict(database.execute("select rowid, bm25(t) from t where t match ?", [sought]))
        expected = [rows.get(number, 0) for number in range(1, len(documents) + 1)]
        assert_scores(documents, " ".join(words), f"sqlite_fts5(match={match!r})", expected)
