"""Every printed line of arithmetic can be redone from its printed digits."""

import math
import random
import re

import pytest

from tests.support import VIETNAMESE, corpus, zipf_documents
from tfidf_explain import explain, score, weights
from tfidf_explain.presets import all_presets

NUMBER = r"\d+(?:\.\d+)?(?:e[-+]\d+)?"
FUNCTIONS = {
    **{name: getattr(math, name) for name in ("sqrt", "log2", "log10", "exp", "floor")},
    "ln": math.log,
    "log_3": lambda value: math.log(value, 3),
    "round": lambda value, digits: math.floor(value * 10**digits + 0.5) / 10**digits,
}
SYMBOL = rf"(?:{'|'.join(FUNCTIONS)}|max|min|abs)\(|{NUMBER}|[-√()²^]| [-+×/] | // |, "
LINE = re.compile(rf"(?:^|(?<= ))((?:{SYMBOL})+) ([=≈]) (-?{NUMBER})(?=[.;,]?(?: |$))", re.M)
FORMULAS = [
    *all_presets(),
    "sklearn(sublinear_tf=True, norm='l1', ngram_range=(1, 2))",
    "textbook(idf='log(N/(df+1))', log_base=3, idf_offset=-0.5, norm='max_count')",
    "custom(gensim, tf='round(count / length, 2)', idf='sqrt(N // df)', norm='l2 / avg_l2')",
    "custom(rank_bm25, k1=1.23456789, b=0.4, n_docs=1000000, boost=250)",
    "gensim(smartirs='Lpu')",
    "bm25s(method='bm25+')",
]


def redo(report, is_float32=False):
    """Checks each equation of a report, and returns how many there were."""
    text = report.to_text(5000)
    lines = LINE.findall(text)
    for working, sign, result in lines:
        typed = (
            working.replace("×", "*").replace("²", "**2").replace("^", "**").replace("√", "sqrt")
        )
        digits, _, exponent = result.partition("e")
        last_digit = 10.0 ** (int(exponent or 0) - (len(digits.partition(".")[2]) or 6))
        if sign == "≈":
            assert is_float32, working
            last_digit = max(last_digit, abs(float(result)) * 1e-6)
        assert eval(typed, dict(FUNCTIONS)) == pytest.approx(float(result), abs=last_digit), working
    # Nothing that ends in an equals sign and a number has escaped the pattern.
    ends = re.findall(rf"[\d)²] [=≈] -?{NUMBER}(?=[.;,]?(?:  | [a-z(]|$))", text, re.M)
    assert len(lines) >= len(ends) - len(re.findall(r"\bl[12] = ", text))
    return len(lines)


def test_the_norm_of_the_readme():
    report = explain(VIETNAMESE, "không", 5)
    assert redo(report) == 12
    parts = re.findall(r"(?m)^  ([^\d]+?) +(\d) × ([\d.]+) = [\d.]+$", report.to_text())
    squares = [len(terms.split(",")) * (int(tf) * float(idf)) ** 2 for terms, tf, idf in parts]
    assert math.sqrt(sum(squares)) == pytest.approx(4.483842, abs=1e-6)


@pytest.mark.parametrize("formula", FORMULAS)
def test_every_view_under_every_formula(formula):
    chance = random.Random(formula)
    documents = zipf_documents(12, seed=chance.randrange(100), n_words=40)
    documents[0] += " the cat cat " + " ".join(zipf_documents(chance.choice([1, 60]), seed=1))
    documents[1] += " cat"
    steps = weights(documents, formula, steps=True)
    is_float32 = steps.formula.dtype == "float32"
    assert redo(steps, is_float32) >= 1
    assert redo(explain(documents, ["cat", "the"], 1, formula), is_float32) >= 1
    assert redo(score(documents, "the cat cat", [1, 2], formula), is_float32) >= 2


def test_a_large_factor_gets_more_digits():
    text = explain(["cat " * 5000 + "dog", "dog", "hen"], "cat", 1, "sklearn(norm=None)").to_text()
    assert "5000 × 1.6931471806 = 8465.735903" in text


def test_a_long_document_shows_its_largest_terms_and_the_rest():
    report = explain([*corpus("messy"), " ".join(zipf_documents(200))], "the", 9, "sklearn")
    assert redo(report) >= 10
    assert re.search(r"\d+ smaller +√\(the sum of their squares\) is \d", report.to_text())
