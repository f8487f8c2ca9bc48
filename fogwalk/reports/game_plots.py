"""A game's plots. Each agent has a row, so colour is never the only way to tell them."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from fogwalk.reports import plotting
from fogwalk.reports.agent_plots import BINS, BOTTOM, TOP, column, margin, rows_panel
from fogwalk.reports.game_statistics import Spread
from fogwalk.reports.plotting import FAILED, INK, MUTED, WIDTH, colour, drawing
from fogwalk.reports.table import mean, rate


def plot_spreads(
    rows: Sequence[tuple[int, str, Spread]], title: str, unit: str, signed: bool, path: Path
) -> None:
    """A histogram for each agent's number, label and spread, on one scale. `signed` marks zero."""
    seen = [value for _, _, spread in rows for value in spread.counts] + [0] * signed
    width = math.ceil((max(seen) - min(seen) + 1) / BINS)
    edges = np.arange(min(seen) // width * width, max(seen) + width + 1, width) - 0.5
    left, words = margin([name for _, name, _ in rows]), []
    with drawing(path, WIDTH, TOP + BOTTOM + (0.6 if len(rows) < 12 else 0.3) * len(rows)) as figure:
        axes = rows_panel(figure, left, WIDTH - left - 1.6, len(rows), title, unit)
        for row, (agent, _, spread) in enumerate(rows):
            heights = np.histogram(list(spread.counts), edges, weights=list(spread.counts.values()))[0]
            floor, fill = row + 0.4, colour(agent)
            tops = floor - 0.8 * np.append(heights, 0) / heights.max()
            axes.fill_between(edges, floor, tops, step="post", color=fill, linewidth=0)
            ends = [min(spread.counts), max(spread.counts)]
            axes.plot(ends, [floor, floor], color=fill, linewidth=0.8, marker="|", markersize=5)
            axes.plot([spread.total / spread.n] * 2, [floor - 0.8, floor], color=INK, linewidth=1)
            cell = mean(
                {"mean": spread.value, "mean_interval": spread.interval}, "mean", "+" * signed + ".2f"
            )
            words.append(f"mean {cell.value} {cell.interval}")
        if signed:
            axes.axvline(0, color=MUTED, linewidth=0.9, linestyle=(0, (3, 2)))
        axes.set_xlim(edges[0] - width, edges[-1] + width)
        plotting.linear_ticks(axes.xaxis, 10, whole=True)
        column(axes, [name for _, name, _ in rows], -1)
        column(axes, words, 1)


def plot_results(agents: Mapping[str, Any], path: Path) -> None:
    """Each agent's wins, draws and losses as one bar."""
    names = [f"{plotting.shortened(name)} ({figures['seat']})" for name, figures in agents.items()]
    wins, draws, losses = np.array(
        [[a[key] for key in ("wins", "draws", "losses")] for a in agents.values()]
    ).T
    rows, left = np.arange(len(names)), margin(names)
    with drawing(path, WIDTH, TOP + BOTTOM + 0.3 * len(names) + 0.1) as figure:
        axes = rows_panel(
            figure, left, WIDTH - left - 1.6, len(names), "Wins, draws and losses", "of the games"
        )
        axes.barh(rows, wins, 0.6, color=[colour(row) for row in range(len(rows))])
        axes.barh(rows, draws, 0.6, wins, color="#9AA6BA")
        axes.barh(rows, losses, 0.6, wins + draws, color="white", edgecolor=FAILED, hatch="////", lw=0)
        axes.hlines(rows, *np.transpose([a["wins_interval"] for a in agents.values()]), color=INK, lw=1.2)
        axes.set_xlim(0, 1)
        plotting.percent_ticks(axes.xaxis)
        column(axes, names, -1)
        column(axes, [f"wins {rate(a['wins'], a['wins_interval']).value}" for a in agents.values()], 1)
