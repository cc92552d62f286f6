"""The JSON keys of each kind of result, by the name of its class.

Scripts rely on these, so they stay when a field is renamed: `key=attribute` reads another name.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tfidf_explain.commands.explain.worked_cell import WorkedCell
    from tfidf_explain.weighting.derivation import Derivation

KEYS = {
    # Shared
    "CorpusSummary": "name documents skipped notes",
    "Cause": "parameter before after formula wordings weight share",
    "Wording": "library text has_switch",
    "SetAside": "parameter before after repeats cancelled_by",
    "Fix": "library side target formula arguments provided code no_switch documents_tried",
    "Verification": "formula library agrees cells_compared max_error finding is_modelled",
    "Mention": "rule formula message",
    "Match": "formula fit max_error slips solved assumptions chance equals",
    "Slip": "name advice",
    "Derivation": "name value meaning operation operands log_base replaces stands_for",
    # explain
    "Explanation": "corpus formulas terms cells fixes verifications hazards notes",
    "ExplainedTerm": "term is_found suggestions other_documents",
    "ExplainedCell": "term doc id file line derivations switches grid",
    "WorkedCell": "formula column trace same_stem count df n_docs tf idf raw norm weight "
    "collides_with absence causes set_aside",
    "Trace": "word steps=changes",
    "StepOutput": "parameter tokens",
    "Absence": "parameter reason",
    "SwitchGroup": "weight settings",
    # grid
    "Grid": "corpus formula axes cells notes",
    "GridCell": "term doc id weight range presets influences groups weights",
    "Range": "combinations values undefined lowest highest",
    "GridWeight": "formula weight",
    "Group": "weight size example presets",
    "Influence": "parameter factor share alone",
    # weights
    "Weights": "corpus formula notes ids",
    # diff
    "Diff": "corpus a b equal rtol atol cells_compared cells_differing documents_differing "
    "max_gap max_relative_gap worst only_in_a only_in_b causes set_aside documents_sampled "
    "identified impact fixes verifications hazards notes",
    "Gap": "term doc a b gap",
    "OneSided": "count examples",
    "Identified": "side match",
    "Impact": "factor rescaled_by_document top_term_changes neighbours",
    "Neighbours": "documents changed example",
    # identify
    "Identification": "corpus verdict matches values thin_evidence checked next_cell "
    "documents_tried expected departures walk fixes notes",
    "CheckedValue": "term doc observed predicted fits",
    "NextCell": "term doc weights",
    "Walk": "of term doc start causes set_aside",
    # check and rules
    "Check": "passed checks findings",
    "Outcome": "kind corpus subject status summary hint",
    "Finding": "rule severity message corpus file line doc documents share examples causes moves "
    "fix fixed_formula",
    "Move": "term before after",
    "Rules": "rules",
    "Rule": "name severity summary explanation fix",
    # formulas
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
