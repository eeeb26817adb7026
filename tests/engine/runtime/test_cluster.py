"""A real Dask scheduler and workers, on loopback."""

import json
import signal
import socket
import subprocess
import sys

import pytest
from distributed import Client
from support import PATIENCE, as_json, output, refusal, start, until

pytestmark = pytest.mark.xdist_group("cluster")


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self._dask("scheduler", "--port", 0, "--dashboard-address", "127.0.0.1:0", "--scheduler-file", file)
        self.address = json.loads(
            until(lambda: file.exists() and file.read_text().strip().endswith("}") and file.read_text())
        )["address"]
        self.client = Client(self.address, set_as_default=False)

    def _dask(self, *words):
        command = [
            sys.executable,
            "-P",
            "-m",
            "dask",
            *map(str, words),
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def add_worker(self, *words):
        before = len(self.client.nthreads())
        worker = self._dask(
            "worker",
            self.address,
            "--nthreads",
            1,
            "--no-nanny",
            "--dashboard-address",
            "127.0.0.1:0",
            *words,
        )
        until(lambda: len(self.client.nthreads()) > before)
        return worker

    def remove_worker(self, worker):
        before = len(self.client.nthreads())
        worker.kill()
        until(lambda: len(self.client.nthreads()) < before)

    def busy(self):
        return sum(self.client.run(lambda dask_worker: len(dask_worker.active_keys)).values())


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("dask"))
    try:
        cluster.add_worker()
        yield cluster
    finally:
        cluster.client.close()
        for process in cluster.processes:
            process.kill()
            process.wait()


def test_results_equal_the_local_ones(cluster, tmp_path):
    remote = ["--scheduler", cluster.address]
    for job in (
        ["perft", 5],
        ["perft", "--suite", "--max-depth", 3],
        ["placements", "7x7", "KKQQBBN", "--count", "--distinct"],
    ):
        assert output(*job, *remote) == output(*job)
    match = ["match", "self", "greedy", "--nodes", 200, "--games", 4, "--seed", 1]
    assert as_json(*match, *remote) == as_json(*match)
    for folder, flags in (("near", []), ("far", remote)):
        for step in ("generate", "label"):
            output("train", step, tmp_path / folder, "--shards", 2, "--shard-size", 30, *flags)
    near, far = (
        [path.read_bytes() for path in sorted((tmp_path / folder).iterdir())] for folder in ("near", "far")
    )
    assert near == far and len(near) == 4


def test_workers_may_die_and_join_midway(cluster, tmp_path):
    doomed, path = cluster.add_worker(), tmp_path / "checkpoint"
    with start("perft", 7, "--hash", 0, "--scheduler", cluster.address, "--checkpoint", path) as job:
        until(lambda: path.exists() and path.read_text().count("\n") > 10)
        cluster.remove_worker(doomed)
        assert job.poll() is None
        late = cluster.add_worker()
        assert job.stdout.read().endswith(b"Nodes searched: 3195901860\n")
    cluster.remove_worker(late)


@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_the_tasks_end_with_their_client(cluster, blow):
    with start("perft", 12, "--hash", 0, "--scheduler", cluster.address) as job:
        until(cluster.busy)
        job.send_signal(blow)
        assert job.wait(PATIENCE) == (130 if blow == signal.SIGINT else -9)
    until(lambda: not cluster.busy())


def test_a_worker_of_another_release_is_named(cluster):
    stranger = cluster.add_worker(
        "--preload", "import coachwhip.engine.runtime.cluster as c; c.RELEASE = '0.0.1'"
    )
    assert "has Coachwhip 0.0.1" in refusal("perft", 3, "--scheduler", cluster.address)
    cluster.remove_worker(stranger)


def test_an_engine_that_a_worker_lacks_is_named(cluster):
    said = refusal("match", "self", "no-such-engine", "--scheduler", cluster.address)
    assert "worker tcp://127.0.0.1" in said and "'no-such-engine'" in said


def test_an_unreachable_scheduler_is_named():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert f"cannot reach a Dask scheduler at {address}" in refusal("perft", 3, "--scheduler", address)
