"""Seeded maps. Map i of seed s depends on (s, i) and its stream alone, however the maps are batched."""

from threading import Event

import numpy as np
from numpy.typing import NDArray

from simulator.errors import CancelledError, InputError
from simulator.jit import kernel
from simulator.maps import families
from simulator.maps.batch import MapBatch, scored
from simulator.maps.gridmap import Cell, GridMap
from simulator.maps.recipe import BY_DENSITY, EVALUATION, Recipe
from simulator.maps.rng import below, seed_all
from simulator.maps.search import shortest_lengths

_CELLS_BEFORE_GIVING_UP = 5 * 10**8


def _generators(seed: int, stream: int, first: int, count: int) -> NDArray[np.uint64]:
    rngs = np.empty((count, 1), np.uint64)
    seed_all(rngs, seed, stream, first)
    return rngs


@kernel
def _draw_ends(
    walls: NDArray, layout: NDArray, rngs: NDArray, which: NDArray, ends: NDArray, other: NDArray
) -> None:
    """Put each chosen end on a random free cell apart from the other end, or on the last cell tried."""
    _, rows, cols = walls.shape
    for i in which:
        row = col = 0
        for attempt in range(1000 + rows * cols):
            if attempt < 1000:
                row, col = below(rngs[i], rows), below(rngs[i], cols)
            else:  # nearly all is wall: look at every cell once
                row, col = ((row + 1) % rows, 0) if col + 1 == cols else (row, col + 1)
            if not walls[layout[i], row, col] and (row != other[i, 0] or col != other[i, 1]):
                break
        ends[i, 0], ends[i, 1] = row, col


def _fixed_ends(count: int, start: Cell | None, goal: Cell | None) -> tuple[NDArray, NDArray]:
    starts, goals = (np.full((count, 2), end or -1, np.int64) for end in (start, goal))
    return starts, goals


def right_and_down_suffice(maps: MapBatch) -> NDArray[np.bool_]:
    """(n,) whether a map has a route with no move up or left."""
    return (maps.shortest >= 0) & (maps.shortest == (maps.goals - maps.starts).sum(axis=1))


def _draw(recipe: Recipe, fixed: tuple, maps: MapBatch, rngs: NDArray, which: NDArray) -> None:
    """Fresh walls for these maps, and fresh ends where `fixed` has None."""
    walls, layout, starts, goals, shortest = maps
    ends_first = recipe.family == "monotone"  # clearing an end afterwards would spoil its count of blocks
    if ends_first:
        walls[which] = False
    else:
        family = getattr(families, recipe.family)
        for i in which.tolist():
            family(walls[i], rngs[i], recipe.style)
    for end, ends, other in zip(fixed, (starts, goals), (goals, starts), strict=True):
        if end is None:
            _draw_ends(walls, layout, rngs, which, ends, other)
        walls[which, ends[which, 0], ends[which, 1]] = False
    for i in which.tolist() if ends_first else ():
        families.monotone(walls[i], rngs[i], recipe.style, starts[i], goals[i])
    shortest[which] = shortest_lengths(walls, which, starts[which], goals[which])


def generate(
    recipe: Recipe, seed: int, first: int, count: int, stream: int = EVALUATION, cancel: Event | None = None
) -> tuple[MapBatch, int]:
    """Maps `first` to `first + count`, and how many were drawn to get them."""
    rows, cols = recipe.shape
    corners, monotone = recipe.corner_map(), recipe.family == "monotone"
    start, goal = (recipe.start, recipe.goal) if recipe.random_ends else (corners.start, corners.goal)
    if monotone and start and goal and (goal[0] < start[0] or goal[1] < start[1]):
        raise InputError("A monotone map's goal cannot lie above or left of its start. Choose other ends.")
    walls, layout = np.empty((count, rows, cols), np.bool_), np.arange(count)
    maps = MapBatch(walls, layout, *_fixed_ends(count, start, goal), np.full(count, -1))
    rngs, drawn = _generators(seed, stream, first, count), 0
    tries = min(max(_CELLS_BEFORE_GIVING_UP // (rows * cols), 30), 20_000)
    for pending in (layout[:1], layout[1:]):  # one map first, so that a hopeless recipe fails at once
        for _ in range(tries):
            if not len(pending):
                break
            if cancel and cancel.is_set():
                raise CancelledError
            drawn += len(pending)
            _draw(recipe, (start, goal), maps, rngs, pending)
            solvable = right_and_down_suffice(maps) if monotone else maps.shortest >= 0
            pending = pending[~solvable[pending] & recipe.solvable]
        if len(pending):
            remedy = (
                f" at density {recipe.style.density:g}. Lower --density"
                if recipe.family in BY_DENSITY
                else ". Choose other ends"
            )
            raise InputError(
                f"No solvable {rows}x{cols} {recipe.family} map turned up in {tries:,} tries{remedy},"
                " or keep maps with no route by --set solvable=false."
            )
    return maps, drawn


def draw_pairs(
    grid: GridMap,
    seed: int,
    first: int,
    count: int,
    start: Cell | None,
    goal: Cell | None,
    stream: int = EVALUATION,
) -> MapBatch:
    """Seeded pairs of free cells on one map. A given end stays fixed. Some pairs may have no route."""
    if np.count_nonzero(~grid.walls) == 1:
        start = goal = grid.start
    starts, goals = _fixed_ends(count, start, goal)
    walls, layout, rngs = (
        grid.walls[None].copy(),
        np.zeros(count, np.int64),
        _generators(seed, stream, first, count),
    )
    for fixed, ends, other in ((start, starts, goals), (goal, goals, starts)):
        if fixed is None:
            _draw_ends(walls, layout, rngs, np.arange(count), ends, other)
    return scored(walls, layout, starts, goals)
