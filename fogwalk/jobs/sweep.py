"""A sweep: one run for each value of a setting and each seed, and one report."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fogwalk import console
from fogwalk.config import Config
from fogwalk.jobs.runs import Output, claimed
from fogwalk.reports import seeds, table
from fogwalk.reports.episodes import as_text
from simulator.documents import parse_yaml, write_csv, write_json
from simulator.errors import InputError

MAX_VALUES = 1000  # and runs in all

Job = Callable[[Config, Output], dict[str, Any]]  # gives an evaluation's summary


def parse_sweep(text: str) -> tuple[str, list[Any]]:
    key, _, listing = text.partition("=")
    values = parse_yaml(f"[{listing}]", f"--sweep {text}")
    if not key.strip() or not 1 <= len(values) <= MAX_VALUES:
        raise InputError(
            f"--sweep {text:.80}: write KEY=A,B,C with 1 to {MAX_VALUES} values, as in density=0.1,0.2."
        )
    return key.strip().lower(), values


def label_of(value: Any, inner: bool = False) -> str:
    """Much as it was typed, without quotes or a mapping's outer braces."""
    if isinstance(value, dict):
        items = ", ".join(f"{key}: {label_of(one, inner=True)}" for key, one in value.items())
        return f"{{{items}}}" if inner else items or "unchanged"
    if isinstance(value, list):
        return f"[{', '.join(label_of(one, inner=True) for one in value)}]"
    return value if isinstance(value, str) else json.dumps(value)


def _write_table(path: Path, key: str, points: Sequence[dict[str, Any]], of_run: Sequence[str]) -> None:
    rows = []
    for point in points:
        value = point["label"] if isinstance(point["value"], int | float) else as_text(point["label"])
        shared = {"solvable": point["maps"]["solvable"]} if "maps" in point else {}
        shared |= {column: point[column] for column in of_run if column != key}
        for name, figures in point["agents"].items():
            numbers = {k: v for k, v in figures.items() if isinstance(v, float)}
            rows.append({key: value, "agent": as_text(name), **shared, **numbers})
    write_csv(path, rows)


def sweep(
    key: str,
    values: Sequence[Any],
    configs: Sequence[Sequence[Config]],
    job: Job,
    about: dict[str, Any],
    output: Output,
) -> None:
    """`configs` holds, for each value, one for each seed."""
    from fogwalk.reports.sweep import sweep_cells, write_sweep_report

    repeats = len(configs[0])
    with claimed("sweep", output, {**about, "job": "sweep", "key": key, "values": values}) as folder:
        points = []
        for index, (value, of_value) in enumerate(zip(values, configs, strict=True)):
            label = label_of(value)
            stem = re.sub(r"[^\w.=-]+", "_", f"{key.rpartition('.')[2]}={label}")[:60].rstrip(".")
            for config in of_value:
                name = f"{index + 1:02d}-{stem}" + f"-seed{config.seed}" * (repeats > 1)
                console.say(f"\n{key} = {label}" + f", seed {config.seed}" * (repeats > 1))
                summary = job(config, replace(output, folder=folder / name))
                points.append({"value": value, "label": label, "folder": name, **summary})
        summary = {"key": key, "command": output.command, "points": points}
        if trained := "trained" in points[0]:
            summary |= {"repeats": repeats, "over_seeds": seeds.over_seeds(points, repeats)}
        write_json(folder / "summary.json", summary)
        _write_table(folder / "sweep.csv", key, points, ("seed", "weights", "training_seconds") * trained)
        write_sweep_report(folder, summary)
    console.say(f"\nSweep of {key}")
    if repeats == 1:
        table.print_table(*sweep_cells(summary))
    if trained:
        table.print_table(*seeds.cells(summary))
        console.say_all(seeds.footnotes(summary))
    console.say(f"Report: {folder / 'report.html'}")
