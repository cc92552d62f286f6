"""Changes a formula, and spells the result as a user would."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from tfidf_explain.errors import FormulaError
from tfidf_explain.formula.model import Formula
from tfidf_explain.presets import find_preset


def amended(formula: Formula, parameters: Mapping[str, Any]) -> Formula:
    """As a call of the same preset where that means the same, and else as `custom(...)`."""
    changed = formula.custom(**parameters)
    if formula.origin and not formula.changes:
        with suppress(FormulaError):
            preset = find_preset(formula.origin.preset)
            call = preset.formula({**formula.origin.arguments, **parameters})
            if call == changed:
                return call
    return changed
