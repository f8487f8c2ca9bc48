import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import scipy_shortest
from scipy import ndimage

import fogwalk
from fogwalk.config import load_config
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
