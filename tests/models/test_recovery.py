"""N and df from a fitted model's idf."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from tests.support import zipf_documents
from tfidf_explain import custom, diff, explain, score
from tfidf_explain.api.inputs import evaluator_of
from tfidf_explain.models.idf_moves import idf_moves
from tfidf_explain.models.recovery import recover
from tfidf_explain.read.corpus.opening import open_corpus


@pytest.mark.parametrize("n_docs", [6, 11, 99, 1500])
@pytest.mark.parametrize(
    "settings",
    [{}, {"smooth_idf": False}, {"min_df": 2}, {"dtype": np.float32}, {"max_features": 30}],
    ids=str,
)
def test_the_training_statistics_are_recovered(n_docs, settings):
    train = zipf_documents(n_docs, seed=n_docs)
    model = TfidfVectorizer(**settings).fit(train)
    df = CountVectorizer(vocabulary=model.vocabulary_, binary=True).transform(train).sum(axis=0)
    idf = custom(model).idf
    if idf.n_docs is None:  # too few values to go by
        assert len(set(model.idf_)) < (8 if "max_features" in settings else 2)
    else:
        assert (idf.n_docs, idf.df.tolist()) == (n_docs, np.ravel(df).tolist())


def test_an_idf_that_came_from_no_counts_gives_none():
    rng = np.random.default_rng(0)
    for size in (1, 2, 5, 50):
        for dtype in (np.float32, np.float64):
            assert recover(rng.uniform(1, 8, size).astype(dtype), True, 1) is None


def test_the_terms_whose_idf_moved_most_come_with_their_numbers():
    train = ["the cat", "the dog", "the bird", "the fish dog"]
    served = ["the cat", "the cat dog", "the cat"]
    old, new = TfidfVectorizer().fit(train), TfidfVectorizer().fit(served)
    cat, dog = idf_moves(evaluator_of(open_corpus(served)), custom(old), custom("sklearn"))
    assert (cat.term, cat.df, cat.n_docs, dog.df) == ("cat", (1, 3), (4, 3), (2, 1))
    assert cat.idf == pytest.approx([each.idf_[each.vocabulary_["cat"]] for each in (old, new)])
    assert "1.916291 (df 1 of 4)" in str(diff(served, old, new))  # ln(5 / 2) + 1
    [worked] = explain(served, "dog", formulas=old).cells[0].derivations
    assert (worked.df, worked.n_docs, worked.df_documents) == (2, 4, ())
    assert {each.name: each.value for each in worked.stages["idf"].operands} == {"N": 4, "df": 2}
    assert score(served, "dog", formulas=old).rankings[0].hits[0].terms[0].df == 2
