"""A game network's input: its latest observations, newest first, and then its previous action, one-hot."""

import numpy as np
from numpy.typing import NDArray

from simulator.games.batch import NO_ACTION
from simulator.games.game import Game, Slots

OBSERVATION = "observation"  # the name of that input


class Recall:
    def __init__(self, game: Game, frames: int, previous_action: bool) -> None:
        self.frames = np.zeros((0, frames, game.observation_size), np.float32)  # a row for each slot
        actions = len(game.actions)
        self._one_hot = np.eye(actions + 1, actions * previous_action, dtype=np.float32)  # NO_ACTION is last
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
        return np.concatenate([frames.reshape(len(frames), -1), self._one_hot[previous]], axis=1)
