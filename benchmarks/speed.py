"""Times whole processes beside the peers: python benchmarks/speed.py [main] [wide] [scale]

Prints Markdown tables. Speed is a multiple of one TfidfVectorizer fit_transform process on the
same text, in the same run.
"""

import argparse
import multiprocessing
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import corpora

PROGRAM = str(Path(sys.executable).with_name("tfidf-explain"))
FIVE_SENTENCES = Path(__file__).parents[1] / "sample_corpora" / "vietnamese.txt"
TERMS = {"english": "whale", "japanese-german": "wasser", "polish-german-russian": "вода"}
LINES = "open(sys.argv[1], encoding='utf-8', newline='\\n')"

SKLEARN = """
import sys
from sklearn.feature_extraction.text import TfidfVectorizer
TfidfVectorizer({}).fit_transform({})
"""
GENSIM = f"""
import sys
from gensim.corpora import Dictionary
from gensim.models import TfidfModel
dictionary = Dictionary()
bows = [dictionary.doc2bow(line.lower().split(), allow_update=True) for line in {LINES}]
list(TfidfModel(dictionary=dictionary)[bows])
"""
POLARS = r"""
import sys, polars as pl
lines = pl.scan_csv(sys.argv[1], has_header=False, separator="\0", quote_char=None)
terms = pl.first().str.to_lowercase().str.extract_all(r"\b\w\w+\b").list.unique().alias("term")
lines.select(terms).explode("term").group_by("term").len().collect()
"""
API = f"import sys, tfidf_explain; documents = list({LINES}); tfidf_explain.{{}}"
SETTINGS = [
    "ngram_range=(1, 2)",
    "ngram_range=(1, 3), min_df=2",
    "stop_words='english', max_features=10000, sublinear_tf=True",
    "strip_accents='unicode'",
    r"token_pattern=r'[A-Za-z]+(?:-[A-Za-z]+)*'",
    r"token_pattern=r'\w+ \w+'",
    "analyzer='char', ngram_range=(2, 3)",
    "analyzer='char_wb', ngram_range=(3, 4)",
]


def python(code, corpus):
    return [sys.executable, "-c", code, corpus]


def sklearn(corpus, arguments=""):
    return python(SKLEARN.format(arguments, LINES), corpus)


def elsewhere(function, *arguments):
    """In another process, since a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def run(command):
    """Seconds, and peak megabytes."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        said = errors.read().decode(errors="replace")
    if process.returncode not in (0, 1) or "Traceback" in said:
        sys.exit(f"{command} failed:\n{said}")
    return seconds, usage.ru_maxrss / 1024


def table(title, commands, runs):
    """The first command is the peer. Runs take turns, so that a busy spell hits all alike."""
    rounds = [{name: run(command) for name, command in commands.items()} for _ in range(runs)]
    seconds = {name: statistics.median(each[name][0] for each in rounds) for name in commands}
    peer = next(iter(seconds.values()))
    print(f"\n| {title} | seconds | speed | peak MB |\n| --- | ---: | ---: | ---: |")
    for name, taken in seconds.items():
        peak = max(each[name][1] for each in rounds)
        print(f"| {name} | {taken:.2f} | {peer / taken:.1f}x | {peak:,.0f} |", flush=True)


def ten_cells(corpus):
    """From the real scikit-learn; and the same cells with numbers that nothing gives."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer, rng = TfidfVectorizer(), random.Random(0)
    cells = vectorizer.fit_transform(corpora.lines_of(corpus)).tocoo()
    terms, some = vectorizer.get_feature_names_out(), rng.sample(range(cells.nnz), 10)
    places = [f"--saw={terms[cells.col[n]]}@{cells.row[n] + 1}" for n in some]
    real = [f"{place}={cells.data[n]:.5f}" for place, n in zip(places, some, strict=True)]
    return real, [f"{place}={rng.random():.5f}" for place in places]


def diagnoses(corpus, term, scratch):
    return {
        "`explain --term`": [PROGRAM, "explain", corpus, "--term", term],
        "`grid --term`": [PROGRAM, "grid", corpus, "--term", term],
        "`weights -o w.npz`": [
            PROGRAM,
            "weights",
            corpus,
            "-f",
            "sklearn",
            "-o",
            scratch / "w.npz",
        ],
        "`check`": [PROGRAM, "check", corpus],
        "`diff textbook sklearn`": [PROGRAM, "diff", corpus, "textbook", "sklearn"],
    }


def titled(corpus):
    return f"{corpus.stem}, {corpus.stat().st_size / 1e6:.0f} MB"


def main_table(runs, scratch):
    for name, term in TERMS.items():
        corpus = elsewhere(corpora.dictionary, name)
        real, nonsense = elsewhere(ten_cells, corpus)
        commands = {
            "scikit-learn": sklearn(corpus),
            "gensim": python(GENSIM, corpus),
            "Polars, df only": python(POLARS, corpus),
            **diagnoses(corpus, term, scratch),
            "`identify`, ten cells": [PROGRAM, "identify", corpus, *real],
            "`identify`, no match": [PROGRAM, "identify", corpus, *nonsense],
        }
        table(titled(corpus), commands, runs)
    real, nonsense = elsewhere(ten_cells, FIVE_SENTENCES)
    commands = {
        "scikit-learn": sklearn(FIVE_SENTENCES),
        **diagnoses(FIVE_SENTENCES, "không", scratch),
        "`identify`, ten cells": [PROGRAM, "identify", FIVE_SENTENCES, *real],
        "`identify`, no match": [PROGRAM, "identify", FIVE_SENTENCES, *nonsense],
        "`--help`": [PROGRAM, "--help"],
    }
    table("five sentences", commands, 3 * runs)


def wide_tables(runs, scratch):
    from tfidf_explain.presets import all_presets

    corpus = elsewhere(corpora.dictionary, "english")
    peer, term = {"scikit-learn": sklearn(corpus)}, ["--term", TERMS["english"]]
    explain, weights = [PROGRAM, "explain", corpus, *term], [PROGRAM, "weights", corpus, "-o"]
    presets = {name: [*explain, "-f", "sklearn", "-f", name] for name in all_presets()}
    table("`explain -f sklearn -f`", peer | presets, runs)
    formats = elsewhere(corpora.in_other_formats, corpus)
    table("`explain` from", peer | {n: [PROGRAM, p, *term] for n, p in formats.items()}, runs)
    outputs = {f"`explain` as {f}": [*explain, "--format", f] for f in ("json", "markdown", "html")}
    outputs["`diff` as html"] = [PROGRAM, "diff", corpus, "textbook", "sklearn", "--format", "html"]
    outputs |= {f"`weights` as {f}": [*weights, scratch / f"w.{f}"] for f in ("npz", "csv", "json")}
    outputs |= {
        f"`diff` from {f}": [PROGRAM, "diff", corpus, scratch / f"w.{f}", "sklearn"]
        for f in ("npz", "csv")
    }
    table("formats", peer | outputs, runs)
    calls = ["explain(documents, 'whale')", "grid(documents, 'whale')", "check(documents)"]
    calls += ["weights(documents).to_scipy()", "diff(documents, 'textbook', 'sklearn')"]
    table("Python API", peer | {f"`{c}`": python(API.format(c), corpus) for c in calls}, runs)
    for make in (corpora.one_document, corpora.tiny_documents):
        shaped = elsewhere(make, corpus)
        commands = diagnoses(shaped, TERMS["english"], scratch)
        table(titled(shaped), {"scikit-learn": sklearn(shaped)} | commands, runs)
    for arguments in SETTINGS:
        formula = ["-f", f"sklearn({arguments})"]
        commands = {
            "scikit-learn": sklearn(corpus, arguments),
            "`weights`": [*weights, scratch / "w.npz", *formula],
            "`explain`": [*explain, "-f", "textbook", *formula],
        }
        table(f"`{arguments}`", commands, runs)


def scale_tables(runs, scratch):
    corpus = elsewhere(corpora.dictionary, "english")
    for each in (corpus, elsewhere(corpora.ten_times, corpus)):
        commands = {"scikit-learn": sklearn(each), **diagnoses(each, TERMS["english"], scratch)}
        table(titled(each), commands, runs)


def main():
    parts = {"main": main_table, "wide": wide_tables, "scale": scale_tables}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help="main (default), wide or scale")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in arguments.parts or ["main"]:
            parts[part](arguments.runs, Path(scratch))


if __name__ == "__main__":
    main()
