"""A game's evaluation: every table on the same deals, into `episodes.csv`, `summary.json` and a report."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from agents.games.players import PlayerSpec
from fogwalk import console
from fogwalk.config import Config
from fogwalk.jobs.evaluate import write_summary
from fogwalk.jobs.replay import load_game_episode
from fogwalk.jobs.runs import Output, claimed, settings_of
from fogwalk.jobs.tables import play_tables, table_count
from fogwalk.reports import game_table
from fogwalk.reports.episodes import as_text, episodes_file
from fogwalk.reports.game import watch_command, write_game_report
from fogwalk.reports.game_statistics import GameTally, game_columns, game_rows
from fogwalk.reports.table import print_table
from simulator.games.chunks import GameChunk


def describe_game_job(count: int, specs: Sequence[PlayerSpec], config: Config) -> dict[str, Any]:
    """The contents of `run.json`."""
    agents = [
        {
            "name": spec.name,
            "source": spec.source,
            "sha256": spec.model and hashlib.sha256(spec.model.weights).hexdigest(),
        }
        for spec in specs
    ]
    return {"job": "eval", "settings": settings_of(config), "episodes": count, "agents": agents}


def write_game_results(
    chunks: Iterable[GameChunk], tally: GameTally, config: Config, folder: Path, command: str
) -> dict[str, Any]:
    """Write `episodes.csv` and `summary.json`, and return the summary."""
    with episodes_file(folder, game_columns(tally.specs)) as write:
        for chunk in chunks:
            write(game_rows(chunk, tally.specs, as_text))
            tally.add(chunk)
    summary = tally.summary()
    count = summary["games"]["count"]
    summary["games"]["about"] = (
        f"{count:,} episode{'s' * (count != 1)} of {tally.game.title}, seed {config.seed}"
    )
    return write_summary(summary, config, folder, command)


def evaluate_game(
    count: int,
    specs: Sequence[PlayerSpec],
    config: Config,
    output: Output,
    report: bool = True,
    gif: Path | None = None,
) -> dict[str, Any]:
    if gif:
        from fogwalk.jobs.solve import check_gif

        check_gif(gif, output)
    with claimed("eval", output, describe_game_job(count, specs, config)) as folder:
        tally = GameTally(specs)
        with (
            console.progress("Episodes", count * table_count(specs)) as advance,
            closing(play_tables(count, specs, config, folder, output.scheduler, advance)) as chunks,
        ):
            summary = write_game_results(chunks, tally, config, folder, output.command)
        console.say(summary["games"]["about"])
        print_table(*game_table.cells(list(summary["agents"].items())))
        console.say_all(game_table.footnotes(summary))
        if report:
            write_game_report(folder, summary, tally)
            console.say(f"Report: {folder / 'report.html'}")
            console.say(f"Watch the worst episode: {watch_command(folder, tally, min(tally.worst))}")
        if gif:
            from fogwalk.recording import record_game

            gif.parent.mkdir(parents=True, exist_ok=True)
            record_game(load_game_episode(folder, 0), config, gif)
            console.say(f"Recording: {gif}")
    return summary
