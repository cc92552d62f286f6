"""Formulas from textbooks, on words as a reader counts them."""

from __future__ import annotations

from typing import Any

from tfidf_explain.formula import readers
from tfidf_explain.formula.values import Cut
from tfidf_explain.presets import smart_letters
from tfidf_explain.presets.preset import Argument, Arguments, Preset, Settings, not_modelled

# A reader counts every word towards a document's length, whether or not it was fitted.
_BY_HAND = {"unicode_form": "NFC", "token_pattern": Cut.WORDS, "unseen": "zero", "log_base": 10}


def _book(name: str, library: str, summary: str, trap: str, **parameters: Any) -> Preset:
    return Preset(
        name=name,
        library=library,
        summary=summary,
        checked="the printed worked examples",
        settings=lambda _: Settings(_BY_HAND | parameters),
        traps=(trap,),
        is_book=True,
    )


_SMART_TF = {letter: smart_letters.TF[letter] for letter in "nlabL"}
_SMART_IDF = {"n": None, "t": "log(N/df)", "p": smart_letters.PROBABILISTIC_IDF}
_SMART_NORM = {"n": None, "c": "l2", "u": smart_letters.pivoted("avg_distinct", "distinct")}


def _smart(a: Arguments) -> Settings:
    letters, _, of_query = a.letters.partition(".")
    tf, idf, norm = letters
    if norm == "b":
        raise not_modelled(
            "the norm b",
            "the book gives no exponent; write custom(smart('ltn'), norm='characters**0.5')",
        )
    weighting = {"tf": _SMART_TF[tf], "idf": _SMART_IDF[idf], "norm": _SMART_NORM[norm]}
    if not of_query:
        return Settings(_BY_HAND | weighting)
    # Each half's own letter says whether it is scaled to unit length.
    scoring = {"query": _SMART.formula({"letters": of_query}), "similarity": "dot"}
    return Settings(_BY_HAND | weighting | scoring)


def _letters(value: Any) -> str:
    halves = readers.text(value).split(".", 1)
    return ".".join(
        smart_letters.check(x, _SMART_TF, _SMART_IDF, [*_SMART_NORM, "b"]) for x in halves
    )


_SMART = Preset(
    name="smart",
    library="SMART",
    summary="SMART letters in Manning, Raghavan and Schütze, Introduction to Information Retrieval",
    checked="the printed worked examples",
    settings=_smart,
    arguments={"letters": Argument("ltc", _letters)},
    positional="letters",
    switches=(smart_letters.every("letters", _SMART_TF, _SMART_IDF, "nc"),),
    traps=(
        "gensim and tm use the same letters with other meanings, and base 2.",
        "The book leaves the slope of u open; it is 0.25 here, about the mean distinct terms.",
    ),
    is_book=True,
)

PRESETS = [
    _book(
        "textbook",
        "the textbook",
        "Jurafsky and Martin, Speech and Language Processing, earlier 3rd-edition draft",
        "A term in every document weighs 0. Later drafts changed tf: see jurafsky_martin.",
        tf="log(count + 1)",
    ),
    _book(
        "jurafsky_martin",
        "the later draft",
        "Jurafsky and Martin, Speech and Language Processing, later 3rd-edition draft",
        "Its worked example goes on to divide by the vector's length: add norm='l2'.",
        tf="1 + log(count)",
    ),
    _SMART,
    _book(
        "wikipedia",
        "Wikipedia",
        "The worked example of Wikipedia's article tf-idf",
        "The article lists many variants; this is the one in its example.",
        tf="count / length",
    ),
    _book(
        "mmds",
        "the book",
        "Leskovec, Rajaraman and Ullman, Mining of Massive Datasets",
        "The book lets stop words be left out of the largest count: add stop_words=.",
        tf="count / max_count",
        log_base=2,
    ),
]
