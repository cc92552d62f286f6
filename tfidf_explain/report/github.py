"""A check as GitHub Actions' annotations, one for each finding, and as its step summary."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from tfidf_explain.commands.check.result import COULD_NOT_RUN, Check, Finding, Outcome
from tfidf_explain.errors import InputError
from tfidf_explain.hazards.rule import ERROR
from tfidf_explain.report.escaping import inert_in_logs, visible
from tfidf_explain.report.layout.check import command_line, extent, verdict

_SUMMARY_BYTES = 1 << 20  # GitHub drops a longer one whole
_CUT_SHORT = b"\n\nThe rest does not fit in a step summary.\n"
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render(result: Check) -> str:
    lines = [line for outcome in result.checks for line in _annotations(outcome)]
    return "\n".join([*lines, "".join(span.text for span in verdict(result))]) + "\n"


def append_summary(path: str, markdown: str) -> None:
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


def _annotations(outcome: Outcome) -> Iterator[str]:
    if outcome.status == COULD_NOT_RUN:
        title = f"tfidf-explain: {outcome.kind} could not run"
        yield _command("error", [outcome.summary, outcome.hint], title=title)
    for finding in outcome.findings:
        has_lines = outcome.read is not None and outcome.read.line_word == "line"
        yield _command(
            "error" if finding.severity == ERROR else "notice",
            _lines(finding, outcome),
            file=finding.file,
            line=finding.line if has_lines else None,
            title=f"tfidf-explain: {finding.rule}",
        )


def _lines(finding: Finding, outcome: Outcome) -> list[str]:
    return [
        finding.message,
        extent(finding, outcome),
        finding.fix,
        str(finding.fixed_formula or ""),
        command_line(finding.accepted_by) if finding.accepted_by else "",
        f"To see it: {command_line(finding.explained_by)}",
    ]


def _command(name: str, lines: list[str], **properties: object) -> str:
    pairs = (
        f"{key}={inert_in_logs(visible(str(value))).translate(_IN_PROPERTY)}"
        for key, value in properties.items()
        if value is not None
    )
    message = inert_in_logs("\n".join(visible(line) for line in lines if line))
    return f"::{name} {','.join(pairs)}::{message.translate(_IN_MESSAGE)}"
