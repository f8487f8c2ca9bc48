import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image
from reference import ROOT

MAIN = [sys.executable, str(ROOT / "main.py")]
EVERYONE = "blind-teacher,p1-teacher,p2-teacher,p1-diagonal,p2-solver,oracle,p1-nn,p2-cnn,p1-scout,p2-pilot"


@pytest.fixture(autouse=True)
def maze(job):
    Path("maze.csv").write_text("0,0,1\n1,0,1\n1,0,0\n")


def test_solve_writes_paths_and_pictures(job):
    run = job("--solve", "maze.csv", "--agents", "blind-teacher,oracle", "--record", "race.gif", out="run")
    path = [[0, 0], [0, 1], [1, 1], [2, 1], [2, 2]]
    assert json.loads(Path("run/paths.json").read_text()) == {"blind-teacher": path, "oracle": path}
    assert [(row["moves"], row["bumps"], row["shortest"]) for row in run.rows] == [
        ("4", "1", "4"),
        ("4", "0", "4"),
    ]
    with Image.open("run/oracle.png") as picture, Image.open("race.gif") as race:
        assert (picture.format, race.is_animated) == ("PNG", True)
    assert "exists already" in job("--solve", "maze.csv", "--record", "race.gif", status=2).err


def test_start_on_the_goal_is_solved_in_no_moves(job):
    run = job("--solve", "maze.csv", "--start", "1,1", "--goal", "1,1", "--agents", EVERYONE, out="run")
    assert {(row["outcome"], row["moves"], row["shortest"]) for row in run.rows} == {("solved", "0", "0")}


def test_a_walled_in_goal_is_unreachable_for_everyone(job):
    Path("shut.txt").write_text("0000\n0011\n0010\n")
    run = job("--solve", "shut.txt", "--agents", EVERYONE, "--max-steps", 50, out="run")
    assert [(row["outcome"], row["shortest"]) for row in run.rows] == [("unreachable", "")] * 10


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--solve maze.csv --start 1,0", "on a wall"),
        ("--solve maze.csv --goal 3,0", "off the map"),
        ("--solve maze.csv --start one", "ROW,COL"),
        ("--solve nowhere.csv", "nowhere.csv"),
        ("--eval 5 --goal 50,50", "off the map"),
        ("--eval 5 --agents p1-techer", "Did you mean 'p1-teacher'"),
        ("--eval 5 --agents human", "arrow keys"),
        ("--eval 5 --set densty=0.2", "Did you mean 'density'"),
        ("--eval 5 --density 1.2", "--density"),
        ("--eval 5 --density 0.8", "No solvable"),
        ("--eval 5 --size 4097", "4096"),
        ("--eval 5 --sweep density=0.1,7", "density cannot be 7"),
        ("--eval 5 --agent oracle", "Did you mean --agents"),
        ("--eval 0", "whole number"),
        ("--eval 5 --record a.gif", "--solve"),
        ("--eval 5 --out maze.csv", "is a file"),
        ("--train p1-teacher", "not a network"),
        ("--train p1-nn --data .", "dataset"),
        ("", "needs a job"),
    ],
)
def test_bad_input_gets_a_plain_message_and_leaves_no_run(job, words, message):
    assert message in job(*words.split(), status=2).err
    assert not list(Path().glob("runs/*"))


def test_runs_never_share_a_folder(job):
    for _ in range(2):
        job("--collect", 1, "--size", 3)
    assert len(list(Path("runs").iterdir())) == 2


def imported(*words):
    env = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "SDL_VIDEODRIVER")}
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *MAIN[1:], *words], capture_output=True, text=True, env=env
    )
    assert done.returncode == 0, done.stderr[-500:]
    lines = done.stderr.splitlines()
    modules = {line.rpartition("|")[2].strip() for line in lines if line.startswith("import time:")}
    return modules, [line for line in lines if not line.startswith("import time:")], done.stdout


def test_help_loads_no_large_library():
    assert not imported("--help")[0] & {"numpy", "numba", "pydantic", "pygame", "gymnasium"}


def test_a_normal_run_needs_no_tensorflow_and_prints_no_banner():
    modules, noise, printed = imported("--headless", "--eval", "2")
    assert "numba" in modules
    assert not modules & {"tensorflow", "keras"}
    assert [line for line in noise if not line.startswith(("Episodes", "Compiling"))] == []
    assert printed.startswith("2 solvable 50x50 random maps")


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
@pytest.mark.parametrize(("arena", "agent"), [("grid", "p1-teacher"), ("banana", "random")])
def test_ctrl_c_keeps_finished_work(arena, agent):
    words = ["--headless", "--arena", arena, "--eval", "10000000", "--agents", agent, "--out", "run"]
    with subprocess.Popen([*MAIN, *words], stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not list(Path("run").glob("episodes/0*.npz")):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        message = process.stderr.read()
    assert (process.returncode, "--resume" in message, "Traceback" in message) == (130, True, False)
    assert sorted(path.name for path in Path("run").iterdir()) == ["episodes", "run.json"]
