import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import STEPS, cells_of, eight, grid_of, grids, near, position_of

from agents.planners.planner import Planner
from simulator.errors import InputError
from simulator.grid.episodes import Episode, play
from simulator.grid.packing import pack_maps, pack_results, unpack_maps, unpack_results
from simulator.grid.state import SOLVED, STEP_LIMIT, Sensor, as_grid, default_limit, proving_cells, row_col
from simulator.maps.batch import batch_of
from simulator.maps.gridmap import GridMap

actions = st.lists(st.integers(0, 3), min_size=30, max_size=120)


def wander(grid, sensor, moves):
    episode = Episode(grid, sensor)
    episode.follow(np.array(moves, np.uint8))
    return episode


@given(grids(), st.sampled_from(Sensor), actions)
def test_steps_follow_the_rules_and_knowledge_is_true(grid, sensor, moves):
    episode, here, bumps, visits = Episode(grid, sensor), grid.start, 0, np.zeros(grid.shape, int)
    visits[here] = 1
    for action in moves:
        if here == grid.goal:
            break
        target = (here[0] + STEPS[action][0], here[1] + STEPS[action][1])
        if target in near(here, grid.shape) and not grid.walls[target]:
            here = target
            visits[here] += 1
        else:
            bumps += 1
        episode.step(action)
        assert (position_of(episode), episode.known.bumps[0]) == (here, bumps)
    known = cells_of(episode) != 2
    assert np.array_equal(cells_of(episode)[known], grid.walls[known])
    assert np.array_equal(as_grid(episode.known, episode.known.visits[0]), visits)
    assert (episode.world.outcome[0] == SOLVED) == (here == grid.goal)


@given(grids(), st.sampled_from([Sensor.BLIND, Sensor.SIGHT, Sensor.COUNT]), actions)
def test_each_sensor_knows_exactly_what_the_published_rules_give(grid, sensor, moves):
    episode = Episode(grid, sensor)
    stood = [tuple(cell) for cell in episode.follow(np.array(moves, np.uint8)).tolist()]
    known = {grid.goal, *stood}
    for cell, action in zip(stood, episode.actions, strict=False):
        known |= set(near(cell, grid.shape, [STEPS[action]]))
    for cell in stood if sensor == Sensor.SIGHT else ():
        known |= set(near(cell, grid.shape))
    for _ in range(grid.walls.size if sensor == Sensor.COUNT else 0):
        before = len(known)
        for cell in set(stood):
            hidden = [other for other in eight(cell, grid.shape) if other not in known]
            if len({bool(grid.walls[other]) for other in hidden}) == 1:
                known |= set(hidden)
        if len(known) == before:
            break
    assert {tuple(cell) for cell in np.argwhere(cells_of(episode) != 2).tolist()} == known


@given(grids(8), actions)
def test_every_inference_follows_from_the_counts_in_its_proof(grid, moves):
    known = wander(grid, Sensor.JOINT, moves).known
    log = [tuple(cell) for cell in row_col(known, known.learned[0, : known.n_learned[0]]).tolist()]
    for entry, cell in enumerate(log):
        if known.learned_by[0, entry] <= 0:
            continue
        counts = [tuple(count) for count in proving_cells(known, int(known.learned_by[0, entry])).tolist()]
        hidden = sorted({other for count in counts for other in eight(count, grid.shape)} - set(log[:entry]))
        groups = [[hidden.index(c) for c in eight(count, grid.shape) if c in hidden] for count in counts]
        truth = np.array([grid.walls[other] for other in hidden])
        guesses = np.array(list(itertools.product([0, 1], repeat=len(hidden))), np.int8)
        fits = np.all([guesses[:, group].sum(axis=1) == truth[group].sum() for group in groups], axis=0)
        assert set(guesses[fits, hidden.index(cell)]) == {grid.walls[cell]}


def test_joint_inference_finds_what_single_counts_cannot():
    # Along the top edge the counts 1, 1 leave the third cell below no block to hold.
    grid = grid_of(["0000", "1000", "0000"])
    assert cells_of(wander(grid, Sensor.COUNT, [2]))[1, 2] == 2
    assert cells_of(wander(grid, Sensor.JOINT, [2]))[1, 2] == 0


def test_the_limit_ends_an_episode_but_arrival_on_the_last_step_counts():
    late, just = Episode(grid_of(["000"]), Sensor.BLIND, 2), Episode(grid_of(["000"]), Sensor.BLIND, 2)
    late.follow(np.array([1, 2, 2], np.uint8))
    just.follow(np.array([2, 2], np.uint8))
    assert (late.outcome, len(late.actions), just.outcome) == (STEP_LIMIT, 2, SOLVED)
    assert (default_limit((10, 10)), default_limit((100, 100))) == (2000, 8000)


def test_a_map_over_the_size_limit_is_refused():
    with pytest.raises(InputError, match="4096"):
        GridMap(np.zeros((1, 4097), bool), (0, 0), (0, 1))


def test_the_longest_side_and_a_long_trail():
    results = play(batch_of([GridMap(np.zeros((2, 4096), bool), (0, 0), (1, 4095))]), Planner(Sensor.COUNT))
    assert results.actions(0).tolist() == [3] + [2] * 4095


@given(grids())
def test_packing_keeps_maps_and_episodes(grid):
    maps = batch_of([grid, GridMap(grid.walls, grid.goal, grid.start)])
    results = play(maps, Planner(Sensor.BLIND))
    again = unpack_results(pack_results(results), 2)
    assert unpack_maps(pack_maps(maps)).grid(0) == grid
    assert [again.actions(i).tolist() for i in range(2)] == [results.actions(i).tolist() for i in range(2)]
