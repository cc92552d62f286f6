"""The worked tables, keywords and two terms in one document, against scikit-learn or by hand."""

import csv
import io
import json
import math

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from tests.support import SAMPLES, corpus, run_main, zipf_documents
from tfidf_explain import InputError, explain, weights
from tfidf_explain.presets import all_presets

PETS = SAMPLES / "pets.txt"
MESSY = corpus("messy")


def flowing(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize("docs", [None, [6, 1]])
def test_each_table_is_scikit_learns(docs):
    steps = weights(MESSY, "sklearn(sublinear_tf=True)", steps=True, docs=docs).to_dict()["steps"]
    rows = np.array(docs or range(1, len(MESSY) + 1)) - 1
    counts = CountVectorizer().fit_transform(MESSY).toarray()
    held = np.flatnonzero(counts[rows].any(axis=0))

    def real(**settings):
        matrix = TfidfVectorizer(sublinear_tf=True, **settings).fit_transform(MESSY).toarray()
        return matrix[rows][:, held].T

    def table(key):
        return np.array([row[key] for row in steps["terms"]])

    assert list(table("term")) == list(CountVectorizer().fit(MESSY).get_feature_names_out()[held])
    assert (table("counts") == counts[rows][:, held].T).all()
    assert (table("df") == (counts > 0).sum(axis=0)[held]).all()
    assert table("idf")[:, 0] == pytest.approx(TfidfVectorizer().fit(MESSY).idf_[held])
    assert table("tf") == pytest.approx(real(use_idf=False, norm=None))
    assert table("raw") == pytest.approx(real(norm=None))
    assert table("weights") == pytest.approx(real())
    norms = [each["norm"]["value"] if each["norm"] else 0 for each in steps["documents"]]
    assert norms == pytest.approx(np.linalg.norm(real(norm=None), axis=0))


@pytest.mark.parametrize(
    "formula",
    [*all_presets(), "textbook(idf='log(doc_max_df / df)', norm='l1')", "sklearn(use_idf=False)"],
)
def test_the_last_table_is_the_matrix(formula):
    result = weights(zipf_documents(7, n_words=20), formula, steps=True)
    for place, row in enumerate(result.documents):
        shown = {
            each.term: each.weights[place] for each in result.steps.terms if each.counts[place]
        }
        assert shown == pytest.approx(row)
    assert "Weights" in str(result)


def test_a_fitted_models_df_is_recovered():
    result = weights(MESSY, TfidfVectorizer().fit(MESSY[:4]), steps=True)
    analyzer = TfidfVectorizer().build_analyzer()
    dfs = {each.term: each.df for each in result.steps.terms}
    assert dfs == {term: sum(term in analyzer(text) for text in MESSY[:4]) for term in dfs}
    assert set(dfs.values()) == {1, 2}


def test_a_large_corpus_is_cut_and_says_so():
    documents = [" ".join(zipf_documents(20, seed)) for seed in range(40)]
    result = weights(documents, steps=True)
    assert (len(result.steps.documents), len(result.steps.terms)) == (5, 30)
    assert "the first 5 of 40 documents" in flowing(result)
    assert f"30 heaviest of the {len(set().union(*result.documents[:5]))} terms" in flowing(result)


def test_documents_without_terms():
    result = weights(["a", "cat"], steps=True, top=2, docs=1)
    assert "no terms in document 1" in flowing(result)


def test_the_keywords_of_the_corpus_are_by_sum():
    documents = zipf_documents(200)
    matrix = (vectorizer := TfidfVectorizer()).fit_transform(documents).toarray()
    best = np.argsort(-matrix.sum(axis=0))[:5]
    result = weights(documents, top=5)
    found = result.to_dict()["keywords"]["terms"]
    assert [each["term"] for each in found] == list(vectorizer.get_feature_names_out()[best])
    assert [each["mean"] for each in found] == pytest.approx(matrix.mean(axis=0)[best])
    assert [each["documents"] for each in found] == list((matrix > 0).sum(axis=0)[best])
    assert "by the sum of each term's weights" in flowing(result)


def test_the_keywords_of_a_document_own_up_to_ties():
    result = weights(PETS, "textbook", docs=1, top=2)
    [keywords] = result.keywords.documents
    once = math.log10(2) * math.log10(4)
    assert keywords.weights == pytest.approx({"mat": once, "on": once})
    assert "ties with 1 more term" in flowing(result)


def test_the_heaviest_weight_of_sqlite_is_its_lowest():
    assert list(weights(PETS, "sqlite_fts5", docs=4, top=1).keywords.documents[0].weights) == [
        "slept"
    ]


def test_documents_keep_their_numbers_in_every_format(capsys):
    def printed(*flags):
        return run_main(capsys, "weights", PETS, "--doc", "4", "--doc", "2", *flags)[1]

    for flags in ([], ["--top", "1"]):
        rows = list(csv.reader(io.StringIO(printed("--format", "csv", *flags))))[1:]
        assert list(dict.fromkeys(row[0] for row in rows)) == ["4", "2"]
    assert [row[1] for row in rows] == ["slept", "the"]  # 2 × 1 is more than 1 × 1.916
    document = json.loads(printed("--format", "json"))
    assert (document["docs"], set(document["documents"][0])) == ([4, 2], {"the", "dog", "slept"})


@pytest.mark.parametrize(
    "flags",
    [
        ["--doc", "9"],
        ["--doc", "0"],
        ["--top", "0"],
        ["--steps", "--format", "csv"],
        ["--top", "1", "--format", "npz"],
    ],
)
def test_what_cannot_be_shown_is_refused(flags, capsys):
    code, printed, complaint = run_main(capsys, "weights", PETS, *flags)
    assert (code, printed) == (2, "") and complaint


def test_top_is_a_whole_number():
    with pytest.raises(InputError, match="top="):
        weights(PETS, top=1.5)


def test_two_terms_differ_by_a_factor_of_tf_and_one_of_idf():
    result = explain(PETS, ["cat", "the"], 1, "sklearn")
    [pair] = result.to_dict()["two_terms"]
    idf = 1 / (math.log(5 / 3) + 1)
    assert pair["terms"] == ["the", "cat"]
    assert [each["value"] for each in pair["ratio"]["operands"]] == pytest.approx([2, idf])
    assert flowing(result).startswith(
        'In document 1 under sklearn, "the" weighs 1.324 times as much as "cat"'
    )


@pytest.mark.parametrize(
    ("terms", "formula", "claim"),
    [
        (
            ["the", "cat"],
            "textbook",
            '"cat" outweighs "the": "the" weighs 0 because it is in every',
        ),
        (["sat", "mat"], "sklearn", '"sat" and "mat" weigh the same'),
        (["the", "mat"], "textbook(idf='log(N/(df+1))')", '"the" has an idf of -0.096910'),
    ],
)
def test_two_terms_without_a_ratio(terms, formula, claim):
    assert claim in flowing(explain(PETS, terms, 1, formula))


def test_two_terms_need_one_document():
    assert explain(PETS, ["cat", "the"], [1, 2]).two_terms == ()
