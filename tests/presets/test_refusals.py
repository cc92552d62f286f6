"""What the Python libraries' presets refuse, pass over with a note, and accept as pasted."""

import itertools
import re

import pytest

from tests.support import corpus, weights_of
from tfidf_explain.errors import FormulaError
from tfidf_explain.presets import find_preset
from tfidf_explain.presets.parsing import parse_formula

PRESETS = [
    *("gensim", "gensim_bm25", "nltk", "spark", "spark_hashing", "keras", "keras_legacy"),
    *("textacy", "river", "rank_bm25", "bm25s"),
]


@pytest.mark.parametrize(
    ("formula", "named"),
    [
        # The recordings that have no formula.
        ("gensim(pivot=3.0, normalize=False)", "pivot with normalize=False"),
        ("gensim(smartirs='nnb', built_from='corpus')", "built_from"),
        ("keras_legacy(oov_token='<OOV>')", "oov_token"),
        ("nltk(raw=True)", "raw"),
        ("river(online=True)", "online"),
        ("spark(minTF=2.0)", "minTF"),
        ("textacy(idf_type='bm25', dl_type='sqrt')", "dl_type"),
        ("textacy(tf_type='bm25', idf_type='bm25', dl_type='sqrt')", "dl_type"),
        ("textacy(tf_type='log', idf_type='smooth')", "tf_type"),
        # What the library raises on, or has no number for.
        ("gensim(smartirs='ltc.lnc')", "smartirs"),
        ("gensim(smartirs='zzz')", "smartirs"),
        ("gensim(pivot=0, slope=0)", "pivot"),
        ("gensim(deacc=True)", "deacc"),
        ("gensim_bm25(model='lucene', epsilon=0.1)", "epsilon"),
        ("rank_bm25(delta=1)", "delta"),
        ("rank_bm25(variant='plus', epsilon=0.25)", "epsilon"),
        ("bm25s(stopwords='klingon')", "stopwords"),
        ("bm25s(method='bm25+', k1=0)", "k1"),
        ("keras(max_tokens=1)", "max_tokens"),
        ("keras(pad_to_max_tokens=True)", "pad_to_max_tokens"),
        ("spark(minDF=-1)", "minDF"),
        ("spark_hashing(numFeatures=0)", "numFeatures"),
        ("spark_hashing(minDF=2)", "minDF"),
        # Real settings that are not modelled.
        ("gensim(wlocal='sqrt')", "wlocal"),
        ("gensim(no_below=-1)", "no_below"),
        ("CountVectorizer(norm='l2')", "norm"),
        ("TfidfModel(corpus, 2)", "name=value"),
        ("TfidfModel(corpus, smartirs='ntb')", "built_from"),
        ("gensim(tokenizer='word_tokenize')", "tokenizer"),
        ("bm25s(allow_empty=False)", "allow_empty"),
        ("keras(output_mode='int')", "output_mode"),
        ("keras(ngrams=(1, 3))", "ngrams"),
        ("keras(vocabulary=['a'])", "vocabulary"),
        ("keras_legacy(split='--')", "split"),
        ("river(stop_words='english')", "stop_words"),
        ("river(tokenizer_pattern='(a)?b')", "tokenizer_pattern"),
        ("spark(minTF=0.5)", "minTF"),
        ("spark(minTokenLength=0)", "minTokenLength"),
        (r"spark(pattern=r'\p{Alpha}+', gaps=False)", "pattern"),
        (r"spark(pattern=r'\b\w+', gaps=False)", "pattern"),
        ("spark(pattern='(a)b', gaps=False)", "pattern"),
        ("spark(pattern='--|,')", "gaps=True"),
        ("spark(stopWords='english')", "stopWords"),
        ("spark(stopWords=['a'], toLowercase=False)", "toLowercase"),
        ("spark(pattern='a*|b', gaps=False)", "pattern"),
        ("spark(p=3)", "p"),
    ],
)
def test_refused_by_name(formula, named):
    with pytest.raises(FormulaError, match=re.escape(named)):
        parse_formula(formula)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("gensim(smartirs='ann')", "empty document"),
        ("spark(minDF=3, maxDF=0.25)", "maxDF"),
        ("textacy(min_df=5, max_df=2)", "empty vocabulary"),
    ],
)
def test_refused_on_this_corpus(formula, cause):
    with pytest.raises(FormulaError, match=cause):
        weights_of(corpus("messy"), formula)


@pytest.mark.parametrize(
    ("formula", "same_as", "named"),
    [
        ("gensim(slope=0.6)", "gensim", "slope"),
        ("gensim(smartirs='nfc', normalize=False)", "gensim", "normalize"),
        ("bm25s(delta=1)", "bm25s", "delta"),
        (
            "elasticsearch(stopwords='english')",
            "elasticsearch(stop_words=['english'])",
            "_english_",
        ),
        ("gensim(no_below=2)", "gensim(no_below=2, no_above=0.5)", "no_above=0.5"),
        ("textacy(max_df=1)", "textacy", "max_df"),
        ("textacy(vocabulary_terms=['a'], min_df=2)", "textacy(vocabulary=['a'])", "prune"),
        ("keras_legacy(char_level=True, split=',')", "keras_legacy(char_level=True)", "split"),
        (
            "river(tokenizer=str.split, tokenizer_pattern='a')",
            "river(tokenizer=str.split)",
            "pattern",
        ),
    ],
)
def test_what_the_library_passes_over_gets_a_note(formula, same_as, named):
    parsed = parse_formula(formula)
    assert parsed == parse_formula(same_as)
    assert named in " ".join(parsed.origin.notes)


@pytest.mark.parametrize(
    ("pasted", "name"),
    [
        ("models.TfidfModel(corpus=None, dictionary=None, normalize=True, slope=0.25)", "gensim"),
        ("OkapiBM25Model(k1=1.5, b=0.75, epsilon=0.25)", "gensim_bm25"),
        ("BM25Okapi(tokenizer=None, k1=1.5, b=0.75, epsilon=0.25)", "rank_bm25"),
        ("spark(minTF=1.0, minDF=1.0, maxDF=9223372036854775807, vocabSize=262144)", "spark"),
        ("spark(maxDF=9.223372036854776e+18, inputCol='words', outputCol='tf')", "spark"),
        ("HashingTF(inputCol='words', numFeatures=2**18, binary=False)", "spark_hashing"),
        ("HashingTF(numFeatures=1<<18)", "spark_hashing"),
        ("TfidfModel(corpus, id2word=dictionary)", "gensim"),
        ("OkapiBM25Model(corpus, dictionary=self.dictionary)", "gensim_bm25"),
        ("OkapiBM25Model(bows)", "gensim_bm25(built_from='corpus')"),
        ("BM25Plus(tokenized_corpus)", "rank_bm25(variant='plus')"),
        ("CountVectorizer(inputCol='words', minDF=2)", "spark(minDF=2)"),
        ("tm(weighting=weightTfIdf, language='english')", "tm"),
        ("elasticsearch(stopwords=['_english_'])", "elasticsearch(stop_words='lucene')"),
        ("elasticsearch(stopwords='a, the')", "elasticsearch(stop_words=['a', 'the'])"),
        ("keras.layers.TextVectorization(output_mode='tf_idf', vocabulary=None)", "keras"),
        ("keras_legacy(num_words=None, split=' ', oov_token=None, mode='tfidf')", "keras_legacy"),
        ("bm25s(stopwords='en', stemmer=None, show_progress=False, backend='auto')", "bm25s"),
    ],
)
def test_pasted_defaults_change_nothing(pasted, name):
    parsed = parse_formula(pasted)
    assert parsed == parse_formula(name)
    assert not parsed.origin.notes


@pytest.mark.parametrize("name", PRESETS)
def test_every_switch_parses_back(name):
    preset = find_preset(name)
    formulas = list(map(preset.formula, itertools.chain([{}], *preset.switches)))
    assert [parse_formula(each.text) for each in formulas] == formulas
