"""Turns a hit into a formula, in a library's own words as far as they go."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tfidf_explain.commands.identify.catalog import IDF, STAGE_PARAMETERS, TF
from tfidf_explain.commands.identify.grounds import Counting
from tfidf_explain.commands.identify.screening import Hit
from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.model import Formula
from tfidf_explain.presets.arguments import build, respelled

_FIXED_LOGS = {math.e: "ln", 2.0: "log2", 10.0: "log10"}
_CHANGED_STAGE_BITS = np.array([7.0, 7.0, 5.0])


def formula_of(hit: Hit) -> Formula | None:
    """None where the library refuses this mixture of its own arguments."""
    counting, weighting, changes = hit.counting, hit.weighting, {}
    if counting is None:
        counting, weighting = _nearest(hit)
        changes = _stages(hit)
    family = counting.family
    base = build(family.preset, {**family.arguments[weighting], **family.setting})
    if base is None:
        return None
    for option in hit.options:
        changes |= option.changes
    return respelled(base, {**counting.changes, **changes})


def _nearest(hit: Hit) -> tuple[Counting, int]:
    """The preset's weighting that a custom one is best described as a change from."""
    wanted = np.array([option.index for option in hit.options])
    choices = []
    for counting in hit.ground.countings:
        family = counting.family
        costs = (
            counting.bits + family.weighting_bits + (family.stages != wanted) @ _CHANGED_STAGE_BITS
        )
        costs += 4 * (family.formula.dtype == "float32")
        choices.append((costs.min(), counting, int(costs.argmin())))
    return min(choices, key=lambda choice: choice[0])[1:]


def _stages(hit: Hit) -> dict[str, Any]:
    values: dict[str, Any] = {"dtype": "float64"}
    for option, names in zip(hit.options, STAGE_PARAMETERS, strict=True):
        values |= {n: getattr(option.formula, n) for n in names if option.formula.reads(n)}
    if values["idf"] is None:
        del values["idf_offset"]
    tf, idf = hit.options[TF].formula, hit.options[IDF].formula
    if isinstance(idf.idf, Expression) and idf.idf.uses_log_base:
        values["log_base"] = idf.log_base
        if tf.log_base != idf.log_base:
            values["tf"] = tf.tf.renamed("log", _FIXED_LOGS[tf.log_base])
    elif tf.tf.uses_log_base:
        values["log_base"] = tf.log_base
    return values
