"""Users' own code: generated plain-Python functions, and functions as sides."""

import random
import re

import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import tfidf_explain
from benchmarks import identify_rates
from benchmarks.homemade import Homemade
from tests.support import run_main
from tfidf_explain.testing import assert_same_weights

POOL = re.split(r"(?<=\.) ", (
    "The ferry leaves the harbour at dawn, and the ferry's crew loads mail, bread and more bread. "
    "A storm closed the harbour for 2 days, so the bakery ran out of flour and flour came by road. "
    "Coal prices rose again: the old crew blames the railway, the railway blames the storms. "
    "Gulls follow every ferry out to the rocks; gulls don't care about prices or mail or coal. "
    "The well-known baker buys 250 sacks of flour a year, and sells bread to the ferries. "
    "No bread, no mail and no coal reached the island in the worst of the winter storms. "
    "A railway would be faster than a ferry, but a railway needs a bridge over the water. "
    "Is the road to the mill open? It is, and the mill is grinding wheat for the bakery again. "
    "Bread, bread, bread: an island eats little else, and an island of gulls eats even less."
))  # fmt: skip
FEW = ["the cat sat", "the dog sat down", "a cat and a cat", "dogs bark"]
BY_HAND = Homemade("[a-z]+", "count/length", "ln(N/df)", "none")


@pytest.mark.parametrize("seed", range(6))
def test_the_probe_corpus_finds_a_function_that_predicts_other_text(seed):
    function, probe = Homemade.draw(random.Random(seed)), tfidf_explain.probe()
    result = tfidf_explain.identify(probe, matrix=function(probe))
    assert identify_rates.gives(result.matches[0].formula, POOL, function(POOL))


@pytest.mark.parametrize("seed", range(4))
def test_the_weighting_is_found_behind_tokens_that_no_formula_spells(seed):
    rng = random.Random(seed)
    tf, norm = rng.choice(["count", "1+ln", "sqrt"]), rng.choice(["none", "l2"])
    function = Homemade("first five letters", tf, "smooth+1", norm)
    result = tfidf_explain.identify(POOL, matrix=function(POOL))
    assert result.verdict == "none"
    assert identify_rates.gives(result.weighting, function.tokens(FEW), function(FEW))


@pytest.mark.parametrize("seed", range(4))
def test_one_wrong_cell_is_named_and_nothing_is_claimed(seed):
    rng = random.Random(seed)
    rows, doc = Homemade.draw(rng)(POOL), rng.randrange(len(POOL))
    term = rng.choice([term for term, weight in rows[doc].items() if weight])
    rows[doc][term] *= 1.07
    result = tfidf_explain.identify(POOL, matrix=rows)
    assert result.verdict == "none"
    assert f'"{term}" in document {doc + 1}' in result.findings[0]


def as_frame(documents):
    return pd.DataFrame(BY_HAND(documents)).fillna(0)


def with_terms(documents):
    vectorizer = TfidfVectorizer()
    return vectorizer.fit_transform(documents), vectorizer.get_feature_names_out()


@pytest.mark.parametrize("function", [BY_HAND, as_frame])
def test_a_function_shows_the_tokens_that_the_corpus_cannot(function):
    result = tfidf_explain.identify(FEW, matrix=function)
    assert identify_rates.gives(result.matches[0].formula, POOL, BY_HAND(POOL))


def test_a_function_is_a_side():
    assert_same_weights(FEW, with_terms, "sklearn")
    causes = tfidf_explain.diff(FEW, with_terms, "sklearn(norm=None)").causes
    assert [cause.parameter for cause in causes] == ["norm"]
    with pytest.raises(AssertionError, match="idf"):
        assert_same_weights(FEW, BY_HAND, "sklearn")


@pytest.mark.parametrize(
    ("function", "said"),
    [
        (lambda _: {}["x"], "KeyError"),
        (lambda _: 3, "no matrix"),
        (lambda d: BY_HAND(d)[1:], "3 rows"),
    ],
)
def test_a_function_that_gives_no_matrix_is_an_error(function, said):
    with pytest.raises(tfidf_explain.InputError, match=said):
        tfidf_explain.diff(FEW, function, "sklearn")


def test_the_command_prints_the_probe_corpus(capsys):
    code, printed, _ = run_main(capsys, "probe")
    assert (code, printed.splitlines()) == (0, tfidf_explain.probe())


def labelled(vectorizer, documents):
    rows = vectorizer.transform(documents).toarray()
    terms = vectorizer.get_feature_names_out()
    return [{t: float(w) for t, w in zip(terms, row, strict=True) if w} for row in rows]


def test_numbers_rounded_in_memory_are_as_exact_as_their_digits():
    rows = labelled(TfidfVectorizer(sublinear_tf=True).fit(POOL), POOL)
    rounded = [{term: round(weight, 3) for term, weight in row.items()} for row in rows]
    assert tfidf_explain.identify(POOL, matrix=rounded).departures == ("tf",)
    [side] = tfidf_explain.diff(POOL, rounded, "sklearn(sublinear_tf=True)").identified
    assert [slip.name for slip in side.match.slips] == ["rounding"]


def test_an_idf_from_other_documents_leaves_the_tf_known():
    documents = identify_rates.paragraphs("python")[:14]
    rows = labelled(TfidfVectorizer().fit(documents[:8]), documents)
    result = tfidf_explain.identify(documents, matrix=rows)
    assert (result.verdict, result.stages["tf"].name) == ("none", "count")
    assert "no function of df" in " ".join(result.findings)


def test_swapped_rows_are_not_blamed_on_the_tokenizer():
    first, second, *rest = labelled(TfidfVectorizer().fit(POOL), POOL)
    result = tfidf_explain.identify(POOL, matrix=[second, first, *rest])
    assert result.findings[-1].endswith("out of order: 1, 2.")


def test_a_librarys_own_arguments_spell_the_answer():
    vectorizer = TfidfVectorizer(token_pattern="[a-z]+", sublinear_tf=True).fit(POOL)
    found = tfidf_explain.identify(POOL, matrix=labelled(vectorizer, POOL)).matches[0].formula
    assert found.text.startswith("sklearn(")
    assert "sublinear_tf=True" in found.text
