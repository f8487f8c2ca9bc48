"""A game for several players as a PettingZoo parallel environment. `docs/gymnasium.md` is the manual."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from fogwalk.environments.game import GameEpisodes, checked_game, seat_info
from fogwalk.environments.interface import METADATA, Info, OneEpisode
from simulator.errors import InputError

Observations = dict[str, NDArray[np.float32]]


class GameParallelEnv(OneEpisode, ParallelEnv):
    """The agents are the game's seats. All act at every step, and the episode ends for all at once."""

    def __init__(self, arena: str, render_mode: str | None = None, **settings: Any) -> None:
        game = checked_game(arena, settings, several=True)
        self.metadata = METADATA | {"name": f"fogwalk_{game.name}_v0"}
        self._open(episodes := GameEpisodes(game, 1), render_mode)
        self._batch, self._seats = episodes.batch, game.seats
        self.possible_agents = list(game.seats)
        self.agents: list[str] = []
        self.observation_spaces = {seat: episodes.observation_space() for seat in game.seats}
        self.action_spaces = {seat: spaces.Discrete(len(game.actions)) for seat in game.seats}
        self.np_random = seeding.np_random()[0]

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observations, dict[str, Info]]:
        """It ignores `options`, because PettingZoo's API test passes one that no environment knows."""
        if seed is not None:
            self.np_random = seeding.np_random(seed)[0]
        self._begin(self.np_random)
        self.agents = list(self._seats)
        return self._handed()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]]:
        self._need_running()
        batch, table, seats = self._batch, self._batch.table, self._seats
        if not isinstance(actions, Mapping) or actions.keys() != self.action_spaces.keys():
            raise InputError(
                f"{self._name}: give a dict with an action for each of {', '.join(seats)}, not {actions!r:.80}."
            )
        batch.step(batch.slots, np.array([[self._checked(actions[seat]) for seat in seats]], np.int64))
        terminated, truncated = table.terminated.item(), table.truncated.item()
        if terminated or truncated:
            self._running, self.agents = False, []
        observations, infos = self._handed()
        rewards = {name: table.rewards.item(seat) for seat, name in enumerate(seats)}
        return observations, rewards, dict.fromkeys(seats, terminated), dict.fromkeys(seats, truncated), infos

    def _handed(self) -> tuple[Observations, dict[str, Info]]:
        self._show()
        observations, infos = {}, {}
        for seat, name in enumerate(self._seats):
            observations[name] = self._batch.table.observations[0, seat].copy()
            infos[name] = seat_info(self._batch, seat)
        return observations, infos
