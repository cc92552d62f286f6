"""Each fix that is offered is run, and must give the other side's numbers."""

import json
import random
import sqlite3
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.support import assert_weights_equal, corpus, rows_of, weights_of, zipf_documents
from tfidf_explain import diff, explain
from tfidf_explain.api.inputs import evaluator_of
from tfidf_explain.compare.fixes import fixes
from tfidf_explain.compare.proof import Proof
from tfidf_explain.presets import all_presets
from tfidf_explain.presets.parsing import parse_formula
from tfidf_explain.read.corpus.opening import open_corpus
from tfidf_explain.weighting.sample import Sample

MESSY = corpus("messy")
FIVE = [
    *("the cat sat on the mat", "the dog sat on the log", "the cat chased the dog"),
    *("dogs and cats run fast", "my cat eats fish"),
]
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


def run_snippet(documents, fix):
    """The weights that the real library gives under the pasted code, if it is installed here."""
    preset, names = fix.side.origin.preset, {"documents": documents}
    if preset not in ("sklearn", "gensim", "gensim_bm25", "nltk", "rank_bm25", "bm25s"):
        if fix.language == "python":
            compile(fix.snippet, "snippet", "exec")
        return None
    exec(fix.snippet, names)
    if preset == "sklearn":
        return rows_of(names["vectorizer"], names["X"])
    if preset.startswith("gensim"):
        return [{names["dictionary"][i]: w for i, w in vector} for vector in names["vectors"]]
    tokens = names["tokens"]
    if not isinstance(tokens, list):
        terms = {number: term for term, number in tokens.vocab.items()}
        tokens = [[terms[number] for number in ids if terms[number]] for ids in tokens.ids]
    if preset == "nltk":
        return [{t: names["collection"].tf_idf(t, words) for t in words} for words in tokens]
    model = names["bm25" if preset == "rank_bm25" else "retriever"]
    return [{t: model.get_scores([t])[row] for t in words} for row, words in enumerate(tokens)]


def assert_fixes_work(documents, result):
    assert sum(bool(fix.formula or fix.snippet) for fix in result.fixes) <= 1
    for fix in result.fixes:
        expected = weights_of(documents, fix.target.text)
        single = "float32" in (fix.side.dtype, fix.target.dtype)
        if fix.formula:
            assert_weights_equal(weights_of(documents, fix.formula.text), expected, 1e-6)
        assert fix.code in (None, fix.snippet)
        if fix.snippet and not fix.left_to_do and (actual := run_snippet(documents, fix)):
            assert_weights_equal(actual, expected, 1e-5 if single else 1e-9)


def flat(result):
    return " ".join(str(result).split())


def wordings_of(causes, library):
    return {c.parameter: w.text for c in causes for w in c.wordings if w.library == library}


def fix_on(side, target, documents=MESSY):
    """The fix for one side, even where the other has a better one."""
    a, b = parse_formula(target), parse_formula(side)
    evidence = Sample.spread(evaluator_of(open_corpus(documents)), 100)
    return SimpleNamespace(fixes=fixes(a, b, a.differences(b), evidence, keep_a=True))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("other", [*list(all_presets())[1:], *SETTINGS])
def test_scikit_learn_against(other):
    for documents in (MESSY, [*zipf_documents(12), "long " * 45 + "tail"]):
        result = fix_on("sklearn", other, documents)
        assert result.fixes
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
    assert said["idf_offset"][1] == ("gensim", "wglobal: df2idf(add=1)")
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
    assert result.causes[0].wordings[-1].text.replace(" = ", "=").startswith(argument)
    assert result.fixes[0].arguments.startswith(argument)
    assert_fixes_work(MESSY, result)


def test_hashing_is_not_a_matter_of_preparing_the_input():
    fixes = diff(MESSY, "spark", "spark_hashing(numFeatures=8)").fixes
    assert [fix.formula for fix in fixes] == [None, None]


def test_it_says_so_when_there_is_no_fix():
    result = diff(MESSY, "nltk", "sqlite_fts5")
    assert not any(fix.code or fix.formula for fix in result.fixes)
    assert "No way was found to get the numbers of sqlite_fts5 from nltk" in flat(result)
    assert "NLTK has no switch for tf" in flat(result)


@pytest.fixture
def train(tmp_path):
    path = tmp_path / "train.txt"
    path.write_text("the cat\nthe dog\na hat\n")
    return str(path)


def test_a_difference_in_fit_is_mended_by_fitting(train):
    result = diff(MESSY, "sklearn", f"sklearn(fit={train!r})")
    assert result.fixes[0].formula == result.fixes[0].target
    assert flat(result).count("fit it on the same documents") == 1


def test_code_says_what_else_it_reads(train):
    target = f"sklearn(fit={train!r}, idf_offset=0)"
    [code] = [fix.code for fix in diff(MESSY, target, "sklearn").fixes if fix.code]
    assert train in code
    names = {"documents": MESSY, "fit_documents": ["the cat", "the dog", "a hat"]}
    exec(code, names)
    assert_weights_equal(rows_of(names["vectorizer"], names["X"]), weights_of(MESSY, target))


TOKENS = [
    "lowercase=True",
    "lowercase='ascii', delete_pattern='[0-9.]'",
    r"token_pattern=r'\w+', min_length=2, max_length=6, unicode_form='NFC'",
    "stop_words='english', stem='nltk_porter', ngram_range=(1, 2)",
    "stop_words='nltk', stem='snowball', order=['stem', 'stop_words']",
    "stop_words='gensim', stem='porter', lowercase='each_token'",
    "stem='nltk_snowball:german', min_length=3, length_unit='bytes'",
    "token_pattern=WORDS, stem='snowball2', strip_accents='unicode'",
]


@pytest.mark.parametrize("tokens", TOKENS)
@pytest.mark.parametrize("library", ["sklearn", "gensim", "nltk", "rank_bm25", "bm25s"])
def test_any_tokens_can_be_given(library, tokens):
    documents = [*zipf_documents(9, seed=len(tokens)), "Running dogs were running, 3.50 ran"]
    result = fix_on(library, f"custom({library}, {tokens})", documents)
    assert all(fix.snippet and not (fix.left_to_do or fix.no_switch) for fix in result.fixes)
    assert_fixes_work(documents, result)


@pytest.mark.parametrize(
    ("side", "target", "shown"),
    [
        ("gensim", "sklearn", "df2idf(df + 1, N + 1, log_base=math.e, add=1)"),
        ("gensim", "sklearn(sublinear_tf=True, norm='l1', min_df=2)", "no_below=2"),
        ("gensim(smartirs='ltc')", "textbook", "wlocal="),
        ("gensim", "tm", "count.sum()"),
        ("gensim", "smart('Lpc')", "wglobal="),
        ("gensim", "custom(mmds, tf='2', idf=None, boost=3)", "np.full"),
        ("gensim", "bm25s", "dictionary.cfs"),
        ("gensim", "gensim(smartirs='Ltu', tokenizer='simple_preprocess')", "smartirs='Ltu'"),
        ("gensim", "gensim(tokenizer='preprocess_string')", "preprocess_string(text)"),
        ("gensim_bm25", "bm25s(k1=1.1)", "LuceneBM25Model(dictionary=dictionary, k1=1.1)"),
        ("rank_bm25", "gensim_bm25(b=0.5)", "BM25Okapi(tokens, b=0.5)"),
        ("rank_bm25", "bm25s(method='bm25+')", "BM25Plus(tokens, delta=0.5)"),
        ("bm25s(k1=3)", "bm25s(stemmer='english')", "stemmer=Stemmer.Stemmer('english')"),
        ("nltk", "custom(wikipedia, log_base='e')", "TextCollection(tokens)"),
        ("sklearn", "sklearn(stop_words={'the'}, dtype=np.float32)", "dtype=np.float32"),
    ],
)
def test_pasted_code_gives_the_numbers(side, target, shown):
    result = fix_on(side, target)
    [fix] = result.fixes
    assert shown in fix.snippet and not fix.left_to_do
    assert_fixes_work(MESSY, result)


@pytest.mark.parametrize("tokenize", ["porter", "ascii", "porter unicode61 remove_diacritics 2"])
def test_sqlite_is_advised_in_sql(tokenize):
    target = f"sqlite_fts5(tokenize={tokenize!r})"
    [fix] = fix_on("sqlite_fts5(remove_diacritics=0)", target).fixes
    db = sqlite3.connect(":memory:")
    db.execute(fix.snippet)
    db.execute("create virtual table terms using fts5vocab(documents, instance)")
    db.executemany("insert into documents(rowid, text) values (?, ?)", enumerate(MESSY))
    held = set(db.execute("select doc, term from terms"))
    db.close()
    rows = weights_of(MESSY, target)
    assert held == {(row, term) for row, terms in enumerate(rows) for term in terms}


@pytest.mark.parametrize(
    ("side", "target", "language", "shown"),
    [
        ("tm", "tm(wordLengths=c(1, Inf), tolower=FALSE)", "r", "wordLengths = c(1, Inf)"),
        ("quanteda", "custom(quanteda, log_base='e', norm='l2')", "r", "base = exp(1)"),
        ("text2vec", "text2vec(preprocessor=tolower)", "r", "preprocessor = tolower)"),
        ("spark", "custom(spark, norm='l2')", "python", "outputCol='features', p=2.0)"),
        ("lucene_bm25", "elasticsearch", "java", "new BoostQuery(query, 2.2f)"),
        ("lucene_bm25", "lucene_bm25(analyzer='english', stopwords=[])", "java", "EMPTY_SET"),
        ("quanteda", "tm(normalize=FALSE)", "r", "x <- dfm(toks)"),
        ("weka", "weka('-C -I')", "java", 'splitOptions("-C -I")'),
        ("natural", "natural(stopwords=['a'])", "javascript", 'setStopwords(["a"])'),
    ],
)
def test_each_library_is_advised_in_its_language(side, target, language, shown):
    [fix] = fix_on(side, target).fixes
    assert fix.language == language and shown in fix.snippet


def test_elasticsearch_is_given_its_index_settings():
    [fix] = fix_on("elasticsearch", "elasticsearch(k1=2, stopwords='_english_')").fixes
    settings = json.loads(fix.snippet.partition("\n")[2])["settings"]
    assert settings["similarity"]["default"] == {"type": "BM25", "k1": 2}
    assert settings["analysis"]["analyzer"]["default"]["stopwords"] == "_english_"


def test_a_librarys_own_function_comes_before_code_by_hand():
    [fix] = diff(FIVE, "gensim", "sklearn").fixes
    assert fix.library == "gensim" and "df2idf" in fix.snippet


def test_spark_has_other_stages():
    causes = diff(MESSY, "spark", "sklearn(stop_words=['the'], ngram_range=(2, 2))").causes
    said = wordings_of(causes, "Spark")
    assert said["norm"] == "Normalizer(p=2.0)" and said["ngram_range"] == "NGram(n=2)"
    assert said["stop_words"] == "StopWordsRemover(stopWords=['the'])"
    assert said["token_pattern"].startswith("RegexTokenizer(")


def test_a_pattern_restores_words_of_one_character():
    documents = ["私 は 猫 が 好き です", "猫 は 魚 を 食べる 猫", "犬 と 東京"]
    result = explain(documents, "猫", docs=[2])
    said = wordings_of(result.cells[0].derivations[1].causes, "scikit-learn")
    assert said["token_pattern"].startswith(r"token_pattern=r'\S+'")
    assert r"CountVectorizer(token_pattern=r'\S+')" in result.fixes[0].code
    assert_fixes_work(documents, result)


def test_a_fix_for_one_cell_names_the_terms_that_it_misses():
    result = explain(FIVE, "fish", docs=[5], formulas=["bm25s", "rank_bm25"])
    said = wordings_of(result.cells[0].derivations[1].causes, "bm25s")
    assert said["tf"] == "method='atire'" and said["idf"].startswith("idf_method='robertson'")
    [fix] = result.fixes
    assert run_snippet(FIVE, fix)[4]["fish"] == pytest.approx(1.225919, abs=1e-6)
    assert (set(fix.terms_missed), fix.left_to_do) == ({"the", "cat"}, ("idf_floor",))
    assert fix.formula is fix.arguments is None


def test_a_switch_says_what_else_it_needs():
    result = diff(FIVE, "sklearn(norm=None, tf='count / length')", "sklearn")
    assert wordings_of(result.causes, "scikit-learn") == {"norm": "norm=None (needs tf too)"}
    assert "in sklearn, to match A norm norm=None" in flat(result)


def test_lucene_is_told_one_analyzer():
    causes = diff([*FIVE, "the cats"], "sklearn", "lucene_bm25(analyzer='english')").causes
    said = wordings_of(causes, "Lucene")
    assert said["stem"] == said["stop_words"] == "new StandardAnalyzer()"
    assert wordings_of(causes, "scikit-learn")["stem"] == "analyzer=…"


def test_arguments_of_one_call_are_given_together():
    causes = diff(MESSY, "lucene_bm25(k1=0.9, b=0.4)", "lucene_bm25").causes
    assert {cause.wordings[1].text for cause in causes} == {"new BM25Similarity(0.9f, 0.4f)"}
    [cause] = diff(MESSY, "gensim(min_df=2)", "gensim").causes
    assert cause.wordings[1].text == "filter_extremes(no_below=2, no_above=1.0, keep_n=None)"


def test_smartirs_is_not_offered_beside_a_function_that_it_overrides():
    said = wordings_of(diff(MESSY, "gensim", "sklearn(sublinear_tf=True)").causes, "gensim")
    assert said["tf"] == "wlocal=…"


def test_another_spelling_of_a_switch_is_not_denied():
    causes = diff(MESSY, "sklearn(tf='ln(count) + 1')", "sklearn").causes
    assert wordings_of(causes, "scikit-learn") == {"tf": "sublinear_tf=True"}


@pytest.mark.parametrize(
    ("side", "change", "said"),
    [
        ("sklearn", "similarity='dot'", "linear_kernel"),
        ("elasticsearch(shards=3)", "shards=1", "search_type=dfs_query_then_fetch"),
        ("elasticsearch", "match='all'", '"operator": "and"'),
        ("lucene_bm25", "match='all'", "Occur.MUST"),
        ("sqlite_fts5", "match='all'", "words joined by AND"),
        ("rank_bm25", "coord=True", ""),
    ],
)
def test_scoring_causes_are_worded(side, change, said):
    a, b = parse_formula(side), parse_formula(f"custom({side}, {change})")
    [cause] = Proof(a, b, lambda formula: formula, lambda x, y, _: x == y, scoring=True).causes()
    assert cause.wordings[0].text == said


def test_a_pattern_is_whole_or_left_out():
    pattern = r"(?:[a-z]+ (?=the)|[0-9]+(?:[.,][0-9]+)*|[A-Z][a-z]+|[a-z]{3,}|#\w+|@\w+)"
    printed = str(diff(MESSY, f"sklearn(token_pattern=r'{pattern}')", "sklearn"))
    assert f"        token_pattern=r'{pattern}'\n" in printed
    assert "token_pattern=…" in printed


def test_advice_imports_no_library():
    code = (
        "import sys, tfidf_explain as t; str(t.diff(['a b', 'b cc'], 'gensim', 'sklearn'));"
        "assert not {'sklearn', 'gensim', 'nltk'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
