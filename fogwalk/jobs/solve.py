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
from fogwalk.recording import save_gif, save_picture
from fogwalk.reports import table
from simulator.errors import InputError
from simulator.files import write_text
from simulator.grid.episodes import Episode
from simulator.grid.state import OUTCOME_NAMES, Sensor
from simulator.maps.formats import describe
from simulator.maps.gridmap import GridMap


def check_gif(path: Path, output: Output) -> None:
    if path.suffix.lower() != ".gif":
        raise InputError(f"--record {path}: the recording is a GIF, so end its name with .gif.")
    if path.exists() and not output.resume:
        raise InputError(f"{path} exists already. Give --record another name, or delete that file.")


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
        console.say_all(table.agent_notes(summary))
        if gif:
            gif.parent.mkdir(parents=True, exist_ok=True)
            save_gif(grid, race, gif, config.window.theme, outside)
            console.say(f"Recording: {gif}")
        console.say(f"Paths and pictures: {folder}")
