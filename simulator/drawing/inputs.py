"""A network's inputs, as it sees them."""

import numpy as np
from numpy.typing import NDArray
from pygame import Rect

from simulator.drawing.board import SHADE, SHADES, Board, ink_on, palette
from simulator.drawing.camera import Camera
from simulator.drawing.cards import tiles
from simulator.drawing.pen import Pen

CAPTION = 18  # points


def draw_inputs(pen: Pen, area: Rect, inputs: dict[str, NDArray]) -> None:
    """Each array from its lowest value to its highest, under its name."""
    caption = pen.px(CAPTION)
    layouts = (tiles(area, len(inputs), columns, pen.px(6)) for columns in range(1, len(inputs) + 1))
    places = max(layouts, key=lambda cards: min(cards[0].width, cards[0].height - caption))
    for place, (name, array) in zip(places, inputs.items(), strict=True):
        values = np.nan_to_num(np.atleast_2d(array).astype(np.float32))
        room = Rect(place.x, place.y + caption, place.width, place.height - caption)
        view = Camera().view(room, (values.shape[0], values.shape[1]))
        low, high = float(values.min()), float(values.max())
        codes = SHADE + np.rint((values - low) / (high - low or 1) * SHADES).astype(np.uint8)
        Board(pen, view, codes[view.window()]).show()
        title = f"{name}: {low:.3g} to {high:.3g}"
        title = title if pen.measure(title, 11) <= place.width else name
        at = view.rect.centerx, view.rect.y - caption // 2
        pen.text(title, at, pen.theme.muted, 11, anchor="center", width=place.width)
        if view.scale >= pen.px(16) and values.size <= 121:
            for (row, col), value in np.ndenumerate(values):
                ink = ink_on(palette(pen.theme)[codes[row, col]])
                pen.text(
                    f"{value:.3g}", view.centre(row, col), ink, 10, anchor="center", width=int(view.scale)
                )
