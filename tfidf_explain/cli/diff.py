"""The `diff` command."""

from __future__ import annotations

from typing import Any

import click

import tfidf_explain
from tfidf_explain.cli import options
from tfidf_explain.cli.own_formula import EPILOG
from tfidf_explain.cli.running import run
from tfidf_explain.report.formats import REPORTS


def _complete(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[Any]:
    has_corpus = any(map(ctx.params.get, ("arguments", "counts", "text")))
    return (options.FORMULA if has_corpus else options.FILE).shell_complete(ctx, param, incomplete)


@click.command(
    "diff",
    cls=options.Command,
    short_help="How do two formulas differ over my corpus, and does it matter?",
    epilog=EPILOG,
    examples=(
        "diff corpus.txt textbook sklearn",
        "diff corpus.txt sklearn \"gensim(smartirs='ltc')\"",
        "diff corpus.txt exported.csv sklearn --rtol 1e-6",
        "diff corpus.txt sklearn spark --term cat",
        "diff sklearn gensim --text 'a red fox' --text 'a red hen'",
    ),
)
@click.argument(
    "arguments", type=options.FORMULA, nargs=-1, metavar="CORPUS A B", shell_complete=_complete
)
@options.terms("List this word's weights on both sides.")
@click.option("--rtol", type=float, help="Relative tolerance.  [default: 1e-9]")
@click.option("--atol", type=float, help="Absolute tolerance.  [default: 1e-12]")
@click.option(
    "--queries",
    type=options.FILE,
    metavar="FILE",
    help="Compare the rankings for these too, one to a line.",
)
@options.vocabulary()
@options.counts()
@options.reading()
@options.output(REPORTS)
def command(arguments: tuple[str, ...], **flags: Any) -> int:
    """Compares every cell of A and B, each a formula or a matrix file, and proves the causes.
    Exits with 1 if they differ."""
    if len(arguments) != (2 if flags["counts"] or flags["text"] else 3):
        message = (
            "Give CORPUS A B, or only A B with --text or --counts. "
            "Put quotes round a formula with brackets."
        )
        raise click.UsageError(message, click.get_current_context())
    *corpus, a, b = arguments
    flags = {name: v for name, v in flags.items() if v is not None or name not in ("rtol", "atol")}
    flags |= {"corpus": corpus[0] if corpus else None, "a": a, "b": b}
    return int(
        not run(
            tfidf_explain.diff, REPORTS, flags, [a, b, flags["vocabulary"], flags["queries"]]
        ).equal
    )
