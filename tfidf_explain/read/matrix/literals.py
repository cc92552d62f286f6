"""Pieces of Python's printed values, which are matched and never run."""

from __future__ import annotations

import ast
import json
import re
import warnings

from tfidf_explain.errors import InputError
from tfidf_explain.read.corpus.batching import require_string
from tfidf_explain.read.source import excerpt

QUOTED = r"""u?(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
NUMBER = r"[-+]?(?:(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?|nan|inf)"
INDEX = r"[0-9]{1,15}"
_PROMPT = re.compile(r"^(?:(?:>>>|In \[[0-9 ]*\]:).*|Out\[[0-9]+\]:|```.*)", re.MULTILINE)


def scalar(pattern: str) -> str:
    """One group for a value that NumPy 2 may have wrapped, as in np.float64(0.5)."""
    return rf"(?=(?:np\.\w++\()?({pattern}))(?:np\.\w++\((?:{pattern})\)|(?:{pattern}))"


def without_prompts(text: str) -> str:
    """With line feeds only, and with the lines still where they were."""
    return _PROMPT.sub("", re.sub(r"\r\n?", "\n", text).replace("\xa0", " "))


def unquote(literal: str, name: str) -> str:
    literal = literal.removeprefix("u")
    if "\\" not in literal:
        return literal[1:-1]
    try:
        text = json.loads(literal)  # unlike Python, JSON joins the halves of a surrogate pair
    except ValueError:
        try:
            with warnings.catch_warnings(action="error"):
                text = ast.literal_eval(literal)
        except (SyntaxError, ValueError):
            raise InputError(
                f"{name}: {excerpt(literal)} has a faulty escape.", "paste it again"
            ) from None
    return require_string(text, name)


def unexpected(text: str, position: int, name: str, form: str) -> InputError:
    position = len(text) - len(text[position:].lstrip())
    line = text.count("\n", 0, position) + 1
    rest = text[position : position + 60].partition("\n")[0]
    problem = f"{excerpt(rest)} does not belong in {form}" if rest else f"the {form} is cut short"
    return InputError(f"{name}, line {line}: {problem}.", "paste all of it, and nothing else")
