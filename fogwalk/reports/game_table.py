"""A game's results table as text cells, shared by the terminal and the report."""

from collections.abc import Mapping, Sequence
from typing import Any

from fogwalk.reports.table import Cell, Figures, mean, milliseconds, rate


def cells(agents: Sequence[tuple[str, Figures]]) -> tuple[list[str], list[list[Cell]]]:
    """The headings and the rows, without the columns that say nothing."""
    everyone = [figures for _, figures in agents]
    columns = {"agent": [Cell(name) for name, _ in agents]}
    if several := "wins" in everyone[0]:
        columns["seat"] = [Cell(figures["seat"]) for figures in everyone]
    columns["score"] = [mean(figures, "score", ".2f") for figures in everyone]
    if any(figures["against"] for figures in everyone):
        columns["lead"] = [mean(figures, "lead", "+.2f") for figures in everyone]
    early = any(figures["ended_early"] for figures in everyone)
    for key in ("wins", "draws", "losses") * several + ("ended_early",) * (several or early):
        columns[key.replace("_", " ")] = [
            rate(figures[key], figures[f"{key}_interval"]) for figures in everyone
        ]
    if early:
        columns["steps"] = [mean(figures, "steps", ".0f") for figures in everyone]
    columns["ms each"] = [milliseconds(figures) for figures in everyone]
    return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]


def footnotes(summary: Mapping[str, Any]) -> list[str]:
    notes = ["Intervals are 95%."] * (summary["games"]["count"] > 1)
    if len(summary["games"]["seats"]) > 1:
        return [
            *notes,
            "A win is the highest score at the table. Lead: the score less the rival's, game by game.",
            "Ended early: over before time ran out. The time is that of the whole table.",
        ]
    baseline = [name for figures in summary["agents"].values() for name in figures["against"]]
    return notes + [f"Lead: the score less that of {name}, on the same deals." for name in baseline[:1]]
