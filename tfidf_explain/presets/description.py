"""Describes the presets, from the same data that defines them."""

from __future__ import annotations

from dataclasses import dataclass

from tfidf_explain.formula.model import DEFAULTS, PARAMETERS, Formula
from tfidf_explain.formula.spelling import describe, spell
from tfidf_explain.presets import all_presets, find_preset
from tfidf_explain.presets.preset import Preset

_ALWAYS_SHOWN = ("lowercase", "token_pattern", "tf", "log_base", "idf", "idf_offset", "norm")


@dataclass(frozen=True)
class Setting:
    """One parameter of a formula, with its value."""

    stage: str
    parameter: str
    value: str
    meaning: str


@dataclass(frozen=True)
class ArgumentDescription:
    """One of a library's arguments, with its default and other usual values."""

    name: str
    default: str
    alternatives: tuple[str, ...]


@dataclass(frozen=True)
class Description:
    """All that `formulas` says of one preset."""

    name: str
    formula: Formula
    library: str
    summary: str
    checked: str
    pipeline: tuple[Setting, ...]
    arguments: tuple[ArgumentDescription, ...]
    refused: tuple[str, ...]
    traps: tuple[str, ...]


@dataclass(frozen=True)
class Formulas:
    """The result of `formulas`."""

    formulas: tuple[Description, ...]
    in_detail: bool = False


def formulas(only: Formula | None = None) -> Formulas:
    """Describes every preset, or one formula in detail."""
    if only is None:
        return Formulas(tuple(_describe(each, each.default) for each in all_presets().values()))
    assert only.origin is not None
    return Formulas((_describe(find_preset(only.origin.preset), only),), in_detail=True)


def _describe(preset: Preset, formula: Formula) -> Description:
    pipeline = tuple(
        Setting(PARAMETERS[name].stage, name, describe(name, value), PARAMETERS[name].meaning)
        for name, value in formula.values().items()
        if name in _ALWAYS_SHOWN or value != DEFAULTS[name] or formula.uses(name)
    )
    settings = [setting for switch in preset.switches for setting in switch]
    arguments = tuple(
        ArgumentDescription(
            name,
            spell(argument.default),
            tuple(dict.fromkeys(spell(each[name]) for each in settings if name in each)),
        )
        for name, argument in preset.arguments.items()
    )
    return Description(
        preset.name,
        formula,
        preset.library,
        preset.summary,
        preset.checked,
        pipeline,
        arguments,
        tuple(preset.unmodelled),
        preset.traps,
    )
