from tfidf_explain.formula.preset import Preset

PRESETS: list[Preset] = []
