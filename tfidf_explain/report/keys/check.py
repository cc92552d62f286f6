"""The JSON keys of `check` and `rules`."""

KEYS = {
    "Check": "passed checks findings",
    "Outcome": "kind corpus subject status summary hint notes",
    "Finding": "rule severity message corpus file line doc documents share examples causes moves "
    "fix fixed_formula rankings",
    "Move": "term before after",
    "Rules": "rules",
    "Rule": "name severity summary explanation fix",
}
