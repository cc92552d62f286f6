"""A table of counts that shows only some documents of a collection."""

import pytest
from rank_bm25 import BM25Okapi

from tfidf_explain import FormulaError, explain, read_counts, score, weights

COLLECTION = [["es", "es", "ist"], ["ist", "gut"], ["so"] * 9, ["und"] * 7, ["so", "und"]]
TABLE = {"es": {"d1": 2, "df": 1}, "ist": {"d1": 1, "d2": 1, "df": 2}, "gut": {"d2": 1, "df": 1}}


@pytest.mark.parametrize("formula", ["rank_bm25", "custom(bm25s, b=0.5)", "gensim(smartirs='nfu')"])
def test_an_average_that_is_not_given_is_asked_for(formula):
    table = read_counts(TABLE, n_docs=5)
    for call in (
        lambda: weights(table, formula),
        lambda: explain(table, "es", formulas=formula),
        lambda: score(table, "es", formulas=formula),
    ):
        with pytest.raises(FormulaError, match=r"(?s)over all 5 documents.*avg.length"):
            call()
    assert explain(table, "es").cells


def test_with_the_average_the_table_gives_the_collections_number():
    real = BM25Okapi(COLLECTION)
    table = read_counts(TABLE, n_docs=5, avg_length=real.avgdl)
    weight = explain(table, "es", 1, "rank_bm25").cells[0].derivations[0].weight
    assert weight == pytest.approx(real.get_scores(["es"])[0])
