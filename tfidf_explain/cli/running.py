"""What every command does around its one call of the API."""

from __future__ import annotations

import io
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tfidf_explain.cli.progress import showing_progress
from tfidf_explain.errors import InputError, TfidfExplainError
from tfidf_explain.report.files import matching, refuse_if_input
from tfidf_explain.report.formats import format_for

if TYPE_CHECKING:
    from tfidf_explain.api.results import Report

R = TypeVar("R", bound="Report")

_WIDEST = 110


def run(
    call: Callable[..., R],
    formats: tuple[str, ...],
    flags: dict[str, Any],
    files: Iterable[Any] = (),
    corpora: Iterable[str] = (),
) -> R:
    """Calls the API with the flags and writes its result. `files` are any formulas and further
    files that it reads, and `corpora` any that no flag names: the output may replace none."""
    output, format = flags.pop("output"), flags.pop("format")
    output = None if output == "-" else output
    format = format or (format_for(Path(output), formats) if output else "text")
    if flags.get("corpus"):
        flags["corpus"] = _only_match(flags["corpus"])
    corpora = [*corpora, *filter(None, map(flags.get, ("corpus", "counts", "fit")))]
    others = [name for name in files if name]
    if [*corpora, *others].count("-") > 1:
        raise InputError("only one input can be standard input.")
    if output:
        refuse_if_input(output, [*corpora, *_files_behind(others)])
    elif format == "npz" and sys.stdout.isatty():
        raise InputError("an .npz file is not for a terminal.", "add -o weights.npz")
    if "corpus" in flags:
        flags["corpus"] = _corpus(flags)
    with showing_progress() as progress:
        result = call(**flags, **({"progress": progress} if "jobs" in flags else {}))
        if output:
            progress("Writing", 0)
            result.save(output, format)
    if not output:
        _print(result, format)
    if format in ("csv", "npz"):
        _print_reading(result)
    return result


def _only_match(pattern: str) -> str:
    """The shells of Windows leave globs to the program."""
    first, *others = matching(pattern)
    if others:
        raise InputError(
            f"{pattern} matches {len(others) + 1:,} files, and this command reads one corpus.",
            "give their folder",
        )
    return first


def _corpus(flags: dict[str, Any]) -> Any:
    """Takes out of the flags those that give the documents, and returns what the API is given."""
    corpus, texts, counts = flags["corpus"], flags.pop("text", ()), flags.pop("counts", None)
    n_docs, avg_length = flags.pop("n_docs", None), flags.pop("avg_length", None)
    ways = {"CORPUS": corpus, "--text": texts, "--counts": counts}
    if len(given := [name for name, value in ways.items() if value]) > 1:
        message = f"Give {given[0]} or {given[1]}, not both."
        raise click.UsageError(message, click.get_current_context())
    if counts:
        from tfidf_explain.read.corpus.counts import read_counts

        reading = {name: flags[name] for name in ("encoding", "no_header", "quotes")}
        return read_counts(counts, n_docs, avg_length=avg_length, **reading)
    if n_docs:
        raise InputError(
            "--n-docs goes with --counts.", 'for a corpus, write "sklearn(n_docs=1000)"'
        )
    if avg_length is not None:
        raise InputError("--avg-length goes with --counts.", "a corpus has its own: leave it out")
    if texts:
        flags["text"] = texts
        return None
    if corpus is None:
        if flags.get("explanation"):
            return None
        message = "Missing argument CORPUS: a file, a folder, - for standard input, or --text."
        raise click.UsageError(message, click.get_current_context())
    if not os.path.lexists(corpus) and corpus != "-":
        return Path(corpus)  # so that it is reported as a missing file, whatever it looks like
    return corpus


def _files_behind(texts: Iterable[str]) -> Iterator[str | Path]:
    """A preset's name is not the folder that happens to be called the same."""
    from tfidf_explain.formula.values import fit_path
    from tfidf_explain.models.saved import file_of
    from tfidf_explain.presets.parsing import parse_formula

    for text in texts:
        try:
            yield from (fit_path(each) for each in parse_formula(text).fit if isinstance(each, str))
        except TfidfExplainError:
            yield file_of(text)  # a file, or a formula that the call itself will refuse
        if os.path.isfile(text):  # noqa: PTH113 - unlike Path's, this never raises
            yield text


def _print(result: Report, format: str) -> None:
    is_terminal = sys.stdout.isatty()
    if format == "csv" and is_terminal:  # a file keeps control characters, which a terminal obeys
        from tfidf_explain.report.escaping import visible

        result.write(file := io.BytesIO(), format)
        sys.stdout.write(visible(file.getvalue().decode(), keep="\n"))
        return
    if format != "text":
        result.write(sys.stdout.buffer, format)
        return
    width = shutil.get_terminal_size().columns if is_terminal or "COLUMNS" in os.environ else 80
    wants_colour = is_terminal or bool(os.environ.get("FORCE_COLOR"))
    colour = wants_colour and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    sys.stdout.write(result.to_text(min(width, _WIDEST), colour))


def _print_reading(result: Any) -> None:
    """These formats have no place for it, and N decides every idf."""
    from tfidf_explain.report.escaping import visible
    from tfidf_explain.report.words import what_was_read

    for line in (what_was_read(result.corpus), *result.notes):
        click.echo(visible(line), err=True)
