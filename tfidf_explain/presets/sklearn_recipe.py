"""A few lines of Python that give a formula's numbers with scikit-learn, where no switch can."""

from __future__ import annotations

import math
import re
from typing import Any

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula import variables
from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.model import DEFAULTS, TOKENS, WEIGHTING, Formula
from tfidf_explain.formula.notation import NumPyCode, literal, text_of
from tfidf_explain.formula.spelling import spell, spell_call, spell_parameter, written
from tfidf_explain.formula.values import is_opaque
from tfidf_explain.presets import sklearn

_PRESET = sklearn.PRESETS[0]
_TOKEN_ARGUMENTS = ("lowercase", "strip_accents", "analyzer", "token_pattern", "stop_words")
_LIMITS = ("vocabulary", "min_df", "max_df", "max_features")
_OUT_OF_REACH = ("n_features", "n_docs", "min_cf", "rank_by", "ties")
_PLAIN_NORMS = (None, "l1", "l2")

# In an order in which each needs only those above it. All have one value for each cell.
_DEFINITIONS = {
    "row": "X.tocoo().row",
    "count": "X.data",
    "N": "X.shape[0]",
    "df": "np.bincount(X.indices)[X.indices]",
    "cf": "np.bincount(X.indices, count)[X.indices]",
    "largest_df": "df.max()",
    "doc_max_df": "np.array([df[row == r].max(initial=0) for r in range(X.shape[0])])[row]",
    "length": "np.bincount(row, count)[row]",
    "distinct": "np.bincount(row)[row].astype(float)",
    "max_count": "X.max(axis=1).toarray().ravel()[row]",
    "mean_count": "np.bincount(row, count)[row] / distinct",
    "widths": "np.array([len(t) + 1 for t in vectorizer.get_feature_names_out()])[X.indices]",
    "characters": "np.bincount(row, count * widths)[row]",
    "avg_length": "count.sum() / N",
    "avg_distinct": "len(count) / N",
    "avg_characters": "(count * widths).sum() / N",
}
_OF_VECTOR = {
    "l1": "np.bincount(row, np.abs({0}))[row]",
    "l2": "np.sqrt(np.bincount(row, {0} ** 2))[row]",
    "nonzero": "np.bincount(row, np.abs({0}) > 1e-12)[row]",
    "avg_l2": "np.sqrt(np.bincount(row, {0} ** 2)).sum() / X.shape[0]",
}


def recipe(target: Formula) -> str | None:
    """Code that turns `documents` into `vectorizer` and the matrix `X`."""
    values = target.values()
    if any(map(is_opaque, values.values())) or any(values[n] != DEFAULTS[n] for n in _OUT_OF_REACH):
        return None
    if target.stored_length == "one_byte_norm":
        return None
    is_limited = any(values[name] != DEFAULTS[name] for name in _LIMITS)
    if is_limited and (not target.count_empty_documents or target.floor_min_df):
        return None  # N and the shares of it would not be scikit-learn's
    if target.uses("mean_idf") and (target.vocabulary or target.uses("doc_max_df")):
        return None  # not a mean over the matrix's cells
    arguments = _counting_arguments(target)
    lines = _by_editing_idf(target, arguments) or _from_counts(target, arguments)
    if lines is None:
        return None
    code = "\n".join(lines)
    imports = [
        line
        for mark, line in (
            ("np.", "import numpy as np"),
            ("tfidf_explain.", "import tfidf_explain"),
            ("CountVectorizer(", "from sklearn.feature_extraction.text import CountVectorizer"),
            ("TfidfVectorizer(", "from sklearn.feature_extraction.text import TfidfVectorizer"),
            ("normalize(", "from sklearn.preprocessing import normalize"),
        )
        if mark in code
    ]
    return "\n".join([*imports, code])


def _counting_arguments(target: Formula) -> list[str]:
    def changed(*names: str) -> dict[str, Any]:
        return {n: written(getattr(target, n)) for n in names if getattr(target, n) != default[n]}

    default = _PRESET.default.values()
    tokens = changed(*_TOKEN_ARGUMENTS, "ngram_range")
    if target.stop_words and target.stop_words.name != "english":
        tokens["stop_words"] = list(target.stop_words.terms)
    try:
        is_own = _PRESET.formula(tokens).values(TOKENS) == target.values(TOKENS)
    except FormulaError:
        is_own = False
    limits = [f"{name}={spell(value)}" for name, value in changed(*_LIMITS).items()]
    if target.max_features:
        limits.append(f"dtype=np.{target.dtype}")  # the type decides how NumPy breaks ties
    if is_own and len(spell(tokens)) < 200:
        return [*(f"{name}={spell(value)}" for name, value in tokens.items()), *limits]
    return [f"analyzer=tfidf_explain.analyzer({spell(_tokens_text(target))})", *limits]


def _tokens_text(target: Formula) -> str:
    assert target.origin is not None
    changes = {name: v for name, v in target.changes.items() if name in target.values(TOKENS)}
    return spell_call("custom", changes, [target.origin.text]) if changes else target.origin.text


def _by_editing_idf(target: Formula, arguments: list[str]) -> list[str] | None:
    """Where only the + 1 and the log base stand in the way, the vectorizer itself can be put
    right, and then serves new documents too."""
    is_fitted_here = target.fit == DEFAULTS["fit"]
    if not target.count_empty_documents or (not is_fitted_here and target.unseen == "keep"):
        return None
    if target.tf.uses_log_base and target.log_base != math.e:
        return None
    wanted = target.values(WEIGHTING) | {"log_base": math.e, "idf_offset": 1}
    default = {name: values[0] for name, values in sklearn.WEIGHTING_SWITCHES.items()}
    for switches, parameters in sklearn.switch_combinations():
        if switches["binary"] and target.max_features:
            continue  # it would rank the terms by df
        if target.idf and _PRESET.default.replace(**parameters).values(WEIGHTING) == wanted:
            arguments += [f"{name}={v!r}" for name, v in switches.items() if v != default[name]]
            break
    else:
        return None
    idf = "vectorizer.idf_ - 1"
    if target.log_base != math.e:
        idf = f"({idf}) / np.log({literal(target.log_base)})"
    if target.idf_offset:
        idf += f" + {literal(target.idf_offset)}"
    elsewhere = f"vectorizer.fit(fit_documents)  # those of {spell_parameter('fit', target.fit)}"
    return [
        f"vectorizer = TfidfVectorizer({', '.join(arguments)})",
        "vectorizer.fit(documents)" if is_fitted_here else elsewhere,
        f"vectorizer.idf_ = {idf}",
        "X = vectorizer.transform(documents)",
    ]


def _from_counts(target: Formula, arguments: list[str]) -> list[str] | None:
    if target.fit != DEFAULTS["fit"]:
        return None
    constants = {name: literal(getattr(target, name)) for name in variables.CONSTANTS}
    code = NumPyCode(target.log_base, constants)
    tf = code.write(target.tf)
    if target.tf.names.isdisjoint(variables.OF_CELL | variables.OF_DOCUMENT):
        tf = f"np.full(len(count), {tf}, float)"
    steps = [f"tf = {tf}" if target.boost == 1 else f"tf = {literal(target.boost)} * ({tf})"]
    steps += [*_idf_steps(target, code), "X.data = tf * idf" if target.idf else "X.data = tf * 1.0"]
    norm = text_of(target.norm) if target.norm else None
    if target.norm and (target.norm_before_idf or norm not in _PLAIN_NORMS):
        vector = "tf" if target.norm_before_idf else "X.data"
        used = sorted(target.norm.names & _OF_VECTOR.keys())
        steps += [f"{name} = {_OF_VECTOR[name].format(vector)}" for name in used]
        steps += [f"norm = {code.write(target.norm)}", "X.data /= np.where(norm == 0, 1, norm)"]
    elif norm:
        steps.append(f"X = normalize(X, norm={norm!r})")
    definitions = dict(_DEFINITIONS)
    if not target.count_empty_documents:
        definitions["N"] = "np.count_nonzero(np.diff(X.indptr))"
    if target.stored_length == "one_byte":
        definitions["length"] += (
            "\nexcess = np.maximum(length - 24, 0)  # the length as stored in one byte"
            "\nlength -= excess % 2.0 ** np.maximum(np.frexp(excess)[1] - 4, 0)"
        )
    for name, definition in reversed(definitions.items()):
        if any(re.search(rf"(?<![\w.]){name}\b", step) for step in steps):
            steps.insert(0, f"{name} = {definition}")
    return [
        f"vectorizer = CountVectorizer({', '.join(arguments)})",
        "X = vectorizer.fit_transform(documents).astype(float)",
        *steps,
    ]


def _idf_steps(target: Formula, code: NumPyCode) -> list[str]:
    if not isinstance(target.idf, Expression):
        return []
    offset = f" + {literal(target.idf_offset)}" if target.idf_offset else ""
    steps = [f"idf = {code.write(target.idf)}{offset}"]
    if target.uses("mean_idf"):
        steps.append("mean_idf = (idf / df).sum() / X.shape[1]  # each term once")
    if target.idf_floor:
        below = "<=" if target.floor_zero_idf else "<"
        steps.append(f"idf = np.where(idf {below} 0, {code.write(target.idf_floor)}, idf)")
    if target.idf_min_df > 1:
        steps.append(f"idf = np.where(df < {target.idf_min_df}, 0, idf)")
    return steps
