"""Clusters that are not as they should be. Each test starts its own, on this machine."""

import sys

import pytest
from distributed import Client, LocalCluster

import tfidf_explain
from tests.support import zipf_documents
from tfidf_explain import InputError
from tfidf_explain.counting import cluster

DOCUMENTS = zipf_documents(40)


def local_cluster(n_workers, processes=False):
    return LocalCluster(
        n_workers=n_workers,
        threads_per_worker=1,
        processes=processes,
        protocol="tcp",
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
        worker_dashboard_address="127.0.0.1:0",
        # Even without a dashboard the scheduler serves HTTP, by default on every interface.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


def explained(corpus=DOCUMENTS, **how):
    return tfidf_explain.explain(corpus, "the", block_size=100, **how).to_dict()


def test_an_adaptive_cluster_object_scales_up_from_no_workers():
    with local_cluster(0) as adaptive:
        adaptive.adapt(minimum=0, maximum=1, interval="100ms")
        assert explained(scheduler=adaptive) == explained()


def test_a_cluster_that_has_or_keeps_no_worker_is_an_error(monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.5)
    with local_cluster(1) as local:

        def lose_them_all(task, done):
            local.scale(0)
            local.sync(local._correct_state)

        with pytest.raises(InputError, match="lost every worker"):
            explained(DOCUMENTS * 5, scheduler=local, progress=lose_them_all)
        with pytest.raises(InputError, match="got no worker"):
            explained(scheduler=local)


def test_losing_the_last_worker_with_a_finished_result_on_it_is_an_error(monkeypatch):
    monkeypatch.setattr(cluster, "WORKER_SECONDS", 0.5)
    with local_cluster(1) as local:
        gather = local.scheduler.handlers["gather"]

        async def gather_too_late(keys):
            local.scale(0)
            await local
            return await gather(keys=keys)

        local.scheduler.handlers["gather"] = gather_too_late
        with pytest.raises(InputError, match="lost every worker"):
            explained(scheduler=local)


def test_a_worker_of_another_version_is_refused():
    def other_number():
        import tfidf_explain

        tfidf_explain.__version__ = "0.0.9"

    def before_versions_were_asked():
        del sys.modules["tfidf_explain.counting.cluster"].installed_version

    with local_cluster(1, processes=True) as local, Client(local, set_as_default=False) as client:
        for change, named in ((other_number, "0.0.9"), (before_versions_were_asked, "an older")):
            client.run(change)
            with pytest.raises(InputError, match=f"another version of tfidf-explain: {named}"):
                explained(scheduler=client)


def test_workers_that_see_other_text_are_an_error(tmp_path):
    (path := tmp_path / "c.txt").write_text("the cat\nthe dog\n")

    def change(task, done):
        path.write_text("the cow\nthe dog\n")

    with local_cluster(1) as local, pytest.raises(InputError, match="changed while"):
        explained(path, scheduler=local, progress=change)


def test_what_is_no_cluster_is_refused():
    with pytest.raises(InputError, match="not int"):
        explained(scheduler=8786)


@pytest.mark.parametrize("asked", [{"query": "the of"}, {"like": 3}])
def test_scores_are_the_same_on_a_cluster(asked):
    def scored(**how):
        formulas = ["sklearn", "elasticsearch(shards=3)", "rank_bm25"]
        return tfidf_explain.score(DOCUMENTS, formulas=formulas, block_size=100, **asked, **how)

    with local_cluster(2, processes=True) as local:
        assert scored(scheduler=local).to_dict() == scored().to_dict()
    assert all(ranking.hits for ranking in scored().rankings)
