"""What the network learns from: frames part of the way through a planner's episodes, and what they hide."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.pilot.beliefs import FOG, look
from agents.pilot.frame import SIDE, WIDTH, new_frames, spot_of
from agents.planners.planner import Planner
from simulator.grid import rules
from simulator.grid.episodes import batch_size, play
from simulator.grid.state import Sensor, new_world, with_room
from simulator.maps.batch import MapBatch, scored

GROUP = 8  # maps that share a disguise and a planner
GROUPS_AT_ONCE = 128  # about 85 MB of lessons
DISGUISED = 0.4
DIAGONAL = 0.7  # the rest are the teacher's, which follows walls and edges as the pilot often does
MAX_CROP = 16
NEAR = 5  # a hidden cell this far from the agent counts half


class Lessons(NamedTuple):
    views: NDArray[np.float32]  # (n, SIDE, SIDE, PLANES)
    walls: NDArray[np.float32]  # (n, SIDE, SIDE) the truth
    weights: NDArray[np.float32]  # (n, SIDE, SIDE) 0 where nothing is hidden, and greatest near the agent


def _disguised(maps: MapBatch, rng: np.random.Generator) -> MapBatch:
    """The maps cropped, reflected and given new ends, so that a lattice need not begin in a corner."""
    top, left = rng.integers(np.minimum(np.array(maps.shape) // 3, MAX_CROP) + 1)
    walls = maps.walls[:, top:, left:][:, :: rng.choice([-1, 1]), :: rng.choice([-1, 1])]
    walls = np.array(walls.swapaxes(1, 2) if rng.random() < 0.5 else walls, order="C")
    ends = []
    for _ in range(2):
        lots = np.where(walls, -1, rng.random(walls.shape, np.float32)).reshape(maps.n, -1)
        rows, cols = np.divmod(lots.argmax(axis=1), walls.shape[2])
        walls[maps.layout, rows, cols] = False  # in case the crop left nothing free
        ends.append(np.stack([rows, cols], axis=-1))
    return scored(walls, maps.layout, *ends)


def _snapshots(maps: MapBatch, planner: Planner, rng: np.random.Generator) -> Lessons:
    """One frame from each episode, more often early, when the least is known."""
    results, slots = play(maps, planner), np.arange(maps.n)
    stops = (results.steps * rng.random(maps.n) ** 1.5).astype(np.int64)
    world = with_room(new_world(maps.n, maps.shape, planner.sensor), stops.max())
    rules.begin(world, slots, maps, slots)
    for slot, stop in enumerate(stops):
        rules.follow(world, slot, results.actions(slot)[:stop], np.empty(stop, np.int64))
    frames, lines = new_frames(maps.n), np.arange(1, SIDE + 1)
    views = look(frames, world.known, slots)
    walls, weights = np.zeros((2, maps.n, SIDE, SIDE), np.float32)
    for slot, (top, left) in enumerate(frames.corner):
        truth = maps.walls[slot, top : top + SIDE, left : left + SIDE]
        walls[slot, : truth.shape[0], : truth.shape[1]] = truth
        row, col = divmod(spot_of(frames, world.known, slot, world.known.position[slot]), WIDTH)
        weights[slot] = 1 / (1 + ((lines[:, None] - row) ** 2 + (lines - col) ** 2) / NEAR**2)
    return Lessons(views, walls, weights * views[..., FOG])


def draw_lessons(batches: Sequence[MapBatch], sensor: Sensor, rng: np.random.Generator) -> Iterator[Lessons]:
    """One lesson from each map, shuffled, a bounded number at a time."""
    groups = [
        (maps, chosen)
        for maps in batches
        for chosen in np.array_split(rng.permutation(maps.n), -(-maps.n // batch_size(maps.shape, GROUP)))
    ]
    for some in np.array_split(rng.permutation(len(groups)), -(-len(groups) // GROUPS_AT_ONCE)):
        parts = []
        for maps, chosen in (groups[index] for index in some):
            walls, layout = maps.walls[maps.layout[chosen]], np.arange(len(chosen))
            group = MapBatch(walls, layout, maps.starts[chosen], maps.goals[chosen], maps.shortest[chosen])
            if rng.random() < DISGUISED:
                group = _disguised(group, rng)
            parts.append(_snapshots(group, Planner(sensor, bool(rng.random() < DIAGONAL)), rng))
        order = rng.permutation(sum(len(part.views) for part in parts))
        yield Lessons(*(np.concatenate(arrays)[order] for arrays in zip(*parts, strict=True)))
