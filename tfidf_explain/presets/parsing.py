"""Reads formula text: a Python call, taken apart with `ast` and never run."""

from __future__ import annotations

import ast
import math
import re
from contextlib import suppress
from typing import Any

from tfidf_explain import limits
from tfidf_explain.errors import FormulaError, suggest
from tfidf_explain.formula.expression import parse_python, shorten
from tfidf_explain.formula.model import QUERY_WEIGHTINGS, Formula
from tfidf_explain.formula.values import Cut, Source, TypedDocuments
from tfidf_explain.presets import find_preset
from tfidf_explain.presets.preset import Preset, Setting

_NAMES: dict[str, Any] = {
    **Source.__members__,
    **Cut.__members__,
    "e": math.e,
    "str.split": str.split,
    "float": "float64",
    **{name: name for name in ("simple_preprocess", "preprocess_string")},
    **{name: name for name in ("weightTfIdf", "weightSMART", "weightTf", "weightBin")},
    **{name: name for name in ("tolower", "identity", "word_tokenizer", "space_tokenizer")},
    # Calls pasted from R and JavaScript.
    "TRUE": True,
    "FALSE": False,
    "NULL": None,
    "Inf": math.inf,
    "true": True,
    "false": False,
    "null": None,
    **{f"{module}.e": math.e for module in ("math", "np", "numpy")},
    **{
        f"{module}.{dtype}": dtype
        for module in ("np", "numpy")
        for dtype in ("float16", "float32", "float64", "int32", "int64")
    },
}
_SEQUENCES: dict[type[ast.expr], type] = {ast.List: list, ast.Tuple: tuple, ast.Set: set}
# Classes that are a preset with some of its arguments fixed.
_CLASSES: dict[str, tuple[str, Setting]] = {
    "CountVectorizer": ("sklearn", {"use_idf": False, "norm": None}),
    "TfidfTransformer": ("sklearn", {}),
    "LuceneBM25Model": ("gensim_bm25", {"model": "lucene"}),
    "AtireBM25Model": ("gensim_bm25", {"model": "atire"}),
    "BM25L": ("rank_bm25", {"variant": "l"}),
    "BM25Plus": ("rank_bm25", {"variant": "plus"}),
}


def parse_formula(text: str) -> Formula:
    """The formula that a name or a call stands for."""
    if len(text) > limits.FORMULA_CHARACTERS:
        raise FormulaError(
            f"formula text may have at most {limits.FORMULA_CHARACTERS:,} characters."
        )
    if not text.strip():
        raise FormulaError("the formula is empty.", "tfidf-explain formulas lists the presets")
    if re.fullmatch(r"[\w-]+", text.strip()):
        return _call(text.strip(), [], [])
    try:
        tree = parse_python(text)
    except FormulaError as error:
        hint = 'a formula is a name or a Python call, as in "sklearn(norm=None)"'
        raise FormulaError(error.message, hint) from None
    try:
        return _formula(tree)
    except RecursionError:
        raise FormulaError(f"{shorten(text)} is nested too deeply.") from None


def _formula(node: ast.expr) -> Formula:
    match node:
        case ast.Name(name):
            return _call(name, [], [])
        case ast.Call(ast.Name("custom"), positional, keywords):
            if len(positional) != 1:
                raise FormulaError(
                    "custom takes one formula to start from, then parameters.",
                    "for example: custom(sklearn, idf_offset=0)",
                )
            return _formula(positional[0]).custom(**_keywords(keywords))
        case ast.Call(ast.Name(name) | ast.Attribute(_, name) as head, positional, keywords) if (
            _dotted(head)
        ):
            return _call(name, positional, keywords)
    raise FormulaError(
        f"{_quote(node)} is not a formula.",
        'a formula is a name or a call, as in "sklearn(norm=None)"; see tfidf-explain formulas',
    )


def _call(name: str, positional: list[ast.expr], keywords: list[ast.keyword]) -> Formula:
    preset, fixed = _class_called(name, {keyword.arg for keyword in keywords})
    if positional:
        first = preset.positional or next(iter(preset.data_arguments), None)
        is_usable = preset.positional or _is_variable(positional[0])
        if len(positional) > 1 or not first or not is_usable:
            raise FormulaError(f"the arguments of {name} must be written as name=value.")
        keywords = [ast.keyword(first, positional[0]), *keywords]
    data = {k.arg for k in keywords if k.arg in preset.data_arguments and _is_variable(k.value)}
    given = _keywords([keyword for keyword in keywords if keyword.arg not in data])
    if stray := sorted(given.keys() & fixed.keys()):
        raise FormulaError(f"{name} has no argument called {stray[0]}.")
    for argument, implied in reversed(list(preset.data_arguments.items())):
        if argument in data:
            given = {**implied, **given}
    if name == "CountVectorizer" and fixed and given.get("max_features"):
        given = {"dtype": "int64", **given}  # the type decides how NumPy breaks ties
    return preset.formula({**given, **fixed}) if given or fixed else preset.default


def _class_called(name: str, arguments: set[str | None]) -> tuple[Preset, Setting]:
    if name == "CountVectorizer":
        spark = find_preset("spark")
        if arguments & spark.arguments.keys() - {"binary"}:
            return spark, {}
    preset, fixed = _CLASSES.get(name, (name, {}))
    return find_preset(preset), fixed


def _is_variable(node: ast.expr) -> bool:
    return _dotted(node) not in (None, *_NAMES)


def _keywords(keywords: list[ast.keyword]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for keyword in keywords:
        if keyword.arg is None:
            raise FormulaError("** cannot be used in a formula.", "write each argument out")
        if keyword.arg in given:
            raise FormulaError(f"{keyword.arg} is given twice.")
        is_formula = keyword.arg == "query" and not isinstance(keyword.value, ast.Constant)
        given[keyword.arg] = (
            _formula(keyword.value) if is_formula else _value(keyword.value, keyword.arg)
        )
    if isinstance(query := given.get("query"), str) and query not in QUERY_WEIGHTINGS:
        with suppress(FormulaError):  # the parameter's own message lists all that it takes
            given["query"] = parse_formula(query)
    if isinstance(sources := given.get("fit"), list | tuple):
        given["fit"] = [_as_typed(source) for source in sources]
    return given


def _as_typed(source: Any) -> Any:
    if not isinstance(source, list | tuple | set | dict):
        return source
    if isinstance(source, set | dict) or not all(isinstance(text, str) for text in source):
        raise FormulaError("documents inside fit must be a list of texts.")
    return TypedDocuments(tuple(source))


def _value(node: ast.expr, argument: str) -> Any:
    try:
        return _literal(node, argument)
    except TypeError:
        raise FormulaError(f"{argument}: {_quote(node)} is not a valid set or dict.") from None


def _literal(node: ast.expr, argument: str) -> Any:
    match node:
        case ast.Constant(int() as value) if value.bit_length() > 1024:
            raise FormulaError(f"{argument} holds a number that is too large.")
        case ast.Constant(str() | int() | float() | None as value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float()) as number):
            return -_literal(number, argument)
        case ast.BinOp(ast.Constant(2), ast.Pow(), ast.Constant(int() as power)) if power < 63:
            return 2**power
        case ast.BinOp(ast.Constant(1), ast.LShift(), ast.Constant(int() as power)) if power < 63:
            return 1 << power
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            return _SEQUENCES[type(node)](_literal(item, argument) for item in items)
        case ast.Call(ast.Name("c"), items, []):
            return tuple(_literal(item, argument) for item in items)
        case ast.Call(head, [language], []) if _dotted(head) in ("Stemmer", "Stemmer.Stemmer"):
            return _literal(language, argument)
        case ast.Dict(keys, values) if None not in keys:
            pairs = zip(filter(None, keys), values, strict=True)
            return {_literal(key, argument): _literal(value, argument) for key, value in pairs}
    name = _dotted(node)
    if name in _NAMES:
        return _NAMES[name]
    hint = "put text in quotes; for a function, pass the live vectorizer to the Python API"
    if name and name.isupper():
        hint = suggest(name, [known for known in _NAMES if known.isupper()])
    raise FormulaError(
        f"{argument}={_quote(node)[1:-1]} is not a literal, and formula text is never run.", hint
    )


def _dotted(node: ast.expr) -> str | None:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(owner, name) if head := _dotted(owner):
            return f"{head}.{name}"
    return None


def _quote(node: ast.expr) -> str:
    try:
        return shorten(ast.unparse(node))
    except ValueError:
        return "'...'"
