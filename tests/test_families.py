from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import scipy_shortest
from scipy import ndimage

import fogwalk
from fogwalk.config import load_config
from simulator.errors import InputError
from simulator.maps.generate import draw_pairs, generate
from simulator.maps.recipe import EVALUATION, FAMILIES, TRAINING, VALIDATION


def recipe(**settings):
    return load_config(overrides=[("test", settings)]).recipe()


@given(
    st.sampled_from(FAMILIES), st.integers(1, 24), st.integers(2, 24), st.sampled_from(["corners", "random"])
)
def test_maps_have_routes_and_depend_on_seed_and_index_alone(family, rows, cols, ends):
    wanted = recipe(family=family, size=(rows + 1, cols), ends=ends, density=0.2, style={"rock": 0.4})
    maps, _ = generate(wanted, 5, 0, 4)
    assert generate(wanted, 5, 3, 1)[0].grid(0) == maps.grid(3)
    assert [scipy_shortest(maps.grid(index)) for index in range(4)] == maps.shortest.tolist()
    assert maps.shortest.min() > 0


@pytest.mark.parametrize("family", FAMILIES)
def test_one_cell(family):
    assert (
        fogwalk.run("p1-teacher", fogwalk.generate_map(family=family, size=1, ends="random")).outcome
        == "solved"
    )


def test_seeds_and_streams_share_no_map():
    batches = [
        generate(recipe(), seed, 0, 50, stream)[0]
        for seed in range(3)
        for stream in (EVALUATION, TRAINING, VALIDATION)
    ]
    assert len({walls.tobytes() for maps in batches for walls in maps.walls}) == 450


@pytest.mark.parametrize(
    ("density", "share"), [(0.1, 0.97), (0.2, 0.84), (0.3, 0.51), (0.35, 0.24), (0.4, 0.02)]
)
def test_solvability_matches_the_published_figures(density, share):
    maps, _ = generate(recipe(size=101, density=density, solvable=False), 1, 0, 3000)
    assert maps.walls.mean() == pytest.approx(density, abs=0.001)
    assert (maps.shortest >= 0).mean() == pytest.approx(share, abs=0.03)


def test_a_maze_is_a_tree_until_loops_are_asked_for():
    def loops(**style):
        free = ~fogwalk.generate_map(family="maze", size=21, style=style).walls
        assert ndimage.label(free)[1] == 1
        return (free[1:] & free[:-1]).sum() + (free[:, 1:] & free[:, :-1]).sum() - free.sum() + 1

    assert loops() == 0
    assert loops(loops=0.3) > 10
    wide = ~fogwalk.generate_map(family="maze", size=23, style={"corridor": 3}).walls
    assert np.array_equal(ndimage.binary_opening(wide, np.ones((3, 3))), wide)


def test_pairs_lie_on_distinct_free_cells_and_keep_a_given_end():
    grid = fogwalk.generate_map(size=8)
    maps = draw_pairs(grid, 0, 0, 300, None, grid.goal)
    assert {maps.grid(index).goal for index in range(300)} == {grid.goal}
    assert len({maps.grid(index).start for index in range(300)} - {grid.goal}) == (~grid.walls).sum() - 1
    assert (maps.shortest != 0).all()


def some_staircase_is_free(walls, start, goal):
    """Try every order of the moves down and right."""
    rise, run = goal[0] - start[0], goal[1] - start[1]
    for downs in combinations(range(rise + run), rise) if min(rise, run) >= 0 else ():
        rows = np.cumsum([move in downs for move in range(rise + run)])
        if not walls[start[0] + rows, start[1] + np.arange(1, rise + run + 1) - rows].any():
            return True
    return False


def test_monotone_maps_are_the_published_games():
    maps, _ = generate(recipe(family="monotone"), 0, 0, 200)
    assert maps.shape == (25, 25)
    assert set(maps.walls.sum(axis=(1, 2))) == {75}
    assert not maps.starts.any() and (maps.goals == 24).all() and (maps.shortest == 48).all()


@pytest.mark.parametrize("ends", ["corners", "random-start", "random"])
def test_monotone_maps_have_an_exact_count_of_blocks_and_a_staircase(ends):
    maps, _ = generate(recipe(family="monotone", size=(5, 7), density=0.33, ends=ends), 0, 0, 300)
    for grid in map(maps.grid, range(300)):
        assert grid.walls.sum() == 12
        assert some_staircase_is_free(grid.walls, grid.start, grid.goal)
    assert (len(np.unique(maps.starts, axis=0)) > 20) == (ends != "corners")


def test_every_monotone_map_is_as_likely_as_any_other():
    layouts = (np.isin(np.arange(12), blocks).reshape(3, 4) for blocks in combinations(range(1, 11), 3))
    wanted = {walls.tobytes() for walls in layouts if some_staircase_is_free(walls, (0, 0), (2, 3))}
    maps, _ = generate(recipe(family="monotone", size=(3, 4), density=0.25), 0, 0, 200 * len(wanted))
    counts = Counter(walls.tobytes() for walls in maps.walls)
    assert set(counts) == wanted
    assert 140 < min(counts.values()) < max(counts.values()) < 260


def test_hopeless_monotone_maps_are_refused():
    with pytest.raises(InputError, match="Lower --density"):
        fogwalk.generate_map(family="monotone", size=4, density=0.9)
    with pytest.raises(InputError, match="above or left"):
        fogwalk.generate_map(family="monotone", start=(3, 3), goal=(9, 2))
