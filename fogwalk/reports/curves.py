"""Learning curves: accuracy, solve rate and steps by round."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from fogwalk.reports import plotting

_PANELS = (
    ("Labels matched", {"train_accuracy": "training", "validation_accuracy": "validation"}),
    ("Validation maps solved", {"solved": "validation"}),
    ("Steps, failures charged the limit", {"steps": "validation"}),
)
_LINES = {"training": plotting.look(1), "validation": plotting.look(0)}


def plot_curves(history: Sequence[Mapping[str, Any]], path: Path) -> None:
    with plotting.drawing(path, 12, 3.6) as figure:
        _draw(figure, history)


def _draw(figure: Figure, history: Sequence[Mapping[str, Any]]) -> None:
    figure.subplots_adjust(left=0.06, right=0.99, bottom=0.14, top=0.84, wspace=0.24)
    panels = figure.subplots(1, 3)
    for axes, (title, series) in zip(panels, _PANELS, strict=True):
        for key, name in series.items():
            rows = [row for row in history if row[key] is not None]
            style: dict[str, Any] = {"label": name, "markersize": 4, **_LINES[name]}
            axes.plot([row["round"] for row in rows], [row[key] for row in rows], **style)
        for order, (stage, rows_of_stage) in enumerate(groupby(history, lambda row: row["stage"])):
            rounds = [row["round"] for row in rows_of_stage]
            axes.axvspan(rounds[0] - 0.5, rounds[-1] + 0.5, color="0.94" if order % 2 else "white", zorder=0)
            if len(rounds) * 8 >= len(history):
                middle, across = (rounds[0] + rounds[-1]) / 2, axes.get_xaxis_transform()
                axes.text(
                    middle,
                    1.01,
                    stage,
                    transform=across,
                    ha="center",
                    va="bottom",
                    color=plotting.MUTED,
                    size=8,
                )
        axes.set_title(title, pad=18)
        axes.set(xlabel="round", xlim=(0.5, len(history) + 0.5))
        plotting.linear_ticks(axes.xaxis, 8, whole=True)
        axes.grid(axis="y")
    for axes in panels[:2]:
        low, high = axes.get_ylim()
        axes.set_ylim(max(low, -0.005), min(high, 1.005))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    panels[0].legend()
