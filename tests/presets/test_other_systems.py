"""The R, Java and JavaScript presets against further runs of the real systems.

R ran in the locale en_US.UTF-8. The runs of `elasticsearch` are Lucene's, with a boost of k1 + 1.
"""

import sys

import pytest

from tests.support import DATA, assert_weights_equal, load, weights_of
from tfidf_explain.errors import FormulaError, MissingExtraError
from tfidf_explain.presets import find_preset
from tfidf_explain.presets.parsing import parse_formula

RECORDED = {path.stem: load(path) for path in sorted((DATA / "more_recordings/other").iterdir())}
RUNS = [
    pytest.param(recording["documents"], run, id=f"{name}-{run['formula'][:70]}")
    for name, recording in RECORDED.items()
    for run in recording["runs"]
]
PRESETS = [
    "tm",
    "quanteda",
    "tidytext",
    "text2vec",
    "lucene_classic",
    "lucene_bm25",
    "elasticsearch",
    "weka",
    "natural",
    "sqlite_fts5",
]


@pytest.mark.parametrize(("documents", "run"), RUNS)
def test_reproduces_the_real_run(documents, run):
    formula = parse_formula(run["formula"])
    rtol = 1e-6 if formula.dtype == "float32" else 1e-9
    if formula.rounding == "by_subtraction":
        rtol = 0  # in a long document, one bit on the way is more than 1e-6 at the end
    assert_weights_equal(weights_of(documents, run["formula"]), run["results"], rtol=rtol)
    assert parse_formula(formula.text) == formula


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        ("tm(tolower=TRUE, stemming=FALSE, wordLengths=c(3, Inf), normalize=TRUE)", "tm"),
        ("dfm_tfidf(scheme_tf='count', scheme_df='inverse', base=10, force=FALSE)", "quanteda"),
        ("quanteda(what='word', remove_symbols=FALSE, threshold=0)", "quanteda"),
        ("tidytext(token='words', to_lower=TRUE, locale='en_US.UTF-8')", "tidytext"),
        ("text2vec(ngram=c(1, 1), doc_proportion_max=1, vocab_term_max=Inf)", "text2vec"),
        ("BM25Similarity(k1=1.2, b=0.75, discountOverlaps=true)", "lucene_bm25"),
        ("elasticsearch(type='BM25', stopwords='_none_')", "lucene_bm25(boost=2.2)"),
        ("weka('weka.filters.unsupervised.attribute.StringToWordVector -I -T -C -O')", "weka"),
        ("sqlite_fts5(tokenize='unicode61 remove_diacritics 1')", "sqlite_fts5"),
    ],
)
def test_defaults_may_be_spelled_out(pasted, plain):
    assert parse_formula(pasted) == parse_formula(plain)


@pytest.mark.parametrize(
    ("formula", "named"),
    [
        ("tm(weighting='weightSMART', spec='npn')", "spec: the p of 'npn' is not modelled"),
        ("tm(weighting='weightSMART', spec='ltu', pivot=3)", "needs slope"),
        ("tm(weighting='weightSMART', spec='ltc', alpha=0.5)", "alpha is at odds"),
        ("tm(spec='ltc')", "spec is at odds"),
        ("tm(bounds={'local': c(2, Inf)})", "bounds: 'local'"),
        ("tm(bounds=c(2, Inf))", "bounds must be"),
        ("tm(wordLengths=3)", "wordLengths must be"),
        ("tm(wordLengths=c(0, 9), removeNumbers=TRUE)", "wordLengths from 0"),
        ("tm(dictionary=['cat'], bounds={'global': c(2, 3)})", "dictionary together with bounds"),
        ("quanteda(remove_symbols=TRUE)", "remove_symbols"),
        ("tm(language='german')", "language"),
        ("tm(stemming=TRUE, wordLengths=c(3, 9))", "stemming together with"),
        ("elasticsearch(stopwords=['a', '_french_'])", "_french_"),
        ("lucene_bm25(version=7)", "Lucene 7"),
        ("quanteda(docfreq_type='prop')", "docfreq_type"),
        ("quanteda(k=-1)", "k must be"),
        ("quanteda(max_docfreq=0.5)", "max_docfreq must be"),
        ("tidytext(locale='C.UTF-8')", "locale"),
        ("tidytext(token='ngrams')", "token"),
        ("tidytext(stopwords=['the'])", "stopwords"),
        ("text2vec(ngram=c(1, 2))", "ngram"),
        ("text2vec(doc_count_min=2, doc_proportion_min=0.1)", "doc_count_min together with"),
        ("lucene_bm25(b=2)", "b must be"),
        ("lucene_bm25(stopwords='_french_')", "stopwords must be"),
        ("weka('-C -S')", "-S is not modelled"),
        ("weka('-N 2')", "-N 2 is not modelled"),
        ("weka('-W')", "-W needs a value"),
        ("weka('-W many')", "-W must be"),
        ("weka('-C -C')", "-C is given twice"),
        ("weka('-Z')", "no option '-Z'"),
        ("weka('-stemmer weka.core.stemmers.LovinsStemmer')", "-stemmer"),
        ("weka('-tokenizer weka.core.tokenizers.NGramTokenizer')", "-tokenizer"),
        ("weka(wordsToKeep=5)", "wordsToKeep"),
        ("sqlite_fts5(tokenize='ascii', remove_diacritics=2)", "remove_diacritics is at odds"),
    ],
)
def test_refuses_by_name(formula, named):
    with pytest.raises(FormulaError) as refusal:
        parse_formula(formula)
    assert named in refusal.value.message


def test_says_what_quanteda_passes_over():
    [note] = parse_formula("quanteda(scheme_df='inverseprob', smoothing=1)").origin.notes
    assert "smoothing" in note


@pytest.mark.parametrize("name", PRESETS)
def test_every_switch_changes_the_formula(name):
    preset = find_preset(name)
    for group in preset.switches:
        formulas = [preset.default, *map(preset.formula, group)]
        assert len(set(formulas)) == len(formulas)


@pytest.mark.parametrize("formula", ["tidytext", "quanteda"])
def test_only_dictionary_scripts_need_icu(monkeypatch, formula):
    monkeypatch.setitem(sys.modules, "icu4py.breakers", None)
    assert set(weights_of(["café 한국어", "мир"], formula)[0]) == {"café", "한국어"}
    with pytest.raises(MissingExtraError, match="icu4py"):
        weights_of(["私は学生です", "мир"], formula)
