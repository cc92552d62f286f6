"""Results to JSON."""

from __future__ import annotations

import dataclasses
import json
import math
from collections.abc import Mapping
from typing import Any

from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.notation import text_of
from tfidf_explain.report.escaping import INVISIBLE
from tfidf_explain.report.keys import KEYS, MORE_KEYS

VERSION = 1


def plain(value: Any) -> Any:
    """The value as JSON's own types. A dataclass gives the keys that `report.keys` lists for it."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(float(value))
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Formula):
        return value.text
    if isinstance(value, Expression):
        return text_of(value)
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if dataclasses.is_dataclass(value):
        kind = type(value).__name__
        keys = (entry.split("=") for entry in KEYS[kind].split())
        more = MORE_KEYS[kind](value) if kind in MORE_KEYS else {}
        return plain({key[0]: getattr(value, key[-1]) for key in keys} | more)
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return plain(value.item())  # a NumPy scalar


def to_dict(result: object) -> dict[str, Any]:
    """A result as its JSON document, with the format's version."""
    return {"version": VERSION, **plain(result)}


def dumps(document: Any, indent: int | None = 2) -> str:
    """JSON text in which terms stay readable and control characters are escaped."""
    text = json.dumps(document, ensure_ascii=False, allow_nan=False, indent=indent)
    return escape_invisible(text)


def escape_invisible(text: str) -> str:
    """Escapes, in JSON text, whatever a terminal or a CI runner would obey."""
    text = text.replace("##[", r"#\u0023[").replace("##vso[", r"#\u0023vso[")  # for CI runners
    return INVISIBLE.sub(lambda m: m[0] if m[0] == "\n" else f"\\u{ord(m[0]):04x}", text)
