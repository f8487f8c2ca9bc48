"""The report of a game's evaluation: `report.html`, with its plots also as files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fogwalk.reports import game_table
from fogwalk.reports.evidence import replay_command
from fogwalk.reports.game_statistics import GameTally, Worst
from fogwalk.reports.page import plots_folder, write_page


def watch_command(folder: Path, tally: GameTally, worst: Worst) -> str:
    """One who plays alone is shown beside the baseline."""
    names = [tally.specs[agent].name for agent in tally.table_of(worst.agent)]
    return replay_command(folder, worst.episode, names + tally.rivals(worst.agent) * (tally.seats == 1))


def write_game_report(folder: Path, summary: Mapping[str, Any], tally: GameTally) -> None:
    from fogwalk.reports.game_plots import plot_results, plot_spreads
    from fogwalk.reports.plotting import shortened

    names, plots = (
        [shortened(spec.name) for spec in tally.specs],
        {"scores": plots_folder(folder) / "scores.svg"},
    )
    scores = [(agent, name, tally.scores[agent]) for agent, name in enumerate(names)]
    plot_spreads(scores, "Spread of scores", "score in an episode", False, plots["scores"])
    leads = [
        (agent, f"{name} \u2212 {shortened(', '.join(rivals))}", tally.leads[agent])
        for agent, name in enumerate(names)
        if (rivals := tally.rivals(agent))
        and (tally.seats, agent % 2) != (2, 1)  # that one mirrors its rival's
    ]
    if leads:
        plots["leads"] = plots_folder(folder) / "leads.svg"
        plot_spreads(
            leads, "Paired differences", "difference in score on the same deal", True, plots["leads"]
        )
    if tally.seats > 1:
        plots["results"] = plots_folder(folder) / "results.svg"
        plot_results(summary["agents"], plots["results"])
    write_page(
        folder,
        "game.html",
        summary=summary,
        table=game_table.cells(list(summary["agents"].items())),
        notes=game_table.footnotes(summary),
        plots=plots,
        tally=tally,
        worst=[(one, watch_command(folder, tally, one)) for one in tally.worst],
    )
