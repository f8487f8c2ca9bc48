"""Long checks, run with `python -m pytest -m slow`. The installs need a package index."""

import os
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from reference import ROOT
from whole import JOBS, MAIN, assert_same_run, opened

pytestmark = pytest.mark.slow

KILLS = 20
LONGER = {  # for these to have several pieces; of two equal flags, the later counts
    "collect": ["--collect", "20000", "--size", "50", "--workers", "2"],
    "grid": ["--eval", "10000", "--size", "50", "--workers", "2"],
    "game": ["--eval", "1500"],
}


def work_in(folder):
    """When each file was written, but for the JSON that a job writes before it has imported everything."""
    times = {}
    with suppress(FileNotFoundError):
        for path in folder.rglob("*.*"):
            if path.suffix != ".json":
                times[path] = path.stat().st_mtime_ns
    return times


def wait_for_a_write(process, folder, pause):
    before = work_in(folder).items()
    while process.poll() is None and work_in(folder).items() <= before:
        time.sleep(pause)


@pytest.mark.parametrize("name", ["collect", "grid", "game", "imitator", "q-learner", "tune"])
def test_a_job_killed_at_random_moments(tmp_path, name):
    """A run that gets to its end is checked, and the remaining kills fall on a new one."""
    words, rng, counts = [*JOBS[name], *LONGER.get(name, [])], random.Random(name), Counter()
    subprocess.run([*MAIN, *words, "--out", tmp_path / "whole"], check=True, capture_output=True)
    while True:
        folder = tmp_path / str(counts["runs"])
        process = subprocess.Popen(
            [*MAIN, *words, "--out", folder, "--resume"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        if (
            counts["kills"] < KILLS
        ):  # the moment goes by writes, not by the clock, to suit any machine's speed
            for _ in range(1 + int(rng.expovariate(0.5))):
                wait_for_a_write(process, folder, 0.02)
            time.sleep(rng.uniform(0, 0.1))
            if counts["kills"] % 2:  # by chance alone, few would fall within a write
                wait_for_a_write(process, folder, 0.001)
            process.kill()
        said = process.communicate()[1]  # the pipe stays open until any child has ended too
        assert b"Traceback" not in said and b"fogwalk:" not in said, said
        if process.returncode:
            assert counts["kills"] < KILLS, said
            opened(folder)
            counts.update({"kills": 1, "that left a draft": any(folder.rglob(".draft-*"))})
        else:
            assert_same_run(folder, tmp_path / "whole")
            counts["runs"] += 1
            if counts["kills"] == KILLS:
                break
    print(name, dict(counts))


@pytest.mark.parametrize("source", [str(ROOT), f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_an_install_works_outside_the_checkout(tmp_path, source):
    target = tmp_path / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "--no-deps", "--target", target, source], check=True
    )
    assert {path.name for path in target.iterdir() if "-" not in path.name} - {"bin"} == {
        "agents",
        "fogwalk",
        "simulator",
    }
    env = {**os.environ, "PYTHONPATH": str(target)}
    words = [sys.executable, "-m", "fogwalk", "--headless", "--eval", "3", "--out", "run"]
    subprocess.run(words, cwd=tmp_path, env=env, check=True)
    assert "p2-cnn" in Path(tmp_path, "run/report.html").read_text("utf-8")
