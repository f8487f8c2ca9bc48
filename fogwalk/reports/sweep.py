"""The report of a sweep: every measured figure against the swept value."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fogwalk.reports import game_table, seeds, table
from fogwalk.reports.page import plots_folder, write_page
from fogwalk.reports.plotting import agent_label
from fogwalk.reports.seed_plots import plot_all_curves, plot_seeds
from fogwalk.reports.sweep_plots import Measure, Series, plot_measure
from fogwalk.reports.table import Cell

MOST_CURVES = 24

_TIME = Measure("seconds_each", "Time", "ms an episode, log scale", "time")
_OF_MAPS = (
    Measure("solvable", "Solvability", "of the maps drawn have a route", "rate"),
    Measure("shortest", "Shortest route", "mean moves"),
)
_OF_AGENTS = (
    Measure("solved", "Solved", "of maps with a route", "rate"),
    Measure("steps", "Steps", "mean, failures charged the limit"),
    Measure("moves", "Moves", "mean, failures charged the limit"),
    Measure("bumps", "Bumps", "mean"),
    Measure("spl", "Success weighted by path length", "mean SPL"),
    Measure("steps_vs_teacher", "Steps beyond the teacher's", "mean difference, map by map", "difference"),
    Measure("solved_steps", "Steps when solved", "mean over solved episodes"),
    Measure("solved_moves", "Moves when solved", "mean over solved episodes"),
    Measure("rescues", "Rescues", "mean"),
    _TIME,
)
_OF_PLAYERS = (
    Measure("score", "Score", "mean", "difference"),
    Measure("lead", "Lead", "mean difference in score, deal by deal", "difference"),
    Measure("wins", "Wins", "of the games", "rate"),
    Measure("ended_early", "Ended early", "of the games", "rate"),
    _TIME,
)
_OF_SEARCH = (
    Measure("moves_over_known", "Moves over the shortest discovered route", "mean ratio", "ratio"),
    Measure("known_over_shortest", "Shortest discovered route over the shortest", "mean ratio", "ratio"),
    Measure("expanded", "Cells expanded", "mean"),
    Measure("replans", "Replans", "mean"),
)


def _agent_series(points: list[Mapping[str, Any]]) -> list[Series]:
    """The agents may differ from one value to the next."""
    series = []
    for index, name in enumerate({name: None for point in points for name in point["agents"]}):
        figures = [point["agents"].get(name, {}) for point in points]
        marks = {mark: any(one.get(mark) for one in figures) for mark in ("hybrid", "outside_training")}
        series.append(Series(agent_label(name, marks), index, figures))
    return series


def _notes(points: list[Mapping[str, Any]]) -> list[str]:
    """A note that holds for only some of the values says which."""
    labels: dict[str, list[str]] = {}
    for point in points:
        for note in (table if "maps" in point else game_table).footnotes(point):
            labels.setdefault(note, []).append(point["label"])
    return [note if len(at) == len(points) else f"At {', '.join(at)}: {note}" for note, at in labels.items()]


def sweep_cells(summary: Mapping[str, Any]) -> tuple[list[str], list[list[Cell]]]:
    """The table with a row for each run and agent. The run's own columns come before the agent's."""
    entries = [(point, agent) for point in summary["points"] for agent in point["agents"].items()]
    on_grid, repeated = "maps" in summary["points"][0], summary.get("repeats", 1) > 1
    headings, rows = (table if on_grid else game_table).cells([agent for _, agent in entries])
    for (point, _), row in zip(entries, rows, strict=True):
        if on_grid:
            row.insert(0, table.rate(point["maps"]["solvable"], point["maps"]["solvable_interval"]))
        row[:0] = [Cell(point["label"]), *([Cell(str(point["seed"]))] if repeated else [])]
    return [summary["key"].rpartition(".")[2], *["seed"] * repeated, *["solvable"] * on_grid, *headings], rows


def _measures(points: list[Mapping[str, Any]]) -> list[tuple[str, Sequence[Measure], list[Series]]]:
    agents = _agent_series(points)
    if "games" in points[0]:
        early = any(figures.get("ended_early") for one in agents for figures in one.figures)
        return [("Agents", [one for one in _OF_PLAYERS if early or one.key != "ended_early"], agents)]
    # Where nobody failed, the means over solved episodes only repeat the others.
    failures = any(figures.get("solved") not in (None, 1) for one in agents for figures in one.figures)
    of_agents = [measure for measure in _OF_AGENTS if failures or not measure.key.startswith("solved_")]
    maps = [Series("", 0, [point["maps"] for point in points])]
    return [("Agents", of_agents, agents), ("Search", _OF_SEARCH, agents), ("Maps", _OF_MAPS, maps)]


def _sections(folder: Path, summary: Mapping[str, Any]) -> dict[str, list[tuple[str, Path]]]:
    sections: dict[str, list[tuple[str, Path]]] = {}
    for heading, measures, series in _measures(summary["points"]):
        for measure in measures:
            if measured := [
                one for one in series if any(f.get(measure.key) is not None for f in one.figures)
            ]:
                path = plots_folder(folder) / f"{measure.key}.svg"
                plot_measure(summary, measure, measured, path)
                sections.setdefault(heading, []).append((measure.title, path))
    return sections


def _training(folder: Path, summary: Mapping[str, Any]) -> dict[str, Any]:
    plots = {name: plots_folder(folder) / f"{name}.svg" for name in ("seeds", "curves")}
    plot_seeds(summary, plots["seeds"])
    plot_all_curves(folder, summary, plots["curves"])
    return {"table": seeds.cells(summary), "notes": seeds.footnotes(summary), "plots": plots}


def write_sweep_report(folder: Path, summary: Mapping[str, Any]) -> None:
    """Plots of single runs' figures are left out where a value has several runs."""
    points, repeats = summary["points"], summary.get("repeats", 1)
    curves = [(p["label"], path) for p in points if (path := folder / p["folder"] / "curves.png").is_file()]
    curves *= repeats == 1
    write_page(
        folder,
        "sweep.html",
        summary=summary,
        repeats=repeats,
        training=_training(folder, summary) if "over_seeds" in summary else None,
        table=sweep_cells(summary),
        notes=_notes(points),
        sections=_sections(folder, summary) if repeats == 1 else {},
        outside=any(figures.get("outside_training") for p in points for figures in p["agents"].values()),
        curves=curves[:MOST_CURVES],
        more_curves=len(curves[MOST_CURVES:]),
    )
