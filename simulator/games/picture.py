"""A picture of a game while it runs."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from simulator.drawing.live import MARGIN, blank_pen, pixels_of
from simulator.games.batch import Batch
from simulator.games.trace import Trace, frame_of
from simulator.games.view import Scene, load_view


def picture(batch: Batch, slot: int, theme: str = "light", size: int = 480) -> NDArray[np.uint8]:
    """(H, W, 3), with the ground `size` pixels along its longer side."""
    view, trace = load_view(batch.game.name), Trace(batch.game)
    trace.extend(frame_of(batch, slot), finished=False)
    width, height = (round(size * side / max(view.size)) + 2 * MARGIN for side in view.size)
    pen = blank_pen(width, height, theme)
    field = view.fit(pen.surface.get_rect().inflate(-2 * MARGIN, -2 * MARGIN))
    view.paint(replace(pen, theme=view.dress(pen.theme)), field, Scene(trace, 0, 0, view.overlays))
    return pixels_of(pen)
