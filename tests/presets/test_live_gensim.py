import itertools
import random

import pytest
from gensim.corpora import Dictionary
from gensim.models import AtireBM25Model, LuceneBM25Model, OkapiBM25Model, TfidfModel
from gensim.utils import simple_preprocess

from tests.presets.live import call, generate, split
from tests.support import assert_weights_equal, weights_of

pytestmark = pytest.mark.filterwarnings(
    "ignore::RuntimeWarning"
)  # gensim's, on log(0) and the like
LETTERS = list(map("".join, itertools.product("ntladbL", "nxftp", "nxcub")))


def run(model_class, tokens, fit=None, built_from="dictionary", limits=None, **arguments):
    dictionary = Dictionary(fit or tokens)
    if limits:
        dictionary.filter_extremes(**limits)
    sources = {"dictionary": dictionary, "corpus": list(map(dictionary.doc2bow, fit or tokens))}
    model = model_class(**{built_from: sources[built_from]}, **arguments)
    return [{dictionary[i]: w for i, w in model[dictionary.doc2bow(each)]} for each in tokens]


@pytest.mark.parametrize("letters", LETTERS)
def test_every_smart_triple(letters):
    rng = random.Random(letters)
    documents = generate(letters, empty=letters[0] != "a")
    pivoting = rng.choice([{"slope": 0.7}, {"pivot": rng.uniform(1, 30), "slope": rng.random()}])
    for arguments, fit in [({}, None), (pivoting, rng.choice([None, generate(rng.random())]))]:
        expected = run(
            TfidfModel, split(documents), fit and split(fit), smartirs=letters, **arguments
        )
        actual = weights_of(documents, call("gensim", smartirs=letters, **arguments), fit)
        assert_weights_equal(actual, expected)


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"normalize": False},
        {"pivot": 4},
        {"pivot": 0, "slope": 1},
        {"slope": 0.9},
        {"smartirs": "lfc", "normalize": False},
        {"smartirs": "Ltu", "built_from": "corpus"},
        {"normalize": True, "smartirs": None, "pivot": None, "slope": 0.25, "id2word": None},
    ],
    ids=str,
)
def test_other_arguments_on_token_lists(arguments):
    tokens = [*split(generate(str(arguments))), ["New York", "", "New York"]]
    expected = run(TfidfModel, tokens, **arguments)
    assert_weights_equal(weights_of(tokens, call("TfidfModel", **arguments)), expected)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"deacc": True},
        {"min_len": 1, "max_len": 4},
        {"deacc": True, "min_len": 0, "max_len": 99},
    ],
    ids=str,
)
def test_simple_preprocess(arguments, seed):
    documents = generate(seed)
    expected = run(TfidfModel, [simple_preprocess(each, **arguments) for each in documents])
    formula = call("gensim", tokenizer="simple_preprocess", **arguments)
    assert_weights_equal(weights_of(documents, formula), expected)


def test_our_parameters_stand_for_the_callers_own_tokenizing():
    documents = generate(7)
    expected = run(TfidfModel, [each.lower().split() for each in documents])
    assert_weights_equal(weights_of(documents, "gensim(lowercase=True)"), expected)


@pytest.mark.parametrize("fit", [None, generate("fit")], ids=["own", "other"])
@pytest.mark.parametrize("built_from", ["dictionary", "corpus"])
@pytest.mark.parametrize(
    ("model", "model_class", "arguments"),
    [
        ("okapi", OkapiBM25Model, {}),
        ("okapi", OkapiBM25Model, {"k1": 0.9, "b": 1, "epsilon": 0.6}),
        ("lucene", LuceneBM25Model, {"k1": 2, "b": 0.3}),
        ("atire", AtireBM25Model, {"b": 0}),
    ],
)
def test_bm25(model, model_class, arguments, built_from, fit):
    documents = generate(f"{model}{arguments}{built_from}")
    expected = run(model_class, split(documents), fit and split(fit), built_from, **arguments)
    formula = call("gensim_bm25", model=model, built_from=built_from, **arguments)
    assert_weights_equal(weights_of(documents, formula, fit), expected)


@pytest.mark.parametrize("built_from", ["dictionary", "corpus"])
@pytest.mark.parametrize(
    "limits",
    [
        {"no_below": 2},
        *({"no_below": 1, "no_above": 1, "keep_n": n} for n in (5, 13, 20, 26)),
        {"no_below": 1, "keep_n": 17, "keep_tokens": ["x", "common"]},
        {"no_below": 1, "no_above": 1},
        {"no_below": 0, "no_above": 0.3, "keep_n": None},
        {"no_below": 2, "no_above": 0.6, "keep_tokens": ["common", "absent", "x"]},
        {"no_below": 2, "keep_n": 1, "keep_tokens": ["common"]},
    ],
    ids=str,
)
def test_filter_extremes(limits, built_from):
    documents = generate(str(limits))
    for name, model, arguments in [
        ("gensim", TfidfModel, {"smartirs": "nfu"}),
        ("gensim_bm25", OkapiBM25Model, {}),
    ]:
        expected = run(model, split(documents), None, built_from, limits, **arguments)
        formula = call(name, built_from=built_from, **limits, **arguments)
        assert_weights_equal(weights_of(documents, formula), expected)


def test_our_df_limits_leave_the_pivot_alone_too():
    documents, limits = generate(3), {"no_below": 2, "no_above": 1}
    expected = run(TfidfModel, split(documents), limits=limits, smartirs="nfu")
    assert_weights_equal(weights_of(documents, "gensim(smartirs='nfu', min_df=2)"), expected)
