"""The JSON keys of `identify`."""

KEYS = {
    "Identification": "corpus verdict matches values thin_evidence checked next_cell "
    "documents_tried expected departures walk fixes notes",
    "CheckedValue": "term doc observed predicted fits",
    "NextCell": "term doc weights",
    "Walk": "of term doc start causes set_aside",
}
