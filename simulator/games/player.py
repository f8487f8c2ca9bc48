"""What a game needs of a player, and whole episodes between players."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from simulator.archive import Arrays
from simulator.games.batch import Batch
from simulator.games.game import Game, Slots
from simulator.jit import kernel
from simulator.maps.rng import chance, seed_all

_DICE_STREAMS = 1 << 32  # far from the streams that deal episodes


class Turn(NamedTuple):
    """All that a player may use, for n episodes. The arrays are copies."""

    slots: Slots  # (n,) rising
    observations: NDArray[np.float32]  # (n, D)
    previous: NDArray[np.int64]  # (n,) its own latest action; NO_ACTION on an episode's first turn
    luck: NDArray[np.float64]  # (n,) uniform below 1: its only chance, so that the batch cannot matter


class Player(Protocol):
    def act(self, turn: Turn) -> NDArray[np.int64]:
        """One action for each slot. It is called once for every step of an episode, in order."""


@kernel
def _roll(dice: NDArray[np.uint64], slots: Slots, luck: NDArray[np.float64]) -> None:
    for i in range(len(slots)):
        luck[i] = chance(dice[slots[i]])


class Match:
    """Episodes `first` to `first + count - 1` of a seed, all begun together."""

    def __init__(self, game: Game, count: int, seed: int, stream: int, first: int = 0) -> None:
        self.batch = Batch(game, count)
        self.batch.begin(self.batch.slots, seed, stream, first)
        self._dice = np.empty((len(game.seats), count, 1), np.uint64)
        for seat, dice in enumerate(self._dice):
            seed_all(dice, seed, stream + _DICE_STREAMS * (seat + 1), first)

    def turn(self, seat: int, slots: Slots) -> Turn:
        """Call it once for each seat and step."""
        _roll(self._dice[seat], slots, luck := np.empty(len(slots)))
        return Turn(slots, self.batch.table.observations[slots, seat], self.batch.previous[slots, seat], luck)


@dataclass(frozen=True)
class Played:
    """n finished episodes. `starts` and `actions` replay them without the players or the seed."""

    starts: Arrays  # for `Batch.load`
    actions: NDArray[np.uint8]  # (n, max_steps, P); 0 past an episode's end
    scores: NDArray[np.int32]  # (n, P)
    steps: NDArray[np.int32]  # (n,)
    terminated: NDArray[np.bool_]  # (n,) ended before time ran out
    seconds: float


def play(game: Game, players: Sequence[Player], count: int, seed: int, stream: int, first: int = 0) -> Played:
    """One player for each seat."""
    match = Match(game, count, seed, stream, first)
    batch, slots = match.batch, match.batch.slots
    starts, trail = batch.save(slots), np.zeros((count, game.max_steps, len(players)), np.uint8)
    began = time.perf_counter()
    for step in range(game.max_steps):
        actions = np.stack([player.act(match.turn(seat, slots)) for seat, player in enumerate(players)], 1)
        batch.step(slots, actions)
        trail[slots, step] = actions
        if not len(slots := np.flatnonzero(~batch.ended)):
            break
    table = batch.table
    return Played(starts, trail, table.scores, table.steps, table.terminated, time.perf_counter() - began)
