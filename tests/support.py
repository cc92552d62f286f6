"""What many tests share: the recorded data, and ways to compare weights."""

import json
import math
import random
from pathlib import Path

from tfidf_explain.api.inputs import evaluator_of
from tfidf_explain.cli import main
from tfidf_explain.presets.parsing import parse_formula
from tfidf_explain.read.corpus.opening import open_corpus
from tfidf_explain.weighting.matrix import whole_matrix

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
SAMPLES = ROOT / "sample_corpora"
VIETNAMESE = SAMPLES / "vietnamese.txt"


def load(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def corpus(name):
    return load(DATA / "corpora" / f"{name}.json")


def recordings():
    return {path.stem: load(path) for path in sorted((DATA / "recordings").glob("*.json"))}


def weights_of(documents, formula, fit=None):
    """A {term: weight} for each document. `fit` is a list of documents."""
    parsed = parse_formula(formula)
    if fit is not None:
        parsed = parsed.origin and parsed.custom(fit=[fit])
    return list(whole_matrix(evaluator_of(open_corpus(documents)), parsed).documents())


def assert_weights_equal(actual, expected, rtol=1e-9, atol=1e-12):
    """A term left out and a weight of 0 are the same thing."""
    assert len(actual) == len(expected)
    for number, (ours, theirs) in enumerate(zip(actual, expected, strict=True), 1):
        for term in {*ours, *theirs}:
            a, b = float(ours.get(term, 0)), float(theirs.get(term, 0))
            same = math.isclose(a, b, rel_tol=rtol, abs_tol=atol) or (a != a and b != b)
            assert same, f"{term!r} in document {number}: {a!r}, expected {b!r}"


def run_main(capsys, *arguments):
    """The command line, in this process: its exit code, standard output and standard error."""
    try:
        main([str(argument) for argument in arguments])
    except SystemExit as exit:
        return exit.code, *capsys.readouterr()


def rows_of(vectorizer, matrix):
    """A scikit-learn matrix, as a {term: weight} for each document."""
    terms = vectorizer.get_feature_names_out()
    return [dict(zip(terms, row, strict=True)) for row in matrix.toarray()]


def zipf_documents(n_documents, seed=0, n_words=300):
    """Sentences with a few common words and many rare ones, in mixed case and scripts."""
    rng = random.Random(seed)
    stems = ["cat", "Dog", "không", "мир", "本", "it's", "e-mail", "Café", "x"]
    words = ["the", "a", "The", *(f"{rng.choice(stems)}{n // 3 or ''}" for n in range(n_words))]
    shares = [1 / rank for rank in range(1, len(words) + 1)]
    return [
        " ".join(rng.choices(words, shares, k=rng.randint(1, 14))) + rng.choice([".", "", "!"])
        for _ in range(n_documents)
    ]
