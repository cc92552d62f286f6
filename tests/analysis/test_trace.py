"""Over generated chains and text, the trace and the counting agree."""

import random
from collections import Counter

import pytest

from tfidf_explain import custom, explain, weights
from tfidf_explain.analysis.analyzer import Analyzer
from tfidf_explain.analysis.trace import trace
from tfidf_explain.formula.model import DEFAULTS
from tfidf_explain.formula.values import STEPS

WORDS = [
    "The",
    "the",
    "was",
    "running",
    "Runs",
    "2024",
    "a",
    "ox",
    "cafés",
    "ones",
    "generously",
    "x9",
]
PUNCTUATED = [*WORDS, "Baker's", "e-mail,", "(2024)", "kho\u0302ng", "ΟΔΟΣ", " ", "\t"]
CHOICES = {
    "unicode_form": [None, "NFC", "NFKD"],
    "lowercase": [True, False, "per_character", "each_token"],
    "strip_accents": [None, "unicode", "unicode_first"],
    "delete_pattern": [None, "[0-9]", r"'s\b", r", "],
    "token_pattern": [r"\S+", r"\w+", r"(?u)\b\w\w+\b", r"\w+ \w+"],
    "min_length": [0, 3],
    "max_length": [None, 7],
    "stop_words": [None, "english", "nltk"],
    "stem": [None, "porter", "snowball"],
    "ngram_range": [(1, 1), (1, 1), (1, 2), (2, 3)],
    "analyzer": ["word"] * 6 + ["char", "char_wb"],
}
COUNTS = {"tf": "count", "idf": None, "norm": None}


def chain(rng, **fixed):
    values = {name: rng.choice(options) for name, options in CHOICES.items()}
    values["order"] = rng.sample(STEPS, rng.choice([0, 2, 3, 6]))
    return custom("sklearn", **COUNTS | values | fixed)


@pytest.mark.parametrize("seed", range(150))
def test_the_last_step_is_what_was_counted(seed):
    rng = random.Random(seed)
    formula = chain(rng)
    documents = ["k " + " ".join(rng.choices(PUNCTUATED, k=rng.randint(0, 9))) for _ in range(4)]
    traced = [Counter(each.terms) for each in trace(Analyzer.of(formula), documents)]
    assert traced == weights(documents, formula).documents


@pytest.mark.parametrize("seed", range(60))
def test_removing_the_step_that_is_named_brings_the_word_back(seed):
    rng = random.Random(seed)
    formula = chain(
        rng, analyzer="word", ngram_range=(1, 1), token_pattern=r"\w+", unicode_form=None
    )
    for word in rng.sample(WORDS, 4):
        documents, steps = [f"zebra {word} zebra", "yak"], []
        while (
            absence := explain(documents, word, 1, formula_without(formula, steps))
            .cells[0]
            .derivations[0]
            .absence
        ):
            assert absence.parameter not in (None, *steps)
            steps.append(absence.parameter)
        counted = weights(documents, formula_without(formula, steps)).documents[0]
        assert sum(counted.values()) == 3
        if steps:  # the last step named was needed too
            counted = weights(documents, formula_without(formula, steps[:-1])).documents[0]
            assert sum(counted.values()) == 2


def formula_without(formula, steps):
    return formula.replace(**{step: DEFAULTS[step] for step in steps})


def test_marks_are_the_formulas_real_terms():
    documents = ["The red cats of Rome sat", "red dogs"]
    text = "sklearn(stop_words='english', stem='porter', ngram_range=(1, 2), max_df=1)"
    [marked] = explain(documents, "cats", 1, text).marked
    assert [(mark.word, mark.terms) for mark in marked.marks] == [
        ("The", ()),
        ("red", ()),
        ("cats", ("cat", "red cat")),
        ("of", ()),
        ("Rome", ("rome", "cat rome")),
        ("sat", ("sat", "rome sat")),
    ]
