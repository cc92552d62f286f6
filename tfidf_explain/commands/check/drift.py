"""The check that the weights are still those of a baseline."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.commands.check.baseline import Record
from tfidf_explain.commands.check.common import faults_of, finding, nan_rows, no_weights
from tfidf_explain.commands.check.digests import documents_digest, parameters_of, term_keys
from tfidf_explain.commands.check.fingerprint import Fingerprint
from tfidf_explain.commands.check.result import Finding, Invocation, Move, Outcome
from tfidf_explain.commands.check.rules import DRIFT
from tfidf_explain.formula.model import DEFAULTS, Formula
from tfidf_explain.formula.spelling import spell_parameter
from tfidf_explain.formula.values import Cut
from tfidf_explain.hazards.rule import EXAMPLES, NOTE, quoted
from tfidf_explain.models import verification
from tfidf_explain.weighting.alignment import Tolerance
from tfidf_explain.weighting.evaluator import Evaluator
from tfidf_explain.weighting.matrix import Matrix
from tfidf_explain.weighting.refusals import refuse_as_library
from tfidf_explain.weighting.summary import CorpusSummary, notes_on

_RENAMED = "No record has this corpus's name, so it was taken for a renamed one with the same text."


@dataclass(frozen=True)
class Baseline:
    """The records of a baseline file, with the way to find one corpus's among them."""

    name: str
    records: Sequence[Record]
    place: str
    own_library: str
    """What to call the source of numbers that are ours."""

    @property
    def in_place(self) -> Record | None:
        """The record under this corpus's own name, if there is one."""
        return next((each for each in self.records if each.place == self.place), None)

    def record_for(self, text: str) -> Record | None:
        """The corpus's own record or, since it may have been renamed, one with the same text."""
        return self.in_place or next((each for each in self.records if each.text == text), None)


def check_drift(
    evaluator: Evaluator,
    formula: Formula,
    baseline: Baseline,
    tolerance: Callable[[Tolerance], Tolerance],
    update: bool,
) -> tuple[Outcome, Record | None]:
    """Compares the weights with the baseline. Under `update`, also returns the record to store.

    `tolerance` amends the default one.
    """
    refuse_as_library(evaluator, formula)
    corpus, text = CorpusSummary.of(evaluator), documents_digest(evaluator.batches())
    old = baseline.in_place if update else baseline.record_for(text)
    dtypes = formula.dtype, old.parameters.get("dtype", "") if old else ""
    default = Tolerance().for_float32(any("float32" in each for each in dtypes))
    allowed = tolerance(default)
    library, blocks = verification.real_weights(evaluator, formula) or (
        baseline.own_library,
        evaluator.over_corpus([formula], lambda _, weighting: Matrix.of(weighting)),
    )
    weights = Fingerprint(blocks, allowed)
    totals = weights.term_totals()
    new = Record(
        place=baseline.place,
        documents=corpus.documents,
        text=text,
        preset=formula.origin.preset if formula.origin else "custom",
        parameters=parameters_of(evaluator, formula),
        library=library,
        cells=weights.cells,
        cell_sums=weights.cell_sums(),
        term_totals=totals,
        term_sketch=weights.term_sketch(totals),
    )
    keywords = {"formula": formula, "baseline": baseline.name}
    again = Invocation("check", corpus, keywords | (vars(allowed) if allowed != default else {}))
    findings = list(faults_of(evaluator, formula))
    is_same = old is not None and weights.matches(old.cell_sums)
    findings += nan_rows(evaluator, formula.text, weights.nan_rows, again)
    if not new.cell_sums:
        findings.append(no_weights(again))
    elif not update and (old is None or not is_same or _what_moved(old, new)):
        found = _drift(evaluator, formula, weights, old, new, again)
        updating = replace(again, keywords={**again.keywords, "update": True})
        findings.append(replace(found, accepted_by=updating))
    summary = f"{weights.cells:,} cells {'recorded in' if update else 'against'} {baseline.name}"
    outcome = Outcome.of("drift", corpus, formula.text, summary, *findings)
    notes = [_RENAMED] * (old is not None and baseline.in_place is None)
    outcome = replace(outcome, notes=(*notes, *notes_on(evaluator, [formula])))
    # Keeping a record that still holds stops another processor's last digits from making a diff.
    kept = old if old and is_same and not _what_moved(old, new) else new
    return outcome, kept if update and new.cell_sums and not weights.nan_rows else None


def _what_moved(old: Record, new: Record) -> dict[str, str]:
    moved = {}
    if old.text != new.text:
        sizes = f"{old.documents:,} → {new.documents:,} documents"
        moved["corpus"] = sizes if old.documents != new.documents else "other text"
    if old.parameters != new.parameters:
        moved["formula"] = "; ".join(
            f"{name}: {_value(old, name)} → {_value(new, name)}"
            for name in {**old.parameters, **new.parameters}
            if _value(old, name) != _value(new, name)
        )
    if old.library != new.library:
        moved["library"] = f"{old.library} → {new.library}"
    return moved


def _value(record: Record, name: str) -> str:
    return record.parameters.get(name, spell_parameter(name, DEFAULTS.get(name)))


def _drift(
    evaluator: Evaluator,
    formula: Formula,
    weights: Fingerprint,
    old: Record | None,
    new: Record,
    again: Invocation,
) -> Finding:
    if old is None:
        return finding(DRIFT, "The baseline has no record of this corpus.", again)
    moved = _what_moved(old, new)
    reasons = " ".join(f"The {part} changed ({how})." for part, how in moved.items())
    if weights.matches(old.cell_sums):
        found = finding(DRIFT, f"The weights are as recorded. {reasons}", again)
        return replace(found, severity=NOTE, causes=tuple(moved))
    reasons = reasons or (
        f"Only the library can have moved them, though it is still {new.library}: look at what "
        "it depends on, and at the processor."
    )
    moves = _moves(evaluator, formula, weights, old)
    named = tuple(move.term for move in moves if move.term is not None)
    most = f" Moved most: {quoted(named)}." if named else ""
    found = finding(DRIFT, f"The weights have moved. {reasons}{most}", again)
    return replace(found, causes=tuple(moved) or ("library",), moves=moves, examples=named)


def _moves(
    evaluator: Evaluator, formula: Formula, weights: Fingerprint, old: Record
) -> tuple[Move, ...]:
    """The terms whose totals moved most, spelled from the corpus since a baseline has hashes."""
    keys, before, after = (
        each[:EXAMPLES].tolist() for each in weights.moves(old.term_totals, old.term_sketch)
    )
    own = Analyzer.of(formula).unhashed
    plain = Analyzer.of(Formula(token_pattern=Cut.WORDS))
    names: dict[int, str] = {}
    for analyzer in (own, own.without("stop_words"), plain):
        if len(names) < len(keys):
            terms = evaluator.statistics(analyzer).terms
            found = zip(term_keys(terms).tolist(), terms.to_pylist(), strict=True)
            names |= {key: term for key, term in found if key in keys}
    return tuple(map(Move, map(names.get, keys), before, after))
