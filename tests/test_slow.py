"""Long checks, run with `python -m pytest -m slow`. The installs need a package index."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest
from reference import ROOT

from agents.networks.model import load_model

pytestmark = pytest.mark.slow

MAIN = [sys.executable, str(ROOT / "main.py"), "--headless"]


def kill_until_done(words, folder, longest):
    rng, kills = random.Random(0), 0
    while True:
        with subprocess.Popen(
            [*MAIN, *words, "--out", folder, "--resume"], stdout=subprocess.DEVNULL
        ) as process:
            try:
                assert process.wait(rng.uniform(0.3, 1) * longest * (1 + kills / 4)) == 0
                return kills
            except subprocess.TimeoutExpired:
                process.kill()
                kills += 1


def timed(words, folder):
    began = time.monotonic()
    subprocess.run([*MAIN, *words, "--out", folder], check=True)
    return time.monotonic() - began


def test_an_evaluation_killed_again_and_again(tmp_path):
    words = ["--eval", "100000", "--agents", "p1-teacher,p2-diagonal"]
    assert kill_until_done(words, tmp_path / "killed", timed(words, tmp_path / "whole") / 3) > 0
    assert (tmp_path / "killed/episodes.csv").read_bytes() == (tmp_path / "whole/episodes.csv").read_bytes()
    assert not list(tmp_path.rglob(".draft-*"))


def test_training_killed_again_and_again(tmp_path):
    words = ["--train", "p1-nn", "--preset", "quick", "--workers", "1", "--set", "train.reinforce_rounds=2"]
    assert kill_until_done(words, tmp_path / "killed", timed(words, tmp_path / "whole") / 2) > 0
    assert load_model(tmp_path / "killed").card.scores == load_model(tmp_path / "whole").card.scores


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
