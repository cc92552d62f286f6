"""Puzzles of the kinds that people report, each with its true causes."""

import math

import pytest

from tests.support import DATA, SAMPLES, VIETNAMESE, assert_weights_equal, load
from tfidf_explain import custom, identify, read_counts, weights

SPLIT = "sklearn(tokenizer=str.split, token_pattern=None)"
EXACT_LUCENE = "custom(lucene_classic, stored_length='exact', dtype='float64')"

# What it was compared with, the parameters that the case's own causes name, and the slips.
TRUTH = {
    "df-as-total-count": ("sklearn(norm=None)", {"idf"}, ["df-as-total-count"]),
    "english-stop-list": ("sklearn", {"stop_words"}, []),
    "float32-last-digits": ("sklearn", {"dtype"}, ["float32"]),
    "gensim-default": ("sklearn", {"idf", "idf_offset"}, []),
    "hindi-vowel-signs": (SPLIT, {"token_pattern"}, []),
    "lucene-length-in-one-byte": (EXACT_LUCENE, {"stored_length"}, []),
    "max-df-integer-one": ("sklearn", {"max_df"}, []),
    "missing-brackets": ("sklearn(norm=None)", {"idf"}, ["missing-brackets"]),
    "old-pickle-loses-idf": ("sklearn", {"idf"}, ["no-idf"]),
    "one-letter-words": ("sklearn", {"token_pattern"}, []),
    "onnx-sublinear-tf": ("sklearn(sublinear_tf=True)", {"tf"}, []),
    "refit-on-new-documents": ("sklearn", {"fit"}, []),
    "spark-idf": ("sklearn", {"idf_offset", "norm"}, []),
    "textbook-by-hand": ("sklearn", {"tf", "log_base", "idf", "idf_offset", "norm"}, []),
    "vocabulary-as-column-labels": ("sklearn", set(), ["column-labels"]),
}


def test_every_case_is_listed():
    assert set(TRUTH) == {path.stem for path in (DATA / "cases").glob("*.json")}


@pytest.mark.parametrize("name", TRUTH)
def test_a_case_gets_its_true_causes(name):
    case, (compared_with, causes, slips) = load(DATA / "cases" / f"{name}.json"), TRUTH[name]
    saw = [f"{o['term']}@{o['doc']}={o['value']}" for o in case["observed"]]
    fit = case.get("fit_corpus")
    expected = custom(compared_with, fit=fit) if fit else compared_with
    result = identify(case["corpus"], saw, fit=fit, formula=expected)
    assert result.verdict == "exact"
    assert set(result.departures) == causes
    assert [slip.name for slip in result.matches[0].slips] == slips
    assert all(slip.advice for slip in result.matches[0].slips)


def test_three_rounded_values_give_sklearn():
    result = identify(VIETNAMESE, ["là@1=0.299", "chị@3=0,483", "KHÔNG@5=0.755"])
    assert (result.verdict, result.matches[0].formula.text) == ("exact", "sklearn")
    assert result.walk is None and not result.thin_evidence


def test_a_hand_calculation_gives_the_textbook_approximately():
    result = identify(VIETNAMESE, ["là@1=0", "chị@3=0.211", "không@5=0.190"])
    best = result.matches[0]
    assert (result.verdict, best.formula.text) == ("approximate", "textbook")
    assert [slip.name for slip in best.slips] == ["rounding"]
    assert best.max_error == pytest.approx(0.211 - math.log10(2) * math.log10(5))
    steps = [(cause.parameter, round(cause.weight, 6)) for cause in result.walk.causes]
    assert steps[0] == ("tf", 0.79588) and steps[-1] == ("norm", 0.755222)
    last = result.walk.causes[-1].formula.text
    assert_weights_equal(weights(VIETNAMESE, last).documents, weights(VIETNAMESE).documents)


def test_a_books_table_of_counts_and_its_printed_weights():
    table = read_counts(SAMPLES / "shakespeare.csv", n_docs=37)
    saw = ["battle@1=0.074", "battle@4=0.28", "fool@3=0.0036", "wit@1=0.049", "good@2=0"]
    result = identify(table, saw)
    assert (result.verdict, result.matches[0].formula.text) == ("exact", "textbook")
