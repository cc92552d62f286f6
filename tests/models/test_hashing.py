"""HashingVectorizer, as formula text and as a live model."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.pipeline import make_pipeline

from tests.support import zipf_documents
from tfidf_explain import FormulaError, check, diff, explain, score, weights

TRAIN, SERVED = zipf_documents(40), [*zipf_documents(12, seed=1), "?"]


def assert_same_columns(formula, hasher, real):
    """Each term has the value of the column that the real hasher puts it in."""
    real, rows = real.toarray(), weights(SERVED, formula).documents
    alone = HashingVectorizer(n_features=hasher.n_features, analyzer=lambda term: [term])
    for text, row, theirs in zip(SERVED, rows, real, strict=True):
        assert row.keys() == set(hasher.build_analyzer()(text))
        columns = alone.transform(list(row)).indices if row else []
        assert list(row.values()) == pytest.approx(theirs[columns].tolist(), rel=1e-6)


@pytest.mark.parametrize(
    "arguments",
    [
        {"n_features": 4096},
        {"n_features": 7},
        {"n_features": 7, "norm": "l1", "ngram_range": (1, 2)},
        {"n_features": 7, "alternate_sign": False, "norm": None},
        {"n_features": 7, "binary": True},
    ],
    ids=str,
)
def test_text_and_object_give_the_real_numbers_and_cosines(arguments):
    hasher = HashingVectorizer(**arguments)
    text = f"HashingVectorizer({', '.join(f'{k}={v!r}' for k, v in arguments.items())})"
    real = hasher.transform(SERVED)
    for formula in (text, hasher):
        assert_same_columns(formula, hasher, real)
        hits = score(SERVED, SERVED[0], range(1, 14), formula).rankings[0].hits
        scores = [hit.score for hit in sorted(hits, key=lambda hit: hit.doc)]
        assert scores == pytest.approx(cosine_similarity(real[:1], real)[0])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {}),
        ({"n_features": 16}, {"norm": None}),
        ({"n_features": 16, "norm": "l1"}, {"smooth_idf": False}),
        ({"n_features": 64, "norm": None, "alternate_sign": False}, {"sublinear_tf": True}),
        ({"n_features": 64, "dtype": np.float32}, {"use_idf": False, "norm": "l1"}),
    ],
    ids=str,
)
def test_with_a_transformer_fitted_or_not(first, second, tmp_path):
    def make():
        hasher = HashingVectorizer(**{"n_features": 4096} | first)
        return make_pipeline(hasher, TfidfTransformer(**second))

    fitted = make().fit(TRAIN)
    assert_same_columns(fitted, fitted[0], fitted.transform(SERVED))
    assert_same_columns(make(), fitted[0], make().fit_transform(SERVED))
    assert diff(SERVED, fitted, "sklearn").verifications[0].agrees
    assert check(SERVED, fitted, baseline=tmp_path / "b.json", update=True).passed


def test_terms_that_cancel_are_explained():
    words = [f"w{n}" for n in range(9)]
    signs = HashingVectorizer(n_features=1).transform(words).toarray().ravel()
    pair = words[signs.argmax()], words[signs.argmin()]
    result = explain([" ".join(pair)], pair[0], 1, "HashingVectorizer(n_features=1)")
    [worked] = result.cells[0].derivations
    assert (worked.weight, worked.absence.parameter) == (0, "hash_sign")


def test_the_logarithm_of_a_normalised_count_is_refused():
    with pytest.raises(FormulaError, match="sublinear_tf"):
        weights(SERVED, make_pipeline(HashingVectorizer(), TfidfTransformer(sublinear_tf=True)))
