"""Independent answers, in plain Python and SciPy, and random maps to ask about."""

from collections import deque
from pathlib import Path

import numpy as np
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path

from simulator.grid.episodes import Episode
from simulator.grid.state import as_grid, row_col
from simulator.maps.gridmap import GridMap

ROOT = Path(__file__).resolve().parent.parent
STEPS = [(0, -1), (-1, 0), (0, 1), (1, 0)]
TEACHER_ORDER = [3, 2, 1, 0]


def grid_of(rows, start=(0, 0), goal=None):
    walls = np.array([[cell == "1" for cell in row] for row in rows])
    return GridMap(walls, start, goal or (walls.shape[0] - 1, walls.shape[1] - 1))


@st.composite
def grids(draw, most=14):
    """Any rectangle and any ends; many have no route."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = rng.integers(1, most + 1, 2)
    walls = rng.random(shape) < rng.choice([0.1, 0.25, 0.35, 0.45])
    start, goal = (tuple(rng.integers(shape)) for _ in range(2))
    walls[start] = walls[goal] = False
    return GridMap(walls, start, goal)


def near(cell, shape, steps=STEPS):
    cells = [(cell[0] + down, cell[1] + right) for down, right in steps]
    return [(row, col) for row, col in cells if 0 <= row < shape[0] and 0 <= col < shape[1]]


def eight(cell, shape):
    return near(cell, shape, [(d, r) for d in (-1, 0, 1) for r in (-1, 0, 1) if d or r])


def distances(blocked, source):
    found, queue = {source: 0}, deque([source])
    while queue:
        cell = queue.popleft()
        for other in near(cell, blocked.shape):
            if not blocked[other] and other not in found:
                found[other] = found[cell] + 1
                queue.append(other)
    return found


def scipy_shortest(grid):
    index, free = np.arange(grid.walls.size).reshape(grid.shape), ~grid.walls
    across, down = free[:, :-1] & free[:, 1:], free[:-1] & free[1:]
    ends = [
        np.concatenate(pair)
        for pair in ((index[:, :-1][across], index[:-1][down]), (index[:, 1:][across], index[1:][down]))
    ]
    graph = coo_array(
        (np.ones(len(ends[0])), np.array(ends, np.int32)), shape=(index.size, index.size)
    ).tocsr()
    length = shortest_path(graph, directed=False, indices=index[grid.start])[index[grid.goal]]
    return int(length) if np.isfinite(length) else None


def cells_of(episode):
    return as_grid(episode.known, episode.known.cells[0])


def position_of(episode):
    return tuple(row_col(episode.known, episode.known.position)[0].tolist())


def shortest_moves(episode, goal):
    """The moves that begin a shortest path with unknown cells taken as free, in the teacher's order."""
    here, field = position_of(episode), distances(cells_of(episode) == 1, goal)
    onward = {way: (here[0] + STEPS[way][0], here[1] + STEPS[way][1]) for way in TEACHER_ORDER}
    return {way: cell for way, cell in onward.items() if here in field and field.get(cell) == field[here] - 1}


def walk(grid, agent, limit=10_000):
    """Yield the episode and the agent's action before each step."""
    episode = Episode(grid, agent.sensor, limit)
    agent.reset(episode.known, episode.slots)
    while episode.running:
        action = int(agent.act(episode.known, episode.slots)[0])
        yield episode, action
        episode.step(action)
