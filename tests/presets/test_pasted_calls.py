"""Calls as people paste them, against the real libraries or what they recorded."""

from pathlib import Path

import pytest
from sklearn.feature_extraction.text import CountVectorizer

from tests.presets.live import call, generate
from tests.support import assert_weights_equal, load, rows_of, weights_of
from tfidf_explain.formula.values import stop_list
from tfidf_explain.presets.parsing import parse_formula

RECORDED = load(Path(__file__).with_name("stems-and-stages.json"))


@pytest.mark.parametrize("run", RECORDED["runs"], ids=lambda run: run["formula"])
def test_r_stemming_and_sparks_other_stages(run):
    assert_weights_equal(weights_of(RECORDED["documents"], run["formula"]), run["results"])


@pytest.mark.parametrize(
    "arguments", [{}, {"max_features": 7}, {"binary": True, "ngram_range": (1, 2), "min_df": 2}]
)
def test_count_vectorizer(arguments):
    documents, vectorizer = generate(1), CountVectorizer(**arguments)
    expected = rows_of(vectorizer, vectorizer.fit_transform(documents))
    assert_weights_equal(weights_of(documents, call("CountVectorizer", **arguments)), expected)


def test_elasticsearch_expands_a_named_list_among_words():
    words = parse_formula("elasticsearch(stopwords=['_english_', 'cat'])").stop_words
    assert set(words.terms) == {"cat", *stop_list("lucene").terms}
