"""When the pilot plans, where to, and which move it takes.

Why it always arrives: the field changes only when something is learned or its target is reached, and every
move descends it. A target lies on a shortest path with hidden cells taken as free, so each one reached is
nearer the goal by that measure. And at the deadline the exact planner, being complete, takes over for good.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.pilot.beliefs import believe, fit_counts, survey
from agents.pilot.frame import (
    OUTSIDE,
    SPOTS,
    WIDTH,
    Frames,
    cell_of,
    new_frames,
    off_centre,
    spot_of,
    squared_distance,
    tread,
)
from agents.pilot.search import UNREACHED, expected_steps
from agents.planners.descent import Plans, action_between, decide, new_plans
from simulator.grid.state import GIVE_UP, Knowledge, Slots
from simulator.jit import allocating_kernel, helper, kernel, wide


class Temper(NamedTuple):
    """How the pilot weighs risk and effort. Prices are in steps."""

    detour: float = 2.5  # the price where every lower neighbour proves blocked
    retread: float = 0.15  # added on a trodden cell, or the fog's risks would send the pilot back too soon
    horizon: float = 1.5  # at this distance a vague prediction is levelled halfway to its mean
    pull: float = 0.5  # under a vague prediction, a move's price for each cell of beeline to the target
    slack: float = 1.0  # search again once the best move is this much worse than the field expected
    surprise: float = 4.0  # predict again once the fourth powers of the prediction's errors add up to this
    growth: float = 1.5  # or once the known cells have multiplied by this
    crowded: float = 0.39  # predicted density of walls x sharpness, above which the exact planner steers
    patience: float = 3.0  # steps for each cell of the way, after which it steers for good


class Helm(NamedTuple):
    temper: Temper
    frames: Frames
    exact: Plans  # with hidden cells taken as free: proves that no route exists, and leads beyond the frame
    value: NDArray[np.float32]  # (B, SPOTS) expected steps to the target
    surprise: NDArray[np.float64]  # (B,) since the last prediction
    density: NDArray[np.float64]  # (B,) of walls in the fog, as last predicted
    vagueness: NDArray[np.float64]  # (B,) of that prediction
    deadline: NDArray[np.int64]  # (B,) the step at which the exact planner takes over for good
    target: NDArray[np.int64]  # (B,) a spot; OUTSIDE while the field is still to be searched
    seen: NDArray[np.int64]  # (B,) the step last taken in; -1 before the first
    read: NDArray[np.int64]  # (B,) entries of the knowledge log already taken in
    predicted: NDArray[np.int64]  # (B,) entries that the log had at the last prediction
    planned: NDArray[np.int64]  # (B,) entries that the log had at the last search
    searches: NDArray[np.int64]  # (B,)


def new_helm(known: Knowledge, temper: Temper) -> Helm:
    slots = len(known.cells)
    value, exact = np.zeros((slots, SPOTS), np.float32), new_plans(known, True)
    return Helm(
        temper, new_frames(slots), exact, value, *np.zeros((3, slots)), *np.zeros((7, slots), np.int64)
    )


@helper
def _way_down(helm: Helm, slot: int, spot: int) -> tuple[int, float]:
    """The neighbour of lower value to try first, and its value with the bumps it risks; OUTSIDE if none."""
    value, wall, target = helm.value[slot], helm.frames.wall[slot], helm.target[slot]
    pull = helm.temper.pull * helm.vagueness[slot]
    best, best_steps, best_rank = wide(OUTSIDE), np.inf, np.inf
    for other in (spot + WIDTH, spot + 1, spot - WIDTH, spot - 1):
        if wall[other] < 1 and value[other] < value[spot]:
            steps = value[other] + wall[other] / (1 - wall[other])
            rank = steps + pull * np.sqrt(squared_distance(other, target))
            if rank < best_rank:
                best, best_steps, best_rank = other, steps, rank
    return best, best_steps


@helper
def _take_in(helm: Helm, known: Knowledge, slot: int, here: int) -> None:
    """Bring the frame up to date with what was sensed, and add up how wrong the prediction was."""
    frames = helm.frames
    for entry in range(helm.read[slot], known.n_learned[slot]):
        cell = wide(known.learned[slot, entry])
        spot, state = spot_of(frames, known, slot, cell), known.cells[slot, cell]
        if spot != OUTSIDE:
            helm.surprise[slot] += (state - frames.wall[slot, spot]) ** 4
            frames.cells[slot, spot] = frames.wall[slot, spot] = state
    helm.read[slot] = known.n_learned[slot]
    tread(frames, known, slot, here)
    fit_counts(frames, slot, here, wide(2))


@helper
def _review(helm: Helm, known: Knowledge, slot: int) -> bool:
    """Take in a step, and drop the field if it no longer holds. Return whether to predict again."""
    here = spot_of(helm.frames, known, slot, known.position[slot])
    if helm.seen[slot] < 0 or here == OUTSIDE or here == helm.target[slot]:
        return True
    _take_in(helm, known, slot, here)
    onward, steps = _way_down(helm, slot, here)
    learned = known.n_learned[slot] > helm.planned[slot]
    if onward == OUTSIDE or (learned and 1 + steps > helm.value[slot, here] + helm.temper.slack):
        helm.target[slot] = OUTSIDE
    outgrown = known.n_learned[slot] > helm.temper.growth * max(helm.predicted[slot], 8)
    surprised = helm.surprise[slot] > helm.temper.surprise
    strayed = off_centre(helm.frames, known, slot, here)
    return (learned or onward == OUTSIDE) and (outgrown or surprised or strayed)


@kernel
def review_all(helm: Helm, known: Knowledge, slots: Slots, stale: NDArray[np.bool_]) -> None:
    """Mark the slots that need a new prediction. A step is reviewed once, so explaining changes no move."""
    for i, slot in enumerate(slots):
        stale[i] = helm.seen[slot] != known.steps[slot] and _review(helm, known, slot)
        helm.seen[slot] = known.steps[slot]


@kernel
def believe_all(helm: Helm, known: Knowledge, slots: Slots, predicted: NDArray[np.float32]) -> None:
    """Take the network's answer for frames that were just cut out."""
    for i, slot in enumerate(slots):
        believe(helm.frames, slot, predicted[i])
        helm.density[slot], helm.vagueness[slot] = survey(helm.frames, slot)
        helm.read[slot] = helm.predicted[slot] = helm.planned[slot] = known.n_learned[slot]
        helm.surprise[slot], helm.target[slot] = 0, OUTSIDE


@helper
def _moves_beyond(helm: Helm, known: Knowledge, slot: int) -> int:
    """The moves that the exact plan has left where it first leaves the frame; 0 if it never does."""
    path, left = helm.exact.path[slot], wide(helm.exact.bound[slot, known.position[slot]])
    while left and spot_of(helm.frames, known, slot, wide(path[left - 1])) != OUTSIDE:
        left -= 1
    return left


@allocating_kernel
def _levelled(helm: Helm, slot: int, here: int) -> NDArray[np.float32]:
    """The chances to plan on. Far off, a vague prediction's faint lanes would add up to false short cuts."""
    wall = helm.frames.wall[slot].copy()
    for spot in range(SPOTS):
        if 0 < wall[spot] < 1:
            squared = squared_distance(spot, here)
            share = helm.vagueness[slot] * squared / (squared + helm.temper.horizon**2)
            wall[spot] += share * (helm.density[slot] - wall[spot])
    return wall


@allocating_kernel
def _fill_field(helm: Helm, slot: int, here: int) -> None:
    wall, price = _levelled(helm, slot, here), 1 + helm.temper.retread * helm.frames.trodden[slot]
    for spot, value in enumerate(expected_steps(wall, price, helm.temper.detour, helm.target[slot], here)):
        helm.value[slot, spot] = value


@allocating_kernel
def _search(helm: Helm, known: Knowledge, slot: int, here: int) -> None:
    """Choose the target and fill the field. Where no route exists, leave no way down."""
    if decide(helm.exact, known, slot) == GIVE_UP:
        helm.value[slot].fill(UNREACHED)
        helm.target[slot] = here
    else:
        last = wide(helm.exact.path[slot, _moves_beyond(helm, known, slot)])
        helm.target[slot] = spot_of(helm.frames, known, slot, last)
        _fill_field(helm, slot, here)
    helm.planned[slot] = known.n_learned[slot]
    helm.searches[slot] += 1


@helper
def _defers(helm: Helm, known: Knowledge, slot: int) -> bool:
    """Whether the exact planner steers.

    Independent cells as dense as a maze's would let nobody through, so there the search's model is wrong.
    """
    crowded = helm.density[slot] * (1 - helm.vagueness[slot]) > helm.temper.crowded
    return crowded or known.steps[slot] >= helm.deadline[slot]


@allocating_kernel
def steer_all(helm: Helm, known: Knowledge, slots: Slots) -> NDArray[np.int64]:
    actions = np.empty(len(slots), np.int64)
    for i, slot in enumerate(slots):
        if _defers(helm, known, slot):
            helm.searches[slot] -= helm.exact.searches[slot]
            actions[i] = decide(helm.exact, known, slot)
            helm.searches[slot] += helm.exact.searches[slot]
            continue
        here = spot_of(helm.frames, known, slot, known.position[slot])
        if helm.target[slot] == OUTSIDE:
            _search(helm, known, slot, here)
        onward = _way_down(helm, slot, here)[0]
        actions[i] = GIVE_UP if onward == OUTSIDE else action_between(here, onward)
    return actions


@allocating_kernel
def intended_cells(helm: Helm, known: Knowledge, slot: int) -> NDArray[np.int64]:
    """The plan behind the latest move: down the field, then on by the exact plan. It may alter the field."""
    exact, cells = helm.exact, [known.position[slot]]
    spot = spot_of(helm.frames, known, slot, cells[0])
    while not _defers(helm, known, slot) and spot != helm.target[slot]:
        if _way_down(helm, slot, spot)[0] == OUTSIDE:  # walled off since the field was filled
            _fill_field(helm, slot, spot)
        spot = _way_down(helm, slot, spot)[0]
        if spot == OUTSIDE:
            return np.array(cells)
        cells.append(cell_of(helm.frames, known, slot, spot))
    for left in range(exact.bound[slot, cells[-1]] - 1, -1, -1):
        cells.append(wide(exact.path[slot, left]))
    return np.array(cells)
