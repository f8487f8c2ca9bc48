"""The results table as text cells, shared by the terminal and the report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rich import box
from rich.segment import Segments
from rich.table import Table
from rich.text import Text

from fogwalk import console

Figures = Mapping[str, Any]  # one agent's part of summary.json

# key, heading, format
_COLUMNS = (
    ("steps", "steps", ".1f"),
    ("moves", "moves", ".1f"),
    ("bumps", "bumps", ".1f"),
    ("spl", "SPL", ".3f"),
    ("steps_vs_teacher", "vs teacher", "+.1f"),
    ("rescues", "rescues", ".2f"),
    ("expanded", "expanded", ",.0f"),
    ("moves_over_known", "moves / known route", ".3f"),
    ("known_over_shortest", "known route / shortest", ".3f"),
)


@dataclass(frozen=True)
class Cell:
    value: str
    interval: str = ""


def label(name: str, figures: Figures) -> str:
    return name + " (hybrid)" * figures["hybrid"] + " *" * bool(figures["outside_training"])


def mean(figures: Figures, key: str, form: str, scale: float = 1) -> Cell:
    value, interval = figures.get(key), figures.get(f"{key}_interval")
    if value is None:
        return Cell("-")
    half = interval and format((interval[1] - interval[0]) / 2 * scale, form.lstrip("+"))
    return Cell(format(value * scale, form), f"\u00b1{half}" if half else "")


def milliseconds(figures: Figures) -> Cell:
    return mean(figures, "seconds_each", ".3f" if figures["seconds_each"] < 0.01 else ".1f", 1000)


def rate(value: float | None, interval: Sequence[float] | None) -> Cell:
    """A rate short of 100% is never rounded up to it."""
    if value is None:
        return Cell("-")
    shown = value if value == 1 else min(value, 0.9999)
    return Cell(f"{shown:.2%}", f"{interval[0] * 100:.1f}-{interval[1] * 100:.1f}" if interval else "")


def cells(agents: Sequence[tuple[str, Figures]]) -> tuple[list[str], list[list[Cell]]]:
    """The headings and the rows, without the columns that no agent has."""
    columns = [
        column for column in _COLUMNS if any(figures.get(column[0]) is not None for _, figures in agents)
    ]
    rows = []
    for name, figures in agents:
        time = milliseconds(figures)
        means = [mean(figures, key, form) for key, _, form in columns]
        rows.append(
            [Cell(label(name, figures)), rate(figures["solved"], figures["solved_interval"]), *means, time]
        )
    return ["agent", "solved", *(heading for _, heading, _ in columns), "ms each"], rows


def footnotes(summary: Mapping[str, Any]) -> list[str]:
    maps, notes = summary["maps"], []
    if maps["with_route"] > 1:
        notes.append(
            "Intervals are 95%. Steps are moves plus bumps; a failed episode is charged the step limit."
        )
        notes.append("SPL: success weighted by path length. vs teacher: the difference in steps, map by map.")
    if missing := maps["count"] - maps["with_route"]:
        notes.append(
            f"{missing:,} of {maps['count']:,} maps have no route: unreachable, and left out of the figures."
        )
    return notes + agent_notes(summary)


def agent_notes(summary: Mapping[str, Any]) -> list[str]:
    agents, notes = summary["agents"], []
    if any(figures["outside_training"] for figures in agents.values()):
        notes.append(
            "* Outside its training: this network learned on maps of another size or with other ends."
        )
    for name, figures in agents.items():
        if figures["first_error"]:
            notes.append(
                f"{name} failed in {figures['errors']:,} episodes, first with: {figures['first_error']}"
            )
    return notes


def print_table(headings: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
    """Intervals stand beside their figures, or under them in a narrow terminal. Nothing is ever cut off."""
    for joint in (" ", "\n"):
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for index, heading in enumerate(headings):
            table.add_column(Text(heading), justify="right" if index else "left", no_wrap=True)
        for row in rows:
            texts = (
                Text.assemble(console.plain(c.value), (joint + c.interval if c.interval else "", "dim"))
                for c in row
            )
            table.add_row(*texts)
        width = console.out.measure(table, options=console.out.options.update_width(10_000)).maximum
        if width <= console.out.width or not console.out.is_terminal:
            break
    console.out.print(Segments(console.out.render(table, console.out.options.update_width(width))))
