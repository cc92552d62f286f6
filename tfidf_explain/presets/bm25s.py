"""The bm25s package: `tokenize`, then `BM25`. A weight is the score of a one-word query."""

from __future__ import annotations

from typing import Any

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula import readers
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import TermList, stop_list
from tfidf_explain.presets import bm25
from tfidf_explain.presets.preset import (
    SUM_OF_WEIGHTS,
    Argument,
    Arguments,
    Preset,
    Setting,
    Settings,
    choice,
    copy_of,
    inert,
    only,
    switch,
)
from tfidf_explain.presets.sklearn import TOKEN_PATTERN

_TF = {
    "lucene": bm25.SATURATION,
    "robertson": bm25.SATURATION,
    "atire": bm25.SCALED_SATURATION,
    "bm25l": bm25.SHIFTED,
    "bm25+": bm25.PLUS,
}
_IDF = {
    "lucene": bm25.LUCENE_IDF,
    "robertson": bm25.ROBERTSON_IDF,
    "atire": "log(N/df)",
    "bm25l": bm25.LUCENE_IDF,
    "bm25+": "log((N+1)/df)",
}
_DELTA = 0.5
LANGUAGES = {
    "en": "english",
    "en_plus": "english_plus",
    "da": "danish",
    "de": "german",
    "es": "spanish",
    "fr": "french",
    "it": "italian",
    "ko": "korean",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ru": "russian",
    "sv": "swedish",
    "tr": "turkish",
    "zh": "chinese",
}


def _stopwords(value: Any) -> TermList | None:
    if value is None or value is False:
        return None
    if isinstance(value, list | tuple | set | frozenset):
        return readers.stop_words(value)
    for code, language in LANGUAGES.items():
        if value is True or value in (code, language):
            return stop_list(f"bm25s_{language}")
    raise readers.Expected(f"a list of words, None or one of {', '.join(LANGUAGES.values())}")


def _stemmer(value: Any) -> str:
    """The language of a PyStemmer. Formula text reads Stemmer.Stemmer('english') as its name."""
    language = readers.text(value)
    return (
        "snowball_porter"
        if language == "porter"
        else f"snowball:{LANGUAGES.get(language, language)}"
    )


def _suggestions(target: Formula) -> list[Setting]:
    name, _, language = (target.stem or "").partition(":")
    stemmers = {"": None, "snowball": language or "english", "snowball_porter": "porter"}
    return [{"stemmer": stemmers[name]}] if name in stemmers else []


def _settings(a: Arguments) -> Settings:
    tf, idf_method = _TF[a.method], a.idf_method or a.method
    scores_absent = a.method in ("bm25l", "bm25+")
    if scores_absent and a.k1 == 0 and (a.method == "bm25+" or a.delta == 0):
        raise FormulaError(f"with k1=0, bm25s gives NaN for every score of method={a.method!r}.")
    if scores_absent and a.b == 1:
        # bm25s scores an absent term without the length, so an empty document is not 0 / 0.
        tf = tf.replace("b * length", "b * max(length, 1)")
    parameters = {
        "lowercase": a.lower,
        "token_pattern": a.token_pattern,
        "stop_words": a.stopwords,
        "stop_given_tokens": False,
        "stem": a.stemmer,
        "unseen": "zero",
        "tf": tf,
        "k1": a.k1,
        "b": a.b,
        "delta": a.delta,
        "absent_terms": "scored" if scores_absent else "zero",
        "idf": _IDF[idf_method],
        "idf_floor": "0" if idf_method == "robertson" else None,
        "dtype": a.dtype,
        "rounding": "every_stage",
        **SUM_OF_WEIGHTS,
    }
    if a.delta != _DELTA and not scores_absent:
        return Settings(parameters, notes=("bm25s uses delta only for 'bm25l' and 'bm25+'.",))
    return Settings(parameters)


PRESETS = [
    Preset(
        name="bm25s",
        library="bm25s",
        summary="tokenize and BM25",
        checked="bm25s 0.3.18",
        settings=_settings,
        arguments={
            "method": choice(*_TF),
            "idf_method": choice(None, *_IDF),
            "k1": copy_of("k1", 1.5),
            "b": copy_of("b", 0.75),
            "delta": copy_of("delta", _DELTA),
            "dtype": copy_of("dtype", "float32"),
            "lower": Argument(True, readers.boolean, "lowercase"),
            "token_pattern": Argument(TOKEN_PATTERN, readers.pattern, "token_pattern"),
            "stopwords": Argument("english", _stopwords, "stop_words"),
            "stemmer": Argument(None, readers.optional(_stemmer)),
            "allow_empty": only(True, "it gives an empty document a placeholder token"),
            "int_dtype": choice("int32", "int64"),
            "backend": choice("numpy", "numba", "auto"),
            "csc_backend": choice("numpy", "scipy", "auto"),
            "corpus": inert(None),
            "auto_compile": inert(True),
            "return_ids": inert(True),
            "show_progress": inert(True),
            "leave": inert(False),
        },
        switches=(
            switch("method", "robertson", "atire", "bm25l", "bm25+"),
            switch("idf_method", "lucene", "robertson", "atire", "bm25+"),
            switch("k1", 1.2),
            switch("stopwords", None, "english_plus"),
            switch("lower", False),
            switch("stemmer", "english"),
        ),
        data_arguments={"corpus": {}},
        suggestions=_suggestions,
        traps=(
            "tokenize removes 33 English stop words by default, before lengths are counted.",
            "The default method leaves out the factor k1 + 1, which rank_bm25 has.",
            "The methods bm25l and bm25+ score terms that a document lacks.",
            "Scores are float32.",
        ),
    )
]
