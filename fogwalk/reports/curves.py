"""Learning curves: a panel for each kind of figure that a training's rounds hold."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from fogwalk.reports import plotting
from fogwalk.reports.rounds import KINDS, Row, series_of


def plot_curves(history: Sequence[Row], path: Path) -> None:
    kinds = [kind for kind in KINDS if series_of(history[0], kind)]
    with plotting.drawing(path, 12, 3.6) as figure:
        figure.subplots_adjust(left=0.06, right=0.99, bottom=0.14, top=0.84, wspace=0.24)
        for axes, kind in zip(figure.subplots(1, len(kinds), squeeze=False)[0], kinds, strict=True):
            _panel(axes, kind, history)


def _panel(axes: Axes, kind: str, history: Sequence[Row]) -> None:
    (title, is_share, _), series = KINDS[kind], series_of(history[0], kind)
    seats = list({seat: 0 for _, _, seat in series})
    for key, training, seat in series:
        rows = [row for row in history if row[key] is not None]
        if seat:
            label = f"{seat}, {'in training' if training else 'against scripted'}"
        else:
            label = "training" if training else "validation"
        look = plotting.look(seats.index(seat) if seat else training)
        look |= {"linestyle": ":" if training else "-", "markersize": 4, "label": label}
        axes.plot([row["round"] for row in rows], [row[key] for row in rows], **look)
    for order, (stage, rows_of_stage) in enumerate(groupby(history, lambda row: row["stage"])):
        rounds = [row["round"] for row in rows_of_stage]
        axes.axvspan(rounds[0] - 0.5, rounds[-1] + 0.5, color="0.94" if order % 2 else "white", zorder=0)
        if len(history) <= len(rounds) * 8 and len(rounds) < len(history):
            middle, across = (rounds[0] + rounds[-1]) / 2, axes.get_xaxis_transform()
            axes.text(
                middle, 1.01, stage, transform=across, ha="center", va="bottom", color=plotting.MUTED, size=8
            )
    axes.set_title(title, pad=18)
    axes.set(xlabel="round", xlim=(0.5, len(history) + 0.5))
    plotting.linear_ticks(axes.xaxis, 8, whole=True)
    axes.grid(axis="y")
    if is_share:
        low, high = axes.get_ylim()
        axes.set_ylim(max(low, -0.005), min(high, 1.005))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    if len(series) > 1:
        axes.legend()
