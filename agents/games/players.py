"""The players, and recipes for them that can travel to another process or machine."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.games.recall import OBSERVATION, Recall
from agents.networks.model import GameCard, Model
from agents.settings import DQNSettings
from simulator.errors import InputError
from simulator.games import load_game
from simulator.games.game import Game
from simulator.games.player import Player, Turn

Network = Callable[[NDArray[np.float32]], NDArray[np.float32]]  # (n, inputs) to (n, outputs)


class Opinion(NamedTuple):
    """What a Q-network makes of n states, in the game's own rewards."""

    values: NDArray[np.float32]  # (n, actions)
    distributions: NDArray[np.float32] | None  # categorical: (n, actions, atoms) over `DQNSettings.returns`


class Random(Player):
    def __init__(self, game: Game) -> None:
        self.actions = len(game.actions)

    def act(self, turn: Turn) -> NDArray[np.int64]:
        return (turn.luck * self.actions).astype(np.int64)


def scripted(game: Game) -> Player:
    return import_module(f"agents.games.scripted.{game.name}")


class QPlayer(Player):
    """Its best-valued action or, with the chance `play_epsilon`, any: a greedy player can dither for ever."""

    def __init__(self, game: Game, settings: DQNSettings, network: Network) -> None:
        self.settings, self.network, self.actions = settings, network, len(game.actions)
        self.recall = Recall(game, settings)

    def opinion(self, inputs: NDArray[np.float32]) -> Opinion:
        values, chances = np.split(self.network(inputs), [self.actions], axis=1)
        return Opinion(values, chances.reshape(len(inputs), self.actions, -1) if chances.size else None)

    def act(self, turn: Turn) -> NDArray[np.int64]:
        actions = self.opinion(self.recall.see(turn.slots, turn.observations, turn.previous)).values.argmax(1)
        exploring = turn.luck < self.settings.play_epsilon
        actions[exploring] = turn.luck[exploring] / self.settings.play_epsilon * self.actions
        return actions


def trained_player(model: Model[GameCard]) -> QPlayer:
    """A stored model, run by LiteRT."""
    from agents.networks.runtime import Runtime

    game, settings = load_game(model.card.arena), model.card.dqn
    size = Recall(game, settings).size
    runtime = Runtime(model.weights, {OBSERVATION: (size,)}, 256)
    if runtime.output_shape != (len(game.actions) * (1 + settings.categorical * settings.atoms),):
        raise InputError("A model's outputs are not those that its card describes. Train it again.")

    def network(inputs: NDArray[np.float32]) -> NDArray[np.float32]:
        def write(part: slice, out: list[NDArray[np.float32]]) -> None:
            out[0][: len(inputs[part])] = inputs[part]

        return runtime.run(len(inputs), write)

    return QPlayer(game, settings, network)


@dataclass(frozen=True)
class PlayerSpec:
    name: str
    arena: str
    policy: str  # random, scripted, dqn or human
    source: str  # the roster name or model folder that makes this again
    model: Model[GameCard] | None = None

    def build(self) -> Player:
        if self.model:
            return trained_player(self.model)
        if self.policy == "human":
            raise InputError(f"'{self.name}' plays with the keys. Leave out --headless to open the window.")
        return (Random if self.policy == "random" else scripted)(load_game(self.arena))
