"""How often `identify` is right, and how often it is fooled: python benchmarks/identify_rates.py"""

import argparse
import json
import math
import random
import time
from collections import Counter
from pathlib import Path

import tfidf_explain

DATA = Path(__file__).parents[1] / "tests" / "data"
PLAIN = json.loads((DATA / "corpora" / "plain.json").read_text(encoding="utf-8"))


def recordings():
    """Those on `plain` that have a formula and were fitted on all of it."""
    for path in sorted((DATA / "recordings").glob("*.json")):
        recording = json.loads(path.read_text(encoding="utf-8"))
        rows = recording["results"].get("plain")
        if recording.get("formula") and "fit_documents" not in recording and isinstance(rows, list):
            yield path.stem, rows


def predicts(formula, rows):
    """A recording also lists cells that `weights` does not: [UNK], and terms not in a document."""
    ours = tfidf_explain.weights(PLAIN, formula).documents
    for document, mine, theirs in zip(PLAIN, ours, rows, strict=True):
        unlisted = {"[UNK]"} | {t for t in theirs if t not in mine and t not in document}
        for term in {*mine, *theirs} - unlisted:
            if not math.isclose(mine.get(term, 0), theirs.get(term, 0), rel_tol=1e-5, abs_tol=1e-7):
                return False
    return True


def is_identified(rows, rng):
    cells = [(term, doc, value) for doc, row in enumerate(rows, 1) for term, value in row.items()]
    saw = [f"{t}@{doc}={value:.5f}" for t, doc, value in rng.sample(cells, min(10, len(cells)))]
    result = tfidf_explain.identify(PLAIN, saw)
    return result.verdict != "none" and predicts(result.matches[0].formula, rows)


def is_refused(rng):
    cells = sorted({(term, doc) for doc, text in enumerate(PLAIN, 1) for term in text.split()})
    saw = [
        f"{term}@{doc}={rng.randrange(1, 1000) / 1000:.3f}" for term, doc in rng.sample(cells, 4)
    ]
    return tfidf_explain.identify(PLAIN, saw).verdict == "none"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=5, help="for each recording")
    parser.add_argument("--random", type=int, default=500, help="sets of four random numbers")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng, start = random.Random(arguments.seed), time.perf_counter()
    draws = [each for each in recordings() for _ in range(arguments.draws)]
    missed = Counter(name for name, rows in draws if not is_identified(rows, rng))
    right = len(draws) - missed.total()
    print(f"Ten cells at five decimals predict the whole matrix in {right} of {len(draws)} draws.")
    print("Missed:", ", ".join(f"{name} ({n})" for name, n in missed.most_common()))
    refused = sum(is_refused(rng) for _ in range(arguments.random))
    print(f"Four random three-decimal numbers give none in {refused} of {arguments.random}.")
    print(f"{time.perf_counter() - start:.0f} s")


if __name__ == "__main__":
    main()
