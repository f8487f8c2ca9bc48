import csv
import gc
import sys
from pathlib import Path

import numpy as np
import pytest

import fogwalk
from agents.networks.model import load_model
from agents.networks.policy import encoding_for
from agents.networks.published import NearSighted, Published
from agents.training import tf_setup
from agents.training.layers import build, graft
from agents.training.reinforce import DISCOUNT, SMOOTHING, advantages
from agents.training.repack import repacked
from agents.training.supply import Listed
from fogwalk.config import load_config
from fogwalk.jobs import train
from simulator.grid.episodes import Episode
from simulator.grid.state import Sensor

ROSTER = load_config().roster


def settings(**train):
    usual = {"clone_rounds": 1, "dagger_rounds": 0, "reinforce_rounds": 0, "polish_rounds": 0, "mix": []}
    values = {**usual, "validation_grids": 40, "grids": 60, "practice_steps": 100, "batch": 64, **train}
    return [word for key, value in values.items() for word in ("--set", f"train.{key}={value}")]


@pytest.mark.parametrize(
    ("name", "features", "layers"),
    [
        ("p1-nn", 5025, 0),
        ("p2-nn", 7525, 0),
        ("p1-cnn", 46 * 46 * 6 + 27, 26 * 6 + 30),
        ("p2-cnn", 46 * 46 * 14 + 27, 26 * 14 + 30),
    ],
)
def test_the_published_layers(name, features, layers):
    entry = ROSTER[name]
    head = 101 * 64 + (65 * 4 if layers else 65 * 16 + 17 * 4)
    model = build(entry.network, encoding_for(entry.network, Sensor[entry.sensor.upper()]))
    assert model.count_params() == layers + (features + 1) * 100 + head


def test_a_grafted_network_acts_as_the_near_sighted_one_did():
    near, full = (build(ROSTER["p1-cnn"].network, encoding) for encoding in (NearSighted(), Published(False)))
    graft(near, full)
    grid = fogwalk.generate_map()
    episode = Episode(grid, Sensor.SIGHT)
    for actions in np.array_split(fogwalk.run("p1-diagonal", grid).actions, 6):
        wanted = np.asarray(near(NearSighted().observe(episode.known, episode.slots)))
        assert np.asarray(full(Published(False).observe(episode.known, episode.slots))) == pytest.approx(
            wanted, abs=0.01
        )
        episode.follow(actions)


def test_repacking_changes_no_output():
    encoding, rng = Published(True), np.random.default_rng(0)
    model = build(ROSTER["p2-cnn"].network, encoding)
    model.set_weights([weight + rng.normal(0, 0.01, weight.shape) for weight in model.get_weights()])
    inputs = {name: rng.random((3, *shape), np.float32) for name, shape in encoding.shapes.items()}
    assert np.asarray(repacked(model)(inputs)) == pytest.approx(np.asarray(model(inputs)), abs=1e-4)


def test_advantages_bootstrap_at_a_cut_and_not_at_the_goal():
    rewards, values = np.array([[1.0, 1, 1], [2, 2, 2]]), np.array([[5.0, 5, 5], [7, 7, 7], [9, 9, 9]])
    solved, cut = np.array([[0, 1, 0], [0, 0, 0]], bool), np.array([[0, 0, 1], [0, 0, 0]], bool)
    last = 2 + DISCOUNT * 9 - 7
    first = [1 + DISCOUNT * 7 - 5 + DISCOUNT * SMOOTHING * last, 1 - 5, 1 + DISCOUNT * 5 - 5]
    assert advantages(rewards, values, solved, cut) == pytest.approx(np.array([first, [last] * 3]))


def test_a_tiny_model_learns_and_races_by_its_folders_name(job):
    tiny = (
        "--train",
        "p1-scout",
        "--size",
        14,
        "--max-steps",
        80,
        "--set",
        "roster.p1-scout.network.dense=[32]",
    )
    job(*tiny, *settings(grids=1, learning_rate=1e-9), out="untrained")
    printed = job(*tiny, *settings(grids=300, dagger_rounds=1), out="runs/taught")
    assert [line for line in printed.err.splitlines() if not line.startswith("Compiling")] == []
    agents = fogwalk.evaluate(["untrained", "taught"], 100, size=14, max_steps=80).agents
    assert agents["taught"]["solved"] > max(agents["untrained"]["solved"] + 0.2, 0.8)
    with Path("runs/taught/history.csv").open() as file:
        assert [row["stage"] for row in csv.DictReader(file)] == ["clone", "dagger"]
    assert load_model(Path("runs/taught")).card.command.startswith("fogwalk --headless --train p1-scout")


def test_resuming_gives_the_model_of_an_unbroken_run(job, monkeypatch):
    words = [
        "--train",
        "window-cnn",
        "--size",
        10,
        "--max-steps",
        60,
        "--set",
        "roster.window-cnn.network.window=5",
    ]
    words += settings(dagger_rounds=1, reinforce_rounds=1, reinforce_steps=25000, states=10**5)
    job(*words, out="whole")
    record = train._record

    def interrupt(history, folder):
        record(history, folder)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(train, "_record", interrupt)
        assert "--resume" in job(*words, out="broken", status=130).err
    assert "--resume" in job("--eval", 1, "--agents", "broken", status=2).err
    assert "Round 2/3" in job("--train", "window-cnn", "--resume", out="broken").out
    whole, resumed = (load_model(Path(folder)).card for folder in ("whole", "broken"))
    assert (resumed.scores, resumed.command) == (whole.scores, whole.command)
    curves = [
        [line.split(",")[4:] for line in Path(f, "history.csv").read_text().splitlines()]
        for f in ("whole", "broken")
    ]
    assert curves[0] == curves[1]


def test_training_from_a_dataset(job):
    job("--collect", 60, "--size", 12, out="data")
    job(
        "--train",
        "p2-nn",
        "--data",
        "data",
        "--size",
        9,
        "--max-steps",
        60,
        *settings(epochs=4),
        out="model",
    )
    with Path("model/history.csv").open() as file:
        assert float(next(csv.DictReader(file))["validation_accuracy"]) > 0.8
    assert load_model(Path("model")).card.size == (12, 12)


def test_a_folder_keeps_its_held_out_maps_out_of_training():
    grids = [fogwalk.generate_map(index, size=8 + index % 2) for index in range(20)]
    supply = Listed(grids + grids, 0.25, seed=0)

    def layouts(batches):
        return {walls.tobytes() for maps in batches for walls in maps.walls}

    trained, held = layouts(supply.training(0, 100)), layouts(supply.validation(100))
    assert (len(trained), len(held), trained & held) == (15, 5, set())


def test_the_curves_are_drawn_now_and_then_and_at_the_end(tmp_path):
    history, drawn = [], []
    for number, seconds in enumerate([4, 29, 31, 50, 52], 1):
        history.append({"round": number, "rounds": 5, "stage": "clone", "seconds": seconds, "solved": 0.5})
        (tmp_path / "curves.png").unlink(missing_ok=True)
        train._record(history, tmp_path)
        drawn.append((tmp_path / "curves.png").exists())
        assert len((tmp_path / "history.csv").read_text().splitlines()) == 1 + number
    assert drawn == [False, False, True, False, True]


def test_libraries_hidden_from_keras_can_be_imported_afterwards():
    assert [name for name in tf_setup._UNUSED if sys.modules.get(name, "not loaded") is None] == []
    assert gc.isenabled()
