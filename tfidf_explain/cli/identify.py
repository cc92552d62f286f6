from __future__ import annotations

from typing import Any

import click

import tfidf_explain
from tfidf_explain.cli import options
from tfidf_explain.cli.running import run
from tfidf_explain.report.formats import REPORTS


@click.command(
    "identify",
    cls=options.Command,
    short_help="Which formula gave the numbers that I have?",
    examples=(
        "identify corpus.txt --saw 'là@1=0.299' --saw 'không@5=0.755'",
        "identify corpus.txt --matrix exported.csv",
        "identify corpus.txt --matrix pasted.txt --vocabulary terms.txt",
        "identify new.txt --idf 'card=1.336' --idf 'pin=2.253' --fit train.txt",
    ),
)
@click.argument("corpus", type=options.FILE, required=False)
@click.option(
    "--saw",
    type=options.TEXT,
    multiple=True,
    metavar="TERM@DOC=VALUE",
    help="A weight, as exact as its last digit. A bare 0 means zero or absent. Repeatable.",
)
@click.option(
    "--idf", type=options.TEXT, multiple=True, metavar="TERM=VALUE", help="An idf. Repeatable."
)
@click.option(
    "--matrix",
    type=options.FILE,
    metavar="FILE",
    help="A table, .npz, .mtx, or pasted console output.",
)
@options.vocabulary()
@click.option(
    "--fit",
    type=options.FILE,
    metavar="FILE",
    help="Other documents that may have supplied N and df.",
)
@options.formula("The formula that you expected.")
@options.counts()
@options.reading()
@options.scheduler()
@options.output(REPORTS)
def command(**flags: Any) -> int:
    """Searches libraries, books, custom formulas and common slips for the simplest account of your
    numbers. Exits with 1 if there is none."""
    files = [flags[name] for name in ("formula", "matrix", "vocabulary")]
    return int(run(tfidf_explain.identify, REPORTS, flags, files).verdict == "none")
