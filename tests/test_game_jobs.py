"""The games' jobs through the command, against recounts of their own rows and against SciPy."""

import csv
import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from game_replay import final_scores
from PIL import Image
from reference import ROOT
from scipy import stats
from test_report import Page, plot_words

import fogwalk
from fogwalk.jobs import tables
from fogwalk.jobs.replay import load_game_episode

STORED = ROOT / "tests" / "samples" / "stored"
BANANA = ("--arena", "banana", "--agents", "random,scripted")
DOTS = ("--arena", "dots", "--agents", "random,random,scripted,scripted")


def column(rows, agent, key="score"):
    return np.array([int(row[key]) for row in rows if row["agent"] == agent])


def student(values):
    return pytest.approx(list(stats.ttest_1samp(values, 0).confidence_interval()))


def wilson(hits):
    return pytest.approx(list(stats.binomtest(int(sum(hits)), len(hits)).proportion_ci(method="wilson")))


def test_two_tables_figures_report_and_replays_agree_with_their_rows(job):
    run = job(*DOTS, "--eval", 30, "--workers", 1, out="my run")
    assert list(run.summary["agents"]) == ["random", "random-2", "scripted", "scripted-2"]
    for agent, rival in (("random", "random-2"), ("scripted-2", "scripted")):
        own, other, figures = column(run.rows, agent), column(run.rows, rival), run.summary["agents"][agent]
        assert (figures["score"], figures["score_interval"]) == (pytest.approx(own.mean()), student(own))
        assert figures["lead_interval"] == student(own - other)
        early = column(run.rows, agent, "steps") < 1000
        for key, hits in {
            "wins": own > other,
            "draws": own == other,
            "losses": own < other,
            "ended_early": early,
        }.items():
            assert (figures[key], figures[f"{key}_interval"]) == (pytest.approx(hits.mean()), wilson(hits))
        results = [row["result"] for row in run.rows if row["agent"] == agent]
        assert results == np.select([own > other, own < other], ["win", "loss"], "draw").tolist()
        assert f"{own.mean():.2f}" in run.out and f"{own.mean():.2f}" in Page(Path("my run")).words
    assert (
        run.summary["agents"]["random"]["draws"] > 0 and run.summary["agents"]["scripted"]["ended_early"] > 0
    )

    commands = [
        shlex.split(text) for text in Page(Path("my run")).texts if text.startswith("fogwalk --replay")
    ]
    _, _, folder, _, episode, _, names = commands[2]
    red, yellow = column(run.rows, "scripted"), column(run.rows, "scripted-2")
    assert int(episode) == (worst := np.argmin(red - yellow))
    (recording,) = load_game_episode(Path(folder), int(episode), names.split(","))
    assert (recording.names, recording.sources) == (("scripted", "scripted-2"), ("scripted", "scripted"))
    assert final_scores(recording) == [red[worst], yellow[worst]]

    api = fogwalk.evaluate(DOTS[-1], 30, arena="dots", workers=1)
    assert [{key: str(value) for key, value in row.items()} for row in api.episodes] == run.rows
    assert api.agents["scripted"]["wins_interval"] == run.summary["agents"]["scripted"]["wins_interval"]


def test_those_who_play_alone_are_compared_with_scripted_deal_by_deal(job):
    run = job(*BANANA, "--eval", 20, out="run")
    gap = column(run.rows, "random") - column(run.rows, "scripted")
    assert run.summary["agents"]["random"]["lead_interval"] == student(gap)
    assert run.summary["agents"]["scripted"]["lead"] is None
    assert any(word.startswith(f"mean {gap.mean():+.2f}") for word in plot_words(Path("run"), "leads"))
    for episode in (0, 19):
        scores = [final_scores(one)[0] for one in load_game_episode(Path("run"), episode)]
        assert scores == [int(row["score"]) for row in run.rows if row["episode"] == str(episode)]


def test_equal_bytes_whatever_the_workers_and_pieces_and_after_resuming(job, monkeypatch):
    words = ("--arena", "banana", "--agents", f"random,{STORED / 'game-model'}", "--eval", 9, "--seed", 4)
    whole = job(*words, "--workers", 1, out="whole").bytes
    monkeypatch.setattr(tables, "FEWEST", 4)
    assert job(*words, "--workers", 2, out="run").bytes == whole
    kept, lost, _ = sorted(Path("run/episodes").iterdir())
    for path in (lost, Path("run/episodes.csv")):
        path.unlink()
    with pytest.raises(fogwalk.InputError, match="Finish the run with --resume"):
        load_game_episode(Path("run"), 5)
    stamp = kept.stat().st_mtime_ns
    assert job("--eval", 9, "--resume", out="run").bytes == whole
    assert kept.stat().st_mtime_ns == stamp
    assert "episodes was 9 and is now 8" in job("--eval", 8, "--resume", out="run", status=2).err


def test_a_name_stays_text(job):
    shutil.copytree(STORED / "game-model", "=1+1 & $x_$")
    run = job("--arena", "banana", "--agents", "=1+1 & $x_$", "--eval", 1, out="run")
    assert run.rows[0]["agent"] == "'=1+1 & $x_$"
    assert "=1+1 &amp; $x_$" in Path("run/report.html").read_text("utf-8")
    assert "=1+1 & $x_$" in plot_words(Path("run"), "scores")


def test_the_first_episode_is_recorded(job):
    words = ("--arena", "banana", "--agents", "random", "--eval", 1, "--record", "films/first.gif")
    job(*words)
    with Image.open("films/first.gif") as film:
        assert film.is_animated
    assert "exists already" in job(*words, status=2).err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--arena dots --agents random", "--agents RED,YELLOW"),
        ("--arena dots --agents random,GAME", "Give --arena banana"),
        ("--agents GAME", "Give --arena banana"),
        ("--arena banana --agents GRID", "Give --arena grid"),
        ("--arena banana --agents random,human", "with the keys"),
        ("--arena banana --agents random --record a.png", "end its name with .gif"),
        ("--arena banana --agents random --record a.gif --sweep seed=1,2", "Leave out --sweep"),
        ("--arena banana --agents random --sweep density=0.1,0.2", "changes nothing"),
        ("--arena dots --sweep agents=[random,random],[random]", "--agents RED,YELLOW"),
        ("--sweep arena=banana,dots", "Give it with --arena"),
        ("--sweep seed=1,2 --repeats 2", "goes with --train"),
    ],
)
def test_bad_input_gets_a_plain_message_and_leaves_no_run(job, words, message):
    words = [
        w.replace("GAME", str(STORED / "game-model")).replace("GRID", str(STORED / "model"))
        for w in words.split()
    ]
    assert message in job("--eval", 2, *words, status=2).err
    assert not list(Path().glob("runs/*"))


def test_the_api_refuses_what_is_for_the_grid():
    grid = fogwalk.generate_map(size=3)
    for call in (
        lambda: fogwalk.run("random", grid, arena="banana"),
        lambda: fogwalk.generate_map(arena="dots"),
    ):
        with pytest.raises(fogwalk.InputError, match="is for the grid"):
            call()
    with pytest.raises(fogwalk.InputError, match="number of episodes"):
        fogwalk.evaluate("random", [grid], arena="banana")


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("version", lambda old: old + 1, "newer Fogwalk"),
        ("table0.actions", lambda old: old + 4, "damaged"),
        ("table0.steps", lambda old: old + 1000, "damaged"),
        ("table0.scores", lambda old: old[:1], "damaged"),
        ("starts.left", lambda old: old + 10**6, "damaged"),
        ("starts.place", lambda old: old.astype(float), "damaged"),
        ("about", lambda old: old[:5], "damaged"),
        (None, None, "cut off"),
    ],
)
def test_a_damaged_piece_is_refused(job, name, change, message):
    piece = Path(shutil.copytree(STORED / "game-run", "run"), "episodes", "000000000.npz")
    if name:
        with np.load(piece) as stored:
            arrays = dict(stored)
        np.savez(piece, **arrays | {name: change(arrays[name])})
    else:
        piece.write_bytes(piece.read_bytes()[:2000])
    with pytest.raises(fogwalk.InputError, match=message):
        load_game_episode(Path("run"), 0)
    assert message in job("--eval", 3, "--resume", out="run", status=2).err


def test_an_episode_or_a_name_that_is_not_there_is_refused():
    for episode, names, message in (
        (3, None, "from 0 to 2"),
        (-1, None, "from 0 to 2"),
        (0, ["randon"], "'random'"),
    ):
        with pytest.raises(fogwalk.InputError, match=message):
            load_game_episode(STORED / "game-run", episode, names)
    with pytest.raises(fogwalk.InputError, match="on the grid"):
        load_game_episode(STORED / "run", 0)


def test_a_sweep_of_seeds_gives_each_seeds_own_evaluation(job):
    points = job(*BANANA, "--eval", 4, "--sweep", "seed=1,2", out="run").summary["points"]
    alone = fogwalk.evaluate("scripted", 4, arena="banana", seed=2).agents["scripted"]["score"]
    assert points[1]["agents"]["scripted"]["score"] == alone != points[0]["agents"]["scripted"]["score"]
    assert len(Path("run/sweep.csv").read_text().splitlines()) == 5


@pytest.mark.slow
def test_a_training_sweep_gives_every_seed_the_same_deals(job):
    tiny = {"steps": 600, "rounds": 2, "warm_up": 300, "dense": [4], "validation_episodes": 3}
    Path("tiny.json").write_text(json.dumps({"dqn": tiny}))
    words = ("--train", "dots-red", "--sweep", "dqn={},{dense: [2, 2]}", "--config", "tiny.json")
    run = job(*words, "--repeats", 2, "--seed", 7, "--workers", 1, out="run")
    points, (first, second) = run.summary["points"], run.summary["over_seeds"]
    assert [(point["seed"], point["settings"]["seed"]) for point in points] == [(7, 7), (8, 7)] * 2
    assert (first["label"], second["label"]) == ("unchanged", "dense: [2, 2]")
    assert first["weights"] > second["weights"]
    for point, score in zip(points[2:], second["agents"]["dots-yellow"]["score_by_seed"], strict=True):
        model = Path("run", point["folder"], "dots-yellow")
        again = fogwalk.evaluate(["scripted", model], 3, arena="dots", seed=7)
        assert again.agents["dots-yellow"]["score"] == score
    with Path("run/sweep.csv").open() as file:
        assert {row["seed"] for row in csv.DictReader(file)} == {"7", "8"}
    assert job(*words, "--resume", out="run").summary["over_seeds"] == [first, second]
