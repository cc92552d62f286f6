"""Pruning where N is below a df, and gensim's ties under each kind of fit."""

import math

import pytest
from gensim.corpora import Dictionary
from gensim.matutils import cossim

from tfidf_explain import explain, read_counts, score


def test_a_df_above_n_gives_a_negative_idf(tmp_path):
    (table := tmp_path / "counts.csv").write_text("term,report,df\nof,7,800\nquay,1,90\n")
    [worked] = explain(read_counts(table, 799), "of", formulas="tidytext").cells[0].derivations
    assert worked.idf == pytest.approx(math.log(799 / 800))
    assert worked.weight == pytest.approx(7 / 8 * math.log(799 / 800))


QUERY, DOCUMENT = "zebra zebra yak bee", "cow ant yak"


@pytest.mark.parametrize("how", ["fit=PAIR", "fit=[QUERY, CORPUS]", "shards=2"])
@pytest.mark.parametrize("keep_n", [2, 3, 4])
def test_scores_break_keep_n_ties_as_gensim_does(how, keep_n):
    fitted = [DOCUMENT] if "shards" in how else [QUERY, DOCUMENT]
    dictionary = Dictionary(text.split() for text in fitted)
    dictionary.filter_extremes(no_below=1, no_above=1.0, keep_n=keep_n)
    expected = cossim(*(dictionary.doc2bow(text.split()) for text in (QUERY, DOCUMENT)))
    formula = f"custom(gensim(no_below=1, no_above=1.0, keep_n={keep_n}), idf=None, {how})"
    [hit] = score([DOCUMENT], QUERY, 1, formula).rankings[0].hits
    assert hit.score == pytest.approx(expected)
