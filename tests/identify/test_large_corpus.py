"""Above 1 MB, where a pass over the corpus is too dear to try everything."""

import random

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import tfidf_explain
from tests.support import zipf_documents

DOCUMENTS = zipf_documents(40_000, seed=3, n_words=3_000)


def ten_cells(vectorizer):
    cells, terms = vectorizer.fit_transform(DOCUMENTS).tocoo(), vectorizer.get_feature_names_out()
    some = random.Random(0).sample(range(cells.nnz), 10)
    return [f"{terms[cells.col[n]]}@{cells.row[n] + 1}={cells.data[n]:.6f}" for n in some]


def test_the_corpus_is_large():
    assert sum(map(len, DOCUMENTS)) > 1 << 20


@pytest.mark.parametrize(
    ("arguments", "departures"),
    [({}, ()), ({"norm": None}, ("norm",)), ({"smooth_idf": False}, ("idf",))],
)
def test_typed_values_find_their_formula(arguments, departures):
    result = tfidf_explain.identify(DOCUMENTS, ten_cells(TfidfVectorizer(**arguments)))
    assert (result.verdict, result.departures) == ("exact", departures)


def test_a_whole_matrix_finds_its_formula():
    vectorizer = TfidfVectorizer(sublinear_tf=True)
    matrix = vectorizer.fit_transform(DOCUMENTS)
    result = tfidf_explain.identify(DOCUMENTS, matrix=matrix, vocabulary=vectorizer.vocabulary_)
    assert (result.verdict, result.departures) == ("exact", ("tf",))


def test_noise_finds_nothing():
    rng = random.Random(1)
    saw = [f"{each.split('=')[0]}={rng.random():.6f}" for each in ten_cells(TfidfVectorizer())]
    assert tfidf_explain.identify(DOCUMENTS, saw).verdict == "none"


def test_one_wrong_cell_is_named():
    vectorizer = TfidfVectorizer()
    matrix = vectorizer.fit_transform(DOCUMENTS)
    cell = matrix.indptr[12_345]
    matrix.data[cell] *= 1.1
    result = tfidf_explain.identify(DOCUMENTS, matrix=matrix)
    term = vectorizer.get_feature_names_out()[matrix.indices[cell]]
    assert result.verdict == "none"
    assert (
        f'All but one cell are those of sklearn: "{term}" in document 12346' in result.findings[0]
    )
