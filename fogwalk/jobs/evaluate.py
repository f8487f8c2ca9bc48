"""Evaluation: every agent on the same maps, into `episodes.csv`, `summary.json` and a report."""

import hashlib
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from agents.spec import AgentSpec
from fogwalk import console
from fogwalk.config import Config
from fogwalk.jobs.pieces import MapSource
from fogwalk.jobs.runs import Output, claimed, settings_of, versions
from fogwalk.jobs.workers import play_all
from fogwalk.reports import table
from fogwalk.reports.episodes import COLUMNS, as_text, episodes_file, rows
from fogwalk.reports.statistics import Tally
from simulator.documents import write_json
from simulator.grid.chunks import Chunk


def describe_job(job: str, source: MapSource, specs: Sequence[AgentSpec], config: Config) -> dict[str, Any]:
    """The contents of `run.json` for a job that plays episodes."""
    agents = []
    for spec in specs:
        content = spec.model.weights if spec.model else spec.code.source[2] if spec.code else None
        agent = {"name": spec.name, "sensor": spec.sensor.name.lower(), "teacher": spec.teacher}
        agents.append(
            {**agent, "source": spec.source, "sha256": content and hashlib.sha256(content).hexdigest()}
        )
    maps = {"count": source.count, "about": source.about, "identity": source.digest}
    return {"job": job, "settings": settings_of(config), "maps": maps, "agents": agents}


def chunks_with_progress(
    source: MapSource, specs: Sequence[AgentSpec], config: Config, folder: Path, scheduler: str | None
) -> Generator[Chunk]:
    with console.progress("Episodes", source.count * len(specs)) as advance:
        yield from play_all(source, specs, config, folder, scheduler, advance)


def write_results(
    chunks: Iterator[Chunk],
    source: MapSource,
    specs: Sequence[AgentSpec],
    config: Config,
    folder: Path,
    command: str,
    also: Callable[[Chunk], None] = lambda chunk: None,
) -> dict[str, Any]:
    """Write `episodes.csv` and `summary.json`, and return the summary."""
    tally = Tally(specs, config.max_steps)
    with episodes_file(folder, COLUMNS) as write:
        for chunk in chunks:
            write(rows(chunk, specs, as_text))
            tally.add(chunk)
            also(chunk)
    summary = tally.summary()
    summary["maps"] |= {"about": source.about, "notes": source.notes}
    return write_summary(summary, config, folder, command)


def write_summary(summary: dict[str, Any], config: Config, folder: Path, command: str) -> dict[str, Any]:
    """Return it with the settings and versions that repeat the run."""
    summary |= {"command": command, "settings": settings_of(config), "versions": versions()}
    write_json(folder / "summary.json", summary)
    return summary


def show(summary: dict[str, Any]) -> None:
    console.say(summary["maps"]["about"])
    table.print_table(*table.cells(list(summary["agents"].items())))
    console.say_all(table.footnotes(summary))


def evaluate(
    source: MapSource, specs: Sequence[AgentSpec], config: Config, output: Output, report: bool = True
) -> dict[str, Any]:
    from fogwalk.reports.evaluation import Evidence, write_report

    console.say_all(source.notes)
    with claimed("eval", output, describe_job("eval", source, specs, config)) as folder:
        evidence = Evidence(specs, config.max_steps)
        with closing(chunks_with_progress(source, specs, config, folder, output.scheduler)) as chunks:
            summary = write_results(chunks, source, specs, config, folder, output.command, evidence.add)
        show(summary)
        if report:
            write_report(folder, summary, evidence)
            console.say(f"Report: {folder / 'report.html'}")
            if command := evidence.worst_command(folder):
                console.say(f"Watch the worst episode: {command}")
    return summary
