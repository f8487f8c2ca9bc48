"""A chunk of a game: some deals and every table's episodes on them. A run is a folder of chunk files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simulator.archive import Arrays, as_array, as_document, load_arrays, prefixed, save_arrays, section
from simulator.errors import InputError
from simulator.games.batch import Batch
from simulator.games.game import Game
from simulator.games.player import Played
from simulator.grid.chunks import chunk_path

VERSION = 1
REMEDY = "Copy it again, or delete it and repeat the command that made it with --resume."

_RESULTS = ("actions", "scores", "steps", "terminated")


@dataclass(frozen=True)
class GameChunk:
    first: int  # the number of its first episode
    tables: list[Played]  # all from the same starts

    @property
    def count(self) -> int:
        return len(self.tables[0].steps)


def episode_of(played: Played, index: int) -> tuple[Arrays, NDArray[np.uint8]]:
    """One episode's start and its (steps, seats) actions, as copies: a view would keep the whole chunk alive."""
    start = {name: array[[index]] for name, array in played.starts.items()}
    return start, played.actions[index, : played.steps[index]].copy()


def save_game_chunk(run: Path, chunk: GameChunk) -> None:
    about = {"first": chunk.first, "seconds": [played.seconds for played in chunk.tables]}
    arrays = {"version": np.array(VERSION), "about": as_array(about)}
    arrays |= prefixed("starts", chunk.tables[0].starts)
    for index, played in enumerate(chunk.tables):
        arrays |= prefixed(f"table{index}", {name: getattr(played, name) for name in _RESULTS})
    (path := chunk_path(run, chunk.first)).parent.mkdir(exist_ok=True)
    save_arrays(path, arrays)


def _alike(arrays: Arrays, pattern: Arrays, count: int) -> bool:
    return arrays.keys() == pattern.keys() and all(
        (array.dtype, array.shape) == (pattern[name].dtype, (count, *pattern[name].shape[1:]))
        and np.isfinite(array).all()
        for name, array in arrays.items()
    )


def _played(game: Game, starts: Arrays, results: Arrays, seconds: float) -> Played:
    """The kernels check no bounds, so whatever they will read is checked here."""
    empty = Batch(game, 0)
    fresh, count = empty.save(empty.slots), len(results["steps"])
    pattern = {**fresh, "actions": np.zeros((0, game.max_steps, len(game.seats)), np.uint8)}
    if not (
        _alike(starts, fresh, count)
        and game.plausible(type(empty.world)(*(starts[name] for name in empty.world._fields)))
        and _alike(results, {name: pattern[name] for name in _RESULTS}, count)
        and results["actions"].max() < len(game.actions)
        and 1 <= results["steps"].min() <= results["steps"].max() <= game.max_steps
    ):
        raise ValueError
    return Played(starts, seconds=float(seconds), **results)


def load_game_chunk(path: Path, game: Game, tables: int) -> GameChunk:
    arrays = load_arrays(path, REMEDY)
    try:
        if arrays["version"] != VERSION:
            raise InputError(f"{path} is from a newer Fogwalk. Upgrade to open it.")
        about, starts = as_document(arrays["about"]), section("starts", arrays)
        if about["first"] != int(path.stem):
            raise ValueError
        played = [
            _played(game, starts, section(f"table{index}", arrays), about["seconds"][index])
            for index in range(tables)
        ]
        return GameChunk(int(path.stem), played)
    except InputError:
        raise
    except (LookupError, ValueError, TypeError):
        raise InputError(f"{path} is damaged. {REMEDY}") from None
