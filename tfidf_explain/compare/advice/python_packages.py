"""Advice on NLTK, rank_bm25, bm25s, textacy, river and Keras."""

from __future__ import annotations

from collections.abc import Callable

from tfidf_explain.compare.advice.library import (
    IN_YOUR_TOKENS,
    OF_TOKENS,
    OF_WEIGHTING,
    Library,
    Means,
    Program,
    among,
    as_called,
    keywords,
    statement,
    without,
)
from tfidf_explain.compare.advice.python_code import tokens, with_imports
from tfidf_explain.formula.model import Formula
from tfidf_explain.presets.arguments import Call, Setting
from tfidf_explain.presets.bm25s import LANGUAGES
from tfidf_explain.presets.rank_bm25 import CLASSES

_BM25_PARTS = ("tf", "log_base", "idf", "idf_offset", "norm", "stored_length")
_BM25S_TOKENS = ("lower", "token_pattern", "stopwords", "stemmer")
_BM25S_MODEL = ("method", "idf_method", "k1", "b", "delta", "dtype")
_YOUR_TOKENS: dict[str, Means] = dict.fromkeys(OF_TOKENS, IN_YOUR_TOKENS)


def _on_tokens(write: Callable[[Call], list[str]]) -> Program:
    """The program of a library that takes whatever tokens it is given."""

    def program(call: Call, wanted: Formula) -> str | None:
        if set(call.formula.differences(wanted)) - OF_TOKENS:
            return None
        return with_imports([*tokens(wanted), *write(call)])

    return program


def _rank_bm25(call: Call) -> list[str]:
    arguments = keywords(without(call, ["variant", "tokenizer"]))
    return [statement(f"bm25 = {CLASSES[call.value('variant')]}", ["tokens", *arguments])]


def _rank_bm25_words(setting: Setting, _: Call) -> str:
    chosen = [CLASSES[setting["variant"]]] if "variant" in setting else []
    return ", ".join(chosen + keywords({n: v for n, v in setting.items() if n != "variant"}))


def _bm25s_keywords(setting: Setting) -> list[str]:
    language = setting.get("stemmer")
    stemmer = f"stemmer=Stemmer.Stemmer({LANGUAGES.get(str(language), language)!r})"
    return [
        stemmer if language and each.startswith("stemmer=") else each for each in keywords(setting)
    ]


def _bm25s(call: Call, wanted: Formula) -> str | None:
    differences = set(call.formula.differences(wanted))
    if differences - OF_TOKENS:
        return None
    arguments = ["documents", *_bm25s_keywords(among(call, _BM25S_TOKENS))]
    return with_imports(
        [
            *(tokens(wanted) if differences else [statement("tokens = bm25s.tokenize", arguments)]),
            statement("retriever = bm25s.BM25", keywords(among(call, _BM25S_MODEL))),
            "retriever.index(tokens)",
        ]
    )


def _textacy(call: Call) -> list[str]:
    made = statement("vectorizer = Vectorizer", keywords(call.arguments))
    return [made, "X = vectorizer.fit_transform(tokens)"]


def _river(call: Call) -> str:
    return with_imports(
        [
            statement("model = TFIDF", keywords(without(call, ["on"]))),
            "for text in documents:",
            "    model.learn_one(text)",
            "vectors = [model.transform_one(text) for text in documents]",
        ]
    )


def _keras(call: Call) -> str:
    arguments = keywords({"output_mode": "tf_idf", **call.arguments})
    made = statement("layer = keras.layers.TextVectorization", arguments)
    return with_imports([made, "layer.adapt(documents)", "X = layer(documents)"])


def _keras_legacy(call: Call) -> str:
    return with_imports(
        [
            statement("tokenizer = Tokenizer", keywords(without(call, ["mode"]))),
            "tokenizer.fit_on_texts(documents)",
            f"X = tokenizer.texts_to_matrix(documents, mode={call.value('mode')!r})",
        ]
    )


_KERAS: dict[str, Means] = {
    **dict.fromkeys(["unicode_form", "lowercase", "strip_accents"], "standardize=…"),
    "delete_pattern": "standardize=…",
    "token_pattern": "split=…",
    **dict.fromkeys(["idf", "idf_offset"], "idf_weights=…"),
    "vocabulary": "vocabulary=…",
}

LIBRARIES = {
    "nltk": Library(
        "python",
        _on_tokens(lambda _: ["collection = TextCollection(tokens)"]),
        _YOUR_TOKENS,
        closed=OF_WEIGHTING,
    ),
    "rank_bm25": Library(
        "python", _on_tokens(_rank_bm25), _YOUR_TOKENS, _BM25_PARTS, spell=_rank_bm25_words
    ),
    "bm25s": Library(
        "python",
        _bm25s,
        _YOUR_TOKENS | {"stem": "stemmer=…"},
        _BM25_PARTS,
        spell=lambda setting, _: ", ".join(_bm25s_keywords(setting)),
    ),
    "textacy": Library("python", _on_tokens(_textacy), _YOUR_TOKENS),
    "river": Library("python", as_called(_river), dict.fromkeys(OF_TOKENS, "tokenizer=…")),
    "keras": Library("python", as_called(_keras), _KERAS),
    "keras_legacy": Library("python", as_called(_keras_legacy), _YOUR_TOKENS),
}
