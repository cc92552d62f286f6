"""Whatever is given, identify ends in our own error or in an answer that holds up."""

import contextlib
import json
import os
import random

import pytest

from tests.support import corpus
from tfidf_explain import TfidfExplainError, formulas, identify, read_counts, weights
from tfidf_explain.compare.match import OUTSIDE_THE_FORMULA

CORPORA = [
    *map(corpus, ["messy", "scripts", "links", "vietnamese"]),
    ["one"],
    ["", "a", "a a"],
    [["sinh viên", "học"], ["học", "học", "đi"], []],
    read_counts({"wit": {"A": 20, "B": 0, "df": 34}, "fool": {"A": 36, "B": 58, "df": 36}}, 37),
]
PRESETS = [each.name for each in formulas().formulas]
EXPECTED = [name for name in PRESETS if name != "spark_hashing"]  # refused for a table with df
ODD_VALUES = ["0", "1", "-0.5", "nan", "inf", "1e-300", "1e300", "0.000", "123456.789"]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 16))))
def test_an_exact_answer_gives_the_numbers(seed):
    rng = random.Random(seed)
    documents, preset = rng.choice(CORPORA), rng.choice(PRESETS)
    try:
        true = weights(documents, preset)
    except TfidfExplainError:
        true = weights(documents, "custom(nltk, idf_offset=1)")
    cells = [(t, n, w) for n, row in enumerate(true.documents, 1) for t, w in row.items() if t]
    some = rng.sample(cells, min(len(cells), rng.choice([1, 3, 10])))
    is_spoiled = rng.random() < 0.4
    saw = [
        f"{term}@{doc}={rng.choice(ODD_VALUES) if is_spoiled and n % 2 == 0 else f'{w:.6f}'}"
        for n, (term, doc, w) in enumerate(some)
    ]
    with contextlib.suppress(TfidfExplainError):
        given = identify(documents, matrix=true.to_scipy(), formula=rng.choice(EXPECTED))
        assert str(given) and given.verdict in ("exact", "none")
    result = identify(documents, saw, formula=rng.choice(EXPECTED))
    assert json.loads(result.to_json())["verdict"] == result.verdict
    assert str(result) and result.to_html()
    if is_spoiled and not result.matches:
        return
    best = result.matches[0]
    assert is_spoiled or best.fit != "none"
    is_runnable = not {slip.name for slip in best.slips} & set(OUTSIDE_THE_FORMULA)
    if result.verdict == "exact" and is_runnable and not is_spoiled:
        predicted = weights(documents, best.formula.text).documents
        for term, doc, weight in some:
            row = predicted[doc - 1]
            candidates = [row[term]] if term in row else [0, *row.values()]  # it may be respelled
            assert min(abs(each - weight) for each in candidates) <= 1e-6 * (1 + abs(weight))
