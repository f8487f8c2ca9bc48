"""What the child process can be asked to do. A job takes an inbox and yields its answers."""

from collections.abc import Iterator
from pathlib import Path

from fogwalk.config import Config
from fogwalk.launch import Recording
from fogwalk.window.messages import Inbox
from fogwalk.window.runner import race
from simulator.maps.batch import batch_of
from simulator.maps.formats import read_map
from simulator.maps.generate import generate
from simulator.maps.gridmap import Cell, GridMap

__all__ = ["film", "make_map", "open_map", "race", "shortest"]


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
