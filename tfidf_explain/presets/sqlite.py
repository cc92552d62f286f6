"""SQLite's FTS5: bm25() of a one-term MATCH on a table of one column."""

from __future__ import annotations

from typing import Any

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula import readers
from tfidf_explain.formula.expression import shorten
from tfidf_explain.formula.values import Cut
from tfidf_explain.presets import bm25
from tfidf_explain.presets.preset import (
    SUM_OF_WEIGHTS,
    Argument,
    Arguments,
    Preset,
    Settings,
    choice,
    not_modelled,
    only,
    switch,
)

_ACCENTS = {0: None, 1: "latin", 2: "latin_all"}
_ASCII = {"lowercase": "ascii", "token_pattern": r"[0-9A-Za-z\x80-\U0010ffff]+"}
_OWN_CHARACTERS = "only the default token characters are; set token_pattern instead"


def _unicode61(remove_diacritics: int) -> dict[str, Any]:
    accents = _ACCENTS[remove_diacritics]
    return {"lowercase": "fold", "strip_accents": accents, "token_pattern": Cut.ALPHANUMERIC}


def _tokens(a: Arguments) -> dict[str, Any]:
    words = [word.strip("'\"") for word in a.tokenize.lower().split()]
    stem = {"stem": "porter"} if words[:1] == ["porter"] else {}
    match words[len(stem) :] or ["unicode61"] * len(stem):
        case ["unicode61"]:
            return _unicode61(a.remove_diacritics) | stem
        case ["unicode61", "remove_diacritics", "0" | "1" | "2" as level]:
            tokens = _unicode61(int(level))
        case ["ascii"]:
            tokens = _ASCII
        case _:
            raise not_modelled(
                f"tokenize={shorten(a.tokenize)}",
                "only 'ascii' and 'unicode61' with remove_diacritics are, with or without 'porter'",
            )
    if "remove_diacritics" in a.given:
        raise FormulaError(f"remove_diacritics is at odds with tokenize={a.tokenize!r}.")
    return tokens | stem


def _settings(a: Arguments) -> Settings:
    weighting = {
        "tf": bm25.SCALED_SATURATION,
        "boost": -1,
        "idf": bm25.ROBERTSON_IDF,
        "idf_floor": "1e-6",
        "floor_zero_idf": True,
    }
    return Settings(_tokens(a) | weighting | SUM_OF_WEIGHTS)


PRESETS = [
    Preset(
        name="sqlite_fts5",
        library="SQLite",
        summary="FTS5's bm25() for a one-term MATCH",
        checked="SQLite 3.40.1",
        settings=_settings,
        arguments={
            "tokenize": Argument("unicode61", readers.text),
            "remove_diacritics": choice(1, 0, 2),
            "categories": only("L* N* Co", _OWN_CHARACTERS),
            "tokenchars": only("", _OWN_CHARACTERS),
            "separators": only("", _OWN_CHARACTERS),
        },
        switches=(switch("remove_diacritics", 0, 2) + switch("tokenize", "ascii", "porter"),),
        suggestions=lambda _: [
            {"remove_diacritics": 1, "tokenize": f"porter {tokenizer}"}
            for tokenizer in ("ascii", *(f"unicode61 remove_diacritics {n}" for n in (0, 2)))
        ],
        aliases=("fts5",),
        traps=(
            "Scores are negative, so that the best match sorts first.",
            "A term in half of the rows or more gets an idf of 0.000001.",
            "Accents are stripped from Latin letters, except from those that have two.",
            "k1 and b cannot be set in SQLite.",
        ),
    )
]
