"""The `explain` command."""

from __future__ import annotations

from typing import Any

import click

import tfidf_explain
from tfidf_explain.cli import options
from tfidf_explain.cli.own_formula import EPILOG
from tfidf_explain.cli.running import run
from tfidf_explain.report.formats import REPORTS


@click.command(
    "explain",
    cls=options.Command,
    short_help="Where does this number come from, and why is the other different?",
    epilog=EPILOG,
    examples=(
        "corpus.txt --term không",
        "explain corpus.txt --term cat --doc 3 -f sklearn -f spark",
        "explain corpus.txt --term cat --term dog --doc 3",
        'explain corpus.txt --term cat -f "sklearn(norm=None)" --verify',
        "explain --counts plays.csv --n-docs 37 --term wit -f textbook",
    ),
)
@click.argument("corpus", type=options.FILE, required=False)
@options.terms()
@options.docs()
@options.formulas()
@click.option("--verify", is_flag=True, help="Run the installed scikit-learn too, and compare.")
@options.counts()
@options.reading()
@options.scheduler()
@options.output(REPORTS)
def command(**flags: Any) -> int:
    """Derives a weight step by step under each formula, and proves which parameters make them
    differ. Without --term or --doc, it picks telling ones. Two terms in one document are also
    compared with each other."""
    result = run(tfidf_explain.explain, REPORTS, flags, flags["formulas"])
    return int(flags["verify"] and not all(each.agrees for each in result.verifications))
