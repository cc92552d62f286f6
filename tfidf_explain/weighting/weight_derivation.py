"""The derivation of one cell's weight, read off the stages that computed it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from tfidf_explain import arrays
from tfidf_explain.arrays import Floats, Ints
from tfidf_explain.formula import variables
from tfidf_explain.formula.expression import Expression, Number, Operation
from tfidf_explain.formula.values import StoredIdf
from tfidf_explain.weighting.derivation import Derivation
from tfidf_explain.weighting.stages import Weighting

LISTED_TERMS = 12
REST = "the other terms"


@dataclass(frozen=True)
class CellDerivations:
    """The derivation of each stage of one cell."""

    weighting: Weighting
    cell: int
    listed_terms: int = LISTED_TERMS
    """How many terms of a norm are operands of their own."""
    puts_own_first: bool = True
    """Whether the cell's own term leads those of the norm."""

    def weight(self) -> Derivation:
        """The raw weight over the norm, or the raw weight itself where there is no norm."""
        raw, value = self.raw(), float(self.weighting.weight[self.cell]) + 0.0
        if self.weighting.formula.norm is None or raw.operation is None:
            return replace(raw, name="weight")
        return Derivation.of("weight", value, "the weight", "raw / norm", raw, self.norm())

    def raw(self) -> Derivation:
        """tf × idf, or a plain 0 for a cell that has no weight."""
        if not self.weighting.valued[self.cell]:
            return Derivation("raw", 0.0, "the term is not counted in this document")
        value = self.weighting.raw[self.cell]
        return Derivation.of("raw", value, "the raw weight", "tf * idf", self.tf(), self.idf())

    def tf(self) -> Derivation:
        """The term frequency, with any boost."""
        formula = self.weighting.formula
        if not self.weighting.valued[self.cell]:
            return Derivation("tf", 0.0, "the term is not counted in this document")
        tf = formula.tf
        if formula.boost != 1:
            size = Number(abs(formula.boost))
            boost = size if formula.boost >= 0 else Operation("neg", (size,))
            tf = Expression(Operation("*", (boost, tf.root)))
        return self._worked("tf", self.weighting.tf[self.cell], "term frequency", tf)

    def idf(self) -> Derivation:
        """The inverse document frequency, with its offset and any floor."""
        weighting, cell, formula = self.weighting, self.cell, self.weighting.formula
        value = float(weighting.idf[cell]) + 0.0
        if not weighting.rows.kept[cell]:
            return Derivation("idf", 0.0, "no column")
        if not (weighting.valued[cell] or np.isfinite(value)):
            value = 0.0
        if cell in weighting.rows.pooled:
            return Derivation("idf", value, "the mean idf of the vocabulary")
        idf, offset = formula.idf, formula.idf_offset
        if isinstance(idf, StoredIdf) and idf.n_docs and weighting.fitted_df(cell) is not None:
            idf = idf.otherwise
        if idf is None or isinstance(idf, StoredIdf):
            return Derivation("idf", value, "as stored" if idf else "none")
        if offset:
            idf = Expression(Operation("+" if offset > 0 else "-", (idf.root, Number(abs(offset)))))
        bare = weighting.bare_idf[cell]
        worked = self._worked("idf", bare, "inverse document frequency", idf)
        if value == bare.astype(formula.dtype) or np.isnan(value):
            return replace(worked, value=value)
        df = weighting.rows.of_terms("df")[cell]
        if df == 0 or df < formula.idf_min_df or formula.idf_floor is None:
            return Derivation("idf", value, "too rare" if df else "unseen", replaces=worked)
        return replace(self._worked("idf", value, "floored", formula.idf_floor), replaces=worked)

    def norm(self) -> Derivation:
        """What the document's raw weights are divided by."""
        weighting, row = self.weighting, self._row
        if weighting.formula.norm is None:
            return Derivation("norm", 1.0, "none")
        bare = np.broadcast_to(weighting.bare_norm(weighting.variable), weighting.norm.shape)[row]
        worked = self._worked("norm", bare, "the document's norm", weighting.formula.norm)
        return (
            worked if bare else Derivation("norm", 1.0, "a norm of 0 is left out", replaces=worked)
        )

    def measures(self) -> tuple[Derivation, ...]:
        """What tf and idf read of the document as a whole, such as its length."""
        formula = self.weighting.formula
        stages = [each for each in (formula.tf, formula.idf) if isinstance(each, Expression)]
        names = (n for n in variables.OF_DOCUMENT if any(n in each.names for each in stages))
        return tuple(map(self._variable, names))

    @property
    def _row(self) -> int:
        return int(self.weighting.rows.counts.rows[self.cell])

    def _worked(self, name: str, value: float, meaning: str, expression: Expression) -> Derivation:
        operands = tuple(map(self._variable, sorted(expression.names)))
        log_base = self.weighting.formula.log_base
        return Derivation(name, float(value) + 0.0, meaning, expression, operands, log_base)

    def _variable(self, name: str) -> Derivation:
        weighting, values = self.weighting, np.asarray(self.weighting.variable(name))
        is_of_cell = name in variables.OF_CELL or name in variables.OF_TERM
        value = float(values[self.cell if is_of_cell else self._row] if values.ndim else values)
        if name in ("N", "df") and weighting.fitted_df(self.cell) is not None:
            value = float(
                (weighting.fitted_df(self.cell) if name == "df" else weighting.fitted_n_docs) or 0
            )
        if name not in ("l1", "l2"):
            return Derivation(name, value, variables.MEANINGS[name])
        measured = weighting.rows.members_only(weighting.measured)
        first = self.cell if self.puts_own_first else None
        cells, rest = largest_in_row(weighting, self._row, measured, name, first, self.listed_terms)
        terms = arrays.take(weighting.rows.counts.terms, weighting.rows.counts.columns[cells])
        entries = map(self._entry, terms.to_pylist(), cells.tolist())
        return Derivation(name, value, variables.MEANINGS[name], name, (*entries, *rest))

    def _entry(self, term: str, cell: int) -> Derivation:
        tf = Derivation("tf", float(self.weighting.tf[cell]))
        if self.weighting.formula.norm_before_idf:
            return replace(tf, name=term, meaning="its tf")
        idf = Derivation("idf", float(self.weighting.idf[cell]))
        return Derivation.of(term, self.weighting.raw[cell], "its raw weight", "tf * idf", tf, idf)


def largest_in_row(
    weighting: Weighting,
    row: int,
    values: Floats,
    measure: str,
    first: int | None = None,
    listed: int = LISTED_TERMS,
) -> tuple[Ints, tuple[Derivation, ...]]:
    """The cells with a row's largest values, and the l1 or l2 of any others as one operand."""
    start, stop = weighting.rows.counts.offsets[row : row + 2].tolist()
    cells = start + np.flatnonzero(values[start:stop])
    cells = cells[np.lexsort((-np.abs(values[cells]), cells != first))]
    if len(cells) <= listed:
        return cells, ()
    others = values[cells[listed:]].astype(np.float64)
    size = float(np.linalg.norm(others, 1 if measure == "l1" else 2))
    return cells[:listed], (Derivation(REST, size, f"their {measure}", stands_for=len(others)),)
