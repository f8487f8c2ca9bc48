import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import fogwalk
from agents.networks.picture import Ahead, Picture
from agents.networks.picture_agent import PictureAgent
from agents.networks.policy import Greedy
from agents.qlearning.grid_task import GridTask
from agents.training.supply import EveryStart, Generated
from fogwalk.config import load_config
from fogwalk.launch import Recording
from fogwalk.recording import _replayed
from fogwalk.roster import resolve
from simulator.grid.episodes import Episode, play
from simulator.grid.state import RIGHT, STUCK, Sensor
from simulator.grid.trace import BUMPED_WALL, SEEN_FREE, SEEN_WALL
from simulator.maps.batch import batch_of
from simulator.maps.gridmap import GridMap

BLUE, GREEN = (20, 27, 223), (20, 222, 40)


def drawn(*rows):
    cells = np.array([list(row) for row in rows])
    return GridMap(cells == "#", *(tuple(np.argwhere(cells == end)[0]) for end in "SG"))


def published_picture(grid):
    pixels = np.where(grid.walls[..., None], 0, [255, 255, 255]).astype(np.uint8)
    pixels[grid.start], pixels[grid.goal] = BLUE, GREEN
    return pixels


def begun(grid):
    return Episode(grid, Sensor.FULL).known, Episode.slots


def settings(**values):
    return [word for key, value in values.items() for word in ("--set", f"dqn.{key}={value}")]


@pytest.fixture(scope="module")
def shipped():
    return resolve(["image-dqn"], load_config())[0].build()


def test_the_picture_is_the_published_one_and_other_sizes_are_padded_or_cropped():
    def seen(grid):
        return np.rint(Picture().observe(*begun(grid))["picture"][0] * 255)

    grid = fogwalk.generate_map(family="monotone", ends="random-start")
    assert np.array_equal(seen(grid), published_picture(grid))
    small, large = (fogwalk.generate_map(family="monotone", size=size) for size in ((9, 20), 40))
    assert np.array_equal(seen(small), np.pad(published_picture(small), ((16, 0), (5, 0), (0, 0))))
    assert np.array_equal(seen(large), published_picture(large)[:25, :25])


@pytest.mark.parametrize("encoding", [Picture(), Ahead()])
@pytest.mark.parametrize(("top", "moves"), [("S.#.", 1), ("S...", 3)], ids=["block", "edge"])
def test_a_move_into_a_block_or_the_edge_is_fatal(encoding, top, moves):
    def rightwards(known, slots):
        return (encoding.ways(known, slots)[0] == RIGHT).astype(np.float32)

    agent = PictureAgent(Greedy(Sensor.FULL, encoding, False, rightwards))
    results = play(batch_of([drawn(top, "...G")]), agent)
    assert (results.outcome[0], results.bumps[0]) == (STUCK, 1)
    assert results.actions(0).tolist() == [RIGHT] * (moves + 1)


@pytest.mark.parametrize(("top", "moves", "marked"), [("S.#.", 1, [[0, 2]]), ("S...", 3, [])])
def test_a_fatal_move_marks_its_block_from_that_step_on(top, moves, marked):
    recording = Recording("image-dqn", Sensor.FULL, np.full(moves + 1, RIGHT, np.uint8), STUCK)
    trace = _replayed(drawn(top, "#..G"), recording, False).trace
    before, after = (trace.kinds(step, np.s_[:, :]) for step in (moves, moves + 1))
    assert np.array_equal(before, np.where(trace.grid.walls, SEEN_WALL, SEEN_FREE))
    assert np.argwhere(after != before).tolist() == np.argwhere(after == BUMPED_WALL).tolist() == marked


def test_the_rewards_are_the_published_ones_and_a_time_limit_is_no_end():
    config = load_config(trainee="image-dqn", overrides=[("test", {"size": 2, "density": 0})])
    dqn = config.dqn.model_copy(update={"inputs": "picture", "environments": 2, "steps": 20})

    def outcomes(limit, *steps):
        task = GridTask(Sensor.FULL, dqn, Generated([(config.recipe(), 1)], 0), 0, (limit, None))
        task.begin(task.start_round(0))
        return [[part.ravel().tolist() for part in task.step(np.array(step)[:, None])] for step in steps]

    assert outcomes(2, [0, 0], [1, 0]) == [[[0, 0], [0, 0], [0, 0]], [[100, -100], [1, 1], [0, 0]]]
    assert outcomes(1, [0, 1]) == [[[0, 0], [0, 0], [1, 1]]]


def test_fixed_maps_are_played_from_every_free_cell():
    recipe = load_config(overrides=[("test", {"family": "monotone", "size": 5})]).recipe()
    supply = EveryStart(Generated([(recipe, 1)], 0), 3)
    (maps,), (later,) = supply.training(0, 10), supply.training(7, 10)
    games = {(grid.walls.tobytes(), grid.start) for grid in map(maps.grid, range(maps.n))}
    assert len(games) == maps.n == 3 * (25 - 3 - 1)
    assert len(maps.walls) == 3 and np.array_equal(maps.walls, later.walls)


@pytest.mark.parametrize(("size", "least"), [(25, 0.99), (10, 0.98), ("25x60", 0.97)])
def test_the_shipped_model_solves_unseen_games(size, least):
    result = fogwalk.evaluate("image-dqn", 400, family="monotone", size=size, seed=11, workers=1)
    assert result.agents["image-dqn"]["solved"] >= least


def test_values_are_low_in_a_pocket_and_high_beside_the_goal(shipped):
    grid = drawn("S.......", "...#....", "...#....", ".###....", "........", ".......G")
    value = shipped.explain(begun(grid)[0], 0).layers["value"]
    assert value.shape == grid.shape and not value[grid.walls].any() and value[grid.goal] == 1
    assert value[1:3, 1:3].max() < 0.3 < 0.8 < value[4:, 5:].min()
    mended = GridMap(np.zeros(grid.shape), grid.start, (4, 4))
    value = shipped.explain(begun(mended)[0], 0).layers["value"]
    assert value[2, 2] > 0.7 and not value[5].any()


def test_values_on_a_huge_map_take_a_bounded_number_of_states():
    asked = []

    def score(known, slots):
        asked.append(len(slots))
        return np.full((len(slots), 2), 50, np.float32)

    agent = PictureAgent(Greedy(Sensor.FULL, Ahead(), False, score))
    known = begun(GridMap(np.zeros((700, 900)), (0, 0), (699, 899)))[0]
    for _ in range(2):
        assert (agent.explain(known, 0).layers["value"][:-1] == 0.75).all()
    assert 10_000 < sum(asked) < 100_000


def test_a_picture_goes_in_and_its_path_comes_out(job):
    grid = fogwalk.generate_map(family="monotone", seed=11)
    Image.fromarray(published_picture(grid)).save("in.png")
    job("--solve", "in.png", "--agents", "image-dqn", out="run")
    path = np.array(json.loads(Path("run/paths.json").read_text())["image-dqn"])
    assert len(path) == 49 and path[-1].tolist() == [24, 24] and not grid.walls[*path.T].any()
    assert Image.open("run/image-dqn.png").width > 600


@pytest.mark.parametrize(
    ("rows", "words", "said"),
    [
        (["S#...", ".#.#.", "...#G"], [], "needs a move up or left"),
        (["G..", "..S"], [], "the goal lies up or left"),
        (["S..", "..G"], ["--max-steps", 2], "failed"),
        (["S#.", "#.G"], [], "No route exists"),
    ],
)
def test_solve_says_why_there_is_no_path(job, rows, words, said):
    fogwalk.save_map(drawn(*rows), "in.txt")
    result = job("--solve", "in.txt", "--agents", "image-dqn", *words, out="run")
    assert said in " ".join(result.out.split())
    assert result.rows[0]["outcome"] != "solved"


def test_solve_says_where_the_network_failed(job, monkeypatch):
    monkeypatch.setattr(Greedy, "act", lambda self, known, slots: np.full(len(slots), RIGHT))
    fogwalk.save_map(drawn("S.#", "..G"), "in.txt")
    result = job("--solve", "in.txt", "--agents", "image-dqn", "--workers", 1, out="run")
    assert "image-dqn failed: from 0,1 it moved right into a block" in " ".join(result.out.split())
    assert result.rows[0]["outcome"] == "stuck"


@pytest.mark.parametrize(
    ("name", "words", "said"),
    [
        ("p1-dqn", settings(inputs="picture"), "cannot sense"),
        ("p1-dqn", settings(inputs="observation"), "scout, picture or ahead"),
        ("image-dqn", settings(inputs="prepared"), "scout, picture or ahead"),
        ("p1-dqn", settings(frames=2), "dqn.frames is for the games"),
        ("p1-dqn", ["--size", 2000, "--density", 0], "over 1 GB"),
        ("image-dqn", settings(fixed_maps=3000), "Lower dqn.fixed_maps"),
        ("image-dqn", ["--family", "maze", *settings(validation_episodes=3)], "--family monotone"),
    ],
)
def test_trainings_that_cannot_work_are_refused(job, name, words, said):
    assert said in job("--train", name, *words, out="run", status=2).err
    assert not Path("run").exists()


@pytest.mark.slow
def test_reward_alone_teaches_the_way_through_the_fog(job):
    words = settings(steps=12_000, rounds=1, environments=32, warm_up=500, update_every=32, batch=64)
    words += settings(dense=[32], epsilon_halving=1000, learning_rate=0.003, validation_episodes=20)
    job("--train", "p1-dqn", "--size", 8, "--workers", 1, *words, out="model")
    agents = job("--eval", 100, "--size", 8, "--agents", "model", "--max-steps", 30, out="run").summary[
        "agents"
    ]
    assert agents["model"]["solved"] > 0.85
    assert agents["model"]["bumps"] == 0
