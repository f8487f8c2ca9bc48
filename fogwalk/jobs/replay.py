"""Finding a finished episode in a run's folder."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from fogwalk.jobs.runs import RUN_FILE, read_run
from fogwalk.launch import GameRecording, Recording
from simulator.errors import InputError, suggestion
from simulator.games import GAMES, load_game
from simulator.games.chunks import GameChunk, episode_of, load_game_chunk
from simulator.grid.chunks import Chunk, chunk_paths, load_chunk
from simulator.grid.state import Sensor
from simulator.maps.gridmap import GridMap

Loaded = TypeVar("Loaded", Chunk, GameChunk)
Found = TypeVar("Found")


def recordings(chunk: Chunk, index: int, agents: Sequence[Mapping[str, Any]]) -> list[Recording]:
    """Every agent's episode on one map of a chunk. `agents` is as in `run.json`."""
    return [
        Recording(
            str(agent["name"]),
            Sensor[agent["sensor"].upper()],
            results.actions(index),
            int(results.outcome[index]),
            agent["teacher"],
            agent["source"],
            results.faults.get(index, ""),
        )
        for agent, results in zip(agents, chunk.results, strict=True)
    ]


def arena_of(folder: Path) -> str:
    """The arena of the run in this folder."""
    if (arena := read_run(folder)["settings"].get("arena", "grid")) not in ("grid", *GAMES):
        raise InputError(
            f"{folder} is a run of the arena '{arena!s:.40}', which this Fogwalk lacks. Upgrade."
        )
    return arena


@contextmanager
def _opened(folder: Path) -> Iterator[dict[str, Any]]:
    """The contents of `run.json`, which are damaged if the block cannot find what it looks up there."""
    if not (run := read_run(folder)).get("agents"):
        raise InputError(
            f"{folder} holds no episodes. Name the folder of an --eval, --solve or --collect run."
        )
    try:
        yield run
    except (KeyError, TypeError, AttributeError):
        raise InputError(f"{folder / RUN_FILE} is damaged. Copy it again.") from None


def _holding(folder: Path, episode: int, count: int, load: Callable[[Path], Loaded]) -> Loaded:
    """The chunk that holds this episode of the run's `count`."""
    if paths := [path for path in chunk_paths(folder) if int(path.stem) <= episode]:
        chunk = load(paths[-1])
        if 0 <= episode - chunk.first < (chunk.maps.n if isinstance(chunk, Chunk) else chunk.count):
            return chunk
    remedy = "Finish the run with --resume" if 0 <= episode < count else f"Choose from 0 to {count - 1}"
    raise InputError(f"{folder} has no episode {episode}. {remedy}.")


def _chosen(folder: Path, found: Mapping[str, Found], names: Sequence[str] | None) -> list[Found]:
    for name in names or ():
        if name.lower() not in found:
            raise InputError(f"'{name}' did not run in {folder}. {suggestion(name, found)}")
    return [found[name.lower()] for name in names or found]


def load_episode(
    folder: Path, episode: int, names: Sequence[str] | None = None
) -> tuple[GridMap, list[Recording]]:
    """The map numbered `episode`, and the episodes on it of the named agents or of all."""
    with _opened(folder) as run:
        chunk = _holding(
            folder, episode, run["maps"]["count"], partial(load_chunk, agents=len(run["agents"]))
        )
        index = episode - chunk.first
        found = {recording.name.lower(): recording for recording in recordings(chunk, index, run["agents"])}
    grid = chunk.maps.grid(index, chunk.names[index] if chunk.names else f"episode {episode}")
    return grid, _chosen(folder, found, names)


def load_game_episode(folder: Path, episode: int, names: Sequence[str] | None = None) -> list[GameRecording]:
    """That episode at each table where one of the named agents sat, or at all."""
    if (arena := arena_of(folder)) == "grid":
        raise InputError(f"{folder} is a run on the grid, not of a game.")
    game = load_game(arena)
    with _opened(folder) as run:
        agents, seats = run["agents"], len(game.seats)
        tables = [agents[at : at + seats] for at in range(0, len(agents), seats)]
        if len(tables[-1]) < seats:
            raise KeyError
        chunk = _holding(
            folder, episode, run["episodes"], partial(load_game_chunk, game=game, tables=len(tables))
        )
        index, seated = episode - chunk.first, dict[str, GameRecording]()
        for table, played in zip(tables, chunk.tables, strict=True):
            labels, sources = (tuple(str(agent[key]) for agent in table) for key in ("name", "source"))
            recording = GameRecording(arena, labels, sources, *episode_of(played, index))
            seated |= {label.lower(): recording for label in labels}
    return list({recording.names: recording for recording in _chosen(folder, seated, names)}.values())
