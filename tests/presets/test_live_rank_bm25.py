import pytest
from rank_bm25 import BM25L, BM25Okapi, BM25Plus

from tests.presets.live import assert_cell, call, generate, scores_of, split
from tests.support import assert_weights_equal, weights_of

CLASSES = {"okapi": BM25Okapi, "l": BM25L, "plus": BM25Plus}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("variant", "arguments"),
    [
        *((variant, {}) for variant in CLASSES),
        ("okapi", {"k1": 0.4, "b": 0.9, "epsilon": 1.5, "tokenizer": None}),
        ("l", {"k1": 2, "b": 0, "delta": 0.2}),
        ("plus", {"k1": 1.2, "b": 0.3, "delta": 0.5}),
    ],
    ids=str,
)
def test_scores(variant, arguments, seed):
    documents = generate(seed, empty=seed > 0)
    tokens, formula = split(documents), call("rank_bm25", variant=variant, **arguments)
    expected = scores_of(tokens, CLASSES[variant](tokens, **arguments).get_scores)
    assert_weights_equal(weights_of(tokens if seed == 2 else documents, formula), expected)


def test_a_floor_that_is_itself_negative():
    tokens = [["a", "b", "a"], ["a", "b"], ["a", "b", "c"], ["a", "c"]]
    expected = scores_of(tokens, BM25Okapi(tokens).get_scores)
    assert expected[0]["a"] < 0
    assert_weights_equal(weights_of(tokens, "rank_bm25"), expected)


@pytest.mark.parametrize("variant", CLASSES)
def test_absent_terms(variant):
    documents = ["mill mill river", "river stone", "", "boat"]
    scores = CLASSES[variant](split(documents)).get_scores(["mill"])
    for doc in (2, 3):
        assert_cell(documents, call("rank_bm25", variant=variant), "mill", doc, scores[doc - 1])
