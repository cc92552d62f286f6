"""The JSON keys of `identify`."""

KEYS = {
    "Identification": "corpus verdict matches stages weighting findings values "
    "thin_evidence checked next_cell documents_tried expected departures walk fixes notes",
    "CheckedValue": "term doc observed predicted fits",
    "Stage": "status name measured note",
    "Point": "at value",
    "NextCell": "term doc weights",
    "Walk": "of term doc start causes set_aside",
}
