"""The JSON keys of each kind of result, by the name of its class.

Scripts rely on these, so they stay when a field is renamed: `key=attribute` reads another name.
"""

from tfidf_explain.report.keys import check, engine, identify, score, shared, weights

KEYS = shared.KEYS | weights.KEYS | score.KEYS | engine.KEYS | identify.KEYS | check.KEYS
MORE_KEYS = weights.MORE_KEYS
