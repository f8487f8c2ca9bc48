"""Pictures: dark is blocked, blue or red starts, green is the goal."""

from pathlib import Path

from simulator.maps.formats.drawing import Drawing
from simulator.maps.formats.pixels import load_pixels


def read_picture(path: Path, size: tuple[int, int] | None, invert: bool) -> Drawing:
    return Drawing((load_pixels(path).channels.max(axis=0) < 128) ^ invert)
