"""Advice on Lucene and Weka in Java, Elasticsearch in JSON, SQLite in SQL and natural in JS."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

from tfidf_explain.compare.advice.library import (
    OF_TOKENS,
    OF_WEIGHTING,
    Library,
    Means,
    among,
    as_called,
)
from tfidf_explain.formula.notation import literal
from tfidf_explain.formula.values import stop_list
from tfidf_explain.presets import weka
from tfidf_explain.presets.arguments import Call, Setting


def _json(value: Any) -> str:
    """A value as JSON, which is also how Java and JavaScript write a string."""
    return json.dumps(value, ensure_ascii=False, default=sorted)


def _analyzer(call: Call) -> str:
    formula, words = call.formula, call.formula.stop_words
    if words is None:
        stop_set = "CharArraySet.EMPTY_SET"
    elif words == stop_list("lucene"):
        stop_set = "EnglishAnalyzer.getDefaultStopSet()"
    else:
        stop_set = f"StopFilter.makeStopSet({', '.join(map(_json, words.terms))})"
    has_own_list = bool(formula.stem) or call.value("version") == 4
    is_default = words == (stop_list("lucene") if has_own_list else None)
    return f"new {'English' if formula.stem else 'Standard'}Analyzer({stop_set * (not is_default)})"


def _similarity(call: Call) -> str:
    if call.preset.name == "lucene_bm25":
        return f"new BM25Similarity({literal(call.value('k1'))}f, {literal(call.value('b'))}f)"
    return f"new {'Default' if call.value('version') == 4 else 'Classic'}Similarity()"


def _boost(call: Call) -> str:
    boost = f"{literal(call.value('boost'))}f"
    is_old = call.value("version") == 4
    return f"query.setBoost({boost})" if is_old else f"new BoostQuery(query, {boost})"


def _lucene_words(setting: Setting, call: Call) -> str:
    words = {
        "version": "Lucene 4" if call.value("version") == 4 else "Lucene 8 or later",
        **dict.fromkeys(["analyzer", "stopwords"], _analyzer(call)),
        **dict.fromkeys(["k1", "b"], _similarity(call)),
        "boost": _boost(call),
    }
    return ", ".join(dict.fromkeys(words[name] for name in setting if name in words))


def _lucene(call: Call) -> str:
    is_old = call.value("version") == 4
    version = "Version.LATEST, " * is_old
    return "\n".join(
        [
            f"// {_lucene_words({'version': None}, call)}. Index the documents again with config.",
            f"Analyzer analyzer = {_analyzer(call)};",
            f"Similarity similarity = {_similarity(call)};",
            f"IndexWriterConfig config = new IndexWriterConfig({version}analyzer);",
            "config.setSimilarity(similarity);",
            "searcher.setSimilarity(similarity);",
            *[f"{'query = ' * (not is_old)}{_boost(call)};"] * (call.value("boost") != 1),
        ]
    )


def _members(setting: Setting, _: Call) -> str:
    return ", ".join(
        f"{_json(name)}: {_json('_none_' if value is None else value)}"
        for name, value in setting.items()
    )


def _elasticsearch(call: Call) -> str:
    formula = call.formula
    similarity = {"type": "BM25", **among(call, ["k1", "b"])}
    analyzer: dict[str, Any] = {"type": "english" if formula.stem else "standard"}
    if formula.stop_words != (stop_list("lucene") if formula.stem else None):
        analyzer["stopwords"] = call.value("stopwords") or "_none_"
    lines = [
        "PUT /documents",
        '{"settings": {',
        '  "number_of_shards": 1,',
        f'  "similarity": {_json({"default": similarity})},',
        f'  "analysis": {_json({"analyzer": {"default": analyzer}})}',
        "}}",
    ]
    if call.value("boost") != 1:
        match = {"text": {"query": "your words", "boost": call.value("boost")}}
        lines += ["GET /documents/_search", _json({"query": {"match": match}})]
    return "\n".join(lines)


def _tokenize(_: Iterable[str], call: Call) -> str:
    words = [word.strip("'\"") for word in call.value("tokenize").lower().split()]
    if call.value("remove_diacritics") != 1:
        words += ["unicode61"] * (words == ["porter"])
        words += ["remove_diacritics", str(call.value("remove_diacritics"))]
    return f"tokenize = '{' '.join(words)}'"


def _sqlite(call: Call) -> str:
    return f"CREATE VIRTUAL TABLE documents USING fts5(text, {_tokenize((), call)});"


def _weka(call: Call) -> str:
    options = _json(call.value("options").replace(weka.FILTER_CLASS, "").strip())
    return (
        "StringToWordVector filter = new StringToWordVector();\n"
        f"filter.setOptions(Utils.splitOptions({options}));"
    )


def _set_stopwords(_: Iterable[str], call: Call) -> str:
    words = call.formula.stop_words
    if words == stop_list("natural"):
        return "setStopwords(natural.stopwords)"
    return f"setStopwords({_json(words.terms if words else [])})"


def _natural(call: Call) -> str:
    return "\n".join(
        [
            "const natural = require('natural');",
            "const tfidf = new natural.TfIdf();",
            f"tfidf.{_set_stopwords((), call)};",
            "documents.forEach((text) => tfidf.addDocument(text));",
        ]
    )


_LUCENE: dict[str, Means] = {
    **dict.fromkeys(OF_TOKENS, "a CustomAnalyzer"),
    **dict.fromkeys(["tf", "log_base", "idf", "idf_offset", "norm"], "a Similarity of your own"),
    "match": lambda f: "Occur.MUST" if f.match == "all" else "Occur.SHOULD",
}
_ELASTICSEARCH: dict[str, Means] = {
    **dict.fromkeys(OF_TOKENS, "a custom analyzer"),
    **dict.fromkeys(["tf", "log_base", "idf", "idf_offset", "norm"], "a scripted similarity"),
    "match": lambda f: f'"operator": "{"and" if f.match == "all" else "or"}"',
    "shards": lambda f: (
        "search_type=dfs_query_then_fetch" if f.shards == 1 else f'"number_of_shards": {f.shards}'
    ),
}
_SQLITE: dict[str, Means] = {
    "boost": lambda f: "-bm25(…)" if f.boost == 1 else f"{literal(-f.boost)} * bm25(…)",
    "match": lambda f: f"words joined by {'AND' if f.match == 'all' else 'OR'}",
}
_WEKA: dict[str, Means] = {
    **dict.fromkeys(["token_pattern", "ngram_range", "analyzer"], "-tokenizer …"),
    "stop_words": "-stopwords-handler …",
    "stem": "-stemmer …",
    "min_cf": lambda f: f"-M {f.min_cf}",
}

LIBRARIES = {
    **dict.fromkeys(
        ["lucene_classic", "lucene_bm25"],
        Library("java", as_called(_lucene), _LUCENE, spell=_lucene_words),
    ),
    "elasticsearch": Library("json", as_called(_elasticsearch), _ELASTICSEARCH, spell=_members),
    "sqlite_fts5": Library(
        "sql", as_called(_sqlite), _SQLITE, closed=["k1", "b", "tf", "idf"], spell=_tokenize
    ),
    "weka": Library(
        "java", as_called(_weka), _WEKA, spell=lambda setting, _: setting["options"] or "no options"
    ),
    "natural": Library(
        "javascript",
        as_called(_natural),
        dict.fromkeys(OF_TOKENS, "documents as arrays") | {"token_pattern": "setTokenizer"},
        closed=OF_WEIGHTING,
        spell=_set_stopwords,
    ),
}
