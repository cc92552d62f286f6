"""The JSON keys of what several results hold."""

KEYS = {
    "CorpusSummary": "name documents skipped notes",
    "Cause": "parameter before after formula wordings weight share",
    "Wording": "library text has_switch",
    "SetAside": "parameter before after repeats cancelled_by",
    "Fix": "library side target formula arguments provided code no_switch documents_tried "
    "snippet language left_to_do terms_missed",
    "Verification": "formula library agrees cells_compared max_error finding is_modelled",
    "Mention": "rule formula message",
    "Match": "formula fit max_error slips solved assumptions chance equals",
    "Slip": "name advice",
    "Derivation": "name value meaning operation operands log_base replaces stands_for",
}
