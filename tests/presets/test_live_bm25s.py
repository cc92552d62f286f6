import itertools

import bm25s
import pytest
from bm25s.tokenization import _infer_stopwords

from tests.presets.live import assert_cell, call, generate, scores_of, split
from tests.support import assert_weights_equal, weights_of
from tfidf_explain.presets.bm25s import LANGUAGES
from tfidf_explain.presets.parsing import parse_formula

METHODS = ["lucene", "robertson", "atire", "bm25l", "bm25+"]


def tokenize(documents, **arguments):
    return bm25s.tokenize(documents, return_ids=False, show_progress=False, **arguments)


def scorer(tokens, **arguments):
    model = bm25s.BM25(**arguments)
    model.index(tokens, show_progress=False)
    return model.get_scores


def assert_same(documents, tokens, formula, **arguments):
    expected = scores_of(tokens, scorer(tokens, **arguments))
    rtol = 1e-9 if arguments.get("dtype") == "float64" else 1e-6
    assert_weights_equal(weights_of(documents, formula), expected, rtol)


@pytest.mark.parametrize(
    ("method", "idf_method"), list(itertools.product(METHODS, [None, *METHODS]))
)
def test_methods(method, idf_method):
    documents = generate(f"{method}{idf_method}")
    for more in ({}, {"k1": 0.8, "b": 1, "delta": 1.3, "dtype": "float64"}):
        arguments = {"method": method, "idf_method": idf_method, **more}
        assert_same(documents, tokenize(documents), call("bm25s", **arguments), **arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        *({"stopwords": each} for each in (None, False, True, "de", "english_plus", ["mill"], [])),
        {"lower": False},
        {"token_pattern": r"\S+", "stopwords": "zh"},
        {"token_pattern": r"(\w)\w*"},
    ],
    ids=str,
)
def test_tokenize(arguments):
    documents = generate(str(arguments))
    assert_same(documents, tokenize(documents, **arguments), call("bm25s", **arguments))


def test_token_lists_keep_their_stop_words():
    tokens = [*split(generate(1)), ["the", "The", "a"]]
    assert_same(tokens, tokens, "bm25s")


@pytest.mark.parametrize("method", METHODS)
def test_float32_where_df_is_near_a_large_n_or_half_of_it(method):
    documents = ["all most half half", "all most"] * 2500 + ["all half"]
    formula = call("bm25s", method=method, stopwords=None)
    assert_same(documents, split(documents), formula, method=method)


@pytest.mark.parametrize("arguments", [{}, {"b": 1, "delta": 0.9}], ids=str)
@pytest.mark.parametrize("method", ["lucene", "bm25l", "bm25+"])
def test_absent_terms(method, arguments):
    documents = ["mill mill river", "river stone", "", "boat"]
    scores = scorer(tokenize(documents), method=method, **arguments)(["mill"])
    for doc in (2, 3):
        formula = call("bm25s", method=method, **arguments)
        assert_cell(documents, formula, "mill", doc, scores[doc - 1], rtol=1e-6)


@pytest.mark.parametrize("name", [*LANGUAGES, *LANGUAGES.values()])
def test_stop_lists(name):
    ours = parse_formula(call("bm25s", stopwords=name)).stop_words
    assert set(ours.terms) == set(_infer_stopwords(name))
