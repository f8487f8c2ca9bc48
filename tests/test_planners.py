import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import cells_of, distances, eight, grid_of, grids, scipy_shortest, shortest_moves, walk

import fogwalk
from agents.planners.planner import Planner, TextbookPlanner
from agents.settings import SearchSettings
from simulator.grid.episodes import Episode, play
from simulator.grid.state import GIVE_UP, Sensor
from simulator.maps.batch import batch_of

# The two examples in the report of advil64/imitation-game: the grid, the cells visited, the moves.
WORKED = {
    "p1-teacher": (
        "0100101001 0000000001 1010010010 0010001110 0000010001 0100101100 1010000000 0000001101 1100001101 0000110000",
        "1000000000 1100000000 0100000000 0100000000 0110000000 0011000000 0001011110 0001010010 0001110010 0001000011",
        24,
    ),
    "p2-teacher": (
        "0011010001 0010001000 1001100000 0100101010 1000001010 0010001101 0000000001 1000001000 0110100100 0001101000",
        "1000000000 1100000000 0110000000 0010000000 0011000000 0001000000 0001011100 0001110110 0001011010 0000010011",
        28,
    ),
}
PLAIN = [Sensor.BLIND, Sensor.SIGHT, Sensor.COUNT, Sensor.FULL]


@pytest.mark.parametrize("name", WORKED)
def test_worked_examples(name):
    rows, visited, moves = WORKED[name]
    run = fogwalk.run(name, grid_of(rows.split()))
    assert {tuple(cell) for cell in run.path.tolist()} == {
        (row, col) for row, line in enumerate(visited.split()) for col, mark in enumerate(line) if mark == "1"
    }
    assert run.moves == moves


def defined_move(episode, goal, diagonal):
    moves = shortest_moves(episode, goal)
    return min(moves, key=lambda way: math.dist(moves[way], goal) if diagonal else 0, default=GIVE_UP)


@given(grids(18), st.sampled_from(PLAIN), st.booleans())
def test_each_move_is_the_defined_one(grid, sensor, diagonal):
    taken = []
    for episode, action in walk(grid, Planner(sensor, diagonal)):
        assert action == defined_move(episode, grid.goal, diagonal)
        taken += [action] * (action != GIVE_UP)
    assert play(batch_of([grid]), Planner(sensor, diagonal)).actions(0).tolist() == taken


@pytest.mark.parametrize("family", ["maze", "rooms", "traps"])
def test_the_defined_move_in_deep_dead_ends(family):
    grid = fogwalk.generate_map(family=family, size=25, ends="random", seed=4)
    steps = [
        action == defined_move(episode, grid.goal, False)
        for episode, action in walk(grid, Planner(Sensor.SIGHT))
    ]
    assert steps
    assert all(steps)


@given(grids(), st.lists(st.integers(0, 3), min_size=20, max_size=60), st.booleans())
def test_a_teacher_labels_states_that_another_agent_reached(grid, moves, diagonal):
    episode, teacher = Episode(grid, Sensor.COUNT), Planner(Sensor.COUNT, diagonal)
    teacher.reset(episode.known, episode.slots)
    for move in moves:
        assert teacher.act(episode.known, episode.slots)[0] == defined_move(episode, grid.goal, diagonal)
        episode.step(move)


@given(grids(25))
def test_the_oracle_and_the_scorer_agree_with_scipy(grid):
    run, shortest = fogwalk.run("oracle", grid), scipy_shortest(grid)
    assert run.shortest == shortest
    assert (run.outcome, run.moves, run.bumps) == (
        ("unreachable", 0, 0) if shortest is None else ("solved", shortest, 0)
    )


@given(
    grids(),
    st.sampled_from(
        ["blind-teacher", "p1-teacher", "p2-diagonal", "p2-solver", "p1-cnn", "p2-nn", "p2-scout"]
    ),
)
def test_cells_never_sensed_change_no_move(grid, name):
    run = fogwalk.run(name, grid, max_steps=60)
    sensed = np.zeros(grid.shape, bool)
    for cell in map(tuple, run.path.tolist()):
        for other in (cell, grid.goal, *eight(cell, grid.shape)):
            sensed[other] = True
    flipped = fogwalk.GridMap(grid.walls ^ ~sensed, grid.start, grid.goal)
    assert fogwalk.run(name, flipped, max_steps=60).actions.tolist() == run.actions.tolist()


@given(grids(18))
def test_the_solver_takes_a_shortest_move_and_a_proved_one_if_it_can(grid):
    for episode, action in walk(grid, Planner(Sensor.JOINT)):
        moves = shortest_moves(episode, grid.goal)
        assert action == min(moves, key=lambda way: cells_of(episode)[moves[way]], default=GIVE_UP)


def test_published_averages():
    names = ["p1-teacher", "p2-teacher", "p1-diagonal", "p2-diagonal", "p2-solver"]
    agents = fogwalk.evaluate(names, 1500, seed=11).agents
    assert [agents[name]["solved"] for name in names] == [1] * 5
    assert [agents[name]["moves"] for name in names[:4]] == pytest.approx([182, 182, 158, 158], abs=3)
    assert agents["p2-teacher"]["bumps"] == pytest.approx(49, abs=1.5)
    assert agents["p2-solver"]["bumps"] < 0.9 * agents["p2-teacher"]["bumps"]


searches = st.builds(
    SearchSettings,
    heuristic=st.sampled_from(["manhattan", "euclidean", "chebyshev"]),
    weight=st.sampled_from([0, 1, 1, 3]),
    ties=st.sampled_from(["settled", "deep", "shallow"]),
    count_expansions=st.just(True),
)


@given(grids(), searches)
def test_textbook_search_arrives_and_unweighted_is_exact(grid, search):
    for episode, action in walk(grid, TextbookPlanner(Sensor.SIGHT, False, search)):
        if search.exact:
            assert action == defined_move(episode, grid.goal, False)
        elif search.weight <= 1:
            assert action in (shortest_moves(episode, grid.goal) or [GIVE_UP])
    results = play(batch_of([grid]), TextbookPlanner(Sensor.SIGHT, False, search))
    assert (results.outcome[0] == 1) == (scipy_shortest(grid) is not None)


def test_expansions_on_open_ground():
    def expanded(**planner):
        agents = fogwalk.evaluate("p1-teacher", [grid_of(["0" * 6] * 6)], planner=planner).agents
        return agents["p1-teacher"]["expanded"]

    assert expanded(count_expansions=True) == 11  # just the path
    assert expanded(ties="shallow") == expanded(weight=0) == 36


@given(grids())
def test_the_shortest_known_route(grid):
    results = play(batch_of([grid]), Planner(Sensor.SIGHT), measure_known=True)
    episode = Episode(grid, Sensor.SIGHT)
    episode.follow(results.actions(0))
    assert results.known_shortest[0] == distances(cells_of(episode) != 0, grid.start).get(grid.goal, -1)
