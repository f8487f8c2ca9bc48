"""The Train button."""

import shutil
import sys
from pathlib import Path

import pytest
from window_driver import open_grid, random_grid

from fogwalk import resources
from fogwalk.window import children

pytest_plugins = ["window_fixtures"]

# Stands in for the trainer: one round, then it waits to be told how to end.
TRAINER = """
import pathlib, sys, time
out = pathlib.Path(sys.argv[sys.argv.index("--out") + 1])
columns = "round,rounds,stage,seconds,train_accuracy,validation_accuracy,solved,steps"
(out / "draft").write_text(columns + "\\n1,2,clone,3,0.9,,0.5,\\n")
(out / "draft").replace(out / "history.csv")
while not list(out.glob("end-*")):
    time.sleep(0.02)
sys.exit("The disk is full." if (out / "end-badly").exists() else 0)
"""


@pytest.fixture
def training(window, home, monkeypatch):
    (home / "trainer.py").write_text(TRAINER)
    start = children.start_module
    monkeypatch.setenv("PYTHONPATH", str(home))
    monkeypatch.setattr(
        children, "start_module", lambda _, *words, **streams: start("trainer", *words, **streams)
    )
    user = window(open_grid(), ["p2-teacher", "p1-cnn"])
    user.computed()
    before = user.pixels(user.app.layout.details)
    user.click("train")
    user.until(lambda: user.session.training.history)
    assert (user.session.training.agent, user.session.training.history[0]["solved"]) == ("p1-cnn", 0.5)
    assert (user.pixels(user.app.layout.details) != before).any()
    return user


def test_a_finished_network_joins_the_race(training):
    folder = Path("runs", "my-p1-cnn")
    for file in ("model.tflite", "card.yaml"):
        shutil.copy(resources.MODELS / "p1-cnn" / file, folder)
    (folder / "end-well").touch()
    training.until(lambda: len(training.session.field) == 3)
    training.computed()
    _, shipped, mine = training.session.arena.players
    assert (mine.name, mine.trace.actions.tolist()) == ("my-p1-cnn", shipped.trace.actions.tolist())


def test_the_curves_follow_the_columns_of_the_history(training):
    draft = Path("runs", "my-p1-cnn", "draft")
    draft.write_text(
        "round,rounds,epsilon,train_score_red,score_red,wins\n1,3,1,,-2,0.1\n2,3,0.5,4,7.5,0.4\n"
    )
    draft.replace(draft.with_name("history.csv"))
    training.until(lambda: len(training.session.training.history) == 2)
    assert [{curve.name: curve.points for curve in chart} for chart in training.session.training.charts] == [
        {"red, training": [(1, 4)], "red, validation": [(0, -2), (1, 7.5)]},
        {"wins against scripted": [(0, 0.1), (1, 0.4)]},
    ]
    training.pixels()


def test_a_failure_is_reported_with_its_cause(training):
    Path("runs", "my-p1-cnn", "end-badly").touch()
    training.until(lambda: training.notice == "Training failed: The disk is full.")
    assert len(training.session.field) == 2


def test_stopping_ends_the_process_and_the_next_run_has_its_own_folder(training):
    child = training.session.training.child
    training.click("train")
    assert child.wait(60) != 0
    training.click("train")
    assert training.session.training.folder.resolve() == Path("runs", "my-p1-cnn-2").resolve()


@pytest.mark.slow
def test_the_real_trainer_makes_a_network_that_races(window, home):
    (home / "agents.py").write_text("raise SystemExit('a file of this name must not shadow the package')")
    user = window(random_grid(50))
    user.click("train")
    assert user.session.training.child.args[:3] == [sys.executable, "-m", "fogwalk"]
    user.until(lambda: len(user.session.field) == 2 or not user.session.training, patience=900)
    assert user.session.training, user.notice
    assert len(user.session.training.history) == user.session.training.history[0]["rounds"]
    user.computed()
    assert user.session.arena.players[1].trace.steps >= 98


@pytest.mark.slow
@pytest.mark.parametrize(("arena", "agents"), [("banana", ["scripted"]), ("dots", ["scripted", "random"])])
def test_the_real_trainer_makes_a_player_for_each_game(window, arena, agents):
    user = window(None, agents, settings={"arena": arena})
    user.click("train")
    user.until(lambda: user.session.field != agents or not user.session.training, patience=900)
    assert user.session.training, user.notice
    assert len(user.session.training.charts[0]) == 2 * len(agents)
    user.computed()
    assert user.session.arena.shows("values")
