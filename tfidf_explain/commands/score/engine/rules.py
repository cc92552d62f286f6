"""What each description in an explanation means: a count, an operation, or something unknown."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tfidf_explain.presets import bm25
from tfidf_explain.read.engine.model import Node

GIVEN, TRUSTED, NO_MATCH, FILTER, CONSTANT = "given", "trusted", "no match", "filter", "constant"
COMBINATIONS = ("sum", "product", "max", "min", "mean")
CLASSIC_IDF = "1 + log((N + 1) / (df + 1))"
OLD_CLASSIC_IDF = "1 + log(N / (df + 1))"
CLASSIC_TF = "sqrt(count)"
TF_WITHOUT_NORMS = "(k1 + 1) * count / (count + k1)"
_NUMBER = r"(\d{1,20}(?:\.\d{1,20})?(?:E-?\d{1,2})?)"


@dataclass(frozen=True)
class NodeRule:
    """How a node's value comes about."""

    name: str
    """Our symbol for the node, such as idf or count. Empty for a clause."""
    operation: str
    """An expression, one of COMBINATIONS, or one of the five kinds that compute nothing."""
    inline: tuple[tuple[str, str], ...] = ()
    """The counts that stand in the description itself, each with Lucene's word for it."""
    constant: float = 0.0
    """The tie breaker of a max."""


_GIVEN = {
    "count": r"freq(,|$)|(term|phrase)Freq=",
    "df": r"(n|docFreq)(,|$)",
    "N": r"(N|docCount|maxDocs)(,|$)",
    "k1": r"k1(,|$)|parameter k1",
    "b": r"b(,|$)|parameter b\b",
    "length": r"dl(,|$)|fieldLength$",
    "avg_length": r"avgdl(,|$)|avgFieldLength$",
    "boost": r"(boost|queryBoost|weight)(,|$)",
    "queryNorm": r"queryNorm$",
    "fieldNorm": r"fieldNorm(\(|$)",
    "found": r"clauses found$",
    "clauses": r"clauses in all$",
    "setting": r"maxBoost$|match filter:|No function matched|constant score 1.0 - no function",
}
_GIVEN_NAME = re.compile("|".join(f"(?P<{name}>{words})" for name, words in _GIVEN.items()))
# Keyed by the description without its white space.
_FORMULAS = {
    "".join(description.split()): NodeRule(name, expression)
    for description, name, expression in [
        ("idf, computed as log(1 + (N - n + 0.5) / (n + 0.5)) from:", "idf", bm25.LUCENE_IDF),
        (
            "idf, computed as log(1 + (docCount - docFreq + 0.5) / (docFreq + 0.5)) from:",
            "idf",
            bm25.LUCENE_IDF,
        ),
        ("idf, computed as log((docCount+1)/(docFreq+1)) + 1 from:", "idf", CLASSIC_IDF),
        (
            "tf, computed as freq / (freq + k1 * (1 - b + b * dl / avgdl)) from:",
            "tf",
            bm25.SATURATION,
        ),
        (
            "tfNorm, computed as (freq * (k1 + 1)) / "
            "(freq + k1 * (1 - b + b * fieldLength / avgFieldLength)) from:",
            "tf",
            bm25.SCALED_SATURATION,
        ),
        ("tfNorm, computed as (freq * (k1 + 1)) / (freq + k1) from:", "tf", TF_WITHOUT_NORMS),
        ("tfNorm, computed from:", "tf", bm25.SCALED_SATURATION),
    ]
}
_INLINE_IDF = re.compile(rf"idf\(docFreq={_NUMBER}, ?(maxDocs|docCount)={_NUMBER}\)$")
_INLINE_TF = re.compile(rf"tf\((?:termFreq\(.*\)|phraseFreq|freq)={_NUMBER}\)$")
_COORD = re.compile(r"coord\((\d{1,9})/(\d{1,9})\)$")
_TIE = re.compile(rf"max plus {_NUMBER} times others of:?$")
_COMBINATION = re.compile(
    r"(?:^|, ?|^Math\.)(sum|product|max|min|avg|result) of:?$"
    r"|^function score, score mode \[(sum|multiply|max|min)\]$"
    r"|(computed) as boost \* idf \* tf from:$|^(Function) for field |^(_score):"
)
_SYNONYMS = {"avg": "mean", "multiply": "product", "computed": "product"}
_NO_MATCH = re.compile(
    r"(?i)no match|not a match|failure to m|doesn't match|match on prohibited|score value is too"
)
_CONSTANT = re.compile(r"ConstantScore\(|\*:\*|[\w.@-]+:\S")
_BOOST_SUFFIX = re.compile(rf"\^{_NUMBER}$")


def rule_for(node: Node, is_bm25: bool) -> NodeRule:
    """The rule of a node. Before Lucene 6.4 only the tf beside an idf tells which idf it is."""
    text = " ".join(node.description.split())
    if not node.is_match or (node.value == 0 and _NO_MATCH.search(text)):
        return NodeRule("", NO_MATCH)
    if text.startswith("match on required clause"):
        return NodeRule("", FILTER)
    if given := _GIVEN_NAME.match(text):
        return NodeRule(str(given.lastgroup), GIVEN)
    return _formula(node, text, is_bm25) or _combination(node, text) or _opaque(node, text)


def _formula(node: Node, text: str, is_bm25: bool) -> NodeRule | None:
    if rule := _FORMULAS.get(text.replace(" ", "")):
        has_no_norms = any("norms omitted" in each.description for each in node.details)
        return NodeRule("tf", TF_WITHOUT_NORMS) if has_no_norms else rule
    if found := _INLINE_IDF.match(text):
        classic = OLD_CLASSIC_IDF if found[2] == "maxDocs" else CLASSIC_IDF
        counts = (("docFreq", found[1]), (found[2], found[3]))
        return NodeRule("idf", bm25.LUCENE_IDF if is_bm25 else classic, counts)
    if found := _INLINE_TF.match(text):
        return NodeRule("tf", CLASSIC_TF, (("freq", found[1]),))
    if text.startswith("tf(freq=") and text.endswith("with freq of:"):
        return NodeRule("tf", CLASSIC_TF)
    if found := _COORD.match(text):
        counts = (("clauses found", found[1]), ("clauses in all", found[2]))
        return NodeRule("coord", "found / clauses", counts)
    return None


def _combination(node: Node, text: str) -> NodeRule | None:
    if tie := _TIE.match(text):
        return NodeRule("", "max", constant=float(tie[1]))
    if found := _COMBINATION.search(text):
        word = found[found.lastindex or 0]
        operation = _SYNONYMS.get(word, word)
        if operation in COMBINATIONS:
            return NodeRule("idf" if re.match(r"idf[,(]", text) else "", operation)
        return NodeRule("", "product") if len(node.details) <= 1 else None
    # A nested query shows one child document, which is the whole score only in some modes.
    is_nested = text.startswith("Score based on ")
    if is_nested and [each.value for each in node.details] == [node.value]:
        return NodeRule("", "product")
    return None


def _opaque(node: Node, text: str) -> NodeRule:
    boost = _BOOST_SUFFIX.search(text)
    if not node.details and _CONSTANT.match(text) and node.value == float(boost[1] if boost else 1):
        return NodeRule("", CONSTANT)
    return NodeRule("", TRUSTED)
