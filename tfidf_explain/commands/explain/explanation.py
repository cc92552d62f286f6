"""Where a number comes from, and why another formula gives another."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import Any

import numpy as np

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.transforms import fold
from tfidf_explain.commands.explain.combinations import Combinations, Range, equal_runs
from tfidf_explain.commands.explain.selection import Choice, choose
from tfidf_explain.commands.explain.two_terms import TwoTerms, compare_terms
from tfidf_explain.commands.explain.worked_cell import WorkedCell, work_out
from tfidf_explain.compare.fixes import FIX_DOCUMENTS, Fix, fixes
from tfidf_explain.compare.marks import MarkedDocument, mark_up
from tfidf_explain.compare.proof import Hybrids, Proof, likely_hybrids
from tfidf_explain.compare.step_sizes import largest_step_from
from tfidf_explain.counting.term_documents import TermDocuments
from tfidf_explain.errors import InputError
from tfidf_explain.formula.model import DEFAULTS, Formula
from tfidf_explain.formula.values import is_opaque, readable_names
from tfidf_explain.hazards.mentions import Mention, mentions
from tfidf_explain.models import verification
from tfidf_explain.models.verification import Verification
from tfidf_explain.phrases import EXCERPT_CHARACTERS, shortened
from tfidf_explain.presets import find_preset, sklearn
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.axes import Axes
from tfidf_explain.weighting.cell import Cell, TypedTerms
from tfidf_explain.weighting.cell_group import CellGroup
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.sample import Sample
from tfidf_explain.weighting.summary import CorpusSummary, notes_on
from tfidf_explain.weighting.words import Words

_DOCUMENTS_MARKED = 12


@dataclass(frozen=True)
class SwitchGroup:
    """Settings of scikit-learn's five weighting switches that give the same value."""

    weight: float
    settings: tuple[Mapping[str, Any], ...]


@dataclass(frozen=True, kw_only=True)
class ExplainedCell:
    """One term in one document, under each formula."""

    term: str
    doc: int
    id: str | None
    file: str
    line: int
    text: str
    derivations: tuple[WorkedCell, ...]
    """The first is the reference, and each of the others has the causes that lead to it."""
    switches: tuple[SwitchGroup, ...]
    grid: Range
    combinations: Combinations = field(compare=False)
    """The weights behind `grid`, on the last formula's tokens."""


@dataclass(frozen=True)
class ExplainedTerm:
    """A term, and its cells in the documents shown."""

    term: str
    is_found: bool
    suggestions: tuple[str, ...]
    other_documents: int
    """How many more documents hold it than are shown."""
    cells: tuple[ExplainedCell, ...]


@dataclass(frozen=True)
class Explanation:
    """What `explain` answers: each cell's working, the causes of any gap, and the fixes."""

    corpus: CorpusSummary
    formulas: tuple[Formula, ...]
    terms: tuple[ExplainedTerm, ...]
    cells: tuple[ExplainedCell, ...]
    fixes: tuple[Fix, ...]
    verifications: tuple[Verification, ...]
    hazards: tuple[Mention, ...]
    notes: tuple[str, ...]
    two_terms: tuple[TwoTerms, ...] = ()
    """For two terms in one document, how they compare under each formula."""
    documents_were_asked: bool = False
    marked: tuple[MarkedDocument, ...] = ()


def explain(
    evaluator: Evaluator,
    terms: Sequence[str],
    docs: Sequence[int | str],
    formulas: Sequence[Formula],
    verify: bool = False,
) -> Explanation:
    """Explains the cells under the formulas, which by default are the textbook and sklearn."""
    were_chosen = bool(formulas)
    formulas = formulas or [find_preset(name).default for name in ("textbook", "sklearn")]
    reference, *others = formulas
    runnable = [
        formula for formula in formulas if verify and verification.can_run(evaluator, formula)
    ]
    if verify and not runnable:
        raise InputError(
            "--verify runs scikit-learn on documents, and there is nothing here for it to run.",
            "give a corpus, and a formula made of scikit-learn's own arguments: -f sklearn",
        )
    hybrids = [each for other in others for each in likely_hybrids(reference, other)]
    choices = choose(evaluator, formulas, terms, docs, hybrids, were_chosen or verify)
    evidence = Sample.spread(
        evaluator, FIX_DOCUMENTS, (d.number for c in choices for d in c.documents)
    )
    shown = Sample.of_numbers(evaluator, [d.number for c in choices for d in c.documents] or [1])
    explainer = _Explainer(formulas, choices, shown, evidence)
    explained = [explainer.term(choice, bool(docs)) for choice in choices]
    cells = [cell for term in explained for cell in term.cells]
    checks = verification.verify_models([f for f in formulas if f not in runnable], shown)
    return Explanation(
        corpus=CorpusSummary.of(evaluator),
        formulas=tuple(formulas),
        terms=tuple(explained),
        cells=tuple(cells),
        fixes=_fixes(cells, formulas, evidence),
        verifications=(*checks, *(verification.verify(formula, shown) for formula in runnable)),
        hazards=mentions(formulas, shown),
        notes=notes_on(evaluator, formulas),
        two_terms=_two_terms(explained) if terms else (),
        documents_were_asked=bool(docs),
        marked=mark_up(evaluator, shown.documents[: _DOCUMENTS_MARKED * bool(cells)], formulas),
    )


class _Explainer:
    """Explains cells under the same formulas, sharing what is found out about each document."""

    def __init__(
        self,
        formulas: Sequence[Formula],
        choices: Sequence[Choice],
        shown: Sample,
        evidence: Sample,
    ) -> None:
        self._formulas = formulas
        self._in_corpus = Words(evidence)
        sample_of = cache(lambda document: Sample(evidence.evaluator, [document]))
        typed = TypedTerms([choice.term for choice in choices], formulas)
        self._cells = {
            c.term: [Cell(sample_of(document), c.term, formulas, typed) for document in c.documents]
            for c in choices
        }
        self._group = CellGroup(shown, [cell for own in self._cells.values() for cell in own])
        self._hybrids = [Hybrids(formulas[0], formula) for formula in formulas]
        own = [f for f in formulas if sklearn.is_sklearn(f) and not is_opaque(f.vocabulary)]
        self._switched = [
            (setting, own[0].replace(**parameters))
            for setting, parameters in (sklearn.switch_combinations() if own else ())
        ]
        self._words_of = cache(Words)
        self._axes = Axes.around(formulas[-1])

    def term(self, choice: Choice, were_asked: bool) -> ExplainedTerm:
        """Explains the term in each of its chosen documents."""
        cells = tuple(self._cell(cell, choice.occurrences) for cell in self._cells[choice.term])
        rest = 0 if were_asked else max(choice.occurrences.total - len(cells), 0)
        term = cells[0].term if cells else choice.term
        return ExplainedTerm(term, choice.is_found, choice.suggestions, rest, cells)

    def _cell(self, cell: Cell, occurrences: TermDocuments) -> ExplainedCell:
        formulas, document = self._formulas, cell.document
        worked = [self._worked(cell, *each) for each in zip(formulas, self._hybrids, strict=True)]
        spellings = [w.column for w in worked if w.count and fold(w.column) == fold(cell.term)]
        swept = self._group.swept(cell, self._axes)
        combinations = (
            Combinations.of(self._axes, cell) if swept is None else Combinations(self._axes, swept)
        )
        return ExplainedCell(
            term=spellings[0] if spellings and cell.term not in spellings else cell.term,
            doc=document.number,
            id=document.id,
            file=readable_names(document.file),
            line=document.line,
            text=_excerpt(document.text, cell.term),
            derivations=tuple(
                _with_df_documents(each, occurrences, document.number) for each in worked
            ),
            switches=self._under_switches(cell) if self._switched else (),
            grid=combinations.range(),
            combinations=combinations,
        )

    def _worked(self, cell: Cell, formula: Formula, hybrids: Hybrids) -> WorkedCell:
        """With the causes that lead to it from the first formula."""
        worked = work_out(cell, formula, self._words_of(cell.sample), self._in_corpus)
        weight = partial(self._group.weight, cell)
        proof = Proof(self._formulas[0], formula, weight, Tolerance().same_number, hybrids=hybrids)
        causes = tuple(replace(each, weight=proof.value(each.formula)) for each in proof.causes())
        largest = largest_step_from(proof.value(self._formulas[0]), causes)
        return replace(worked, causes=causes, set_aside=proof.set_aside(), largest_cause=largest)

    def _under_switches(self, cell: Cell) -> tuple[SwitchGroup, ...]:
        settings, variants = zip(*self._switched, strict=True)
        weights = np.array([self._group.weight(cell, variant) for variant in variants])
        return tuple(
            SwitchGroup(float(weights[run[0]]), tuple(settings[index] for index in run))
            for run in equal_runs(weights, Tolerance().for_float32(variants[0].dtype == "float32"))
        )


def _two_terms(terms: Sequence[ExplainedTerm]) -> tuple[TwoTerms, ...]:
    cells = [cell for term in terms for cell in term.cells]
    if [len(term.cells) for term in terms] != [1, 1] or cells[0].doc != cells[1].doc:
        return ()
    first, second = ([(cell.term, each) for each in cell.derivations] for cell in cells)
    return tuple(map(compare_terms, first, second))


def _with_df_documents(derivation: WorkedCell, occurrences: TermDocuments, doc: int) -> WorkedCell:
    rows = occurrences.first.get(Analyzer.of(derivation.formula), ())
    # They were found for one spelling, and this document may have another.
    is_same_term = (doc - 1 in rows) == bool(derivation.count)
    formula = derivation.formula
    is_fitted_here = formula.fit == DEFAULTS["fit"] and not is_opaque(formula.idf)
    if not is_fitted_here or len(rows) != derivation.df or not is_same_term:
        return derivation
    return replace(derivation, df_documents=tuple(row + 1 for row in rows))


def _excerpt(text: str, term: str, width: int = EXCERPT_CHARACTERS) -> str:
    """The text around the term as it is spelled, or else around the term in another case."""
    searches = (re.search(re.escape(term), text, flags) for flags in (0, re.IGNORECASE))
    found = next(filter(None, searches), None) if len(text) > width else None
    start = max(0, found.start() - width // 3) if found else 0
    return "…" * bool(start) + shortened(text[start : start + width + 1], width)


def _fixes(
    cells: Sequence[ExplainedCell], formulas: Sequence[Formula], evidence: Sample
) -> tuple[Fix, ...]:
    found: list[Fix] = []
    for place, other in enumerate(formulas[1:], 1):
        causes = {cause.parameter for cell in cells for cause in cell.derivations[place].causes}
        ordered = [name for name in DEFAULTS if name in causes]
        found += fixes(formulas[0], other, ordered, evidence, keep_a=len(formulas) > 2)
    return tuple(found)
