"""Whole matrices compared, against brute force and against the recordings."""

import math
from functools import cache

import numpy as np
import pytest

from tests.support import assert_weights_equal, corpus, recordings, weights_of, zipf_documents
from tfidf_explain import InputError, diff
from tfidf_explain.api.inputs import evaluator_of
from tfidf_explain.compare import matrix_walk
from tfidf_explain.compare.proof import Proof
from tfidf_explain.presets import all_presets
from tfidf_explain.presets.parsing import parse_formula
from tfidf_explain.read.corpus.opening import open_corpus
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.sample import Sample

MESSY = corpus("messy")
DOCUMENTS = zipf_documents(50)
RECORDED = {
    each["formula"]: each["results"]["messy"]
    for each in recordings().values()
    if each.get("formula") in all_presets() and "fit_documents" not in each
}


def dense(a, b):
    terms = sorted({term for row in (*a, *b) for term in row})
    return [np.array([[row.get(term, 0) for term in terms] for row in side]) for side in (a, b)]


def best(values):
    return set(np.flatnonzero(values >= values.max() * (1 - 1e-6)))


def nearest(matrix):
    unit = matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-300)
    cosines = unit @ unit.T
    np.fill_diagonal(cosines, 0)
    return [best(row) if row.max() > 1e-12 else {None} for row in cosines]


@pytest.mark.parametrize(
    ("a", "b", "rtol", "atol"),
    [
        ("textbook", "sklearn", 1e-9, 1e-12),
        ("gensim", "lucene_bm25", 1e-9, 1e-12),
        ("sklearn", "sklearn(smooth_idf=False)", 0.02, 0),
        ("sklearn", "sklearn(sublinear_tf=True, min_df=2)", 0, 0.05),
    ],
)
def test_against_brute_force(a, b, rtol, atol):
    result = diff(DOCUMENTS, a, b, rtol=rtol, atol=atol, block_size=500)
    first, second = weights_of(DOCUMENTS, a), weights_of(DOCUMENTS, b)
    cells = [
        (term, doc, x.get(term, 0), y.get(term, 0))
        for doc, (x, y) in enumerate(zip(first, second, strict=True), 1)
        for term in {*x, *y}
    ]
    differing = [c for c in cells if not math.isclose(c[2], c[3], rel_tol=rtol, abs_tol=atol)]
    differing.sort(key=lambda c: (-abs(c[2] - c[3]), c[1], c[0]))
    assert (result.cells_compared, result.cells_differing) == (len(cells), len(differing))
    assert result.documents_differing == len({c[1] for c in differing})
    assert [(gap.term, gap.doc, gap.a, gap.b) for gap in result.worst] == differing[:10]
    assert result.max_gap == max(abs(x - y) for *_, x, y in cells)
    in_a, in_b = set().union(*first), set().union(*second)
    for only, expected in ((result.only_in_a, in_a - in_b), (result.only_in_b, in_b - in_a)):
        assert only.count == len(expected)
        assert set(only.examples) <= expected
    x, y = dense(first, second)
    tops = zip(map(best, x), map(best, y), strict=True)
    assert result.impact.top_term_changes == sum(not p & q for p, q in tops)
    near = zip(nearest(x), nearest(y), strict=True)
    assert result.impact.neighbours.changed == sum(not p & q for p, q in near)


@pytest.mark.parametrize(
    ("a", "b", "factor", "by_document"),
    [
        ("wikipedia", "wikipedia(log_base='e')", math.log(10), True),
        ("sklearn(norm=None)", "sklearn", None, True),
        ("sklearn", "sklearn(sublinear_tf=True)", None, False),
        ("textbook", "textbook(boost=-2)", -2, False),
        ("textbook", "textbook(tf='log(count + 1) * (2 + 0 * sqrt(2.5 - count))')", None, False),
    ],
)
def test_rescaling(a, b, factor, by_document):
    impact = diff(DOCUMENTS, a, b).impact
    assert (impact.factor, impact.rescaled_by_document) == (pytest.approx(factor), by_document)


def test_a_share_is_of_the_cells_that_a_step_moves():
    result = diff(["aa aa bb", "bb cc"], "sklearn(norm=None)", "sklearn(norm=None, binary=True)")
    assert [(cause.parameter, cause.share) for cause in result.causes] == [("tf", 0.25)]


def test_formulas_that_differ_only_on_paper_are_equal():
    result = diff(MESSY, "gensim", "custom(gensim, log_base=10)")
    assert (result.equal, result.causes, result.impact) == (True, (), None)


def test_float32_differs_unless_the_tolerance_allows_it():
    sides = (MESSY, "sklearn", "sklearn(dtype='float32')")
    assert [cause.parameter for cause in diff(*sides).causes] == ["dtype"]
    assert diff(*sides, rtol=1e-6).equal


def test_nan_equals_nan():
    undefined = "textbook(idf='log(-df)')"
    assert diff(MESSY, undefined, undefined).equal
    assert diff(MESSY, "textbook", undefined).to_dict()["max_gap"] == "inf"


@pytest.mark.parametrize("bad", [{"rtol": -1}, {"atol": math.nan}, {"rtol": "1"}])
def test_impossible_tolerances(bad):
    with pytest.raises(InputError, match="at least 0"):
        diff(MESSY, "sklearn", "gensim", **bad)


def test_the_sample_widens_until_the_walk_lands(monkeypatch):
    monkeypatch.setattr(matrix_walk, "SAMPLE_DOCUMENTS", 20)
    documents = [f"{'common ' * 9}w{n % 7}" for n in range(300)]
    documents[123] = "The end"  # off the even sample, and with the smallest gaps
    b = "sklearn(norm=None, use_idf=False, sublinear_tf=True, stop_words=['the'])"
    result = diff(documents, "sklearn(norm=None, use_idf=False)", b)
    assert 124 not in [gap.doc for gap in result.worst]
    assert [cause.parameter for cause in result.causes] == ["stop_words", "tf"]
    assert result.documents_sampled < 50


@pytest.fixture(scope="module")
def matrix_of():
    """Shared, since a whole diff for each of some 600 pairs would take minutes."""
    return cache(
        Sample.of_numbers(evaluator_of(open_corpus(MESSY)), range(1, len(MESSY) + 1)).matrix
    )


@pytest.mark.parametrize("second", RECORDED)
def test_every_walk_lands_on_the_recorded_numbers(second, matrix_of):
    b = parse_formula(second)
    rtol = 1e-6 if b.dtype == "float32" else 1e-9
    # Libraries that score absent terms, or pool unseen ones, list cells that a matrix does not.
    listed = list(matrix_of(b).documents())
    recorded = [
        {term: w for term, w in row.items() if term in own or b.absent_terms == "zero"}
        for row, own in zip(RECORDED[second], listed, strict=True)
    ]
    for preset in all_presets().values():
        causes = Proof(preset.default, b, matrix_of, Tolerance().same_matrix).causes()
        last = parse_formula(causes[-1].formula.text) if causes else preset.default
        assert_weights_equal(list(matrix_of(last).documents()), recorded, rtol)
