"""An environment's keyword arguments, checked: which maps, which sensor and how much is shown."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import numpy as np

from agents.settings import SensorName
from fogwalk.config import load_config
from fogwalk.environments.episodes import is_whole
from simulator.errors import InputError, suggestion
from simulator.grid.state import Sensor, default_limit
from simulator.maps.gridmap import MAX_SIDE, Cell, GridMap
from simulator.maps.recipe import Recipe

NAME = "Fogwalk/Grid-v0"

_OF_GENERATED_MAPS = ("size", "family", "density", "style")
_SETTINGS = (*_OF_GENERATED_MAPS, "ends", "solvable", "max_steps")
_KEYWORDS = (*_SETTINGS, "sensor", "view", "map", "start", "goal", "render_mode")


@dataclass(frozen=True)
class Task:
    recipe: Recipe  # with a fixed map, only its shape, its ends and `solvable` count
    grid: GridMap | None
    sensor: Sensor
    view: int | None  # None is the whole map
    limit: int

    @property
    def window(self) -> tuple[int, int]:
        return self.recipe.shape if self.view is None else (self.view, self.view)


def _cell(name: str, value: Any) -> Cell | None:
    if value is None:
        return None
    if not (
        isinstance(value, tuple | list | np.ndarray) and np.size(value) == 2 and all(map(is_whole, value))
    ):
        raise InputError(f"{NAME}: {name} cannot be {value!r:.60}. Give (row, col).")
    return int(value[0]), int(value[1])


def _fixed_map(source: object, start: Cell | None, goal: Cell | None) -> GridMap:
    if isinstance(source, GridMap):
        return GridMap(source.walls, start or source.start, goal or source.goal, source.name)
    if not isinstance(source, str | PathLike):
        raise InputError(f"{NAME}: map cannot be a {type(source).__name__}. Give a GridMap or a file's path.")
    from simulator.maps.formats import read_map

    return read_map(Path(source), start=start, goal=goal)


def make_task(
    sensor: str = "sight",
    view: int | None = 9,
    map: GridMap | str | PathLike[str] | None = None,
    start: Cell | None = None,
    goal: Cell | None = None,
    **settings: Any,
) -> Task:
    for key in settings:
        if key not in _SETTINGS:
            hint = "Give it to reset(seed=...)." if key == "seed" else suggestion(key, _KEYWORDS)
            raise InputError(f"{NAME} takes no '{key}'. {hint}")
        if map is not None and key in _OF_GENERATED_MAPS:
            raise InputError(f"{NAME}: '{key}' is for generated maps. Leave out either it or 'map'.")
    if sensor not in get_args(SensorName):
        raise InputError(
            f"{NAME}: there is no sensor '{sensor}'. {suggestion(str(sensor), get_args(SensorName))}"
        )
    if view is not None and not (is_whole(view) and view % 2 and 1 <= view < 2 * MAX_SIDE):
        raise InputError(
            f"{NAME}: view cannot be {view!r:.60}. Give an odd number of cells, or None for the whole map."
        )
    config = load_config(overrides=[(NAME, settings)])
    start, goal, grid = _cell("start", start), _cell("goal", goal), None
    recipe = config.recipe(start, goal)
    if map is None:
        recipe.corner_map()  # checks the ends
    else:
        grid = _fixed_map(map, start, goal)
        start = grid.start if config.ends == "corners" else start
        goal = goal if config.ends == "random" else grid.goal
        recipe = replace(recipe, shape=grid.shape, start=start, goal=goal)
    limit = config.max_steps or default_limit(recipe.shape)
    return Task(recipe, grid, Sensor[sensor.upper()], view and int(view), limit)
