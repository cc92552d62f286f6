"""Flags that mean the same under every command."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Any

import click
from click.shell_completion import CompletionItem

from tfidf_explain.read.options import INPUT_FORMATS, QUOTES

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class Command(click.Command):
    """A command whose help opens with examples."""

    def __init__(self, *args: Any, examples: Sequence[str] = (), **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.examples = examples

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Writes the examples, and then the usual help."""
        formatter.write("Examples:\n")
        for example in self.examples:
            formatter.write(f"  tfidf-explain {example}\n")
        formatter.write("\n")
        super().format_help(ctx, formatter)


class _Text(click.ParamType[str]):
    """Read as UTF-8, whatever the locale."""

    name = "text"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            return str(value).encode(errors="surrogateescape").decode()
        except UnicodeError:
            self.fail("it is not valid UTF-8.", param, ctx)


class _Formula(_Text):
    name = "formula"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return str(value) if os.path.isfile(value) else super().convert(value, param, ctx)  # noqa: PTH113

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        from tfidf_explain.presets import all_presets

        presets = [
            CompletionItem(name, help=preset.summary)
            for name, preset in all_presets().items()
            if name.startswith(incomplete)
        ]
        return presets or [CompletionItem(incomplete, type="file")]


TEXT, FORMULA = _Text(), _Formula()
FILE = click.Path(allow_dash=True, readable=False)


def together(*decorators: Decorator) -> Decorator:
    """One decorator that applies several, keeping their order in the help."""

    def apply(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def _repeatable(*names: str, metavar: str, help: str) -> Decorator:
    return click.option(
        *names, type=TEXT, multiple=True, metavar=metavar, help=f"{help} Repeatable."
    )


def terms(help: str = "A term, in any letter case.") -> Decorator:
    """The flag that picks terms."""
    return _repeatable("-t", "--term", "terms", metavar="TERM", help=help)


def docs(help: str = "A document's number, from 1, or its id.") -> Decorator:
    """The flag that picks documents."""
    return _repeatable("-d", "--doc", "docs", metavar="N", help=help)


def formulas() -> Decorator:
    """The flag for the formulas that a command sets side by side."""
    return click.option(
        "-f",
        "--formula",
        "formulas",
        type=FORMULA,
        multiple=True,
        help="Repeatable; the first is the reference.  [default: textbook, sklearn]",
    )


def formula(help: str) -> Decorator:
    """The flag for a command's one formula."""
    return click.option(
        "-f", "--formula", type=FORMULA, default="sklearn", show_default=True, help=help
    )


def vocabulary() -> Decorator:
    """The flag that names a matrix's columns."""
    return click.option(
        "--vocabulary",
        type=FILE,
        metavar="FILE",
        help="The terms, in the order of a matrix's columns.",
    )


def counts() -> Decorator:
    """The flags that give a table of counts in place of a corpus."""
    return together(
        click.option(
            "--counts",
            type=FILE,
            metavar="TABLE",
            help="In place of CORPUS, counts of terms by documents, with an optional df column.",
        ),
        click.option(
            "--n-docs",
            type=click.IntRange(1),
            metavar="N",
            help="N, where --counts shows only some documents.",
        ),
        click.option(
            "--avg-length",
            type=float,
            metavar="X",
            help="With --counts, the mean length of the collection's documents.",
        ),
    )


def reading() -> Decorator:
    """The flags that say what the documents are and how to read them."""
    return together(
        click.option(
            "--text",
            type=TEXT,
            multiple=True,
            metavar="TEXT",
            help="In place of CORPUS, a document. Repeatable.",
        ),
        click.option(
            "--input-format",
            type=click.Choice(INPUT_FORMATS, case_sensitive=False),
            metavar="FORMAT",
            help=f"{', '.join(INPUT_FORMATS)}. By default, from the name.",
        ),
        click.option(
            "--column",
            type=TEXT,
            multiple=True,
            metavar="NAME",
            help="The text's column, by name or by position from 1. Repeat it to join columns.",
        ),
        click.option(
            "--id-column", type=TEXT, metavar="NAME", help="The column that names the documents."
        ),
        click.option("--no-header", is_flag=True, help="The table's first row is data."),
        click.option(
            "--quotes",
            type=click.Choice(QUOTES, case_sensitive=False),
            help="Whether quotation marks in a table are syntax or text.",
        ),
        click.option(
            "--split", type=TEXT, metavar="REGEX", help="A document begins at each matching line."
        ),
        click.option("--encoding", metavar="NAME", help="Of text files.  [default: utf-8]"),
        click.option("--keep-blank", is_flag=True, help="Count blank lines as empty documents."),
        trust_pickle(),
        click.option(
            "-j",
            "--jobs",
            type=click.IntRange(1, 1024),
            metavar="N",
            help="Cores to use.  [default: all, up to 8]",
        ),
    )


def trust_pickle() -> Decorator:
    """The flag that allows a saved model to be loaded."""
    return click.option(
        "--trust-pickle", is_flag=True, help="Load a .pkl or .joblib formula, which runs its code."
    )


def scheduler() -> Decorator:
    """The flag that names a Dask cluster."""
    return click.option(
        "--scheduler", metavar="ADDRESS", help="Have this Dask cluster do the counting."
    )


def output(formats: Sequence[str]) -> Decorator:
    """The flags that say where the result goes, and in which format."""
    return together(
        click.option(
            "--format",
            type=click.Choice(formats, case_sensitive=False),
            metavar="FORMAT",
            help=f"{', '.join(formats)}. By default text, or as -o implies.",
        ),
        click.option(
            "-o",
            "--output",
            type=FILE,
            metavar="FILE",
            help="Write here instead of to standard output.",
        ),
    )
