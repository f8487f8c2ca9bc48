"""The episodes behind the grid's environments."""

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from fogwalk.environments import screen
from fogwalk.environments.dealer import Dealer
from fogwalk.environments.episodes import Arrays, Episodes
from fogwalk.environments.task import NAME, Task
from simulator.grid import endless, rules
from simulator.grid.endless import Feedback, Observations
from simulator.grid.state import RIM, Slots, new_world, with_room

_ROOM = 512  # steps for which the trails are lengthened at a time


class Batch(Episodes):
    name, actions, fps = NAME, ("left", "up", "right", "down"), screen.FPS

    def __init__(self, task: Task, slots: int) -> None:
        self.task, self.size, self.dealer = task, slots, Dealer(task, slots)
        self.ended = np.zeros(slots, np.bool_)
        self._world = new_world(slots, task.recipe.shape, task.sensor, task.limit)
        self._playing = np.zeros(slots, np.int64)  # each slot's map in the dealer's pool
        self._window, self._centred, self._room = (slots, *task.window), task.view is not None, 0
        self._counted = self._window if task.sensor.counts else (0, *task.window)

    def observation_space(self) -> spaces.Dict:
        side, window = max(self.task.recipe.shape), self.task.window
        parts: dict[str, spaces.Space] = {
            "cells": spaces.Box(0, RIM, window, np.uint8),
            "visits": spaces.Box(0, endless.MOST_VISITS, window, np.uint8),
            "position": spaces.Box(0, side, (2,), np.int64),
            "to_goal": spaces.Box(-side, side, (2,), np.int64),
        }
        if self.task.sensor.counts:
            parts["counts"] = spaces.Box(-1, 8, window, np.int8)
        return spaces.Dict(parts)

    def seed(self, slot: int, random: np.random.Generator) -> None:
        self.dealer.seed(slot, random)

    def reset(self, slots: Slots) -> None:
        self._begin(slots)
        self.ended[slots] = False

    def _begin(self, slots: Slots) -> None:
        self._playing[slots] = indices = self.dealer.deal(slots)
        rules.begin(self._world, slots, self.dealer.pool, indices)

    def step(self, actions: NDArray[np.int64]) -> tuple[Arrays, Feedback, Arrays]:
        if np.count_nonzero(self.ended):
            self._begin(np.flatnonzero(self.ended))  # still marked, so they sit this step out
        if not self._room:
            self._world, self._room = with_room(self._world, _ROOM), _ROOM
        self._room -= 1
        slots, seen = len(actions), self._blank()
        feedback = Feedback(np.empty(slots), np.empty(slots, np.bool_), np.empty(slots, np.bool_))
        endless.advance_and_observe(self._world, actions, self.ended, self._centred, feedback, seen)
        observations, infos = self._named(seen)
        return observations, feedback, infos

    def observe(self) -> tuple[Arrays, Arrays]:
        endless.observe(self._world.known, self._centred, seen := self._blank())
        return self._named(seen)

    def _blank(self) -> Observations:
        slots = self.size
        return Observations(
            np.empty(self._window, np.uint8),
            np.empty(self._window, np.uint8),
            np.empty(self._counted, np.int8),
            np.empty((slots, 2), np.int64),
            np.empty((slots, 2), np.int64),
            np.empty((slots, 4), np.int8),
        )

    def _named(self, seen: Observations) -> tuple[Arrays, Arrays]:
        """The observations and the infos."""
        observations = seen._asdict()
        if not len(seen.counts):
            del observations["counts"]
        return observations, {
            "action_mask": observations.pop("action_mask"),
            "steps": self._world.known.steps.copy(),
            "bumps": self._world.known.bumps.copy(),
            "shortest": self.dealer.pool.shortest[self._playing],
        }

    def picture(self, slot: int, size: int) -> NDArray[np.uint8]:
        from simulator.drawing import picture

        return picture(self.dealer.pool.grid(self._playing[slot]), self._world.known, slot, size=size)
