"""The `probe` command."""

from __future__ import annotations

import click

from tfidf_explain.cli import options


@click.command(
    "probe",
    cls=options.Command,
    short_help="Give me documents that will show what my code computes.",
    examples=("probe > probe.txt", "identify probe.txt --matrix what-my-code-made-of-it.csv"),
)
def command() -> None:
    """Prints a small corpus, a document to a line, on which any two known tokenizers or weightings
    differ. Run your code on it, in any language, and give the weights to identify."""
    from tfidf_explain.commands.identify.probe import probe_corpus

    click.echo("\n".join(probe_corpus()))
