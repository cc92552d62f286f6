"""The JSON keys of `explain`, `grid`, `weights`, `diff` and `formulas`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tfidf_explain.commands.explain.worked_cell import WorkedCell
    from tfidf_explain.weighting.derivation import Derivation

KEYS = {
    "Explanation": "corpus formulas terms cells fixes verifications hazards notes two_terms",
    "TwoTerms": "formula terms are_equal ratio",
    "ExplainedTerm": "term is_found suggestions other_documents",
    "ExplainedCell": "term doc id file line derivations switches grid",
    "WorkedCell": "formula column trace same_stem count df n_docs tf idf raw norm weight "
    "collides_with absence causes set_aside largest_cause",
    "Trace": "word steps=changes",
    "StepOutput": "parameter tokens",
    "Absence": "parameter reason",
    "SwitchGroup": "weight settings",
    "Grid": "corpus formula axes cells notes hazards presets_not_run",
    "GridCell": "term doc id weight absence range presets influences groups weights",
    "Range": "combinations values undefined lowest highest",
    "GridWeight": "formula weight",
    "Group": "weight size example presets",
    "Influence": "parameter factor share alone reach",
    "Weights": "corpus formula notes ids docs keywords steps hazards",
    "Keywords": "top by terms tied documents",
    "Keyword": "term sum mean documents",
    "DocumentKeywords": "doc id weights other_terms tied",
    "Steps": "n_docs documents terms other_terms",
    "StepDocument": "doc id measures norm",
    "StepTerm": "term df counts tf idf=idfs raw weights",
    "Diff": "corpus a b equal rtol atol cells_compared cells_differing documents_differing "
    "max_gap max_relative_gap worst only_in_a only_in_b causes set_aside documents_sampled "
    "identified impact rankings fixes verifications hazards notes largest_cause terms by_term "
    "idf_moves",
    "IdfMove": "term idf df n_docs",
    "TermDiff": "term a b documents documents_differing cells causes suggestions",
    "TermSide": "column documents absence",
    "TermLines": "documents terms other_terms",
    "TermLine": "term documents documents_differing doc a b gap",
    "RankingChanges": "queries answered top changed best_changed worst causes",
    "ChangedRanking": "number query a b first_change shared",
    "Gap": "term doc a b gap",
    "OneSided": "count examples",
    "Identified": "side match findings",
    "Impact": "matters factor rescaled_by_document top_term_changes neighbours",
    "Neighbours": "documents changed example",
    "Formulas": "formulas",
    "Description": "name formula library summary checked pipeline arguments refused traps",
    "Setting": "stage parameter value meaning",
    "ArgumentDescription": "name default alternatives",
}


def _working(stage: Derivation) -> dict[str, Any] | None:
    stage = stage.replaces or stage
    values = {operand.name: operand.value for operand in stage.operands}
    parts = {"expression": stage.operation, "values": values, "log_base": stage.log_base}
    return {**parts, "result": stage.value} if stage.operation else None


def _workings(cell: WorkedCell) -> dict[str, Any]:
    idf, norm = cell.stages["idf"], cell.stages["norm"]
    entries = next((node.operands for node in norm.nodes() if node.operation in ("l1", "l2")), ())
    is_replaced = idf.replaces or (
        idf.operation is None and idf.meaning not in ("none", "no column")
    )
    return {
        "tree": cell.stages["weight"],
        **{f"{name}_working": _working(cell.stages[name]) for name in ("tf", "idf", "norm")},
        "idf_replaced": idf.meaning if is_replaced else None,
        "norm_entries": [{"term": e.name, "value": e.value} for e in entries if not e.stands_for],
        "norm_size": sum(entry.stands_for or 1 for entry in entries),
    }


MORE_KEYS: dict[str, Callable[[Any], dict[str, Any]]] = {"WorkedCell": _workings}
"""Keys that are picked out of a result's parts."""
