from __future__ import annotations

from typing import Any

import click

import tfidf_explain
from tfidf_explain.cli import options
from tfidf_explain.cli.running import run
from tfidf_explain.report.formats import WEIGHTS


@click.command(
    "weights",
    cls=options.Command,
    short_help="Give me the matrix.",
    examples=(
        "weights corpus.txt -f sklearn -o weights.npz",
        "weights corpus.txt -f spark --format csv",
    ),
)
@click.argument("corpus", type=options.FILE, required=False)
@options.formula("The formula.")
@options.counts()
@options.reading()
@options.output(WEIGHTS)
def command(**flags: Any) -> None:
    """Weighs the whole corpus under one formula. Text shows the first documents; the other formats
    hold every cell."""
    run(tfidf_explain.weights, WEIGHTS, flags, [flags["formula"]])
