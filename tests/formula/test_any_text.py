"""No text ends in anything but a result or our own error, even when it is run and printed."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tfidf_explain
from tfidf_explain import TfidfExplainError
from tfidf_explain.formula import variables
from tfidf_explain.formula.expression import FUNCTION_ARITY, parse_expression
from tfidf_explain.formula.model import PARAMETERS
from tfidf_explain.formula.notation import text_of
from tfidf_explain.presets import all_presets
from tfidf_explain.presets.parsing import parse_formula

pytestmark = pytest.mark.filterwarnings("error")

DOCUMENTS = ["The cat, the hat", "", "the dog's café 本 a", "cat cat cat the"]
NUMBERS = ["0", "1", "2", "0.5", "1e-300", "1e300", "700", "1e18"]
VALUES = [
    *NUMBERS,
    *["-1", "3", "1.0", "0.0", "2**62", "2**31", "1e999", "-1e999", "0x" + "f" * 4000, "1j", "..."],
    *["None", "True", "False", "Inf", "e", "CORPUS", "WORDS", "EACH_SPACE", "str.split", "b'a'"],
    *["''", "' '", "'the'", "'english'", "'char'", "'char_wb'", "'pool'", "'keep'", "'scored'"],
    *["'float32'", "'by_subtraction'", "'l1'", "'NFKD'", "'ascii'", "'all'", "'one_byte'", "'df'"],
    *[r"'\ud800'", r"'\0'", r"r'\s'", r"r'\w*'", "'(?L)a'", "'a{99999999999}'"],
    *["[]", "{}", "()", "c()", "(1, 2)", "(3, 3)", "['the', '']", "{'cat': 0}", "{[]}", "[[]]"],
    *["[CORPUS, CORPUS]", "{1, 'a'}", "[None]", "{'a': []}"],
]
SCOPES = {
    "tf": variables.IN_TF,
    "idf": variables.IN_IDF,
    "idf_floor": variables.IN_IDF_FLOOR,
    "norm": variables.IN_NORM,
}


def expression_from(rng, names, depth=0):
    if depth > 2 or rng.random() < 0.3:
        return rng.choice(rng.choice([names, names[:2], NUMBERS]))
    a, b = (expression_from(rng, names, depth + 1) for _ in range(2))
    function, arity = rng.choice(list(FUNCTION_ARITY.items()))
    binary = f"{a} {rng.choice(['+', '-', '*', '/', '//', '**'])} {b}"
    return rng.choice([binary, f"({binary})", f"-{a}", f"{function}({', '.join([a, b][:arity])})"])


def formula_from(rng):
    """Arguments that are refused are mostly taken back, so that most formulas get to run."""
    preset = rng.choice(list(all_presets().values()))
    text, arguments = preset.name, {}
    for _ in range(12):
        name = rng.choice(rng.choice([list(PARAMETERS), [*preset.arguments, *SCOPES]]))
        value = repr(expression_from(rng, SCOPES[name])) if name in SCOPES else rng.choice(VALUES)
        more = arguments | {name: value}
        tried = f"{preset.name}({', '.join(f'{key}={v}' for key, v in more.items())})"
        try:
            parse_formula(tried)
        except TfidfExplainError:
            continue
        text, arguments = tried, more
    return text


def run_and_print(text, rng):
    formula = parse_formula(text)
    assert "<" in formula.text or parse_formula(formula.text) == formula
    other = rng.choice(["sklearn", *all_presets()])
    call = rng.choice(
        [
            lambda: tfidf_explain.explain(DOCUMENTS, formulas=[text, other]),
            lambda: tfidf_explain.explain(DOCUMENTS, "the", [1, 2], [other, text]),
            lambda: tfidf_explain.diff(DOCUMENTS, text, other),
            lambda: tfidf_explain.grid(DOCUMENTS, "cat", formula=text),
            lambda: tfidf_explain.weights(DOCUMENTS, text),
            lambda: tfidf_explain.formulas(text),
        ]
    )
    try:
        result = call()
    except TfidfExplainError as error:
        assert error.message
    else:
        assert result.to_text()
        assert json.loads(result.to_json()) == result.to_dict()


@pytest.mark.parametrize("seed", range(60))
def test_generated_formulas_run_and_print(seed):
    rng = random.Random(seed)
    run_and_print(formula_from(rng), rng)


def test_expressions_print_back():
    rng = random.Random(0)
    for _ in range(500):
        expression = parse_expression(expression_from(rng, variables.IN_TF), variables.IN_TF)
        assert parse_expression(text_of(expression), variables.IN_TF) == expression


PIECES = [
    *VALUES,
    *"()[]{},=*-.'\"\\\n\0#",
    "sklearn",
    "custom(",
    "tf=",
    "count",
    "log(",
    "lambda:",
]


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_is_read_or_refused(text):
    for attempt in (text, f"sklearn({text})", f"spark(inputCol={text})", f"textbook(tf={text!r})"):
        try:
            formula = parse_formula(attempt)
        except TfidfExplainError as error:
            assert error.message
        else:
            assert "<" in formula.text or parse_formula(formula.text) == formula
