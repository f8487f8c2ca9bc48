"""Learning curves: a panel for each kind of figure that a training's rounds hold."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from fogwalk.reports import plotting

Row = Mapping[str, Any]

# For each kind of figure: its panel's title, whether it is a share, and how a round's line says it.
# A key is a kind, with `train_` or `validation_` before it and a seat's name after it where they apply.
_KINDS = {
    "accuracy": ("Labels matched", True, "accuracy {:.1%}"),
    "score": ("Score", False, "score {:.1f}"),
    "wins": ("Games won against scripted", True, "wins {:.1%}"),
    "solved": ("Validation maps solved", True, "solved {:.1%}"),
    "steps": ("Steps, failures charged the limit", False, "{:.1f} steps"),
    "error": ("Error of the Q-values", False, ""),
}


def _series(row: Row, kind: str) -> list[tuple[str, bool, str]]:
    """Each key of this kind, whether it is of training, and its seat."""
    parts = ((key, key.removeprefix("train_").removeprefix("validation_").partition("_")) for key in row)
    return [
        (key, key.startswith("train_") or kind == "error", seat)
        for key, (own, _, seat) in parts
        if own == kind
    ]


def describe_round(row: Row) -> str:
    said = [
        f"{seat} {words.format(row[key])}".strip()
        for kind, (_, _, words) in _KINDS.items()
        for key, training, seat in _series(row, kind)
        if not training and row[key] is not None
    ]
    return f"Round {row['round']}/{row['rounds']} ({row['stage']}, {row['seconds']:.0f} s): {', '.join(said)}"


def plot_curves(history: Sequence[Row], path: Path) -> None:
    kinds = [kind for kind in _KINDS if _series(history[0], kind)]
    with plotting.drawing(path, 12, 3.6) as figure:
        figure.subplots_adjust(left=0.06, right=0.99, bottom=0.14, top=0.84, wspace=0.24)
        for axes, kind in zip(figure.subplots(1, len(kinds), squeeze=False)[0], kinds, strict=True):
            _panel(axes, kind, history)


def _panel(axes: Axes, kind: str, history: Sequence[Row]) -> None:
    (title, is_share, _), series = _KINDS[kind], _series(history[0], kind)
    seats = list({seat: 0 for _, _, seat in series})
    for key, training, seat in series:
        rows = [row for row in history if row[key] is not None]
        label = (
            f"{seat}, {'in training' if training else 'against scripted'}"
            if seat
            else "training"
            if training
            else "validation"
        )
        look = plotting.look(seats.index(seat) if seat else training) | {
            "linestyle": ":" if training else "-"
        }
        axes.plot(
            [row["round"] for row in rows], [row[key] for row in rows], label=label, markersize=4, **look
        )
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
