"""The parts of BM25, spelled once so that two libraries differ only where their rules do."""

_LENGTH = "(1 - b + b * length / avg_length)"

SATURATION = f"count / (count + k1 * {_LENGTH})"
SCALED_SATURATION = f"(k1 + 1) * {SATURATION}"
PLUS = f"{SCALED_SATURATION} + delta"
SHIFTED = f"(k1 + 1) * (count / {_LENGTH} + delta) / (k1 + count / {_LENGTH} + delta)"
"""BM25L."""

ROBERTSON_IDF = "log((N - df + 0.5) / (df + 0.5))"
LUCENE_IDF = "log((N + 1) / (df + 0.5))"
"""Lucene writes log(1 + (N - df + 0.5) / (df + 0.5)), which is the same number."""
MEAN_FLOOR = "epsilon * mean_idf"
