"""The JSON keys of `score --explanation`."""

KEYS = {
    "EngineExplanations": "explanations differences findings",
    "EngineExplanation": "label source id index shard node matched score recomputed agrees "
    "formula clauses trusted mismatches tree",
    "EngineClause": "kind field term value contribution outcome formula counts",
    "EngineMismatch": "term description stated recomputed",
    "EngineDifference": "a b start end reasons",
    "EngineReason": "name detail change score",
    "EngineFinding": "name message fix",
}
