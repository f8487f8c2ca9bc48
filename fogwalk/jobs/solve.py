"""Solving one map: each agent's path as numbers and as a picture."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from agents.spec import AgentSpec
from fogwalk import console
from fogwalk.config import Config
from fogwalk.jobs.evaluate import describe_job, write_results
from fogwalk.jobs.pieces import listed
from fogwalk.jobs.replay import recordings
from fogwalk.jobs.runs import Output, claimed
from fogwalk.jobs.workers import play_all
from fogwalk.launch import Recording
from fogwalk.recording import save_gif, save_picture
from fogwalk.reports import table
from simulator.errors import InputError
from simulator.files import write_text
from simulator.grid.episodes import Episode
from simulator.grid.state import ACTION_NAMES, OUTCOME_NAMES, RIGHT, STEP_LIMIT, STUCK, Sensor
from simulator.maps.batch import MapBatch
from simulator.maps.formats import describe
from simulator.maps.generate import right_and_down_suffice
from simulator.maps.gridmap import GridMap


def check_gif(path: Path, output: Output) -> None:
    if path.suffix.lower() != ".gif":
        raise InputError(f"--record {path}: the recording is a GIF, so end its name with .gif.")
    if path.exists() and not output.resume:
        raise InputError(f"{path} exists already. Give --record another name, or delete that file.")


def _why_no_path(name: str, maps: MapBatch, recording: Recording, last: list[int]) -> str:
    """For a network that moves only right and down, on a map that has a route."""
    limited = f"{name} moves only right and down"
    if (maps.goals < maps.starts).any():
        return f"{limited}, and the goal lies up or left of the start. Try --agents oracle."
    if not right_and_down_suffice(maps)[0]:
        return f"{limited}, and this map needs a move up or left. Try --agents oracle."
    if recording.outcome == STEP_LIMIT:
        how = "it ran out of steps"
    elif (maps.goals[0] < last).any():
        how = f"at {last[0]},{last[1]} it had passed the goal"
    else:
        action = recording.actions[-1]
        axis = int(action == RIGHT)
        what = "off the map" if last[axis] + 1 == maps.shape[axis] else "into a block"
        how = f"from {last[0]},{last[1]} it moved {ACTION_NAMES[action]} {what}"
    return f"{name} failed: {how}. Right and down can solve this map; --agents oracle shows how."


def solve(
    grid: GridMap, specs: Sequence[AgentSpec], config: Config, output: Output, gif: Path | None
) -> None:
    if gif:
        check_gif(gif, output)
    console.say(describe(grid))
    source = listed([grid], grid.name)
    job = describe_job("solve", source, specs, config)
    with claimed("solve", output, job) as folder:
        (chunk,) = play_all(source, specs, config, folder, output.scheduler)
        summary = write_results(iter([chunk]), source, specs, config, folder, output.command)
        race, paths, rows = recordings(chunk, 0, job["agents"]), {}, []
        outside = [name for name, figures in summary["agents"].items() if figures["outside_training"]]
        for recording, results in zip(race, chunk.results, strict=True):
            paths[recording.name] = Episode(grid, Sensor.BLIND).path(recording.actions).tolist()
            picture = folder / (re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", recording.name) + ".png")
            save_picture(grid, recording, picture, outside=recording.name in outside)
            name, bumps = table.label(recording.name, summary["agents"][recording.name]), results.bumps[0]
            figures = (name, OUTCOME_NAMES[recording.outcome], f"{results.steps[0] - bumps:,}", f"{bumps:,}")
            rows.append([table.Cell(figure) for figure in figures])
        write_text(folder / "paths.json", json.dumps(paths, ensure_ascii=False) + "\n")
        table.print_table(("agent", "outcome", "moves", "bumps"), rows)
        shortest = chunk.maps.shortest[0]
        console.say(f"The shortest route takes {shortest:,} moves." if shortest >= 0 else "No route exists.")
        for spec, recording in zip(specs, race, strict=True):
            if spec.right_and_down and recording.outcome in (STUCK, STEP_LIMIT):
                console.say(_why_no_path(spec.name, chunk.maps, recording, paths[spec.name][-1]))
        console.say_all(table.agent_notes(summary))
        if gif:
            gif.parent.mkdir(parents=True, exist_ok=True)
            save_gif(grid, race, gif, config.window.theme, outside)
            console.say(f"Recording: {gif}")
        console.say(f"Paths and pictures: {folder}")
