"""Live objects of gensim, rank_bm25 and bm25s."""

import bm25s
import numpy as np
import pytest
import rank_bm25
import Stemmer
from gensim.corpora import Dictionary
from gensim.models import OkapiBM25Model, TfidfModel

from tests.support import assert_weights_equal, zipf_documents
from tfidf_explain import FormulaError, check, custom, diff, explain, score, weights
from tfidf_explain.api.inputs import is_formula

TRAIN = [text.split() for text in zipf_documents(15, n_words=30)]
SERVED = [text.split() for text in zipf_documents(6, seed=1, n_words=40)]
TEXTS = ["The cats sat on the mat.", "A dog chased the cat", "", "Dogs are running, and running"]


def scores_of(result):
    return [hit.score for hit in sorted(result.rankings[0].hits, key=lambda hit: hit.doc)]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"normalize": False},
        {"smartirs": "Ltu"},
        {"smartirs": "apb", "slope": 0.5},
        {"smartirs": "lnc"},
        {"pivot": 3, "slope": 0.4},
        {"wlocal": np.log1p, "wglobal": lambda df, n: 1 + n / df**0.5},
    ],
    ids=lambda settings: ",".join(settings),
)
def test_a_gensim_model_weighs_new_documents_with_its_own_statistics(settings):
    words = Dictionary(TRAIN)
    words.filter_extremes(no_below=2, no_above=0.9)
    model = TfidfModel(dictionary=words, **settings)
    served = [each for each in SERVED if words.doc2bow(each)]
    own = [{words[n]: weight for n, weight in model[words.doc2bow(each)]} for each in served]
    for formula in (model, (model, words), [words, model]):
        assert_weights_equal(weights(served, formula).documents, own)
        assert [each.agrees for each in explain(served, formulas=formula).verifications] == [True]


def test_what_gensim_was_fitted_on_is_the_cause():
    words = Dictionary(TRAIN)
    model = TfidfModel([words.doc2bow(each) for each in TRAIN])
    assert diff(TRAIN, (model, words), "gensim").equal
    [cause] = diff(SERVED, (model, words), "gensim").causes
    assert (cause.parameter, cause.before) == ("fit", "<15 documents>")
    query, served = (dict(model[words.doc2bow(each)]) for each in (TRAIN[0], SERVED[0]))
    cosine = sum(weight * served.get(term, 0) for term, weight in query.items())
    assert scores_of(score(SERVED, TRAIN[0], 1, (model, words))) == pytest.approx([cosine])
    model.idfs[words.token2id["the"]] = 9
    assert check(TRAIN, (model, words)).findings[0].rule == "model-fault"


def test_gensims_output_is_still_a_matrix():
    words = Dictionary(TRAIN)
    model = TfidfModel(dictionary=words)
    assert not is_formula(model[[words.doc2bow(each) for each in TRAIN]])


def test_a_dictionary_that_was_filtered_too_late_is_named():
    words = Dictionary(TRAIN)
    model = TfidfModel([words.doc2bow(each) for each in TRAIN])
    words.filter_extremes(no_below=2)
    assert "renumbered" in weights(TRAIN, (model, words)).notes[-1]


@pytest.mark.parametrize("kind", [rank_bm25.BM25Okapi, rank_bm25.BM25L, rank_bm25.BM25Plus])
@pytest.mark.parametrize("cut", [str.split, lambda text: text.lower().split()])
def test_a_rank_bm25_index_gives_its_own_scores(kind, cut):
    tokens = list(map(cut, TEXTS))
    index, query = kind(tokens, k1=1.1, b=0.6), ["the", "running", "running", "zebra"]
    for result in (
        score(tokens, query, range(1, 5), index),
        score(TEXTS, " ".join(query), range(1, 5), index),
    ):
        assert scores_of(result) == pytest.approx(index.get_scores(query))
        assert [each.agrees for each in result.verifications] == [True]


def test_a_rank_bm25_index_keeps_its_statistics_for_other_documents():
    index = rank_bm25.BM25Okapi(TRAIN)
    own = [{term: index.get_scores([term])[n] for term in each} for n, each in enumerate(TRAIN[:3])]
    assert_weights_equal(weights(TRAIN[:3], index).documents, own)
    assert [cause.parameter for cause in diff(TRAIN[:3], index, "rank_bm25").causes] == ["fit"]
    with pytest.raises(FormulaError, match="must be what was indexed"):
        weights(TRAIN[::-1], index)


def indexed(tokens, **settings):
    index = bm25s.BM25(**settings)
    index.index(tokens, show_progress=False)
    return index


@pytest.mark.parametrize("method", ["lucene", "robertson", "atire", "bm25l", "bm25+"])
@pytest.mark.parametrize("stopwords", ["en", None, ["cat"]])
def test_a_bm25s_index_gives_its_own_scores(method, stopwords):
    tokens = bm25s.tokenize(TEXTS, stopwords=stopwords, show_progress=False)
    index = indexed(tokens, method=method, k1=1.1)
    result = score(TEXTS, "running dog", range(1, 5), index)
    assert scores_of(result) == pytest.approx(index.get_scores(["running", "dog"]), rel=1e-5)
    assert [each.agrees for each in result.verifications] == [True]


def test_an_index_of_stems_is_not_taken_for_one_of_words_and_its_hint_works():
    stemmer = Stemmer.Stemmer("english")
    index = indexed(bm25s.tokenize(TEXTS, stemmer=stemmer, show_progress=False))
    with pytest.raises(FormulaError, match=r"custom\(index, stem='snowball'\)"):
        weights(TEXTS, index)
    result = score(TEXTS, "runs", range(1, 5), custom(index, stem="snowball"))
    assert scores_of(result) == pytest.approx(index.get_scores(["run"]))
    assert [each.agrees for each in result.verifications] == [True]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: TfidfModel([[(0, 1)], [(1, 1)]]), r"\(model, dictionary\)"),
        (TfidfModel, "no documents"),
        (lambda: Dictionary(TRAIN), "not Dictionary"),
        (lambda: OkapiBM25Model(dictionary=Dictionary(TRAIN)), "gensim_bm25"),
        (lambda: TfidfModel(dictionary=Dictionary(TRAIN), wlocal=np.cbrt), "wlocal"),
        (lambda: rank_bm25.BM25Okapi([[1, 2], [3]]), "not all text"),
        (bm25s.BM25, "with documents in it"),
        (lambda: indexed(TRAIN), "holds 15 documents, and the corpus 6"),
    ],
)
def test_what_is_not_modelled_is_named(make, message):
    with pytest.raises(FormulaError, match=message):
        weights(SERVED, make())
