from itertools import pairwise

import pandas as pd
import pytest

from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.counts import read_counts

TABLE = "term,Hamlet,Lear,Empty\nbattle,1,0,0\nnull,114,80,0\n007,0,3,0\n"
WITH_DF = "term,Hamlet,Lear,DF\nbattle,1,0,21\nwit,0,0,34\n"
COUNTS = {"Hamlet": {"battle": 1, "null": 114}, "Lear": {"null": 80, "007": 3}, "Empty": {}}


def counts_in(corpus, size=1):
    found = {}
    for block in corpus.blocks(size):
        batch = block.load()
        pairs = list(zip(batch.strings.to_pylist(), batch.repeats.tolist(), strict=True))
        for name, (start, stop) in zip(
            batch.ids.to_pylist(), pairwise(batch.token_offsets), strict=True
        ):
            found[name] = dict(pairs[start:stop])
    return found


@pytest.fixture
def read(tmp_path):
    def read(text, n_docs=None):
        (tmp_path / "counts.csv").write_bytes(text.encode())
        return read_counts(tmp_path / "counts.csv", n_docs, None)

    return read


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.replace("term", ""),
        TABLE.replace("term,", ""),
        TABLE.replace(",", ";").replace("114", "114,0"),
        TABLE.replace(",0", ","),
        TABLE.replace(",", ", "),
        "Exercise 6.2\n\n" + TABLE.replace("\n", "\r\n,,,\r\n"),
        "Hamlet,Lear,Empty,term\n1,0,0,battle\n114,80,0,null\n0,3,0,007\n",
        TABLE + "Total,115,83,0\n",
        "term,Hamlet,Lear,Empty,Total,idf_t\nbattle,1,0,0,1,1\nnull,114,80,0,194,0\n007,0,3,0,3,1",
    ],
)
def test_forms_of_a_table(read, text):
    corpus = read(text)
    assert counts_in(corpus) == counts_in(corpus, 1000) == COUNTS
    assert (corpus.given_df, corpus.given_n_docs) == (None, None)


def test_df_covers_every_term_and_what_is_left_out_is_noted(read):
    corpus = read("term,Hamlet,Lear,DF,log(N/df)\nbattle,1,0,21,0.246\nwit,0,0,34,0.037\n", 37)
    assert counts_in(corpus) == {"Hamlet": {"battle": 1}, "Lear": {}}
    assert (corpus.given_df, corpus.given_n_docs) == ({"battle": 21, "wit": 34}, 37)
    assert "log(N/df)" in corpus.notes[0]


def test_python_values():
    assert counts_in(read_counts(pd.DataFrame(COUNTS))) == COUNTS
    assert counts_in(read_counts({"a": [2, 0], "b": [1, 1]})) == {
        "1": {"a": 2, "b": 1},
        "2": {"b": 1},
    }
    assert read_counts({"a": {"d1": 2, "df": 5}}, 9).given_df == {"a": 5}


@pytest.mark.parametrize(
    ("text", "n_docs", "message"),
    [
        (WITH_DF, None, "line 2: 'battle' has a df of 21(?s:.*)--n-docs"),
        (WITH_DF.replace("21", "0"), 37, "shows it in 1"),
        (TABLE, 2, "shows 3 documents"),
        (TABLE.replace("80", "-80"), None, "line 3, column 'Lear': '-80' is not a count"),
        (TABLE.replace("80", "0.5"), None, "not a count"),
        (TABLE.replace("80", "8.000"), None, "thousands separator"),
        (TABLE.replace("007", "null"), None, "line 4 repeats the term"),
        (TABLE.replace("Lear", "Hamlet"), None, "repeats the document"),
        (TABLE.replace("term", "Document"), None, "a row for each document"),
        ("battle,1,0\nwit,2,3\n", None, "line 1 is not a header"),
        ("term,a,b,Summe\nx,1,2,3\ny,0,1,1\nz,4,0,4\n", None, "sum of the others"),
        ("term,df\nx,1\n", 5, "no column for a document"),
        ("term,a\n", None, "does not have terms"),
    ],
)
def test_impossible_tables(read, text, n_docs, message):
    with pytest.raises(InputError, match=message):
        read(text, n_docs)
