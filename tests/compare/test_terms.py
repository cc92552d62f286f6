"""`diff` term by term."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from tests.support import SAMPLES, zipf_documents
from tfidf_explain import diff

DOCUMENTS = zipf_documents(300)


def frame(**settings):
    matrix = (vectorizer := TfidfVectorizer(**settings)).fit_transform(DOCUMENTS)
    return pd.DataFrame(matrix.toarray(), columns=vectorizer.get_feature_names_out())


@pytest.mark.parametrize("as_matrix", [False, True])
def test_a_chosen_word_has_both_sides_weights(as_matrix):
    a, b = frame(), frame(sublinear_tf=True)
    other = b if as_matrix else "sklearn(sublinear_tf=True)"
    [found] = diff(DOCUMENTS, "sklearn", other, terms="The").terms
    gaps = (a["the"] - b["the"]).abs()
    assert (found.documents, found.documents_differing) == (
        (a["the"] > 0).sum(),
        (gaps > 1e-9).sum(),
    )
    assert [cell.gap for cell in found.cells[:20]] == pytest.approx(sorted(gaps)[::-1][:20])
    for cell in found.cells:
        assert (cell.a, cell.b) == pytest.approx((a["the"][cell.doc - 1], b["the"][cell.doc - 1]))
    assert found.causes == (() if as_matrix else ("tf",))


def test_each_side_looks_a_word_up_as_it_spells_it():
    result = diff(
        ["Café au lait", "thé"], "sklearn", "sklearn(strip_accents='ascii')", terms="Café"
    )
    [found] = result.terms
    assert (found.a.column, found.b.column, found.documents_differing) == ("café", "cafe", 0)


def test_a_word_that_is_dropped_or_unknown():
    result = diff(
        SAMPLES / "pets.txt", "sklearn", "sklearn(stop_words='english')", terms=["the", "dgo"]
    )
    dropped, unknown = result.terms
    assert (dropped.b.documents, dropped.b.absence.parameter) == (0, "stop_words")
    assert (unknown.documents, unknown.suggestions) == (0, ("dog",))


def test_every_term_has_a_line_at_its_largest_gap():
    gaps = (frame() - frame(norm="l1")).abs()
    lines = diff(DOCUMENTS, "sklearn", "sklearn(norm='l1')").by_term.terms
    assert {each.term: each.gap for each in lines} == pytest.approx(gaps.max().to_dict())
    assert all(np.diff([each.gap for each in lines]) <= 0)
    assert all(gaps[each.term][each.doc - 1] == pytest.approx(each.gap) for each in lines)


def test_the_largest_cause_is_the_one_that_moves_the_weights_furthest():
    for boost, largest in ((100, "boost"), (1.001, "tf")):
        other = f"textbook(tf='count', boost={boost})"
        assert diff(DOCUMENTS, "textbook", other).largest_cause == largest
