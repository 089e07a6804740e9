"""A real scheduler and two worker processes, on the loopback address."""

import logging
import shutil
import socket

import pytest

import chiasm
from benchmarks.cluster import local_cluster
from chiasm.execution import cluster as clusters
from chiasm.training.demo_corpus import demo_files

pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with local_cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


def test_every_command_gives_what_it_gives_locally(cluster, demo_model, tmp_path, cli, contents):
    outcomes = []
    for name, where in ("here", ()), ("there", ("--scheduler", cluster[0])):
        folder, arpa = shutil.copytree(demo_model, tmp_path / name), tmp_path / f"{name}.arpa"
        assert cli("learn", folder, "My zeppelin flies.", "Mein Zeppelin fliegt.").status == 0
        runs = [
            cli("tune", folder, *demo_files("test"), *where),
            cli("translate", folder, demo_files("dev")[0], "--nbest", 3, *where),
            cli("align", *demo_files("train"), "--scores", *where),
            cli("lm", demo_files("train")[1], "-o", arpa, *where),
        ]
        assert [run.status for run in runs] == [0] * len(runs)
        outcomes.append(([run.out for run in runs], arpa.read_bytes(), contents(folder)))
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("system", ["phrase", "joint", "ibm4"])
def test_other_systems_train_alike(cluster, demo_pairs, tmp_path, contents, system):
    options = {"system": system, "tune": False, "dev": demo_pairs[-5:]}
    chiasm.train(demo_pairs[:80], tmp_path / "here", **options)
    chiasm.train(demo_pairs[:80], tmp_path / "there", scheduler=cluster[0], **options)
    assert contents(tmp_path / "there") == contents(tmp_path / "here")


def test_a_worker_with_another_release_is_refused(cluster, demo_model, cli, monkeypatch):
    monkeypatch.setattr(clusters, "package_fingerprint", iter(range(9)).__next__)
    outcome = cli("translate", demo_model, demo_files("dev")[0], "--scheduler", cluster[0])
    outcome.assert_refused("another release of chiasm")


def test_a_worker_is_killed_in_training(cluster, demo_model, tmp_path, contents, caplog):
    address, workers = cluster

    def kill(record):
        if record.getMessage() == "Step rules begins":
            workers[0].kill()

    caplog.set_level(logging.DEBUG, "chiasm.steps")
    logging.getLogger("chiasm.steps").addFilter(kill)
    try:
        chiasm.train(demo_files("train"), tmp_path / "m", dev=demo_files("dev"), scheduler=address)
    finally:
        logging.getLogger("chiasm.steps").removeFilter(kill)
    assert workers[0].poll() is not None
    assert contents(tmp_path / "m") == contents(demo_model)


def test_no_scheduler_at_the_address(demo_model, cli, monkeypatch):
    monkeypatch.setattr(clusters, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        outcome = cli("translate", demo_model, demo_files("dev")[0], "--scheduler", address)
    outcome.assert_refused(address, "no scheduler answers")
