"""The short cuts that make counting fast give what the long way does."""

import random
import sys
import unicodedata
from collections import Counter

import pytest

from tests.support import zipf_documents
from tfidf_explain import analyzer, arrays, explain
from tfidf_explain.analysis import standard_tokenizer, word_boundaries
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.tokenizers import word_tokenizer
from tfidf_explain.analysis.transforms import normalize
from tfidf_explain.counting.scanner import CorpusScanner
from tfidf_explain.counting.workers import Workers
from tfidf_explain.formula.values import Cut
from tfidf_explain.presets.parsing import parse_formula
from tfidf_explain.read.corpus.opening import open_corpus

EVERY_CHARACTER = [chr(c) for c in range(sys.maxunicode + 1) if not 0xD800 <= c < 0xE000]


def analyzer_of(text):
    return Analyzer.of(parse_formula(text))


def by_term(statistics):
    return dict(
        zip(
            statistics.terms.to_pylist(),
            zip(statistics.df, statistics.cf, strict=True),
            strict=True,
        )
    )


def test_words_are_split_where_python_splits_them():
    text = "a".join(
        c for c in EVERY_CHARACTER if unicodedata.category(c)[0] in "ZC" and c < "\U00020000"
    )
    words = analyzer("custom(textbook, unicode_form=None, lowercase=False)")(f"a{text}a")
    assert Counter(words) == Counter(f"a{text}a".split())


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC"])
def test_normalising_in_runs(form):
    text = "".join(random.Random(0).choices("ae\u0301\u0323\n ệ가\u1100\u1161ﬁ", k=9000))
    assert normalize(form, text) == unicodedata.normalize(form, text)


def test_a_few_terms_are_found_through_the_sieve():
    documents = [*zipf_documents(400, n_words=3000), "two  spaces"]
    statistics = CorpusScanner(open_corpus(documents), Workers()).statistics(analyzer_of("spark"))
    terms = statistics.terms.to_pylist()
    wanted = ["", "no such term", terms[-1], *random.Random(0).sample(terms, 12), terms[-1]]
    assert len(terms) > 32 * len(wanted)
    expected = [terms.index(term) if term in terms else -1 for term in wanted]
    assert statistics.find(arrays.strings(wanted)).tolist() == expected


@pytest.mark.parametrize(
    "wanted", ["sklearn(ngram_range=(1, 2), unicode_form='NFC')", "textbook(unicode_form=None)"]
)
def test_statistics_amended_for_a_unicode_form_equal_a_fresh_count(wanted, monkeypatch):
    documents = zipf_documents(300)
    documents[::40] = [unicodedata.normalize("NFD", f"{text} việt") for text in documents[::40]]
    documents.append("e\u0301 e\u0301e\u0301")
    fresh = CorpusScanner(open_corpus(documents), Workers()).statistics(analyzer_of(wanted))
    scanner = CorpusScanner(open_corpus(documents), Workers(block_size=2000))
    scanner.scan([analyzer_of("textbook"), analyzer_of("sklearn(ngram_range=(1, 2))")])
    monkeypatch.setattr("tfidf_explain.counting.scanner.count_block", None)  # no second pass
    amended = scanner.statistics(analyzer_of(wanted))
    assert (by_term(amended), amended.n_empty) == (by_term(fresh), fresh.n_empty)


@pytest.mark.parametrize("wanted", ["lowercase='ascii'", "strip_accents='unicode'"])
def test_statistics_amended_for_a_few_documents_outside_ascii(wanted, monkeypatch):
    documents = [text.encode("ascii", "ignore").decode() for text in zipf_documents(300)]
    documents[::60] = ["CAFÉ café cafe", "Мир the", "ﬁn É", "\u0301\u0301", "THE Ééé"]
    wanted = analyzer_of(f"custom(sklearn, {wanted})")
    fresh = CorpusScanner(open_corpus(documents), Workers()).statistics(wanted)
    scanner = CorpusScanner(open_corpus(documents), Workers(block_size=2000))
    scanner.scan([analyzer_of("sklearn")])
    monkeypatch.setattr("tfidf_explain.counting.scanner.count_block", None)  # no second pass
    amended = scanner.statistics(wanted)
    assert (by_term(amended), amended.n_empty) == (by_term(fresh), fresh.n_empty)


@pytest.mark.parametrize(
    ("name", "cut"),
    [
        (Cut.ICU_WORDS, word_boundaries.icu_words),
        (Cut.ICU_TOKENS, word_boundaries.icu_tokens),
        (Cut.ICU_TOKENS_NO_PUNCTUATION, word_boundaries.icu_tokens_without_punctuation),
        (Cut.UNICODE_WORDS, standard_tokenizer.unicode_words),
    ],
)
def test_cutting_by_shape_equals_cutting_each_text(name, cut):
    rng = random.Random(0)
    parts = [*"abwxZQ079_-.,:'@#/é\u0301\u200d😀本กא", "www.", "http://", ".com", "k" * 200]
    for _ in range(150):
        texts = ["".join(rng.choices(parts, k=rng.randint(0, 7))) for _ in range(8)]
        assert word_tokenizer(name).cut(arrays.strings(texts)).lists() == list(map(cut, texts))


def test_many_strings_are_united_in_order_of_first_appearance(monkeypatch):
    monkeypatch.setattr(arrays, "_HASHED_AT_ONCE", 1)
    parts = [["", *text.split()] for text in zipf_documents(50)]
    distinct, indexes = arrays.unite(list(map(arrays.strings, parts)))
    expected = list(dict.fromkeys(word for part in parts for word in part))
    assert distinct.to_pylist() == expected
    assert [[expected[index] for index in own] for own in indexes] == parts
    wanted = ["absent", *reversed(expected), "the"]
    found = arrays.find(arrays.strings(wanted), distinct).tolist()
    assert found == [-1, *map(expected.index, wanted[1:])]


@pytest.mark.parametrize(
    "other", ["sklearn", "keras", "spark_hashing(numFeatures=8)", "lucene_bm25"]
)
def test_terms_explained_together_equal_each_on_its_own(other):
    documents, terms = zipf_documents(60), ["the", "a", "Dog", "it's", "nowhere"]

    def numbers(some):
        cells = explain(documents, some, [1, 2, 9], ["textbook", other]).cells
        steps = [[(c.parameter, c.weight) for c in cell.derivations[1].causes] for cell in cells]
        return list(zip(steps, (cell.switches for cell in cells), strict=True))

    assert numbers(terms) == [cell for term in terms for cell in numbers(term)]
