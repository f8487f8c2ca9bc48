"""A sweep's plots: one figure against the swept value, with a series for each agent."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from fogwalk.reports import plotting
from fogwalk.reports.plotting import INK, MUTED, drawing, panel

WIDTH, LEFT, TOP, HEIGHT = 5.0, 0.75, 0.35, 2.3  # inches; the height is that of the axes
ACROSS = WIDTH - LEFT - 0.25
MOST_LABELS = 16


@dataclass(frozen=True)
class Measure:
    key: str  # in summary.json
    title: str
    unit: str
    kind: str = "amount"  # or rate (0 to 100%), ratio (from one), difference, time (seconds, shown in ms)


@dataclass(frozen=True)
class Series:
    label: str  # empty for a figure of the maps, which needs no legend
    agent: int
    figures: Sequence[Mapping[str, Any]]  # one for each value; empty where the agent did not run


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _numeric_axis(axes: Axes, values: Sequence[float]) -> bool:
    """Return whether the scale is logarithmic, as suits values that grow by factors."""
    low, high = min(values), max(values)
    if log := len(values) > 2 and low > 0 and high >= 16 * low and float(np.median(values)) < high / 4:
        axes.set(xscale="log", xlim=(low / 1.2, high * 1.2))
        plotting.log_ticks(axes.xaxis, low / 1.2, high * 1.2)
    else:
        plotting.linear_ticks(axes.xaxis, 6, whole=all(isinstance(value, int) for value in values))
    return log


def _series(axes: Axes, places: NDArray, series: Series, measure: Measure, joined: bool) -> Line2D:
    """A value that was not measured leaves a gap. Return the series' entry for a legend."""
    order, scale = np.argsort(places, kind="stable"), 1000 if measure.kind == "time" else 1
    points, places = [series.figures[index] for index in order], places[order]
    values = np.array([point.get(measure.key) for point in points], float) * scale
    spans = (
        np.array([point.get(f"{measure.key}_interval") or (None, None) for point in points], float) * scale
    )
    outside = np.array([bool(point.get("outside_training")) for point in points])
    look = plotting.look(series.agent) if series.label else {"color": INK, "marker": "o"}
    look |= {"markersize": 5 if len(points) < 40 else 2, "linewidth": 1.4}
    axes.vlines(places, *spans.T, color=look["color"], linewidth=1)
    (line,) = axes.plot(places, values, linestyle="-" if joined else "none", **look)
    if outside.any():
        axes.plot(places[outside], values[outside], linestyle="none", markerfacecolor="white", **look)
    return line


def _value_axis(axes: Axes, measure: Measure, series: Sequence[Series]) -> None:
    if measure.kind == "rate":
        axes.set_ylim(-0.03, 1.03)
        plotting.percent_ticks(axes.yaxis)
    elif measure.kind == "time":
        times = [max(point[measure.key] * 1000, 1e-6) for one in series for point in one.figures if point]
        axes.set(yscale="log", ylim=(min(times) / 2, max(times) * 2))
        plotting.log_ticks(axes.yaxis, *axes.get_ylim())
    else:
        base = float(measure.kind == "ratio")
        low, high = min(axes.dataLim.y0, base), max(axes.dataLim.y1, base)
        if measure.kind == "amount":  # an interval over very few maps can reach below zero
            low = 0
        room = (high - low) * 0.04 or 0.5
        axes.set_ylim(low - room, high + room)
        axes.axhline(base, color=MUTED, linewidth=0.6, zorder=1)
        plotting.linear_ticks(axes.yaxis)


def plot_measure(summary: Mapping[str, Any], measure: Measure, series: Sequence[Series], path: Path) -> None:
    values = [point["value"] for point in summary["points"]]
    numeric, every = all(map(_is_number, values)), math.ceil(len(values) / MOST_LABELS)
    ticks = [] if numeric else [plotting.shortened(p["label"], 1.3) for p in summary["points"][::every]]
    widest_tick = max(map(plotting.text_width, ticks), default=0)
    slanted = widest_tick * len(ticks) > ACROSS * 0.95
    below = 0.52 + slanted * widest_tick * 0.7
    labels = [one.label for one in series if one.label]
    columns, legend = plotting.legend_shape(labels, WIDTH)
    with drawing(path, WIDTH, TOP + HEIGHT + below + legend) as figure:
        axes = panel(figure, LEFT, TOP, ACROSS, HEIGHT)
        lines = []
        for index, one in enumerate(series):
            beside = (index - (len(series) - 1) / 2) * min(0.14, 0.7 / len(series))
            places = np.array(values, float) if numeric else np.arange(len(values)) + beside
            lines.append(_series(axes, places, one, measure, joined=numeric))
        if numeric:
            axes.update_datalim([(value, 0) for value in values], updatey=False)
            axes.autoscale_view()
            log = _numeric_axis(axes, values)
        else:
            style: dict[str, Any] = (
                {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
            )
            axes.set_xticks(range(0, len(values), every), ticks, **style)
            axes.set_xlim(-0.5, len(values) - 0.5)
        _value_axis(axes, measure, series)
        axes.grid(axis="y")
        swept = plotting.shortened(summary["key"], ACROSS - 1) + ", log scale" * (numeric and log)
        axes.set(title=measure.title, ylabel=measure.unit, xlabel=swept)
        if labels:
            plotting.add_legend(figure, lines, labels, columns)
