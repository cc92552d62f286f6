"""One weight, step by step."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.commands.explain.absence import Absence, why_zero
from tfidf_explain.compare.proof import Cause, SetAside
from tfidf_explain.formula.expression import Expression, Number, Operation
from tfidf_explain.formula.model import Formula
from tfidf_explain.formula.values import StoredIdf
from tfidf_explain.weighting.cell import Cell
from tfidf_explain.weighting.stages import MEASURES, Weighting

_ENTRIES_LISTED = 12


@dataclass(frozen=True)
class Working:
    """An expression, the values of its names, and what it comes to."""

    expression: Expression
    values: Mapping[str, float]
    log_base: float
    result: float


@dataclass(frozen=True)
class Entry:
    term: str
    value: float


@dataclass(frozen=True)
class Derivation:
    formula: Formula
    column: str
    """The term as this formula spells it."""
    count: int
    df: int | None
    """Unknown where a fitted model stores only the idf."""
    n_docs: int | None
    tf: float
    idf: float
    raw: float
    norm: float
    weight: float
    tf_working: Working | None
    idf_working: Working | None
    idf_replaced: str | None
    """Why the idf is not what its expression gives."""
    norm_working: Working | None
    norm_entries: tuple[Entry, ...]
    """The largest entries of the vector that the norm measures, this term's first."""
    norm_size: int
    """How many entries that vector has."""
    collides_with: tuple[str, ...]
    absence: Absence | None
    holders: tuple[int, ...] = ()
    """The documents that make up the df, if they are few."""
    causes: tuple[Cause, ...] = ()
    set_aside: tuple[SetAside, ...] = ()


def derive(cell: Cell, formula: Formula) -> Derivation:
    weighting, index = cell.weigh(formula)
    rows = weighting.rows
    is_kept, is_stored = bool(rows.kept[index]), isinstance(formula.idf, StoredIdf)
    df_is_known = not is_stored and not (formula.origin and formula.origin.model)
    idf = float(weighting.idf[index]) if is_kept else 0.0
    if not weighting.valued[index] and not np.isfinite(idf):
        idf = 0.0

    def working(expression: Expression, result: float) -> Working:
        return Working(expression, weighting.values_at(expression, index), formula.log_base, result)

    tf, norm, weight = float(weighting.tf[index]), float(weighting.norm[0]), cell.weight(formula)
    has_idf = is_kept and index not in rows.pooled and isinstance(formula.idf, Expression)
    entries = _entries(weighting, index) if any(map(formula.uses, MEASURES)) else ()
    return Derivation(
        formula=formula,
        column=cell.locate(formula).column,
        count=int(rows.count[index]),
        df=int(rows.of_terms("df")[index]) if df_is_known else None,
        n_docs=rows.vocabulary.n_docs if df_is_known else None,
        tf=tf + 0.0,
        idf=idf + 0.0,
        raw=float(weighting.raw[index]) + 0.0,
        norm=norm,
        weight=weight,
        tf_working=working(_whole_tf(formula), tf) if weighting.valued[index] else None,
        idf_working=(
            working(_whole_idf(formula), float(weighting.bare_idf[index])) if has_idf else None
        ),
        idf_replaced=_why_idf_is_replaced(weighting, index) if is_kept else None,
        norm_working=(
            working(formula.norm, float(np.ravel(weighting.bare_norm(weighting.variable))[0]))
            if formula.norm
            else None
        ),
        norm_entries=entries,
        norm_size=int(np.count_nonzero(rows.members_only(weighting.measured))) if entries else 0,
        collides_with=_collisions(weighting, index),
        absence=why_zero(cell, formula) if weight == 0 else None,
    )


def _signed(number: float) -> Number | Operation:
    return Number(number) if number >= 0 else Operation("neg", (Number(-number),))


def _whole_tf(formula: Formula) -> Expression:
    if formula.boost == 1:
        return formula.tf
    return Expression(Operation("*", (_signed(formula.boost), formula.tf.root)))


def _whole_idf(formula: Formula) -> Expression:
    assert isinstance(formula.idf, Expression)
    if not formula.idf_offset:
        return formula.idf
    sign = "+" if formula.idf_offset > 0 else "-"
    return Expression(Operation(sign, (formula.idf.root, Number(abs(formula.idf_offset)))))


def _why_idf_is_replaced(weighting: Weighting, index: int) -> str | None:
    formula, idf = weighting.formula, weighting.idf[index]
    if index in weighting.rows.pooled:
        return "the mean idf of the vocabulary"
    if isinstance(formula.idf, StoredIdf):
        return "as stored"
    if idf == weighting.bare_idf[index].astype(idf.dtype) or np.isnan(idf):
        return None
    df = weighting.rows.of_terms("df")[index]
    return "unseen" if df == 0 else "too rare" if df < formula.idf_min_df else "floored"


def _entries(weighting: Weighting, index: int) -> tuple[Entry, ...]:
    counts, values = weighting.rows.counts, weighting.rows.members_only(weighting.measured)
    order = np.argsort(-np.abs(values), kind="stable")[:_ENTRIES_LISTED].tolist()
    cells = [each for each in dict.fromkeys([index, *order]) if values[each] != 0][:_ENTRIES_LISTED]
    terms = arrays.take(counts.terms, counts.columns[cells]).to_pylist()
    return tuple(map(Entry, terms, values[cells].tolist()))


def _collisions(weighting: Weighting, index: int) -> tuple[str, ...]:
    rows = weighting.rows
    if rows.term_stats.column is None:
        return ()
    columns = rows.term_stats.column[rows.counts.columns]
    others = [each for each in np.flatnonzero(columns == columns[index]) if each != index]
    return tuple(arrays.take(rows.counts.terms, rows.counts.columns[others[:6]]).to_pylist())
