"""Advice on gensim, whose TfidfModel takes functions for tf, idf and norm."""

from __future__ import annotations

import math

from tfidf_explain.compare.advice import python_code
from tfidf_explain.compare.advice.library import (
    IN_YOUR_TOKENS,
    OF_TOKENS,
    OF_WEIGHTING,
    Library,
    Means,
    among,
    keywords,
    statement,
)
from tfidf_explain.formula import variables
from tfidf_explain.formula.expression import Expression, Operation
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.notation import NumPyCode, literal, text_of
from tfidf_explain.presets.arguments import Call, Setting
from tfidf_explain.presets.gensim import FILTER_ARGUMENTS

# wlocal is called with an array of one document's counts.
_IN_WLOCAL = {
    "count": "count",
    "length": "count.sum()",
    "distinct": "len(count)",
    "max_count": "count.max(initial=1)",
    "mean_count": "(count.sum() / max(len(count), 1))",
    "N": "dictionary.num_docs",
    "avg_length": "(sum(dictionary.cfs.values()) / dictionary.num_docs)",
}
_NORMALIZE = {
    None: "normalize=False",
    "l2": "normalize=True",
    "l1": "normalize=lambda vector: unitvec(vector, 'l1')",
}
_OF_MODEL = ("smartirs", "normalize", "pivot", "slope", "k1", "b", "epsilon")
_OF_TOKENIZER = ("deacc", "min_len", "max_len")
_BM25_MODELS = {"okapi": "OkapiBM25Model", "lucene": "LuceneBM25Model", "atire": "AtireBM25Model"}


def _program(call: Call, wanted: Formula) -> str | None:
    differences = set(call.formula.differences(wanted))
    is_bm25 = call.preset.name == "gensim_bm25"
    arguments: list[str] | None = keywords(among(call, _OF_MODEL))
    if differences & OF_WEIGHTING and not is_bm25:
        arguments, differences = _functions(wanted), differences - OF_WEIGHTING
    if arguments is None or differences - OF_TOKENS:
        return None
    filters = keywords(among(call, FILTER_ARGUMENTS))
    source = "corpus" if call.value("built_from") == "corpus" else "dictionary=dictionary"
    model = _BM25_MODELS[call.value("model")] if is_bm25 else "TfidfModel"
    return python_code.with_imports(
        [
            *(_tokens(call, wanted)),
            "dictionary = Dictionary(tokens)",
            *[statement("dictionary.filter_extremes", filters)] * bool(filters),
            "corpus = [dictionary.doc2bow(words) for words in tokens]",
            statement(f"model = {model}", [source, *arguments]),
            "vectors = [model[bow] for bow in corpus]",
        ]
    )


def _tokens(call: Call, wanted: Formula) -> list[str]:
    if OF_TOKENS.isdisjoint(call.formula.differences(wanted)) and (own := _tokenizer(call)):
        return [f"tokens = [{own} for text in documents]"]
    return python_code.tokens(wanted)


def _tokenizer(call: Call) -> str | None:
    name = call.value("tokenizer")
    arguments = ", ".join(["text", *keywords(among(call, _OF_TOKENIZER))])
    return f"{name}({arguments})" if isinstance(name, str) else None


def _functions(wanted: Formula) -> list[str] | None:
    parts = [_wlocal(wanted), _wglobal(wanted), _normalize(wanted)]
    if None in parts or wanted.absent_terms != "zero":
        return None
    defaults = (
        "wlocal=lambda count: count",
        "wglobal=lambda df, N: df2idf(df, N)",
        "normalize=True",
    )
    return [part for part in parts if part and part not in defaults]


def _notation(wanted: Formula, names: dict[str, str]) -> NumPyCode:
    constants = {name: literal(getattr(wanted, name)) for name in variables.CONSTANTS}
    return NumPyCode(wanted.log_base, constants | names)


def _wlocal(wanted: Formula) -> str | None:
    code = _notation(wanted, _IN_WLOCAL)
    if wanted.tf.names - code.values.keys() or wanted.stored_length != "exact":
        return None
    tf = code.write(wanted.tf)
    if wanted.boost != 1:
        tf = f"{literal(wanted.boost)} * ({tf})"
    if "count" not in wanted.tf.names:
        tf = f"np.full(len(count), {tf})"
    return f"wlocal=lambda count: {tf}"


def _wglobal(wanted: Formula) -> str | None:
    idf, code = wanted.idf, _notation(wanted, {"df": "df", "N": "N"})
    if idf is None:
        return "wglobal=lambda df, N: 1"
    if not isinstance(idf, Expression) or idf.names - code.values.keys():
        return None
    if wanted.idf_floor or wanted.idf_min_df > 1:
        return None
    offset = literal(wanted.idf_offset)
    match idf.root:
        case Operation("log", (Operation("/", (above, below)),)):
            arguments = [code.write(Expression(below)), code.write(Expression(above))]
            arguments += [_log_base(wanted)] * (wanted.log_base != 2)
            arguments += [f"add={offset}"] * bool(wanted.idf_offset)
            return f"wglobal=lambda df, N: df2idf({', '.join(arguments)})"
    return f"wglobal=lambda df, N: {code.write(idf)}" + f" + {offset}" * bool(wanted.idf_offset)


def _log_base(wanted: Formula) -> str:
    return f"log_base={'math.e' if wanted.log_base == math.e else literal(wanted.log_base)}"


def _normalize(wanted: Formula) -> str | None:
    norm = text_of(wanted.norm) if wanted.norm else None
    return None if wanted.norm_before_idf else _NORMALIZE.get(norm)


def _by_wglobal(wanted: Formula, argument: str) -> str:
    """The advice to set `wglobal`, which names df2idf only where that can give the idf."""
    return f"wglobal: df2idf({argument})" if "df2idf" in (_wglobal(wanted) or "") else "wglobal=…"


def _words(setting: Setting, call: Call) -> str:
    """A setting in gensim's words, with each argument in the call that takes it."""
    words = [_BM25_MODELS[setting["model"]]] if "model" in setting else []
    if "built_from" in setting:
        words.append(f"built with {setting['built_from']}=")
    words += keywords({name: value for name, value in setting.items() if name in _OF_MODEL})
    if setting.keys() & {"tokenizer", *_OF_TOKENIZER}:
        words.append(_tokenizer(call) or "text.split()")
    if setting.keys() & {*FILTER_ARGUMENTS}:
        filters = ", ".join(keywords(among(call, FILTER_ARGUMENTS)))
        words.append(f"filter_extremes({filters})" if filters else "no filter_extremes")
    return ", ".join(words)


_QUERIES: dict[object, str] = {
    "same": "model[query]",
    "count": "doc2bow(query) alone",
    "binary": "smartirs='bnn' on the query",
}
_SHARED: dict[str, Means] = {
    **dict.fromkeys(OF_TOKENS, IN_YOUR_TOKENS),
    **dict.fromkeys(["min_df", "max_df", "max_features"], "filter_extremes"),
    **dict.fromkeys(["vocabulary", "min_cf"], "filter_tokens"),
    "query": lambda f: _QUERIES.get(f.query),
    "similarity": lambda f: ", ".join(
        f"normalize_{each}={f.similarity == 'cosine'}" for each in ("queries", "documents")
    ),
}
_WEIGHTING: dict[str, Means] = {
    **dict.fromkeys(["tf", "boost"], lambda f: _wlocal(f) and "wlocal=…"),
    "log_base": lambda f: (
        "wlocal=…, wglobal=…" if f.tf.uses_log_base else _by_wglobal(f, "log_base=…")
    ),
    "idf": lambda f: _by_wglobal(f, "…"),
    "idf_offset": lambda f: _by_wglobal(f, f"add={literal(f.idf_offset)}"),
    **dict.fromkeys(["idf_floor", "idf_min_df"], "wglobal=…"),
    "norm": _normalize,
}

LIBRARIES = {
    "gensim": Library(
        "python", _program, _SHARED | _WEIGHTING, overriding=["smartirs"], spell=_words
    ),
    "gensim_bm25": Library("python", _program, _SHARED, spell=_words),
}
