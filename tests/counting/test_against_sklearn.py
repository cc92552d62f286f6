"""Equal to the installed scikit-learn on generated corpora and settings, refusals included."""

import random
import re

import numpy as np
import pytest
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

import tfidf_explain
from tests.support import assert_weights_equal, rows_of
from tfidf_explain import FormulaError
from tfidf_explain.presets.parsing import parse_formula

pytestmark = pytest.mark.filterwarnings("ignore")

WORDS = [
    *["the", "The", "THE", "and", "a", "I", "cat", "cats", "cat's", "e-mail", "x_1", "3.50", "aa"],
    *["không", "kho\u0302ng", "Việt", "café", "ΟΔΟΣ", "οδός", "Σ", "İstanbul", "Straße", "мир"],
    *[
        "हिन्दी",
        "ภาษาไทย",
        "私は学生です。",
        "本",
        "한국어",
        "كتاب",
        "🙂",
        "𝐀𝐁",
        "ﬁne",
        "ｆｕｌｌ",
        "½",
    ],
    *["a¨b", "\u0301x", "\u212a", "\u0345", "a\0b", "...", "(abab)", "\u200b", "\ufeff"],
]
SPACES = [*"      \t\n\r\v\f\x1c\x1f\x85\xa0\u2028\u3000", "  ", " \n ", ", ", ""]
PATTERNS = [
    *[r"\w+", r"\S+", r"\b\w+\b", r"\w{3,}", r"\b\w\w+", r"\w\w*\b", r"[^ ]+", r"[^,]+", r".+"],
    *[r"\w*", r"\b", r"", r"a|", r"\w+?", r"\w{2}", r"\w++", r"(?>\w+)s", r"\B\w+", r"\W+", r"."],
    *[r"^\w+", r"\w+$", r"(?m)^\w+", r"\A\S+", r"\S+\Z", r"\w+ \w+", r"\w+\s", r"\w+\t?", r"\D+"],
    *[r"(?<!\S)\w+", r"(?<=\s)\w+", r"\w+(?=,)", r"\w+(?!\s)", r"(?<!\w)\w(?!.)", r"(?=(\w\w))"],
    *[r"(\w)\w+", r"(a)?\w", r"(\w)\1", r"(?:\w+-)*\w+", r"(a)?(?(1)b| )", r"(?<=\b\w)\w+"],
    *[r"(?a)\w+", r"(?a)\b\w\w+\b", r"(?a)\S+", r"(?i)[a-z]+", r"(?i)\b\w+\b", r"(?s:.)\w"],
    *[r"(?x) \w + ", r"(?a:\b)\w+", r"\b[a-z]+\b", r"\b\S+\b", r"[^\W\d_]+", r"[\w']+", r"[^\n]"],
]
ATOMS = [r"\w", r"\S", r"\s", r"\W", ".", "a", " ", r"\t", r"\n", "[^a]", "[a-z]", r"[^\s,]"]


def documents_from(rng):
    words = rng.sample(WORDS, rng.randint(1, 14))
    return [
        rng.choice(["", "", " "])
        + "".join(rng.choice(words) + rng.choice(SPACES) for _ in range(rng.randint(0, 9)))
        for _ in range(rng.randint(1, 8))
    ]


def pattern_from(rng, depth=0):
    atom = rng.choice(ATOMS)
    if depth > 2 or rng.random() < 0.25:
        return atom + rng.choice(["", "", "+", "+", "*", "?", "{2,}", "+?"])
    a, b = pattern_from(rng, depth + 1), pattern_from(rng, depth + 1)
    before = [r"\b", r"\B", "^", f"(?<={atom})", f"(?<!{atom})", b, b]
    after = [r"\b", "$", f"(?={b})", f"(?!{b})"]
    return rng.choice([rng.choice(before) + a, a + rng.choice(after), f"(?:{a}|{b})"])


def settings_from(rng):
    terms = sorted({word.lower() for word in rng.sample(WORDS, 8)} | {"the cat", " t"})
    choices = {
        "strip_accents": ["ascii", "unicode"],
        "lowercase": [False],
        "analyzer": ["char", "char_wb"],
        "stop_words": ["english", ["the", "không", "Việt"], []],
        "token_pattern": PATTERNS,
        "ngram_range": [(1, 2), (2, 2), (1, 3), (3, 5)],
        "max_df": [1, 2, 0.5, 0.9, 0.0],
        "min_df": [2, 3, 0.3, 0.5, 0.0, 1.0],
        "max_features": [1, 2, 5, 17, 40],
        "vocabulary": [terms, set(terms), {term: n for n, term in enumerate(terms[::-1])}],
        "binary": [True],
        "dtype": ["float32", "float32", "int64"],
        "norm": ["l1", None],
        "use_idf": [False],
        "smooth_idf": [False],
        "sublinear_tf": [True],
    }
    return {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.25}


def assert_like_sklearn(documents, settings, fit=None):
    given = settings | ({"fit": [fit]} if fit else {})
    text = f"TfidfVectorizer({', '.join(f'{name}={value!r}' for name, value in given.items())})"
    dtype = np.dtype(settings.get("dtype", "float64")).type
    vectorizer = TfidfVectorizer(**settings | {"dtype": dtype})
    try:
        matrix = vectorizer.fit(fit or documents).transform(documents)
    except ValueError:
        with pytest.raises(FormulaError):
            tfidf_explain.weights(documents, text)
        return
    ours = tfidf_explain.weights(documents, text)
    assert ours.terms == list(vectorizer.get_feature_names_out()), (text, documents)
    tolerance = 1e-6 if dtype is np.float32 else 1e-12
    assert_weights_equal(ours.documents, rows_of(vectorizer, matrix), tolerance, tolerance)


@pytest.mark.parametrize("seed", range(10))
def test_generated_settings(seed):
    rng = random.Random(seed)
    for _ in range(60):
        fit = documents_from(rng) if rng.random() < 0.25 else None
        assert_like_sklearn(documents_from(rng), settings_from(rng), fit)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_patterns_on_every_kind_of_word_and_space(pattern):
    spaced = [space.join(WORDS) for space in SPACES]
    # The plain corpus lacks the rarer white space, so it is split beforehand more often.
    for documents in (spaced, [" ".join(WORDS), " the  cat ", ""]):
        assert_like_sklearn(documents, {"token_pattern": pattern, "lowercase": False})


@pytest.mark.parametrize("seed", range(4))
def test_generated_patterns_cut_as_re_does(seed):
    rng = random.Random(seed)
    for _ in range(150):
        pattern = rng.choice(["", "", "(?a)", "(?i)", "(?s)", "(?m)"]) + pattern_from(rng)
        cut = tfidf_explain.analyzer(f"sklearn(token_pattern={pattern!r})")
        for document in documents_from(rng)[:3]:
            assert sorted(cut(document)) == sorted(re.findall(pattern, document.lower())), pattern


@pytest.mark.parametrize("settings", [{}, {"binary": True}, {"dtype": "float32"}, {"min_df": 2}])
def test_ties_at_max_features_in_a_large_vocabulary(settings):
    rng = random.Random(0)
    documents = [" ".join(f"w{rng.randrange(700)}" for _ in range(30)) for _ in range(40)]
    for limit in (10, 100, 300):
        assert_like_sklearn(documents, {"max_features": limit, **settings})


@pytest.mark.parametrize("norm", ["l2", None])
def test_a_fixed_term_that_was_not_fitted_has_an_infinite_idf(norm):
    settings = {"vocabulary": ["cat", "dog"], "smooth_idf": False, "norm": norm}
    assert_like_sklearn(["cat dog", "cat"], settings, fit=["cat", "cat cat"])
    assert_like_sklearn(["cat"], settings, fit=["cat", "cat cat"])


def test_the_stop_list_is_the_installed_one():
    stop_words = parse_formula("sklearn(stop_words='english')").stop_words
    assert set(stop_words.terms) == ENGLISH_STOP_WORDS
