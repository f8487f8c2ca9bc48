"""Files that version 0.1.0 wrote. Every later release must open them."""

import csv
import json
from pathlib import Path

import fogwalk
from fogwalk.config import load_config
from fogwalk.jobs.replay import load_episode
from simulator.grid.episodes import Episode

STORED = Path(__file__).parent / "samples" / "stored"


def test_a_config():
    config = load_config(STORED / "config.yaml")
    assert (config.size, config.seed, config.agents) == ((8, 12), 5, ["p1-teacher", "p2-solver"])


def test_a_run_replays_to_its_own_table():
    with (STORED / "run/episodes.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 6
    for row in rows:
        grid, (recording,) = load_episode(STORED / "run", int(row["map"]), [row["agent"]])
        path = Episode(grid, recording.sensor).path(recording.actions)
        assert (len(path) - 1, tuple(path[-1])) == (int(row["moves"]), grid.goal)


def test_a_dataset():
    for teacher in json.loads((STORED / "dataset/dataset.json").read_text())["teachers"]:
        arrays = fogwalk.load_dataset(STORED / "dataset", teacher["name"]).arrays()
        assert arrays["action"].sum() == teacher["steps"]


def test_a_model():
    grid = fogwalk.generate_map(size=8, density=0)
    assert fogwalk.run(STORED / "model", grid).moves == 14
