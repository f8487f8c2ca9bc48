"""Files that version 0.1.0 wrote. Every later release must open them."""

import csv
import json
from pathlib import Path

from game_replay import final_scores

import fogwalk
from fogwalk.config import load_config
from fogwalk.jobs.replay import load_episode, load_game_episode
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


def test_a_games_run_replays_to_its_own_table():
    with (STORED / "game-run/episodes.csv").open() as file:
        scores = [int(row["score"]) for row in csv.DictReader(file)]
    recordings = [load_game_episode(STORED / "game-run", episode)[0] for episode in range(3)]
    assert [score for recording in recordings for score in final_scores(recording)] == scores


def test_a_games_model():
    figures = fogwalk.evaluate(STORED / "game-model", 20, arena="banana").agents["game-model"]
    assert figures["score_interval"][0] > 2  # any action at all scores about 0
