"""Advice on Spark ML, as a PySpark pipeline over a DataFrame `df` with a column `text`."""

from __future__ import annotations

from tfidf_explain.compare.advice.library import (
    Library,
    Means,
    among,
    as_called,
    keywords,
    statement,
)
from tfidf_explain.presets.arguments import Call, Setting
from tfidf_explain.presets.spark import STAGES

_OUTPUTS = {
    "Tokenizer": "words",
    "RegexTokenizer": "words",
    "StopWordsRemover": "kept",
    "NGram": "grams",
    "CountVectorizer": "counts",
    "HashingTF": "counts",
    "IDF": "weights",
    "Normalizer": "scaled",
}


def _stages(call: Call) -> list[str]:
    counter = "HashingTF" if call.preset.name == "spark_hashing" else "CountVectorizer"
    present = {counter, "IDF"} | {
        stage
        for stage in STAGES.keys() - {"HashingTF", "CountVectorizer"}
        if among(call, STAGES[stage])
    }
    if "RegexTokenizer" not in present:
        present.add("Tokenizer")
    return [stage for stage in _OUTPUTS if stage in present]


def _keywords(setting: Setting) -> list[str]:
    return keywords({n: sorted(v) if isinstance(v, set) else v for n, v in setting.items()})


def _pipeline(call: Call) -> str:
    stages, column, made = _stages(call), "text", []
    for stage in stages:
        output = "features" if stage == stages[-1] else _OUTPUTS[stage]
        setting = {"inputCol": column, "outputCol": output, **among(call, STAGES.get(stage, ()))}
        made.append(statement(f"    {stage}", _keywords(setting)).replace("\n", "\n    ") + ",")
        column = output
    return "\n".join(
        [
            "from pyspark.ml import Pipeline",
            f"from pyspark.ml.feature import {', '.join(sorted(stages))}",
            "pipeline = Pipeline(stages=[",
            *made,
            "])",
            "result = pipeline.fit(df).transform(df)",
        ]
    )


def _words(setting: Setting, call: Call) -> str:
    """A setting in Spark's words: each argument in its stage, or the stage that must go."""
    stages, words = _stages(call), []
    for stage, names in STAGES.items():
        if own := {name: value for name, value in setting.items() if name in names}:
            if stage in stages:
                words.append(f"{stage}({', '.join(_keywords(own))})")
            elif stage not in ("HashingTF", "CountVectorizer"):
                words.append("Tokenizer" if stage == "RegexTokenizer" else f"no {stage}")
    return ", ".join(words)


_MEANS: dict[str, Means] = {
    **dict.fromkeys(["token_pattern", "min_length"], "RegexTokenizer"),
    "delete_pattern": "regexp_replace",
    "stop_words": "StopWordsRemover",
    "ngram_range": "an NGram for each n",
    "n_features": lambda f: "HashingTF" if f.n_features else "CountVectorizer",
    "vocabulary": "CountVectorizerModel.from_vocabulary",
    **dict.fromkeys(["idf", "idf_offset"], "ElementwiseProduct"),
    "log_base": lambda f: None if f.tf.uses_log_base else "ElementwiseProduct",
}

LIBRARIES = dict.fromkeys(
    ["spark", "spark_hashing"], Library("python", as_called(_pipeline), _MEANS, spell=_words)
)
