"""The figures in a training's rounds: their kinds, and the line that tells of a round."""

from collections.abc import Mapping
from typing import Any

Row = Mapping[str, Any]

# For each kind of figure: its panel's title, whether it is a share, and how a round's line says it.
# A key is a kind, with `train_` or `validation_` before it and a seat's name after it where they apply.
KINDS = {
    "accuracy": ("Labels matched", True, "accuracy {:.1%}"),
    "score": ("Score", False, "score {:.1f}"),
    "wins": ("Games won against scripted", True, "wins {:.1%}"),
    "solved": ("Validation maps solved", True, "solved {:.1%}"),
    "steps": ("Steps, failures charged the limit", False, "{:.1f} steps"),
    "error": ("Error of the Q-values", False, ""),
}


def series_of(row: Row, kind: str) -> list[tuple[str, bool, str]]:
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
        for kind, (_, _, words) in KINDS.items()
        for key, training, seat in series_of(row, kind)
        if not training and row[key] is not None
    ]
    return f"Round {row['round']}/{row['rounds']} ({row['stage']}, {row['seconds']:.0f} s): {', '.join(said)}"
