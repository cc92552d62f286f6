"""Times whole processes beside the peers: python benchmarks/speed.py [PART ...]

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
LIVE = f"""
import sys
from sklearn.feature_extraction.text import TfidfVectorizer
def words(text):
    return text.split()
vectorizer = TfidfVectorizer(tokenizer=words, token_pattern=None, ngram_range=(1, 2))
documents = [line.rstrip("\\n") for line in {LINES}]
"""
SECOND_QUESTION = """
import statistics, sys, time, tfidf_explain
corpus, ask = tfidf_explain.load(sys.argv[1]), getattr(tfidf_explain, sys.argv[2])
ask(corpus, "whale")
times = []
for term in sys.argv[3:]:
    start = time.perf_counter()
    ask(corpus, term)
    times.append(time.perf_counter() - start)
print("seconds:", statistics.median(times), file=sys.stderr)
"""
FIFTY_TERMS = """whale water house king horse stone fire river light sound green small plant animal
paper music money ship tree bird fish iron gold wood glass salt wind rain snow star moon earth blood
bone hand head heart foot door road wall field game word book law war peace time life"""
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
    """Seconds, and peak megabytes. A command that times a part of itself says so on stderr."""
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
    if said.startswith("seconds:"):
        seconds = float(said.split()[1])
    return seconds, usage.ru_maxrss / 1024


def table(title, commands, runs):
    """The first command is the peer. Runs take turns, so that a busy spell hits all alike."""
    rounds = [{name: run(command) for name, command in commands.items()} for _ in range(runs)]
    seconds = {name: statistics.median(each[name][0] for each in rounds) for name in commands}
    peer = next(iter(seconds.values()))
    print(f"\n| {title} | seconds | speed | peak MB |\n| --- | ---: | ---: | ---: |")
    for name, taken in seconds.items():
        peak = max(each[name][1] for each in rounds)
        print(f"| {name} | {taken:.3g} | {peer / taken:.1f}x | {peak:,.0f} |", flush=True)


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


def one_wrong_cell(corpus, scratch):
    """The real scikit-learn's matrix with one cell changed, and the flags that name it."""
    from scipy import sparse
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer()
    matrix = vectorizer.fit_transform(corpora.lines_of(corpus))
    matrix.data[matrix.nnz // 2] *= 1.5
    sparse.save_npz(scratch / "wrong.npz", matrix, compressed=False)
    corpora.write_lines(scratch / "terms.txt", vectorizer.get_feature_names_out())
    return ["--matrix", scratch / "wrong.npz", "--vocabulary", scratch / "terms.txt"]


def question_tables(runs, scratch):
    whole = elsewhere(corpora.dictionary, "english")
    corpus, term = elsewhere(corpora.first_megabytes, whole, 23), ["--term", TERMS["english"]]
    explain, fifty = [PROGRAM, "explain", corpus], FIFTY_TERMS.split()
    against = [*explain, *term, "-f", "sklearn", "-f"]
    [xlsx] = elsewhere(corpora.in_other_formats, corpus, ".xlsx").values()
    one = elsewhere(corpora.one_document, corpus)
    _, nonsense = elsewhere(ten_cells, corpus)
    wrong = elsewhere(one_wrong_cell, corpus, scratch)
    baseline = ["--baseline", scratch / "baseline.json"]
    run([PROGRAM, "check", corpus, *baseline, "--update"])
    queries, rng = ["--queries", scratch / "queries.txt"], random.Random(0)
    corpora.write_lines(queries[1], [" ".join(rng.sample(fifty, 4)) for _ in range(200)])
    commands = {
        "scikit-learn": sklearn(corpus),
        "Polars, df only": python(POLARS, corpus),
        "`explain --term`": [*explain, *term],
        "`explain`, 50 terms": [*explain, *(f"--term={each}" for each in fifty)],
        "`explain` against quanteda": [*against, "quanteda"],
        "`explain` with `stem='snowball'`": [*against, "sklearn(stem='snowball')"],
        "`explain` with `stem='porter'`": [*against, "sklearn(stem='porter')"],
        "`explain` from xlsx": [PROGRAM, "explain", xlsx, *term],
        "`explain`, the corpus as one document": [PROGRAM, "explain", one, *term],
        "`score`": [PROGRAM, "score", corpus, "--query", "white whale"],
        "`identify`, no match": [PROGRAM, "identify", corpus, *nonsense],
        "`check --matrix`, one wrong cell": [PROGRAM, "check", corpus, *wrong],
        "`check --baseline`": [PROGRAM, "check", corpus, *baseline],
        "`diff --queries`, 200 queries": [PROGRAM, "diff", corpus, "sklearn", "bm25s", *queries],
        "`diff lucene_bm25 quanteda`": [PROGRAM, "diff", corpus, "lucene_bm25", "quanteda"],
    }
    for name in ("explain", "grid", "score"):
        commands[f"a second `{name}` after `load`"] = [
            *python(SECOND_QUESTION, corpus),
            name,
            *fifty[1:6],
        ]
    table(titled(corpus), commands, runs)
    live = {
        "fitting it": python(LIVE + "vectorizer.fit_transform(documents)", corpus),
        "`explain`": python(
            LIVE + "import tfidf_explain\n"
            "tfidf_explain.explain(documents, 'whale', formulas=['textbook', vectorizer])",
            corpus,
        ),
    }
    table("a live vectorizer: own tokenizer, bigrams", live, runs)
    run([PROGRAM, "weights", whole, "-f", "sklearn", "-o", scratch / "w.csv"])
    diff = {"`diff` with its cells as CSV": [PROGRAM, "diff", whole, scratch / "w.csv", "sklearn"]}
    table(titled(whole), {"scikit-learn": sklearn(whole)} | diff, runs)


def memory_tables(runs, scratch):
    corpus = elsewhere(corpora.first_megabytes, elsewhere(corpora.dictionary, "english"), 23)
    for arguments in SETTINGS[:2]:
        weights = [
            PROGRAM,
            "weights",
            corpus,
            "-f",
            f"sklearn({arguments})",
            "-o",
            scratch / "w.npz",
        ]
        table(
            f"`{arguments}`",
            {"scikit-learn": sklearn(corpus, arguments), "`weights`": weights},
            runs,
        )
    token = elsewhere(corpora.one_token)
    table(
        titled(token), {"scikit-learn": sklearn(token), **diagnoses(token, "whale", scratch)}, runs
    )


def preset_table(runs, scratch):
    from tfidf_explain.presets import all_presets

    corpus = elsewhere(corpora.first_megabytes, elsewhere(corpora.dictionary, "english"), 23)
    against = [PROGRAM, "explain", corpus, "--term", TERMS["english"], "-f", "sklearn", "-f"]
    presets = {name: [*against, name] for name in all_presets()}
    table("`explain -f sklearn -f`", {"scikit-learn": sklearn(corpus)} | presets, runs)


def wide_tables(runs, scratch):
    corpus = elsewhere(corpora.dictionary, "english")
    peer, term = {"scikit-learn": sklearn(corpus)}, ["--term", TERMS["english"]]
    explain, weights = [PROGRAM, "explain", corpus, *term], [PROGRAM, "weights", corpus, "-o"]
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
        commands = {
            "scikit-learn": sklearn(each),
            "Polars, df only": python(POLARS, each),
            **diagnoses(each, TERMS["english"], scratch),
            "`score`": [PROGRAM, "score", each, "--query", "white whale"],
        }
        table(titled(each), commands, runs)


def main():
    parts = {
        "main": main_table,
        "questions": question_tables,
        "presets": preset_table,
        "memory": memory_tables,
        "wide": wide_tables,
        "scale": scale_tables,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"of {list(parts)}; main by default"
    )
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in arguments.parts or ["main"]:
            parts[part](arguments.runs, Path(scratch))


if __name__ == "__main__":
    main()
