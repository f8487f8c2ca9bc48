"""A training sweep's plots: every seed's result, and every run's learning curve. A value has one colour."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from fogwalk.reports import plotting
from fogwalk.reports.agent_plots import BOTTOM, TOP, column, margin, rows_panel
from fogwalk.reports.plotting import INK, WIDTH, colour, drawing, panel, shortened
from fogwalk.reports.seeds import Judged, judged_by

Summary = Mapping[str, Any]

LONGEST_LABEL = 3.2  # inches
HEIGHT = 2.8  # inches, of the curves' axes


def _share_limits(low: float, high: float) -> tuple[float, float]:
    """No tick below 0% or above 100%, and room for a marker on either."""
    room = (high - low) * 0.03
    return max(low, -room), min(high, 1 + room)


def plot_seeds(summary: Summary, path: Path) -> None:
    rows = [
        (
            index,
            shortened(entry["label"], LONGEST_LABEL) + f" ({shortened(agent)})" * (len(entry["agents"]) > 1),
            own,
        )
        for index, entry in enumerate(summary["over_seeds"])
        for agent, own in entry["agents"].items()
    ]
    names, measures = [name for _, name, _ in rows], judged_by(summary["points"][0])
    left = margin(names)
    pitch = (WIDTH - left) / len(measures)
    with drawing(path, WIDTH, TOP + BOTTOM + 0.3 * len(rows) + 0.1) as figure:
        for place, (key, title, is_rate) in enumerate(measures):
            axes = rows_panel(figure, left + place * pitch, pitch - 0.4, len(rows), title, "")
            for row, (index, _, own) in enumerate(rows):
                each = np.array(own[f"{key}_by_seed"], float)
                axes.plot(
                    own[f"{key}_interval"] or (np.nan,) * 2,
                    (row, row),
                    color=colour(index),
                    lw=7,
                    alpha=0.25,
                    solid_capstyle="butt",
                )
                axes.plot(
                    each,
                    np.full(len(each), row),
                    "o",
                    color=colour(index),
                    markersize=5,
                    mec="white",
                    mew=0.5,
                )
                axes.plot(np.array([own[key]], float), row, "|", color=INK, markersize=13, mew=1.3)
            plotting.linear_ticks(axes.xaxis)
            if is_rate:
                axes.set_xlim(_share_limits(*axes.get_xlim()))
                axes.xaxis.set_major_formatter(PercentFormatter(1))
            if not place:
                column(axes, names, -1)


def _curve(history: Sequence[Mapping[str, str]], key: str) -> list[float]:
    """The mean over the seats, where each has its own."""
    return [
        float(
            np.mean(
                [float(text or "nan") for name, text in row.items() if name.partition("_")[0] == key]
                or np.nan
            )
        )
        for row in history
    ]


def _curves(axes: Axes, summary: Summary, histories: Sequence[Any], judged: Judged) -> list[Any]:
    """Return each value's entry for a legend."""
    repeats, lines = summary["repeats"], []
    for index in range(len(summary["over_seeds"])):
        curves = np.array(
            [_curve(one, judged.key) for one in histories[index * repeats : (index + 1) * repeats]]
        )
        rounds = np.arange(curves.shape[1]) + 1
        if repeats > 1:
            axes.plot(rounds, curves.T, color=colour(index), linewidth=0.7, alpha=0.4)
        lines += axes.plot(
            rounds, curves.mean(axis=0), linewidth=1.8, markersize=4, zorder=3, **plotting.look(index)
        )
    axes.set(title=judged.title, xlabel="round")
    plotting.linear_ticks(axes.xaxis, 10, whole=True)
    axes.grid(axis="y")
    if judged.is_rate:
        axes.set_ylim(_share_limits(*axes.get_ylim()))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return lines


def plot_all_curves(folder: Path, summary: Summary, path: Path) -> None:
    histories = [
        list(csv.DictReader((folder / point["folder"] / "history.csv").read_text("utf-8").splitlines()))
        for point in summary["points"]
    ]
    labels = [shortened(entry["label"], LONGEST_LABEL) for entry in summary["over_seeds"]]
    measures, (columns, legend) = judged_by(summary["points"][0]), plotting.legend_shape(labels, WIDTH)
    pitch = WIDTH / len(measures)
    with drawing(path, WIDTH, TOP + HEIGHT + BOTTOM + legend) as figure:
        for place, judged in enumerate(measures):
            axes = panel(figure, place * pitch + 0.65, TOP, pitch - 0.85, HEIGHT)
            lines = _curves(axes, summary, histories, judged)
        plotting.add_legend(figure, lines, labels, columns)
