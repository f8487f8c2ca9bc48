"""Playing a game's episodes: the players fill tables, and every table gets the same deals."""

from collections.abc import Generator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event

import numpy as np
from numpy.typing import NDArray

from agents.games.players import PlayerSpec
from fogwalk.config import Config
from fogwalk.jobs.pool import Advance, Work, in_order
from fogwalk.jobs.workers import core_count
from simulator.errors import InputError
from simulator.games import load_game
from simulator.games.chunks import REMEDY, GameChunk, load_game_chunk, save_game_chunk
from simulator.games.game import Game
from simulator.games.player import Match, Player, Turn, play
from simulator.maps.recipe import EVALUATION

FEWEST, MOST = 64, 1024  # deals in a piece: each step costs some Python, however many episodes take it


@dataclass(frozen=True)
class Deals:
    first: int
    count: int


class _Stoppable(Player):
    def __init__(self, player: Player, cancel: Event) -> None:
        self.player, self.cancel = player, cancel

    def act(self, turn: Turn) -> NDArray[np.int64]:
        if self.cancel.is_set():
            raise CancelledError
        return self.player.act(turn)


def _warm_up(game: Game, players: Sequence[Player]) -> None:
    """Load or compile the kernels with one step, so that this is not counted as time in episodes."""
    match = Match(game, 1, 0, EVALUATION)
    slots = match.batch.slots
    match.batch.step(
        slots, np.stack([one.act(match.turn(seat, slots)) for seat, one in enumerate(players)], 1)
    )


def _play_deals(
    specs: Sequence[PlayerSpec], seed: int, deals: Deals, cancel: Event | None, advance: Advance | None
) -> GameChunk:
    game, tables = load_game(specs[0].arena), []
    for at in range(0, len(specs), seats := len(game.seats)):
        players = [_Stoppable(spec.build(), cancel or Event()) for spec in specs[at : at + seats]]
        _warm_up(game, players)
        tables.append(play(game, players, deals.count, seed, EVALUATION, deals.first))
        if advance:
            advance(deals.count)
    return GameChunk(deals.first, tables)


def table_count(specs: Sequence[PlayerSpec]) -> int:
    return len(specs) // len(load_game(specs[0].arena).seats)


def play_tables(
    count: int,
    specs: Sequence[PlayerSpec],
    config: Config,
    folder: Path | None = None,
    scheduler: str | None = None,
    advance: Advance = lambda episodes: None,
) -> Generator[GameChunk]:
    """Every chunk in order. The pieces never depend on the workers, so a run can resume anywhere."""
    for spec in specs:
        spec.build()  # a player that cannot play is refused before any other has begun
    size, tables = min(max(-(-count // 4), FEWEST), MOST), table_count(specs)
    pieces = (Deals(first, min(size, count - first)) for first in range(0, count, size))
    work: Work[Deals, GameChunk] = Work(
        partial(_play_deals, tuple(specs), config.seed),
        save_game_chunk,
        partial(_load, config.arena, tables, size, count),
        tables,
    )
    return in_order(work, pieces, core_count(config), folder, scheduler, advance)


def _load(arena: str, tables: int, size: int, count: int, path: Path) -> GameChunk:
    chunk = load_game_chunk(path, load_game(arena), tables)
    if chunk.count != min(size, count - chunk.first):
        raise InputError(f"{path} belongs to another run. {REMEDY}")
    return chunk
