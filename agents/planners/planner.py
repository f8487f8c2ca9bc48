"""The planning agents: Repeated Forward A*, by the fast exact search or by the textbook one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.planners.astar import Search, a_star, new_search
from agents.planners.descent import Plans, action_between, decide, decide_all, forget, new_plans, run_all
from agents.settings import SearchSettings
from simulator.grid.agent import Agent, Explanation
from simulator.grid.state import GIVE_UP, Knowledge, Sensor, Slots, World, row_col
from simulator.jit import helper, kernel, wide


class _Planning(Agent):
    complete = True
    max_batch = 32  # few enough that their state stays in the processor's cache
    plans: Plans

    def __init__(self, sensor: Sensor, diagonal: bool = False) -> None:
        self.sensor, self.diagonal = sensor, diagonal
        self._layout: tuple[int, ...] = ()

    def _allocate(self, known: Knowledge) -> None:
        self.plans = new_plans(known, self.diagonal, careful=self.sensor == Sensor.JOINT)

    def reset(self, known: Knowledge, slots: Slots) -> None:
        if self._layout != known.cells.shape:
            self._layout = known.cells.shape
            self._allocate(known)
        forget(self.plans, known, slots)

    def _exact_plan(self, known: Knowledge, slot: int) -> NDArray[np.int32]:
        if decide(self.plans, known, slot) == GIVE_UP:
            return self.plans.path[slot, :0]
        return self.plans.path[slot, self.plans.bound[slot, known.position[slot]] :: -1]


class Planner(_Planning):
    """A teacher, a diagonal planner or, with the full sensor, the oracle."""

    def act(self, known: Knowledge, slots: Slots) -> NDArray[np.int64]:
        actions = np.empty(len(slots), np.int64)
        decide_all(self.plans, known, slots, actions)
        return actions

    def distances(self, known: Knowledge, slots: Slots) -> NDArray[np.int64]:
        """The length of each slot's plan."""
        self.act(known, slots)
        return self.plans.bound[slots, known.position[slots]].astype(np.int64)

    def run(self, world: World, slots: Slots) -> None:
        run_all(self.plans, world, slots)

    def effort(self, slots: Slots) -> NDArray[np.int64]:
        effort = np.full((len(slots), 2), -1)
        effort[:, 0] = np.maximum(self.plans.searches[slots] - 1, 0)
        return effort

    def explain(self, known: Knowledge, slot: int) -> Explanation:
        search = new_search(known, "manhattan", 1, "deep")
        expanded = search.expanded[: a_star(search, known, slot)[1]]
        return Explanation(row_col(known, self._exact_plan(known, slot)), row_col(known, expanded))


class _Routes(NamedTuple):
    route: NDArray[np.int32]  # (B, N) the plan, from the goal back to the agent
    left: NDArray[np.int64]  # (B,) the agent's index in it; -1 without a plan
    read: NDArray[np.int64]  # (B,) entries of the knowledge log already taken in
    effort: NDArray[np.int64]  # (B, 2) searches, cells expanded


@helper
def _route_holds(routes: _Routes, known: Knowledge, slot: int) -> bool:
    left = routes.left[slot]
    if left > 0 and routes.route[slot, left - 1] == known.position[slot]:
        left = routes.left[slot] = left - 1
    new_wall = False
    for entry in range(routes.read[slot], known.n_learned[slot]):
        new_wall |= known.cells[slot, known.learned[slot, entry]] & 1 == 1
    routes.read[slot] = known.n_learned[slot]
    for index in range(left if new_wall else 0):
        if known.cells[slot, routes.route[slot, index]] & 1:
            return False
    return left > 0 and routes.route[slot, left] == known.position[slot]


@helper
def _own_move(routes: _Routes, search: Search, known: Knowledge, slot: int) -> int:
    """Follow the path that A* found, and search again when it proves blocked."""
    here = known.position[slot]
    if not _route_holds(routes, known, slot):
        found, expanded = a_star(search, known, slot)
        routes.effort[slot, 0] += 1
        routes.effort[slot, 1] += expanded
        cell, left = known.goal[slot], 0
        while found and cell != here:
            routes.route[slot, left] = cell
            cell, left = wide(search.came_from[cell]), left + 1
        routes.route[slot, left], routes.left[slot] = here, left
    left = routes.left[slot]
    return action_between(here, wide(routes.route[slot, left - 1])) if left else GIVE_UP


@helper
def _settled_move(routes: _Routes, search: Search, plans: Plans, known: Knowledge, slot: int) -> int:
    """The defined move, and a count of what A* expands at each of its replans."""
    action = decide(plans, known, slot)
    if plans.searches[slot] > routes.effort[slot, 0]:
        routes.effort[slot, 0] += 1
        routes.effort[slot, 1] += a_star(search, known, slot)[1]
    return action


@kernel
def _textbook_moves(
    routes: _Routes, search: Search, plans: Plans, exact: bool, known: Knowledge, slots: Slots, out: NDArray
) -> None:
    for i in range(len(slots)):
        if exact:
            out[i] = _settled_move(routes, search, plans, known, slots[i])
        else:
            out[i] = _own_move(routes, search, known, slots[i])


class TextbookPlanner(_Planning):
    """Runs textbook A* at every replan, with the chosen heuristic, weight and tie rule."""

    max_batch = 128

    def __init__(self, sensor: Sensor, diagonal: bool, settings: SearchSettings) -> None:
        super().__init__(sensor, diagonal)
        self.settings = settings

    def _allocate(self, known: Knowledge) -> None:
        super()._allocate(known)
        left, read = np.zeros((2, len(known.cells)), np.int64)
        self.routes = _Routes(
            np.zeros(known.cells.shape, np.int32), left, read, np.zeros((len(left), 2), np.int64)
        )
        self.search = new_search(known, self.settings.heuristic, self.settings.weight, self.settings.ties)

    def reset(self, known: Knowledge, slots: Slots) -> None:
        super().reset(known, slots)
        self.routes.left[slots] = -1
        self.routes.read[slots] = self.routes.effort[slots] = 0

    def act(self, known: Knowledge, slots: Slots) -> NDArray[np.int64]:
        actions = np.empty(len(slots), np.int64)
        _textbook_moves(self.routes, self.search, self.plans, self.settings.exact, known, slots, actions)
        return actions

    def effort(self, slots: Slots) -> NDArray[np.int64]:
        return np.maximum(self.routes.effort[slots] - [1, 0], 0)

    def explain(self, known: Knowledge, slot: int) -> Explanation:
        if self.settings.exact:
            plan = self._exact_plan(known, slot)
        else:
            _own_move(self.routes, self.search, known, slot)
            plan = self.routes.route[slot, self.routes.left[slot] :: -1]
        expanded = self.search.expanded[: a_star(self.search, known, slot)[1]]
        return Explanation(row_col(known, plan), row_col(known, expanded))
