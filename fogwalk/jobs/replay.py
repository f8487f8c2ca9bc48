"""Finding a finished episode in a run's folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fogwalk.jobs.runs import RUN_FILE, read_run
from fogwalk.launch import Recording
from simulator.errors import InputError, suggestion
from simulator.grid.chunks import Chunk, chunk_paths, load_chunk
from simulator.grid.state import Sensor
from simulator.maps.gridmap import GridMap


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


def load_episode(
    folder: Path, episode: int, names: Sequence[str] | None = None
) -> tuple[GridMap, list[Recording]]:
    """The map numbered `episode`, and the episodes on it of the named agents or of all."""
    run = read_run(folder)
    agents, paths = run.get("agents"), [path for path in chunk_paths(folder) if int(path.stem) <= episode]
    if not agents:
        raise InputError(
            f"{folder} holds no episodes. Name the folder of an --eval, --solve or --collect run."
        )
    try:
        chunk = load_chunk(paths[-1], len(agents)) if paths else None
        if chunk is None or not 0 <= episode - chunk.first < chunk.maps.n:
            last = run["maps"]["count"] - 1
            remedy = "Finish the run with --resume" if 0 <= episode <= last else f"Choose from 0 to {last}"
            raise InputError(f"{folder} has no episode {episode}. {remedy}.")
        index = episode - chunk.first
        found = {recording.name.lower(): recording for recording in recordings(chunk, index, agents)}
    except (KeyError, TypeError, AttributeError):
        raise InputError(f"{folder / RUN_FILE} is damaged. Copy it again.") from None
    for name in names or ():
        if name.lower() not in found:
            raise InputError(f"'{name}' did not run in {folder}. {suggestion(name, found)}")
    grid = chunk.maps.grid(index, chunk.names[index] if chunk.names else f"episode {episode}")
    return grid, [found[name.lower()] for name in names or found]
