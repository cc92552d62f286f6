"""Results do not depend on how the corpus is divided, or on who counts it."""

import os
import socket

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import tfidf_explain
from tests.support import rows_of, run_main, zipf_documents
from tfidf_explain import InputError
from tfidf_explain.counting import cluster, merging, scanner

DOCUMENTS = zipf_documents(40)
_REAL = TfidfVectorizer(sublinear_tf=True)
SEEN = [
    f"{term}@{doc}={weight:.5f}"
    for doc, row in enumerate(rows_of(_REAL, _REAL.fit_transform(DOCUMENTS))[:4], 1)
    for term, weight in row.items()
    if weight
]
CALLS = {
    "explain": lambda path, **how: tfidf_explain.explain(path, ["the", "A", "cta", "mail"], **how),
    "telling terms": lambda path, **how: tfidf_explain.explain(path, **how),
    "grid": lambda path, **how: tfidf_explain.grid(path, "the", **how),
    "identify": lambda path, **how: tfidf_explain.identify(path, SEEN, **how),
    "diff": lambda path, **how: tfidf_explain.diff(path, "textbook", "sklearn", **how),
    "diff of n-grams": lambda path, **how: tfidf_explain.diff(
        path, "sklearn(ngram_range=(1, 2))", "sklearn(analyzer='char')", **how
    ),
    **{
        formula: lambda path, formula=formula, **how: tfidf_explain.weights(path, formula, **how)
        for formula in (
            "sklearn",
            "sklearn(analyzer='char_wb', ngram_range=(2, 3), norm='l1', max_features=50)",
            "sklearn(ngram_range=(1, 3), max_features=150, ties='first_seen')",
            "sklearn(analyzer='char', max_features=27, ties='first_seen')",
            "custom(gensim, norm='l2 / avg_l2')",
            "spark_hashing(n_features=16)",
            "rank_bm25",
        )
    },
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("blocks") / "corpus.txt"
    path.write_text("\r\n".join([*DOCUMENTS[:7], "", "", *DOCUMENTS[7:]]), encoding="utf-8")
    return path


@pytest.mark.parametrize("call", CALLS)
def test_block_size_and_jobs_change_not_one_bit(call, path, monkeypatch):
    whole = CALLS[call](path, jobs=1).to_dict()
    assert CALLS[call](path, block_size=3, jobs=1).to_dict() == whole
    assert CALLS[call](path, block_size=700, jobs=3).to_dict() == whole
    monkeypatch.setattr(scanner, "_KEPT_BYTES", 0)
    monkeypatch.setattr(merging, "_MERGE_AFTER_TERMS", 10)
    assert CALLS[call](path, block_size=300, jobs=2).to_dict() == whole


def test_lines_are_numbered_across_blocks(path):
    result = tfidf_explain.explain(path, "the", [7, 8, 40], block_size=50)
    assert [cell.line for cell in result.cells] == [7, 10, 42]
    assert (result.corpus.documents, result.corpus.skipped) == (40, 2)


@pytest.mark.parametrize("option", [{"jobs": 0}, {"block_size": -1}, {"jobs": "2"}])
def test_impossible_divisions_are_refused(option):
    with pytest.raises(InputError, match="at least 1"):
        tfidf_explain.weights(DOCUMENTS, **option)


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    where = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    # Even without a dashboard the scheduler serves HTTP, by default on every interface.
    where["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **where) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


@pytest.mark.parametrize("call", ["explain", "grid", "identify"])
def test_a_cluster_gives_identical_results(call, path, client):
    remote = CALLS[call](path, scheduler=client, block_size=400)
    assert remote.to_dict() == CALLS[call](path).to_dict()


def test_a_cluster_by_address_from_another_directory(path, client, capsys, monkeypatch):
    monkeypatch.chdir(path.parent)
    command = (path.name, "--term", "the", "--format", "json")
    local = run_main(capsys, *command)
    assert run_main(capsys, *command, "--scheduler", client.scheduler.address)[:2] == (0, local[1])


def test_a_cluster_and_a_tokenizer_of_ones_own(path, client):
    formulas = ["sklearn", TfidfVectorizer(tokenizer=lambda text: text.split())]
    remote = tfidf_explain.explain(path, "the", formulas=formulas, scheduler=client)
    assert remote.to_dict() == tfidf_explain.explain(path, "the", formulas=formulas).to_dict()


def test_a_worker_lost_midway(path, client):
    lost = []

    def lose_a_worker(task, done):
        if task == "Counting" and done > 0.2 and not lost:
            lost.append(next(iter(client.run(os.getpid).values())))
            os.kill(lost[0], 9)

    remote = CALLS["explain"](path, scheduler=client, block_size=100, progress=lose_a_worker)
    assert lost
    assert remote.to_dict() == CALLS["explain"](path).to_dict()


def test_an_unreachable_scheduler(path, capsys, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        code, out, err = run_main(capsys, path, "--scheduler", address)
    assert (code, out) == (2, "")
    assert err.startswith(f"error: cannot reach a Dask scheduler at {address}")
