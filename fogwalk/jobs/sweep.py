"""A sweep: one run for each value of a setting, and one report."""

import csv
import io
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from fogwalk import console
from fogwalk.config import Config
from fogwalk.jobs.runs import Output, claimed
from fogwalk.reports import table
from fogwalk.reports.episodes import as_text
from simulator.documents import parse_yaml
from simulator.errors import InputError
from simulator.files import write_text

MAX_VALUES = 1000

Job = Callable[[Config, Output], dict[str, Any]]  # gives an evaluation's summary


def parse_sweep(text: str) -> tuple[str, list[Any]]:
    key, _, listing = text.partition("=")
    values = parse_yaml(f"[{listing}]", f"--sweep {text}")
    if not key.strip() or not 1 <= len(values) <= MAX_VALUES:
        raise InputError(
            f"--sweep {text:.80}: write KEY=A,B,C with 1 to {MAX_VALUES} values, as in density=0.1,0.2."
        )
    return key.strip().lower(), values


def _write_table(path: Path, key: str, points: Sequence[dict[str, Any]]) -> None:
    rows = []
    for point in points:
        value = as_text(point["label"]) if isinstance(point["value"], str) else point["label"]
        for name, figures in point["agents"].items():
            numbers = {k: v for k, v in figures.items() if isinstance(v, float)}
            rows.append(
                {key: value, "agent": as_text(name), "solvable": point["maps"]["solvable"], **numbers}
            )
    text = io.StringIO()
    writer = csv.DictWriter(text, list({column: 0 for row in rows for column in row}), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_text(path, text.getvalue())


def sweep(
    key: str,
    values: Sequence[Any],
    configs: Sequence[Config],
    job: Job,
    about: dict[str, Any],
    output: Output,
) -> None:
    from fogwalk.reports.sweep import write_sweep_report

    with claimed("sweep", output, {**about, "job": "sweep", "key": key, "values": values}) as folder:
        points = []
        for index, (value, config) in enumerate(zip(values, configs, strict=True)):
            label = value if isinstance(value, str) else json.dumps(value)
            name = f"{index + 1:02d}-" + re.sub(r"[^\w.=-]+", "_", f"{key.rpartition('.')[2]}={label}")[
                :60
            ].rstrip(".")
            console.say(f"\n{key} = {label}")
            summary = job(config, replace(output, folder=folder / name))
            points.append({"value": value, "label": label, "folder": name, **summary})
        summary = {"key": key, "command": output.command, "points": points}
        write_text(folder / "summary.json", json.dumps(summary, indent=2, ensure_ascii=False) + "\n")
        _write_table(folder / "sweep.csv", key, points)
        write_sweep_report(folder, summary)
    console.say(f"\nSweep of {key}")
    table.print_table(*table.sweep_cells(summary))
    console.say(f"Report: {folder / 'report.html'}")
