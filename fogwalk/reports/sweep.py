"""The report of a sweep: every measured figure against the swept value."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fogwalk.reports import table
from fogwalk.reports.page import plots_folder, write_page
from fogwalk.reports.plotting import agent_label
from fogwalk.reports.sweep_plots import Measure, Series, plot_measure

MOST_CURVES = 24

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
    Measure("seconds_each", "Time", "ms an episode, log scale", "time"),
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
        for note in table.footnotes(point):
            labels.setdefault(note, []).append(point["label"])
    return [note if len(at) == len(points) else f"At {', '.join(at)}: {note}" for note, at in labels.items()]


def write_sweep_report(folder: Path, summary: Mapping[str, Any]) -> None:
    points = summary["points"]
    agents, maps = _agent_series(points), [Series("", 0, [point["maps"] for point in points])]
    # Where nobody failed, the means over solved episodes only repeat the others.
    failures = any(figures.get("solved") not in (None, 1) for one in agents for figures in one.figures)
    of_agents = [measure for measure in _OF_AGENTS if failures or not measure.key.startswith("solved_")]
    sections: dict[str, list[tuple[str, Path]]] = {}
    for heading, measures, series in (
        ("Agents", of_agents, agents),
        ("Search", _OF_SEARCH, agents),
        ("Maps", _OF_MAPS, maps),
    ):
        for measure in measures:
            if measured := [
                one for one in series if any(f.get(measure.key) is not None for f in one.figures)
            ]:
                path = plots_folder(folder) / f"{measure.key}.svg"
                plot_measure(summary, measure, measured, path)
                sections.setdefault(heading, []).append((measure.title, path))
    curves = [(p["label"], path) for p in points if (path := folder / p["folder"] / "curves.png").is_file()]
    write_page(
        folder,
        "sweep.html",
        summary=summary,
        table=table.sweep_cells(summary),
        notes=_notes(points),
        sections=sections,
        outside=any(figures.get("outside_training") for one in agents for figures in one.figures),
        curves=curves[:MOST_CURVES],
        more_curves=len(curves[MOST_CURVES:]),
    )
