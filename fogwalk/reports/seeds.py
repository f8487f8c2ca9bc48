"""A training sweep's figures over seeds. Each model counts once, however many episodes it played."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from fogwalk.reports.statistics import Mean
from fogwalk.reports.table import Cell, mean, rate

Summary = Mapping[str, Any]


class Judged(NamedTuple):
    key: str
    title: str
    is_rate: bool


SCORE, WINS = Judged("score", "Score", False), Judged("wins", "Games won against scripted", True)
SOLVED, STEPS = Judged("solved", "Solved", True), Judged("steps", "Steps, failures charged the limit", False)


def judged_by(point: Summary) -> tuple[Judged, ...]:
    if "maps" in point:
        return SOLVED, STEPS
    return (SCORE, WINS) if len(point["games"]["seats"]) > 1 else (SCORE,)


def _figures(runs: Sequence[Summary], agents: Sequence[str]) -> dict[str, Any]:
    """Of these agents' mean. Seeds that all agree get no interval: one of no width would claim too much."""
    figures: dict[str, Any] = {}
    for key, _, is_rate in judged_by(runs[0]):
        own = [[run["agents"][agent][key] for agent in agents] for run in runs]
        each, total = [None if None in values else sum(values) / len(values) for values in own], Mean()
        total.add(measured := np.array([value for value in each if value is not None]))
        interval = total.interval if len(set(measured)) > 1 else None
        if interval and is_rate:
            interval = np.clip(interval, 0, 1).tolist()
        figures |= {key: total.value, f"{key}_interval": interval, f"{key}_by_seed": each}
    return figures


def _agents(runs: Sequence[Summary]) -> dict[str, Any]:
    trained = runs[0]["trained"]
    together = {"all seats": _figures(runs, trained)} if len(trained) > 1 else {}
    return {agent: _figures(runs, [agent]) for agent in trained} | together


def over_seeds(points: Sequence[Summary], repeats: int) -> list[dict[str, Any]]:
    """One entry for each value. `points` holds each value's runs in a row."""
    return [
        {
            "value": runs[0]["value"],
            "label": runs[0]["label"],
            "seeds": [run["seed"] for run in runs],
            "weights": runs[0]["weights"],
            "training_seconds": sum(run["training_seconds"] for run in runs) / repeats,
            "agents": _agents(runs),
        }
        for runs in (points[at : at + repeats] for at in range(0, len(points), repeats))
    ]


def _cell(figures: Summary, judged: Judged) -> Cell:
    if judged.is_rate:
        return rate(figures[judged.key], figures.get(f"{judged.key}_interval"))
    return mean(figures, judged.key, ".2f" if judged is SCORE else ".1f")


def cells(summary: Summary) -> tuple[list[str], list[list[Cell]]]:
    """A row for each value, trained agent and figure. The value's own columns come first."""
    seeds = summary["over_seeds"][0]["seeds"] * (summary["repeats"] > 1)
    counted = all(entry["weights"] for entry in summary["over_seeds"])
    rows = [
        [
            Cell(entry["label"]),
            *([Cell(f"{entry['weights']:,}")] if counted else []),
            Cell(f"{entry['training_seconds']:,.0f}"),
            Cell(f"{judged.key}, {agent}" if len(entry["agents"]) > 1 else judged.key),
            *(_cell({judged.key: one}, judged) for one in figures[f"{judged.key}_by_seed"][: len(seeds)]),
            _cell(figures, judged),
        ]
        for entry in summary["over_seeds"]
        for judged in judged_by(summary["points"][0])
        for agent, figures in entry["agents"].items()
    ]
    own = [summary["key"].rpartition(".")[2], *["weights"] * counted, "training s"]
    return [*own, "figure", *(f"seed {seed}" for seed in seeds), "mean"], rows


def footnotes(summary: Summary) -> list[str]:
    played = [point.get("maps") or point["games"] for point in summary["points"]]
    notes = [f"Evaluation: {played[0]['about']}."] * (len({one["about"] for one in played}) == 1)
    if len(played[0].get("seats", ())) > 1:
        notes.append("Each trained seat plays against scripted. Weights are those of one seat's network.")
    if summary["repeats"] == 1:
        return [*notes, "One seed cannot show how much a training varies. --repeats 3 trains three."]
    return [
        *notes,
        "The mean is over seeds, with Student's 95% interval between them. Training time is that of one run.",
    ]
