"""A real scheduler and two workers on 127.0.0.1. The workers run in an empty folder of their own."""

import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import distributed
import pytest
from reference import ROOT

import fogwalk

AGENT = """
class Mine:
    def act(self, view):
        return min(view.neighbours().items(), key=lambda way: view.visits[way[1]])[0]
"""


@pytest.fixture
def cluster(tmp_path_factory):
    folder, processes = tmp_path_factory.mktemp("cluster"), []
    env = {**os.environ, "PYTHONPATH": str(ROOT)}

    def start(*words):
        words = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
        words += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        processes.append(subprocess.Popen(words, cwd=folder, env=env, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny")
        with distributed.Client(scheduler_file=str(folder / "scheduler.json"), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads((folder / "scheduler.json").read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_cluster_gives_the_local_bytes_though_a_worker_dies(job, cluster):
    address, workers = cluster
    Path("my.py").write_text(AGENT)
    fogwalk.save_map(fogwalk.generate_map(size=12), "mine.txt")
    words = (
        "--eval",
        1300,
        "--map",
        "mine.txt",
        "--agents",
        "p1-teacher,p1-nn,my.py:Mine",
        "--max-steps",
        12,
    )
    local, saved_at_death = job(*words, out="local"), []

    def kill_one():
        deadline = time.monotonic() + 120
        while not (saved := list(Path("far").glob("episodes/0*"))) and time.monotonic() < deadline:
            time.sleep(0.01)
        workers[0].kill()
        saved_at_death.extend(saved)

    game = ("--arena", "banana", "--eval", 70, "--agents", f"random,{ROOT}/tests/samples/stored/game-model")
    assert job(*game, "--scheduler", address, out="game-far").bytes == job(*game, out="game-local").bytes

    killer = threading.Thread(target=kill_one)
    killer.start()
    assert job(*words, "--scheduler", address, out="far").bytes == local.bytes
    killer.join()
    assert 0 < len(saved_at_death) < len(list(Path("far").glob("episodes/0*")))
