"""The presets, a module for each library. To add one, list its module here."""

from __future__ import annotations

from functools import cache
from importlib import import_module

from tfidf_explain.errors import FormulaError, suggest
from tfidf_explain.presets.preset import Preset

# In order of how often people meet them, which is how `identify` breaks ties.
_MODULES = (
    "sklearn",
    "books",
    "gensim",
    "spark",
    "nltk",
    "tm",
    "lucene",
    "quanteda",
    "tidytext",
    "text2vec",
    "keras",
    "rank_bm25",
    "bm25s",
    "textacy",
    "river",
    "weka",
    "natural",
    "sqlite",
    "sklearn_hashing",
)


def _presets_in(module: str) -> list[Preset]:
    return list(import_module(f"{__name__}.{module}").PRESETS)


@cache
def all_presets() -> dict[str, Preset]:
    """Every preset, by its name."""
    return {preset.name: preset for module in _MODULES for preset in _presets_in(module)}


def find_preset(name: str) -> Preset:
    """The preset with this name or alias, in any letter case."""
    wanted = name.casefold().replace("-", "_")
    for module in _MODULES:
        for preset in _presets_in(module):
            if wanted in map(str.casefold, (preset.name, *preset.aliases)):
                return preset
    raise FormulaError(f"there is no formula called {name[:70]}.", suggest(name, all_presets()))
