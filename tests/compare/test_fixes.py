"""Each fix that is offered is run, and must give the other side's numbers."""

import random

import pytest

from tests.support import assert_weights_equal, corpus, rows_of, weights_of, zipf_documents
from tfidf_explain import diff, explain
from tfidf_explain.presets import all_presets

MESSY = corpus("messy")
SETTINGS = [
    "sklearn(sublinear_tf=True, norm='l1', stop_words='english')",
    "sklearn(binary=True, max_features=9)",
    "sklearn(analyzer='char_wb', ngram_range=(2, 3), use_idf=False)",
    "custom(sklearn, idf_offset=0)",
    "custom(sklearn(sublinear_tf=True), log_base=2)",
    "custom(sklearn(min_df=2, ngram_range=(1, 2)), log_base=3, idf_offset=-0.5)",
    "custom(sklearn, tf='1', max_features=9, idf_offset=0)",
    "custom(sklearn, max_features=30, tf='sqrt(count)')",
    "custom(sklearn, max_features=9, rank_by='df', ties='descending')",
    "custom(sklearn, max_features=0)",
    "custom(sklearn, min_df=3, max_df=2)",
    "custom(sklearn, min_df=0.3, floor_min_df=True, idf_offset=0)",
    "custom(sklearn, min_df=0.3, count_empty_documents=False)",
    "custom(sklearn, min_df=2, count_empty_documents=False)",
    "custom(sklearn, vocabulary=['the', 'cat', 'zebra'], tf='count / length')",
    "custom(sklearn, vocabulary=['the', 'zebra'], idf='log(N/(df+4))', idf_floor='mean_idf')",
    "custom(sklearn, n_docs=1000)",
    "custom(sklearn, n_features=8)",
    "custom(sklearn, idf_min_df=2, norm='l2 / avg_l2')",
    "custom(sklearn, norm='l2 / avg_l2', count_empty_documents=False)",
    "custom(sklearn, idf=None, tf='round(count / 8, 2)', norm=None)",
    "custom(sklearn, tf='count**-1 + 2**-count', idf='df**-1', norm='distinct**-2')",
    "custom(sklearn, idf='2', norm='3')",
    "custom(sklearn, idf=None, idf_floor='1', idf_offset=5, boost=-1, norm='nonzero')",
    "custom(sklearn, idf='log(doc_max_df / df) + cf / largest_df', tf='count / mean_count')",
    "custom(sklearn, idf='log(doc_max_df / df) - 1', idf_floor='mean_idf')",
    "custom(sklearn, tf='characters / avg_characters', norm='avg_distinct / max_count')",
    "custom(sklearn, idf='log((N - 3 * df) / df)')",
    "custom(rank_bm25, k1=-3, tf='count * k1**2')",
    "custom(sklearn, tf='avg_length', idf='N', norm='l1 * l2')",
    "custom(sklearn, tf='2', idf='df', norm='0.5')",
    "custom(sklearn, tf='distinct', idf='df', norm='0.5')",
    "gensim(smartirs='Lpu')",
    "gensim(smartirs='dtb')",
    "smart('atc')",
    "spark(minDF=2, vocabSize=4)",
]


def assert_fixes_work(documents, result):
    for fix in result.fixes:
        expected = weights_of(documents, fix.target.text)
        single = "float32" in (fix.side.dtype, fix.target.dtype)
        if fix.formula:
            assert_weights_equal(weights_of(documents, fix.formula.text), expected, 1e-6)
        if fix.code:
            names = {"documents": documents}
            exec(fix.code, names)
            actual = rows_of(names["vectorizer"], names["X"])
            assert_weights_equal(actual, expected, 1e-5 if single else 1e-9)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("other", [*list(all_presets())[1:], *SETTINGS])
def test_scikit_learn_against(other):
    for documents in (MESSY, [*zipf_documents(12), "long " * 45 + "tail"]):
        result = diff(documents, other, "sklearn")
        assert result.fixes or result.equal
        assert_fixes_work(documents, result)


@pytest.mark.parametrize("first", all_presets())
def test_other_libraries_against_each_other(first):
    second = random.Random(first).choice([*all_presets(), *SETTINGS[:3]])
    result = diff(MESSY, first, second)
    assert result.equal or result.causes
    assert_fixes_work(MESSY, result)


@pytest.mark.parametrize("other", [name for name in all_presets() if name != "sklearn"][:5])
def test_a_book_always_gets_code(other):
    result = explain(MESSY, "cat", formulas=[other, "sklearn"])
    assert [bool(fix.code) for fix in result.fixes] == [True]
    assert_fixes_work(MESSY, result)


def test_arguments_come_before_code():
    result = diff(MESSY, "sklearn(norm=None, smooth_idf=False)", "sklearn")
    assert result.fixes[0].arguments == "smooth_idf=False, norm=None"
    assert not any(fix.code for fix in result.fixes)


def test_causes_are_in_both_libraries_words():
    causes = diff(MESSY, "sklearn(norm=None)", "gensim").causes
    said = {c.parameter: [(w.library, w.text) for w in c.wordings] for c in causes}
    assert said["norm"] == [("scikit-learn", "norm='l2'"), ("gensim", "normalize=False")]
    assert said["idf"][0] == ("scikit-learn", "smooth_idf=False")
    assert said["idf_offset"][0] == ("scikit-learn", "no switch")


@pytest.mark.parametrize(
    ("side", "target", "argument"),
    [
        ("sklearn", "custom(sklearn, stop_words='bm25s_english')", "stop_words=['a', 'an',"),
        ("keras", "keras(max_tokens=6)", "max_tokens=6"),
        ("quanteda", "custom(quanteda, min_df=2)", "min_docfreq=2"),
    ],
)
def test_a_switch_that_exists_is_not_denied(side, target, argument):
    result = diff(MESSY, target, side)
    assert result.causes[0].wordings[-1].text.startswith(argument)
    assert result.fixes[0].arguments.startswith(argument)
    assert_fixes_work(MESSY, result)


def test_hashing_is_not_a_matter_of_preparing_the_input():
    fixes = diff(MESSY, "spark", "spark_hashing(numFeatures=8)").fixes
    assert [fix.formula for fix in fixes] == [None, None]


def test_it_says_so_when_there_is_no_fix():
    result = diff(MESSY, "nltk", "sqlite_fts5")
    assert not any(fix.code or fix.formula for fix in result.fixes)
    assert "No setting of nltk gives the numbers of sqlite_fts5" in str(result)


@pytest.fixture
def train(tmp_path):
    path = tmp_path / "train.txt"
    path.write_text("the cat\nthe dog\na hat\n")
    return str(path)


def test_a_difference_in_fit_is_mended_by_fitting(train):
    result = diff(MESSY, "sklearn", f"sklearn(fit={train!r})")
    assert_fixes_work(MESSY, result)
    assert " ".join(str(result).split()).count("fit it on the same documents") == len(result.fixes)


def test_code_says_what_else_it_reads(train):
    target = f"sklearn(fit={train!r}, idf_offset=0)"
    [code] = [fix.code for fix in diff(MESSY, target, "sklearn").fixes if fix.code]
    assert train in code
    names = {"documents": MESSY, "fit_documents": ["the cat", "the dog", "a hat"]}
    exec(code, names)
    assert_weights_equal(rows_of(names["vectorizer"], names["X"]), weights_of(MESSY, target))
