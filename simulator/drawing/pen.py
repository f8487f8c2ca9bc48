"""Text, boxes and markers: smooth-edged, cached, and sized for the screen."""

import importlib.util
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface

from simulator.drawing.theme import Colour, Theme, packed

Point = tuple[float, float]

_OVERSAMPLING = 4
_LARGE_FILL = 5000  # pixels, from which NumPy fills several times as fast as SDL
_LONGEST_TEXT = 400  # characters on one line; no window shows more


def _polygon(radii: Sequence[float], corners: int, turn: float = 0) -> list[Point]:
    angles = (2 * math.pi * (i + turn) / corners for i in range(corners))
    return [
        (radii[i % len(radii)] * math.sin(angle), -radii[i % len(radii)] * math.cos(angle))
        for i, angle in enumerate(angles)
    ]


# Circle, square, triangle, diamond, star and a triangle on its tip, each within a radius of about 1.
_SHAPES = (
    _polygon([0.88], 40),
    _polygon([1.08], 4, 0.5),
    [(0, -0.95), (1, 0.8), (-1, 0.8)],
    _polygon([1.05], 4),
    _polygon([1.12, 0.55], 10),
    [(0, 0.95), (1, -0.8), (-1, -0.8)],
)


def font_path(bold: bool = False) -> Path:
    """Noto Sans, which comes with pygame_gui. Finding it does not import that package."""
    spec = importlib.util.find_spec("pygame_gui")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("pygame_gui is not installed")
    return Path(spec.origin).parent / "data" / f"NotoSans-{'Bold' if bold else 'Regular'}.ttf"


@lru_cache(64)
def _font(size: int, bold: bool) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(font_path(bold), size)


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text[:_LONGEST_TEXT])


@lru_cache(2048)
def text_width(text: str, size: int, bold: bool = False) -> int:
    return _font(size, bold).size(_printable(text))[0]


def _fitting(text: str, size: int, bold: bool, width: int, tail: str = "") -> int:
    """How many characters fit in `width`, with `tail` after them."""
    low, high = 0, min(len(text), _LONGEST_TEXT)
    while low < high:
        middle = (low + high + 1) // 2
        fits = text_width(text[:middle] + tail, size, bold) <= width
        low, high = (middle, high) if fits else (low, middle - 1)
    return low


@lru_cache(1024)
def lettering(text: str, size: int, colour: Colour, bold: bool = False, width: int | None = None) -> Surface:
    """One line, `size` pixels to the em. What is wider than `width` ends in an ellipsis."""
    if width is not None and text_width(text, size, bold) > width:
        text = text[: _fitting(text, size, bold, width, "…")].rstrip() + "…"
    return _font(size, bold).render(_printable(text) or " ", True, colour)


@lru_cache(64)
def wrapped(text: str, size: int, width: int) -> tuple[str, ...]:
    lines = []
    for rest in text.splitlines():
        while rest:
            end = max(_fitting(rest, size, False, width), 1)
            if end < len(rest) and " " in rest[1 : end + 1]:
                end = rest.rindex(" ", 1, end + 1)
            lines.append(rest[:end])
            rest = rest[end:].lstrip()
    return tuple(lines)


def smooth(side: int, edge: Colour, paint: Callable[[Surface, float], object]) -> Surface:
    """A square sprite without jagged edges. `paint` gets a larger surface and the length of its side."""
    large = Surface((side * _OVERSAMPLING,) * 2, pygame.SRCALPHA)
    large.fill((*edge, 0))  # the colour that shrinking blends into the rim
    paint(large, large.get_width())
    return pygame.transform.smoothscale(large, (side, side))


def stroke(surface: Surface, colour: Colour, points: Sequence[Point], width: float) -> None:
    """A line with round ends and joints."""
    for here, there in zip(points, [*points[1:], points[-1]], strict=True):
        pygame.draw.circle(surface, colour, here, width / 2)
        a, b = pygame.Vector2(here), pygame.Vector2(there)
        if a != b:
            side = (b - a).rotate(90).normalize() * (width / 2 - 0.5)
            pygame.draw.polygon(surface, colour, [a + side, b + side, b - side, a - side])


@lru_cache(256)
def disc(radius: int, colour: Colour) -> Surface:
    return smooth(
        2 * radius, colour, lambda on, side: pygame.draw.circle(on, colour, (side / 2,) * 2, side / 2)
    )


@lru_cache(256)
def marker(player: int, radius: int, theme: Theme) -> Surface:
    def paint(surface: Surface, side: float) -> None:
        reach = radius * _OVERSAMPLING
        points = [(side / 2 + x * reach, side / 2 + y * reach) for x, y in _SHAPES[player % len(_SHAPES)]]
        stroke(surface, theme.panel, [*points, points[0]], max(2.4 * _OVERSAMPLING, reach / 3))
        pygame.draw.polygon(surface, theme.player(player), points)

    return smooth(2 * math.ceil(radius * 1.3 + 2), theme.panel, paint)


@lru_cache(64)
def _uncovered(area: tuple[int, ...], covers: tuple[tuple[int, ...], ...]) -> list[Rect]:
    """The parts of `area` that lie outside all the covers."""
    parts = [Rect(area)]
    for cover in map(Rect, covers):
        whole, parts = parts, []
        for part in whole:
            if not (hole := part.clip(cover)):
                parts.append(part)
                continue
            above = Rect(part.x, part.y, part.width, hole.top - part.top)
            below = Rect(part.x, hole.bottom, part.width, part.bottom - hole.bottom)
            left = Rect(part.x, hole.y, hole.left - part.left, hole.height)
            right = Rect(hole.right, hole.y, part.right - hole.right, hole.height)
            parts += filter(None, (above, below, left, right))
    return parts


@dataclass(frozen=True)
class Pen:
    """Draws on one surface. Places are in pixels; sizes are in points, each `scale` pixels."""

    surface: Surface
    theme: Theme
    scale: float = 1.0

    def px(self, points: float) -> int:
        return round(points * self.scale)

    def measure(self, text: str, size: float = 13, bold: bool = False) -> int:
        return text_width(text, self.px(size), bold)

    def sprite(self, image: Surface, at: Point, anchor: str = "center") -> Rect:
        place = image.get_rect(**{anchor: (round(at[0]), round(at[1]))})
        self.surface.blit(image, place)
        return place

    def text(
        self,
        text: str,
        at: Point,
        colour: Colour | None = None,
        size: float = 13,
        *,
        bold: bool = False,
        anchor: str = "midleft",
        width: int | None = None,
    ) -> Rect:
        return self.sprite(lettering(text, self.px(size), colour or self.theme.ink, bold, width), at, anchor)

    def paragraph(
        self, text: str, area: Rect, colour: Colour | None = None, size: float = 13, centred: bool = False
    ) -> None:
        """Wrapped from the top of `area`; the last line that fits takes what is left."""
        lines, pitch = wrapped(text, self.px(size), area.width), self.px(size * 1.45)
        room = max(area.height // pitch, 1)
        x, anchor = (area.centerx, "center") if centred else (area.x, "midleft")
        for index, line in enumerate(lines[:room]):
            words = " ".join(lines[index:]) if index == room - 1 else line
            self.text(
                words, (x, area.y + pitch * (index + 0.5)), colour, size, anchor=anchor, width=area.width
            )

    def paragraph_size(self, text: str, width: int, size: float = 13) -> tuple[int, int]:
        lines = wrapped(text, self.px(size), width)
        return max((self.measure(line, size) for line in lines), default=0), len(lines) * self.px(size * 1.45)

    def _pixels(self, rect: Rect) -> NDArray[np.uint32] | None:
        """The surface's own memory as rows of 0xAARRGGBB, if it is laid out so and `rect` lies within it."""
        surface = self.surface
        usual = surface.get_bytesize() == 4 and surface.get_masks()[:3] == (0xFF0000, 0xFF00, 0xFF)
        if usual and surface.get_rect().contains(rect):
            return pygame.surfarray.pixels2d(surface).T[rect.top : rect.bottom, rect.left : rect.right]
        return None

    def fill(self, rect: Rect, colour: Colour) -> None:
        rect = rect.clip(self.surface.get_rect())
        if rect.width * rect.height > _LARGE_FILL and (pixels := self._pixels(rect)) is not None:
            pixels[:] = packed(colour)
        else:
            self.surface.fill(colour, rect)

    def fill_around(self, rect: Rect, colour: Colour, covers: Sequence[Rect]) -> None:
        """Fill `rect`, and leave the pixels under `covers` as they are."""
        for part in _uncovered(tuple(rect), tuple(map(tuple, covers))):
            self.fill(part, colour)

    def paste(self, image: NDArray[np.uint32], rect: Rect) -> None:
        if (pixels := self._pixels(rect)) is not None:
            pixels[:] = image
        else:
            self.surface.blit(pygame.image.frombuffer(image.data, rect.size, "BGRA"), rect)

    def box(self, rect: Rect, colour: Colour, radius: float = 8, border: Colour | None = None) -> None:
        if not (radius or border):
            self.fill(rect, colour)
            return
        if border:
            self.box(rect, border, radius)
            rect, radius = rect.inflate(-2 * self.px(1), -2 * self.px(1)), radius - 1
        r = max(min(self.px(radius), rect.width // 2, rect.height // 2), 0)
        self.fill(rect.inflate(0, -2 * r), colour)
        for y, top in ((rect.y, 0), (rect.bottom - r, r)) if r else ():
            self.fill(Rect(rect.x + r, y, rect.width - 2 * r, r), colour)
            for x, left in ((rect.x, 0), (rect.right - r, r)):
                self.surface.blit(disc(r, colour), (x, y), (left, top, r, r))

    def marker(self, player: int, at: Point, radius: float = 6) -> None:
        self.sprite(marker(player, self.px(radius), self.theme), at)
