"""How often `identify` is right, and how often it is fooled: python -m benchmarks.identify_rates"""

import argparse
import json
import math
import random
import re
import time
from collections import Counter
from pathlib import Path

import tfidf_explain
from benchmarks.homemade import UNSPELLABLE, Homemade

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


def paragraphs(source):
    """Real prose that comes with Python or with scikit-learn."""
    if source == "python":
        from pydoc_data.topics import topics

        texts = topics.values()
    else:
        import sklearn.datasets

        folder = Path(sklearn.datasets.__file__).with_name("descr")
        texts = [path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.rst"))]
    parts = (" ".join(part.split()) for text in texts for part in re.split(r"\n\s*\n", text))
    return [part for part in dict.fromkeys(parts) if len(re.findall(r" [a-z]+(?= )", part)) > 15]


def two_corpora(rng, pool):
    size = rng.randint(8, 20)
    some = rng.sample(pool, 2 * size + 3)
    return some[:size], some[size:]


def gives(formula, documents, rows):
    ours = tfidf_explain.weights(documents, formula.text).documents
    return all(
        math.isclose(mine.get(term, 0), theirs.get(term, 0), rel_tol=1e-7, abs_tol=1e-10)
        for mine, theirs in zip(ours, rows, strict=True)
        for term in {*mine, *theirs}
    )


def from_matrix(rng, pool):
    """'right', 'none', or 'false' for a claim that fails on the first corpus or in its weighting.
    'tokens' is a claim whose tokenizer differs only on text that the first corpus lacks."""
    function, (first, second) = Homemade.draw(rng), two_corpora(rng, pool)
    result = tfidf_explain.identify(first, matrix=function(first))
    if result.verdict == "none":
        return "none", function
    if gives(result.matches[0].formula, second, function(second)):
        return "right", function
    is_sound = gives(result.matches[0].formula, first, function(first)) and gives(
        result.weighting, function.tokens(second), function(second)
    )
    return "tokens" if is_sound else "false", function


def from_own_tokens(rng, pool):
    function, (first, second) = Homemade.draw(rng, UNSPELLABLE), two_corpora(rng, pool)
    result = tfidf_explain.identify(first, matrix=function(first))
    if result.weighting is None:
        return "none", function
    is_right = gives(result.weighting, function.tokens(second), function(second))
    return "right" if is_right and result.verdict == "none" else "false", function


def from_probe(rng, pool):
    function, (other, _), probe = Homemade.draw(rng), two_corpora(rng, pool), tfidf_explain.probe()
    result = tfidf_explain.identify(probe, matrix=function(probe))
    if result.verdict == "none":
        return "none", function
    return "right" if gives(
        result.matches[0].formula, other, function(other)
    ) else "false", function


def from_damage(rng, pool):
    """'right' if nothing is claimed and the damage is located."""
    function, (documents, _) = Homemade.draw(rng), two_corpora(rng, pool)
    rows, doc = function(documents), rng.randrange(len(documents))
    kind = rng.choice(["row", "cell", "table"])
    if kind == "row":
        rows[doc], wanted = dict.fromkeys(rows[doc], 0.0), f"Row {doc + 1} is all zeros"
    elif kind == "cell":
        term = rng.choice([term for term, weight in rows[doc].items() if weight])
        rows[doc][term] *= 1.07
        wanted = f'"{term}" in document {doc + 1}'
    else:
        terms = sorted({term for row in rows for term in row})
        rows, wanted = (
            function(documents, {t: rng.uniform(1, 9) for t in terms}),
            "no function of df",
        )
    result = tfidf_explain.identify(documents, matrix=rows)
    outcome = "right" if wanted in " ".join(result.findings) else "not located"
    return outcome if result.verdict == "none" else "false", (kind, function)


def score_recordings():
    for path in sorted((DATA / "scoring" / "scores").glob("*.json")):
        yield path.stem, json.loads(path.read_text(encoding="utf-8"))["results"]


def predicts_scores(results, seen, other):
    documents, queries = json.loads((DATA / "scoring" / "corpus.json").read_text("utf-8")).values()
    if not any(results[seen]):  # identify refuses these, which counts as a miss
        return False
    scores = {doc: f"{value:.6f}" for doc, value in enumerate(results[seen], 1)}
    result = tfidf_explain.identify(documents, query=queries[seen], score=scores)
    if result.verdict == "none":
        return False
    found = tfidf_explain.score(
        documents, queries[other], formulas=result.matches[0].formula, top=12
    )
    return all(
        math.isclose(hit.score, results[other][hit.doc - 1], rel_tol=1e-5, abs_tol=1e-6)
        for hit in found.rankings[0].hits
    )


TRIALS = {"matrix": from_matrix, "own": from_own_tokens, "probe": from_probe, "damage": from_damage}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*TRIALS, "cells", "noise", "scores"])
    parser.add_argument("--trials", type=int, default=200, help="of each generated kind")
    parser.add_argument("--draws", type=int, default=5, help="for each recording")
    parser.add_argument("--text", choices=["python", "sklearn"], default="sklearn")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    pool = paragraphs(arguments.text)
    for part in arguments.parts:
        rng, start = random.Random(arguments.seed), time.perf_counter()
        if part in TRIALS:
            outcomes = [TRIALS[part](rng, pool) for _ in range(arguments.trials)]
        elif part == "cells":
            draws = [each for each in recordings() for _ in range(arguments.draws)]
            outcomes = [("right" if is_identified(rows, rng) else "missed", n) for n, rows in draws]
        elif part == "noise":
            outcomes = [
                ("right" if is_refused(rng) else "false", "") for _ in range(arguments.trials)
            ]
        else:
            pairs = [(name, results, 1, 7) for name, results in score_recordings()]
            pairs += [(name, results, 5, 2) for name, results in score_recordings()]
            outcomes = [
                ("right" if predicts_scores(*x[1:]) else "missed", (x[0], x[2])) for x in pairs
            ]
        print(
            f"{part}: {dict(Counter(x for x, _ in outcomes))}",
            f"in {time.perf_counter() - start:.0f} s",
        )
        for (outcome, what), times in Counter(x for x in outcomes if x[0] != "right").items():
            print(f"  {outcome} ({times}): {what}", flush=True)


if __name__ == "__main__":
    main()
