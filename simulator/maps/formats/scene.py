"""What a picture's colours mean: wall, floor, start, goal or margin."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.maps.formats.drawing import Mask
from simulator.maps.formats.lattice import Box, bounds, tally
from simulator.maps.formats.pixels import Pixels, looked_up

HUE_LEAD = 50  # how far one channel must exceed the other two for a pixel to be red, green or blue


class Scene(NamedTuple):
    """A picture's pixels by meaning; each array is (height, width)."""

    tone: NDArray[np.uint8]  # 0 for floor and markers, 255 for wall
    start: Mask
    goal: Mask

    def is_crisp(self) -> bool:
        return not ((self.tone > 8) & (self.tone < 247)).any()

    def crop(self, box: Box) -> "Scene":
        return Scene(self.tone[box], self.start[box], self.goal[box])


def is_spot(mask: Mask) -> bool:
    """Whether the mask is one filled, roundish patch."""
    box = bounds(mask)
    return box is not None and mask[box].mean() > 0.6 and max(mask[box].shape) < 2 * min(mask[box].shape)


def without_mat(pixels: Pixels) -> NDArray[np.uint8]:
    """Cut off a margin that is transparent, or of a colour that is neither wall nor floor."""
    channels = pixels.channels
    if pixels.opaque is not None and (box := bounds(pixels.opaque)) and pixels.opaque[box].all():
        channels = channels[:, box[0], box[1]] if np.ptp(channels[0][box]) > 127 else channels
    unlike = np.zeros(channels.shape[1:], np.bool_)
    for channel in channels:
        unlike |= (channel < int(channel[0, 0]) - 16) | (channel > int(channel[0, 0]) + 16)
    down, across = tally(unlike, 1), tally(unlike, 0)  # majorities, since JPEG speckles a margin
    box = bounds(np.outer(down > 0.7 * down.max(), across > 0.7 * across.max()))
    if box is None or unlike[[0, -1]].mean() > 0.5 or unlike[:, [0, -1]].mean() > 0.5:
        return channels
    inner = channels[:, box[0], box[1]]
    mat, darkest, lightest = channels[:, 0, 0].astype(int), inner.max(axis=0).min(), inner.min(axis=0).max()
    foreign = abs(mat.max() - darkest) > 40 and abs(mat.min() - lightest) > 16
    return inner if foreign and darkest < 64 and lightest > 191 and unlike[box].mean() > 0.8 else channels


def interpret(channels: NDArray[np.uint8], invert: bool) -> Scene:
    start, goal = np.zeros((2, *channels.shape[1:]), np.bool_)
    light = channels[0]
    if len(channels) == 3:
        red, green, blue = channels
        light = red // 4 + green // 2 + blue // 4
        for end, lead, others in (
            (start, red, (green, blue)),
            (start, blue, (red, green)),
            (goal, green, (red, blue)),
        ):
            hue = lead - np.minimum(lead, np.maximum(*others)) > HUE_LEAD
            count = np.count_nonzero(hue)
            if count and (count <= max(4, hue.size // 12) or is_spot(hue) or _is_rare(hue, light)):
                end |= hue  # else it is the colour of the walls or of the floor
    markers = start | goal
    plain = light[~markers] if markers.any() else light
    low, high = (int(plain.min()), int(plain.max())) if plain.size else (0, 255)
    if high - low < 64:  # one shade
        low, high = 0, 255
    shades = np.interp(np.arange(256), (low, high), (0, 255) if invert else (255, 0)).round()
    tone = looked_up(shades.astype(np.uint8), light)
    tone[markers] = 0
    return Scene(tone, start, goal)


def _is_rare(hue: Mask, light: NDArray[np.uint8]) -> bool:
    """Whether wall and floor both show without this hue."""
    rest = light[~hue]
    return bool(min(np.count_nonzero(rest < 128), np.count_nonzero(rest >= 128)) > np.count_nonzero(hue) / 2)
