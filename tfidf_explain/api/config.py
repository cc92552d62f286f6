"""Reads the checks listed under `[tool.tfidf-explain]` in pyproject.toml."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from tfidf_explain.api import inputs
from tfidf_explain.api.check_request import Request
from tfidf_explain.api.inputs import Options
from tfidf_explain.errors import InputError, TfidfExplainError, suggest
from tfidf_explain.models.saved import is_saved_model
from tfidf_explain.presets.amending import amended
from tfidf_explain.presets.parsing import parse_formula
from tfidf_explain.read.options import ReadOptions
from tfidf_explain.report.files import PathLike, matching, read_whole

_TABLE = "[tool.tfidf-explain]"


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and value != "" and "\0" not in value


def _are_texts(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _is_column(value: Any) -> bool:
    return _is_text(value) or type(value) is int


_Kind = tuple[str, Callable[[Any], bool]]
_TEXT: _Kind = ("text", _is_text)
_TEXTS: _Kind = ("text or a list of texts", lambda value: _is_text(value) or _are_texts(value))
_NUMBER: _Kind = ("a number", lambda value: type(value) in (int, float) and abs(value) < 1e300)
_SWITCH: _Kind = ("true or false", lambda value: isinstance(value, bool))
_KEYS: dict[str, _Kind] = {
    **dict.fromkeys(["corpus", "select", "ignore"], _TEXTS),
    **dict.fromkeys(["formula", "queries", "matrix", "vocabulary", "baseline"], _TEXT),
    "same": ("a list of two sides", lambda value: _are_texts(value) and len(value) == 2),
    **dict.fromkeys(["rtol", "atol"], _NUMBER),
    **dict.fromkeys(["input-format", "encoding", "quotes", "split"], _TEXT),
    "id-column": ("a name or a position", _is_column),
    "column": (
        "a name, a position or a list of them",
        lambda value: all(map(_is_column, value if isinstance(value, list) else [value])),
    ),
    **dict.fromkeys(["keep-blank", "no-header"], _SWITCH),
}
_READING = {each.name.replace("_", "-"): each.name for each in fields(ReadOptions)}


def configured(config: PathLike | None, options: Options) -> list[Request]:
    """The checks in this file, or else in the nearest pyproject.toml that has the table."""
    folders = (Path.cwd(), *Path.cwd().parents)
    nearby = (os.path.relpath(folder / "pyproject.toml") for folder in folders)
    for name in filter(os.path.isfile, nearby) if config is None else [os.fspath(config)]:
        requests = parse(read_whole(name), name, options)
        if requests is not None:
            return requests
    where = "no pyproject.toml here or above has" if config is None else f"{config} lacks"
    raise InputError(
        f"there is nothing to check: no corpus was given, and {where} {_TABLE}.",
        "give a corpus, as in tfidf-explain check corpus.txt",
    )


def parse(data: bytes, name: str, options: Options) -> list[Request] | None:
    """The checks in the text of a TOML file. None if it does not have the table."""
    try:
        tool = tomllib.loads(data.decode("utf-8-sig")).get("tool")
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid TOML: {error}.") from None
    if not isinstance(tool, dict) or "tfidf-explain" not in tool:
        return None
    table = tool["tfidf-explain"]
    has_list = isinstance(table, dict) and "checks" in table
    entries = table["checks"] if has_list else [table]
    if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
        raise InputError(f"{name}: {_TABLE} must be a table, and checks a list of tables.")
    if has_list and (stray := table.keys() - {"checks"}):
        raise InputError(f"{name}: {min(stray)} cannot stand beside checks.", "put it in a check")
    if not any(entries):
        raise InputError(f"{name}: {_TABLE} lists no checks.", 'add corpus = "data/*.txt"')
    requests = []
    for number, entry in enumerate(entries, 1):
        try:
            requests.append(_request(entry, name, options).validated())
        except TfidfExplainError as error:
            place = f"{name}, check {number}" if has_list else name
            raise type(error)(f"{place}: {error.message}", error.hint) from None
    baselines = [each.baseline for each in requests if each.baseline]
    if shared := [each for each in baselines if baselines.count(each) > 1]:
        raise InputError(f"{name}: two checks share the baseline {shared[0]}.", "give each its own")
    return requests


def _request(entry: Mapping[str, Any], name: str, options: Options) -> Request:
    _check_keys(entry)
    folder = os.path.dirname(name)  # noqa: PTH120 - Path would turn "" into "."

    def path(given: str) -> str:
        joined = os.path.normpath(Path(folder, given))
        return f"./{joined}" if joined.startswith("-") else joined

    def formula(text: str) -> Any:
        if is_saved_model(text):
            return path(text)
        parsed = parse_formula(text)
        fit = [path(each) if isinstance(each, str) else each for each in parsed.fit]
        return parsed if tuple(fit) == parsed.fit else amended(parsed, {"fit": fit})

    def side(text: str) -> Any:
        is_file = os.path.isfile(path(text)) and "." in text  # noqa: PTH113
        return formula(text) if inputs.is_formula(text) and not is_file else Path(path(text))

    readers: dict[str, Callable[[Any], Any]] = {
        **dict.fromkeys(["queries", "matrix", "vocabulary", "baseline"], path),
        **dict.fromkeys(["select", "ignore"], inputs.several),
        **dict.fromkeys(["rtol", "atol"], float),
        "formula": formula,
        "same": lambda sides: list(map(side, sides)),
    }
    patterns = inputs.several(entry["corpus"])
    files = (path(each) for pattern in patterns for each in matching(pattern, folder))
    reading: Any = {_READING[key]: value for key, value in entry.items() if key in _READING}
    flags = {key: value for key, value in options.items() if value}
    return Request(
        corpora=list(dict.fromkeys(files)),
        options=reading | flags,
        config=name,
        **{key: read(entry[key]) for key, read in readers.items() if key in entry},
    )


def _check_keys(entry: Mapping[str, Any]) -> None:
    for key, value in entry.items():
        if (flag := key.replace("_", "-")) in ("trust-pickle", "update"):
            raise InputError(
                f"{key} cannot be switched on by a file.", f"pass --{flag} on the command line"
            )
        if key not in _KEYS:
            raise InputError(f"there is no key called {key}.", suggest(key, [*_KEYS, "checks"]))
        expected, is_valid = _KEYS[key]
        if not is_valid(value):
            raise InputError(f"{key} must be {expected}.")
    if not entry.get("corpus"):
        raise InputError("corpus is missing.", 'add corpus = "data/*.txt"')
