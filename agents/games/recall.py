"""A game network's input: its latest observations, newest first, and then its previous action, one-hot."""

from importlib import import_module

import numpy as np
from numpy.typing import NDArray

from agents.games.prepared import PREPARED
from agents.settings import DQNSettings
from simulator.errors import InputError
from simulator.games.batch import NO_ACTION
from simulator.games.game import Game, Slots

OBSERVATION = "observation"  # the name of that input


class Recall:
    def __init__(self, game: Game, settings: DQNSettings) -> None:
        kinds = ["observation", *["prepared"] * (game.name in PREPARED)]
        if settings.inputs not in kinds or settings.convolutions:
            raise InputError(
                f"In {game.name}, set dqn.inputs to {' or '.join(kinds)}, with no dqn.convolutions."
            )
        self._prepare = np.asarray
        if settings.inputs == "prepared":
            self._prepare = import_module(f"agents.games.prepared.{game.name}").prepare
        frames = settings.frames
        self.frames = np.zeros((0, frames, game.observation_size), np.float32)  # a row for each slot
        actions = len(game.actions)
        # A row for each action, and then one of zeros for NO_ACTION.
        self._one_hot = np.eye(actions + 1, actions * settings.previous_action, dtype=np.float32)
        self.size = frames * game.observation_size + self._one_hot.shape[1]

    def see(self, slots: Slots, observations: NDArray, previous: NDArray) -> NDArray[np.float32]:
        """Call it once for each step. An episode's first observation also stands for those before it."""
        if self.frames.shape[1] == 1:
            return self.inputs(observations[:, None], previous)
        if (missing := slots[-1] + 1 - len(self.frames)) > 0:
            self.frames = np.pad(self.frames, ((0, missing), (0, 0), (0, 0)))
        frames = np.concatenate([observations[:, None], self.frames[slots, :-1]], axis=1)
        fresh = previous == NO_ACTION
        frames[fresh] = observations[fresh, None]
        self.frames[slots] = frames
        return self.inputs(frames, previous)

    def inputs(self, frames: NDArray, previous: NDArray) -> NDArray[np.float32]:
        """From (n, frames, D) observations, without remembering them."""
        seen = self._prepare(frames.reshape(-1, self.frames.shape[2]))
        return np.concatenate([seen.reshape(len(frames), -1), self._one_hot[previous]], axis=1)
