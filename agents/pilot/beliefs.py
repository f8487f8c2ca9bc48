"""The chance of a wall at each spot: what the network is shown, and how its answer is held to the facts."""

import numpy as np
from numpy.typing import NDArray

from agents.pilot.frame import SIDE, SPOTS, WIDTH, Frames, cut_out
from simulator.grid.inference import around
from simulator.grid.state import BLOCKED, FREE, UNKNOWN, Knowledge, Slots
from simulator.jit import helper, kernel, wide

VIEW = "view"  # the network's input
PLANES = 3
GROUND, WALLS, FOG = range(PLANES)
DOUBT = 0.01  # no hidden cell is taken as surely free or surely blocked, so no route is ever ruled out
SWEEPS = 4


@helper
def _fit_count(frames: Frames, slot: int, spot: int) -> None:
    """Scale the odds of the hidden cells round a count, to bring the walls expected there nearer to it."""
    cells, wall = frames.cells[slot], frames.wall[slot]
    missing, hidden, expected = wide(frames.counts[slot, spot]), 0, 0.0
    for other in around(spot, WIDTH):
        missing -= cells[other] == BLOCKED
        if cells[other] == UNKNOWN:
            hidden += 1
            expected += wall[other]
    if 0 < missing < hidden:
        scale = missing / expected * (hidden - expected) / (hidden - missing)
        for other in around(spot, WIDTH):
            if cells[other] == UNKNOWN:
                odds = scale * wall[other] / (1 - wall[other])
                wall[other] = min(max(odds / (1 + odds), DOUBT), 1 - DOUBT)


@helper
def fit_counts(frames: Frames, slot: int, centre: int, reach: int) -> None:
    """Iterative proportional fitting to the counts within `reach` rows and columns of a spot.

    It leaves alone chances that fit already, so a count that the network has used is not used twice.
    """
    row, col = centre // WIDTH, centre % WIDTH
    for _ in range(SWEEPS):
        for line in range(max(row - reach, 1), min(row + reach, SIDE) + 1):
            for spot in range(line * WIDTH + max(col - reach, 1), line * WIDTH + min(col + reach, SIDE) + 1):
                if frames.counts[slot, spot] >= 0:
                    _fit_count(frames, slot, spot)


@helper
def believe(frames: Frames, slot: int, predicted: NDArray[np.float32]) -> None:
    """Take the (SIDE, SIDE) prediction for the hidden cells alone, and fit it to the counts."""
    for row in range(SIDE):
        for col in range(SIDE):
            spot = (row + 1) * WIDTH + col + 1
            if frames.cells[slot, spot] != UNKNOWN:
                frames.wall[slot, spot] = frames.cells[slot, spot] != FREE
            elif predicted[row, col] > DOUBT:
                frames.wall[slot, spot] = min(predicted[row, col], 1 - DOUBT)
            else:  # NaN too
                frames.wall[slot, spot] = DOUBT
    fit_counts(frames, slot, wide(0), wide(SIDE))


@helper
def survey(frames: Frames, slot: int) -> tuple[float, float]:
    """Over the hidden cells: the mean chance of a wall, and how vague the chances are.

    Vagueness is 1 where all cells have the same chance, and falls fast as walls are told from ground.
    """
    walls, variance, hidden = 0.0, 0.0, 0
    for spot in range(SPOTS):
        if frames.cells[slot, spot] == UNKNOWN:
            chance = frames.wall[slot, spot]
            walls, variance, hidden = walls + chance, variance + chance * (1 - chance), hidden + 1
    if not hidden:
        return 0.0, 0.0
    density = walls / hidden
    return density, min(variance / hidden / (density * (1 - density)), 1.0) ** 4


@helper
def _draw_view(frames: Frames, slot: int, even: NDArray[np.float32], view: NDArray[np.float32]) -> None:
    """A hidden cell beside a count is shown as the chance that the counts alone give it."""
    cells, wall = frames.cells[slot], frames.wall[slot]
    believe(frames, slot, even)
    for row in range(SIDE):
        for col in range(SIDE):
            state = cells[(row + 1) * WIDTH + col + 1]
            view[row, col, GROUND], view[row, col, WALLS] = state == FREE, state == BLOCKED
            view[row, col, FOG] = state == UNKNOWN
    for spot in range(SPOTS):
        if frames.counts[slot, spot] >= 0:
            for other in around(spot, WIDTH):
                if cells[other] == UNKNOWN:
                    planes = view[other // WIDTH - 1, other % WIDTH - 1]
                    planes[GROUND], planes[WALLS] = 1 - wall[other], wall[other]


@kernel
def _draw_views(frames: Frames, known: Knowledge, slots: Slots, even: NDArray, views: NDArray) -> None:
    for i in range(len(slots)):
        cut_out(frames, known, slots[i])
        _draw_view(frames, slots[i], even, views[i])


def look(frames: Frames, known: Knowledge, slots: Slots) -> NDArray[np.float32]:
    """Move these frames to their agents. Return the network's (n, SIDE, SIDE, PLANES) input."""
    views = np.empty((len(slots), SIDE, SIDE, PLANES), np.float32)
    _draw_views(frames, known, slots, np.full((SIDE, SIDE), 0.5, np.float32), views)
    return views
