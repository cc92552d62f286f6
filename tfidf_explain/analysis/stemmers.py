"""Stems, from the libraries that define them. Each is imported only when it is asked for."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module
from threading import Lock

from tfidf_explain import arrays
from tfidf_explain.arrays import Strings
from tfidf_explain.errors import FormulaError, suggest

_NLTK_PORTER_MODES = {
    "porter": "MARTIN_EXTENSIONS",
    "nltk_porter": "NLTK_EXTENSIONS",
    "porter_original": "ORIGINAL_ALGORITHM",
}
# Porter's own code has rules for -bli and -logi, and undoubles any consonant before -ed and -ing.
_PORTERS_CAN_DIFFER = re.compile(r"bl[iy]|log[iy]|([^abdefgilmnoprstuz])\1(?:ed|ing)")
_REMEMBERED_STEMS = 1 << 19
_IN_PYTHON = Lock()  # these stemmers keep the word in hand on the object


def stems_of(words: Strings, stemmer: str) -> Strings:
    """The stem of each word. `stemmer` is a value of the parameter `stem`."""
    name, _, language = stemmer.partition(":")
    texts = words.to_pylist()
    if name == "porter":
        return arrays.strings(_porter([text.lower() for text in texts]))
    if name in ("snowball", "snowball_porter"):
        language = "porter" if name == "snowball_porter" else language or "english"
        return arrays.strings(_in_c(texts, name, language))
    return arrays.strings(_in_python(texts, name, language))


def _porter(words: list[str]) -> list[str]:
    """Snowball's Porter is far faster than NLTK's, so that is asked only where they can differ."""
    stems = _in_c(words, "porter", "porter")
    for place, word in enumerate(words):
        if len(word) <= 2:
            stems[place] = word
        elif _PORTERS_CAN_DIFFER.search(word):
            [stems[place]] = _in_python([word], "porter", "")
    return stems


def _in_c(words: list[str], name: str, language: str) -> list[str]:
    import Stemmer

    _check_language(name, language, Stemmer.algorithms())
    stems: list[str] = Stemmer.Stemmer(language, 0).stemWords(words)
    return stems


def _in_python(words: list[str], name: str, language: str) -> list[str]:
    with _IN_PYTHON:
        return list(map(_remembering(name, language), words))


@cache
def _remembering(name: str, language: str) -> Callable[[str], str]:
    """Every block of a corpus has the common words, and a stemmer in Python is slow."""
    return lru_cache(_REMEMBERED_STEMS)(_python_stemmer(name, language or "english"))


def _python_stemmer(name: str, language: str) -> Callable[[str], str]:
    stem: Callable[[str], str]
    if name == "snowball2":
        import snowballstemmer

        # The package's own functions would hand over to PyStemmer, which is Snowball 3.
        modules = [each for each in dir(snowballstemmer) if each.endswith("_stemmer")]
        _check_language(name, language, [each.removesuffix("_stemmer") for each in modules])
        module = import_module(f"snowballstemmer.{language}_stemmer")
        stem = getattr(module, f"{language.capitalize()}Stemmer")().stemWord
    elif name == "nltk_snowball":
        from nltk.stem.snowball import SnowballStemmer

        _check_language(name, language, list(SnowballStemmer.languages))
        stem = SnowballStemmer(language).stem
    else:
        from nltk.stem.porter import PorterStemmer

        stem = PorterStemmer(_NLTK_PORTER_MODES[name]).stem
    return stem


def _check_language(name: str, language: str, known: list[str]) -> None:
    if language not in known:
        raise FormulaError(f"stem: {name} has no language {language}.", suggest(language, known))
