"""An evaluation's plots. Each agent has a row or a panel, so colour is never the only way to tell them."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from fogwalk.reports import plotting, table
from fogwalk.reports.evidence import Evidence
from fogwalk.reports.plotting import FAILED, INK, MUTED, WIDTH, agent_label, colour, drawing, number, panel

Summary = Mapping[str, Any]

TOP, BOTTOM = 0.35, 0.55  # inches, for a title and for an axis
BINS = 70


def margin(names: Sequence[str]) -> float:
    return max(map(plotting.text_width, names)) + 0.2


def rows_panel(figure: Figure, left: float, width: float, count: int, title: str, unit: str) -> Axes:
    """Axes in which row i lies at height i, the first on top."""
    axes = panel(figure, left, TOP, width, figure.get_figheight() - TOP - BOTTOM)
    axes.set(ylim=(count - 0.5, -0.5), yticks=[], title=title, xlabel=unit)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    return axes


def column(
    axes: Axes, words: Sequence[str], side: int, colours: Sequence[str] = (), gap: float = 0.08
) -> None:
    """A word for each row, `gap` inches outside the left (-1) or the right (1) edge."""
    place = (side > 0) + side * gap / (axes.get_position().width * WIDTH)
    style: dict[str, Any] = {"va": "center", "ha": "left" if side > 0 else "right"}
    for row, word in enumerate(words):
        axes.text(
            place,
            row,
            word,
            color=colours[row] if colours else INK,
            transform=axes.get_yaxis_transform(),
            **style,
        )


def _intervals(axes: Axes, agents: Sequence[Summary], key: str, scale: float = 1) -> None:
    if spans := {row: span for row, figures in enumerate(agents) if (span := figures[f"{key}_interval"])}:
        axes.hlines(list(spans), *np.transpose(list(spans.values())) * scale, color=INK, linewidth=1.2)


def plot_agents(summary: Summary, path: Path) -> None:
    """Solve rate, moves and time, side by side."""
    names = [agent_label(*agent) for agent in summary["agents"].items()]
    agents, rows, left = list(summary["agents"].values()), np.arange(len(names)), margin(names)
    colours, pitch = [colour(row) for row in range(len(names))], (WIDTH - left) / 3
    rates, moves, times = (
        np.array([a[key] for a in agents], float) for key in ("solved", "moves", "seconds_each")
    )
    with drawing(path, WIDTH, TOP + BOTTOM + 0.3 * len(names) + 0.1) as figure:
        solved, walked, timed = (
            rows_panel(figure, left + index * pitch, pitch - 1.0, len(names), *words)
            for index, words in enumerate(
                (("Solved", "of maps with a route"), ("Moves", "mean"), ("Time", "ms an episode, log scale"))
            )
        )
        column(solved, names, -1)
        solved.set_xlim(0, 1)
        plotting.percent_ticks(solved.xaxis, 2)
        if summary["maps"]["with_route"]:
            solved.barh(rows, rates, 0.6, color=colours)
            solved.barh(rows, 1 - rates, 0.6, rates, color="white", edgecolor=FAILED, hatch="////", lw=0)
            walked.barh(rows, moves, 0.6, color=colours)
            walked.axvline(summary["maps"]["shortest"], color=INK, linewidth=0.9, linestyle=(0, (3, 2)))
        _intervals(solved, agents, "solved")
        column(solved, [table.rate(a["solved"], a["solved_interval"]).value for a in agents], 1)
        _intervals(walked, agents, "moves")
        walked.set_xlim(0, max(walked.get_xlim()[1], 1))
        plotting.linear_ticks(walked.xaxis, 3)
        column(walked, ["-" if np.isnan(mean) else f"{mean:,.1f}" for mean in moves], 1)
        times = np.maximum(times * 1000, 1e-6)
        timed.set(xscale="log", xlim=(times.min() / 5, times.max() * 3))
        plotting.log_ticks(timed.xaxis, *timed.get_xlim(), most=4)
        timed.scatter(times, rows, 45, colours)
        _intervals(timed, agents, "seconds_each", 1000)
        column(timed, [number(time) for time in times], 1)


def _span(low: float, high: float) -> tuple[float, float, bool]:
    """Limits round these values, and whether they are so far apart that the scale should be logarithmic."""
    if low > 0 and high > 4 * low:
        return low / 1.12, high * 1.12, True
    room = max((high - low) * 0.05, 2)
    return max(low - room, -0.5), high + room, False


def _ticks(axes: Axes, which: str, low: float, high: float, log: bool, most: int) -> None:
    axes.set(**{f"{which}scale": "log" if log else "linear", f"{which}lim": (low, high)})
    axis = axes.xaxis if which == "x" else axes.yaxis
    if log:
        plotting.log_ticks(axis, low, high, most)
    else:
        plotting.linear_ticks(axis, most - 1, whole=True)


def _edges(low: float, high: float, log: bool) -> NDArray[np.float64]:
    """Each bin spans an even count of numbers: between fixed ends, all routes are even or all are odd."""
    if log:
        return np.maximum(np.unique(np.geomspace(low, high + 2, BINS) // 2) * 2 - 0.5, 0.5)
    width = 2 * math.ceil((high - low) / BINS / 2)
    return np.arange(max(math.floor(low), 0) - 0.5, high + width, width)


def _histogram(
    axes: Axes, row: int, values: NDArray, counts: NDArray, edges: NDArray, widths: NDArray
) -> str:
    """Return the words for its median."""
    heights, floor = np.histogram(values, edges, weights=counts)[0] / widths, row + 0.4
    fill = colour(row - 1) if row else "#9AA6BA"
    tops = floor - 0.8 * np.append(heights, 0) / heights.max()
    median = values[np.searchsorted(counts.cumsum(), counts.sum() / 2)]
    axes.fill_between(edges, floor, tops, step="post", color=fill, linewidth=0)
    axes.plot(values[[0, -1]], [floor, floor], color=fill, linewidth=0.8, marker="|", markersize=5)
    axes.plot([median, median], [floor - 0.8, floor], color=INK, linewidth=1)
    return f"median {median:,.0f}"


def plot_spread(summary: Summary, evidence: Evidence, path: Path) -> None:
    """A histogram of moves for each agent, under that of the shortest routes. Some map must have a route."""
    names = ["shortest route", *(agent_label(*agent) for agent in summary["agents"].items())]
    spreads = [histogram.items() for histogram in (evidence.shortest, *evidence.moves)]
    seen = np.concatenate([values for values, _ in spreads])
    low, high, log = _span(seen.min(), seen.max())
    edges, left = _edges(low, high, log), margin(names)
    with drawing(path, WIDTH, TOP + BOTTOM + (0.46 if len(names) < 16 else 0.3) * len(names)) as figure:
        unit = "moves in a solved episode" + ", log scale" * log
        axes = rows_panel(figure, left, WIDTH - left - 2.35, len(names), "Spread of moves", unit)
        _ticks(axes, "x", low, high, log, 9)
        widths = np.diff(np.log(edges) if log else edges)
        medians = [
            _histogram(axes, row, *spread, edges, widths) if len(spread[0]) else ""
            for row, spread in enumerate(spreads)
        ]
        failures = [evidence.routable - int(counts.sum()) for _, counts in spreads[1:]]
        column(axes, names, -1)
        column(axes, medians, 1)
        column(
            axes,
            ["", *(f"{count:,} failed" if count else "none failed" for count in failures)],
            1,
            [FAILED if count else MUTED for count in (0, *failures)],
            gap=1.25,
        )


def duel_columns(evidence: Evidence) -> int:
    return min(len(evidence.teachers), 3 if len(evidence.teachers) in (5, 6, 9) else 4)


def plot_duels(summary: Summary, evidence: Evidence, path: Path) -> None:
    """Each agent's steps against its teacher's, a point for each sampled map, on shared scales."""
    agents, columns = list(summary["agents"].items()), duel_columns(evidence)
    pitch = WIDTH / max(columns, 3)
    side, height = pitch - 0.8, pitch + 0.45
    shown = evidence.steps[[*evidence.teachers, *evidence.teachers.values()]]
    low, high, log = _span(shown.min(), shown.max())
    with drawing(path, pitch * columns, height * math.ceil(len(evidence.teachers) / columns)) as figure:
        for index, (agent, teacher) in enumerate(evidence.teachers.items()):
            row, place = divmod(index, columns)
            axes = panel(figure, place * pitch + 0.65, row * height + 0.6, side, side)
            for which in "xy":
                _ticks(axes, which, low, high, log, 4 if columns > 3 else 5)
            axes.plot((low, high), (low, high), color=MUTED, linewidth=0.8)
            steps, solved = evidence.steps[[teacher, agent]], evidence.solved[[teacher, agent]].all(axis=0)
            alpha = float(np.clip(12 / math.sqrt(steps.shape[1]), 0.25, 0.9))
            axes.plot(*steps[:, solved], "o", color=colour(agent), markersize=3.2, mew=0, alpha=alpha)
            axes.plot(*steps[:, ~solved], "x", color=FAILED, markersize=4, mew=0.8)
            name, figures = agents[agent]
            axes.set_title(agent_label(name, figures, 0.8 * side - 0.6 * figures["hybrid"]), pad=19)
            score = "wins {:,}, ties {:,}, loses {:,}".format(*evidence.duels[agent])
            size = min(8, plotting.FONT_SIZE * (side + 0.1) / plotting.text_width(score))
            axes.text(0, 1 + 0.08 / side, score, transform=axes.transAxes, color=MUTED, size=size)
            axes.set_xlabel(f"steps of {plotting.shortened(agents[teacher][0], side - 0.5)}")
            if not place:
                axes.set_ylabel("steps" + ", log scales" * log)
