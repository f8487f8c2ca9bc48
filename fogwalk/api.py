"""The Python API. Settings are keyword arguments named as in `config.yaml`; sections are dicts."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from numbers import Number
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from agents.custom.view import View
from agents.training.dataset import Dataset
from fogwalk.cli import MAX_EPISODES
from fogwalk.config import Config, load_config, parse_size
from fogwalk.jobs import pieces
from fogwalk.jobs.evaluate import describe_job, write_results
from fogwalk.jobs.evaluate_game import describe_game_job, write_game_results
from fogwalk.jobs.runs import Output, claimed
from fogwalk.jobs.tables import play_tables
from fogwalk.jobs.workers import play_all
from fogwalk.reports.episodes import COLUMNS, rows
from fogwalk.reports.game import write_game_report
from fogwalk.reports.game_statistics import GameTally, game_columns, game_rows
from fogwalk.reports.statistics import Tally, outside_training
from fogwalk.roster import resolve, resolve_players
from simulator.errors import InputError
from simulator.grid.episodes import Episode
from simulator.grid.state import DOWN, GIVE_UP, LEFT, OUTCOME_NAMES, RIGHT, UP, Sensor
from simulator.maps.formats import read_map, write_map
from simulator.maps.generate import generate
from simulator.maps.gridmap import Cell, GridMap
from simulator.maps.recipe import EVALUATION

if TYPE_CHECKING:
    from fogwalk.environments.parallel import GameParallelEnv

__all__ = [
    "DOWN",
    "GIVE_UP",
    "LEFT",
    "RIGHT",
    "UP",
    "Dataset",
    "Evaluation",
    "GridMap",
    "InputError",
    "Run",
    "View",
    "evaluate",
    "generate_map",
    "load_dataset",
    "load_map",
    "parallel_env",
    "run",
    "save_map",
]

AnyPath = str | PathLike[str]
AgentName = str | PathLike[str] | type  # a roster name, a model's folder, "file.py:Class" or a class


@dataclass(frozen=True)
class Run:
    """One episode."""

    outcome: str  # solved, unreachable, step_limit, stuck or error
    moves: int
    bumps: int
    shortest: int | None
    path: NDArray[np.int64]  # (moves + 1, 2) the cells stood on, the start first
    actions: NDArray[np.uint8]  # (moves + bumps,)
    outside_training: bool
    error: str | None


@dataclass(frozen=True)
class Evaluation:
    agents: dict[str, dict[str, Any]]  # as in summary.json
    maps: dict[str, Any]  # empty in a game
    _columns: Sequence[str]
    _rows: Callable[[], Iterable[tuple]]

    @property
    def episodes(self) -> list[dict[str, Any]]:
        """The rows of `episodes.csv`."""
        return [dict(zip(self._columns, row, strict=True)) for row in self._rows()]

    def __repr__(self) -> str:
        shown = {
            name: (f["solved"], f["steps"]) if self.maps else f["score"] for name, f in self.agents.items()
        }
        return f"Evaluation({shown})"


def _config(function: str, settings: dict[str, Any]) -> Config:
    return load_config(overrides=[(f"fogwalk.{function}", settings)])


def _grid_config(function: str, settings: dict[str, Any]) -> Config:
    if (config := _config(function, settings)).arena != "grid":
        raise InputError(f"fogwalk.{function} is for the grid. For {config.arena}, use fogwalk.evaluate.")
    return config


def _names(agents: AgentName | Sequence[AgentName]) -> list[str | type]:
    listed = (
        agents.split(",") if isinstance(agents, str) else agents if isinstance(agents, Sequence) else [agents]
    )
    if not listed or not all(isinstance(agent, str | PathLike | type) for agent in listed):
        raise InputError(
            "Give agents as names, model folders or classes (the class itself, not an instance)."
        )
    return [agent if isinstance(agent, type) else str(agent).strip() for agent in listed]


def _number(value: Any, least: int, what: str) -> int:
    if not isinstance(value, int | np.integer) or not least <= value <= MAX_EPISODES:
        raise InputError(
            f"{what} cannot be {value!r:.60}. Give a whole number from {least} to {MAX_EPISODES:,}."
        )
    return int(value)


def _grids(maps: Any) -> list[GridMap]:
    grids = list(maps) if isinstance(maps, Iterable) else [maps]
    if not grids or not all(isinstance(grid, GridMap) for grid in grids):
        raise InputError("Give at least one map, as a GridMap; fogwalk.load_map reads one from a file.")
    return grids


def load_map(
    path: AnyPath,
    *,
    start: Cell | None = None,
    goal: Cell | None = None,
    size: int | tuple[int, int] | None = None,
    invert: bool = False,
) -> GridMap:
    """Read a map in any of the formats that the command reads."""
    return read_map(
        Path(path), start=start, goal=goal, size=None if size is None else parse_size(size), invert=invert
    )


def save_map(grid: GridMap, path: AnyPath) -> None:
    """Write a map in the format that the suffix names."""
    write_map(_grids([grid])[0], Path(path))


def generate_map(
    index: int = 0, *, start: Cell | None = None, goal: Cell | None = None, **settings: Any
) -> GridMap:
    """The map with this number in an evaluation with the same settings."""
    config = _grid_config("generate_map", settings)
    return generate(config.recipe(start, goal), config.seed, _number(index, 0, "The index"), 1)[0].grid(0)


def run(agent: AgentName, grid: GridMap, **settings: Any) -> Run:
    """One agent on one map."""
    config = _grid_config("run", settings)
    (spec,) = resolve(_names([agent]), config)
    (chunk,) = play_all(pieces.listed(_grids([grid]), ""), [spec], config)
    results, shortest = chunk.results[0], int(chunk.maps.shortest[0])
    return Run(
        OUTCOME_NAMES[results.outcome[0]],
        int(results.steps[0] - results.bumps[0]),
        int(results.bumps[0]),
        shortest if shortest >= 0 else None,
        Episode(grid, Sensor.BLIND).path(results.actions(0)),
        results.actions(0),
        bool(outside_training(spec, chunk.maps)[0]),
        results.faults.get(0),
    )


def evaluate(
    agents: AgentName | Sequence[AgentName],
    maps: int | Sequence[GridMap],
    *,
    out: AnyPath | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Evaluation:
    """The agents on that many generated maps, or on the given ones; with `arena`, in that many episodes.

    With `out`, the run is saved there too.
    """
    names = _names(agents)
    config = _config("evaluate", {**settings, "agents": [getattr(name, "__name__", name) for name in names]})
    if config.arena != "grid":
        return _evaluate_game(names, _number(maps, 1, "The number of episodes"), config, out, scheduler)
    specs = resolve(names, config)
    if isinstance(maps, Number):
        source = pieces.generated(
            config.recipe(), config.seed, EVALUATION, _number(maps, 1, "The number of maps")
        )
    else:
        grids = _grids(maps)
        source = pieces.listed(grids, f"{len(grids):,} given maps")
    with ExitStack() as stack:
        job = describe_job("eval", source, specs, config)
        folder = None if out is None else stack.enter_context(claimed("eval", Output(Path(out)), job))
        chunks = list(stack.enter_context(closing(play_all(source, specs, config, folder, scheduler))))
        if folder:
            from fogwalk.reports.evaluation import Evidence, write_report

            evidence = Evidence(specs, config.max_steps)
            summary = write_results(iter(chunks), source, specs, config, folder, "", evidence.add)
            write_report(folder, summary, evidence)
        else:
            tally = Tally(specs, config.max_steps)
            for chunk in chunks:
                tally.add(chunk)
            summary = tally.summary()
    return Evaluation(summary["agents"], summary["maps"], COLUMNS, partial(_all_rows, rows, chunks, specs))


def _all_rows(rows_of: Callable[..., Iterable[tuple]], chunks: Sequence[Any], specs: Any) -> Iterable[tuple]:
    return (row for chunk in chunks for row in rows_of(chunk, specs))


def _evaluate_game(
    names: Sequence[str | type], count: int, config: Config, out: AnyPath | None, scheduler: str | None
) -> Evaluation:
    specs = resolve_players(names, config.arena, config)
    tally = GameTally(specs)
    with ExitStack() as stack:
        job = describe_game_job(count, specs, config)
        folder = None if out is None else stack.enter_context(claimed("eval", Output(Path(out)), job))
        chunks = list(stack.enter_context(closing(play_tables(count, specs, config, folder, scheduler))))
        if folder:
            write_game_report(folder, write_game_results(chunks, tally, config, folder, ""), tally)
        else:
            for chunk in chunks:
                tally.add(chunk)
    return Evaluation(
        tally.summary()["agents"], {}, game_columns(specs), partial(_all_rows, game_rows, chunks, specs)
    )


def parallel_env(arena: str, **options: Any) -> "GameParallelEnv":
    """A game for several players, as a PettingZoo parallel environment."""
    from fogwalk.environments.parallel import GameParallelEnv

    return GameParallelEnv(arena, **options)


def load_dataset(folder: AnyPath, teacher: str | None = None) -> Dataset:
    """A folder that `--collect` wrote: the named teacher's decisions, or the first teacher's."""
    return Dataset(Path(folder), teacher)
