"""Weka's StringToWordVector, on data without a class attribute."""

from __future__ import annotations

import itertools
import re
from typing import Any

from tfidf_explain.errors import FormulaError, suggest
from tfidf_explain.formula import readers
from tfidf_explain.formula.expression import shorten
from tfidf_explain.presets.preset import Argument, Arguments, Preset, Settings, not_modelled, switch

FILTER_CLASS = "weka.filters.unsupervised.attribute.StringToWordVector"
_DEFAULT = "-C -T -I"
_DELIMITERS = " \r\n\t.,;:'\"()?!"
_FLAGS = ("-C", "-T", "-I", "-L", "-O")
_NUMBERS = {"-N": 0, "-W": 1000, "-M": 1}
_ONLY_AT_DEFAULT = {
    "-R": ("first-last", "first", "last", "1"),
    "-prune-rate": ("-1.0", "-1"),
    "-stemmer": ("weka.core.stemmers.NullStemmer",),
    "-stopwords-handler": ("weka.core.stopwords.Null",),
}
_UNMODELLED = ("-S", "-P", "-stopwords", "-dictionary", "-binary-dict")
_KNOWN = (*_FLAGS, *_NUMBERS, *_ONLY_AT_DEFAULT, "-tokenizer", *_UNMODELLED)
_ESCAPES = {"r": "\r", "n": "\n", "t": "\t"}
_PROPERTIES = {
    "outputWordCounts": "-C",
    "TFTransform": "-T",
    "IDFTransform": "-I",
    "lowerCaseTokens": "-L",
    "normalizeDocLength": "-N",
    "wordsToKeep": "-W",
    "minTermFreq": "-M",
}


def _split(text: str) -> list[str]:
    """As Weka reads a command line: double quotes group, and inside them backslashes escape."""
    return [
        bare or re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), quoted)
        for quoted, bare in re.findall(r'"((?:[^"\\]|\\.)*)"|(\S+)', text)
    ]


def _delimiters(tokenizer: str) -> str:
    match _split(tokenizer):
        case ["weka.core.tokenizers.WordTokenizer"]:
            return _DELIMITERS
        case ["weka.core.tokenizers.WordTokenizer", "-delimiters", delimiters] if delimiters:
            return delimiters
    raise not_modelled(f"-tokenizer {shorten(tokenizer)}", "only WordTokenizer is")


def _value_of(option: str, value: str | None) -> object:
    if value is None:
        raise FormulaError(f"{option} needs a value.")
    if option == "-tokenizer":
        return _delimiters(value)
    if option in _ONLY_AT_DEFAULT:
        if value.strip() not in _ONLY_AT_DEFAULT[option]:
            default = _ONLY_AT_DEFAULT[option][0]
            raise not_modelled(f"{option} {shorten(value)}", f"only {default} is")
        return value
    number = int(value) if re.fullmatch("[0-9]{1,10}", value) else value
    if option == "-N" and number == 2:
        raise not_modelled("-N 2", "it scales test data alone")
    reader = readers.one_of(0, 1) if option == "-N" else readers.whole(int(option == "-W"))
    return readers.read(option, number, reader)


def _options(value: Any) -> dict[str, object]:
    options: dict[str, object] = {}
    words = iter(_split(readers.text(value).strip().removeprefix(FILTER_CLASS)))
    for option in words:
        if option in _UNMODELLED:
            raise not_modelled(option, "for a stop list, add stop_words=[...] to the formula")
        if option not in _KNOWN:
            raise FormulaError(f"Weka has no option {shorten(option)}.", suggest(option, _KNOWN))
        if option in options:
            raise FormulaError(f"{option} is given twice.")
        options[option] = option in _FLAGS or _value_of(option, next(words, None))
    return options


def _between(delimiters: str) -> str:
    spelled = {character: f"\\{letter}" for letter, character in _ESCAPES.items()}
    spelled |= {character: f"\\{character}" for character in "\\[]^-&~|"}
    return f"[^{''.join(spelled.get(character, character) for character in delimiters)}]+"


def _settings(a: Arguments) -> Settings:
    options = {**_NUMBERS, "-tokenizer": _DELIMITERS, **a.options}
    tf = "count" if "-C" in options else "1"
    return Settings(
        {
            "lowercase": "-L" in options and "each_token",
            "token_pattern": _between(options["-tokenizer"]),
            "min_cf": options["-M"] or 1,
            "max_features": options["-W"],
            "ties": "all",
            "tf": f"log({tf} + 1)" if "-T" in options else tf,
            "idf": "log(N/df)" if "-I" in options else None,
            "norm": "l2 / avg_l2" if options["-N"] else None,
        }
    )


def _usual_options() -> list[str]:
    choices = (("-C", ""), ("-T", ""), ("-I", ""), ("", "-L"), ("", "-N 1"), ("", "-W 1000000"))
    every = (" ".join(filter(None, chosen)) for chosen in itertools.product(*choices))
    return [options for options in every if options != _DEFAULT]


PRESETS = [
    Preset(
        name="weka",
        library="Weka",
        summary=f"StringToWordVector, with {_DEFAULT} unless options are given",
        checked="Weka 3.9.7",
        settings=_settings,
        arguments={"options": Argument(_DEFAULT, _options)},
        positional="options",
        switches=(switch("options", *_usual_options()),),
        unmodelled={
            name: f"write it as {option} in options='...'" for name, option in _PROPERTIES.items()
        },
        traps=(
            "Without -C a count is 1 or 0, so -T -I makes every tf ln 2.",
            "Only the 1000 commonest words and their ties are kept, unless -W says otherwise.",
            "With a class attribute -W and -M apply to each class; add -O to match these numbers.",
            "-N 1 scales rows to the mean Euclidean length of all documents, not to 1.",
            "Case is kept unless -L is given.",
        ),
    )
]
