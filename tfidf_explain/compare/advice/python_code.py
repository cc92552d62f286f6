"""Python that the fixes of several libraries share: a tokenizer, and the imports."""

from __future__ import annotations

import re
from collections.abc import Iterable

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.steps import Step
from tfidf_explain.formula.model import TOKENS, Formula
from tfidf_explain.formula.spelling import spell, spell_call

_MODULES = {"math": "math", "re": "re", "unicodedata": "unicodedata", "np": "numpy as np"} | {
    name: name for name in ("bm25s", "keras", "Stemmer", "tfidf_explain")
}
_FROM = {
    "gensim.corpora": "Dictionary",
    "gensim.matutils": "unitvec",
    "gensim.models": "TfidfModel OkapiBM25Model LuceneBM25Model AtireBM25Model",
    "gensim.models.tfidfmodel": "df2idf",
    "gensim.parsing.preprocessing": "preprocess_string STOPWORDS",
    "gensim.utils": "simple_preprocess",
    "keras_preprocessing.text": "Tokenizer",
    "nltk.stem": "PorterStemmer SnowballStemmer",
    "nltk.text": "TextCollection",
    "rank_bm25": "BM25Okapi BM25L BM25Plus",
    "river.feature_extraction": "TFIDF",
    "sklearn.feature_extraction.text": "CountVectorizer TfidfVectorizer ENGLISH_STOP_WORDS",
    "sklearn.preprocessing": "normalize",
    "textacy.representations": "Vectorizer",
}
_STOP_LISTS = {"english": "ENGLISH_STOP_WORDS", "gensim": "STOPWORDS"}
_STEMMERS = {
    "porter": "PorterStemmer('MARTIN_EXTENSIONS').stem",
    "nltk_porter": "PorterStemmer().stem",
    "porter_original": "PorterStemmer('ORIGINAL_ALGORITHM').stem",
    "snowball_porter": "Stemmer.Stemmer('porter').stemWord",
    "nltk_snowball": "SnowballStemmer({!r}).stem",
    "snowball": "Stemmer.Stemmer({!r}).stemWord",
}
_STRING = re.compile(r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|#.*""")


def with_imports(lines: Iterable[str]) -> str:
    """A program from its lines, headed by the imports that they need."""
    code = "\n".join(lines)
    used = set(re.findall(r"(?<![\w.])\w+\b(?!=)", _STRING.sub("", code)))
    imports = [f"import {module}" for name, module in _MODULES.items() if name in used]
    for module, names in _FROM.items():
        if needed := [name for name in names.split() if name in used]:
            imports.append(f"from {module} import {', '.join(needed)}")
    return "\n".join([*imports, code])


def tokens(formula: Formula) -> list[str]:
    """Lines that leave `tokens`, a list of the formula's terms for each of `documents`."""
    lines = tokenizer(formula)
    if len(lines) == 2 and lines[0].startswith("def"):
        return [f"tokens = [{lines[1].removeprefix('    return ')} for text in documents]"]
    return [*lines, "tokens = [tokenize(text) for text in documents]"]


def tokenizer(formula: Formula) -> list[str]:
    """Lines that define `tokenize`, which gives the formula's terms for a text."""
    text, words, before, body = "text", "", list[str](), list[str]()
    for step in Analyzer.of(formula).steps:
        if words:
            body.append(f"    words = {words}")
            done = words = _on_words(step, before)
        elif step.cuts:
            done = words = _cut(step, text)
        else:
            done = text = _on_text(step, text)
        if not done:
            return [f"tokenize = tfidf_explain.analyzer({spell(_tokens_text(formula))})"]
    return [*before, "def tokenize(text):", *body, f"    return {words}"]


def _on_text(step: Step, text: str) -> str:
    match step.parameter, step.value:
        case "unicode_form", form:
            return f"unicodedata.normalize({form!r}, {text})"
        case "lowercase", True | "each_token":
            return f"{text}.lower()"
        case "lowercase", "ascii":
            return f"{text}.encode().lower().decode()"
        case "delete_pattern", pattern if text != "word":
            return f"re.sub({spell(pattern)}, '', {text})"
    return ""


def _cut(step: Step, text: str) -> str:
    if step.parameter != "token_pattern" or not isinstance(step.value, str):
        return ""
    return f"{text}.split()" if step.value == r"\S+" else f"re.findall({spell(step.value)}, {text})"


def _on_words(step: Step, before: list[str]) -> str:
    """An expression over `words`. What it needs defined is added to `before`."""
    match step.parameter:
        case "min_length" | "max_length":
            size = "len(word.encode())" if step.detail == "bytes" else "len(word)"
            sign = ">=" if step.parameter == "min_length" else "<="
            return f"[word for word in words if {size} {sign} {step.value}]"
        case "stop_words":
            name = _STOP_LISTS.get(step.value.name, "stop_words")
            if name == "stop_words":
                before.append(f"{name} = {spell(set(step.value.terms))}")
            return f"[word for word in words if word not in {name}]"
        case "stem" if (stemmer := step.value.partition(":"))[0] in _STEMMERS:
            before.append("stem = " + _STEMMERS[stemmer[0]].format(stemmer[2] or "english"))
            return "[stem(word) for word in words]"
        case "ngram_range":
            sizes = f"for n in range({step.value[0]}, {step.value[1] + 1})"
            return f"[' '.join(words[i:i + n]) {sizes} for i in range(len(words) - n + 1)]"
    changed = _on_text(step, "word")
    return changed and f"[{changed} for word in words]"


def _tokens_text(formula: Formula) -> str:
    assert formula.origin is not None
    changes = {name: v for name, v in formula.changes.items() if name in formula.values(TOKENS)}
    return spell_call("custom", changes, [formula.origin.text]) if changes else formula.origin.text
