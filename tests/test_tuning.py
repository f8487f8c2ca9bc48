"""Most studies here train a toy whose best settings are known, in this process and on a clock of our own."""

import csv
import json
import math
import re
import shlex
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from reference import ROOT
from test_cluster import cluster  # noqa: F401
from whole import MAIN

import fogwalk
from agents.training.rounds import Objective
from fogwalk.config import load_config
from fogwalk.jobs.pieces import MapFlags
from fogwalk.jobs.runs import read_run
from fogwalk.tuning import pools, report, sitting, study, trial
from fogwalk.tuning.record import Plan, open_study
from fogwalk.tuning.search import Search
from simulator.errors import InputError

ROUNDS, ROUND_SECONDS = 4, 10
RATE = "{key: dqn.learning_rate, low: 1e-5, high: 1, log: true}"
TINY = "steps=600 rounds=2 warm_up=100 validation_episodes=4 dense=[8]"
BANANA = ["--workers", "1", *(word for text in TINY.split() for word in ("--set", f"dqn.{text}"))]


def tuning(*space, agent="banana-dqn", **budget):
    settings = {"space": f"[{', '.join(space)}]", **budget}
    return [
        "--tune",
        agent,
        *(word for key, value in settings.items() for word in ("--set", f"tune.{key}={value}")),
    ]


def table(folder, without=("seconds",)):
    rows = csv.DictReader(Path(folder, "trials.csv").read_text("utf-8").splitlines())
    return [{key: value for key, value in row.items() if key not in without} for row in rows]


class EndOfRound(BaseException):
    pass


@pytest.fixture
def toy(monkeypatch):
    """Its score rises with each round, and is best at a learning rate of 0.05."""
    toy = SimpleNamespace(now=0, rounds=0, first_candidate=0, objective=Objective("score", True))
    toy.figure = lambda dqn, index: index - abs(math.log10(dqn.learning_rate / 0.05))
    toy.write_report = report.write_report

    def trainee_for(name, config, maps, data):
        def run_round(index):
            figure = toy.figure(config.dqn, index)
            toy.now, toy.rounds = toy.now + ROUND_SECONDS, toy.rounds + 1
            return {toy.objective.key: figure}

        course = SimpleNamespace(stages=["toy"] * ROUNDS, first_candidate=toy.first_candidate, weights=[])
        course.run_round, course.snapshot, course.restore = run_round, dict, lambda *_: None
        return SimpleNamespace(objective=toy.objective, identity={}, course=lambda folder: course)

    class RoundByRound:
        def __init__(self, order):
            self.order = order

        def news(self):
            heard, before = [], toy.rounds

            def tell(news):
                heard.append(news)
                if toy.rounds > before:
                    raise EndOfRound

            with suppress(EndOfRound):
                trial.run_trial(self.order, tell)
            return heard[-1:]

        def close(self):
            pass

    monkeypatch.setattr(trial, "trainee_for", trainee_for)
    monkeypatch.setattr(study, "trainee_for", trainee_for)
    monkeypatch.setattr(pools, "TrialProcess", RoundByRound)
    monkeypatch.setattr(sitting, "time", SimpleNamespace(monotonic=lambda: toy.now))
    monkeypatch.setattr(report, "write_report", lambda *_: None)
    return toy


@pytest.mark.parametrize("sign", [1, -1], ids=["higher", "lower"])
def test_the_search_finds_the_best_and_prunes_only_laggards(job, toy, sign):
    score, toy.objective = toy.figure, Objective("score", sign > 0)
    toy.figure = lambda *arguments: sign * score(*arguments)
    printed = job(*tuning(RATE, trials=20, minutes=99), out="run").out
    rows, best = table("run"), load_config(Path("run/best.yaml"), trainee="banana-dqn").dqn.learning_rate
    misses = [abs(math.log10(float(row["dqn.learning_rate"]) / 0.05)) for row in rows]
    assert abs(math.log10(best / 0.05)) == min(misses) < 0.1
    assert np.median(misses[10:]) < 0.6  # drawn blindly, it would be 1.25
    for index, row in enumerate(rows):
        rivals = [misses[i] for i in range(index) if rows[i]["state"] == "complete"]
        lags = len(rivals) >= 3 and misses[index] > np.median(rivals)
        assert (row["state"], row["rounds"]) == (("pruned", "2") if lags else ("complete", "4"))
    assert toy.rounds == sum(int(row["rounds"]) for row in rows) < 20 * ROUNDS
    assert len(re.findall(r"^Trial \d+/20 ", printed, re.MULTILINE)) == 20


def test_the_first_trial_is_the_present_settings_even_outside_the_space(job, toy):
    space = "{key: dqn.dense, choices: [[4], [4, 4]]}", "{key: dqn.reward_clip, low: 1, high: 2}"
    job(*tuning(*space, trials=9), "--set", "dqn.dense=[7]", out="run")
    tried = [(row["dqn.dense"], row["dqn.reward_clip"]) for row in table("run")]
    assert tried[0][0] == "[7]"
    assert sorted(tried[1:]) == [
        ("[4, 4]", "1"),
        ("[4, 4]", "2"),
        ("[4]", "1"),
        ("[4]", "2"),
    ]  # and no repeats


def test_a_result_is_of_the_round_that_training_would_keep(job, toy):
    toy.first_candidate, toy.figure = 1, lambda dqn, index: [9, 2, 5, 3][index]
    job(*tuning(RATE, trials=1), out="run")
    assert table("run")[0]["score"] == "5.0"


def test_the_printed_command_trains_the_best_settings_whole(job, toy):
    flags = "--preset", "published", "--seed", 7, "--set", "dqn.anneal=2.0e-7"
    last = job(*tuning(RATE, trials=4), *flags, out="my run").out.splitlines()[-1]
    words = ["fogwalk", "--headless", "--train", "banana-dqn", "--config", str(Path("my run/best.yaml"))]
    assert last.removeprefix("Train the best: ") == fogwalk.console.command(*words[1:])
    rate = float(max(table("my run"), key=lambda row: float(row["score"]))["dqn.learning_rate"])
    changes = {"seed": 7, "dqn.anneal": 2e-7, "dqn.learning_rate": rate}
    wanted = load_config(preset="published", overrides=[("", changes)], trainee="banana-dqn")
    assert load_config(Path(words[-1]), trainee="banana-dqn") == wanted


def test_sittings_add_up_to_the_unbroken_study(job, toy):
    job(*tuning(RATE, trials=11, minutes=99), out="whole")
    unbroken, toy.rounds, score = toy.rounds, 0, toy.figure
    assert "time is spent" in job(*tuning(RATE, trials=10, minutes=0.9), out="run").out
    assert [(row["state"], row["rounds"]) for row in table("run")] == [("complete", "4"), ("unfinished", "2")]
    job("--tune", "banana-dqn", "--resume", out="run")
    assert toy.rounds == 6

    def interrupted(*arguments):
        if toy.rounds == unbroken - 5:
            raise KeyboardInterrupt
        return score(*arguments)

    toy.figure = interrupted
    job("--tune", "banana-dqn", "--resume", "--set", "tune.minutes=99", out="run", status=130)
    toy.figure = score
    job("--tune", "banana-dqn", "--resume", out="run")
    assert len(table("run")) == 10
    job("--tune", "banana-dqn", "--resume", "--set", "tune.trials=11", out="run")
    assert (table("run"), toy.rounds) == (table("whole"), unbroken)
    assert all(path.suffix == ".json" for path in Path("run/trials").iterdir())
    other = job(*tuning("{key: dqn.n_step, low: 1, high: 3}"), "--resume", out="run", status=2)
    assert "another job: tune.space" in other.err


@pytest.mark.parametrize("name", ["study.json", "trials/0001.json", "trials/0002/checkpoint.npz"])
def test_a_cut_off_file_is_named_and_costs_only_itself(job, toy, name):
    job(*tuning(RATE, trials=2, minutes=0.9), out="run")
    path, again = Path("run", name), ("--tune", "banana-dqn", "--resume", "--set", "tune.minutes=9")
    path.write_bytes(path.read_bytes()[:50])
    assert str(path) in job(*again, out="run", status=2).err
    path.unlink()
    job(*again, out="run")
    assert [row["state"] for row in table("run")] == ["complete"] * 2


def test_failures_are_recorded_and_both_reports_show_every_trial(job, toy, monkeypatch):
    def figure(dqn, index):
        if dqn.n_step == 1:
            raise InputError("=<b>$refused$</b>")
        return {2: math.nan if index else 0, 3: 7}.get(dqn.n_step, index)

    toy.figure = figure
    monkeypatch.setattr(report, "write_report", toy.write_report)
    job(*tuning("{key: dqn.n_step, low: 1, high: 3}"), "--set", "dqn.n_step=5", out="run")
    rows = {row["dqn.n_step"]: row for row in table("run")}
    assert [rows[n]["state"] for n in "1235"] == ["failed", "failed", "complete", "complete"]
    assert rows["1"]["reason"] == "'=<b>$refused$</b>"
    assert "diverged in round 2" in rows["2"]["reason"]
    page = Path("run/report.html").read_text("utf-8")
    assert "score 7.00 against 3.00 for the present settings" in page
    assert "flatters itself" in page and "&lt;b&gt;$refused$" in page and "<b>" not in page
    assert page.count("<polyline") == 3
    assert Path("run/report.pdf").read_bytes().rstrip().endswith(b"%%EOF")


def test_a_study_in_which_all_fail_stops_soon(job, toy, monkeypatch):
    monkeypatch.setattr(report, "write_report", toy.write_report)
    toy.figure = lambda *_: 1 / 0
    assert "Every trial failed. Trial 1: ZeroDivisionError" in job(*tuning(RATE), out="run", status=2).err
    assert len(table("run")) == 5
    assert not Path("run/best.yaml").exists()


def test_a_full_disk_ends_the_study_and_fails_no_trial(job, toy):
    def full(*_):
        raise OSError(28, "No space left on device")

    toy.figure, score = full, toy.figure
    assert "No space left" in job(*tuning(RATE, trials=1), out="run", status=2).err
    toy.figure = score
    job("--tune", "banana-dqn", "--resume", out="run")
    assert table("run")[0]["state"] == "complete"


@pytest.mark.parametrize(
    ("agent", "space", "said"),
    [
        ("banana-dqn", "{key: dqn.learnin_rate, low: 1, high: 2}", "Did you mean 'dqn.learning_rate'"),
        ("banana-dqn", "{key: train.epochs, low: 1, high: 2}", "no setting of how banana-dqn trains"),
        ("p1-pilot", "{key: train.entropy, low: 1, high: 2}", "no setting of how p1-pilot trains"),
        ("p1-scout", "{key: train.patience, low: 1, high: 2}", "nothing without train.dagger_rounds"),
        ("p1-scout", "{key: density, low: 0.1, high: 0.2}", "what is measured"),
        ("banana-dqn", "{key: dqn.play_epsilon, low: 0, high: 0.1}", "what is measured"),
        ("banana-dqn", "{key: dqn.n_step, low: 3, high: 3}", "Make low the smaller"),
        ("banana-dqn", "{key: dqn.anneal, low: 0, high: 0.5, log: true}", "no logarithm"),
        ("banana-dqn", "{key: dqn.batch, choices: []}", "needs 1 to 100 choices"),
        ("banana-dqn", "{key: dqn.batch, choices: [8, 8]}", "same choice twice"),
        ("banana-dqn", "{key: dqn.discount, low: 0.5, high: 1.5}", "dqn.discount cannot be 1.5"),
        ("banana-dqn", "{key: dqn.n_step, low: 1, high: 2.5}", "dqn.n_step cannot be 2.5"),
        ("banana-dqn", "{key: dqn.double, low: 0, high: 1}", "Give it choices"),
        ("banana-dqn", "{key: dqn.n_step, low: 1}", "'high' is missing"),
        ("banana-dqn", f"{RATE}, {RATE}", "entry 2: dqn.learning_rate is listed twice"),
    ],
)
def test_a_bad_space_is_refused_before_anything_is_written(job, toy, agent, space, said):
    assert said in job(*tuning(space, agent=agent), status=2).err
    assert not list(Path().iterdir())


def test_every_trainable_agent_has_a_sound_space_of_its_own():
    config = load_config()
    rosters = [config.roster, *(game.roster for game in config.games.values())]
    for name in (name for roster in rosters for name, entry in roster.items() if entry.trainable):
        assert study.space_of(name, load_config(trainee=name))


def test_without_optuna(job, monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    assert "[tune]" in job("--tune", "banana-dqn", status=2).err


def test_a_stored_study_opens():
    folder = ROOT / "tests/samples/stored/study"
    config = load_config(
        folder / "best.yaml", trainee="banana-dqn", stored=("", read_run(folder)["settings"])
    )
    plan = Plan(agent="banana-dqn", objective=("score", True), space=study.space_of("banana-dqn", config))
    stored = open_study(folder, plan)
    assert [stored.result(trial) for trial in stored.trials] == [8.6, 5.4, 2.6]
    assert (config.dqn.steps, config.dqn.n_step) == (6000, stored.best.values["dqn.n_step"])
    assert Search(stored, config.seed).propose(4).values.keys() == stored.best.values.keys()


@pytest.mark.slow
def test_a_real_trial(job, monkeypatch):
    monkeypatch.setattr(report, "write_report", lambda *_: None)
    job(*tuning(RATE, trials=1), *BANANA, out="run")
    assert [(row["state"], row["rounds"]) for row in table("run")] == [("complete", "2")]


@pytest.mark.slow
def test_training_the_best_repeats_its_curve(job):
    last = job(*tuning(RATE, trials=2), *BANANA, "--seed", 3, out="run").out.splitlines()[-1]
    job(*shlex.split(last, posix=False)[5:], "--workers", 1, out="model")
    best = max(table("run"), key=lambda row: float(row["score"]))["trial"]
    history = csv.DictReader(Path("model/history.csv").read_text().splitlines())
    curve = json.loads(Path(f"run/trials/000{best}.json").read_text())["curve"]
    assert [float(row["score"]) for row in history] == curve


def wait_for(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.slow
def test_a_cluster_gives_the_local_results_from_files_that_only_we_have(job, cluster):  # noqa: F811
    Path("maps").mkdir()
    for seed in range(6):
        fogwalk.save_map(fogwalk.generate_map(size=10, seed=seed), f"maps/{seed}.txt")
    job("--collect", 10, "--size", 10, "--agents", "p1-diagonal", out="data")
    words = [*tuning("{key: train.epochs, low: 1, high: 9}", agent="p1-scout", trials=2), "--workers", 1]
    words += ["--map", "maps", "--data", "data", "--set", "train.reinforce_rounds=0", "--max-steps", 50]
    assert job(*words, "--scheduler", cluster[0], out="far").out.endswith("--map maps --data data\n")
    job(*words, out="local")
    assert table("far") == table("local")
    assert [row["state"] for row in table("far")] == ["complete"] * 2


def trials_of(worker):
    return [child for child in psutil.Process(worker.pid).children() if "serve()" in str(child.cmdline())]


@pytest.mark.slow
def test_a_remote_trial_outlives_its_worker_but_not_its_study(tmp_path, cluster):  # noqa: F811
    address, workers = cluster
    words = [*tuning(RATE, trials=1), *BANANA, "--set", "dqn.steps=1000000000"]
    with subprocess.Popen([*MAIN, *words, "--scheduler", address, "--out", tmp_path / "run"]) as command:
        try:
            wait_for(lambda: any(map(trials_of, workers)))
            idle, busy = sorted(workers, key=lambda worker: len(trials_of(worker)))
            busy.kill()
            wait_for(lambda: trials_of(idle))
            (process,) = trials_of(idle)
        finally:
            command.kill()
    wait_for(lambda: not process.is_running())


@pytest.mark.slow
def test_pruning_reaches_a_remote_trial(cluster):  # noqa: F811
    (address, workers), config = cluster, load_config(trainee="banana-dqn")
    order = trial.Order("banana-dqn", config, MapFlags(), None, Path(), 1, {"dqn.steps": 10**9})
    with pools.opened(address, order.maps, None) as pool:
        pool.start(1, order)
        wait_for(lambda: any(map(trials_of, workers)))
        (process,) = [process for worker in workers for process in trials_of(worker)]
        pool.stop(1)
        wait_for(lambda: not process.is_running())
