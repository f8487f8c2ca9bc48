"""The style that all plots share. Layouts are fixed in inches: an automatic one draws each plot twice."""

import math
import unicodedata
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator, PercentFormatter

from fogwalk import console
from fogwalk.reports import table
from simulator.files import atomic

INK, MUTED, RULE, FAILED = "#18202E", "#57637A", "#DDE2EA", "#BB2D1E"
# Okabe and Ito's hues, with the yellow darkened to show on white. Markers differ too.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#9C8A00", "#444B59")
MARKERS = "os^DvPh*"
FONT_SIZE = 9
WIDTH = 10.0  # inches, of a plot that spans the page
LONGEST_NAME = 2.0  # inches

_STYLE: dict[Any, Any] = {
    "font.size": FONT_SIZE,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "text.parse_math": False,  # users' names are text
    "text.color": INK,
    "svg.fonttype": "none",  # so that the viewer finds a font for any script, and an editor can change words
    "pdf.fonttype": 42,  # text that can be searched
    "svg.hashsalt": "fogwalk",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": MUTED,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 10,
    "axes.titley": 1.0,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
}


@contextmanager
def styled() -> Iterator[None]:
    """The caller's settings neither reach what is drawn in this block nor are changed."""
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    with matplotlib.rc_context(defaults | _STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


@contextmanager
def drawing(path: Path, width: float, height: float) -> Iterator[Figure]:
    """A figure that is saved when the block ends."""
    with styled():
        figure = Figure(figsize=(width, height), dpi=110)
        yield figure
        with atomic(path) as draft:
            figure.savefig(draft, metadata={"Date": None})


def panel(figure: Figure, left: float, top: float, width: float, height: float) -> Axes:
    """Axes at a place given in inches from the figure's top left corner."""
    across, down = figure.get_size_inches()
    return figure.add_axes((left / across, 1 - (top + height) / down, width / across, height / down))


def colour(agent: int) -> str:
    return COLOURS[agent % len(COLOURS)]


def look(agent: int) -> dict[str, Any]:
    """A colour and a marker; no two of 64 agents share both."""
    return {"color": colour(agent), "marker": MARKERS[(agent + agent // len(COLOURS)) % len(MARKERS)]}


def text_width(text: str) -> float:
    """Inches, on the generous side, since the viewer chooses the font."""
    ems = (
        1 if unicodedata.east_asian_width(c) in "WF" or c in "MWmw@%" else 0.72 if c.isupper() else 0.6
        for c in text
    )
    return sum(ems) * FONT_SIZE / 72


def shortened(text: str, width: float = LONGEST_NAME) -> str:
    """One line of at most `width` inches. The middle goes, because long names tend to differ at the end."""
    text = " ".join(console.plain(text).split())
    short, kept = text, min(len(text) // 2, 60)
    while text_width(short) > width and kept > 1:
        kept -= 1
        short = f"{text[:kept]}\u2026{text[-kept:]}"
    return short


def agent_label(name: str, figures: Mapping[str, Any], width: float = LONGEST_NAME) -> str:
    return table.label(shortened(name, width), figures)


def legend_shape(labels: Sequence[str], width: float) -> tuple[int, float]:
    """Its columns and its height in inches, under a figure of this width."""
    columns = max(int((width - 0.2) / (max(map(text_width, labels), default=0) + 0.55)), 1)
    rows = math.ceil(len(labels) / columns)
    return math.ceil(len(labels) / max(rows, 1)), 0.19 * rows + 0.05


def add_legend(figure: Figure, lines: Sequence[Any], labels: Sequence[str], columns: int) -> None:
    """Older Matplotlibs drop a label that begins with an underscore, so the words go in afterwards."""
    key = figure.legend(lines, ["-"] * len(lines), loc="lower center", ncols=columns, columnspacing=1)
    for text, label in zip(key.get_texts(), labels, strict=True):
        text.set_text(label)


def number(value: float, _position: object = None) -> str:
    """Three significant figures, or all of a large number's whole part."""
    return f"{value:,.0f}" if abs(value) >= 999.5 else f"{value:.3g}"


def _tick(value: float, _position: object = None) -> str:
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if abs(value) >= max(size, 1e4):
            return f"{value / size:g}{suffix}"
    return f"{value:,g}"


def linear_ticks(axis: Axis, most: int = 5, whole: bool = False) -> None:
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1))
    axis.set_major_formatter(FuncFormatter(_tick))


def percent_ticks(axis: Axis, parts: int = 4) -> None:
    axis.set_major_locator(FixedLocator([part / parts for part in range(parts + 1)]))
    axis.set_major_formatter(PercentFormatter(1, 0))


def log_ticks(axis: Axis, low: float, high: float, most: int = 6) -> None:
    """As many round numbers as fit, written plainly. `low` is positive."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for leads in ((1, 1.5, 2, 3, 4, 5, 7), (1, 2, 3, 5), (1, 2, 5), (1, 3), (1,)):
        ticks = [tick for power in powers for lead in leads if low <= (tick := lead * 10.0**power) <= high]
        if len(ticks) <= most:
            break
    axis.set_major_locator(FixedLocator(ticks[:: len(ticks) // (most + 1) + 1] or [low, high]))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(_tick))
