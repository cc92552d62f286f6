"""Stemmed weights equal those of the real systems, and of the real stemmers run live."""

import math
import random
import sqlite3

import pytest
import Stemmer
from nltk.stem import PorterStemmer, SnowballStemmer
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

import tfidf_explain
from tests.support import DATA, assert_weights_equal, load, rows_of, weights_of
from tfidf_explain import FormulaError, arrays, explain, read_counts, weights
from tfidf_explain.analysis.stemmers import stems_of

DOCUMENTS = load(DATA / "scoring" / "corpus.json")["documents"]
ODD = ["<b>Running</b> 2nd-hand bakeries' x<y it's ITS", "Cafés, naïvely_dying 42", "", "was"]


@pytest.mark.parametrize(
    "path", sorted((DATA / "scoring" / "stemmed").glob("*.json")), ids=lambda path: path.stem
)
def test_a_recording_reproduces(path):
    recording = load(path)
    rtol = 2e-6 if recording["precision"] == "float32" else 1e-9
    assert_weights_equal(weights_of(DOCUMENTS, recording["formula"]), recording["results"], rtol)


@pytest.mark.parametrize(
    ("stem", "word", "expected"),
    [
        ("porter", "says", "sai"),
        ("nltk_porter", "says", "say"),
        ("porter", "terribly", "terribl"),
        ("porter_original", "terribly", "terribli"),
        ("porter_original", "trekked", "trek"),
        ("snowball_porter", "trekked", "trekk"),
        ("snowball2", "realization", "realiz"),
        ("nltk_snowball", "realization", SnowballStemmer("english").stem("realization")),
        ("snowball2", "evening", "even"),
        ("snowball", "evening", "evening"),
        ("snowball:german", "häuser", Stemmer.Stemmer("german").stemWord("häuser")),
        ("nltk_snowball:french", "chevaux", SnowballStemmer("french").stem("chevaux")),
    ],
)
def test_each_stemmer_is_the_one_named(stem, word, expected):
    assert tfidf_explain.analyzer(f"sklearn(stem={stem!r})")(word) == [expected]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sklearn(stem='lancaster')", "must be None or one of"),
        ("sklearn(stem='porter:german')", "English only"),
        ("sklearn(stem='snowball:klingon')", "no language klingon"),
        ("sklearn(order=['stem', 'stopwords'])", "no step called"),
        ("sklearn(order=['stem'])", "two or more"),
    ],
)
def test_what_is_not_known_is_refused(text, message):
    with pytest.raises(FormulaError, match=message):
        weights(DOCUMENTS, text)


def test_stems_come_before_ngrams_unless_ordered_otherwise():
    stem, plain = PorterStemmer().stem, CountVectorizer().build_analyzer()
    bigrams = CountVectorizer(ngram_range=(1, 2)).build_analyzer()
    for order, arguments in [
        (
            [],
            {
                "tokenizer": lambda text: list(map(stem, plain(text))),
                "ngram_range": (1, 2),
                "token_pattern": None,
            },
        ),
        (["ngram_range", "stem"], {"analyzer": lambda text: list(map(stem, bigrams(text)))}),
    ]:
        real = TfidfVectorizer(**arguments)
        expected = rows_of(real, real.fit_transform(DOCUMENTS))
        text = f"sklearn(stem='nltk_porter', ngram_range=(1, 2), order={order})"
        assert_weights_equal(weights_of(DOCUMENTS, text), expected)


def test_a_stop_list_before_lower_casing_misses_capitals():
    analyze = tfidf_explain.analyzer(
        "sklearn(stop_words=['the'], order=['stop_words', 'lowercase'])"
    )
    assert analyze("The cat and the Dog") == ["the", "cat", "and", "dog"]


def test_preprocess_string_is_gensims():
    from gensim.parsing.preprocessing import preprocess_string

    analyze = tfidf_explain.analyzer("gensim(tokenizer='preprocess_string')")
    assert list(map(analyze, DOCUMENTS + ODD)) == list(map(preprocess_string, DOCUMENTS + ODD))


def test_bm25s_takes_a_pystemmer():
    import bm25s

    stemmer, texts = Stemmer.Stemmer("english"), DOCUMENTS + ODD[:2]
    expected = bm25s.tokenize(texts, stemmer=stemmer, return_ids=False, show_progress=False)
    analyze = tfidf_explain.analyzer("bm25s(stemmer=Stemmer.Stemmer('english'))")
    assert list(map(analyze, texts)) == expected


def test_sqlite_porter_has_the_same_terms():
    database = sqlite3.connect(":memory:")
    database.execute("create virtual table t using fts5(x, tokenize='porter unicode61')")
    database.execute("create virtual table v using fts5vocab(t, row)")
    database.executemany("insert into t values (?)", [(text,) for text in DOCUMENTS + ODD])
    expected = sorted(term for (term,) in database.execute("select term from v"))
    assert weights(DOCUMENTS + ODD, "sqlite_fts5(tokenize='porter unicode61')").terms == expected


def test_tokens_and_counts_are_stemmed_too():
    text = "textbook(stem='porter', tf='count', log_base='e')"
    table = read_counts(
        {"runs": {"a": 2, "b": 0}, "running": {"a": 1, "b": 0}, "x": {"a": 0, "b": 1}}
    )
    for corpus in ([["runs", "running", "runs"], ["x"]], table):
        assert weights(corpus, text).documents[0] == pytest.approx({"run": 3 * math.log(2)})


def test_two_fitted_stemming_vectorizers_are_told_apart():
    stem = PorterStemmer().stem
    models = [
        TfidfVectorizer(
            tokenizer=lambda text: [stem(word) for word in text.split()],
            token_pattern=None,
            sublinear_tf=is_sublinear,
        ).fit(DOCUMENTS)
        for is_sublinear in (False, True)
    ]
    [cell] = explain(DOCUMENTS, "runs", 4, models).cells
    real = [model.transform(DOCUMENTS)[3, model.vocabulary_["run"]] for model in models]
    assert [each.weight for each in cell.derivations] == pytest.approx(real)
    assert [cause.parameter for cause in cell.derivations[1].causes] == ["tf"]


def test_explain_shows_the_way_and_the_words_of_the_same_stem():
    documents = ["The Baker's oven", "two bakers", "an oven"]
    result = explain(documents, "Baker's", 1, "lucene_bm25(analyzer='english')")
    [worked] = result.cells[0].derivations
    assert (worked.column, worked.df, worked.same_stem) == ("baker", 2, ("bakers",))
    assert "Baker's → baker's → baker" in str(result)


def test_a_stem_can_be_typed_even_if_it_would_be_stemmed_again():
    [cell] = explain(["the universe", "a cat"], "univers", 1, "sklearn(stem='porter')").cells
    assert (cell.derivations[0].column, cell.derivations[0].count) == ("univers", 1)


def test_a_deleted_number_is_blamed_on_the_deletion():
    [cell] = explain(["built in 2024 here", "other"], "2024", 1, "tm(removeNumbers=True)").cells
    assert cell.derivations[0].absence.parameter == "delete_pattern"


def test_porter_is_nltks_on_words_made_of_its_own_suffixes():
    suffixes = [
        "s",
        "sses",
        "ies",
        "eed",
        "ed",
        "ing",
        "y",
        "at",
        "bl",
        "iz",
        "ational",
        "enci",
        "abli",
        "bli",
        "alli",
        "eli",
        "ization",
        "ation",
        "biliti",
        "logi",
        "log",
        "icate",
        "ative",
        "ical",
        "ful",
        "ness",
        "al",
        "er",
        "ic",
        "able",
        "ement",
        "ent",
        "sion",
        "ou",
        "ate",
        "iti",
        "ous",
        "ive",
        "e",
        "l",
        "ly",
    ]
    rng, real = random.Random(0), PorterStemmer("MARTIN_EXTENSIONS")
    words = [
        "".join(letter * rng.choice((1, 1, 2)) for letter in rng.choices("aeoyYcdlswx1é", k=size))
        + "".join(rng.choices(suffixes, k=rng.randint(0, 2)))
        for size in rng.choices(range(5), k=20_000)
    ]
    assert stems_of(arrays.strings(words), "porter").to_pylist() == list(map(real.stem, words))
