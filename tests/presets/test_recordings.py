"""Every recorded run of a real system, reproduced from its formula text."""

from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from tests.presets.live import assert_cell
from tests.support import DATA, assert_weights_equal, corpus, load, recordings, weights_of
from tfidf_explain.errors import FormulaError
from tfidf_explain.presets.parsing import parse_formula

POOL = "[UNK]"
RECORDINGS = {name: each for name, each in recordings().items() if each.get("formula")}
MORE = {path.stem: load(path) for path in sorted((DATA / "more_recordings/python").glob("*.json"))}


def installed_sklearn(documents, settings):
    vectorizer = TfidfVectorizer(**settings)
    rows = vectorizer.fit_transform(documents).toarray()
    return [dict(zip(vectorizer.get_feature_names_out(), row, strict=True)) for row in rows]


def assert_reproduces(recording, documents, expected):
    formula = recording["formula"]
    fit = documents[: recording["fit_documents"]] if "fit_documents" in recording else None
    if "error" in expected:
        with pytest.raises(FormulaError):
            weights_of(documents, formula, fit)
        return
    parsed, actual = parse_formula(formula), weights_of(documents, formula, fit)
    rtol = 1e-6 if recording["precision"] == "float32" else 1e-9
    expected = [dict(row) for row in expected]
    unlisted = [
        (term, doc, theirs.pop(term))
        for doc, (ours, theirs) in enumerate(zip(actual, expected, strict=True), 1)
        for term in sorted(theirs.keys() - ours.keys())
        if term == POOL or parsed.absent_terms == "scored"
    ]
    assert_weights_equal(actual, expected, rtol)
    # Each is an explanation of its own, so only a spread of them.
    for term, doc, weight in unlisted[:: max(len(unlisted) // 5, 1)]:
        explained = parsed.custom(fit=[fit]) if fit else formula
        assert_cell(documents, explained, term, doc, weight, rtol)


def test_none_is_missing():
    assert len(RECORDINGS) == 176


@pytest.mark.parametrize("name", RECORDINGS)
def test_recording(name):
    recording = RECORDINGS[name]
    for corpus_name, expected in recording["results"].items():
        documents = corpus(corpus_name)
        if corpus_name in recording.get("tied", ()):
            expected = installed_sklearn(documents, recording["settings"])
        assert_reproduces(recording, documents, expected)


@pytest.mark.parametrize("name", MORE)
def test_recording_with_its_own_documents(name):
    recording = MORE[name]
    for corpus_name, expected in recording["results"].items():
        assert_reproduces(recording, recording["documents"][corpus_name], expected)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("dl-linear", "dl_type='linear'"),
        ("idf-smooth-dl-linear", "idf_type='smooth', dl_type='linear'"),
        ("idf-smooth-dl-log", "idf_type='smooth', dl_type='log'"),
        ("idf-smooth-dl-sqrt", "idf_type='smooth', dl_type='sqrt'"),
        ("tf-bm25-idf-bm25-dl-linear", "tf_type='bm25', idf_type='bm25', dl_type='linear'"),
        ("tf-sqrt-idf-smooth", "tf_type='sqrt', idf_type='smooth'"),
    ],
)
def test_rare_textacy_modes_that_are_modelled_too(name, arguments):
    recording = load(DATA / "recordings" / f"textacy--{name}.json")
    recording["formula"] = f"textacy({arguments})"
    for corpus_name, expected in recording["results"].items():
        assert_reproduces(recording, corpus(corpus_name), expected)


def test_textacy_breaks_ties_with_numpy_over_terms_as_first_seen():
    """Which terms survive depends on the processor, so no recording can stand in for this."""
    documents = corpus("messy")
    totals = Counter(" ".join(documents).split())
    terms, ranking = list(totals), np.argsort(-np.array(list(totals.values()), np.int64))
    for limit in range(1, len(terms), max(len(terms) // 10, 1)):
        kept = set().union(*weights_of(documents, f"textacy(max_n_terms={limit})"))
        assert kept == {terms[i] for i in ranking[:limit]}
