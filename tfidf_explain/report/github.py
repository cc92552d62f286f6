"""A check as GitHub Actions' annotations, one for each finding, and as its step summary."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tfidf_explain.commands.check.result import COULD_NOT_RUN, PASSED, Check, Finding, Outcome
from tfidf_explain.errors import InputError
from tfidf_explain.hazards.rule import ERROR
from tfidf_explain.phrases import counted
from tfidf_explain.report.escaping import inert_in_logs, visible
from tfidf_explain.report.layout.check import command_line, extent, verdict

_SHOWN = 10
_SUMMARY_BYTES = 1 << 20  # GitHub drops a longer one whole
_CUT_SHORT = b"\n\nThe rest does not fit in a step summary.\n"
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render(result: Check) -> str:
    """The annotations that GitHub will show, a warning that counts any others, and the verdict."""
    found = [each for outcome in result.checks for each in _annotations(outcome)]
    lines, seen = [], Counter[str]()
    for level, command, plain in found:
        seen[level] += 1
        lines.append(command if seen[level] <= _SHOWN else f"Not annotated: {plain}")
    if cut := [counted(n - _SHOWN, f"more {level}") for level, n in seen.items() if n > _SHOWN]:
        message = (
            f"GitHub shows only {_SHOWN} annotations of a kind for each step, so these were cut: "
            f"{' and '.join(cut)}. The log and the step summary have them."
        )
        lines.append(_annotation("warning", [message], title="tfidf-explain: more findings")[1])
    lines += [
        inert_in_logs(visible(f"Note on {outcome.corpus}: {note}"))
        for outcome in result.having(PASSED)
        for note in (*(outcome.read.notes if outcome.read else ()), *outcome.notes)
    ]
    return "\n".join([*lines, "".join(span.text for span in verdict(result))]) + "\n"


def append_summary(path: str, markdown: str) -> None:
    """Adds as much of a report to the step summary as GitHub will take."""
    data = b"\n" + markdown.encode()
    try:
        with Path(path).open("ab") as file:
            room = _SUMMARY_BYTES - (file.tell() if file.seekable() else 0) - len(_CUT_SHORT)
            if len(data) > room:
                data = data[: max(data.rfind(b"\n\n", 0, max(room, 0)), 0)] + _CUT_SHORT * (
                    room >= 0
                )
            file.write(data)
    except OSError as error:
        raise InputError(f"cannot write the step summary {path}: {error.strerror}.") from None


def _annotations(outcome: Outcome) -> Iterator[tuple[str, str, str]]:
    if outcome.status == COULD_NOT_RUN:
        title = f"tfidf-explain: {outcome.kind} could not run"
        yield _annotation("error", [outcome.summary, outcome.hint], title=title)
    for finding in outcome.findings:
        assert outcome.read is not None
        file = _from_root(finding.file) if finding.file and outcome.read.path else None
        yield _annotation(
            "error" if finding.severity == ERROR else "notice",
            _lines(finding, outcome),
            file=file,
            line=finding.line if file and outcome.read.line_word == "line" else None,
            title=f"tfidf-explain: {finding.rule}",
        )


def _from_root(file: str) -> str:
    """A path relative to the repository's root, which is how GitHub reads it."""
    path = Path(os.path.realpath(Path(file).parent), Path(file).name)
    workspace = os.environ.get("GITHUB_WORKSPACE")
    roots = [folder for folder in path.parents if os.path.lexists(folder / ".git")]
    roots += [Path(os.path.realpath(workspace))] if workspace else []
    inside = (path.relative_to(root) for root in roots if path.is_relative_to(root))
    return next(inside, Path(file)).as_posix()


def _lines(finding: Finding, outcome: Outcome) -> list[str]:
    return [
        finding.message,
        extent(finding, outcome),
        finding.fix,
        str(finding.fixed_formula or ""),
        command_line(finding.accepted_by) if finding.accepted_by else "",
        f"To see it: {command_line(finding.explained_by)}",
    ]


def _annotation(level: str, lines: list[str], **properties: object) -> tuple[str, str, str]:
    """A finding's level, its workflow command, and a plain line to print in its place."""
    pairs = (
        f"{key}={inert_in_logs(visible(str(value))).translate(_IN_PROPERTY)}"
        for key, value in properties.items()
        if value is not None
    )
    message = inert_in_logs("\n".join(visible(line) for line in lines if line))
    plain = inert_in_logs(visible(f"{properties.get('file') or level}: {lines[0]}"))
    return level, f"::{level} {','.join(pairs)}::{message.translate(_IN_MESSAGE)}", plain
