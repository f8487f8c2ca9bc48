"""A study's report on A4 pages, lying on their side."""

import io
import itertools
import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from fogwalk import console
from fogwalk.reports import plotting
from fogwalk.tuning import plots, results, rows
from fogwalk.tuning.record import Study
from simulator.files import write_bytes

WIDTH, HEIGHT, MARGIN = 11.69, 8.27, 0.6  # inches, as is every length here
LEFT = (WIDTH - plotting.WIDTH) / 2
RIGHT = LEFT + plotting.WIDTH
LINE, ROW = 0.19, 0.235
SETTINGS_ACROSS = 7  # more go into further tables


class _Pages:
    """Writes downwards, and turns the page when the next thing would not fit."""

    def __init__(self, file: PdfPages, title: str) -> None:
        self.file, self.title = file, title
        self.figure, self.top = Figure(figsize=(WIDTH, HEIGHT)), MARGIN

    def turn(self) -> None:
        self.top = HEIGHT - 0.5
        self.text(self.title, LEFT, size=8, color=plotting.MUTED)
        self.text(str(self.file.get_pagecount() + 1), RIGHT, size=8, color=plotting.MUTED, ha="right")
        self.file.savefig(self.figure)
        self.figure, self.top = Figure(figsize=(WIDTH, HEIGHT)), MARGIN

    def make_room(self, height: float) -> bool:
        """Whether that took a new page."""
        if full := self.top + height > HEIGHT - MARGIN:
            self.turn()
        return full

    def text(self, words: str, left: float, **style: Any) -> None:
        self.figure.text(left / WIDTH, 1 - (self.top + 0.165) / HEIGHT, console.plain(words), **style)

    def line(self, points: Sequence[tuple[float, float]], **style: Any) -> None:
        """Through points given from the left edge and down from the present line."""
        across, up = [x / WIDTH for x, _ in points], [1 - (self.top + y) / HEIGHT for _, y in points]
        self.figure.add_artist(Line2D(across, up, **style))

    def rule(self, color: str = plotting.RULE) -> None:
        self.line([(LEFT, 0), (RIGHT, 0)], color=color, linewidth=0.6)

    def paragraph(self, words: str, size: float = 9, density: float = 1, **style: Any) -> None:
        for line in textwrap.wrap(words, int(1330 * density / size), break_on_hyphens=False):
            self.make_room(LINE)
            self.text(line, LEFT, size=size, **style)
            self.top += LINE * size / 9

    def heading(self, words: str, room: float) -> None:
        self.top += 0.2 * (self.top > MARGIN)
        self.make_room(0.3 + room)
        self.paragraph(words, 13, weight="bold")

    def cells(self, cells: Sequence[str], widths: Sequence[float], names: int, **style: Any) -> None:
        """The first `names` of them are set to the left, and the others to the right."""
        edges = itertools.pairwise(itertools.accumulate(widths, initial=LEFT))
        for index, (cell, (left, right)) in enumerate(zip(cells, edges, strict=True)):
            place, side = (left, "left") if index < names else (right, "right")
            self.text(plotting.shortened(cell, (right - left) * 1.1), place, ha=side, size=8, **style)
        self.top += ROW

    def headings(self, cells: Sequence[str], widths: Sequence[float], names: int) -> None:
        self.cells(cells, widths, names, color=plotting.MUTED)
        self.rule(plotting.INK)


def _summary(pages: _Pages, study: Study, train_command: str) -> None:
    pages.paragraph(pages.title, 18, weight="bold")
    pages.paragraph(" ".join(results.findings(study)), 10)
    pages.top += 0.05
    pages.paragraph(results.CAUTION, color=plotting.MUTED)
    if study.best:
        pages.top += 0.05
        pages.paragraph(train_command, 8.5, 0.83, family="monospace")
    pages.top += 0.1
    pages.make_room(plots.PROGRESS_HEIGHT)
    plots.draw_progress(pages.figure, study, LEFT, pages.top)
    pages.top += plots.PROGRESS_HEIGHT
    for index, cells in enumerate(rows.comparison(study)):
        if pages.make_room(ROW * (1 if index else 2)) or not index:
            pages.headings(["setting", "searched", "present", "best"], widths := [3, 4, 1.5, 1.5], 2)
        pages.cells(cells, widths, 2)
        pages.rule()


def _settings(pages: _Pages, study: Study) -> None:
    space = study.plan.space
    pages.heading("Each setting against the result", plots.ROW_HEIGHT)
    for first in range(0, len(space), plots.ACROSS):
        pages.make_room(plots.ROW_HEIGHT)
        plots.draw_settings(pages.figure, study, space[first : first + plots.ACROSS], LEFT, pages.top)
        pages.top += plots.ROW_HEIGHT


def _trials(pages: _Pages, study: Study, table: Sequence[rows.Row], shown: slice) -> None:
    keys = [results.short(dimension.key) for dimension in study.plan.space[shown]]
    wanted = [
        max(map(plotting.text_width, [key, *column])) + 0.1
        for key, *column in zip(keys, *(row.values[shown] for row in table), strict=True)
    ]
    widths = [0.45, 0.75, 1.05, 0.65, 0.6, 0.65]
    widths += [(plotting.WIDTH - sum(widths)) * width / sum(wanted) for width in wanted]
    for index, row in enumerate(table):
        if pages.make_room(ROW * (1 + (not index) + bool(row.reason))) or not index:
            pages.headings(
                ["trial", "state", "curve", study.plan.objective.key, "rounds", "time", *keys], widths, 3
            )
        curve = [(LEFT + 1.2 + across, ROW * (0.92 - 0.84 * up)) for across, up in row.curve]
        pages.line(
            curve, color=row.colour, linewidth=1, marker="o", markersize=1.5, markevery=slice(-1, None)
        )
        weight = "bold" if row.role in ("best", "present") else "normal"
        pages.cells(
            [str(row.number), row.role, "", *row.outcome, *row.values[shown]], widths, 3, weight=weight
        )
        if row.reason:
            pages.top -= 0.07
            pages.cells(["", row.reason], [widths[0], plotting.WIDTH - 1], 2, color=plotting.FAILED)
        pages.rule()
    pages.top += ROW


def write_pdf(study: Study, train_command: str) -> None:
    title, table = f"Tuning {study.plan.agent}", rows.trial_rows(study)
    data = io.BytesIO()  # Matplotlib would report a full disk as an error of zlib's
    with plotting.styled(), PdfPages(data, metadata={"Title": title, "CreationDate": None}) as file:
        pages = _Pages(file, title)
        _summary(pages, study, train_command)
        _settings(pages, study)
        pages.heading("Trials", 4 * ROW)
        pages.paragraph(rows.rows_note(study), color=plotting.MUTED)
        for first in range(0, len(study.plan.space), SETTINGS_ACROSS):
            _trials(pages, study, table, slice(first, first + SETTINGS_ACROSS))
        pages.turn()
    write_bytes(study.folder / "report.pdf", data.getvalue())
