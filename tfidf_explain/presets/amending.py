"""Changes a formula, and spells the result as a user would."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tfidf_explain.formula.model import Formula
from tfidf_explain.presets import find_preset
from tfidf_explain.presets.arguments import Call


def amended(formula: Formula, parameters: Mapping[str, Any]) -> Formula:
    """The formula with these parameters: in its own call if that means the same, else `custom`."""
    changed = formula.custom(**parameters)
    if formula.origin is None or formula.changes:
        return changed
    call = Call(find_preset(formula.origin.preset), formula).setting(parameters)
    return call.formula if call and call.formula == changed else changed
