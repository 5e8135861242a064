"""A real scheduler with two worker processes, on loopback."""

import os
import socket

import numpy as np
import psutil
import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster
from sklearn.datasets import load_wine

import fselect_core as fs
from fselect_core import cluster
from fselect_core.cli import main

X, Y = load_wine(return_X_y=True, as_frame=True)


@pytest.fixture(scope="module")
def client():
    local = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with local, Client(local, set_as_default=False) as connected:
        yield connected
        cluster.connect(connected.scheduler.address).close()


def tasks_run(client, name):
    def count(dask_scheduler):
        prefixes = dask_scheduler.task_prefixes.items()
        return sum(prefix.state_counts["processing"] for key, prefix in prefixes if name in key)

    return client.run_on_scheduler(count)


def test_the_same_results_with_the_data_sent_once(client, monkeypatch):
    def everything():
        trace = fs.SearchSelector("perceptron", n_features=2).fit(X, Y).trace_
        return trace.fold_scores.tolist(), fs.compare(
            ["search:forward"], X, Y, learner="lda", cv=2
        ).table.score.to_dict()

    here = everything()
    monkeypatch.setenv(cluster.SETTING, client.scheduler.address)
    assert everything() == here
    assert tasks_run(client, "_as_worker") == 2 * 5 + 3 * 4
    assert tasks_run(client, "unchanged") == 2


def test_the_same_answer_when_a_worker_is_killed_midway(client, monkeypatch):
    here, killed = fs.analyze(X, Y, cv=3), []

    def kill_one(now):
        if now.fraction > 0.1 and not killed:
            killed.append(next(iter(client.run(os.getpid).values())))
            psutil.Process(killed[0]).kill()

    monkeypatch.setenv(cluster.SETTING, client.scheduler.address)
    there = fs.analyze(X, Y, cv=3, progress=kill_one)
    assert killed
    assert str(there) == str(here)
    np.testing.assert_array_equal(there.evaluation.fold_scores, here.evaluation.fold_scores)


def test_one_worker_is_a_cluster_too(client, monkeypatch):
    selector = fs.SearchSelector("lda", n_features=2)
    here = fs.evaluate(selector, X, Y).score
    client.wait_for_workers(2, timeout=60)
    client.retire_workers(list(client.nthreads())[:1])
    monkeypatch.setenv(cluster.SETTING, client.scheduler.address)
    assert len(client.nthreads()) == 1
    assert fs.evaluate(selector, X, Y).score == here


def test_an_unreachable_scheduler_gets_a_clear_error(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.5)
    monkeypatch.setenv(cluster.SETTING, "")  # so that the command's change is undone
    X.assign(grape=Y).to_csv(tmp_path / "wine.csv", index=False)
    with socket.socket() as ours:  # bound, so that nothing else is there, but not listening
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        arguments = ["--scheduler", address, "analyze", str(tmp_path / "wine.csv")]
        result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 2
    assert f"No Dask scheduler answers at {address}" in result.output
