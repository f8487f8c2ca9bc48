"""The pilots: what they guarantee whatever is predicted, and what the shipped models gain."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest

from agents.networks.model import load_model
from agents.pilot.agent import Pilot, PilotAgent, Predictor
from agents.pilot.beliefs import FOG, GROUND, WALLS, look
from agents.pilot.frame import SIDE, SPOTS, WIDTH, as_square, new_frames
from agents.pilot.lessons import draw_lessons
from agents.pilot.search import expected_steps
from agents.planners.planner import Planner
from fogwalk import resources
from simulator.grid.episodes import Episode, play
from simulator.grid.state import SOLVED, STUCK, UNKNOWN, Sensor, as_grid, row_col
from simulator.maps.batch import MapBatch, batch_of
from simulator.maps.generate import generate
from simulator.maps.gridmap import GridMap
from simulator.maps.recipe import FAMILIES, VALIDATION, Recipe, Style

STYLE = Style(density=0.3, corridor=1, loops=0.0, room=0, doors=0.6, rock=0.5)
SENSORS = {"p1-pilot": Sensor.SIGHT, "p2-pilot": Sensor.COUNT}


def maps_of(family: str, shape: tuple[int, int], count: int, **options: bool) -> MapBatch:
    return generate(Recipe(family, shape, STYLE, **options), 7, 0, count, VALIDATION)[0]


def constant(chance: float) -> Predictor:
    return lambda views: np.full(views.shape[:3], chance, np.float32)


def nonsense() -> Predictor:
    """Sure of itself, and different every time."""
    rng = np.random.default_rng(0)
    return lambda views: (rng.random(views.shape[:3]) < 0.35).astype(np.float32)


def finished(grid: GridMap, pilot: Pilot, watch: Callable[[Episode], None] | None = None) -> Episode:
    episode = Episode(grid, pilot.sensor)
    pilot.reset(episode.known, episode.slots)
    while episode.running:
        if watch:
            watch(episode)
        episode.step(pilot.act(episode.known, episode.slots)[0])
    return episode


@pytest.fixture(scope="module", params=list(SENSORS))
def shipped(request: pytest.FixtureRequest) -> PilotAgent:
    return PilotAgent(load_model(resources.MODELS / request.param))


@pytest.mark.parametrize("family", FAMILIES)
def test_arrives_on_every_family(shipped: Pilot, family: str) -> None:
    assert (play(maps_of(family, (24, 31), 6, random_ends=True), shipped).outcome == SOLVED).all()


@pytest.mark.parametrize("sensor", SENSORS.values())
@pytest.mark.parametrize("predict", [constant(0), constant(1), constant(np.nan), nonsense()])
@pytest.mark.parametrize("shape", [(12, 12), (9, 150), (90, 70)])
def test_gives_up_only_without_a_route(sensor: Sensor, predict: Predictor, shape: tuple[int, int]) -> None:
    maps = maps_of("random", shape, 8, solvable=False, random_ends=shape == (9, 150))
    pilot = Pilot(sensor, predict)
    outcomes = [finished(maps.grid(index), pilot).world.outcome[0] for index in range(maps.n)]
    assert outcomes == np.where(maps.shortest >= 0, SOLVED, STUCK).tolist()
    assert {SOLVED, STUCK} == set(outcomes)


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (2, 2), (1, 200), (200, 1), (64, 65), (65, 64)])
def test_crosses_tiny_and_odd_maps(shipped: Pilot, shape: tuple[int, int]) -> None:
    grid = GridMap(np.zeros(shape, bool), (shape[0] - 1, 0), (0, shape[1] - 1))
    results = play(batch_of([grid]), shipped)
    assert (results.outcome[0], results.steps[0]) == (SOLVED, shape[0] + shape[1] - 2)


@pytest.mark.parametrize("shape", [(SIDE + 6, 3), (3, SIDE + 6), (3, 3 * SIDE)])
def test_the_frame_keeps_ahead_of_the_agent_up_to_the_edge(shape: tuple[int, int]) -> None:
    pilot = Pilot(Sensor.SIGHT, constant(0.02))

    def check(episode: Episode) -> None:
        known, overlay = episode.known, pilot.explain(episode.known, 0).layers["predicted walls"]
        hidden = np.argwhere(as_grid(known, known.cells[0]) == UNKNOWN)
        near = hidden[np.abs(hidden - row_col(known, known.position[0])).max(axis=1) < SIDE // 4]
        assert overlay[tuple(near.T)].all()

    grid = GridMap(np.zeros(shape, bool), (0, 0), (shape[0] - 1, shape[1] - 1))
    assert finished(grid, pilot, check).outcome == SOLVED


def test_follows_a_route_that_leaves_the_frame_and_comes_back(shipped: Pilot) -> None:
    walls = np.zeros((5, 3 * SIDE), bool)
    walls[2, :-1] = True
    results = play(batch_of([GridMap(walls, (0, 0), (4, 0))]), shipped)
    assert results.outcome[0] == SOLVED
    assert results.steps[0] - results.bumps[0] < 2.2 * walls.shape[1]


@pytest.mark.parametrize("shape", [(30, 30), (70, 90)])
def test_cells_never_sensed_change_no_move(shipped: Pilot, shape: tuple[int, int]) -> None:
    grid = maps_of("rooms", shape, 1).grid(0)
    first = finished(grid, shipped)
    sensed = as_grid(first.known, first.known.cells[0]) != UNKNOWN
    for row, col in np.argwhere(as_grid(first.known, first.known.counts[0]) >= 0):
        sensed[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2] = True
    assert not sensed.all()
    second = finished(GridMap(grid.walls ^ ~sensed, grid.start, grid.goal), shipped)
    assert np.array_equal(first.actions, second.actions)


def test_batch_size_changes_no_move(shipped: Pilot, monkeypatch: pytest.MonkeyPatch) -> None:
    maps = maps_of("rooms", (20, 80), 7, random_ends=True)
    together = play(maps, shipped)
    monkeypatch.setattr(shipped, "max_batch", 2)
    in_pairs = play(maps, shipped)
    assert all(np.array_equal(together.actions(i), in_pairs.actions(i)) for i in range(maps.n))
    assert np.array_equal(together.effort, in_pairs.effort)


@pytest.mark.parametrize(("family", "shape"), [("rooms", (20, 100)), ("maze", (15, 15))])
def test_explains_each_move_without_changing_any(shipped: Pilot, family: str, shape: tuple[int, int]) -> None:
    grid = maps_of(family, shape, 1).grid(0)

    def check(episode: Episode) -> None:
        known, told = episode.known, shipped.explain(episode.known, 0)
        cells, overlay = as_grid(known, known.cells[0]), told.layers["predicted walls"]
        assert overlay.shape == shape and 0 < overlay.max() < 1 and not overlay[cells != UNKNOWN].any()
        assert told.plan is not None
        assert np.array_equal(told.plan[[0, -1]], [row_col(known, known.position[0]), grid.goal])
        assert (np.abs(np.diff(told.plan, axis=0)).sum(axis=1) == 1).all()
        assert not (cells[tuple(told.plan.T)] & 1).any()

    assert np.array_equal(finished(grid, shipped, check).actions, finished(grid, shipped).actions)


def test_has_no_plan_once_walled_in(shipped: Pilot) -> None:
    episode = finished(GridMap(np.array([[0, 0, 1, 0]]), (0, 0), (0, 3)), shipped)
    plan = shipped.explain(episode.known, 0).plan
    assert plan is not None and plan.shape == (0, 2)


def test_takes_over_an_episode_that_another_has_steered(shipped: Pilot) -> None:
    grid = maps_of("random", (20, 120), 1).grid(0)
    episode = Episode(grid, shipped.sensor)
    episode.follow(play(batch_of([grid]), Planner(shipped.sensor)).actions(0)[:90])
    shipped.reset(episode.known, episode.slots)
    while episode.running:
        episode.step(shipped.act(episode.known, episode.slots)[0])
    assert episode.outcome == SOLVED


def test_shipped_pilots_beat_the_diagonal_planner_in_rooms(shipped: Pilot) -> None:
    maps = maps_of("rooms", (50, 50), 80)
    diagonal = play(maps, Planner(shipped.sensor, diagonal=True))
    assert play(maps, shipped).steps.mean() < 0.95 * diagonal.steps.mean()


def test_expected_steps_match_the_geometric_distribution() -> None:
    """In a corridor, a cell free with chance q takes (1 - q) / q failed tries, each costing a detour."""
    wall, corridor = np.ones(SPOTS, np.float32), WIDTH + 1 + np.arange(4)
    wall[corridor] = [0, 0.75, 0.5, 0]
    value = expected_steps(wall, np.ones(SPOTS), 2.0, corridor[0], corridor[-1])
    assert value[corridor] == pytest.approx([0, 1, 2 + 3 * 2, 3 + 3 * 2 + 1 * 2])


def test_a_count_is_shared_among_its_hidden_cells() -> None:
    walls = np.zeros((7, 7), bool)
    walls[2, 2] = walls[4, 3] = True
    episode = Episode(GridMap(walls, (3, 3), (6, 6)), Sensor.COUNT)
    frames = new_frames(1)
    (view,) = look(frames, episode.known, episode.slots)
    shares = np.full((3, 3), 2 / 8)
    shares[1, 1] = 0
    assert view[2:5, 2:5, WALLS] == pytest.approx(shares)
    assert view[..., WALLS].sum() == pytest.approx(2)
    assert (as_square(frames.wall[0])[7:] == 1).all()


@pytest.mark.parametrize("shape", [(2, 2), (40, 90)])
def test_lessons_agree_with_what_was_seen(shape: tuple[int, int]) -> None:
    (lessons,) = draw_lessons([maps_of("random", shape, 40)], Sensor.SIGHT, np.random.default_rng(0))
    assert len(lessons.views) == 40
    assert lessons.walls[lessons.views[..., WALLS] == 1].all()
    assert not lessons.walls[lessons.views[..., GROUND] == 1].any()
    assert np.array_equal(lessons.weights > 0, lessons.views[..., FOG] == 1)


@pytest.mark.slow
def test_training_makes_a_pilot_that_saves_steps_in_rooms(tmp_path: Path) -> None:
    from fogwalk.cli import main

    short = ["train.clone_rounds=3", "train.grids=3500", "train.validation_grids=10"]
    flags = [word for setting in short for word in ("--set", setting)]
    assert main(["--headless", "--train", "p1-pilot", "--workers", "1", "--out", str(tmp_path), *flags]) == 0
    maps = maps_of("rooms", (50, 50), 200)
    diagonal = play(maps, Planner(Sensor.SIGHT, diagonal=True))
    assert play(maps, PilotAgent(load_model(tmp_path))).steps.mean() < 0.97 * diagonal.steps.mean()
