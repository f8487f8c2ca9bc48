"""What the child process can be asked to do. A job takes an inbox and yields its answers."""

from collections.abc import Iterator
from pathlib import Path

from fogwalk.config import Config
from fogwalk.launch import GameRecording, Recording
from fogwalk.window.grid.runner import race
from fogwalk.window.messages import Inbox
from simulator.maps.batch import batch_of
from simulator.maps.formats import read_map
from simulator.maps.generate import generate
from simulator.maps.gridmap import Cell, GridMap

__all__ = ["film", "film_game", "game", "make_map", "open_map", "race", "shortest"]


def shortest(_: Inbox, grid: GridMap) -> Iterator[int]:
    yield int(batch_of([grid]).shortest[0])


def make_map(_: Inbox, config: Config, start: Cell | None, goal: Cell | None) -> Iterator[GridMap]:
    maps = generate(config.recipe(start, goal), config.seed, 0, 1)[0]
    yield maps.grid(0, f"{config.family}, seed {config.seed}")


def open_map(_: Inbox, path: Path) -> Iterator[GridMap]:
    yield read_map(path)


def film(
    _: Inbox, grid: GridMap, recordings: list[Recording], path: Path, theme: str, outside: list[str]
) -> Iterator[Path]:
    from fogwalk.recording import save_gif

    save_gif(grid, recordings, path, theme, outside)
    yield path


def game(
    inbox: Inbox, config: Config, episode: int, who: tuple[str, ...] | GameRecording
) -> Iterator[object]:
    from fogwalk.window.games.runner import table

    return table(inbox, config, episode, who)


def film_game(_: Inbox, recordings: list[GameRecording], config: Config, path: Path) -> Iterator[Path]:
    from fogwalk.recording import record_game

    record_game(recordings, config, path)
    yield path
