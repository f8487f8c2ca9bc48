"""Pictures: dark is blocked, blue or red starts, green is the goal."""

import re
from pathlib import Path

import numpy as np

from simulator.errors import InputError
from simulator.maps.formats import lattice as lattices
from simulator.maps.formats.drawing import Drawing, Mask, border_gaps, marked
from simulator.maps.formats.lattice import Axis, Box, Lattice, bounds, sample, spanning, tally
from simulator.maps.formats.pixels import load_pixels
from simulator.maps.formats.scene import Scene, interpret, is_spot, without_mat
from simulator.maps.gridmap import MAX_SIDE, Cell, check_size

INK = 24  # the least tone that is not paper
ICON_SIDE = 32  # a picture this small needs evidence to be anything but one pixel per cell
NOTE = re.compile(r"cells=([1-9]\d{0,3})x([1-9]\d{0,3}) pixels=(\d{1,5})x(\d{1,5})( goal=start)?")


def read_picture(path: Path, size: tuple[int, int] | None, invert: bool) -> Drawing:
    pixels = load_pixels(path)
    shape = pixels.channels.shape[1:]
    note = NOTE.fullmatch(pixels.note)
    if note and (int(note[3]), int(note[4])) == shape:
        size = size or (int(note[1]), int(note[2]))
        scene, lattice = interpret(pixels.channels, invert), spanning(shape, *_checked(size, shape))
    elif size == shape:
        scene, lattice = interpret(pixels.channels, invert), spanning(shape, *shape)
    else:
        scene, lattice = _locate(interpret(without_mat(pixels), invert), size)
    rows, cols = lattice[0].cells, lattice[1].cells
    if max(rows, cols) > MAX_SIDE:
        raise InputError(f"it shows {rows}x{cols} cells, over {MAX_SIDE} a side. Give --size ROWSxCOLS.")
    walls = _walls(scene, lattice)
    starts, goals = _marks(scene.start, lattice), _marks(scene.goal, lattice)
    for cell in starts + goals:
        walls[cell] = False
    return Drawing(walls, starts, starts if note and note[5] and not goals else goals)


def _checked(size: tuple[int, int], shape: tuple[int, ...]) -> tuple[int, int]:
    check_size(*size)
    if size[0] > shape[0] or size[1] > shape[1]:
        raise InputError(
            f"{shape[0]} rows of {shape[1]} pixels cannot show {size[0]}x{size[1]} cells. "
            "Give a smaller --size, or none."
        )
    return size


def _locate(scene: Scene, size: tuple[int, int] | None) -> tuple[Scene, Lattice]:
    lattice = _find(scene)
    frame = None if scene.is_crisp() else _frame(scene)
    inner = _find(scene.crop(frame)) if frame else None
    if frame and inner and (lattice is None or inner[1].pitch > 1.5 * lattice[1].pitch):
        scene, lattice = scene.crop(frame), inner
    shape = scene.tone.shape
    lattice = _without_margin(scene, lattice or spanning(shape, *shape))
    if size is None or size == (lattice[0].cells, lattice[1].cells):
        return scene, lattice
    return scene, _fit(scene, _checked(size, shape), lattice)


def _find(scene: Scene) -> Lattice | None:
    """Grey grid lines flicker around the middle tone and blur shrinks lone walls, so try other tones too."""
    crisp = scene.is_crisp()
    found = (_find_at(scene, level, crisp) for level in ((127,) if crisp else (127, 180, 80)))
    return next(filter(None, found), None)


def _find_at(scene: Scene, level: int, crisp: bool) -> Lattice | None:
    markers = scene.start | scene.goal
    spots = [max(mask[box].shape) for mask in (scene.start, scene.goal) if (box := bounds(mask))]
    if 1 in spots:
        return None
    profiles = lattices.edge_profiles(scene.tone > level)
    plenty = min(map(lattices.count_lines, profiles)) >= lattices.MIN_LINES
    finest, coarsest = 2.0 if crisp else 3.0, 5.0 * min(spots, default=MAX_SIDE)
    if not plenty and spots and is_spot(scene.start if scene.start.any() else scene.goal):
        coarsest = 2.0 * min(spots)  # too few walls to go by: a marker shows the size of a cell
        if not profiles[0].any() and not profiles[1].any():
            profiles = lattices.edge_profiles(markers)
    elif not plenty:
        finest = 5.0 if max(markers.shape) > ICON_SIDE else np.inf
    if not profiles[0].any() and not profiles[1].any():
        return None
    for lattice in lattices.proposals(profiles, plenty):
        possible = finest <= lattice[1].pitch + 0.01 <= coarsest
        # An empty room at one pixel per cell would pass for a frame around nothing.
        possible = possible and bool(plenty or spots or sample(scene.tone > 127, lattice).any())
        if possible and lattices.accounts_for(lattice, scene.tone, markers, crisp):
            return lattice
    return None


def _frame(scene: Scene) -> Box | None:
    """The inside of a plot's axes, without its ticks and title: the span of the longest lines of ink."""
    ink = scene.tone > 127
    down, across = tally(ink, 1), tally(ink, 0)
    box = bounds(np.outer(down > 0.85 * down.max(), across > 0.85 * across.max()))
    if box is None or ink[box].shape == ink.shape or min(ink[box].shape) < max(50, 0.25 * min(ink.shape)):
        return None
    sides = ink[box][0], ink[box][-1], ink[box][:, 0], ink[box][:, -1]
    return box if min(side.mean() for side in sides) > 0.85 else None


def _without_margin(scene: Scene, lattice: Lattice) -> Lattice:
    """Drop the blank cells around the map. Blank rows are margin or floor, which only the rest can tell."""
    box = bounds((scene.tone > INK) | scene.start | scene.goal)
    if box is None:
        return lattice
    blank = [
        max(0, round(cells))
        for axis, span in zip(lattice, box, strict=True)
        for cells in (
            (span.start - axis.origin) / axis.pitch,
            axis.cells - (span.stop - axis.origin) / axis.pitch,
        )
    ]
    tight = lattice[0].trimmed(*blank[:2]), lattice[1].trimmed(*blank[2:])
    if not any(blank) or min(axis.cells for axis in tight) < 3:
        return lattice
    walls = sample(scene.tone > 127, tight)
    if min(blank) and border_gaps(walls) is not None and not walls.all():
        return tight
    slack = [
        pixels
        for axis, side in zip(lattice, scene.tone.shape, strict=True)
        for pixels in (axis.origin, side - axis.origin - axis.cells * axis.pitch)
    ]
    least, pitch = min(blank), lattice[1].pitch
    even = lattice[0].trimmed(least, least), lattice[1].trimmed(least, least)
    # Where the cells fill the picture, a margin has to look like one.
    if max(map(abs, slack)) < min(1, pitch / 4):
        return even if pitch > 1 and blank.count(least) >= 3 and min(walls.shape) > 3 else lattice
    return even if np.ptp(slack) <= 1.5 and blank.count(least) >= 2 else tight


def _fit(scene: Scene, size: tuple[int, int], found: Lattice) -> Lattice:
    """Lay `size` cells over the picture, the cells found, or the ink: whichever its edges keep to best."""
    shape = scene.tone.shape
    extents = [
        [(0.0, float(side)) for side in shape],
        [(axis.origin, axis.pitch * axis.cells) for axis in found],
    ]
    for ink in (scene.tone > INK, scene.tone < 255 - INK):
        if box := bounds(ink | scene.start | scene.goal):
            margin = min(min(span.start, side - span.stop) for span, side in zip(box, shape, strict=True))
            extents.append([(margin, side - 2 * margin) for side in shape])
            extents.append([(span.start, span.stop - span.start) for span in box])
    profiles = lattices.edge_profiles(scene.tone > 127)
    options = [
        (Axis(top, height / size[0], size[0]), Axis(left, width / size[1], size[1]))
        for (top, height), (left, width) in extents
        if height >= size[0] and width >= size[1]
    ]
    scores = [sum(map(lattices.coherence, profiles, option)) for option in options]
    return options[int(np.argmax(scores))] if max(scores) > max(1, scores[0] + 0.1) else options[0]


def _walls(scene: Scene, lattice: Lattice) -> Mask:
    """A vote among nine pixels around the middle of each cell, which outweighs noise."""
    blocked = scene.tone > 127
    if min(axis.pitch for axis in lattice) < 5:
        return sample(blocked, lattice)
    down, across = (
        [axis._replace(origin=axis.origin + step * axis.pitch) for step in (-0.15, 0, 0.15)]
        for axis in lattice
    )
    return np.sum([sample(blocked, (rows, cols)) for rows in down for cols in across], axis=0) > 4


def _marks(mask: Mask, lattice: Lattice) -> list[Cell]:
    """The cell under the middle of a coloured spot; two of the cells if there are several spots."""
    if not mask.any():
        return []
    cells = sample(mask, lattice)
    if cells.any() and not is_spot(cells):
        return marked(cells)
    if box := bounds(cells):
        return [(int(box[0].start + box[0].stop - 1) // 2, int(box[1].start + box[1].stop - 1) // 2)]
    rows, cols = (axis.cell_of(pixels) for axis, pixels in zip(lattice, mask.nonzero(), strict=True))
    return [divmod(int(np.bincount(rows * cells.shape[1] + cols).argmax()), cells.shape[1])]
