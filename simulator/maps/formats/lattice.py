"""Finding the cells of a scaled picture.

The edges between wall and floor repeat at the cells' pitch, so their spectrum proposes lattices. The coarsest
one that accounts for every pixel wins. If none does, a pixel is a cell, which loses nothing.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulator.maps.formats.drawing import Mask

Box = tuple[slice, slice]
Profile = NDArray[np.float64]  # (pixels + 1,), the length of edge on each boundary between pixels

MIN_COHERENCE = 0.45  # 1 if every edge is on the lattice; grid lines a fifth of a cell wide give 0.8
MAX_PEAKS, MAX_TRIALS = 200, 12
MIN_LINES = 4  # with fewer edges along an axis, many lattices fit by chance


class Axis(NamedTuple):
    """Evenly spaced cells along one side of a picture, in pixels."""

    origin: float
    pitch: float
    cells: int

    def centres(self) -> NDArray[np.intp]:
        return (self.origin + self.pitch * (np.arange(self.cells) + 0.5)).astype(np.intp)

    def position(self, pixels: NDArray[np.intp], shift: float = 0) -> NDArray[np.float64]:
        """Where the middle of each pixel lies, in cells."""
        return (pixels + 0.5 + shift - self.origin) / self.pitch

    def cell_of(self, pixels: NDArray[np.intp], shift: float = 0) -> NDArray[np.intp]:
        return np.floor(self.position(pixels, shift)).clip(0, self.cells - 1).astype(np.intp)

    def trimmed(self, before: int, after: int) -> "Axis":
        return Axis(self.origin + before * self.pitch, self.pitch, self.cells - before - after)


Lattice = tuple[Axis, Axis]  # down, across


def spanning(shape: tuple[int, ...], rows: int, cols: int) -> Lattice:
    return Axis(0, shape[0] / rows, rows), Axis(0, shape[1] / cols, cols)


def bounds(mask: Mask) -> Box | None:
    rows, cols = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return (slice(rows[0], rows[-1] + 1), slice(cols[0], cols[-1] + 1)) if rows.size else None


def tally(mask: Mask, axis: int) -> NDArray[np.intp]:
    """As `mask.sum(axis)`, but added up in 16 bits, which hold any picture's side and are faster."""
    return mask.view(np.uint8).sum(axis, np.uint16).astype(np.intp)


def sample(pixels: Mask, lattice: Lattice) -> Mask:
    return pixels.take(lattice[0].centres(), 0).take(lattice[1].centres(), 1)


def edge_profiles(mask: Mask) -> tuple[Profile, Profile]:
    down, across = tally(mask[1:] != mask[:-1], 1), tally(mask[:, 1:] != mask[:, :-1], 0)
    return np.pad(down.astype(float), 1), np.pad(across.astype(float), 1)


def count_lines(profile: Profile) -> int:
    """How many separate lines the edges lie on. A blurred edge covers neighbouring boundaries."""
    present = np.flatnonzero(profile)
    apart = np.diff(present, prepend=-9)
    return max(int((apart > 1).sum()), len(present) // 4)


def coherence(profile: Profile, axis: Axis) -> float:
    """From 1, with every edge on a cell boundary, to -1, with every edge through the middle of a cell."""
    phases = 2 * np.pi * (np.arange(len(profile)) - axis.origin) / axis.pitch
    return float(profile @ np.cos(phases) / profile.sum()) if profile.any() else 1.0


def proposals(profiles: tuple[Profile, Profile], margins: bool) -> list[Lattice]:
    """Lattices that the edges keep to, coarsest first. Without `margins`, only those filling the picture."""
    found = [*_filling(profiles), *((*_stretched(profiles), *_floating(profiles)) if margins else ())]
    filling = np.array([lattice[0].origin == lattice[1].origin == 0 for lattice in found])
    pitch = np.array([lattice[1].pitch for lattice in found])
    fit = np.array([sum(map(coherence, profiles, lattice)) / 2 for lattice in found]) + 0.03 * filling
    # Each true peak has weaker side lobes, which would give a cell too few.
    beaten = ((np.abs(np.log(pitch[:, None] / pitch)) < 0.15) & (fit[:, None] + 0.06 < fit)).any(axis=1)
    order = np.argsort(-pitch * (1 + 0.02 * filling), kind="stable")
    best = [found[index] for index in order if not beaten[index]][:MAX_TRIALS]
    # A map of long straight walls has many strong harmonics, which can crowd out its true, whole pitch.
    height, width = shape = len(profiles[0]) - 1, len(profiles[1]) - 1
    whole = int(np.gcd.reduce(np.concatenate([shape, *map(np.flatnonzero, profiles)])))
    best = [lattice for lattice in best if lattice[1].pitch > 1.9 * whole]
    return [*best, spanning(shape, height // whole, width // whole)]


def _filling(profiles: tuple[Profile, Profile]) -> Iterator[Lattice]:
    height, width = shape = len(profiles[0]) - 1, len(profiles[1]) - 1
    down, across = (
        np.fft.rfft(profile[:-1]).real / profile.sum() if profile.any() else np.ones(len(profile) // 2)
        for profile in profiles
    )
    for cols in np.flatnonzero(across >= MIN_COHERENCE)[1:MAX_PEAKS].tolist():
        rows = round(cols * height / width)
        square = abs(rows * width / cols - height) <= 1 + height / width
        if square and 0 < rows < len(down) and down[rows] >= MIN_COHERENCE:
            yield spanning(shape, rows, cols)


def _stretched(profiles: tuple[Profile, Profile]) -> Iterator[Lattice]:
    """Oblong cells, believed only if the edges mark every boundary and no other line."""
    rows, cols = (count_lines(profile) + 1 for profile in profiles)
    lattice = spanning((len(profiles[0]) - 1, len(profiles[1]) - 1), rows, cols)
    if min(rows, cols) > MIN_LINES + 2 and min(map(coherence, profiles, lattice)) > 0.9:
        yield lattice


def _floating(profiles: tuple[Profile, Profile]) -> Iterator[Lattice]:
    length = 1 << (32 * max(map(len, profiles))).bit_length()  # padding resolves fractional pitches
    spectra = [np.fft.rfft(profile, length) for profile in profiles]
    strength = (np.abs(spectra[0]) + np.abs(spectra[1])) / (profiles[0].sum() + profiles[1].sum())
    inner = strength[1:-1]
    peaks = np.flatnonzero((inner >= MIN_COHERENCE) & (inner > strength[:-2]) & (inner >= strength[2:])) + 1
    for peak in [*peaks[:MAX_PEAKS].tolist(), *[length // 2] * bool(strength[-1] > 0.99)]:
        pitch = length / peak
        axes = []
        for profile, spectrum in zip(profiles, spectra, strict=True):
            origin = (0.25 - np.angle(spectrum[peak]) / (2 * np.pi)) % 1 * pitch - 0.25 * pitch
            axes.append(Axis(float(origin), pitch, int((len(profile) - 1 - origin) / pitch + 0.25)))
        if min(axis.cells for axis in axes) >= MIN_LINES - 1:
            yield axes[0], axes[1]


def accounts_for(lattice: Lattice, tone: NDArray[np.uint8], ignored: Mask, crisp: bool) -> bool:
    """Whether each pixel matches a cell within reach, or lies on a grid line or on the frame.

    `tone` runs from 0 for floor to 255 for wall.
    """
    blocked = tone > 127
    cells, pitch = sample(blocked, lattice), min(axis.pitch for axis in lattice)
    inked = bounds((tone > 40) | ignored)
    if inked is None or cells.all():
        return False
    reach = (1.6 if pitch >= 10 else 1.1 if pitch >= 5 else 0.3) if crisp else max(0.6, 0.3 * pitch)
    spans = [np.arange(side) for side in tone.shape]
    faults = 0
    for wall in (True, False):
        near = cells == wall
        for index in (1, 0):  # rows last, when there is most to copy, since they are copied whole
            axis, span = lattice[index], spans[index]
            near = near.take(axis.cell_of(span, -reach), index) | near.take(axis.cell_of(span, reach), index)
        stray = (blocked == wall) & ~near & ~ignored
        tinted = tone > 40 if wall else tone < 215
        cover, whole = (tinted | ignored)[inked], 0.995 if crisp else 0.97
        stray[_ruled(lattice[0], spans[0], inked[0], tally(cover, 1) / cover.shape[1] > whole)] = False
        stray[:, _ruled(lattice[1], spans[1], inked[1], tally(cover, 0) / cover.shape[0] > whole)] = False
        faults += int(np.count_nonzero(stray))
    return faults <= (0 if crisp else 0.3 * pitch**2 + 0.0005 * tone.size)


def _ruled(
    axis: Axis, pixels: NDArray[np.intp], inked: slice, unbroken: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """The lines of pixels that say nothing about cells: outside the lattice, its frame, and grid lines.

    `unbroken` tells which of the lines in `inked` have one colour from end to end.
    """
    position = axis.position(pixels)
    width = 0.125 + 0.8 / axis.pitch if axis.pitch >= 4 else 0.0
    outside = (position < width) | (position > axis.cells - width)
    lines = np.zeros_like(outside)
    lines[inked] = unbroken
    lines &= np.abs(position - position.round()) < width
    # A wall may cross the whole map too, but grid lines are on most boundaries.
    regular = len(np.unique(position[lines].round())) >= max(3, 0.75 * (len(unbroken) / axis.pitch - 1))
    return outside | (lines & regular)
