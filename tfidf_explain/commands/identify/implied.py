"""What N and df the expected formula would need in order to give an idf that was seen."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from tfidf_explain.arrays import Ints, Mask
from tfidf_explain.commands.identify.accounts import CLAIMED_BELOW, Account
from tfidf_explain.commands.identify.evidence import Counted, Interpretation
from tfidf_explain.commands.identify.weights import ObservedWeights
from tfidf_explain.counting.statistics import Statistics
from tfidf_explain.formula.expression import Expression
from tfidf_explain.formula.model import Formula
from tfidf_explain.weighting.arithmetic import evaluate
from tfidf_explain.weighting.rows import CountedRows
from tfidf_explain.weighting.vocabulary import Vocabulary

SHARDS = "per-shard-statistics"
_PAIRS_TRIED = 4_000_000


def _gives(
    formula: Formula, evidence: ObservedWeights, place: int, n_docs: Ints | int, df: Ints | int
) -> Mask:
    """Where the formula's idf, at these N and df, is the observed one."""
    assert isinstance(formula.idf, Expression)
    idf = (
        evaluate(formula.idf, {"N": n_docs, "df": df}.__getitem__, formula.log_base)
        + formula.idf_offset
    )
    gives: Mask = np.abs(idf - evidence.values[place]) <= evidence.single_allowance[place]
    return gives


def _has_plain_idf(formula: Formula) -> bool:
    return isinstance(formula.idf, Expression) and formula.idf.names == {"N", "df"}


def on_one_shard(evidence: ObservedWeights, formula: Formula) -> Iterator[Account]:
    """For a search engine's idfs: the smaller N and dfs of a shard that gives them all."""
    if (
        formula.stored_length == "exact"
        or not _has_plain_idf(formula)
        or not evidence.is_idf.all()
        or not evidence.cells
    ):
        return
    weighting, cells = evidence.weigh(formula)
    rows, total = weighting.rows, weighting.rows.vocabulary.n_docs
    dfs = rows.of_terms("df")[cells]
    if not dfs.all() or total * dfs.sum() > _PAIRS_TRIED:
        return
    sizes = np.arange(1, total)[:, None]
    fits = [
        _gives(formula, evidence, n, sizes, np.arange(1, df + 1)) & (np.arange(df) < sizes)
        for n, df in enumerate(dfs.tolist())
    ]
    for size in np.flatnonzero(np.all([each.any(axis=1) for each in fits], axis=0))[-1:].tolist():
        df = rows.term_stats.df.copy()
        df[rows.counts.columns[cells]] = [each[size].argmax() + 1 for each in fits]
        shard = Vocabulary(Formula(), Statistics(rows.counts.terms, df, df, size + 1, 0))
        said = f"They are the idfs of a shard with {size + 1:,} of the {total:,} documents."
        taken = Interpretation(math.log2(total) + float(np.log2(dfs).sum()), (SHARDS,), (said,))
        yield Account(
            formula,
            Counted(evidence, CountedRows(rows.counts, shard, "drop"), cells, [], taken),
            taken.bits,
            1,
        )


def implied_statistics(evidence: ObservedWeights, formula: Formula) -> Iterator[str]:
    """Sentences on the values that the formula misses, where another N or df would give them."""
    weighting, cells = evidence.weigh(formula)
    predicted, total = evidence.predict(formula), weighting.rows.vocabulary.n_docs
    idfs = {
        (evidence.terms[n], evidence.values[n]) for n in np.flatnonzero(evidence.is_idf).tolist()
    }
    if len({term for term, _ in idfs}) < len(idfs):
        shards = f" That points to shards, each with its own N and df ({SHARDS})."
        yield "One term has two idfs, which no single fit gives." + shards * (
            formula.stored_length != "exact"
        )
    for place in np.flatnonzero(evidence.errors(predicted) > evidence.single_allowance)[
        :3
    ].tolist():
        term, value, cell = evidence.terms[place], evidence.values[place], cells[place]
        df, idf = int(weighting.rows.of_terms("df")[cell]), float(weighting.idf[cell])
        width = evidence.allowance[place] / evidence.sizes[place]
        if not evidence.is_idf[place]:
            if (
                abs(predicted[place] * idf - value) <= evidence.single_allowance[place]
                and width < CLAIMED_BELOW / 10
            ):
                yield (
                    f'The value of "{term}" is its weight under {formula} times its idf, '
                    f"{idf:.7g}, once more: as when a query is weighted and not normalised."
                )
        elif _has_plain_idf(formula) and df and total < _PAIRS_TRIED:
            others = np.arange(1, 3 * total + 1)
            ways = [
                f"a df of {n:,}, not {df:,}" + f", which is more than N = {total:,}" * (n > total)
                for n in _only(others[_gives(formula, evidence, place, total, others)])
            ]
            ways += [
                f"an N of {n:,}, not {total:,}"
                for n in _only(others[_gives(formula, evidence, place, others, df)])
            ]
            if ways and width < CLAIMED_BELOW:
                yield f'Under {formula}, the idf of "{term}" fits {"; or ".join(ways)}.'


def _only(found: Ints) -> list[int]:
    return list(found.tolist()) if len(found) == 1 else []
