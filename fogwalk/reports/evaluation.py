"""The report of an evaluation: `report.html`, with its plots and pictures also as files."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from fogwalk.reports import table
from fogwalk.reports.evidence import Evidence
from fogwalk.reports.page import plots_folder, write_page
from simulator.grid.state import OUTCOME_NAMES

__all__ = ["Evidence", "write_report"]

PICTURE_SIZE = 500


def _worst(folder: Path, evidence: Evidence) -> Iterator[dict[str, Any]]:
    from fogwalk.recording import save_picture

    for place, worst in enumerate(evidence.worst, 1):
        spec, grid = evidence.specs[worst.agent], worst.grid
        path = plots_folder(folder) / f"worst-{place}.png"
        outside = spec.outside_training(grid.shape, grid.start, grid.goal)
        save_picture(grid, worst.recording, path, size=PICTURE_SIZE, outside=outside)
        yield {
            "picture": path,
            "agent": table.label(spec.name, {"hybrid": spec.hybrid, "outside_training": outside}),
            "episode": worst.episode,
            "map": grid.name,
            "outcome": OUTCOME_NAMES[worst.recording.outcome],
            "fault": worst.recording.fault,
            "steps": len(worst.recording.actions),
            "shortest": worst.shortest,
            "command": evidence.command(folder, worst),
        }


def write_report(folder: Path, summary: Mapping[str, Any], evidence: Evidence) -> None:
    from fogwalk.reports import agent_plots

    plots = {"agents": plots_folder(folder) / "agents.svg"}
    agent_plots.plot_agents(summary, plots["agents"])
    for name, plot, wanted in (
        ("spread", agent_plots.plot_spread, True),
        ("teachers", agent_plots.plot_duels, evidence.teachers),
    ):
        if wanted and evidence.routable:
            plots[name] = plots_folder(folder) / f"{name}.svg"
            plot(summary, evidence, plots[name])
    write_page(
        folder,
        "evaluation.html",
        summary=summary,
        table=table.cells(list(summary["agents"].items())),
        notes=table.footnotes(summary),
        plots=plots,
        evidence=evidence,
        duel_columns=agent_plots.duel_columns(evidence),
        worst=list(_worst(folder, evidence)),
    )
