"""One player's board: what it has discovered by some step, and the overlays that explain its next move."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from simulator.drawing.board import (
    EXPANDED_FLOOR,
    EXPANDED_FOG,
    FORECAST,
    HIDDEN_WALL,
    SHADES,
    VALUE,
    Board,
    Codes,
    with_heat,
)
from simulator.drawing.camera import Viewport
from simulator.drawing.figures import outline
from simulator.drawing.pen import Pen
from simulator.drawing.theme import Colour
from simulator.grid import trace as kinds
from simulator.grid.agent import Explanation
from simulator.grid.trace import HIDDEN, Trace, Window
from simulator.maps.gridmap import Cell

NUMBERED, TWO_NUMBERS = 12, 30  # the pixels that a cell needs for one number, and for two

_WORDS = {
    kinds.HIDDEN: "unknown",
    kinds.SEEN_FREE: "floor, seen",
    kinds.SEEN_WALL: "wall, seen",
    kinds.INFERRED_FREE: "floor, inferred",
    kinds.INFERRED_WALL: "wall, inferred",
    kinds.BUMPED_WALL: "wall, bumped into",
}


def trail_width(pen: Pen, view: Viewport, share: float = 0.2) -> int:
    return min(max(round(view.scale * share), pen.px(1.5) if view.scale >= 3 else 1), pen.px(7))


def draw_discovered(
    pen: Pen,
    view: Viewport,
    trace: Trace,
    step: int,
    colour: Colour,
    overlays: Collection[str],
    why: Explanation,
) -> None:
    """Among the overlays, "undiscovered" lets the true walls show faintly through the fog."""
    window = view.window()
    codes, visits = trace.kinds(step, window), trace.visits(step)[window]
    if "undiscovered" in overlays:
        codes[(codes == HIDDEN) & trace.grid.walls[window]] = HIDDEN_WALL
    for name, layer in why.layers.items() if "forecast" in overlays else ():
        first, tinted = (VALUE, codes == kinds.SEEN_FREE) if name == "value" else (FORECAST, codes == HIDDEN)
        codes[tinted] = first + np.rint(layer[window][tinted].clip(0, 1) * SHADES)
    if "visits" in overlays:
        with_heat(codes, visits)
    if "expanded" in overlays and why.expanded is not None:
        _tint(codes, window, why.expanded)
    board = Board(pen, view, codes)
    board.mark_inferences()
    if "plan" in overlays and why.plan is not None:
        side = trail_width(pen, view, 0.28)
        board.stamp(why.plan[1 :: max(round(2 * side / view.scale), 1)].T, colour, side)
    if "trail" in overlays:
        board.trail(trace.edges(step), colour, trail_width(pen, view))
    board.show()
    if view.scale >= NUMBERED:
        counted = "counts" in overlays and trace.sensor.counts
        both = counted and "visits" in overlays and view.scale >= TWO_NUMBERS
        share, offset = (0.38, 0.24) if both else (min(0.72, 4 / view.scale**0.6), 0)
        if counted:
            board.numbers(trace.counts(window), visits > 0, share, -offset, boxed=True)
        if "visits" in overlays and (both or not counted):
            crowded = "trail" in overlays and view.scale < TWO_NUMBERS  # a row of ones would hide the trail
            board.numbers(visits, visits > int(crowded), share, offset, boxed=False)


def _tint(codes: Codes, window: Window, cells: NDArray[np.int64]) -> None:
    rows, cols = ((cells[:, axis] - side.start) // side.step for axis, side in enumerate(window))
    shown = (rows >= 0) & (rows < codes.shape[0]) & (cols >= 0) & (cols < codes.shape[1])
    where = rows[shown], cols[shown]
    codes[where] = np.where(codes[where] == HIDDEN, EXPANDED_FOG, EXPANDED_FLOOR)


def _alone(cell: Cell) -> Window:
    return slice(cell[0], cell[0] + 1), slice(cell[1], cell[1] + 1)


def _witnesses(trace: Trace, step: int, cell: Cell) -> list[Cell]:
    inferred = trace.kinds(step, _alone(cell)).item() in (kinds.INFERRED_FREE, kinds.INFERRED_WALL)
    return [(row, col) for row, col in trace.proof(cell).tolist()] if inferred else []


def draw_proof(pen: Pen, view: Viewport, trace: Trace, step: int, cell: Cell) -> None:
    """Show the counts that proved an inferred cell, on the cells where they were sensed."""
    for witness in _witnesses(trace, step, cell):
        if view.shows(*witness):
            square = view.square(witness)
            pen.box(square, pen.theme.warning, 0)
            outline(pen, view, witness, pen.theme.warning)
            if square.height >= 7:
                count, size = trace.counts(_alone(witness)).item(), min(square.height, pen.px(26)) / pen.scale
                pen.text(str(count), square.center, pen.theme.panel, size, bold=True, anchor="center")


def describe_cell(trace: Trace, step: int, cell: Cell) -> str:
    kind, visits = trace.kinds(step, _alone(cell)).item(), int(trace.visits(step)[cell])
    lines = [
        f"{cell[0]},{cell[1]}: {_WORDS[kind]}" + (f" at step {trace.learned_at(cell):,}" if kind else "")
    ]
    if witnesses := _witnesses(trace, step, cell):
        counts = (f"the {trace.counts(_alone(w)).item()} at {w[0]},{w[1]}" for w in witnesses)
        lines.append(f"Proved by {' and '.join(counts)}")
    if visits:
        sensed = f"; sensed {trace.counts(_alone(cell)).item()} of 8 blocked" if trace.sensor.counts else ""
        lines.append(f"{visits:,} visit{'s' * (visits > 1)}{sensed}")
    return "\n".join(lines)
