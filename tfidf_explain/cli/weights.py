"""The `weights` command."""

from __future__ import annotations

from typing import Any

import click

import tfidf_explain
from tfidf_explain.cli import options
from tfidf_explain.cli.own_formula import EPILOG
from tfidf_explain.cli.running import run
from tfidf_explain.report.formats import WEIGHTS


@click.command(
    "weights",
    cls=options.Command,
    short_help="Give me the matrix, its keywords, or the whole worked exercise.",
    epilog=EPILOG,
    examples=(
        "weights corpus.txt -f sklearn -o weights.npz",
        "weights corpus.txt -f spark --format csv",
        "weights corpus.txt -f textbook --steps",
        "weights corpus.txt --top 10 --doc 3",
    ),
)
@click.argument("corpus", type=options.FILE, required=False)
@options.formula("The formula.")
@click.option("--steps", is_flag=True, help="Show every table, from the counts to the weights.")
@options.docs("Only this document: its number, from 1, or its id.")
@click.option(
    "--top",
    type=click.IntRange(1),
    metavar="K",
    help="The K heaviest terms of each --doc, or else of the corpus by their sum.",
)
@options.counts()
@options.reading()
@options.output(WEIGHTS)
def command(**flags: Any) -> None:
    """Weighs the whole corpus under one formula. Text, Markdown and HTML show the first documents;
    the other formats hold every cell."""
    run(tfidf_explain.weights, WEIGHTS, flags, [flags["formula"]])
