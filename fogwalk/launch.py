"""What the command line asks the window to open."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from fogwalk.config import Config
from simulator.archive import Arrays
from simulator.grid.state import Sensor
from simulator.maps.gridmap import Cell, GridMap


@dataclass(frozen=True)
class Recording:
    """A finished episode of one agent. Its actions replay it exactly, with or without the agent."""

    name: str
    sensor: Sensor
    actions: NDArray[np.uint8]
    outcome: int
    teacher: str | None = None  # roster name
    source: str | None = None  # a roster name or model folder that rebuilds the agent; never code
    fault: str = ""


@dataclass(frozen=True)
class GameRecording:
    """A finished episode at one table of a game."""

    arena: str
    names: tuple[str, ...]  # one for each seat
    sources: tuple[str, ...]  # the roster names or model folders that rebuild them
    start: Arrays  # for `Batch.load`, of one slot
    actions: NDArray[np.uint8]  # (steps, seats)


@dataclass(frozen=True)
class Launch:
    config: Config  # `config.window.agents` is the field
    grid: GridMap | None = None  # from --map or --replay
    generate: bool = False  # flags chose a generated map, so it opens in place of the last drawing
    start: Cell | None = None  # for a generated map
    goal: Cell | None = None
    recordings: list[Recording] = field(default_factory=list)  # from --replay: shown in place of a fresh race
    game_recordings: list[GameRecording] = field(default_factory=list)  # likewise, in a game
    episode: int = 0  # in a game
