"""A loaded corpus answers as the same corpus does unloaded, whatever was asked before."""

import random

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import tfidf_explain as te
from tests.support import zipf_documents

DOCUMENTS = zipf_documents(120)
QUESTIONS = [
    lambda corpus: te.explain(corpus, ["the", "Dog", "nowhere"]),
    lambda corpus: te.explain(corpus, "cat", formulas=["tm", "gensim(keep_n=9)", "spark_hashing"]),
    lambda corpus: te.explain(corpus, formulas="sklearn(ngram_range=(1, 2), max_features=30)"),
    lambda corpus: te.grid(corpus, "the"),
    lambda corpus: te.score(corpus, "the cat"),
    lambda corpus: te.weights(corpus, "sklearn(min_df=2)"),
    lambda corpus: te.diff(corpus, "textbook", "sklearn"),
    lambda corpus: te.identify(corpus, saw="the@1=0.25"),
    te.check,
]


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "corpus.txt"
    path.write_text("\n".join(DOCUMENTS), encoding="utf-8")
    return path


@pytest.mark.parametrize("kind", ["list", "tokens", "file"])
def test_every_answer_equals_the_unloaded_one_in_any_order(kind, file, monkeypatch):
    monkeypatch.setattr("tfidf_explain.counting.workers._SMALLEST_BLOCK_BYTES", 1000)
    corpus = {"list": DOCUMENTS, "tokens": [text.split() for text in DOCUMENTS], "file": file}[kind]
    expected = {ask: ask(corpus).to_json() for ask in QUESTIONS}
    loaded = te.load(corpus)
    for ask in random.Random(kind).sample(QUESTIONS * 2, 2 * len(QUESTIONS)):
        assert ask(loaded).to_json() == expected[ask]


def test_a_second_question_counts_no_block_again(monkeypatch):
    documents = zipf_documents(3000)
    loaded, sizes = te.load(documents), []
    te.explain(loaded, "the")
    count = "tfidf_explain.counting.counter.TermCounter._count"
    real = te.counting.counter.TermCounter._count
    monkeypatch.setattr(count, lambda c, a: sizes.append(len(c.text.batch)) or real(c, a))
    te.explain(loaded, "cat")
    assert 0 < max(sizes) < len(documents) / 2


def test_a_list_or_an_iterator_is_copied():
    documents = ["a cat", "a dog"]
    from_list, from_iterator = te.load(documents), te.load(iter(documents))
    documents.append("the cat")
    for loaded in (from_list, from_iterator, from_iterator):
        assert te.explain(loaded, "cat").cells[0].derivations[0].n_docs == 2


def test_a_changed_file_is_refused_until_it_is_loaded_again(file):
    loaded = te.load(file)
    file.write_text("one cat\n")
    with pytest.raises(te.InputError, match="changed since it was loaded"):
        te.explain(loaded, "cat")
    loaded = te.load(file)
    file.unlink()
    assert te.explain(loaded, "cat").cells[0].text == "one cat"


def test_a_new_file_in_a_folder_is_noticed(file):
    loaded = te.load(file.parent)
    file.with_name("more.txt").write_text("a cat")
    with pytest.raises(te.InputError, match="changed since it was loaded"):
        te.grid(loaded, "cat")


def test_what_may_change_between_calls_is_not_kept(file):
    loaded, dropped = te.load(["cat dog", "cat"]), set()
    vectorizer = TfidfVectorizer(analyzer=lambda text: sorted({*text.split()} - dropped))
    assert list(te.weights(loaded, vectorizer).to_scipy().shape) == [2, 2]
    dropped.add("dog")
    assert list(te.weights(loaded, vectorizer).to_scipy().shape) == [2, 1]
    for n_docs in (3, 4):
        file.write_text("cat\n" * n_docs)
        result = te.explain(loaded, "cat", formulas=f"sklearn(fit={str(file)!r})")
        assert result.cells[0].derivations[0].df == n_docs


def test_reading_options_belong_to_load(tmp_path):
    (table := tmp_path / "table.csv").write_text("title,text\nred fox,a cat\nred hen,a dog\n")
    loaded = te.load(table, column="title")
    assert te.explain(loaded, "red", column="title").cells[0].text == "red fox"
    with pytest.raises(te.InputError, match="already loaded"):
        te.explain(loaded, "cat", column="text")
