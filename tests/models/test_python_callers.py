"""Documents named by position or by label, and errors in Python's own words."""

import pandas as pd
import pytest

from tfidf_explain import InputError, explain, score
from tfidf_explain.api.keywords import as_keywords, keeping_flags, naming_keywords

TEXTS = ["the cat", "the dog", "the bird", "the fish"]
SHUFFLED = pd.Series(TEXTS, index=[3, 2, 40, 1])


@pytest.mark.parametrize("corpus", [SHUFFLED, SHUFFLED.to_frame("text")])
def test_an_integer_that_is_also_another_rows_label_stops(corpus):
    for call in (lambda: explain(corpus, "the", 3), lambda: score(corpus, like=3)):
        with pytest.raises(InputError, match=r"labels 3, at position 1\.\nhelp: write '3'.*tolist"):
            call()
    for doc, text in (("3", "the cat"), ("40", "the bird"), (2, "the dog"), (4, "the fish")):
        assert explain(corpus, "the", doc).cells[0].text == text
    with pytest.raises(InputError, match="no document '4'"):
        explain(corpus, "the", "4")


def test_without_such_an_index_an_integer_is_a_position():
    for corpus in (SHUFFLED.tolist(), pd.Series(TEXTS), pd.Series(TEXTS, index=[*"abcd"])):
        assert explain(corpus, "the", 3).cells[0].text == "the bird"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("add --input-format csv", "add input_format='csv'"),
        (
            "as in --encoding cp1252 or --encoding utf-16,",
            "as in encoding='cp1252' or encoding='utf-16',",
        ),
        ("--keep-blank counts them", "keep_blank=True counts them"),
        ("give --column a column of strings", "give column= a column of strings"),
        ("above --n-docs 5.", "above n_docs=5."),
        ("as in --saw 'cat@2=0.755'", "as in saw='cat@2=0.755'"),
        ("add --same A B (--fit FILE)", "add same=(A, B) (fit=FILE)"),
        ("its id is --doc N", "its id is docs=N"),
    ],
)
def test_flags_become_keywords(written, shown):
    assert as_keywords(written) == shown


@pytest.mark.parametrize(
    "text",
    [
        "it isn't 'use --column 2', and it isn't \"a --doc\"",
        "cannot read my--column.txt or --column.txt or ./--column",
        "run tfidf-explain check c.txt --update",
    ],
)
def test_quotations_names_and_command_lines_stay(text):
    assert as_keywords(text) == text


def test_a_callers_own_text_stays_and_the_command_line_keeps_its_flags():
    @naming_keywords
    def fail(path):
        raise InputError(f"cannot read {path}.", "add --no-header")

    with pytest.raises(InputError, match=r"read a --doc b\.\nhelp: add no_header=True"):
        fail("a --doc b")
    with keeping_flags(), pytest.raises(InputError, match="add --no-header"):
        fail("a")


def test_the_public_functions_name_keywords():
    with pytest.raises(InputError, match=r"give either query=TEXT or like=DOC"):
        score(TEXTS)
    with pytest.raises(InputError, match=r"add trust_pickle=True"):
        explain(TEXTS, formulas="model.pkl")
